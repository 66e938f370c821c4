"""Using another skill under cover of a disguise."""

from guiser.campaign.cast import Character
from guiser.campaign.lineup import refuse_burned, refuse_crowd
from guiser.campaign.reports import FollowedUp, Tried
from guiser.campaign.rulebooks import read_own_mods
from guiser.campaign.state import Layer, State
from guiser.errors import MissingStat, Refusal
from guiser.rules.beliefs import DETECTED
from guiser.text import Names, clean_name, listed, nearest, slug


def follow_up(
    state: State, wearer: str, observer: str, skill: str, *, mods: Names = (), dice: str | None = None
) -> FollowedUp:
    """Try `skill` on an observer who has checked the disguise; what they made of it carries over."""
    wearers, observers = state.cast.some(wearer), state.cast.some(observer)
    refuse_crowd(wearers, observers)
    skill, pairs = slug(clean_name(skill, "skill")), []
    for one in wearers:
        layer = _layer(state, one)
        if skill not in one.stats:
            close = nearest(skill, one.stats)
            raise Refusal(f"{MissingStat(one.name, skill)}" + (f" (or did you mean {close[0]}?)" if close else ""))
        pairs += [(one, layer, mark, _carry(state, one, layer, mark)) for mark in observers if mark.id != one.id]
    cup, attempts = state.cup(dice), []
    for one, layer, mark, carry in pairs:
        game, first_roll = state.books.get(layer.system), len(cup.rolls)
        result = game.follow_up(cup, one, mark, skill, read_own_mods(mods, "follow-up", game), carry)
        attempts.append(
            Tried(
                wearer=one.name,
                wearer_id=one.id,
                observer=mark.name,
                observer_id=mark.id,
                system=layer.system,
                persona=layer.persona,
                wearer_as=state.faces[one.id],
                observer_as=state.faces.get(mark.id),
                skill=skill,
                worked=result.worked,
                summary=result.summary,
                details=result.details,
                wearer_terms=result.wearer_terms,
                observer_terms=result.observer_terms,
                rolls=cup.rolls[first_roll:],
            )
        )
    cup.finish()
    failed = dict.fromkeys(attempt.observer for attempt in attempts if not attempt.worked)
    result_on = f"fails on {listed(failed)}" if failed else f"works on {listed(one.name for one in observers)}"
    summary = f"{listed(one.name for one in wearers)}'s {skill} {result_on}."
    return FollowedUp(summary=summary, worked=not failed, attempts=attempts)


def _layer(state: State, wearer: Character) -> Layer:
    layers = state.exposed(wearer)
    refuse_burned(wearer, layers)
    for layer in layers:
        if layer.donned and state.books.get(layer.system).info.follow_up:
            return layer
    if not (own := state.books.get().info).follow_up:
        raise Refusal(f"{own.title} carries nothing from a disguise into another skill. Roll that skill as usual.")
    raise Refusal(f"{wearer.name} wears no disguise. Put one on (`don`), and meet them.")


def _carry(state: State, wearer: Character, layer: Layer, observer: Character) -> int:
    memory = state.memory(observer, wearer, layer)
    if not memory or memory.carry is None or (memory.look.donned != layer.donned and memory.belief not in DETECTED):
        how = "Have them meet and check again (--again)" if memory and memory.carry is None else "Have them meet"
        raise Refusal(f"{observer.name} has not checked {wearer.name}'s disguise yet. {how} first.")
    return memory.carry
