"""The games. Each has a folder here and a line below, and is imported only when a campaign uses it."""

from functools import cache
from pkgutil import resolve_name
from typing import Any

from guiser.rules import System
from guiser.text import slug, unknown

BUILT_IN = {
    "basis": "guiser.systems.basis:Basis",
    "wod": "guiser.systems.wod:WorldOfDarkness",
    "anarea": "guiser.systems.anarea:Anarea",
}
# Games whose observers check everyone that they meet, disguised or not, in a campaign of any game.
EVER_PRESENT = ("anarea",)


def installed() -> list[str]:
    return list(BUILT_IN)


@cache
def load(system: str) -> type[System[Any]]:
    if slug(system) not in BUILT_IN:
        raise unknown("game", system, installed())
    game: type[System[Any]] = resolve_name(BUILT_IN[slug(system)])
    return game
