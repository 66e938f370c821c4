"""All that a front end may do for a player."""

import sqlite3
from random import Random

from guiser import player
from guiser.campaign.commands.ask import ask
from guiser.campaign.commands.offer import press, total_for
from guiser.campaign.commands.study import ask_to_study
from guiser.campaign.declarations import Command, Order
from guiser.campaign.history.log import record
from guiser.campaign.model.state import State
from guiser.campaign.reports import Report
from guiser.store.file import CampaignFile
from guiser.store.notices import Notices


class Seat:
    """One player's way in. Each answer, and each refusal, follows from their own view and what they typed."""

    def __init__(self, file: CampaignFile, random: Random, name: str | int) -> None:
        self._file = file
        self._random = random
        self._asked_for = name if isinstance(name, str) else ""
        # Never show it to a player: ids are shared with the hidden cast, so they count it.
        self.id = name if isinstance(name, int) else None
        if self.id is None:
            with self._file.reading() as db:
                self._name(db)

    def _name(self, db: sqlite3.Connection) -> str:
        """What finds this player within that transaction. Once they have left, it finds nobody."""
        notices = Notices(db)
        self.id = self.id or notices.find(self._asked_for)
        if self.id is None:  # they have yet to join
            return self._asked_for
        name = notices.seated().get(self.id, "")
        return name if notices.find(name) == self.id else ""

    def view(self, last: int | None = None) -> player.View:
        """All that they know, or with `last` only that many of their newest messages."""
        with self._file.reading() as db:
            return player.view(Notices(db), self._name(db), last)

    def press(self, offer: int, total: int | str | None = None) -> None:
        """Make a roll that the GM offered. A second press, or any other number, does nothing.

        An open roll takes the player's `total`, such as 17 or "23n20".
        """
        with self._file.writing() as db:
            for waiting in player.standing(Notices(db), self._name(db)).offers:
                if waiting.number == offer:
                    self._record(db, press, number=offer, dice=total_for(waiting, total) or None)

    def ask(self, character: str, persona: str, note: str = "") -> None:
        """Ask the GM for a disguise. Nothing is rolled unless they put it on."""
        with self._file.writing() as db:
            self._record(db, ask, character=character, persona=persona, note=note)

    def study(self, character: str, whom: str) -> None:
        """Ask the GM to have their character study someone, who is described in the player's own words."""
        with self._file.writing() as db:
            self._record(db, ask_to_study, character=character, whom=whom)

    def _record(self, db: sqlite3.Connection, declared: Command[..., Order[Report]], **given: object) -> None:
        state = State(db, self._random)
        typed = {"player": self._name(db), **given}
        record(state, declared.name, lambda: declared.function(state, **typed), typed)
