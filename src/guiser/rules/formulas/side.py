"""One side's formula, and the `Side` that it comes to for a character."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from guiser.dice import FATE, NO_DIE, Bonus, Die, Handful, Span, faces_of
from guiser.errors import MissingStat, Refusal
from guiser.rules.check import Side
from guiser.rules.formulas.die import FormulaDie, Impossible, RolledPart, refuse_impossible, within_limit
from guiser.rules.formulas.tree import (
    MODS,
    WEARER,
    Count,
    Has,
    Name,
    Node,
    Op,
    Throw,
    bracketed,
    holds,
    names_in,
    resolve,
    summands,
    walk,
    written,
)
from guiser.rules.modifiers import Term, total
from guiser.rules.system import Sheet

NOTHING_ADDED = Term("added", 0)  # a working starts with a number


class Formula(Struct, frozen=True, dict=True, cache_hash=True):
    tree: Node  # with `mods` at the end, if it was written with none
    facts: tuple[Node, ...] = ()

    @classmethod
    def of(cls, tree: Node, facts: tuple[Node, ...] = ()) -> "Formula":
        return cls(tree if MODS in names_in(tree) else Op("+", tree, Name(MODS)), facts)

    @cached_property
    def names(self) -> list[str]:
        return [name for name in names_in(self.tree, *self.facts) if name not in (MODS, WEARER)]

    def stats(self, keys: Collection[str]) -> list[str]:
        """Those that another can be used in place of: its own or, if it has none, those of its facts."""
        stats = [name for name in self.names if name not in keys]
        return [name for name in stats if name in names_in(self.tree)] or stats

    @cached_property
    def asks_about(self) -> set[str]:
        return {part.name for part in walk(self.tree) if isinstance(part, Has)}

    @cached_property
    def throws(self) -> list[Throw]:
        return [part for part in walk(self.tree) if isinstance(part, Throw)]

    @cached_property
    def adds_mods(self) -> bool:
        """Whether modifiers are simply added to it, as bonus dice can then be."""
        return (1, Name(MODS)) in summands(self.tree) and list(walk(self.tree)).count(Name(MODS)) == 1

    @cached_property
    def single_die(self) -> int:
        """The sides of its die, if it keeps just one of a size that never changes. Otherwise 0."""
        match self.throws:
            case [Throw(1, int(sides), False, None) | Throw(_, int(sides), False, 1)]:
                return sides
        return 0

    @cached_property
    def has_a_total(self) -> bool:
        """Whether it adds dice up, and a total tells all that is asked of them."""
        signs = [sign for sign, part in summands(self.tree) if holds(part, Throw)]
        adds = self.adds_mods and signs[:1] == [1] and not any(throw.counts for throw in self.throws)
        needs_faces = holds(self.tree, Count) or WEARER in names_in(*self.facts)
        is_one_face = bool(self.single_die) and self.throws[0].count == 1
        return adds and not needs_faces and (is_one_face or not self.facts)

    def given_by_the_gm(self, names: Collection[str]) -> list[tuple[int, Node]]:
        """Those of its summands that read nothing but these `names`: the game's numbers, and its modifiers."""

        def is_given(part: Node) -> bool:
            read = [leaf.name for leaf in walk(part) if isinstance(leaf, Name | Has)]
            return bool(read) and all(name in names for name in read) and not holds(part, Throw, Count)

        return [(sign, part) for sign, part in summands(self.tree) if is_given(part)]


class Luck(Struct, frozen=True):
    """What traits and modifiers do to a formula's first handful."""

    keep: int = 0  # 1 to roll another die and drop the lowest, and -1 to drop the highest
    floor: int = 0
    reroll: int = 0

    def applied(self, dice: Handful) -> Handful:
        dice = replace(dice, floor=self.floor, reroll=self.reroll)
        if not self.keep:
            return dice
        if dice.counts and dice.again == dice.sides and not dice.keep:  # or its explosions would no longer score
            dice = replace(dice, apart=True)
        kept = abs(dice.keep) or dice.count
        if dice.keep * self.keep < 0 and kept < dice.count:  # it cancels one that would have been dropped
            return replace(dice, count=dice.count - 1)
        return replace(dice, count=dice.count + 1, keep=self.keep * kept)


class Bringing(Struct, frozen=True):
    """All that a character brings to a formula."""

    who: Sheet
    numbers: Mapping[str, int]  # the names that are not stats
    swaps: Mapping[str, str]  # for a stat in the formula, the one that is used in its place
    has: frozenset[str]
    traits: tuple[Term, ...]
    mods: tuple[Term, ...]
    bonus: tuple[Bonus, ...]
    luck: Luck
    given: list[tuple[int, Node]]  # the summands that are the GM's, which no called total holds


