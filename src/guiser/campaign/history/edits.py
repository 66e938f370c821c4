"""What an amendment does to an entry: to its stats and modifiers, and to the stats of those whom it made up."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from guiser.campaign.declarations import Order
from guiser.campaign.meeting.prep import is_only_prep
from guiser.campaign.model.cast import Introduction
from guiser.campaign.model.modifiers import holder_of, holds, plain, taken_from, with_mods, with_names, without_mods
from guiser.campaign.model.state import State
from guiser.campaign.reports import Report
from guiser.errors import Refusal
from guiser.text import listed, quote, slug

Sides = dict[str, list[int]]  # the characters whom each list of modifiers is for

_CALLED = {
    "stats": "stats",
    "mods": "modifiers",
    "observer_mods": "modifiers for observers",
    "prep": "disguise put on first",
}


class Edit(Struct, frozen=True, omit_defaults=True):
    stats: dict[str, int] = {}
    mods: tuple[str, ...] = ()
    observer_mods: tuple[str, ...] = ()
    without: tuple[str, ...] = ()
    whose: int | None = None  # which of those that the entry made up the stats are for
    prep: tuple[str, ...] = ()  # for what a meeting put on first

    def __bool__(self) -> bool:
        return bool(self.stats or self.mods or self.observer_mods or self.prep or self.without)

    def described(self, state: State) -> list[str]:
        return [
            *(f"{stat} {value}" for stat, value in self.stats.items()),
            *with_names(state, (*self.prep, *self.mods)),
            *(f"observers' {mod}" for mod in with_names(state, self.observer_mods)),
            *(f"no {mod}" for mod in with_names(state, self.without)),
        ]

    def applied_to(self, then: State, current: dict[str, Any], sides: Sides) -> dict[str, Any]:
        """The new value of each of the entry's fields that can be amended. `then` is that entry's own view."""
        for field, called in _CALLED.items():
            if getattr(self, field) and field not in current:
                tip = " Amend the entry that gave the character that stat." if field == "stats" else ""
                raise Refusal(f"#{then.entry} has no {called} to change.{tip}", field)
        for unwanted in self.without:
            if not any(has(then, names, unwanted, sides.get(field, ())) for field, names in current.items()):
                held = with_names(then, [name for names in current.values() for name in names])
                tip = f" It has {listed(held)}." if held else ""
                [name] = with_names(then, [unwanted])
                raise Refusal(f"#{then.entry} has no {quote(name)} to take away.{tip}", "without")
        edited: dict[str, Any] = {}
        for field, names in current.items():
            if field == "stats":
                edited[field] = {stat: names[stat] for stat in without_mods(names, self.without)} | self.stats
            else:
                left = taken_from(then, names, self.without, sides.get(field, ()))
                edited[field] = with_mods(left, getattr(self, field))
        return edited


def has(then: State, mods: Iterable[str], unwanted: str, side: Sequence[int]) -> bool:
    return taken_from(then, mods, [unwanted], side) != tuple(mods)


def editable(order: Order[Report]) -> dict[str, Any]:
    """Of several who were made up, a stat is offered only if it is clear whose it is."""
    if not order.arrivals or "stats" in order.editable():
        return order.editable()
    stats = [pair for arrival in order.arrivals for pair in arrival.stats.items()]
    owners = Counter(stat for stat, _ in stats)
    return order.editable() | {"stats": {stat: value for stat, value in stats if owners[stat] == 1}}


def edited(state: State, order: Order[Report], edit: Edit, number: int) -> tuple[Order[Report], dict[str, Any]]:
    """The order as it should be, and the new value of each field of its own."""
    if edit.whose and all(arrival.who != edit.whose for arrival in order.arrivals):
        raise Refusal(f"#{number} did not describe {state.names.of(edit.whose)}. Leave the name out.", "stats")
    then = state.at(number)
    sides = _sides(then, order)
    order, edit = _without_inherited(then, order, _with_its_prep(then, order, edit), sides)
    if not order.arrivals or "stats" in order.editable():
        changes = edit.applied_to(then, order.editable(), sides)
        return order.edited(changes), changes
    arrivals = list(order.arrivals)
    given = {stat for arrival in arrivals for stat in arrival.stats}
    unwanted = given.intersection(map(slug, edit.without))
    for stat in [*unwanted, *edit.stats]:
        place = _owner(state, order.arrivals, stat, edit.whose, number)
        stats = dict(arrivals[place].stats)
        if stat in edit.stats:
            stats[stat] = edit.stats[stat]
        else:
            stats.pop(stat, None)
        arrivals[place] = replace(arrivals[place], stats=stats)
    rest = replace(edit, stats={}, without=tuple(name for name in edit.without if slug(name) not in unwanted))
    changes = rest.applied_to(then, order.editable(), sides)
    return replace(order.edited(changes), arrivals=tuple(arrivals)), changes


def refuse_unused(then: State, order: Order[Report], edit: Edit) -> None:
    """A roll that waited passes over the modifiers of anyone who is not there. One that is typed now is a mistake."""
    roll = order.as_of(then)
    used = {mod for mods in roll.editable().values() for mod in mods} if roll else set()
    for field in ("mods", "observer_mods", "prep"):
        for mod in getattr(edit, field):
            if (holder := holder_of(mod)) and mod not in used:
                name = then.names.of(holder)
                raise Refusal(
                    f"{name} is not on that side in #{then.entry}, and cannot be given {quote(plain(mod))}.", field
                )


def _sides(then: State, order: Order[Report]) -> Sides:
    roll = order.as_of(then)
    named = {"mods": roll.by(), "prep": roll.by(), "observer_mods": roll.before()} if roll else {}
    return {field: [member for who in side for member in then.cast.standing_for(who)] for field, side in named.items()}


def _with_its_prep(then: State, order: Order[Report], edit: Edit) -> Edit:
    """In a meeting that dressed first, a modifier is the disguise's if it has one so named, or no meeting could."""
    own = order.editable()
    if "prep" not in own:
        return edit
    held = (*own["prep"], *order.inherited(then)["prep"])
    games = then.games()

    def is_prep(mod: str) -> bool:
        is_its_own = holds(held, plain(mod)) or any(is_only_prep(game, mod) for game in games)
        return is_its_own and not holds(own["mods"], plain(mod))

    moved = tuple(filter(is_prep, edit.mods))
    return replace(edit, prep=(*edit.prep, *moved), mods=tuple(mod for mod in edit.mods if mod not in moved))


