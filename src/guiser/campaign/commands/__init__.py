"""Commands. Each is a function from the state and what was typed to a report, run in one transaction."""
