"""Characters who are only stats typed on the line: `wits=3,subterfuge=1,count=20`."""

from guiser import limits
from guiser.campaign.cast import Character
from guiser.campaign.rulebooks import Game
from guiser.campaign.state import State
from guiser.campaign.stats import find_stat, read_stat
from guiser.errors import Refusal
from guiser.text import Names, each, quote, slug, unknown


def is_sketch(name: str) -> bool:
    return "=" in name


def squads(state: State, names: Names, game: Game, first_id: int = -1) -> list[list[Character]]:
    """`Cast.squads`, where a name may also be a sketch. Sketches have ids below 0, which nothing on record has."""
    real = [name for name in dict.fromkeys(each(names)) if not is_sketch(name) or state.cast.find(name)]
    named = dict(zip(real, state.cast.squads(real), strict=True)) if real or not each(names) else {}
    found: list[list[Character]] = []
    for name in each(names):
        if name in real:
            found.append(named.pop(name, []))
        else:
            found.append(_sketch(state, name, game, first_id))
            first_id -= len(found[-1])
            if -first_id > 3 * limits.CROWD:
                raise Refusal(f"That is past the limit of {limits.CROWD:,} for odds. Ask about fewer.")
    return found


def _sketch(state: State, text: str, game: Game, first_id: int) -> list[Character]:
    stats: dict[str, int] = {}
    count = 1
    for pair in filter(str.strip, text.split(",")):
        name, _, value = pair.partition("=")
        if slug(name) == "count":
            if not (value.strip().isdecimal() and len(value) < 9 and 1 <= (count := int(value)) <= limits.CROWD):
                raise Refusal(f"count must be from 1 to the limit of {limits.CROWD:,}, not {quote(value)}.")
        elif stat := find_stat(name, [type(game)]) or find_stat(name, state.books.everything()):
            stats[stat.name] = read_stat(stat.name, value, stat)
        else:
            raise unknown("stat", name, (stat.name for stat in game.info.stats))
    name = ",".join(f"{stat}={value}" for stat, value in stats.items()) or "Someone"
    names = [name] if count == 1 else [f"{name} {n}" for n in range(1, count + 1)]
    return [Character(one, stats, game.info.tags, id=first_id - place) for place, one in enumerate(names)]
