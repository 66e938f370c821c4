"""What a command or a button is handed: what the user sent, and all that the bot holds while it runs."""

import secrets
from collections import OrderedDict
from collections.abc import Collection
from typing import Any

from msgspec import Struct

from guiser import Campaign
from guiser.campaign.seat import Seat
from guiser.discord.buttons import Action
from guiser.discord.messages import ChatButton
from guiser.discord.post import LINKS, Post, as_gm
from guiser.errors import Refusal
from guiser.store.copies import Copies

ONE_USE = "commit:"  # how the id of such a button begins
MOST_ONE_USE = 1_000
GONE = (
    "The bot has stopped, because its campaign was renamed, moved, deleted or replaced. "
    "Start it again with `guiser discord`, and give the campaign's file with --campaign."
)


class Invocation(Struct, frozen=True):
    """One slash command, or one press of a button."""

    user: int
    request: str  # the same if Discord delivers it twice
    given: dict[str, Any]


class Context:
    def __init__(self, campaign: Campaign, gms: Collection[int]) -> None:
        self.campaign = campaign
        self.gms = gms
        self.post = Post(campaign)
        self._origin = campaign.doors.origin()
        self._one_use = OrderedDict[str, Action]()  # threads share it, so each change is a single call
        for gm in gms:
            self.post.mark(as_gm(gm), self.latest(), replace=False)

    def is_gone(self) -> bool:
        """A sync may take the file away for a moment, but only a move takes its copies too."""
        try:
            return self.campaign.doors.origin() != self._origin
        except Refusal:
            return not (self.campaign.path.exists() or Copies(self.campaign.path).folder.exists())

    def latest(self) -> int:
        return self.campaign.log(1)[0].number

    def player_of(self, user: int) -> int:
        player = self.campaign.doors.players(LINKS).get(str(user))
        if not player:
            raise Refusal("You are not linked to a player. Ask the GM to /link you.")
        return player

    def seat_of(self, user: int) -> Seat:
        return self.campaign.seat(self.player_of(user))

    def one_use_button(self, label: str, action: Action) -> ChatButton:
        """What it would do is held in memory, so a restart forgets it."""
        button = ChatButton(ONE_USE + secrets.token_hex(16), label)
        self._one_use[button.id] = action
        if len(self._one_use) > MOST_ONE_USE:
            self._one_use.popitem(last=False)
        return button

    def use_up(self, pressed: str) -> Action:
        action = self._one_use.pop(pressed, None)
        if action is None:
            raise Refusal("That button was already used, or has lapsed. See /log, or run the command again.")
        return action
