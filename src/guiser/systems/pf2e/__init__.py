"""Pathfinder Second Edition: Impersonate, with four degrees of success."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from guiser.dice import Dice, Fall
from guiser.gametime import HOUR, MINUTE
from guiser.rules import (
    Account,
    Attempt,
    Belief,
    Check,
    Condition,
    Donning,
    Happening,
    Judge,
    Lie,
    Mod,
    Mods,
    Result,
    Scene,
    Sheet,
    Side,
    Stance,
    System,
    Term,
    Verdict,
    fixed,
    named,
    read_info,
    rolled_later,
    rolling,
    stack,
    total,
    used,
    without_a_roll,
)
from guiser.text import count

SPELL = "illusory-disguise"
MAGIC = (SPELL, "shapechange")
DEGREES = ("critical-failure", "failure", "success", "critical-success")
DC = Term("DC", 10)
CAUGHT = "caught-lying"
UNTRAINED = "untrained"
LIE_TO_ME = "lie-to-me"
HALFLING_LUCK = "halfling-luck"
COUNTERACT = (
    "Truesight gets a secret counteract check against the magic, which is the GM's to roll. "
    "If it succeeds, overrule their belief: they have seen through it."
)


class Act(Struct, frozen=True, omit_defaults=True):
    slips: int = 0


class Onlooker(Struct, frozen=True):
    stranger: bool  # to the wearer, whom they therefore cannot recognise
    counteracts: bool
    seeks: bool


def degree(roll: int, lead: int) -> int:
    """Into `DEGREES`, for a roll whose modifier is `lead` above the DC."""
    fall = Fall.of(roll)
    over = fall.sum + lead
    plain = (over > -10) + (over >= 0) + (over >= 10)
    shift = {20: 1, 1: -1}.get(fall.natural, 0)
    return min(max(plain + shift, 0), len(DEGREES) - 1)


class Impersonate(Judge, frozen=True):
    lead: int
    stranger: bool

    def verdict(self, wearer: int, observer: int) -> Verdict:
        step = degree(wearer, self.lead - observer)
        caught = Belief.SEEN_THROUGH if step or self.stranger else Belief.RECOGNISED
        return Verdict(DEGREES[step], Belief.FOOLED if step >= 2 else caught)


class Seek(Judge, frozen=True):
    lead: int

    def verdict(self, wearer: int, observer: int) -> Verdict:
        step = degree(observer, self.lead - wearer)
        return Verdict(DEGREES[step], Belief.SEEN_THROUGH if step >= 2 else Belief.FOOLED)


class Pathfinder2(System[Act]):
    info = read_info(__file__)
    state_type = Act
    by_margin = True
    readers = f"{__name__}.readers"

    def prepared(self, prep: Mods) -> Mods:
        return tuple(mod for mod in prep if not (mod.name == "dissimilar" and named(prep, *MAGIC)))

    def at_dc(self, dc: int) -> dict[str, int]:
        return {"perception": dc - DC.value}

    def takes(self, prep: Mods) -> int:
        return 0 if named(prep, *MAGIC) else self.number("don-minutes") * MINUTE

    def lasts(self, prep: Mods) -> int | None:
        return self.number(f"{SPELL}-hours") * HOUR if named(prep, SPELL) else None

    def don(self, dice: Dice, attempt: Attempt[Act]) -> Donning[Act]:
        prep = attempt.prep
        done = rolled_later(Act(), prep, lambda: (*_skill(attempt.wearer, prep), *stack(prep)))
        return replace(done, summary="nothing is rolled until they interact, or someone Seeks")

    def present(self, state: Act, wearer: Sheet, scene: Scene) -> Side:
        mods = scene.prep + scene.mods
        if named(scene.mods, "seek"):
            return self._dc(_skill(wearer, mods), mods)
        side = self._deceiving(wearer, mods)
        lent = _skill(wearer, mods)[1:]  # the spell's doing, so it is added to a called total
        terms = (*side.terms[: side.own], *lent, *side.terms[side.own :])
        return replace(side, terms=terms, total=total(terms))

    def _deceiving(self, wearer: Sheet, mods: Mods) -> Side:
        if HALFLING_LUCK in wearer.tags:
            mods += (Mod(f"{HALFLING_LUCK} is spent by amending the dice", 0),)
        return rolling(self, wearer, "wearer", used(mods, "deception"), mods, naturals=True)

    def _dc(self, skill: Sequence[Term], mods: Mods) -> Side:
        return fixed([DC, *skill], without_a_roll(self, mods))

    def inspect(self, observer: Sheet, scene: Scene) -> Side:
        known = (
            Mod(term.label, term.value, kind="circumstance")
            for term in self.familiarity(scene.knows_persona)
            if term.value
        )
        mods = (*scene.observer_mods, *known)
        onlooker = Onlooker(
            stranger=scene.knows_wearer in (None, "stranger"),
            counteracts="truesight" in observer.tags and named(scene.prep, *MAGIC),
            seeks=named(scene.mods, "seek"),
        )
        if onlooker.seeks:
            return replace(rolling(self, observer, "observer", ["perception"], mods, naturals=True), extra=onlooker)
        return replace(self._dc([observer.stat("perception")], mods), extra=onlooker)

    def contest(self, wearer: Stance, observer: Stance[Onlooker]) -> Check:
        if observer.extra.seeks:
            return Check(wearer.die, observer.die, Seek(observer.total - wearer.total))
        judge = Impersonate(wearer.total - observer.total, observer.extra.stranger)
        return Check(wearer.die, observer.die, judge, shared=True)

    def explain(self, wearer: Side, observer: Side[Onlooker], state: Act, check: Check, result: Result) -> Account:
        my_roll = Fall.of(result.wearer)
        their_roll = Fall.of(result.observer or 0)
        mine = wearer.total + my_roll.sum
        theirs = observer.total + their_roll.sum
        rolled, dc = (mine, theirs) if check.shared else (theirs, mine)
        face = my_roll.natural or their_roll.natural
        natural = f" (natural {face})" if face else ""
        summary = f"{rolled} against DC {dc}: {result.verdict.outcome.replace('-', ' ')}{natural}"
        return Account(
            summary if check.shared else f"Seek {summary}",
            {"total": rolled, "dc": dc},
            notes=(COUNTERACT,) if observer.extra.counteracts and result.verdict.belief is Belief.FOOLED else (),
            observer_total=theirs,
        )

    def lie(self, wearer: Sheet, observer: Sheet, scene: Scene) -> Lie:
        # It is typed for the wearer, but it is the observer's bonus, and stacks as one.
        caught = [replace(mod, value=-mod.value) for mod in scene.mods if mod.name == CAUGHT]
        mods = tuple(mod for mod in scene.mods if mod.name != CAUGHT)
        mine = self._deceiving(wearer, mods)
        theirs = self._listening(observer, (*scene.observer_mods, *caught), converses=not named(mods, "speech"))
        return Lie(mine, theirs, self.contest(mine.stance, theirs.stance))

    def _listening(self, observer: Sheet, mods: Mods, *, converses: bool) -> Side:
        skills = ("perception", "deception") if converses and LIE_TO_ME in observer.tags else ("perception",)
        best = max(map(observer.stat, skills), key=lambda skill: skill.value)
        feat = [Term(LIE_TO_ME, 0)] if best.label == "deception" else []
        listener = Onlooker(stranger=True, counteracts=False, seeks=False)
        return replace(self._dc([best, *feat], mods), extra=listener)

    def after(self, state: Act, event: Happening) -> Act:
        return Act(state.slips + 1)

    def slips(self, state: Act) -> int:
        return state.slips

    def condition(self, state: Act) -> Condition:
        return Condition(f"{count(state.slips, 'change')} of behaviour" if state.slips else "")


def _skill(wearer: Sheet, mods: Mods) -> list[Term]:
    """A trained wearer's modifier already holds their level. The spell lends it to those untrained in Deception."""
    [name] = used(mods, "deception")
    skill = wearer.stat(name)
    if name == "deception" and UNTRAINED in wearer.tags and named(mods, SPELL):
        return [skill, Term("level", max(wearer.stat("level").value, 0))]
    return [skill]
