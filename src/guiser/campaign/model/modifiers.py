"""Lists of modifiers as the GM types them, which is how orders, plans and the wardrobe keep them.

A modifier can be for one character or group, its *holder*. That is typed as `Harvey: luck=5`, and kept as
`@7: luck=5`, so that it follows a rename.
"""

import re
from collections.abc import Collection, Iterable, Sequence

from guiser import limits
from guiser.campaign.model.cast import Character
from guiser.campaign.model.state import State
from guiser.errors import Refusal, blame
from guiser.rules.modifiers import USING, name_of, read_free
from guiser.text import Names, by_key, each, listed, quote, slug, unknown

_HELD = re.compile(r"@([0-9]{1,15}): (.*)", re.DOTALL)
_BREAK = re.compile("[,;]")


def holder_of(kept: str) -> int | None:
    held = _HELD.fullmatch(kept)
    return int(held[1]) if held else None


def plain(kept: str) -> str:
    """Without its holder."""
    held = _HELD.fullmatch(kept)
    return held[2] if held else kept


def held_by(holder: int, mod: str) -> str:
    return f"@{holder}: {mod}"


# From names to ids, and back


def with_ids(state: State, typed: Names, field: str, using: str | None = None) -> tuple[str, ...]:
    """`field` is the argument that they were typed in.

    `using` travels as a modifier, so that plans, offers and amendments carry it like any other.
    """
    if len(each(typed)) > limits.MODIFIERS:
        raise Refusal(f"That is too many modifiers. Give at most {limits.MODIFIERS} at once.", field)
    with blame(field):
        kept = tuple(_with_id(state, text) for text in each(typed))
        refuse_one_in_a_label(state, map(plain, kept))
    return (*kept, f"{USING}={using}") if using else kept


def _with_id(state: State, typed: str) -> str:
    holder, mod = split_name(state, typed)
    if state.find.says_whose(plain(mod)):  # it would pass for part of a number's label
        raise Refusal(f'{quote(typed)} has a name inside it. Give each modifier by itself, as in "NAME: MOD".')
    if holder:
        return held_by(holder, mod)
    if ":" not in typed or read_free(typed) or _is_in_the_cast(state, holder_of(typed)):
        return typed
    raise unknown("character or group", typed.partition(":")[0], state.find.cast_names(), "See the cast.")


def refuse_one_in_a_label(state: State, typed: Iterable[str]) -> None:
    """In `+2 wig, advantage`, the game's own modifier would be taken for more of the label, and do nothing.

    Only as it is typed, since such a label may be on record.
    """
    in_parts = [mod for mod in typed if _BREAK.search(mod) and read_free(mod)]
    known = [modifier.name for game in state.games() for modifier in game.all_modifiers] if in_parts else []
    for mod in in_parts:
        _, *later = map(slug, _BREAK.split(mod))
        hidden = [name for name in known if name in later]
        if hidden:
            raise Refusal(f"{quote(mod)} reads as more than one modifier. Give {hidden[0]} by itself.")


def split_name(state: State, typed: str) -> tuple[int | None, str]:
    """The character or group in `NAME: REST`, and the rest. A name may hold a colon of its own."""
    for colon in reversed([found.start() for found in re.finditer(":", typed[: limits.NAME + 2])]):
        if who := state.find.character_or_group(typed[:colon]):
            return who, typed[colon + 1 :].strip()
    return None, typed


def _is_in_the_cast(state: State, who: int | None) -> bool:
    return who in state.names.every("character") or who in state.names.every("group")


def with_names(state: State, kept: Iterable[str]) -> list[str]:
    """As the GM would type them today."""
    return [f"{state.names.of(holder)}: {plain(mod)}" if (holder := holder_of(mod)) else mod for mod in kept]


# Who gets which


