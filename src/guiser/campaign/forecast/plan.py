"""The odds of a whole infiltration, with advice."""

from collections.abc import Mapping
from contextlib import nullcontext, suppress
from itertools import pairwise
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from guiser import limits
from guiser.campaign.forecast.script import Part, Plan
from guiser.campaign.state import State
from guiser.errors import Refusal, place
from guiser.files import File, name_of
from guiser.rules import STRANGER
from guiser.text import clean_name
from guiser.tomlfile import read_table, read_toml

SLIGHT = 0.001  # a smaller gain is not worth saying, unless the plan is a very long shot


class SceneOdds(Struct):
    name: str
    undetected: float  # through its end
    breaks: float  # the chance that this is where it first goes wrong


class Planned(Struct):
    wearer: str
    persona: str
    system: str


class Threat(Struct):
    name: str
    chance: float


class Advice(Struct):
    advice: str
    undetected: float
    gain: float


class PlanOdds(Struct):
    wearers: list[str]
    party: list[Planned]
    undetected: float
    scenes: list[SceneOdds]
    weakest_scene: Threat | None
    worst_observer: Threat | None  # the likeliest to see through, taken alone
    advice: list[Advice]  # the greatest gain first
    notes: list[str]


def plan(state: State, source: File | Mapping[str, Any]) -> PlanOdds:
    """The chance of lasting through each scene of a plan: a TOML file, or a mapping of the same shape."""
    if isinstance(source, Mapping):
        return _work_out(state, read_table(dict(source), Plan))
    written = read_toml(source, Plan)
    with place(name_of(source)):
        return _work_out(state, written)


def _work_out(state: State, written: Plan) -> PlanOdds:
    from guiser.campaign.forecast.advice import ideas
    from guiser.campaign.forecast.planner import Planner, Variant, title

    if not 1 <= len(written.scenes) <= limits.SCENES:
        raise Refusal(f"A plan has 1 to {limits.SCENES} scenes, not {len(written.scenes)}. Each starts with [[scene]].")
    names = [clean_name(title(number, act), "scene's name") for number, act in enumerate(written.scenes)]
    variant, planner = Variant(_party(state, written), written.scenes), Planner(state, written.scenes)
    if not planner.observers:
        raise Refusal('Nobody is met. Give a scene some observers: observers = ["NAME"].')
    pairs, visits = (len(variant.party) * n for n in (len(planner.observers), sum(map(len, planner.present))))
    if pairs > limits.CROWD or visits > limits.VISITS:
        raise Refusal(
            f"The limit is {limits.CROWD:,} pairs of disguise and observer, meeting {limits.VISITS:,} times in all. "
            f"This has {pairs:,} and {visits:,}. Split the plan."
        )
    worked = planner.work(variant)
    undetected, risks = worked.lasting[-1], [max(before - after, 0) for before, after in pairwise([1, *worked.lasting])]
    advice: dict[str, Advice] = {}
    for text, changed in ideas(state, planner, variant, worked, risks):
        with suppress(Refusal):  # then the game does not allow it
            if (chance := planner.work(changed).lasting[-1]) > min(undetected + SLIGHT, undetected * 1.1):
                advice[text] = Advice(text, chance, chance - undetected)
    return PlanOdds(
        list(dict.fromkeys(part.wearer for part in variant.party)),
        [Planned(one.wearer, one.persona or STRANGER, state.books.get(one.system).info.id) for one in variant.party],
        undetected,
        [SceneOdds(*scene) for scene in zip(names, worked.lasting, risks, strict=True)],
        _greatest(names, risks),
        _greatest([observer.name for observer in planner.observers], worked.dangers),
        sorted(advice.values(), key=lambda one: -one.gain),
        worked.notes,
    )


def _party(state: State, written: Plan) -> tuple[Part, ...]:
    """One part for each character and game."""
    top = Part(written.wearer or "", written.persona, written.prep, written.by, written.system)
    if bool(written.party) == (top != Part("")) or not (written.party or written.wearer):
        raise Refusal('Say who goes: either wearer = "NAME" at the top, or a [[party]] table for each wearer.')
    party: dict[tuple[str, str], Part] = {}
    for number, part in enumerate(written.party or [top], 1):
        with place(f"party {number}") if written.party else nullcontext(), place("wearer"):
            for one in state.cast.some(part.wearer):
                if (key := (one.name, state.books.get(part.system).info.id)) in party:
                    raise Refusal(f"{one.name} is in the party twice. List them once for each game.")
                party[key] = replace(part, wearer=one.name)
    if len(party) > limits.PARTY:
        raise Refusal(f"A plan puts on at most {limits.PARTY} disguises, not {len(party):,}. Send fewer.")
    return tuple(party.values())


def _greatest(names: list[str], chances: list[float]) -> Threat | None:
    name, chance = max(zip(names, chances, strict=True), key=lambda threat: threat[1])
    return Threat(name, chance) if chance else None
