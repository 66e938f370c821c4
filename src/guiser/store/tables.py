"""How records are stored: each with a checksum, and an entry's JSON compressed.

Damage can change a record, or hide it from a search. A record's own checksum, tested whenever it is read, finds the
first. For the second, each table has a total over the columns that are searched, tested whenever the file has changed.
"""

import sqlite3
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

from msgspec import msgpack

Values = tuple[Any, ...]

_WINDOW = -15  # zlib's largest, with no header
_MEMORY = 5  # of 9. A record is short, and a smaller table is quicker to clear
_LONG = 100_000  # bytes, from which a record such as a large import is packed for speed
_32_BITS = 0xFFFFFFFF
_SCHEMA = "sqlite_master"
_encode = msgpack.Encoder().encode


class Damage(Exception):
    """What was read is not what was written."""


def checksum(values: Values) -> int:
    return crc32(_encode(values))


# Compression


@cache
def _dictionary() -> bytes:
    """Phrases that most entries hold. It is part of the format: with any other, no campaign could be read."""
    return Path(__file__).with_name("dictionary.txt").read_bytes().replace(b"\r", b"").replace(b"\n", b"")


def pack(*documents: str | None) -> bytes:
    """Each is JSON on one line, or nothing."""
    text = "\n".join(document or "" for document in documents).encode()
    level = zlib.Z_BEST_SPEED if len(text) > _LONG else zlib.Z_DEFAULT_COMPRESSION
    packer = zlib.compressobj(level, wbits=_WINDOW, memLevel=_MEMORY, zdict=_dictionary())
    return packer.compress(text) + packer.flush()


def unpack(packed: bytes) -> list[str]:
    return zlib.decompressobj(_WINDOW, _dictionary()).decompress(packed).decode().split("\n")


def sieve(keys: Iterable[str]) -> str:
    """A hash of four digits for each key that an entry depends on. A search unpacks only entries that have its hash."""
    return "".join([f"{crc32(key.encode()) & 0xFFFF:04x}" for key in keys if not key.startswith("?")])


# Tables


class Lookup(NamedTuple):
    """The columns by which rows are found, in the table itself or in one of its indexes."""

    numbers: tuple[str, ...]
    text: str = ""  # a row in which it is null does not count
    indexed_by: str = ""


