"""One import, as its readers see it: what they are told, what they report, and how namesakes are numbered."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator
from itertools import count
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from guiser import limits, systems
from guiser.errors import Refusal, blame, with_argument
from guiser.importers import Found, Progress, UnclearColumns, UnknownColumn, nth
from guiser.rules import System, total
from guiser.rules.sides import PASSIVE
from guiser.statblocks import ABILITIES, Actor
from guiser.statblocks.nodes import Node
from guiser.text import choose, fold, quote, slug, unknown

ROLES = ("name", "player", "group", "tags", "count", "notes")  # columns that bear on no stat
FIELDS = (*ROLES, "like", "skills", "senses", "passives", "traits", "racial")  # columns that are not one number
IGNORE = "ignore"


def check_limit(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise Refusal(f"It is past the limit of {limit:,} {what}. Split it, or bring only those whom you need.")


def check_count(characters: int) -> None:
    check_limit(characters, limits.ROWS, "characters")


def another_game(problem: str, games: list[str], other: str | None = None) -> Refusal:
    hint = with_argument("system", other) if other else with_argument("system")
    return Refusal(f"{problem}, and this campaign plays {games[0]}. It can serve a layer of that game.", hints=[hint])


class Intake(Struct):
    """What the readers are told, and what they report besides characters."""

    in_play: list[type[System[Any]]]  # the campaign's games, its own first
    stats: set[str]  # those that a column may hold
    picks: set[str]  # the folded names that are wanted; empty for everyone
    progress: Progress
    stocks: dict[str, dict[str, int]] = {}  # the stats of each, by its name
    names: list[str] = []  # everyone seen, picked or not
    ignored: list[str] = []
    columns: dict[str, str] = {}  # what the GM says that a column is: one of `meanings`, by the slug of its header
    unknown_columns: list[UnknownColumn] = []
    headers: list[str] = []  # of every column seen
    originals: dict[str, list[Node]] = {}  # entries that others may copy, in this file or a later one, by folded name
    gave_stats: bool = False  # to anyone, from any file
    no_stats: UnclearColumns | None = None  # the refusal, should no other file give any

    @property
    def games(self) -> list[str]:
        return [game.info.id for game in self.in_play]

    @property
    def game(self) -> type[System[Any]]:
        """The game that reads a file first: one that was admitted for it, or else the campaign's own."""
        return self.in_play[-1]

    def every_game(self) -> list[type[System[Any]]]:
        """The campaign's, and then any other that a file might be for."""
        others = (game for game in systems.working() if game.info.id not in self.games)
        return list(dict.fromkeys([*self.in_play, *others]))

    def passive_skills(self) -> list[str]:
        """Those that a sheet may give as passive scores, if the game has any."""
        info = self.game.info
        return info.stats_of("observer") if any(stat.name.startswith(PASSIVE) for stat in info.stats) else []

    def meanings(self) -> list[str]:
        """What the GM may say that a column is."""
        stats = self.stats.union(PASSIVE + skill for skill in self.passive_skills())
        return list(dict.fromkeys([*FIELDS, *sorted(stats), *ABILITIES, IGNORE]))

    def name_columns(self, typed: Iterable[str]) -> None:
        """Each as `HEADER=STAT`."""
        for text in typed:
            header, _, meaning = text.rpartition("=")
            if not header.strip():
                raise Refusal(f"{quote(text)} does not say what a column is. Write it as HEADER=STAT.", "columns")
            with blame("columns"):
                self.columns[slug(header)] = choose("stat or kind of column", meaning, self.meanings())

    def check_columns(self) -> None:
        """Once every file is read: a header that none of them has is a slip, and someone must have a stat."""
        for header in self.columns.keys() - set(map(slug, self.headers)):
            with blame("columns"):
                raise unknown("column", header, self.headers)
        if self.no_stats and not self.gave_stats:
            raise self.no_stats

    def found(self, name: str, where: str, actor: Actor, source: str = "", name_doubt: str = "") -> Found:
        """A character from what a game derived."""
        self.gave_stats |= bool(actor.stats)
        return Found(
            name,
            where,
            stats={stat: total(terms) for stat, terms in actor.stats.items()},
            working={stat: tuple(terms) for stat, terms in actor.stats.items()},
            tags=tuple(trait for trait, has in actor.traits.items() if has),
            untags=tuple(trait for trait, has in actor.traits.items() if not has),
            source=source,
            ignored=tuple(actor.ignored),
            name_doubt=name_doubt,
        )

    def wants(self, *names: str) -> bool:
        """Whether someone was picked: by their name, or by the key that tells them from a namesake."""
        self.names += names
        return not self.picks or not self.picks.isdisjoint(map(fold, names))


class Person(NamedTuple):
    """Someone in a file. They are read only if they are wanted, so a mistake in another does not matter."""

    name: str
    read: Callable[[str], Found]  # under the name that they are to have
    family: int = 0  # one name in two families is one person, whose stats are in two tables
    copies: int = 1


def gather(entries: list[Person], file: str, intake: Intake) -> list[Found]:
    """Those who share a name in one file are separate people. They are numbered in the file's order."""
    keys = [(fold(entry.name), entry.family) for entry in entries]
    sharing = Counter(keys)
    check_count(sum(entry.copies for entry, key in zip(entries, keys, strict=True) if sharing[key] > 1))
    taken = {name for name, _ in keys}
    numbers: dict[tuple[str, int], Iterator[tuple[int, int]]] = {}
    found: list[Found] = []
    for done, (entry, key) in enumerate(zip(entries, keys, strict=True), 1):
        intake.progress(f"Reading {file}", done, len(entries))
        if sharing[key] == 1:
            found += [entry.read(entry.name)] if intake.wants(entry.name) else []
            continue
        free = numbers.setdefault(key, enumerate(free_numbers(key[0], taken), 1))
        for _ in range(entry.copies):
            place, number = next(free)
            name = f"{entry.name} {number}"
            if intake.wants(name, entry.name):
                found.append(replace(entry.read(name), count=None, source=nth(key[0], place)))
    return found


def free_numbers(name: str, taken: Container[str]) -> Iterator[int]:
    """The numbers for namesakes. Beside a Guard 2, two called Guard are Guard 1 and Guard 3."""
    return (number for number in count(1) if f"{name} {number}" not in taken)
