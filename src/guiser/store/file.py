"""Opening a campaign file safely, and running one transaction on it."""

import os
import sqlite3
import stat
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import quote

import msgspec

from guiser.errors import BadFile
from guiser.store import migrations

SUFFIX = ".guiser"
WAIT_FOR_LOCK = 15  # seconds

_DAMAGED = "is damaged. Nothing was changed; go back to a copy of it"
_FOREIGN = "is not a Guiser campaign. Name another file, or start one with `guiser new`"
_READ_ONLY = "is read-only. Make it and its folder writable, or work on a copy"
_TROUBLES = {
    sqlite3.SQLITE_NOTADB: "is not a Guiser campaign, or its start is damaged. Name another file or a copy",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_BUSY: "is held by another program. Close that, or try again",
    sqlite3.SQLITE_FULL: "could not be saved: the disk is full. Free some space and try again",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check that its folder exists and that you may write there",
    sqlite3.SQLITE_IOERR: "could not be read or saved. Check the disk and try again",
}


def campaigns_in(folder: Path) -> list[Path]:
    # macOS leaves ._NAME files beside real ones on shared drives.
    return sorted(path for path in folder.glob(f"*{SUFFIX}") if path.is_file() and not path.name.startswith("._"))


class CampaignFile:
    """Each transaction has a connection of its own, so threads and processes can share one of these.

    The rollback journal (not WAL) keeps the whole campaign in the one file once a command has ended.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._absolute = path.absolute()

    @contextmanager
    def creating(self) -> Iterator[sqlite3.Connection]:
        """The transaction that makes the file. If it is cut short, the empty file left can be used again."""
        taken = self._refusal("already exists. Choose another name; a campaign is never overwritten")
        journal = self._absolute.with_name(self.path.name + "-journal")
        if self._absolute.exists() and self._absolute.stat().st_size and not journal.exists():
            raise taken
        with self._transaction("rwc", "BEGIN IMMEDIATE") as db:
            if self._absolute.stat().st_size:  # another process got there first
                raise taken
            migrations.migrate(db)
            yield db

    @staticmethod
    @contextmanager
    def rehearsal() -> Iterator[sqlite3.Connection]:
        """An empty campaign that exists only in memory."""
        with closing(sqlite3.connect(":memory:")) as db:
            migrations.migrate(db)
            yield db

    def open(self) -> None:
        """Check the whole file before anything trusts it, and bring an older format up to date."""
        if not self._absolute.is_file():
            raise self._refusal("does not exist. Check the path, or start a campaign with `guiser new`")
        with self.reading() as db:
            pages, size = (db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("page_count", "page_size"))
            cut_short = pages * size > self._absolute.stat().st_size
            if cut_short or db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise self._refusal(_DAMAGED)
            current = migrations.version(db) == len(migrations.STEPS)
        if not current:
            with self.writing() as db:
                migrations.migrate(db)

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self._transaction("rw", "BEGIN") as db:
            self._check_format(db)
            yield db

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """On disk when the block ends, or not at all."""
        with self._transaction("rw", "BEGIN IMMEDIATE") as db:
            self._check_format(db)
            if not self._absolute.stat().st_mode & stat.S_IWUSR:  # an administrator could write all the same
                raise self._refusal(_READ_ONLY)
            yield db

    @contextmanager
    def _transaction(self, mode: str, begin: str) -> Iterator[sqlite3.Connection]:
        # Not `as_uri`, which puts a Windows share's server where SQLite allows no name.
        uri = f"file:///{quote(os.fsencode(self._absolute.as_posix().removeprefix('/')), safe='/:')}?mode={mode}"
        try:
            with closing(sqlite3.connect(uri, WAIT_FOR_LOCK, isolation_level=None, uri=True)) as db:
                db.execute("PRAGMA synchronous = EXTRA")
                db.execute(begin)
                yield db
                db.commit()
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            raise self._refusal(_TROUBLES.get(code, _DAMAGED)) from error
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise self._refusal(_DAMAGED) from error

    def _check_format(self, db: sqlite3.Connection) -> None:
        if db.execute("PRAGMA application_id").fetchone() != (migrations.APPLICATION_ID,):
            raise self._refusal(_FOREIGN)
        if migrations.version(db) > len(migrations.STEPS):
            raise self._refusal("was saved by a newer release of Guiser. Upgrade Guiser to open it")

    def _refusal(self, trouble: str) -> BadFile:
        return BadFile(f"{self.path} {trouble}.")