class Handout:
    """One list of modifiers, as each character gets it."""

    def __init__(self, state: State, kept: Iterable[str]) -> None:
        self.common = tuple(mod for mod in kept if holder_of(mod) is None)
        by_holder = by_key((holder, plain(mod)) for mod in kept if (holder := holder_of(mod)))
        self.own: dict[int, tuple[str, ...]] = {}  # by character, for those who have any
        groups_first = sorted(by_holder, key=state.cast.is_group, reverse=True)  # so that a character's own wins
        for holder in groups_first:
            for member in state.cast.standing_for(holder):
                self.own[member] = with_mods(self.own.get(member, ()), by_holder[holder])

    def to(self, character: int) -> tuple[str, ...]:
        """Their own replace any of the same name that everyone has."""
        return with_mods(self.common, self.own[character]) if character in self.own else self.common


def among(state: State, kept: Iterable[str], present: Iterable[Character]) -> tuple[str, ...]:
    """Without those whose holder is not here."""
    ids = {character.id for character in present}
    holders = {mod: holder_of(mod) for mod in kept}
    absent = {holder for holder in holders.values() if holder and ids.isdisjoint(state.cast.standing_for(holder))}
    return tuple(mod for mod in kept if holders[mod] not in absent)


def still_there(state: State, side: tuple[int, ...], kept: Iterable[str]) -> tuple[tuple[int, ...], tuple[str, ...]]:
    """A side that an offer, a plan or a past meeting named, and its modifiers, without whoever has left it since.

    If they all have, it stays as it was named, so that the roll is refused and says who has gone.
    """
    members = {who: state.cast.whoever(who) for who in side}
    left = tuple(who for who in side if members[who])
    return left or side, among(state, kept, (member for who in left for member in members[who]))


def refuse_absent(state: State, kept: Sequence[str], present: Sequence[Character], role: str, field: str) -> None:
    here = among(state, kept, present)
    for mod in kept:
        holder = holder_of(mod)
        if holder and mod not in here:
            name = state.names.of(holder)
            choices = listed((character.name for character in present), "or")
            raise Refusal(f"{name} is no {role} here, and cannot be given {quote(plain(mod))}. Name {choices}.", field)


# Adding to a list, and taking from it


def known_as(kept: str) -> str:
    """A number or a die goes by its label. With none it has no name, and replaces nothing."""
    typed = plain(kept)
    free = read_free(typed)
    if not free:
        return name_of(typed)
    if free.bonus:
        return slug(free.bonus.label)
    return slug(typed.strip().lstrip("+-−– ").lstrip("0123456789.%"))


def is_same(kept: str, unwanted: str) -> bool:
    """An unwanted one with no holder is the same as anyone's."""
    if holder_of(unwanted) not in (None, holder_of(kept)):
        return False
    number = read_free(plain(unwanted))
    if number and not known_as(unwanted):
        return read_free(plain(kept)) == number
    return known_as(kept) == known_as(unwanted) != ""


def holds(kept: Iterable[str], wanted: str) -> bool:
    return any(is_same(mod, wanted) for mod in kept)


def with_mods(kept: Iterable[str], added: Sequence[str]) -> tuple[str, ...]:
    """Each replaces any of the same name and holder."""
    replaced = {(holder_of(mod), known_as(mod)) for mod in added if known_as(mod)}
    return (*(mod for mod in kept if (holder_of(mod), known_as(mod)) not in replaced), *added)


def without_mods(kept: Iterable[str], unwanted: Collection[str]) -> tuple[str, ...]:
    return tuple(mod for mod in kept if not any(is_same(mod, name) for name in unwanted))


def taken_from(state: State, kept: Iterable[str], unwanted: Iterable[str], everyone: Sequence[int]) -> tuple[str, ...]:
    """As `without_mods`. Where one is taken from some of those who share it, the rest keep it by name."""
    left = tuple(kept)
    for name in unwanted:
        holder = holder_of(name)
        losing = set(state.cast.standing_for(holder)) if holder else set(everyone)
        left = tuple(rest for mod in left for rest in _rest_of(state, mod, plain(name), losing, everyone))
    return left


def _rest_of(state: State, mod: str, unwanted: str, losing: set[int], everyone: Sequence[int]) -> list[str]:
    if not is_same(mod, unwanted):
        return [mod]
    holder = holder_of(mod)
    having = state.cast.standing_for(holder) if holder else everyone
    if losing and losing.isdisjoint(having):
        return [mod]
    return [held_by(member, plain(mod)) for member in having if member not in losing and member in everyone]
