"""Exact probabilities, from the same dice and judges that play uses."""

from functools import cache

from guiser.rules.beliefs import DETECTED
from guiser.rules.check import Check


@cache
def danger(check: Check) -> float:
    """The chance that the observer sees through."""
    seen = decided = 0.0
    theirs = check.observer.table()
    for mine, chance in check.wearer.table().items():
        for value, other in theirs.items():
            if verdict := check.judge.at_once(mine) or check.judge.verdict(mine, value):
                decided += chance * other
                seen += chance * other * (verdict.belief in DETECTED)
    return seen / decided
