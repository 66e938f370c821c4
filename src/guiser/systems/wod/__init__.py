"""World of Darkness: every observer is a fresh contest of pools."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from guiser import limits
from guiser.dice import Dice, Die
from guiser.errors import Refusal
from guiser.rules import (
    Account,
    Attempt,
    Belief,
    Check,
    Donning,
    Judge,
    Lie,
    Mods,
    Result,
    Role,
    Scene,
    Sheet,
    Side,
    Stance,
    System,
    Term,
    Verdict,
    named,
    read_info,
    rolled_later,
    stack,
    traits,
    used,
)
from guiser.systems.wod.pool import DRAMATIC_FAILURE, ChanceDie, Pool
from guiser.text import count

POOL = ("wits", "subterfuge")
ATTRIBUTES = (
    "intelligence",
    "wits",
    "resolve",
    "strength",
    "dexterity",
    "stamina",
    "presence",
    "manipulation",
    "composure",
)
MENTAL = ("academics", "computer", "crafts", "investigation", "medicine", "occult", "politics", "science")

BURNED = Verdict("dramatic-failure", Belief.SEEN_THROUGH, burns=True)
FAILURE = Verdict("failure", Belief.SEEN_THROUGH)
SUCCESS = Verdict("success", Belief.FOOLED)
EXCEPTIONAL = Verdict("exceptional-success", Belief.VOUCHES)


class Costume(Struct, frozen=True):
    """There is no secret to keep: the equipment comes with each scene, as its `prep`."""


class Contest(Judge, frozen=True):
    exceptional: int

    def at_once(self, wearer: int) -> Verdict | None:
        return BURNED if wearer == DRAMATIC_FAILURE else None

    def cases(self, wearer: Any, observer: Any) -> Iterator[tuple[Any, Verdict | None]]:
        successes = observer * (observer != DRAMATIC_FAILURE)
        yield wearer == DRAMATIC_FAILURE, BURNED
        yield wearer < successes, FAILURE
        yield wearer == successes, None
        yield wearer >= self.exceptional, EXCEPTIONAL
        yield True, SUCCESS


class WorldOfDarkness(System[Costume]):
    info = read_info(__file__)
    state_type = Costume
    readers = f"{__name__}.readers"

    def don(self, dice: Dice, attempt: Attempt[Costume]) -> Donning[Costume]:
        prep = attempt.prep
        return rolled_later(Costume(), prep, lambda: (*self._traits(attempt.wearer, used(prep, *POOL)), *stack(prep)))

    def present(self, state: Costume, wearer: Sheet, scene: Scene) -> Side:
        return self._side(wearer, "wearer", scene.prep + scene.mods, self.familiarity(scene.knows_persona))

    def inspect(self, observer: Sheet, scene: Scene) -> Side:
        return self._side(observer, "observer", scene.observer_mods)

    def contest(self, wearer: Stance, observer: Stance) -> Check:
        return Check(wearer.die, observer.die, self._judge)

    @cached_property
    def _judge(self) -> Contest:
        return Contest(self.number("exceptional"))

    def explain(self, wearer: Side, observer: Side, state: Costume, check: Check, result: Result) -> Account:
        mine = max(result.wearer, 0)
        theirs = None if result.observer is None else max(result.observer, 0)
        summary = "a 1 on the chance die" if theirs is None else f"{count(mine, 'success', 'successes')} to {theirs}"
        return Account(
            summary + (f", after {count(result.ties, 'tie')}" if result.ties else ""),
            {
                "pool": wearer.total,
                "observer_pool": observer.total,
                "successes": mine,
                "observer_successes": theirs,
                "ties": result.ties,
            },
            observer_total=theirs,
        )

    def lie(self, wearer: Sheet, observer: Sheet, scene: Scene) -> Lie:
        mods = tuple(replace(mod, stats=_lying_pool(wearer, mod.stats)) if mod.stats else mod for mod in scene.mods)
        mine = self._side(wearer, "wearer", mods)
        theirs = self.inspect(observer, scene)
        return Lie(mine, theirs, self.contest(mine.stance, theirs.stance))

    def rated(self, role: Role, rating: int) -> dict[str, int]:
        return {"wits": rating - 1, "subterfuge": 1}

    def _traits(self, who: Sheet, pool: Sequence[str]) -> list[Term]:
        return [self._dots(who.stat(name)) for name in pool]

    def _dots(self, trait: Term) -> Term:
        if trait.value or trait.label in ATTRIBUTES:
            return trait
        return Term("unskilled", self.number("unskilled-mental" if trait.label in MENTAL else "unskilled"))

    def _side(self, who: Sheet, role: Role, mods: Mods, familiarity: tuple[Term, ...] = ()) -> Side:
        pool = used(mods, *POOL)
        mods += traits(self, who, role, pool)  # none has a value, so the edge owes them nothing
        side = Side.of(self._traits(who, pool), stack(mods) + familiarity)
        if side.total > limits.POOL:
            raise Refusal(
                f"{who.name}'s pool would be {side.total} dice, and the limit is {limits.POOL}. "
                "Check their stats and the modifiers."
            )
        return replace(side, die=self._die(side.total, mods))

    def _die(self, size: int, mods: Mods) -> Die:
        if size <= 0:
            return ChanceDie(explodes=self.settings["edition"] == "1", rote=named(mods, "rote"))
        again = 8 if named(mods, "8-again") else 9 if named(mods, "9-again") else 10
        return Pool(size, again, named(mods, "rote"))


def _lying_pool(wearer: Sheet, stats: tuple[str, ...]) -> tuple[str, ...]:
    """One trait alone is made up to an attribute and a skill."""
    if len(stats) > 1:
        return stats
    if stats[0] in ATTRIBUTES:
        return (*stats, "subterfuge")
    return ("manipulation" if "manipulation" in wearer.stats else "wits", *stats)