class StoredTable:
    """Its rows are read and written whole. After `columns` comes the checksum, which callers never see."""

    def __init__(self, name: str, columns: str, *lookups: Lookup, keyed_by: int = 1) -> None:
        self.name = name
        self.columns = columns.split()
        self.keyed_by = keyed_by  # that many of the first columns
        self._lookups = lookups
        self._places = {column: place for place, column in enumerate([*self.columns, "checksum"])}
        self._key = "WHERE " + " AND ".join(f"{column} = ?" for column in self.columns[:keyed_by])
        self._values = f"INTO {name} VALUES ({'?, ' * len(self.columns)}?)"

    def select(self, db: sqlite3.Connection, clauses: str = "", *values: object) -> Iterator[Values]:
        """Each row is read and tested only when it is asked for."""
        return map(self.checked, db.execute(f"SELECT * FROM {self.name} {clauses}", values))

    def checked(self, row: Values) -> Values:
        values = row[:-1]
        if crc32(_encode(values)) != row[-1]:
            raise Damage(f"a record in {self.name} fails its checksum")
        return values

    def all_checked(self, rows: list[Values]) -> list[Values]:
        """The same for many rows at once, which is quicker."""
        values = [row[:-1] for row in rows]
        if list(map(crc32, map(_encode, values))) != [row[-1] for row in rows]:
            raise Damage(f"a record in {self.name} fails its checksum")
        return values

    def get(self, db: sqlite3.Connection, *key: object) -> Values | None:
        return self.first(db, self._key, *key)

    def first(self, db: sqlite3.Connection, clauses: str, *values: object) -> Values | None:
        row = db.execute(f"SELECT * FROM {self.name} {clauses}", values).fetchone()
        return row and self.checked(row)

    def last(self, db: sqlite3.Connection) -> int:
        """For a table whose rows are numbered."""
        return int(db.execute(f"SELECT coalesce(max({self.columns[0]}), 0) FROM {self.name}").fetchone()[0])

    def add(self, db: sqlite3.Connection, *values: object) -> None:
        db.execute(f"INSERT {self._values}", (*values, checksum(values)))

    def put(self, db: sqlite3.Connection, *values: object) -> None:
        """In place of any row with that key."""
        row = (*values, checksum(values))
        # Most are new, and SQLite adds one more quickly if the statement cannot fail part way.
        if not db.execute(f"INSERT OR IGNORE {self._values}", row).rowcount:
            db.execute(f"REPLACE {self._values}", row)

    def remove(self, db: sqlite3.Connection, *key: object) -> None:
        db.execute(f"DELETE FROM {self.name} {self._key}", key)

    def condemn(self, db: sqlite3.Connection, *key: object) -> None:
        """Have a row fail its checksum, since it was damaged before it had one."""
        db.execute(f"UPDATE {self.name} SET checksum = -1 {self._key}", key)

    def share(self, rows: list[Values]) -> int:
        """What these rows, with their checksums, add to the total."""
        share = 0
        for lookup in self._lookups:
            counted = rows
            if lookup.text:
                text = itemgetter(self._places[lookup.text])
                counted = [row for row in rows if text(row) is not None]
                share += _sum_of_pieces(",".join(map(text, counted)).encode())
            numbers = zip(*(map(itemgetter(self._places[column]), counted) for column in lookup.numbers), strict=True)
            share += sum(added & _32_BITS for added in map(sum, numbers))
        return share

    def total(self, db: sqlite3.Connection) -> int:
        """The `share` of all its rows. SQLite does most of it, since a row at a time would slow every command."""
        total = 0
        for numbers, text, index in self._lookups:
            source = f"{self.name} INDEXED BY {index}" if index else self.name
            added = f"sum(({' + '.join(numbers)}) & {_32_BITS})"
            joined = f"CAST(group_concat({text}) AS BLOB)" if text else "NULL"
            # One flipped bit turns text into a blob of the same bytes, which sorts after all text.
            is_text = f"WHERE {text} IS NOT NULL AND +{text} < x''" if text else ""
            number, pieces = db.execute(f"SELECT {added}, {joined} FROM {source} {is_text}").fetchone()
            total += (number or 0) + _sum_of_pieces(pieces or b"")
        return total


def _sum_of_pieces(text: bytes) -> int:
    """It is the same for texts taken one by one as for all of them joined by commas."""
    return sum(map(crc32, text.split(b",")))


ENTRIES = StoredTable(
    "entries",
    "number request sieve command target clock dropped revised touched body",
    Lookup(("number", "checksum"), "sieve"),
    Lookup(("number",), "request", indexed_by="requests"),
)
VERSIONS = StoredTable(
    "versions", "entry replaced_by clock dropped revised body", Lookup(("entry", "replaced_by", "checksum")), keyed_by=2
)
CHANGES = StoredTable(
    "changes", "fact entry value", Lookup(("entry", "checksum"), "fact"), keyed_by=2
)  # null deletes a fact
UNDONE = StoredTable("undone", "entry", Lookup(("entry", "checksum")))
IDENTITIES = StoredTable("identities", "id kind name entry", Lookup(("id", "entry", "checksum"), "kind"))
NOTICES = StoredTable(
    "notices",
    "player number entry about body",
    Lookup(("player", "number", "entry", "checksum")),
    Lookup(("about", "player", "number"), indexed_by="notices_by_subject"),
    keyed_by=2,
)
SEATS = StoredTable("seats", "player name body changes", Lookup(("player", "checksum")))
KEYS = StoredTable(
    "keys", "door key holder player", Lookup(("checksum",), "door"), Lookup(("checksum",), "key"), keyed_by=2
)
SCENE = StoredTable("scene", "id body", Lookup(("id", "checksum")))
COMMITS = StoredTable("commits", "number token entry", Lookup(("number",)))
TOTALS = StoredTable("totals", "name total")

