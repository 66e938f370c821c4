"""What has been sent to each player. This is the only table that a player's view reads."""

import sqlite3

from guiser.text import fold


class Notices:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def send(self, player: str, entry: int, body: str) -> None:
        self._db.execute(
            "INSERT INTO notices SELECT :to, coalesce(max(number), 0) + 1, :entry, :body "
            "FROM notices WHERE player = :to",
            {"to": fold(player), "entry": entry, "body": body},
        )

    def to(self, player: str) -> list[tuple[int, str]]:
        query = "SELECT number, body FROM notices WHERE player = ? ORDER BY number"
        return self._db.execute(query, (fold(player),)).fetchall()

    def sent_by(self, entry: int) -> list[tuple[int, str]]:
        query = "SELECT number, body FROM notices WHERE entry = ? ORDER BY player, number"
        return self._db.execute(query, (entry,)).fetchall()

    def numbers(self, player: str, first: int, last: int) -> set[int]:
        """Of this player's notices, those that were sent by a run of entries."""
        query = "SELECT number FROM notices WHERE player = ? AND entry BETWEEN ? AND ?"
        return {number for (number,) in self._db.execute(query, (fold(player), first, last))}

    def counts(self) -> dict[str, int]:
        """How many each player has had, by folded name."""
        return dict(self._db.execute("SELECT player, max(number) FROM notices GROUP BY player"))

    def first_to_each(self) -> list[str]:
        return [body for (body,) in self._db.execute("SELECT body FROM notices WHERE number = 1")]
