"""The campaign as one entry of the log sees it."""

import sqlite3
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from copy import copy
from functools import cached_property
from random import Random

from guiser import systems
from guiser.campaign.model.beliefs import Beliefs, Familiarity, Links
from guiser.campaign.model.cast import Cast, Character, Introduction
from guiser.campaign.model.counters import Counters
from guiser.campaign.model.finder import Finder
from guiser.campaign.model.impostors import Impostors
from guiser.campaign.model.layers import Layer, Layers
from guiser.campaign.model.names import NameRegister
from guiser.campaign.model.notes import Notes
from guiser.campaign.model.origins import Origins
from guiser.campaign.model.pending import Asked, AskedToStudy, Clues, Offers, Pushes, Requests
from guiser.campaign.model.personas import Personas, Wardrobe
from guiser.campaign.model.plans import Plans
from guiser.campaign.model.players import Players
from guiser.campaign.model.rulebooks import Game, Rulebooks
from guiser.campaign.model.rumours import Rumours
from guiser.campaign.model.timeline import Clock, Entries
from guiser.dice import Cup
from guiser.importers import Progress
from guiser.player import Notice
from guiser.rules.encounter import Guise
from guiser.store.facts import Facts
from guiser.store.identities import Identities
from guiser.store.log import Log
from guiser.store.notices import Notices
from guiser.store.scene import KeptScene


class State:
    def __init__(
        self,
        db: sqlite3.Connection,
        random: Random,
        progress: Progress | None = None,
        entry: int | None = None,
        identities: Callable[[sqlite3.Connection], Identities] = Identities,
    ) -> None:
        """`entry` is the next in the log, unless an earlier one is being judged again or looked back on."""
        self._db = db
        self.random = random
        self.progress = progress or (lambda *_: None)
        self.log = Log(db)
        self.notices = Notices(db)
        self.kept_scene = KeptScene(db)
        self.entry = self.log.last() + 1 if entry is None else entry
        self.facts = Facts(db, self.entry)
        self.outbox: list[tuple[int, Notice]] = []  # by player; sent once the command has succeeded
        self.arrivals: list[Introduction] = []  # those whom a parser has made up
        self.described: list[str] = []  # each `NAME:WHAT` given beside the command, until it is taken in

        ids = identities(db)
        self.names = NameRegister(self.facts, ids, self.entry)
        self.cast = Cast(self.facts, self.names)
        self.players = Players(self.facts, self.names)
        self.origins = Origins(self.facts)
        self.personas = Personas(self.facts, self.names)
        self.wardrobe = Wardrobe(self.facts)
        self.clock = Clock(self.facts)
        self.books = Rulebooks(self.facts)
        self.impostors = Impostors(self.facts)
        self.layers = Layers(self.facts, self.books, self.clock, self.impostors)
        self.beliefs = Beliefs(self.facts)
        self.familiarity = Familiarity(self.facts)
        self.rumours = Rumours(self.facts)
        self.links = Links(self.facts)
        self.asks = Requests(self.facts, "ask", Asked)
        self.studies = Requests(self.facts, "study", AskedToStudy)
        self.clues = Clues(self.facts)
        self.notes = Notes(self.facts)
        self.offers = Offers(self.facts)
        self.pushes = Pushes(self.facts)
        self.plans = Plans(self.facts, self.names)
        self.counters = Counters(self.facts, self.names)
        self.entries = Entries(self.facts, self.log)

    @cached_property
    def cup(self) -> Cup:
        """The program's own dice, unless the view is handed others."""
        return Cup(None, self.random)

    @cached_property
    def find(self) -> Finder:
        """From typed names to ids. It is for a command's parser, and does not follow what the command then changes."""
        return Finder(self.names, self.cast, self.players, self.personas, self.plans, self.counters)

    def use_dice(self, typed: str | None) -> None:
        self.cup = Cup(typed, self.random)

    def at(self, entry: int, identities: Callable[[sqlite3.Connection], Identities] = Identities) -> "State":
        """A fresh view, as that entry sees the campaign."""
        return State(self._db, self.random, self.progress, entry, identities)

    def as_met(self, in_person: Collection[int]) -> "State":
        """The view of a meeting, in which impostors stand in for all but those who were named `in_person`."""
        away = self.impostors.away()
        if not away:
            return self
        view = copy(self)
        view.cast = self.cast.with_impostors(away, in_person)
        return view

    def with_groups_as_at(self, entry: int) -> "State":
        view = copy(self)
        view.cast = self.cast.with_groups_of(Facts(self._db, entry))
        return view

    def stand_ins(self, named: Collection[int], in_person: Collection[int]) -> dict[int, int]:
        """Each real one among those `named`, with the impostor who comes instead. Neither is there `in_person`."""
        away = self.impostors.away()
        among = self.cast.covered_by(named, away) if away else []
        return {real: away[real] for real in among if real not in in_person and away[real] not in in_person}

    @contextmanager
    def rehearsal(self) -> Iterator["State"]:
        """A second view of this entry, with dice of its own. Nothing that is done through it is kept."""
        self._db.execute("SAVEPOINT rehearsal")
        trial = State(self._db, Random(), self.progress, self.entry)
        try:
            yield trial
        finally:
            self.facts.touched |= trial.facts.touched
            self._db.execute("ROLLBACK TO rehearsal")
            self._db.execute("RELEASE rehearsal")

    def games(self) -> list[Game]:
        """The games in play: the campaign's own first, then those that someone wears or could be checked in."""
        worn = [system for wearer, games in self.layers.dressed().items() if self.cast.peek(wearer) for system in games]
        return [self.books.get(system) for system in dict.fromkeys([self.books.own_id, *worn, *systems.EVER_PRESENT])]

    def persona_name(self, layer: Layer) -> str:
        """The GM's name for what is worn. One that is only now being put on has the name that was typed."""
        return layer.called if layer.donned == self.entry else self.personas.name(layer.persona)

    def sees(self, observer: Character, layer: Layer) -> bool:
        """What an illusion covers is seen only by someone to whom the illusion is evident."""
        return layer.veil is None or bool(self.books.get(layer.system).pierces(observer, layer.veil.prep))

    def is_mask(self, layer: Layer) -> bool:
        """A scent under that persona's name is checked as any other is."""
        return layer.is_face and self.personas.is_mask(layer.persona)

    def guise(self, wearer: Character, layer: Layer) -> Guise:
        return Guise(self.books.get(layer.system), wearer, layer.state, layer.donned)
