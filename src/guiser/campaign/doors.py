"""What a front end that stays running needs: who may come in, and whether anything has changed."""

from msgspec import Struct

from guiser.store.file import CampaignFile
from guiser.store.keys import Keys
from guiser.store.log import Log
from guiser.store.notices import Notices
from guiser.text import fold


class Pulse(Struct, frozen=True):
    entries: int  # for the GM alone: it counts secret commands
    notices: dict[str, int]  # by folded name
    keys: dict[str, str]


class Doors:
    def __init__(self, file: CampaignFile) -> None:
        self._file = file

    def keys(self, door: str) -> dict[str, str]:
        """Each key to that door, with its holder."""
        with self._file.reading() as db:
            return Keys(db).of(door)

    def admit(self, door: str, keys: dict[str, str | None], *, replace: bool = True) -> None:
        """Give each holder this one key, or with None no key. Without `replace`, one who has a key keeps it."""
        with self._file.writing() as db:
            ring = Keys(db)
            held = {fold(holder): key for key, holder in ring.of(door).items()}
            for holder, key in keys.items():
                if (old := held.get(fold(holder))) and not replace:
                    continue
                if old:
                    ring.take(door, old)
                if key:
                    ring.give(door, key, holder)

    def pulse(self, door: str) -> Pulse:
        with self._file.reading() as db:
            return Pulse(Log(db).last(), Notices(db).counts(), Keys(db).of(door))
