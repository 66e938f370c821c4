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
from guiser.rules.info import Modifier, Phase
from guiser.rules.modifiers import name_of

T = TypeVar("T")
Idea = tuple[str, Variant]

WORST_FEW = 3  # scenes and observers that are tried one by one


def ideas(state: State, planner: Planner, plan: Variant, worked: Worked, risks: list[float]) -> Iterator[Idea]:
    """Each is only a candidate: it is worked out like any plan, and dropped if refused or no better."""
    for place, part in enumerate(plan.party):
        who = f"{part.wearer}: " if len({other.wearer for other in plan.party}) > 1 else ""
        yield from ((who + text, variant) for text, variant in _at_the_mirror(state, planner, plan, place))
    planned = [state.books.get(part.system).info.id for part in plan.party]
    worn = [layer.system for part in plan.party for layer in state.exposed(state.cast.one(part.wearer))]
    for system in dict.fromkeys(planned + worn):
        yield from _in_the_scenes(state.books.get(system), planner, plan, _worst(risks))
    yield from _avoiding(state, planner, plan, worked)


def _at_the_mirror(state: State, planner: Planner, plan: Variant, place: int) -> Iterator[Idea]:
    party, part = plan.party, plan.party[place]
    table = state.books.get(part.system).modifiers("don")
    for modifier in table.values():
        if (prep := _improved(part.prep, modifier, table)) is not None:
            settled = _rivals(modifier, table) if _is_bonus(modifier) else {modifier.name}
            acts = tuple(replace(act, mods=_without(act.mods, settled)) for act in plan.acts)
            yield modifier.advice, Variant(_with(party, place, replace(part, prep=prep)), acts)
    for artist in _best_artist(state, party, part, state.books.get(part.system)):
        yield f"have {artist} do the work", replace(plan, party=_with(party, place, replace(part, by=artist)))
    planned = {state.books.get(other.system).info.id for other in party if other.wearer == part.wearer}
    for game in (state.books.get(system) for system in systems.EVER_PRESENT if system not in planned):
        noses = any(can_check(game, observer) for observer in planner.observers)
        for by in [None, *_best_artist(state, party, part, game)] if noses else ():
            layered = replace(plan, party=(*party, Part(part.wearer, by=by, system=game.info.id)))
            yield f"put on a {game.info.noun}" + (f" made by {by}" if by else ""), layered


def _best_artist(state: State, party: tuple[Part, ...], part: Part, game: Game) -> list[str]:
    """The one other member of the party, if there is one, who looks most skilled in that game."""
    skills, tags = game.info.stats_of("wearer"), set(game.info.tags)
    others = [state.cast.one(other.wearer) for other in party if other.wearer != part.wearer]
    others.sort(key=lambda one: (tags.isdisjoint(one.tags), -sum(one.stats.get(skill, 0) for skill in skills)))
    return [one.name for one in others[:1]]


def _in_the_scenes(game: Game, planner: Planner, plan: Variant, riskiest: list[int]) -> Iterator[Idea]:
    phases: dict[Phase, str] = {"meet": "mods", "observer": "observer_mods"}
    for phase, key in phases.items():
        table = game.modifiers(phase)
        for modifier in table.values():
            if phase == "meet" and "don" in modifier.at and _is_bonus(modifier):  # better had from the start
                continue
            if phase == "observer" and ("meet" in modifier.at or not modifier.value):  # it is the observers' to choose
                continue
            seen_by_wearer = modifier if phase == "meet" else replace(modifier, value=-modifier.value)
            better = {
                number: replace(act, **{key: typed})
                for number, act in enumerate(plan.acts)
                if act.observers
                and not (modifier.one_roll and len(planner.present[number]) > 1)
                and (typed := _improved(getattr(act, key), seen_by_wearer, table)) is not None
            }
            for number in (number for number in riskiest if number in better):
                acts = _with(plan.acts, number, better[number])
                yield f"{modifier.advice} at {title(number, plan.acts[number])}", replace(plan, acts=acts)
            if len(better) > 1 and not modifier.one_roll:
                acts = tuple(better.get(number, act) for number, act in enumerate(plan.acts))
                yield f"{modifier.advice} throughout", replace(plan, acts=acts)
    for event in (event for event in game.info.events if event.advice):
        acts = tuple(replace(act, events=_without(act.events, {event.name})) for act in plan.acts)
        if acts != plan.acts:
            yield event.advice, replace(plan, acts=acts)


def _avoiding(state: State, planner: Planner, plan: Variant, worked: Worked) -> Iterator[Idea]:
    """The most dangerous observers, one of each kind, and their groups. Never everyone that a group's scene is for."""
    kinds = {round(danger, 12): one for one, danger in zip(planner.observers[::-1], worked.dangers[::-1], strict=True)}
    worst = [kinds[danger] for danger in sorted(kinds, reverse=True)[:WORST_FEW] if danger]
    for one in worst if len(planner.observers) > 1 else ():
        yield f"keep away from {one.name}", replace(plan, avoided=frozenset({one.id}))
    for group in list(dict.fromkeys(group for one in worst for group in one.groups))[:WORST_FEW]:
        members = frozenset(member.id for member in state.cast.some(group))
        if len(members) > 1 and all(any(one.id not in members for one in here) for here in planner.present if here):
            yield f"keep away from all of {group}", replace(plan, avoided=members)


def _improved(typed: tuple[str, ...], modifier: Modifier, table: dict[str, Modifier]) -> tuple[str, ...] | None:
    """The modifiers with this bonus gained or this penalty shed; None if there is nothing to choose."""
    has_it = modifier.name in map(name_of, typed)
    if not modifier.advice or has_it == _is_bonus(modifier):
        return None
    if has_it:
        return _without(typed, {modifier.name})
    return (*_without(typed, _rivals(modifier, table)), modifier.name)


def _rivals(modifier: Modifier, table: dict[str, Modifier]) -> set[str]:
    return {*modifier.contradicts, *(other.name for other in table.values() if modifier.name in other.contradicts)}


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
