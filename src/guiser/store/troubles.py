"""What the GM is told when a campaign's file cannot be used, and how to get it back."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path

from guiser.errors import RESTORE, Alert, BadFile, Hint, LostFile, Refusal
from guiser.store import soundness
from guiser.store.copies import Copies
from guiser.store.file_names import SUFFIX
from guiser.store.ledger import Loss

FOREIGN = "is not a Guiser campaign. Name another file, or start one with `guiser new`"
MISSING = "does not exist. Check the path, or start a campaign with `guiser new`"
NEWER = "was saved by a newer release of Guiser. Upgrade Guiser to open it"
OLDER = "has been replaced by a copy in an older format. Start Guiser again to upgrade it"
READ_ONLY = "is read-only. Make it and its folder writable, or work on a copy"
TAKEN = "already exists. Choose another name; a campaign is never overwritten"

_DAMAGED = "is damaged. Nothing was changed"
_PARTLY_DAMAGED = "has a damaged record, so it was not copied today. What you play is still saved"
_GARBLED = "is not a Guiser campaign, or its start is damaged. Check that it is the right file"
_SALVAGE = "Restoring makes a campaign beside it, with all that can be recovered."
_BY_CODE = {  # by SQLite's extended code, or else its primary one
    sqlite3.SQLITE_NOTADB: _GARBLED,
    sqlite3.SQLITE_READONLY_DBMOVED: "was replaced by another program just now. Nothing was changed. Try again",
    sqlite3.SQLITE_READONLY: READ_ONLY,
    sqlite3.SQLITE_BUSY: "is held by another program. Close that, or try again",
    sqlite3.SQLITE_FULL: "could not be saved: the disk is full. Free some space and try again",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check that its folder exists and that you may write there",
    sqlite3.SQLITE_IOERR: "could not be read or saved. Check the disk and try again",
}


@contextmanager
def refusing_vast_numbers() -> Iterator[None]:
    """Python's whole numbers have no end, but SQLite, floats and printing each stop somewhere."""
    try:
        yield
    except (OverflowError, ValueError) as error:
        if isinstance(error, OverflowError) or "integer string conversion" in str(error):
            raise Refusal("A number is far too large. Check what was given.") from error
        raise


class Troubles:
    def __init__(self, path: Path) -> None:
        self._path = path  # as the GM gave it
        self._absolute = path.absolute()

    @contextmanager
    def refusing(self) -> Iterator[None]:
        try:
            with refusing_vast_numbers():
                yield
        except Exception as error:
            code = getattr(error, "sqlite_errorcode", 0)
            trouble = _BY_CODE.get(code) or _BY_CODE.get(soundness.code_of(error))
            if code == sqlite3.SQLITE_READONLY and soundness.may_be_written(self._absolute):
                trouble = _DAMAGED  # only its own header says that it is read-only
            if isinstance(error, FileNotFoundError) and not self._absolute.exists():
                trouble = MISSING  # it was moved after it had been opened
            if trouble or soundness.is_damage(error):
                raise self.refusal(trouble or _DAMAGED) from error
            if isinstance(error, sqlite3.Error):
                said = f'SQLite {sqlite3.sqlite_version} said "{error}"'
                raise self.refusal(f"could not be used: {said}. Nothing was changed") from error
            raise

    def refusal(self, trouble: str) -> BadFile:
        message = f"{self._path} {trouble}."
        if trouble not in (_DAMAGED, _GARBLED, FOREIGN, MISSING):
            return BadFile(message)
        copies = Copies(self._path).newest_first()
        if trouble == MISSING and copies:
            return LostFile(f"{message} Its copies are still there.", hints=[self.restore_hint(copies[0].path)])
        if trouble == _DAMAGED or copies:
            return LostFile(f"{message} {_SALVAGE}", hints=[self.restore_hint(self._path)])
        return LostFile(message)

    def damaged_record(self) -> Alert:
        return Alert(f"{self._path} {_PARTLY_DAMAGED}. {_SALVAGE}", [self.restore_hint(self._path)])

    def restore_hint(self, source: Path) -> Hint:
        """The command that restores `source`: under the campaign's own name if that is free, or else one like it."""
        stem = self._path.name.removesuffix(SUFFIX)
        endings = chain(["", "-restored"], (f"-restored-{number}" for number in count(2)))
        names = (self._path.with_name(f"{stem}{ending}") for ending in endings)
        name = next(name for name in names if name != source and not Path(f"{name}{SUFFIX}").exists())
        return Hint(RESTORE, {"file": str(source), "name": str(name)})


def lacking(loss: Loss) -> str:
    first, last = min(loss.entries), max(loss.entries)
    span = f"#{first}" if first == last else f"#{first} to #{last}"
    links = " Links and Discord accounts that may have been revoked no longer work." if loss.revoked else ""
    return (
        f"lacks what was played on this computer ({span}): a sync or an older file has replaced it. Play goes on with "
        f"the file as it is.{links} Restoring makes a campaign beside it, as this computer last had it."
    )
