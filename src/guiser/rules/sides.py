"""What real characters bring to a roll, in any game: traits, another skill, bonus dice and a called total."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from guiser.dice import NO_DIE, Adding, Bonus, Called, Callout, Dice, Die, Fall, Tally
from guiser.errors import MissingStat
from guiser.rules.check import Side
from guiser.rules.info import Role
from guiser.rules.modifiers import USING, Mod, Mods, Term, named, stack, total
from guiser.rules.system import Donning, Sheet, State, System

ON = "-on-"  # in a tag that holds for one skill, such as advantage-on-insight
PASSIVE = "passive-"  # before a skill, in the name of the stat that is its passive score
CALLED = "called total"
_KEEP = {"highest": 1, "lowest": -1}


class Rolled(Struct, frozen=True):
    """A side that has been rolled, by itself."""

    total: int
    terms: tuple[Term, ...]
    summary: str
    natural: int = 0  # as in `Fall`


def used(mods: Mods, *usual: str) -> tuple[str, ...]:
    """The stats that the wearer rolls: the last that they were told to use, or else the usual."""
    return next((mod.stats for mod in reversed(mods) if mod.name == USING), usual)


def traits(game: System[Any], who: Sheet, role: Role, skills: Sequence[str]) -> Mods:
    """Those of a character's tags that change a roll of these skills, as modifiers."""
    return tuple(_traits(game, who, role, skills)) if who.tags else ()


def _traits(game: System[Any], who: Sheet, role: Role, skills: Sequence[str]) -> Iterator[Mod]:
    for trait in game.info.traits:
        in_general = role in trait.of and (not trait.skills or any(skill in trait.skills for skill in skills))
        tags = [trait.name] * in_general + [f"{trait.name}{ON}{skill}" for skill in skills]
        if trait.changes_a_roll and any(tag in who.tags for tag in tags):
            yield Mod(trait.name, trait.value, trait.name)
    for modifier in game.all_modifiers:
        for tag in (f"{modifier.name}{ON}{skill}" for skill in skills if modifier.standing):
            if tag in who.tags:
                yield Mod(tag, 0, modifier.name, amount=modifier.bare or 0)


def advantage(game: System[Any], own: Mods, opposed: Mods = ()) -> int:
    """1 to keep the higher of two dice, and -1 the lower. Any of one cancels any of the other.

    What would help the `opposed` side hinders this one.
    """
    if not (own or opposed):
        return 0
    effects = game.effects
    ways = {_KEEP.get(effects[mod.name].keep, 0) for mod in own if mod.name in effects}
    ways |= {-_KEEP.get(effects[mod.name].keep, 0) for mod in opposed if mod.name in effects}
    return sum(ways)


def low_faces(game: System[Any], standing: Mods, mods: Mods) -> tuple[int, int]:
    """What a lower face counts as, and the highest face that is rolled once more. `standing` are the traits."""
    floor = max((game.effects[mod.name].floor for mod in standing + mods if mod.name in game.effects), default=0)
    reroll = max((trait.reroll for trait in game.info.traits if named(standing, trait.name)), default=0)
    return floor, reroll


def rolling(
    game: System[Any],
    who: Sheet,
    role: Role,
    skills: Sequence[str],
    mods: Mods,
    *,
    opposed: Mods = (),
    naturals: bool = False,
) -> Side:
    """A side that rolls the die in the game's `roll`, and adds these stats. Its player may call the total."""
    assert game.info.roll, "only a game whose description has a roll can add"
    standing = traits(game, who, role, skills)
    own = (*map(who.stat, skills), *stack(standing))
    everything = standing + mods
    floor, reroll = low_faces(game, standing, mods)
    die = Tally(game.info.roll.sides, advantage(game, everything, opposed), bonus_dice(mods), floor, naturals, reroll)
    side = Side.of(own, stack(mods), die)
    # Traits are no circumstance, so they earn nobody a new check.
    luck = game.info.roll.swing * advantage(game, mods, opposed) + _average(mods)
    return replace(side, edge=side.edge + luck, own=len(own), usual_keep=advantage(game, standing))


def fixed(base: Iterable[Term], mods: Mods) -> Side:
    """A side that has a number and no die, such as a recorded total or a DC. It rolls any bonus dice alone."""
    bonus = bonus_dice(mods)
    side = Side.of(base, stack(mods), Tally(0, bonus=bonus) if bonus else NO_DIE)
    return replace(side, edge=side.edge + _average(mods)) if bonus else side


def without_a_roll(game: System[Any], mods: Mods) -> Mods:
    """The modifiers of a side that does not roll. Any that only a roll can take says so, and is worth nothing."""
    needy = {modifier.name for modifier in game.all_modifiers if modifier.one_roll or modifier.keep or modifier.floor}
    return tuple(Mod(f"{mod.label} is only for a roll", 0) if mod.name in needy else mod for mod in mods)


def rolled_later(state: State, prep: Mods, terms: Callable[[], Iterable[Term]]) -> Donning[State]:
    """A disguise that rolls nothing as it goes on. A stat that its `terms` lack is not needed until someone looks."""
    try:
        shown = tuple(terms())
    except MissingStat:
        shown = stack(prep)
    return Donning(state, "nothing is rolled until someone looks", terms=shown, by_artist=False)


def roll_side(dice: Dice, side: Side, who: str) -> Rolled:
    """Roll a side outside any check, as at `don`."""
    value = dice.roll(die_for(side), who)
    terms = terms_for(side, value)
    roll, natural = Fall.of(value)
    result = roll + side.total
    if not isinstance(value, Called):
        return Rolled(result, terms, f"{roll} {side.total:+} is {result}", natural)
    added = result - value.total
    return Rolled(result, terms, f"called {value.total}" + (f", {added:+} is {result}" if added else ""), natural)


def die_for(side: Side) -> Die:
    """Its die as the table rolls it, which takes a called total where the side allows one."""
    if side.own and isinstance(side.die, Adding):
        return Callout(side.die, total(side.terms[: side.own]), side.usual_keep)
    return side.die


def terms_for(side: Side, value: int | None) -> tuple[Term, ...]:
    """Its working once its die has shown `value`. A called total stands in for the stat and traits."""
    if not isinstance(value, Called):
        return side.terms
    unrolled = [Term(str(bonus), 0) for bonus, _ in value.added]
    given = [term for term in side.terms[side.own :] if term not in unrolled]
    rolled = [Term(str(bonus).lstrip("+-"), amount) for bonus, amount in value.added]
    way = [Term(f"taken to be from {value.way}", 0)] if value.way else []
    return (Term(CALLED, value.total), *given, *rolled, *way)


def bonus_dice(mods: Mods) -> tuple[Bonus, ...]:
    return tuple([mod.bonus for mod in mods if mod.bonus])


def _average(mods: Mods) -> int:
    return sum([mod.bonus.average for mod in mods if mod.bonus])