def _without_inherited(then: State, order: Order[Report], edit: Edit, sides: Sides) -> tuple[Order[Report], Edit]:
    """The order without what it took from a persona or an earlier meeting, and what is left of the edit."""

    def is_in(lists: dict[str, Any], unwanted: str) -> bool:
        return any(has(then, mods, unwanted, sides.get(field, ())) for field, mods in lists.items())

    named = tuple(name for name in edit.without if is_in(order.inherited(then), name))
    left = tuple(name for name in edit.without if name not in named or is_in(order.editable(), name))
    return order.leaving_out(named), replace(edit, without=left)


def _owner(state: State, arrivals: tuple[Introduction, ...], stat: str, whose: int | None, number: int) -> int:
    """The place of the one whose stat is meant. Where someone was described twice, the first is what counted."""
    candidates = [arrival for arrival in arrivals if whose in (None, arrival.who)]
    owners = [arrival for arrival in candidates if stat in arrival.stats] or candidates
    names = list(dict.fromkeys(state.names.of(arrival.who) for arrival in owners))
    if len(names) > 1:
        message = f"In #{number}, that could be a stat of {listed(names, 'or')}. Say whose, as in {names[0]}:STAT=N."
        raise Refusal(
            message, "stats", on_screen=f"That could be a stat of {listed(names, 'or')}. Give it on the Cast page."
        )
    return arrivals.index(owners[0])
