"""One SQLite file: the log, the facts that each entry changed, and the notices sent to players."""
