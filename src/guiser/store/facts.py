"""The campaign's state: for each fact, the last change made to it by an entry that is not undone.

SQLite does that fold from an index, so a command reads only the facts that it needs and no snapshot is kept.
"""

import sqlite3
from collections.abc import Iterable, Iterator
from typing import TypeVar

from msgspec import json

T = TypeVar("T")
Key = tuple[str | int, ...]

_LIVE = "entry NOT IN undone"
_JOINT = "\t"  # no name can hold one


def spell(key: Key) -> str:
    return _JOINT.join(map(str, key))


def unspell(fact: str) -> list[str]:
    return fact.split(_JOINT)


def _under(prefix: Key) -> tuple[str, str]:
    return spell(prefix) + _JOINT, spell(prefix) + chr(ord(_JOINT) + 1)


class Facts:
    """Facts as one entry sees them. It notes each that is touched, which is how undo knows what depends on what."""

    def __init__(self, db: sqlite3.Connection, entry: int) -> None:
        self._db = db
        self._entry = entry
        self.touched: set[str] = set()

    def touch(self, key: Key) -> None:
        self.touched.add(spell(key))

    def touch_each(self, prefix: Key, ids: Iterable[int]) -> None:
        start = spell(prefix) + _JOINT
        self.touched.update([f"{start}{one}" for one in ids])

    def touch_all(self, prefix: Key) -> None:
        """Deleted facts too: finding nothing there depends on whatever deleted it."""
        rows = self._db.execute("SELECT DISTINCT fact FROM changes WHERE fact >= ? AND fact < ?", _under(prefix))
        self.touched.update(fact for (fact,) in rows)

    def get(self, key: Key, kind: type[T]) -> T | None:
        self.touch(key)
        return self.peek(key, kind)

    def peek(self, key: Key, kind: type[T]) -> T | None:
        """Read a fact that the command's result does not depend on."""
        query = f"SELECT value FROM changes WHERE fact = ? AND {_LIVE} ORDER BY entry DESC LIMIT 1"
        row = self._db.execute(query, (spell(key),)).fetchone()
        return None if row is None or row[0] is None else json.decode(row[0], type=kind)

    def peek_each(self, prefix: Key, ids: Iterable[int], kind: type[T]) -> dict[int, T]:
        """The fact under `prefix` for each of these ids that has one, in a single query."""
        start = spell(prefix) + _JOINT
        wanted = json.encode([f"{start}{one}" for one in ids]).decode()
        found = self._latest("fact IN (SELECT value FROM json_each(?))", (wanted,), kind)
        return {int(fact[len(start) :]): value for fact, value in found}

    def scan(self, prefix: Key, kind: type[T]) -> Iterator[tuple[list[str], T]]:
        """Every fact under `prefix`, with the rest of its key. Scanning touches none of them."""
        start, end = _under(prefix)
        found = self._latest("fact >= ? AND fact < ?", (start, end), kind)
        return ((unspell(fact[len(start) :]), value) for fact, value in found)

    def _latest(self, condition: str, values: tuple[str, ...], kind: type[T]) -> list[tuple[str, T]]:
        query = f"SELECT fact, value, max(entry) FROM changes WHERE {condition} AND {_LIVE} GROUP BY fact"
        decode = json.Decoder(kind).decode
        return [(fact, decode(value)) for fact, value, _ in self._db.execute(query, values) if value is not None]

    def put(self, key: Key, value: object) -> None:
        """None deletes the fact."""
        self.touch(key)
        text = None if value is None else json.encode(value).decode()
        self._db.execute("INSERT OR REPLACE INTO changes VALUES (?, ?, ?)", (spell(key), self._entry, text))
