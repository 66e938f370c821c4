"""Reading stats as typed, against those that the games know."""

from collections.abc import Iterable, Mapping
from typing import Any

from guiser.errors import Refusal
from guiser.rules import System
from guiser.rules.info import Stat
from guiser.text import clean_name, nearest, quote, read_number, slug, unknown

Stats = Mapping[str, int | str]


def find_stat(name: str, games: Iterable[type[System[Any]]]) -> Stat | None:
    return next((stat for game in games for stat in game.info.stats if stat.name == slug(name)), None)


def read_stat(name: str, value: int | str, stat: Stat | None) -> int:
    number = int(read_number(str(value), name))
    if stat and number < stat.low:
        raise Refusal(f"{name} cannot be {number}. Give {stat.low} or more.", name)
    return number


def check_new_skill(name: str, games: list[type[System[Any]]], *, insist: bool) -> None:
    """A stat that no game lists is a slip, unless the first game lets any skill follow up a disguise."""
    listed = [stat.name for game in games for stat in game.info.stats]
    skill = slug(clean_name(name, "stat"))
    if not skill or not (insist or games[0].info.follow_up):
        raise unknown("stat", name, listed)
    close = nearest(skill, listed, cutoff=0.8) or [stat for stat in listed if sorted(stat) == sorted(skill)]
    if close and not insist:
        raise Refusal(
            f"There is no stat {quote(name)}. Did you mean {close[0]}? If it is a new skill, say so (--new-skill)."
        )
