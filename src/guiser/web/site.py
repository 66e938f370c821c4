"""What one running server knows: its folder, the campaign that is open, and who holds a link."""

import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from hashlib import sha256
from pathlib import Path
from typing import Self

from msgspec import Struct

from guiser import Campaign
from guiser.errors import Refusal
from guiser.store import kinship
from guiser.store.file_names import campaigns_in
from guiser.store.keys import peek_at_keys
from guiser.web.folder import Folder

GM_DOOR, PLAYER_DOOR = "web-gm", "web"
KEYS_MADE_FOR = "web-file"  # kept with the keys: the name that their file had


def new_key() -> str:
    return secrets.token_urlsafe(24)


def same(key: str, other: str) -> bool:
    return secrets.compare_digest(key.encode(errors="replace"), other.encode())


class Opened(Struct, frozen=True):
    """One value, so that no request can see one campaign's key with another campaign."""

    campaign: Campaign | None
    gm_key: str


class Site:
    """One campaign is open at a time, and every link belongs to one campaign.

    Keys are kept in their campaign, so a link outlives a restart, and works again when its campaign is back.
    """

    def __init__(
        self,
        campaign: Campaign | None,
        origin: str,
        *,
        lan: bool = False,
        make_demo: Callable[[Path], object] | None = None,
        new_link: bool = False,
        base: str = "",
    ) -> None:
        self.origin = origin
        self.base = base  # the path that the whole site is under, if it is not at the root
        self.lan = lan
        self.closing = False
        self.folder = Folder(campaign.path.parent if campaign else Path(), make_demo)
        self._new_link = new_link
        self._switching = threading.Lock()
        self._opened = Opened(None, new_key())
        self._former: dict[str, Path | None] = {}  # each campaign's file, by the GM's key
        self._is_looking = True  # for a first campaign, until the GM has moved one
        if campaign:
            self.folder.named.add(campaign.path)
            self._adopt(campaign)

    @property
    def found(self) -> Campaign | None:
        return self._opened.campaign

    @property
    def gm_key(self) -> str:
        return self._opened.gm_key

    @property
    def campaign(self) -> Campaign:
        if self.found is None:
            raise Refusal("No campaign is open. Start or open one on the GM screen.")
        return self.found

    @property
    def home(self) -> str:
        """The path of the GM's link."""
        return f"{self.base}/gm/{self.gm_key}/"

    def pinned(self) -> Self:
        """The site as it stands. A request keeps to this, whatever is opened while it is on its way."""
        return copy(self)

    def go_back_to(self, pinned: Self) -> None:
        """Take back any switch since then."""
        self._opened = pinned._opened
        self._former = pinned._former

    def was_gm(self, key: str) -> bool:
        """Whether it was the GM's key here before the campaign was changed."""
        return any(same(key, former) for former in self._former)

    def campaign_of(self, former_key: str) -> Path | None:
        return self._former[former_key]

    def recognise(self, key: str) -> None:
        """If it is the GM's key to a campaign in the folder, it counts from now on. With none open, that one opens."""
        if self._new_link:
            return
        for listed in self.folder.campaigns():
            path = self.folder.path / listed.file
            holds_it = any(same(key, held) for held in peek_at_keys(path, GM_DOOR))
            if holds_it and path.name in peek_at_keys(path, KEYS_MADE_FOR):  # a duplicate's keys are not its own
                with self._switching, suppress(Refusal):
                    campaign = Campaign(path)
                    if key not in campaign.doors.keys(GM_DOOR):  # the ledger knew it to be revoked
                        continue
                    self._former = self._former | {key: path}
                    if not self.found:
                        self._adopt(campaign)

    def switch(self, to: Callable[[], Campaign]) -> str:
        """Open another campaign, and give the path of its GM's link."""
        with self._switching:
            self._adopt(to())
            return self.home

    def look_around(self) -> None:
        """Take up a campaign that the terminal has made in the meantime."""
        with self._switching:
            here = campaigns_in(self.folder.path)
            if self._is_looking and not self.found and len(here) == 1:
                self._adopt(Campaign(here[0]))

    def _adopt(self, campaign: Campaign) -> None:
        leaving = self._opened
        if leaving.campaign and leaving.campaign.path == campaign.path:
            return
        owners = self._owners()
        keys = campaign.doors.keys(GM_DOOR)
        shares_a_key = any(owners.get(key) not in (None, campaign.path) for key in keys)
        if shares_a_key or _is_a_duplicate(campaign.path):
            _take_keys(campaign)
        _note_its_name(campaign)

        renew = self._new_link and campaign.path not in owners.values()
        spare = new_key() if leaving.campaign else leaving.gm_key
        campaign.doors.admit(GM_DOOR, {"GM": spare}, replace=renew, players=False)
        [gm_key] = campaign.doors.keys(GM_DOOR)
        self._former = owners
        self._opened = Opened(campaign, gm_key)

    def _owners(self) -> dict[str, Path | None]:
        return self._former | {self.gm_key: self.found.path if self.found else None}

    # Moving campaigns. Each takes its file within the folder.

    def rename(self, file: str, name: str) -> None:
        with self._switching:
            path = self.folder.find(file)
            renamed = self.folder.unused(name, own=path)
            if renamed != path:
                self._move(path, renamed)

    def delete(self, file: str) -> None:
        with self._switching:
            path = self.folder.find(file)
            self._move(path, self.folder.among_the_deleted(path))

    def get_back(self, file: str) -> None:
        with self._switching:
            path = self.folder.find_deleted(file)
            self._move(path, self.folder.free(path.stem))

    def replace(self, file: str, by: str) -> None:
        """`by` takes the name and the players' live links, and is opened. The other is deleted, and keeps no key."""
        with self._switching:
            place, newcomer = self.folder.find(file), self.folder.find(by)
            if place == newcomer or not kinship.compare(place, newcomer):
                raise Refusal("Those are not two files of one campaign, so nothing was replaced.")
            deleted = self.folder.among_the_deleted(place)
            self._move(place, deleted)
            self._move(newcomer, place)
            self._adopt(Campaign(place))
            _hand_over_links(Campaign(deleted), self.campaign)

    def _move(self, source: Path, target: Path) -> None:
        """Its links follow it. If it is open it stays so, unless it is deleted."""
        self._part_duplicates()
        self.folder.move(source, target)
        self._is_looking = False
        self._former = {key: target if path == source else path for key, path in self._owners().items()}
        moved = None
        if not self.folder.is_deleted(target):
            with suppress(Refusal):  # it is damaged or read-only
                moved = Campaign(target)
                _note_its_name(moved)
        if self.found and self.found.path == source:
            if moved:
                moved.salvage_notes = self.found.salvage_notes
            self._opened = Opened(moved, self.gm_key if moved else new_key())

    def _part_duplicates(self) -> None:
        """Once its original has moved, a duplicate could pass for a file that was renamed, and keep the links."""
        for listed in self.folder.campaigns():
            if _is_a_duplicate(self.folder.path / listed.file):
                with suppress(Refusal):
                    duplicate = self.folder.open(listed.file)
                    _take_keys(duplicate)
                    _note_its_name(duplicate)

    # Players' links

    def links(self) -> dict[str, str]:
        """Each player's link. One who has none gets one."""
        if not self.found:
            return {}
        names = self.found.names().players
        doors = self.found.doors
        if keyless := names.keys() - doors.players(PLAYER_DOOR).values():
            doors.admit(PLAYER_DOOR, {player: new_key() for player in keyless}, replace=False)
        keys = {player: key for key, player in doors.players(PLAYER_DOOR).items()}
        return {name: f"{self.origin}/p/{keys[player]}/" for player, name in names.items() if player in keys}

    def links_mark(self) -> str:
        """It changes whenever a player's link does, and gives none away."""
        keys = self.found.doors.keys(PLAYER_DOOR) if self.found else {}
        return sha256(" ".join(sorted(keys)).encode()).hexdigest()[:16]

    def revoke(self, link: str) -> None:
        """Its player gets another."""
        if player := self.player_with(link.split("/")[-2]):
            self.campaign.doors.admit(PLAYER_DOOR, {player: new_key()})

    def player_with(self, key: str) -> int | None:
        keys = self.found.doors.players(PLAYER_DOOR) if self.found else {}
        return next((player for held, player in keys.items() if same(key, held)), None)


def _is_a_duplicate(path: Path) -> bool:
    """A file copied beside its original has the original's keys, and those links must not open it."""
    originals = (path.parent / name for name in peek_at_keys(path, KEYS_MADE_FOR))
    return any(original.exists() and not original.samefile(path) for original in originals)


def _note_its_name(campaign: Campaign) -> None:
    if campaign.path.name not in campaign.doors.keys(KEYS_MADE_FOR):  # or opening it would count as a change
        campaign.doors.admit(KEYS_MADE_FOR, {"file": campaign.path.name}, players=False)


def _hand_over_links(old: Campaign, new: Campaign) -> None:
    """Two files that went apart may have given one id to different people, so the name must match too."""
    in_both = dict(old.names().players.items() & new.names().players.items())
    links = {player: key for key, player in old.doors.players(PLAYER_DOOR).items() if player in in_both}
    old.doors.revoke_all()
    new.doors.admit(PLAYER_DOOR, links)


def _take_keys(campaign: Campaign) -> None:
    for door in (GM_DOOR, PLAYER_DOOR):
        campaign.doors.admit(door, dict.fromkeys(campaign.doors.keys(door).values()))
