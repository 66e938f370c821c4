"""Pathfinder First Edition and 3.5: one secret Disguise check, opposed every hour."""

from msgspec import Struct

from guiser.dice import D20, NO_DIE, Dice
from guiser.gametime import MINUTE
from guiser.rules import (
    Account,
    Attempt,
    Belief,
    Check,
    Condition,
    Donning,
    Judge,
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
    stack,
    total,
)

HOLDS = Verdict("holds", Belief.FOOLED)
PIERCED = Verdict("pierced", Belief.SEEN_THROUGH)
TEN = 10


class Recorded(Struct, frozen=True):
    roll: int
    modifier: int


class Opposed(Judge, frozen=True):
    lead: int  # the observer's, before their die
    on_tie: Verdict | None

    def verdict(self, wearer: int, observer: int) -> Verdict | None:
        ahead = observer + self.lead
        return PIERCED if ahead > 0 else HOLDS if ahead < 0 else self.on_tie


class Pathfinder1(System[Recorded]):
    info = read_info(__file__)
    state_type = Recorded

    def lasts(self, prep: Mods) -> int | None:
        return next((int(mod.amount) * MINUTE for mod in prep if mod.name == "spell-minutes"), None)

    def recheck_after(self) -> int:
        return self.number("recheck-minutes") * MINUTE

    def don(self, dice: Dice, attempt: Attempt[Recorded]) -> Donning[Recorded]:
        terms = (attempt.artist.stat("disguise"), *stack(attempt.prep))
        state = Recorded(dice.roll(D20, f"{attempt.artist.name}'s Disguise"), total(terms))
        untimed = attempt.takes is None and not named(attempt.prep, "magic")
        return Donning(
            state,
            f"{state.roll} {state.modifier:+} is {state.roll + state.modifier}",
            details=self.condition(state).details,
            terms=terms,
            notes=("This takes 1d3 × 10 minutes, and the clock has not moved: wait, if it matters.",)
            if untimed
            else (),
        )

    def present(self, state: Recorded, wearer: Sheet, scene: Scene) -> Side:
        return Side.of([Term("total", state.roll + state.modifier)], stack(scene.mods), extra=state.roll)

    def inspect(self, observer: Sheet, scene: Scene) -> Side:
        names = ("spot", "perception") if self.settings["edition"] == "3.5" else ("perception", "spot")
        skill = observer.stat(next((name for name in names if name in observer.stats), names[0]))
        mods = stack(scene.observer_mods) + self.familiarity(scene.knows_persona)
        if named(scene.mods + scene.observer_mods, "take-10"):
            return Side.of([Term("takes", TEN), skill], mods)
        return Side.of([skill], mods, D20)

    def contest(self, wearer: Stance, observer: Stance) -> Check:
        assert isinstance(wearer.extra, int)
        mine, theirs = wearer.total - wearer.extra, observer.total - (TEN if observer.die == NO_DIE else 0)
        again = mine == theirs and observer.die == D20 and self.settings["edition"] == "3.5"
        on_tie = PIERCED if theirs > mine else None if again else HOLDS
        return Check(NO_DIE, observer.die, Opposed(observer.total - wearer.total, on_tie))

    def explain(self, wearer: Side, observer: Side, state: Recorded, check: Check, result: Result) -> Account:
        theirs = observer.total + (result.observer or 0)
        tie = ": a tie, settled by the modifiers" if theirs == wearer.total else ", after a tie" if result.ties else ""
        return Account(f"{theirs} against {wearer.total}{tie}", {"total": wearer.total, "observer_total": theirs})

    def condition(self, state: Recorded) -> Condition:
        return Condition(f"total {state.roll + state.modifier}", {"total": state.roll + state.modifier})
