"""The log: one entry a command, only ever appended."""

import sqlite3
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import json

from guiser.store.facts import Key, spell


class Row(NamedTuple):
    number: int
    command: str
    clock: int
    target: int | None
    inputs: str
    report: str
    undone: int


_ROWS = "SELECT number, command, clock, target, inputs, report, number IN undone FROM entries"


class Log:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def last(self) -> int:
        return int(self._db.execute("SELECT coalesce(max(number), 0) FROM entries").fetchone()[0])

    def append(self, row: Row, touched: Iterable[str], request: str | None) -> None:
        facts = json.encode(sorted(touched)).decode()
        self._db.execute(
            "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (row.number, row.command, row.clock, row.target, request, facts, row.inputs, row.report),
        )

    def get(self, number: int) -> Row | None:
        return next(self._rows("number = ?", number), None) if 0 < number <= self.last() else None

    def answered(self, request: str) -> Row | None:
        return next(self._rows("request = ?", request), None)

    def newest_first(self, *touching: Key) -> Iterator[Row]:
        """Every entry, or those that touched all of these facts."""
        quoted = [json.encode(spell(key)).decode() for key in touching]
        return self._rows(" AND ".join(["1", *["instr(touched, ?)"] * len(quoted)]), *quoted)

    def dependents(self, number: int) -> list[Row]:
        """The later entries, not undone, that touched a fact which this one wrote."""
        wrote = {fact for (fact,) in self._db.execute("SELECT fact FROM changes WHERE entry = ?", (number,))}
        wrote.add(spell(("entry", number)))
        later = self._db.execute("SELECT number, touched FROM entries WHERE number > ?", (number,))
        numbers = {entry for entry, touched in later if not wrote.isdisjoint(json.decode(touched))}
        return [row for row in self._rows("number > ?", number) if row.number in numbers and not row.undone]

    def mark(self, number: int, *, undone: bool) -> None:
        """`undone` is an index over the log's undo and redo entries."""
        statement = "INSERT INTO undone VALUES (?)" if undone else "DELETE FROM undone WHERE entry = ?"
        self._db.execute(statement, (number,))

    def _rows(self, condition: str, *values: object) -> Iterator[Row]:
        return map(Row._make, self._db.execute(f"{_ROWS} WHERE {condition} ORDER BY number DESC", values))
