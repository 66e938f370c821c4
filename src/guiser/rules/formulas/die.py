"""The dice of one side's formula, once a character's numbers are in it."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import lru_cache, partial
from typing import Any

from msgspec import Struct

from guiser import limits
from guiser.dice import Adding, Faces, Fall, Handful, Span
from guiser.dice.handful import Watched, Ways, counts_in, marks_of, read_successes, within_steps
from guiser.errors import Refusal, TooBigForOdds
from guiser.rules.formulas.tree import OPERATIONS, Count, Node, Op, combine, holds, resolve, walk, written


def refuse_impossible(count: int, sides: int, explodes: bool) -> None:
    if count > limits.POOL:
        raise Refusal(f"That is past the limit of {limits.POOL} dice in one roll.")
    if sides > limits.SIDES:
        raise Refusal(f"That is past the limit of {limits.SIDES:,} sides to a die.")
    if sides < 1:
        raise Refusal("A die needs at least one side.")
    if explodes and sides == 1:
        raise Refusal("A die with one side would explode for ever.")


def within_limit(result: int) -> int:
    if abs(result) > limits.RESULT:
        raise Refusal(f"A formula comes to a number past the limit of {limits.RESULT:,}.")
    return result


class Impossible(Adding, frozen=True, kw_only=True):
    """A roll that cannot be made. That is no fault until it has to be: a result may stand, or a total be called."""

    reason: str

    def value(self, total: int, face: int) -> int:
        return total

    def read(self, faces: Faces) -> int:
        raise Refusal(self.reason)

    def table(self) -> Mapping[int, float]:
        raise Refusal(self.reason)


class RolledPart(Struct, frozen=True, cache_hash=True):
    """Handfuls and counts, with what is done to them."""

    tree: Node
    facts: tuple[Node, ...] = ()

    @property
    def watched(self) -> Watched:
        counts = [part for node in (self.tree, *self.facts) for part in walk(node) if isinstance(part, Count)]
        return tuple(dict.fromkeys(map(_span, counts)))

    def value(self, result: Node, counts: Mapping[Span, int]) -> int:
        """`result` is the tree with its dice rolled. The value has a flag for each fact, which `Fall.of` reads."""
        number = within_limit(resolve(result, lambda count: counts[_span(count)]))

        def known(part: Node) -> int:
            return counts[_span(part)] if isinstance(part, Count) else number  # the only name left is the roll's

        return Fall(number, sum(resolve(fact, known) << place for place, fact in enumerate(self.facts))).value


class FormulaDie(Adding, frozen=True, kw_only=True):
    """`sides` is 0 unless it is a single die, whose natural face may be called with a total."""

    roll: RolledPart

    def read(self, faces: Faces) -> int:
        shown: list[int] = []

        def thrown(part: Node) -> Node:
            if not isinstance(part, Handful):
                return part
            value, own = part.throw(faces)
            shown.extend(own)
            return value

        result = resolve(self.roll.tree, thrown)
        return self._value(result, shown) + sum(bonus.read(faces) for bonus in self.bonus)

    def value(self, total: int, face: int) -> int:
        """With no face called, the facts are as they are for most faces."""
        faces = [face] if face or not self.roll.facts else range(1, self.sides + 1)
        values = Counter(self._value(total, [one]) for one in faces)
        return max(values, key=values.__getitem__)

    def _value(self, result: Node, shown: list[int]) -> int:
        watched = self.roll.watched
        return self.roll.value(result, counts_in(marks_of(shown, watched), watched))

    def table(self) -> Mapping[int, float]:
        return _table(self)

    def shortcut(self, word: str) -> int | None:
        pool = self._pool
        return read_successes(word, limits.NUMBER if pool.again else abs(pool.keep) or pool.count) if pool else None

    @property
    def hint(self) -> str:
        return "its successes, such as 3s" if self._pool else ""

    @property
    def stored_as(self) -> str:
        """Stored dice outlive any change to the fields of this class, so it is not the `repr`."""
        return written(self.roll.tree)

    @property
    def _pool(self) -> Handful | None:
        """Its one handful, if that counts successes and nothing more is asked of its faces."""
        tree = self.roll.tree
        return tree if isinstance(tree, Handful) and tree.counts and not self.roll.facts else None

    def after_shortcut(self, value: int, faces: Faces) -> int:
        return value + sum(bonus.read(faces) for bonus in self.bonus)


def _span(count: Any) -> Span:
    return Span(count.low, count.high)


@lru_cache(maxsize=512)
def _table(die: FormulaDie) -> Mapping[int, float]:
    roll = die.roll
    watched = roll.watched
    ways = _ways(roll.tree, watched)
    parts = sum(isinstance(part, Op) for node in (roll.tree, *roll.facts) for part in walk(node))
    within_steps(ways.steps + len(ways.chances) * (30 + 8 * parts))
    chances: dict[int, float] = defaultdict(float)
    for (result, marks), chance in ways.chances.items():
        if chance:
            chances[roll.value(result, counts_in(marks, watched))] += chance
    table = die.with_bonus(chances) if len(chances) <= limits.TABLE_RESULTS else chances
    if len(table) > limits.TABLE_RESULTS:
        raise TooBigForOdds
    return table


def _ways(node: Node, watched: Watched) -> Ways:
    """A count is not known until every handful has fallen, so whatever holds one stays a tree."""
    if isinstance(node, Handful):
        return node.ways(watched)
    if not (isinstance(node, Op) and holds(node, Handful)):
        return Ways({(node, 0): 1.0})
    left = _ways(node.left, watched)
    right = _ways(node.right, watched)
    if holds(node, Count):
        return left.combined(right, partial(combine, node.sign), cost=25)
    return left.combined(right, OPERATIONS[node.sign], cost=3)
