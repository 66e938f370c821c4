"""Trying a game out with no campaign: a typical wearer before a typical observer."""

from random import Random
from typing import Any

from msgspec import Struct

from guiser.campaign.model.rulebooks import Game
from guiser.dice import Cup, Purpose, Roll
from guiser.odds.possibilities import unrolled
from guiser.rules import STRANGER, Attempt, Belief, Scene, Sheet, Term
from guiser.rules.check import Verdict
from guiser.rules.encounter import Guise, account_of, encounter
from guiser.rules.info import Role


class SampleRoll(Struct):
    terms: tuple[Term, ...]
    rolls: list[Roll]


class Sample(Struct):
    sides: dict[Role, SampleRoll]
    summary: str
    verdict: Verdict


def typical(game: Game, role: Role) -> Sheet:
    stats = {stat.name: stat.typical for stat in game.info.stats if role in stat.of}
    return Sheet(f"The {role}", stats, game.info.tags if role == "wearer" else ())


def _attempt(game: Game) -> Attempt[Any]:
    wearer = typical(game, "wearer")
    return Attempt(wearer, wearer, STRANGER, game.prepared(()))


def chances(game: Game) -> dict[Belief, float]:
    """Of each belief that their first meeting can leave."""
    from guiser.odds.crowd import Watch, outlook  # NumPy is slow to load

    watch = Watch(0, 0, Scene(), game.inspect(typical(game, "observer"), Scene()))
    [beliefs] = outlook([unrolled(game, _attempt(game))], [watch]).beliefs
    return beliefs


def sample(game: Game, random: Random) -> Sample:
    """The disguise goes on, and they meet."""
    cup = Cup(None, random)
    dice = cup.aimed(Purpose("wearer")), cup.aimed(Purpose("observer"))
    attempt = _attempt(game)
    observer = typical(game, "observer")
    donning = game.don(dice[0], attempt)
    met = encounter(Guise(game, attempt.wearer, donning.state, 1), observer, Scene(), None, 0)
    wearers_terms = donning.terms if cup.rolls else met.wearer.terms  # those of whichever rolled
    result = met.check.play(dice, attempt.wearer.name, observer.name, {})
    terms: dict[Role, tuple[Term, ...]] = {"wearer": wearers_terms, "observer": met.observer.terms}
    sides = {role: SampleRoll(own, [roll for roll in cup.rolls if roll.role == role]) for role, own in terms.items()}
    return Sample(sides, account_of(game, donning.state, met, result).summary, result.verdict)
