"""The campaigns' folder is in memory. This copies it to the browser's storage, a changed block at a time."""

import asyncio
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from guiser.errors import Refusal
from guiser.store.file_names import SUFFIX

# A command changes a few scattered pages, so a small block writes little. What is stored depends on this size.
BLOCK = 8192

FULL = (
    "This was not done: the browser's storage is full. Nothing earlier is lost. "
    "Download the campaign, then free some disk space and try again."
)
REFUSED = "This was not done: the browser would not store it. Download the campaign, then reload the page."


class ChangedFile(NamedTuple):
    file: str
    modified: float
    length: int | None  # in blocks; None if the file has gone
    blocks: list[tuple[int, bytes]]
    was: str  # its name when it was last stored, or "" if it is new or has gone


class Mark(NamedTuple):
    """It differs whenever the file does. A browser's clock is too coarse to trust, but SQLite's header is not."""

    inode: int
    size: int
    modified: int
    header: bytes


class StoredFolder:
    """Whoever changes the folder holds `turn` until `store` has ended, so nobody sees what a crash would lose."""

    def __init__(self, folder: Path, script: Any) -> None:
        """`script` has the `read` and `write` of `storage.js`."""
        self.turn = asyncio.Lock()
        self._folder = folder
        self._script = script
        self._marks: dict[str, Mark] = {}
        self._stored: dict[str, bytes] = {}

    async def load(self) -> None:
        for found in await self._script.read():
            self._stored[found.file] = found.data.to_bytes()
            self._put_back([found.file])
            os.utime(self._folder / found.file, (found.modified, found.modified))
        self._marks = self._look()

    async def store(self) -> None:
        """What cannot be stored is taken back."""
        marks = self._look()
        if marks == self._marks:
            return
        changed = [file for file in marks | self._marks if marks.get(file) != self._marks.get(file)]
        needed = [file for file in changed if _is_needed(file)]
        trouble = await self._write(changed)
        if trouble and needed != changed:  # no room for today's copy is no reason to stop play
            trouble = await self._write(needed) if needed else ""
            self._put_back([file for file in changed if file not in needed])
        if trouble:
            self._put_back(needed)
        self._marks = self._look()
        if trouble:
            raise Refusal(FULL if trouble == "QuotaExceededError" else REFUSED)

    async def _write(self, files: list[str]) -> str:
        """All or none, and on disk when it ends. It gives the name of what went wrong, if anything did."""
        paths = {file: self._folder / file for file in files}
        present = {file: path.read_bytes() for file, path in paths.items() if path.exists()}
        gone = [file for file in files if file not in present]
        changes = [self._change(file, data) for file, data in present.items()]
        changes += [ChangedFile(file, 0, None, [], "") for file in gone]
        trouble = str(await self._script.write([list(change) for change in changes]))
        if not trouble:
            self._stored = {file: data for file, data in (self._stored | present).items() if file not in gone}
        return trouble

    def _change(self, file: str, data: bytes) -> ChangedFile:
        before = self._stored.get(file, b"")
        spans = [slice(start, start + BLOCK) for start in range(0, len(data), BLOCK)]
        blocks = [(number, data[span]) for number, span in enumerate(spans) if data[span] != before[span]]
        found = (self._folder / file).stat()
        was = next((name for name, mark in self._marks.items() if mark.inode == found.st_ino), "")
        return ChangedFile(file, found.st_mtime, len(spans), blocks, was)

    def _put_back(self, files: list[str]) -> None:
        """As they are stored. This needs no storage, so a campaign can be downloaded even once that has gone."""
        for file in files:
            path = self._folder / file
            if file in self._stored:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(self._stored[file])
            else:
                path.unlink()

    def _look(self) -> dict[str, Mark]:
        return {entry.path.removeprefix(f"{self._folder}/"): _mark(entry) for entry in _files_in(str(self._folder))}


def _files_in(folder: str) -> Iterator[os.DirEntry[str]]:
    """This runs after every request, and `rglob` is several times slower."""
    for entry in os.scandir(folder):
        if not entry.is_dir():
            yield entry
        elif not entry.name.startswith(".guiser-upload-"):
            yield from _files_in(entry.path)


def _is_needed(file: str) -> bool:
    """A campaign, or its copy from before an upgrade."""
    return file.endswith(SUFFIX) or "-format-" in Path(file).name


def _mark(entry: os.DirEntry[str]) -> Mark:
    found = entry.stat()
    with Path(entry).open("rb", buffering=0) as file:
        return Mark(found.st_ino, found.st_size, found.st_mtime_ns, file.read(100))
