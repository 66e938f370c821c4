"""Who may come in. Keys are not part of the story: they are outside the log, never undone and never exported."""

import sqlite3


class Keys:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def of(self, door: str) -> dict[str, str]:
        """Each key to that door, with its holder."""
        return dict(self._db.execute("SELECT key, holder FROM keys WHERE door = ?", (door,)))

    def give(self, door: str, key: str, holder: str) -> None:
        self._db.execute("INSERT OR REPLACE INTO keys VALUES (?, ?, ?)", (door, key, holder))

    def take(self, door: str, key: str) -> None:
        self._db.execute("DELETE FROM keys WHERE door = ? AND key = ?", (door, key))
