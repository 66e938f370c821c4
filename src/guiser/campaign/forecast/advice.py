"""Changes to a plan that a player could choose, from what each game's description offers as advice."""

from collections.abc import Iterator
from typing import TypeVar

from msgspec.structs import replace

from guiser import systems
from guiser.campaign.forecast.planner import Planner, Variant, Worked, title
from guiser.campaign.forecast.script import Part
from guiser.campaign.lineup import can_check
from guiser.campaign.rulebooks import Game
from guiser.campaign.state import State
from guiser.rules.info import Modifier
from guiser.rules.modifiers import name_of

T = TypeVar("T")
Idea = tuple[str, Variant]

WORST_FEW = 3  # scenes and observers that are tried one by one


def ideas(state: State, planner: Planner, plan: Variant, worked: Worked, risks: list[float]) -> Iterator[Idea]:
    """Each is only a candidate: it is worked out like any plan, and dropped if refused or no better."""
    for place, part in enumerate(plan.party):
        who = f"{part.wearer}: " if len({other.wearer for other in plan.party}) > 1 else ""
        for text, party in _at_the_mirror(state, planner, plan.party, place):
            yield who + text, replace(plan, party=party)
    outfits = [planner.outfit((part,)) for part in plan.party]
    for system in dict.fromkeys(layer.system for outfit in outfits for layer in outfit.layers):
        yield from _in_the_scenes(state.books.get(system), plan, _worst(risks))
    for row in _worst(worked.dangers) if len(planner.observers) > 1 else ():
        yield f"keep away from {planner.observers[row].name}", replace(plan, avoided=planner.observers[row].id)


def _at_the_mirror(
    state: State, planner: Planner, party: tuple[Part, ...], place: int
) -> Iterator[tuple[str, tuple[Part, ...]]]:
    part = party[place]
    table = state.books.get(part.system).modifiers("don")
    for modifier in table.values():
        if (prep := _improved(part.prep, modifier, table)) is not None:
            yield modifier.advice, _with(party, place, replace(part, prep=prep))
    for artist in dict.fromkeys(other.wearer for other in party if other.wearer != (part.by or part.wearer)):
        yield f"have {artist} do the work", _with(party, place, replace(part, by=artist))
    planned = {state.books.get(other.system).info.id for other in party if other.wearer == part.wearer}
    for game in (state.books.get(system) for system in systems.EVER_PRESENT if system not in planned):
        if any(can_check(game, observer) for observer in planner.observers):
            yield f"put on a {game.info.noun}", (*party, Part(part.wearer, system=game.info.id))


def _in_the_scenes(game: Game, plan: Variant, riskiest: list[int]) -> Iterator[Idea]:
    table, equipment = game.modifiers("meet"), game.modifiers("don")
    for modifier in table.values():
        if modifier.name in equipment and _is_bonus(modifier):  # better had from the start
            continue
        better = {
            number: replace(act, mods=mods)
            for number, act in enumerate(plan.acts)
            if act.observers and (mods := _improved(act.mods, modifier, table)) is not None
        }
        for number in (number for number in riskiest if number in better):
            acts = _with(plan.acts, number, better[number])
            yield f"{modifier.advice} at {title(number, plan.acts[number])}", replace(plan, acts=acts)
        if len(better) > 1:
            acts = tuple(better.get(number, act) for number, act in enumerate(plan.acts))
            yield f"{modifier.advice} throughout", replace(plan, acts=acts)
    for event in (event for event in game.info.events if event.advice):
        acts = tuple(replace(act, events=_without(act.events, {event.name})) for act in plan.acts)
        if acts != plan.acts:
            yield event.advice, replace(plan, acts=acts)


def _improved(typed: tuple[str, ...], modifier: Modifier, table: dict[str, Modifier]) -> tuple[str, ...] | None:
    """The modifiers with this bonus gained or this penalty shed; None if there is nothing to choose."""
    has_it = modifier.name in map(name_of, typed)
    if not modifier.advice or has_it == _is_bonus(modifier):
        return None
    if has_it:
        return _without(typed, {modifier.name})
    rivals = {*modifier.contradicts, *(other.name for other in table.values() if modifier.name in other.contradicts)}
    return (*_without(typed, rivals), modifier.name)


def _is_bonus(modifier: Modifier) -> bool:
    return modifier.range is None and modifier.value >= 0


def _worst(chances: list[float]) -> list[int]:
    return sorted((place for place, chance in enumerate(chances) if chance > 0), key=lambda place: -chances[place])[
        :WORST_FEW
    ]


def _without(typed: tuple[str, ...], names: set[str]) -> tuple[str, ...]:
    return tuple(text for text in typed if name_of(text) not in names)


def _with(items: tuple[T, ...], place: int, item: T) -> tuple[T, ...]:
    return (*items[:place], item, *items[place + 1 :])
