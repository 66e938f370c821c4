"""Call of Cthulhu: one Disguise roll a meeting, at the difficulty that each observer's skill sets."""

from collections.abc import Mapping
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from guiser.dice import NO_DIE, Dice, Die, Faces, Handful
from guiser.errors import MissingStat
from guiser.rules import (
    PUSHED,
    Account,
    Attempt,
    Belief,
    Check,
    Donning,
    Judge,
    Lie,
    Mods,
    Result,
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


class Percentile(Die, frozen=True):
    """The d100 is typed first, then each extra tens die."""

    extra: int  # bonus dice above 0, and penalty dice below

    @property
    def tens(self) -> Handful:
        """The lowest of them is the best."""
        return Handful(1 + abs(self.extra), 10, keep=-1 if self.extra > 0 else 1)

    def read(self, faces: Faces) -> int:
        [roll] = faces.take(100)
        others = faces.take(10, abs(self.extra), tens=True)
        return self.tens.value([roll, *((ten + roll % 10) or 100 for ten in others)])  # 00 with 0 is 100

    @cache  # noqa: B019 (there are only five such dice)
    def table(self) -> Mapping[int, float]:
        """Whatever the units die shows, the tens choose among ten results: one from 1 to 10, one from 11 to 20..."""
        decades = self.tens.table()
        return {roll: decades[(roll + 9) // 10] / 10 for roll in range(1, 101)}


CRITICAL = Verdict("critical", Belief.FOOLED)
SUCCESS = Verdict("success", Belief.FOOLED)
FAILURE = Verdict("failure", Belief.SEEN_THROUGH)
FAILED_PUSH = Verdict("failed-push", Belief.SEEN_THROUGH, burns=True)
FUMBLE = Verdict("fumble", Belief.SEEN_THROUGH, burns=True)

DIVISORS = {"regular": 1, "hard": 2, "extreme": 5}
SOCIAL = ("charm", "fast-talk", "intimidate", "persuade")
EXTRA_DIE = 15  # about how far one moves the average roll


class Costume(Struct, frozen=True):
    """There is no secret to keep: nothing is rolled until a meeting."""


class Effort(Struct, frozen=True):
    pushed: bool
    luck: int  # the points spent


class Under(Judge, frozen=True):
    needed: int
    pushed: bool
    luck: int = 0

    def verdict(self, wearer: int, observer: int) -> Verdict:
        if wearer == 1:
            return CRITICAL
        if wearer >= (96 if self.needed < 50 else 100):
            return FUMBLE
        if max(wearer - self.luck, 1) <= self.needed:
            return SUCCESS
        return FAILED_PUSH if self.pushed else FAILURE


class CallOfCthulhu(System[Costume]):
    info = read_info(__file__)
    state_type = Costume
    readers = f"{__name__}.readers"

    def don(self, dice: Dice, attempt: Attempt[Costume]) -> Donning[Costume]:
        prep = attempt.prep
        return rolled_later(Costume(), prep, lambda: self.present(Costume(), attempt.wearer, Scene(prep)).terms)

    def present(self, state: Costume, wearer: Sheet, scene: Scene) -> Side:
        mods = scene.prep + scene.mods
        [name] = used(mods, "disguise")
        untrained = name == "disguise" and name not in wearer.stats
        skill = Term("base", self.number("base-disguise")) if untrained else wearer.stat(name)
        extra = _extra_dice(traits(self, wearer, "wearer", [name]) + mods)
        dice = [Term(f"{abs(extra)} {'bonus' if extra > 0 else 'penalty'}", 0)] if extra else []
        pushed = PUSHED in mods
        luck = 0 if pushed else sum(int(mod.amount) for mod in mods if mod.name == "luck")
        numbers = stack(mod for mod in mods if mod.name not in ("bonus", "penalty", "luck"))
        spent = [Term(f"{luck} Luck", 0)] if luck else []
        side = Side.of([skill], (*numbers, *dice, *spent), Percentile(extra), Effort(pushed, luck))
        return replace(side, edge=side.edge + EXTRA_DIE * extra)

    def inspect(self, observer: Sheet, scene: Scene) -> Side:
        return self._opposing(observer, scene, ("spot-hidden", "psychology"))

    def lie(self, wearer: Sheet, observer: Sheet, scene: Scene) -> Lie:
        mine = self.present(Costume(), wearer, scene)
        [skill] = used(scene.mods)
        base = {"psychology": self.number("base-psychology")}
        listener = replace(observer, stats=base | observer.stats)
        theirs = self._opposing(listener, scene, ("psychology", skill) if skill in SOCIAL else ("psychology",))
        return Lie(mine, theirs, self.contest(mine.stance, theirs.stance))

    def _opposing(self, observer: Sheet, scene: Scene, names: tuple[str, ...]) -> Side:
        """With the best of these skills. Its `extra` is the difficulty."""
        for difficulty in DIVISORS:
            if named(scene.mods, difficulty):
                return Side.of([], extra=difficulty)
        # A skill that is not listed has a base value below 50, and so could never set the difficulty.
        skills = [observer.stat(name) for name in names if name in observer.stats]
        if not skills:
            raise MissingStat(observer.name, names[0])
        side = Side.of([max(skills, key=lambda skill: skill.value)], stack(scene.observer_mods))
        return replace(side, extra=self._difficulty(side.total))

    def contest(self, wearer: Stance[Effort], observer: Stance[str]) -> Check:
        needed = wearer.total // DIVISORS[observer.extra]
        return Check(wearer.die, NO_DIE, Under(needed, wearer.extra.pushed, wearer.extra.luck), shared=True)

    def explain(self, wearer: Side, observer: Side[str], state: Costume, check: Check, result: Result) -> Account:
        assert isinstance(check.judge, Under)
        difficulty = observer.extra
        needed = check.judge.needed
        helps = check.judge.luck and result.verdict in (SUCCESS, FAILURE)
        roll = f"{result.wearer} less {check.judge.luck} Luck" if helps else result.wearer
        summary = f"{roll} against {needed} ({difficulty}): {result.verdict.outcome.replace('-', ' ')}"
        return Account(summary, {"roll": result.wearer, "needed": needed, "difficulty": difficulty})

    def _difficulty(self, skill: int) -> str:
        if skill >= self.number("extreme-from"):
            return "extreme"
        return "hard" if skill >= self.number("hard-from") else "regular"


def _extra_dice(mods: Mods) -> int:
    """Bonus dice above 0, and penalty dice below."""
    net = sum(int(mod.amount) * {"bonus": 1, "penalty": -1}.get(mod.name, 0) for mod in mods)
    return min(max(net, -2), 2)
