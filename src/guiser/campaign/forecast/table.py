"""A table of odds over two ranges, for setting difficulty."""

import re
from typing import Annotated

from msgspec import Struct

from guiser import limits
from guiser.campaign.declarations import Arg, query
from guiser.campaign.declarations.arguments import MeetMods, ObserverMods, Prep
from guiser.campaign.declarations.arguments import game as game_option
from guiser.campaign.model.game_files import IdOrFile
from guiser.campaign.model.modifiers import refuse_one_in_a_label
from guiser.campaign.model.rulebooks import Game, read_own_mods
from guiser.campaign.model.state import State
from guiser.errors import Refusal
from guiser.odds.possibilities import unrolled
from guiser.rules import STRANGER, Attempt, Scene, Sheet
from guiser.rules.modifiers import refuse_contradictions
from guiser.text import each, quote, read_number

_PLAIN = Scene()


class OddsTable(Struct):
    system: str
    wearer: str  # what the rows measure; empty for a side that has no stats
    observer: str
    crowd: int
    rows: list[int]
    columns: list[int]
    undetected: list[list[float]]


@query(
    "table",
    "Odds",
    "table",
    "table 40..120:20 30..90:10 --crowd 5 --csv",
    button="Table of odds",
    known_as="chart, heat map, probabilities",
    manual="odds#a-table",
)
def table(
    state: State,
    wearer: Annotated[str | None, Arg("The wearer's ratings.", shown="WEARER_RANGE", signed=True)] = None,
    observer: Annotated[str | None, Arg("The observer's ratings.", shown="OBSERVER_RANGE", signed=True)] = None,
    *,
    prep: Prep = (),
    mods: MeetMods = (),
    observer_mods: ObserverMods = (),
    crowd: Annotated[int, Arg("Against this many like observers.", "--crowd", "N")] = 1,
    system: Annotated[IdOrFile | None, game_option("The game, if not the campaign's own.", "ID|FILE")] = None,
) -> OddsTable:
    """Show a heat map of the odds of a fresh disguise, over two ranges.

    A range is LOW..HIGH or LOW..HIGH:STEP; the game gives the default.
    """
    game = state.books.get(state.books.suppose(system))
    if not 1 <= crowd <= limits.CROWD:
        raise Refusal(f"The crowd must be from 1 to {limits.CROWD:,}, not {crowd}.")
    refuse_one_in_a_label(state, [*each(prep), *each(mods), *each(observer_mods)])
    scene = Scene(
        read_own_mods(prep, "don", game),
        read_own_mods(mods, "meet", game),
        read_own_mods(observer_mods, "observer", game),
    )
    refuse_contradictions(scene.prep + scene.mods, game.modifiers("don") | game.modifiers("meet"))
    return table_of(game, wearer, observer, scene, crowd)


def table_of(
    game: Game, wearer: str | None = None, observer: str | None = None, scene: Scene = _PLAIN, crowd: int = 1
) -> OddsTable:
    from guiser.odds.crowd import undetected

    axes = game.info.table
    rows = _ratings(wearer or axes["wearer"].ratings)
    columns = _ratings(observer or axes["observer"].ratings)
    sheets = [Sheet("The wearer", game.rated("wearer", rating), game.info.tags) for rating in rows]
    wearers = [unrolled(game, Attempt(sheet, sheet, STRANGER, scene.prep)) for sheet in sheets]
    observers = [Sheet("The observer", game.rated("observer", rating)) for rating in columns]
    chances = undetected(wearers, observers, scene, crowd)
    labels = {role: axis.label if game.info.stats_of(role) else "" for role, axis in axes.items()}
    return OddsTable(game.info.id, labels["wearer"], labels["observer"], crowd, rows, columns, chances)


def _ratings(text: str) -> list[int]:
    match = re.fullmatch(r"([^.:]+)(?:\.\.([^.:]+)(?::(.+))?)?", text.strip())
    if not match:
        raise Refusal(f"{quote(text)} is not a range. Type it as 1..10, or 20..90:5 with a step.")
    parts = (match[1], match[2] or match[1], match[3] or "1")
    low, high, step = (int(read_number(part, "A range's end or step")) for part in parts)
    ratings = range(low, high + 1, step) if step > 0 else range(0)
    if not 1 <= len(ratings) <= limits.TABLE:
        raise Refusal(f"{quote(text)} must go upward, in at most {limits.TABLE} steps. Try a step, as in 20..200:10.")
    return list(ratings)
