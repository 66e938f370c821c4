"""Working a plan out against the campaign. Advice tries many near copies, so each piece is kept for the next."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from guiser import limits
from guiser.campaign import lineup
from guiser.campaign.cast import Character
from guiser.campaign.forecast.outfit import Outfit, as_they_are, put_on
from guiser.campaign.forecast.script import Act, Part
from guiser.campaign.rulebooks import Game, read_own_mods
from guiser.campaign.state import Layer, State
from guiser.errors import Refusal, place
from guiser.odds.chance import every
from guiser.odds.course import Route, Stop, Watcher
from guiser.odds.oracle import Oracle
from guiser.odds.prospect import Prospect
from guiser.rules import STRANGER, Happening, Mods
from guiser.rules.modifiers import name_of, read_event
from guiser.text import clean_name, quote, unknown


class Variant(Struct, frozen=True):
    """The plan, or the plan with one piece of advice taken."""

    party: tuple[Part, ...]  # one character each
    acts: tuple[Act, ...]
    avoided: frozenset[int] = frozenset()


class Worked(Struct):
    lasting: list[float]
    dangers: list[float]  # of each of the planner's observers, taken alone
    notes: list[str]


class Stage(NamedTuple):
    """A scene's time, with its events and modifiers by game."""

    now: int
    events: dict[str, tuple[Happening, ...]]
    given: lineup.Circumstances