def side_of(formula: Formula, bringing: Bringing) -> Side:
    """Its total is all that is simply added, and its die is the rest. It has no edge yet."""
    try:
        return _Binding(formula, bringing).side()
    except MissingStat:
        raise
    except Refusal as refusal:
        reason = f"{refusal} Check the stats and modifiers against the game's formulas."
        die = Impossible(0, bringing.luck.keep, bringing.bonus, reason=reason)
        return Side((NOTHING_ADDED, *bringing.mods), total(bringing.mods), 0, die, own=1)


class _Binding:
    """Puts one character's numbers into a formula."""

    def __init__(self, formula: Formula, bringing: Bringing) -> None:
        self._formula = formula
        self._bringing = bringing
        self._mods = total(bringing.traits) + total(bringing.mods)
        self._handfuls = 0
        self._dice = 0
        self._stats: list[Term] = []  # those that the part in hand has read
        self._notes: list[Term] = []  # whatever is no part of the working's sum

    def side(self) -> Side:
        added = 0
        rolled: Node = 0
        terms: list[Term] = []
        given: list[Term] = []
        for sign, part in summands(self._formula.tree):
            self._stats = []
            bound = resolve(part, self._leaf)
            if not isinstance(bound, int):
                rolled = bound if (rolled, sign) == (0, 1) else Op("+" if sign > 0 else "-", rolled, bound)
            else:
                added += sign * bound
            (given if (sign, part) in self._bringing.given else terms).extend(self._terms(part, bound, sign))
        dice = [] if rolled == 0 else [Term(written(rolled), 0)]
        own = (*(terms or [NOTHING_ADDED]), *dice, *self._notes, *self._bringing.traits)
        die = self._die(rolled, within_limit(added))
        return Side((*own, *given, *self._bringing.mods), added, 0, die, own=len(own))

    def _terms(self, part: Node, bound: Node, sign: int) -> Sequence[Term]:
        """The working for one thing that is added. The stats of a pool add up to its size."""
        stats = list(dict.fromkeys(self._stats))
        if part in (Name(MODS), 0):
            return []
        if MODS in names_in(part):
            if isinstance(bound, int) and not holds(part, Throw):  # or the stats would seem to be simply added
                self._notes.append(Term(f"{written(part)} is {bound}", 0))
            return stats
        if isinstance(bound, int) and not holds(part, Throw):
            is_a_stat = stats and isinstance(part, Name)
            label = stats[0].label if is_a_stat else "base" if part == bound else bracketed(part)
            if MODS not in names_in(*self._formula.throws):
                return [Term(label, sign * bound)]
            self._notes.append(Term(f"{label} {sign * bound:+}", 0))  # or it would seem to be more dice
            return []
        self._notes += [Term(f"{stat.label} {stat.value}", 0) for stat in stats]
        return [Term("no dice", sign * bound)] if isinstance(bound, int) else []

    def _die(self, rolled: Node, added: int) -> Die:
        def leaf(part: Node) -> Node:
            return Op("+", part, added) if part == Name(WEARER) else self._leaf(part)

        facts = tuple(resolve(fact, leaf) for fact in self._formula.facts)
        bringing = self._bringing
        if rolled == 0 and not facts and not bringing.bonus:
            return NO_DIE
        sides = self._formula.single_die
        return FormulaDie(sides, bringing.luck.keep, bringing.bonus, roll=RolledPart(rolled, facts))

    def _leaf(self, part: Any) -> Node:
        bringing = self._bringing
        if isinstance(part, Has):
            return part.name in bringing.has
        if isinstance(part, Count):
            return Count(self._number(part.low), self._number(part.high))
        if isinstance(part, Throw):
            return self._handful(part)
        if part.name == MODS:
            return self._mods
        if part.name in bringing.numbers:
            return bringing.numbers[part.name]
        self._stats.append(bringing.who.stat(bringing.swaps.get(part.name, part.name)))
        return self._stats[-1].value

    def _number(self, node: Node) -> int:
        return int(resolve(node, self._leaf))

    def _handful(self, throw: Throw) -> Handful | int:
        self._handfuls += 1  # even for one with no dice, so that the others keep their stored faces
        count = self._number(throw.count)
        sides = FATE if throw.sides is None else self._number(throw.sides)
        keep = count if throw.keep is None else min(self._number(throw.keep), count)
        counts = Span(self._number(throw.counts.low), self._number(throw.counts.high)) if throw.counts else None
        if keep <= 0:
            return 0
        self._dice += count
        refuse_impossible(self._dice, 3 if throw.sides is None else sides, throw.explodes)
        keep = 0 if throw.keep is None else -keep if throw.lowest else keep
        again = faces_of(sides)[-1] if throw.explodes else 0
        dice = Handful(count, sides, keep, again, counts, place=self._handfuls)
        return self._bringing.luck.applied(dice) if self._handfuls == 1 else dice
