"""Fifth edition: Deception against Insight, or an illusion against study and touch."""

from msgspec import Struct
from msgspec.structs import replace

from guiser.dice import NO_DIE, Dice
from guiser.gametime import HOUR
from guiser.rules import (
    Account,
    Attempt,
    Belief,
    Check,
    Condition,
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
    advantage,
    fixed,
    mark,
    named,
    read_info,
    roll_side,
    rolled_later,
    rolling,
    stack,
    total,
    traits,
    used,
)
from guiser.text import listed

SPELLS = ("disguise-self", "seeming")
SHAPECHANGE = "shapechange"
WORTH = 5  # of Advantage, on a passive score
TRUESIGHT = "truesight"
WARY = ("study", "suspicious")  # an observer with either rolls, whatever the disguise
EACH = mark("rolled for each observer")

HOLDS = Verdict("holds", Belief.FOOLED)
PIERCED = Verdict("pierced", Belief.SEEN_THROUGH)
UNEXAMINED = Verdict("unexamined", Belief.FOOLED)
UNSUSPECTED = Verdict("unsuspected", Belief.FOOLED)
TOUCHED = Verdict("touched", Belief.SEEN_THROUGH)


class Recorded(Struct, frozen=True, omit_defaults=True):
    total: int | None = None
    dc: int | None = None
    shaped: bool = False


class Glance(Struct, frozen=True):
    """An observer who rolls nothing."""

    passive: int | None  # their own score, which is the same whatever the wearer has on or brings
    foregone: Verdict | None


class Exceeds(Judge, frozen=True):
    lead: int  # the observer's, before the dice

    def verdict(self, wearer: int, observer: int) -> Verdict:
        return PIERCED if observer + self.lead > wearer else HOLDS


class Foregone(Judge, frozen=True):
    result: Verdict

    def unmissable(self) -> bool:
        return self.result.belief is Belief.SEEN_THROUGH

    def verdict(self, wearer: int, observer: int) -> Verdict:
        return self.result