class Planner:
    def __init__(self, state: State, acts: tuple[Act, ...]) -> None:
        self._state = state
        self.present: list[list[Character]] = []
        for number, act in enumerate(acts):
            with place(where(number, act, "observers")):
                self.present.append(state.cast.gather(act.observers) if act.observers else [])
        self.observers = list({one.id: one for present in self.present for one in present}.values())
        self._rows = {one.id: row for row, one in enumerate(self.observers)}
        self._outfits: dict[Hashable, Outfit] = {}
        self._acts: dict[Hashable, Stage] = {}  # each timed from the scene before
        self._routes: dict[Hashable, Route] = {}
        self._oracles: dict[str, Oracle] = {}

    def work(self, variant: Variant) -> Worked:
        # Everyone finishes dressing together, so that a spell is cast last.
        ready = self._state.now + max(game.takes(prep) for game, prep in map(self._prep, variant.party))
        wearers = dict.fromkeys(part.wearer for part in variant.party)
        outfits = [
            self._outfit(tuple(part for part in variant.party if part.wearer == name), ready) for name in wearers
        ]
        stages = self._stages(variant, outfits, ready)
        lasting, fooling, notes = [], [], [note for outfit in outfits for note in outfit.notes]
        checked: list[set[str]] = [set() for _ in stages]
        for outfit in outfits:
            unmet = [set(self._watching(number, outfit.wearer, variant)) for number in range(len(stages))]
            for layer, prospect in zip(outfit.layers, outfit.prospects, strict=True):
                stops = self._stops(outfit.wearer, layer, variant, stages)
                course = self._route(outfit, layer, prospect).follow(stops)
                lasting.append(course.lasting)
                fooling.append(course.fooling)
                for number, stop in enumerate(stops):
                    if able := set(stop.observers) - course.unable[number]:
                        unmet[number] -= able
                        checked[number].add(layer.system)
            if bare := next(((number, min(rows)) for number, rows in enumerate(unmet) if rows), None):
                number, row = bare
                with place(where(number, variant.acts[number], "observers")):
                    self._refuse_unable(outfit, self.observers[row], stages[number])
                notes.append(f"{outfit.wearer.name}'s disguise has run out by {title(number, variant.acts[number])}.")
                lasting.append([float(later < number) for later in range(len(stages))])
        for number, stage in enumerate(stages):
            unused = lineup.unused(stage.given, checked[number]) if checked[number] else []
            notes += [f"{title(number, variant.acts[number])}: {note}" for note in unused]
        return Worked(every(lasting).tolist(), (1 - every(np.array(fooling))).tolist(), notes)

    def _refuse_unable(self, outfit: Outfit, observer: Character, stage: Stage) -> None:
        """As `meet` would. If it would not, they could have checked a layer that has since run out."""
        own = self._state.books.get()
        if lineup.can_check(own, observer) and all(layer.system != own.info.id for layer in outfit.layers):
            raise Refusal(
                f"{outfit.wearer.name} has no {own.info.id} disguise for {observer.name} to check. "
                "Give them a [[party]] table for each layer."
            )
        lineup.line_up(self._state, outfit.wearer, outfit.layers, [observer], stage.given)

    def _prep(self, part: Part) -> tuple[Game, Mods]:
        with place(part.wearer):
            game = self._state.books.get(part.system)
            with place("prep"):
                return game, read_own_mods(part.prep, "don", game)

    def _outfit(self, parts: tuple[Part, ...], ready: int) -> Outfit:
        if (parts, ready) not in self._outfits:
            state = self._state
            outfit = as_they_are(state, state.cast.one(parts[0].wearer))
            for part in parts:
                game, prep = self._prep(part)
                with place(part.wearer):
                    persona = STRANGER if part.persona is None else clean_name(part.persona, "persona")
                    artist = None if part.by is None else state.cast.one(part.by)
                    outfit = put_on(state, outfit, game, persona, prep, artist, ready=ready)
            lineup.refuse_burned(outfit.wearer, outfit.layers)
            self._outfits[parts, ready] = outfit
        return self._outfits[parts, ready]

    def _stages(self, variant: Variant, outfits: list[Outfit], now: int) -> list[Stage]:
        state, layers = self._state, [layer for outfit in outfits for layer in outfit.layers]
        shape, stages = tuple((layer.system, layer.donned, layer.prep) for layer in layers), []
        for number, act in enumerate(variant.acts):
            if (key := (number, act, shape)) not in self._acts:
                present = self.present[number]
                with place(where(number, act, "wait")):
                    wait = state.books.duration(act.wait) if act.wait else 0
                with place(where(number, act, "events")):
                    events = self._events(act, layers)
                with place(where(number, act, "observers")):
                    lineup.refuse_crowd([outfit.wearer for outfit in outfits], present)
                with place(where(number, act, "observer-mods")):
                    lineup.circumstances(state, layers, present, (), act.observer_mods, act.system)
                with place(where(number, act, "mods")):
                    given = lineup.circumstances(state, layers, present, act.mods, act.observer_mods, act.system)
                self._acts[key] = Stage(wait, events, given)
            now += self._acts[key].now
            stages.append(self._acts[key]._replace(now=now))
        return stages

    def _events(self, act: Act, layers: list[Layer]) -> dict[str, tuple[Happening, ...]]:
        if len(act.events) > limits.MODIFIERS:
            raise Refusal(f"That is too many events. Give at most {limits.MODIFIERS} in a scene.")
        tables = {
            layer.system: {event.name: event for event in self._state.books.get(layer.system).info.events}
            for layer in layers
        }
        known = [name for table in tables.values() for name in table]
        for text in act.events:
            if name_of(text) not in known:
                raise unknown("event", text.partition("=")[0], known, "Nothing worn in this plan knows any events.")
        return {
            system: tuple(read_event(table[name_of(text)], text) for text in act.events if name_of(text) in table)
            for system, table in tables.items()
        }

    def _watching(self, number: int, wearer: Character, variant: Variant) -> tuple[int, ...]:
        absent = {wearer.id, *variant.avoided}
        return tuple([self._rows[one.id] for one in self.present[number] if one.id not in absent])

    def _stops(self, wearer: Character, layer: Layer, variant: Variant, stages: list[Stage]) -> tuple[Stop, ...]:
        return tuple(
            Stop(
                now,
                events[layer.system],
                given.mods.get(layer.system, ()),
                given.observer_mods.get(layer.system, ()),
                ()
                if layer.system not in given.mods or (layer.ends is not None and now >= layer.ends)
                else self._watching(number, wearer, variant),
                variant.acts[number].again,
            )
            for number, (now, events, given) in enumerate(stages)
        )

    def _route(self, outfit: Outfit, layer: Layer, prospect: Prospect) -> Route:
        if (key := (outfit.wearer.id, layer, prospect.states, prospect.weights)) not in self._routes:
            state, wearer, observers = self._state, outfit.wearer, self.observers
            memories = state.memories(wearer, layer, observers)
            scenes = lineup.scenes(state, wearer, layer, observers, lineup.Circumstances({}, {}))
            watchers = [Watcher(one, scene, memories.get(one.id)) for one, scene in zip(observers, scenes, strict=True)]
            oracle = self._oracles.setdefault(layer.system, Oracle(prospect.system))
            self._routes[key] = Route(oracle, prospect, layer.donned, watchers)
        return self._routes[key]


def title(number: int, act: Act) -> str:
    return act.name or f"Scene {number + 1}"


def where(number: int, act: Act, key: str) -> str:
    return f"scene {number + 1}" + (f" ({quote(act.name)})" if act.name else "") + f": {key}"
