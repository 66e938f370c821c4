"""Whether an SQLite file is whole, whether an error means damage, and whether anything has touched a file."""

import os
import sqlite3
import stat
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import msgspec

from guiser.store.tables import COUNTED, Damage

WAIT_FOR_LOCK = 15  # seconds
SIGNATURE = b"SQLite format 3\0"

# SQLite has no code of its own for these.
_GARBLED = ("Could not decode to UTF-8", "unsupported file format")


class Stamp(NamedTuple):
    """It differs after any write to a file, and after another file takes its name."""

    inode: int
    size: int
    modified: int
    changed: int


def stamp(path: Path) -> Stamp:
    found = path.stat()
    return Stamp(found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns)


def inode(path: Path) -> int | None:
    with suppress(OSError):
        return path.stat().st_ino
    return None


def may_be_written(path: Path) -> bool:
    """An administrator has access to any file, so its own mode counts too."""
    return os.access(path, os.W_OK) and bool(path.stat().st_mode & stat.S_IWUSR)


def backdate(path: Path) -> None:
    """Set a file's time back by an instant.

    File times move in ticks, so another program's write within the same tick as ours would leave the same stamp.
    """
    with suppress(OSError):  # only its owner may
        found = path.stat()
        os.utime(path, ns=(found.st_atime_ns, found.st_mtime_ns - 1))


def connect(path: Path, options: str) -> sqlite3.Connection:
    # Not `as_uri`, which puts a Windows share's server where SQLite allows no name.
    name = quote(os.fsencode(path.absolute().as_posix().removeprefix("/")), safe="/:")
    return sqlite3.connect(f"file:///{name}?{options}", timeout=WAIT_FOR_LOCK, isolation_level=None, uri=True)


def private() -> closing[sqlite3.Connection]:
    """An empty database in a temporary file, which goes when it is closed."""
    return closing(sqlite3.connect("", isolation_level=None, check_same_thread=False))


def size(db: sqlite3.Connection) -> int:
    """In bytes, as its header has it."""
    return int(db.execute("PRAGMA page_count").fetchone()[0] * db.execute("PRAGMA page_size").fetchone()[0])


def is_whole(db: sqlite3.Connection, path: Path) -> bool:
    is_cut_short = size(db) > path.stat().st_size
    return not is_cut_short and holds_together(db)


def holds_together(db: sqlite3.Connection) -> bool:
    return bool(db.execute("PRAGMA quick_check(1)").fetchone() == ("ok",))


def checksums_hold(db: sqlite3.Connection) -> bool:
    """Slower than `is_whole`, since it reads every record."""
    try:
        for table in COUNTED:
            rows = db.execute(f"SELECT * FROM {table.name}")
            while table.all_checked(rows.fetchmany(100)):
                pass
    except Exception as error:
        if not is_damage(error):
            raise
        return False
    return True


def code_of(error: BaseException) -> int:
    """SQLite's primary result code, or 0 for any other error."""
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def is_damage(error: BaseException) -> bool:
    if isinstance(error, sqlite3.Error):
        return code_of(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or str(error).startswith(_GARBLED)
    return isinstance(error, Damage | msgspec.DecodeError | UnicodeDecodeError)