class FifthEdition(System[Recorded]):
    info = read_info(__file__)
    state_type = Recorded
    by_margin = True
    readers = f"{__name__}.readers"

    def prepared(self, prep: Mods) -> Mods:
        return (*prep, EACH) if self.settings["roll"] == "each" and not named(prep, *SPELLS, SHAPECHANGE) else prep

    def lasts(self, prep: Mods) -> int | None:
        return next((self.number(f"{spell}-hours") * HOUR for spell in SPELLS if named(prep, spell)), None)

    def at_dc(self, dc: int) -> dict[str, int]:
        return dict.fromkeys(("insight", "investigation", "perception"), dc - self.number("passive"))

    def pierces(self, observer: Sheet, prep: Mods) -> str:
        return TRUESIGHT if TRUESIGHT in observer.tags and named(prep, *SPELLS, SHAPECHANGE) else ""

    def don(self, dice: Dice, attempt: Attempt[Recorded]) -> Donning[Recorded]:
        prep = attempt.prep
        if named(prep, *SPELLS):
            return self._cast(attempt.artist, prep)
        if named(prep, SHAPECHANGE):
            summary = "a changed shape, which only truesight, study or suspicion can find"
            return Donning(Recorded(shaped=True), summary, details={"total": None}, by_artist=False)
        if EACH in prep:
            done = rolled_later(Recorded(), prep, lambda: self._deceiving(attempt.wearer, prep).terms)
            return replace(done, details={"total": None})
        rolled = roll_side(dice, self._deceiving(attempt.artist, prep), f"{attempt.artist.name}'s {_skill(prep)}")
        return Donning(Recorded(rolled.total), rolled.summary, details={"total": rolled.total}, terms=rolled.terms)

    def _cast(self, caster: Sheet, prep: Mods) -> Donning[Recorded]:
        terms = (caster.stat("spell-dc"), *stack(prep))
        dc = total(terms)
        notes = []
        if advantage(self, prep):
            notes.append("A spell makes no roll for Advantage or Disadvantage to change.")
        idle = [mod.label for mod in prep if mod.bonus or mod.stats]
        if idle:
            notes.append(f"A spell makes no roll, so this does nothing: {listed(idle)}.")
        summary = f"an illusion of DC {dc}, which only study or touch can pierce"
        return Donning(Recorded(dc=dc), summary, details={"total": None, "dc": dc}, terms=terms, notes=tuple(notes))

    def present(self, state: Recorded, wearer: Sheet, scene: Scene) -> Side:
        if state.dc is not None:
            return replace(fixed([Term("spell DC", state.dc)], scene.mods), extra="spell")
        if state.shaped and not named(scene.mods, *WARY):
            return replace(fixed([], scene.prep + scene.mods), terms=())  # no number is read
        if state.total is not None and not used(scene.mods):
            return fixed([Term("total", state.total)], scene.mods)
        side = self._deceiving(wearer, scene.prep + scene.mods)
        if state.total is None:
            return side
        # A look is measured from the recorded total, which holds the disguise's own modifiers.
        return replace(side, edge=self._deceiving(wearer, scene.mods).edge)

    def _deceiving(self, who: Sheet, mods: Mods) -> Side:
        return rolling(self, who, "wearer", used(mods, "deception"), mods)

    def inspect(self, observer: Sheet, scene: Scene) -> Side:
        illusion = named(scene.prep, *SPELLS)
        wary = named(scene.mods, *WARY)
        shaped = named(scene.prep, SHAPECHANGE)
        studies = wary if illusion else named(scene.mods, "study") and not shaped
        skill = "investigation" if studies else str(self.settings["skill"])
        if illusion and named(scene.mods, "touch"):
            return replace(fixed([], scene.observer_mods), extra=self._glance(observer, scene, TOUCHED))
        if illusion and not studies:
            return replace(fixed([], scene.observer_mods), extra=self._glance(observer, scene, UNEXAMINED))
        if shaped and not wary:
            return replace(fixed([], scene.observer_mods), extra=self._glance(observer, scene, UNSUSPECTED))
        wearer_rolls = shaped or EACH in scene.prep or (used(scene.mods) and not illusion)
        opposed = () if wearer_rolls else scene.mods
        if wary:
            return rolling(self, observer, "observer", [skill], scene.observer_mods, opposed=opposed)
        passive = self._passive(observer, skill, scene.observer_mods, opposed)
        return replace(passive, extra=self._glance(observer, scene))

    def _passive(self, who: Sheet, skill: str, mods: Mods, opposed: Mods = ()) -> Side:
        standing = tuple(trait for trait in traits(self, who, "observer", [skill]) if advantage(self, (trait,)))
        lucky = advantage(self, standing + mods, opposed)
        if f"passive-{skill}" in who.stats:
            base = [who.stat(f"passive-{skill}")]
            lucky -= advantage(self, standing)  # the score on a sheet holds that already
        else:
            base = [Term("passive", self.number("passive")), who.stat(skill), *stack(standing)]
        side = fixed(base, mods)
        fortune = [Term("Advantage" if lucky > 0 else "Disadvantage", WORTH * lucky)] if lucky else []
        edge = side.edge + WORTH * advantage(self, mods, opposed)
        return replace(side, terms=(*side.terms, *fortune), total=side.total + total(fortune), edge=edge)

    def _glance(self, observer: Sheet, scene: Scene, foregone: Verdict | None = None) -> Glance:
        skill = str(self.settings["skill"])
        if observer.stats.keys().isdisjoint([skill, f"passive-{skill}"]):
            return Glance(None, foregone)
        return Glance(self._passive(observer, skill, scene.observer_mods).total, foregone)

    def contest(self, wearer: Stance, observer: Stance) -> Check:
        if isinstance(observer.extra, Glance) and observer.extra.foregone:
            return Check(NO_DIE, observer.die, Foregone(observer.extra.foregone))
        meets_it = wearer.extra == "spell"  # a DC need only be met
        return Check(wearer.die, observer.die, Exceeds(observer.total - wearer.total + meets_it))

    def explain(self, wearer: Side, observer: Side, state: Recorded, check: Check, result: Result) -> Account:
        mine = wearer.total + result.wearer
        theirs = observer.total + (result.observer or 0)
        own: int | None = theirs
        if isinstance(observer.extra, Glance):
            passive = observer.extra.passive
            own = None if passive is None else passive + (result.observer or 0)
        if result.verdict is TOUCHED:
            return Account("a touch gives the illusion away", {"dc": mine}, observer_total=own)
        if result.verdict is UNEXAMINED:
            return Account("only study or touch can pierce it", {"dc": mine}, observer_total=own)
        if result.verdict is UNSUSPECTED:
            return Account("nothing about the shape is false to see or touch", {"total": None}, observer_total=own)
        if wearer.extra == "spell":
            return Account(f"{theirs} against DC {mine}", {"dc": mine, "observer_total": theirs}, observer_total=own)
        tie = ": a tie holds" if mine == theirs else ""
        return Account(f"{theirs} against {mine}{tie}", {"total": mine, "observer_total": theirs}, observer_total=own)

    def lie(self, wearer: Sheet, observer: Sheet, scene: Scene) -> Lie:
        mine = self._deceiving(wearer, scene.mods)
        theirs = self._passive(observer, "insight", scene.observer_mods)
        return Lie(mine, theirs, replace(self.contest(mine.stance, theirs.stance), shared=True))

    def condition(self, state: Recorded) -> Condition:
        if state.dc is not None:
            return Condition(f"an illusion of DC {state.dc}", {"total": None, "dc": state.dc})
        if state.shaped:
            return Condition("a changed shape", {"total": None})
        return Condition("" if state.total is None else f"total {state.total}", {"total": state.total})


def _skill(mods: Mods) -> str:
    return used(mods, "deception")[0].replace("-", " ").title()