COUNTED = (ENTRIES, VERSIONS, CHANGES, UNDONE, IDENTITIES, NOTICES, SEATS, KEYS, SCENE, COMMITS)
BY_NAME = {table.name: table for table in (*COUNTED, TOTALS)}


# Totals


def _schema_total(db: sqlite3.Connection) -> int:
    statements = db.execute(f"SELECT CAST(sql AS BLOB) FROM {_SCHEMA} WHERE name NOT GLOB 'sqlite_*'")
    return sum(crc32(statement or b"") for (statement,) in statements)


def totals(db: sqlite3.Connection) -> dict[str, int]:
    return {row[0]: row[1] for row in TOTALS.select(db)}


def add_up(db: sqlite3.Connection) -> None:
    """Work every total out afresh, for tables that were filled while no `Edits` followed them."""
    TOTALS.put(db, _SCHEMA, _schema_total(db))
    for table in COUNTED:
        TOTALS.put(db, table.name, table.total(db))


def require_totals(db: sqlite3.Connection) -> None:
    """After this, a search finds every row that it should."""
    kept = totals(db)
    if kept.get(_SCHEMA) != _schema_total(db):
        raise Damage("its tables are not as they were made")
    for table in COUNTED:
        if kept.get(table.name) != table.total(db):
            raise Damage(f"the records in {table.name} do not come to their total")


class Edits(NamedTuple):
    """What one transaction did: by table, the keys of the rows that it removed and the rows that it put."""

    removed: list[tuple[str, Values]]
    added: list[tuple[str, Values]]

    @staticmethod
    def follow(db: sqlite3.Connection) -> None:
        """Have SQLite note each row that comes or goes. Its notes are rolled back with the rows."""
        widest = max(len(table.columns) for table in COUNTED) + 1
        db.execute(f"CREATE TEMP TABLE edits (name, sign, {', '.join(f'c{place}' for place in range(widest))})")
        for table in COUNTED:
            for event, row, sign in (("INSERT", "new", 1), ("DELETE", "old", -1)):
                values = [f"{row}.{column}" for column in (*table.columns, "checksum")]
                values += ["NULL"] * (widest - len(values))
                db.execute(
                    f"CREATE TEMP TRIGGER {row}_{table.name} AFTER {event} ON {table.name} "
                    f"BEGIN INSERT INTO edits VALUES ('{table.name}', {sign}, {', '.join(values)}); END"
                )

    @staticmethod
    def tables(db: sqlite3.Connection) -> set[StoredTable]:
        """Those that have been edited since `follow`."""
        return {BY_NAME[name] for (name,) in db.execute("SELECT DISTINCT name FROM edits")}

    @classmethod
    def settle(cls, db: sqlite3.Connection) -> "Edits":
        """Bring the totals up to date with all that has happened since `follow`."""
        edits = cls([], [])
        kept = totals(db)
        for table in cls.tables(db):
            columns = ", ".join(f"c{place}" for place in range(len(table.columns) + 1))
            query = f"SELECT {columns} FROM edits WHERE name = ? AND sign = ?"
            added, removed = (db.execute(query, (table.name, sign)).fetchall() for sign in (1, -1))
            if removed:  # a row that came and went again is no edit
                came, went = Counter(added), Counter(removed)
                added, removed = list(came - went), list(went - came)
            total = kept[table.name] + table.share(added) - table.share(removed)
            TOTALS.put(db, table.name, total)
            edits.removed.extend([(table.name, row[: table.keyed_by]) for row in removed])
            edits.added.extend([(table.name, row[:-1]) for row in added])
            edits.added.append((TOTALS.name, (table.name, total)))
        return edits

    def apply(self, db: sqlite3.Connection) -> None:
        for name, key in self.removed:
            BY_NAME[name].remove(db, *key)
        for name, values in self.added:
            BY_NAME[name].put(db, *values)
