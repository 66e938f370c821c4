"""Lantern, a made-up game that shows how to add one to Guiser."""

from msgspec import Struct

from guiser import rules
from guiser.dice import NO_DIE, Dice, Plain
from guiser.rules import Belief, Check, Scene, Sheet, Side, Stance, Term, Verdict, stack, total

D6 = Plain(6)


class Face(Struct, frozen=True):
    quality: int


class Beats(rules.Judge, frozen=True):
    lead: int
    doubt: int

    def verdict(self, wearer: int, observer: int) -> Verdict:
        margin = observer + self.lead
        if margin > self.doubt:
            return Verdict("unmasked", Belief.SEEN_THROUGH)
        return Verdict("doubted", Belief.SUSPICIOUS) if margin > 0 else Verdict("passed", Belief.FOOLED)


class Lantern(rules.System[Face]):
    info = rules.read_info(__file__)
    state_type = Face

    def don(self, dice: Dice, attempt: rules.Attempt[Face]) -> rules.Donning[Face]:
        terms = (attempt.artist.stat("guile"), *stack(attempt.prep))
        quality = dice.roll(D6, attempt.artist.name) + total(terms)
        return rules.Donning(Face(quality), f"quality {quality}", details={"quality": quality}, terms=terms)

    def present(self, state: Face, wearer: Sheet, scene: Scene) -> Side:
        return Side.of([Term("quality", state.quality)], stack(scene.mods))

    def inspect(self, observer: Sheet, scene: Scene) -> Side:
        return Side.of([observer.stat("eye")], stack(scene.observer_mods), D6)

    def contest(self, wearer: Stance, observer: Stance) -> Check:
        return Check(NO_DIE, observer.die, Beats(observer.total - wearer.total, self.number("doubt")))

    def explain(self, wearer: Side, observer: Side, state: Face, check: Check, result: rules.Result) -> rules.Account:
        return rules.Account(f"{observer.total + (result.observer or 0)} against {wearer.total}")
