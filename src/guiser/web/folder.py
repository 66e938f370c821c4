"""The folder that the screen was started in: its campaigns, their copies, the deleted ones, and making more."""

import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import chain, count
from pathlib import Path

from msgspec import Struct

from guiser import Campaign
from guiser.errors import BadFile, LostFile, Refusal, blame
from guiser.store import kinship, moves
from guiser.store.copies import Copies, Copy, copies_in
from guiser.store.file_names import DEMO, DEMO_FOLDER, SUFFIX, campaigns_in, place_for_a_demo
from guiser.text import clean_name, fold, quote

UPLOAD_FOLDER = ".guiser-upload-"
DELETED_FOLDER = "guiser-deleted"  # it has a folder for each campaign, whose name begins with the date

_DATE = "%Y-%m-%d-%H%M%S"


class ListedCampaign(Struct, frozen=True):
    """Only what the folder itself tells, since opening a campaign may upgrade it."""

    file: str  # within the folder
    name: str
    changed: datetime  # or deleted


class Folder:
    """A request names a file only by choosing from a listing, and never by a path."""

    def __init__(self, path: Path, make_demo: Callable[[Path], object] | None = None) -> None:
        self.path = path
        self.make_demo = make_demo
        self.named: set[Path] = set()  # campaigns that were asked for by name, whatever their names end in
        for spool in path.glob(f"{UPLOAD_FOLDER}*"):  # left by a server that was killed. No upload takes a day.
            with suppress(OSError):
                if datetime.now() - datetime.fromtimestamp(spool.stat().st_mtime) > timedelta(days=1):
                    shutil.rmtree(spool)

    def campaigns(self) -> list[ListedCampaign]:
        """The latest played first."""
        paths = {*campaigns_in(self.path), *self.path.glob(f"{DEMO_FOLDER}*/{DEMO}"), *self.named}
        listed = [
            ListedCampaign(self.file_of(path), path.stem, datetime.fromtimestamp(path.stat().st_mtime))
            for path in sorted(paths)
            if path.is_file()
        ]
        return sorted(listed, key=lambda campaign: campaign.changed, reverse=True)

    def find(self, file: str) -> Path:
        if file not in [campaign.file for campaign in self.campaigns()]:
            raise Refusal("That campaign is no longer here. Reload the page.")
        return self.path / file

    def other_self(self, path: Path) -> str | None:
        """The file of the campaign that has most of its history in common with this one, if it is the same campaign."""
        others = [listed.file for listed in self.campaigns() if listed.file != self.file_of(path)]
        shared = {file: found.shared for file in others if (found := kinship.compare(path, self.path / file))}
        return max(shared, key=shared.__getitem__, default=None)

    def file_of(self, path: Path) -> str:
        return path.relative_to(self.path).as_posix()

    def copies(self) -> dict[str, Copy]:
        """By their file within the folder."""
        return {self.file_of(copy.path): copy for copy in copies_in(self.path)}

    def restorable(self, path: str) -> Path:
        """The campaign, copy or ledger that a hint names."""
        campaigns = [self.path / campaign.file for campaign in self.campaigns()]
        copies = [*copies_in(self.path), *(copy for found in campaigns for copy in Copies(found).newest_first())]
        for known in (*campaigns, *(copy.path for copy in copies)):
            if str(known) == path:
                return known
        raise Refusal("That file is no longer in this folder.")

    def open(self, file: str) -> Campaign:
        try:
            return Campaign(self.find(file))
        except LostFile as error:
            problem = f"{Path(file).stem} is damaged, or is not a campaign. Restore a backup of it."
            raise Refusal(problem, hints=error.hints) from error

    def demo(self) -> Campaign:
        if self.make_demo is None:
            raise Refusal("There is no demo here.")
        try:
            path = place_for_a_demo(self.path)
        except OSError as error:
            raise Refusal(f"The demo could not be saved in this folder: {error.strerror}.") from error
        self.make_demo(path)
        return Campaign(path)

    def restore(self, backup: Path, called: str, path: Path) -> Campaign:
        """As a campaign beside the others. `called` is what the GM knows the backup as."""
        try:
            return Campaign.restore(backup, path)
        except BadFile:
            raise
        except Refusal as refusal:
            # What a parser or SQLite had to say is no help to a GM.
            problem = "It is damaged, or is not a backup. Try another." if refusal.__cause__ else refusal.problem
            raise Refusal(f"{called} was not restored. {problem}", "backup") from refusal

    def move(self, source: Path, target: Path) -> None:
        moves.move(source, target)
        if source.parent != self.path:
            with suppress(OSError):  # it had a folder to itself, unless something else has been put there
                source.parent.rmdir()

    # Deleted campaigns

    def deleted(self) -> list[ListedCampaign]:
        """The latest deleted first."""
        listed = []
        for path in sorted(self.path.glob(f"{DELETED_FOLDER}/*/*{SUFFIX}"), reverse=True):
            with suppress(ValueError):  # not a date, so not ours
                when = datetime.strptime(path.parent.name.rpartition("-")[0], _DATE)
                if not path.name.startswith("._"):
                    listed.append(ListedCampaign(self.file_of(path), path.stem, when))
        return listed

    def find_deleted(self, file: str) -> Path:
        if file not in [campaign.file for campaign in self.deleted()]:
            raise Refusal("That campaign is no longer among the deleted. Reload the page.")
        return self.path / file

    def is_deleted(self, path: Path) -> bool:
        return path.is_relative_to(self.path / DELETED_FOLDER)

    def among_the_deleted(self, path: Path) -> Path:
        """Where that campaign would go."""
        own_folder = f"{datetime.now():{_DATE}}-{os.urandom(3).hex()}"
        return self.path / DELETED_FOLDER / own_folder / f"{path.stem}{SUFFIX}"

    def destroy(self, files: list[str]) -> None:
        """Only the deleted campaigns that the GM was shown, with their copies."""
        for path in [self.find_deleted(file) for file in set(files)]:
            try:
                shutil.rmtree(path.parent)
            except OSError as error:
                raise Refusal(f"{path.stem} could not be removed: {error.strerror}.") from error

    # Names

    @blame("name")
    def unused(self, typed: str, own: Path | None = None) -> Path:
        """Where a campaign of that name would go. One that is being renamed gives its `own` place."""
        name = _fit_for_a_file(typed)
        if self._is_taken(name, own):
            raise Refusal(f"There is already a campaign called {quote(name)}. Use another name.")
        return self.path / f"{name}{SUFFIX}"

    def free(self, wanted: str) -> Path:
        """The same for a name that nobody typed, which is numbered if it is taken."""
        try:
            name = _fit_for_a_file(wanted)
        except Refusal:
            name = "Campaign"
        names = chain([name], (f"{name} {number}" for number in count(2)))
        return next(self.path / f"{name}{SUFFIX}" for name in names if not self._is_taken(name))

    def _is_taken(self, name: str, own: Path | None = None) -> bool:
        return any(fold(path.stem) == fold(name) for path in campaigns_in(self.path) if path != own)


def _fit_for_a_file(typed: str) -> str:
    name = clean_name(typed).removesuffix(SUFFIX)
    if not name or name.startswith(".") or set(name) & set('/\\:*?"<>|'):
        raise Refusal("The name becomes a file's. Use letters, digits and spaces.")
    if len(name.encode()) > 200:  # a file's name has 255 bytes, and the folder of copies needs some
        raise Refusal("That name is too long for a file. Use a shorter one.")
    return name
