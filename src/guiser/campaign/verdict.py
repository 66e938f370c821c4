"""A meeting's result in one line that the GM can act on."""

from collections import Counter

from guiser.campaign.reports import Checked
from guiser.rules.beliefs import BELIEFS, Belief
from guiser.text import count, listed

_VERDICTS = {
    Belief.VOUCHES: ("vouches for {}", "vouch for {}"),
    Belief.FOOLED: ("is fooled by {}", "are fooled by {}"),
    Belief.SUSPICIOUS: ("is suspicious of {}", "are suspicious of {}"),
    Belief.SEEN_THROUGH: ("sees through {}", "see through {}"),
    Belief.RECOGNISED: ("recognises {}", "recognise {}"),
}


def verdict_line(checks: list[Checked]) -> str:
    """The worst belief and who holds it, then a count of the rest."""
    worst: dict[tuple[str, str], Belief] = {}
    for check in checks:
        pair = (check.observer, check.wearer)
        worst[pair] = max(worst.get(pair, check.belief), check.belief, key=BELIEFS.index)
    belief = max(worst.values(), key=BELIEFS.index)
    pairs = [pair for pair, held in worst.items() if held is belief]
    holders: dict[str, list[str]] = {}
    for observer, wearer in pairs:
        holders.setdefault(wearer, []).append(observer)
    alike: dict[tuple[str, ...], list[str]] = {}
    for wearer, observers in holders.items():
        alike.setdefault(tuple(observers), []).append(wearer)
    clauses = [
        f"{listed(observers, most=4)} {_VERDICTS[belief][len(observers) > 1].format(listed(wearers, most=4))}"
        for observers, wearers in alike.items()
    ]
    rest = Counter(held for held in worst.values() if held is not belief)
    others = ", ".join(
        f"{rest[held]} {held}".replace("vouches", "vouching") for held in reversed(BELIEFS) if rest[held]
    )
    more = [count(len(clauses) - 3, "more wearer") + " likewise"] if len(clauses) > 3 else []
    label = "others" if len({check.wearer for check in checks}) == 1 else "other pairs"
    return "; ".join(clauses[:3] + more) + (f" ({label}: {others})." if others else ".")
