"""The campaign as one command sees it: the clock, the cast, what they wear and what they believe."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from random import Random
from typing import Any, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from guiser import systems
from guiser.campaign.cast import Cast, Character
from guiser.campaign.rulebooks import Game, Rulebooks
from guiser.dice import Cup
from guiser.importers import Progress
from guiser.rules import STRANGER, Mods
from guiser.rules.beliefs import Memory
from guiser.rules.encounter import Guise
from guiser.store.facts import Facts, Key
from guiser.store.log import Log
from guiser.store.notices import Notices
from guiser.text import fold

T = TypeVar("T")


class Layer(Struct, frozen=True, omit_defaults=True):
    """What one character has in one game: a disguise, or what lingers without one."""

    system: str
    state: Any  # the game's own
    persona: str = STRANGER
    donned: int = 0  # the log entry that put it on; 0 when nothing is worn
    prep: Mods = ()
    impression: str | None = None
    ends: int | None = None
    burned: bool = False


class State:
    def __init__(self, db: sqlite3.Connection, random: Random, progress: Progress | None = None) -> None:
        self.log = Log(db)
        self.notices = Notices(db)
        self.entry = self.log.last() + 1
        self.facts = Facts(db, self.entry)
        self.progress = progress or (lambda *_: None)
        self._db, self._random = db, random

    @cached_property
    def cast(self) -> Cast:
        return Cast(self.facts)

    @cached_property
    def books(self) -> Rulebooks:
        return Rulebooks(self.facts)

    @cached_property
    def now(self) -> int:
        return self.facts.get(("clock",), int) or 0

    def set_clock(self, now: int) -> None:
        self.facts.put(("clock",), now)
        self.now = now

    def cup(self, dice: str | None) -> Cup:
        return Cup(dice, self._random)

    @contextmanager
    def tentative(self, *, keep: bool) -> Iterator["State"]:
        """A second view of this command, whose changes are dropped if it is refused, or unless `keep`."""
        self._db.execute("SAVEPOINT tentative")
        trial, kept = State(self._db, self._random if keep else Random(), self.progress), False
        try:
            yield trial
            kept = keep
        finally:
            self.facts.touched |= trial.facts.touched
            if not kept:
                self._db.execute("ROLLBACK TO tentative")
            self._db.execute("RELEASE tentative")

    def settle_ask(self, wearer: Character) -> None:
        if self.facts.peek(("ask", wearer.id), object):
            self.facts.put(("ask", wearer.id), None)

    # Layers

    def dressed(self) -> list[Character]:
        """Everyone who has a layer on record."""
        ids = {int(wearer) for (wearer, _), _ in self.facts.scan(("layer",), Layer)}
        return [one for one in self.cast.by_id.values() if one.id in ids]

    def games(self) -> list[Game]:
        """The games in play: the campaign's own first, then those that someone wears or could be checked in."""
        worn = [system for (wearer, system), _ in self.facts.scan(("layer",), Layer) if int(wearer) in self.cast.by_id]
        return [self.books.get(system) for system in dict.fromkeys([self.books.own_id, *worn, *systems.EVER_PRESENT])]

    def layers(self, wearer: Character) -> list[Layer]:
        """Those on record as they stand now, in the order put on."""
        current = [self._aged(layer) for _, layer in self.facts.scan(("layer", wearer.id), Layer)]
        return sorted(filter(None, current), key=lambda layer: (not layer.donned, layer.donned))

    def exposed(self, wearer: Character) -> list[Layer]:
        """Every layer that an observer could check: those on record, then the bare ones."""
        layers = {layer.system: layer for layer in self.layers(wearer)}
        for system in systems.EVER_PRESENT:
            if system not in layers:
                layers[system] = Layer(system, systems.load(system)().bare())
            self.facts.touch(("layer", wearer.id, system))
        self.facts.touch_all(("layer", wearer.id))
        return list(layers.values())

    def layer(self, wearer: Character, game: Game) -> Layer | None:
        return next((layer for layer in self.exposed(wearer) if layer.system == game.info.id), None)

    @cached_property
    def faces(self) -> dict[int, str]:
        """The persona that onlookers see, for each character who shows one. No layer under a face is seen."""
        layers = sorted(self.facts.scan(("layer",), Layer), key=lambda found: found[1].donned)
        return {
            int(wearer): layer.persona
            for (wearer, system), layer in layers
            if system not in systems.EVER_PRESENT and (layer.ends is None or self.now < layer.ends)
        }

    def put_layer(self, wearer: Character, system: str, layer: Layer | None) -> None:
        nothing = layer is None or (not layer.donned and layer.state == self.books.get(system).bare())
        self.facts.put(("layer", wearer.id, system), None if nothing else layer)

    def taken_off(self, layer: Layer) -> Layer | None:
        left = self.books.get(layer.system).doff(layer.state)
        return None if left is None else Layer(layer.system, left)

    def guise(self, wearer: Character, layer: Layer) -> Guise:
        return Guise(self.books.get(layer.system), wearer, layer.state, layer.donned)

    def _aged(self, layer: Layer) -> Layer | None:
        game = self.books.get(layer.system)
        layer = replace(layer, state=game.age(msgspec.convert(layer.state, game.state_type), self.now))
        return self.taken_off(layer) if layer.ends is not None and self.now >= layer.ends else layer

    # Who knows whom, and who believes what

    def known_to(self, name: str, observers: Iterable[Character]) -> dict[int, str]:
        """How well each knows that name, which holds for a character and for anyone who impersonates them."""
        return self._held(("knows", fold(name)), observers, str)

    def personas(self) -> Iterator[tuple[int, str]]:
        """Each wearer, with each persona that they have worn; wearer 0 stands for personas only known of."""
        return ((int(wearer), persona) for (_, wearer), persona in self.facts.scan(("persona",), str))

    def note_persona(self, wearer: Character | None, persona: str) -> None:
        key = ("persona", fold(persona), wearer.id if wearer else 0)
        if self.facts.peek(key, str) != persona:
            self.facts.put(key, persona)

    def memory(self, observer: Character, wearer: Character, layer: Layer) -> Memory | None:
        return self.facts.get((*beliefs_about(wearer.id, layer), observer.id), Memory)

    def memories(self, wearer: Character, layer: Layer, observers: Iterable[Character]) -> dict[int, Memory]:
        return self._held(beliefs_about(wearer.id, layer), observers, Memory)

    def remember(self, observer: Character, wearer: Character, layer: Layer, memory: Memory | None) -> None:
        self.facts.put((*beliefs_about(wearer.id, layer), observer.id), memory)

    def _held(self, prefix: Key, observers: Iterable[Character], kind: type[T]) -> dict[int, T]:
        ids = [observer.id for observer in observers]
        self.facts.touch_each(prefix, ids)
        return self.facts.peek_each(prefix, ids, kind)


def beliefs_about(wearer: int, layer: Layer) -> Key:
    return ("belief", wearer, fold(layer.persona), layer.system)
