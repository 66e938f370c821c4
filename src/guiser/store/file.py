"""Opening a campaign file safely, and running one transaction on it."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from guiser.errors import Alert
from guiser.files import clear_drafts, replacing
from guiser.store import journal, ledger, soundness, tables, troubles, upgrades
from guiser.store.copies import Copies, drafting
from guiser.store.ledger import AlertKind, Ledger, Loss
from guiser.store.tables import Damage, Edits

Upgraded = Callable[[sqlite3.Connection], None]  # what the campaign does after the steps, in their transaction

RECHECK = 300  # seconds for which a check of the file, or a failure to copy it, stands

_CACHE = 16_000  # kB, so that the two passes of a check read a long campaign from the disk once
_UNSPILLED = 25_000  # pages that a command may hold in memory. Writing any out before its commit locks readers out
_SETTINGS = (
    "synchronous = EXTRA",
    "fullfsync = ON",  # on macOS, a plain sync leaves a commit in the drive's cache
    "temp_store = MEMORY",
    "recursive_triggers = ON",  # so that `Edits` hears of a row that is replaced
)


def _seal(db: sqlite3.Connection, *, played: bool = False) -> None:
    """End a transaction that made or upgraded the tables."""
    ledger.add_commit(db, played=played)
    tables.add_up(db)


def commit_upgrade(db: sqlite3.Connection, upgraded: Upgraded) -> None:
    upgrades.upgrade(db)
    upgraded(db)
    _seal(db)
    db.commit()


class CampaignFile:
    """Each transaction has a connection of its own, so threads and processes can share one of these.

    The rollback journal (not WAL) keeps the whole campaign in the one file once a command has ended.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.keeps_copies = True  # and a ledger
        self._absolute = path.absolute()
        self._real = Path(os.path.realpath(path))
        self._copies = Copies(self._absolute)
        self._ledger = Ledger(self._absolute)
        self._troubles = troubles.Troubles(path)
        self._trusted: soundness.Stamp | None = None  # the file as it was checked, or as our last commit left it
        self._is_behind = False  # the last check found that it lacks something in this computer's ledger
        self._copy_failure: Alert | None = None
        self._ledger_failure: Alert | None = None
        self._next_check = 0.0
        self._next_copy = 0.0

    # Making and opening

    @contextmanager
    def creating(self) -> Iterator[sqlite3.Connection]:
        """The transaction that makes the file. If it is cut short, the empty file left can be used again."""
        self._require_unused()
        with self._transaction("rwc", "BEGIN IMMEDIATE") as db:
            if self._absolute.stat().st_size:  # another process got there first
                raise self._troubles.refusal(troubles.TAKEN)
            upgrades.upgrade(db)
            yield db
            _seal(db, played=True)
        self._outdate_copies()

    @contextmanager
    def restoring(self) -> Iterator[sqlite3.Connection]:
        """An empty database beside the file, which takes its name only if the block ends well."""
        self._require_unused()
        try:
            with self._troubles.refusing(), replacing(self._absolute) as draft:
                with drafting(draft) as db:
                    yield db
                    _seal(db)
                    db.commit()
                    _compact(db)
                self._require_unused()
                journal.beside(self._real).unlink(missing_ok=True)  # the file that it was written for is gone
        except OSError as error:
            raise self._troubles.refusal(f"could not be made: {error.strerror}. Check that and try again") from error
        self._outdate_copies()

    @staticmethod
    @contextmanager
    def rehearsal() -> Iterator[sqlite3.Connection]:
        """An empty campaign that exists only in memory."""
        with troubles.refusing_vast_numbers(), closing(sqlite3.connect(":memory:")) as db:
            upgrades.upgrade(db)
            yield db

    def open(self, upgraded: Upgraded) -> None:
        """Check the file before anything trusts it, and bring an older format up to date."""
        if not self._absolute.is_file():
            raise self._troubles.refusal(troubles.MISSING)
        for folder in (self._real.parent, self._copies.folder):
            clear_drafts(folder)
        with self._transaction("rw", "BEGIN") as db:
            version = self._format(db)
            self._check(db)
        if version < len(upgrades.STEPS):
            self._upgrade(version, upgraded)
        if self._is_behind:
            self._catch_up()

    def _upgrade(self, version: int, upgraded: Upgraded) -> None:
        with self._transaction("rw", "BEGIN") as db:
            self._require_writable()
            if failure := self._failure_of(lambda: self._copies.make(db, f"-format-{version}")):
                trouble = f"must be copied before it is upgraded, and {failure}. Mend that and try again"
                raise self._troubles.refusal(trouble)
        with self._transaction("rw", "BEGIN IMMEDIATE") as db:
            if self._format(db) < len(upgrades.STEPS):  # or another process got there first
                self._check(db)
                commit_upgrade(db, upgraded)
                _compact(db)
        self._trusted = None
        self._catch_up()

    # Transactions

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self._transaction("rw", "BEGIN") as db:
            self._check_current(db)
            if not self._is_behind:
                yield db
                return
        self._catch_up()
        with self._transaction("rw", "BEGIN") as db:
            self._check_current(db)
            yield db

    @contextmanager
    def as_of_now(self) -> Iterator[sqlite3.Connection]:
        """The log and facts as they stand now, for long work: the file is held only during each query.

        Hiding later entries is as good as a copy, unless one of them amends the past: see `Log.revisions`. SQLite
        looks for a name among the temporary tables first.
        """
        with self.reading() as db:
            [last] = db.execute("SELECT max(number) FROM entries").fetchone()
            db.execute(f"CREATE TEMP VIEW entries AS SELECT * FROM main.entries WHERE number <= {last}")
            db.execute(f"CREATE TEMP VIEW changes AS SELECT * FROM main.changes WHERE entry <= {last}")
            db.execute("CREATE TEMP TABLE undone (entry INTEGER PRIMARY KEY, checksum)")
            db.execute("INSERT INTO temp.undone SELECT * FROM main.undone")
            db.commit()
            yield db

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """On disk and in the ledger when the block ends, or in neither. The block may roll it back."""
        self.get_ready()
        with self._changing() as db:
            yield db

    def get_ready(self) -> None:
        """Check the file and make the day's copy, if either is due. Otherwise the next command does."""
        may_copy = self.keeps_copies and time.monotonic() >= self._next_copy
        must_copy = may_copy and (self._copy_failure or not self._copies.made_today())
        if must_copy or self._is_behind or not self._is_trusted():
            with self.reading() as db:
                if must_copy:
                    self._copy_for_today(db)

    @contextmanager
    def snapshot(self) -> Iterator[sqlite3.Connection]:
        """The campaign as it is now, in a private temporary file, to be read at any pace while play goes on."""
        with self._troubles.refusing(), soundness.private() as private:
            self._next_check = 0.0
            with self.reading() as db:
                db.backup(private)
            yield private

    @contextmanager
    def _changing(self) -> Iterator[sqlite3.Connection]:
        with self._transaction("rw", "BEGIN IMMEDIATE") as db:
            before = self._check_current(db)
            self._require_writable()
            previous = ledger.last_commit(db)
            db.execute(f"PRAGMA cache_spill = {_UNSPILLED}")
            Edits.follow(db)
            losses = self._ledger.compare(db)
            yield db
            if not db.in_transaction:
                return
            disturbed = soundness.stamp(self._absolute) != before  # by another program, or by a very large command
            if disturbed and not soundness.holds_together(db):
                raise Damage
            line = b""
            if edited := Edits.tables(db):
                ledger.add_commit(db, played=tables.ENTRIES in edited)
                line = ledger.line_for(Edits.settle(db), ledger.last_commit(db))  # while others may still read
            db.execute("PRAGMA main.locking_mode = EXCLUSIVE")  # the lock outlasts the commit, and guards the ledger
            db.commit()
            if line:
                with suppress(OSError):  # it has gone already, which the next command will say
                    soundness.backdate(self._absolute)
                    self._trusted = soundness.stamp(self._absolute)
            if self.keeps_copies:
                failure = self._failure_of(lambda: self._record(db, losses, previous, line))
                self._ledger_failure = Alert(f"This is saved, but not in the ledger: {failure}.") if failure else None

    @contextmanager
    def _transaction(self, mode: str, begin: str) -> Iterator[sqlite3.Connection]:
        with (
            self._troubles.refusing(),
            self._watching_for_a_swap(),
            journal.guarding(self._real),
            closing(soundness.connect(self._absolute, f"mode={mode}")) as db,
        ):
            for setting in _SETTINGS:
                db.execute(f"PRAGMA {setting}")
            db.execute(begin)
            yield db
            db.commit()

    # Checks

    def _is_trusted(self) -> bool:
        """Whether the file was checked lately, and only our own commits have touched it since."""
        with suppress(OSError):
            return soundness.stamp(self._absolute) == self._trusted and time.monotonic() < self._next_check
        return False

    def _check(self, db: sqlite3.Connection) -> soundness.Stamp:
        """Go through the whole file, unless it is trusted."""
        stamp = soundness.stamp(self._absolute)
        if not self._is_trusted():
            self._trusted = None
            db.execute(f"PRAGMA cache_size = -{_CACHE}")
            if not soundness.is_whole(db, self._absolute):
                raise Damage
            if upgrades.has_checksums(db):
                tables.require_totals(db)
                self._is_behind = bool(self._ledger.unmatched(db))
            self._trusted = stamp
            self._next_check = time.monotonic() + RECHECK
        return stamp

    def _check_current(self, db: sqlite3.Connection) -> soundness.Stamp:
        version = self._format(db)
        stamp = self._check(db)
        if version < len(upgrades.STEPS):
            raise self._troubles.refusal(troubles.OLDER)
        return stamp

    @contextmanager
    def _watching_for_a_swap(self) -> Iterator[None]:
        """A connection keeps to the file that it opened, so its checks say nothing of one that takes the name since."""
        before = soundness.inode(self._absolute)
        try:
            yield
        finally:
            if soundness.inode(self._absolute) != before:
                self._trusted = None

    def _format(self, db: sqlite3.Connection) -> int:
        if not upgrades.is_a_campaign(db):
            raise self._troubles.refusal(troubles.FOREIGN)
        version = upgrades.version(db)
        if version > len(upgrades.STEPS):
            raise self._troubles.refusal(troubles.NEWER)
        return version

    def _require_writable(self) -> None:
        if not soundness.may_be_written(self._absolute):
            raise self._troubles.refusal(troubles.READ_ONLY)

    def _require_unused(self) -> None:
        if not self._absolute.exists():
            return
        if journal.beside(self._real).exists():  # its making may have been cut short
            with self._transaction("rw", "BEGIN") as db:
                upgrades.version(db)
        if self._absolute.stat().st_size:
            raise self._troubles.refusal(troubles.TAKEN)

    # Copies and the ledger. Trouble with either is no reason to stop play.

    def _copy_for_today(self, db: sqlite3.Connection, *, again: bool = False) -> None:
        self._copy_failure = None
        if again or not self._copies.made_today():
            self._require_writable()
            self._next_check = 0.0
            self._check(db)
            if not soundness.checksums_hold(db):
                self._copy_failure = self._troubles.damaged_record()
            elif failure := self._failure_of(lambda: self._copies.make(db)):
                self._copy_failure = Alert(f"This is saved, but the campaign has no copy for today: {failure}.")
        self._next_copy = time.monotonic() + RECHECK if self._copy_failure else 0.0

    def _outdate_copies(self) -> None:
        """Whatever is there already is of an earlier campaign of this name, and must not pass for the newest."""
        if self._copies.folder.exists():
            with self._transaction("rw", "BEGIN") as db:
                for path in self._ledger.unmatched(db):
                    with suppress(OSError):
                        self._ledger.set_aside(path)
                self._copy_for_today(db, again=True)
            self._catch_up()

    def _catch_up(self) -> None:
        """A commit of nothing, by which the ledger is compared with the file and brought into step."""
        if soundness.may_be_written(self._absolute):
            with self._changing():
                pass
        self._is_behind = False

    def _record(self, db: sqlite3.Connection, losses: list[Loss], previous: ledger.Commit, line: bytes) -> None:
        for loss in losses:
            if loss.entries:
                self._ledger.set_aside(loss.ledger, troubles.lacking(loss))
            elif soundness.checksums_hold(db):
                loss.ledger.unlink()
        self._ledger.record(db, previous, line)

    def _failure_of(self, write: Callable[[], None]) -> str | None:
        try:
            write()
        except (OSError, sqlite3.DatabaseError) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            return f"the folder {Copies(self.path).folder} cannot be written to ({reason})"
        return None

    # What the GM is told

    def failures(self) -> list[Alert]:
        """For every command, while the copies or the ledger cannot be kept."""
        failure = self._copy_failure or self._ledger_failure
        return [failure] if failure else []

    def untold_alerts(self) -> list[Alert]:
        """An alert for each time that the file was found to lack something. Only the first program to ask gets it."""
        return self._losses("untold", clear=True)

    def standing_alerts(self, *, clear: bool = False) -> list[Alert]:
        """The same, and any damage that play goes on with, until they are cleared."""
        damage = [failure for failure in self.failures() if failure.hints]
        if damage and clear:
            self._copy_failure = None
        return [*self._losses("standing", clear=clear), *damage]

    def _losses(self, kind: AlertKind, *, clear: bool) -> list[Alert]:
        folder = Copies(self.path).folder
        found = self._ledger.alerts(kind, clear=clear)
        return [Alert(f"{self.path} {text}", [self._troubles.restore_hint(folder / path.name)]) for path, text in found]


def _compact(db: sqlite3.Connection) -> None:
    """Give back the pages that an older format took."""
    if db.execute("PRAGMA freelist_count").fetchone() != (0,):
        with suppress(sqlite3.OperationalError):  # the disk is too full, or the file is in use
            db.execute("VACUUM")
