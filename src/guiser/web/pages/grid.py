"""The board's table: personas across, observers down."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from guiser import systems
from guiser.campaign.model.rulebooks import Game
from guiser.campaign.model.stats import can_observe
from guiser.campaign.queries.cast import Member, by_group
from guiser.campaign.queries.overview import Overview
from guiser.campaign.queries.status import Disguise, Persona, Wearer
from guiser.rules import STRANGER, Info
from guiser.rules.beliefs import BELIEFS, DETECTED, TAKEN_IN, Belief
from guiser.text import searchable
from guiser.web.forms.ids import Ids
from guiser.wording.status import FOLD_FROM

AT_A_TIME = 12  # rows or columns, which are sent as the GM scrolls towards the edge of the table
MOST_ROWS = 120
MOST_COLUMNS = 24
MOST_KNOWING = 8  # named under a folded group

_WORST_FIRST = BELIEFS[::-1]

Tally = tuple[tuple[Belief | None, int], ...]  # the worst first; None is for those not met


def counted(beliefs: Iterable[Belief | None]) -> list[tuple[Belief, int]]:
    """How many hold each, the worst first."""
    held = list(beliefs)
    return [(belief, held.count(belief)) for belief in _WORST_FIRST if belief in held]


class Looking(Struct, frozen=True):
    """What the GM has asked to see."""

    search: str = ""
    opened: tuple[str, ...] = ()  # groups
    past: bool = False  # personas that are no longer worn, too
    wary: bool = False  # only those who suspect or know
    rows: int = AT_A_TIME
    columns: int = AT_A_TIME


class Column(Struct):
    wearer: str
    persona: Persona
    worn: Disguise | None
    game: Info

    @property
    def title(self) -> str:
        if self.persona.persona != STRANGER:
            return self.persona.persona
        return f"No {self.game.noun}" if self.is_bare else self.game.noun.capitalize()

    @property
    def is_bare(self) -> bool:
        """It is what a nose checks when there is no mask."""
        return self.game.ever_present and not (self.worn and self.worn.worn)

    def about(self, ids: Ids) -> dict[str, str]:
        persona = ids.persona(self.persona.persona)
        return {"wearer": ids.cast(self.wearer), "system": self.persona.system, "persona": persona}


class GridRow(Struct):
    name: str
    members: list[str]  # just their own name, for one observer
    able: dict[str, set[str]]  # by game, those of them who have an observer's stats for it
    size: int = 0  # of the whole group, where the row is one
    open: bool = False
    nested: bool = False

    def tally(self, column: Column) -> Tally:
        beliefs = column.persona.beliefs
        counts = counted(map(beliefs.get, self.members))
        unmet = self.able.get(column.persona.system, set()).difference(beliefs) - {column.wearer}
        return (*counts, (None, len(unmet))) if unmet else tuple(counts)


class Board(Struct):
    columns: list[Column]
    rows: list[GridRow]
    unworn: int  # personas that are remembered but not shown
    wary: int  # observers who suspect or know
    left_out: int  # however far the GM scrolls
    more: dict[str, int]  # how many rows and columns to ask for next, if there are more


def column_for(wearer: str, persona: Persona, overview: Overview) -> Column:
    return Column(wearer, persona, persona if isinstance(persona, Disguise) else None, overview.infos[persona.system])


def own_game_first(wearer: Wearer, own: str) -> list[Disguise]:
    """The first is where a bare number and an overruling go: the campaign's own game, or failing that a face."""
    return sorted(wearer.disguises, key=lambda worn: (worn.system != own, worn.system in systems.EVER_PRESENT))


def all_columns(overview: Overview) -> tuple[list[Column], list[Column]]:
    """Those that are current, and the earlier ones."""
    status = overview.status
    of_noses = {game.info.id for game in overview.games if game.info.ever_present}
    current: list[Column] = []
    earlier: list[Column] = []
    for wearer in status.wearers:
        current += [column_for(wearer.wearer, worn, overview) for worn in own_game_first(wearer, status.system)]
        # A nose's belief about someone with no mask is as current as any other.
        bare = of_noses - {worn.system for worn in wearer.disguises}
        for known in wearer.remembered:
            stays = known.system in bare or _is_dangerous(known)
            (current if stays else earlier).append(column_for(wearer.wearer, known, overview))
    return current, earlier


def _is_dangerous(persona: Persona) -> bool:
    """Someone suspects or knows who wore it, or it is wanted and has been seen through."""
    is_linked = bool(persona.linked or persona.suspecting)
    return is_linked or (persona.wanted and not DETECTED.isdisjoint(persona.beliefs.values()))


def able_to_check(cast: list[Member], games: list[Game]) -> dict[str, set[str]]:
    return {game.info.id: {member.name for member in cast if can_observe(game.info, member.stats)} for game in games}


def row(name: str, members: list[str], able: dict[str, set[str]]) -> GridRow:
    return GridRow(name, members, {game: names.intersection(members) for game, names in able.items()})


def board(overview: Overview, looking: Looking) -> Board:
    cast = overview.cast
    current, earlier = all_columns(overview)
    columns = current + earlier if looking.past else current
    able = able_to_check(cast, overview.games)
    observers = _observers(cast, columns, able)
    unfold = False
    if looking.search.strip():
        columns, observers, unfold = _searched(searchable(looking.search), columns, observers)
    wary = {name for column in columns for name, held in column.persona.beliefs.items() if held not in TAKEN_IN}
    knowing = {name for column in columns for name in (*column.persona.linked, *column.persona.suspecting)}
    doubters = [observer for observer in observers if observer.name in wary or observer.name in knowing]
    groups = by_group(cast)
    opened = set(groups if unfold else looking.opened)
    rows = _rows(doubters if looking.wary else observers, groups, able, opened, knowing)
    left_out = max(len(rows) - MOST_ROWS, 0) + max(len(columns) - MOST_COLUMNS, 0)
    rows, columns = rows[:MOST_ROWS], columns[:MOST_COLUMNS]
    more = {"rows": looking.rows + AT_A_TIME} if len(rows) > looking.rows else {}
    more |= {"columns": looking.columns + AT_A_TIME} if len(columns) > looking.columns else {}
    return Board(columns[: looking.columns], rows[: looking.rows], len(earlier), len(doubters), left_out, more)


def _observers(cast: list[Member], columns: list[Column], able: dict[str, set[str]]) -> list[Member]:
    """Those who hold a belief about one of these, or could come to. The party and other wearers come last."""
    names: set[str] = set()
    for column in columns:
        names.update(column.persona.beliefs, able.get(column.persona.system, set()) - {column.wearer})
    observers = [member for member in cast if member.name in names]
    wearers = {column.wearer for column in columns}
    return sorted(observers, key=lambda member: member.name in wearers or member.player is not None)


def _searched(words: str, columns: list[Column], observers: list[Member]) -> tuple[list[Column], list[Member], bool]:
    """A wearer or a persona is shown against everyone, and an observer against every persona.

    The last is whether groups should be opened, to show those who were found.
    """
    matching = [column for column in columns if words in searchable(f"{column.wearer} {column.persona.persona}")]
    found = [member for member in observers if words in searchable(" ".join([member.name, *member.groups]))]
    if not matching:
        return columns, found, True
    names = {member.name for member in found}
    believed = [column for column in columns if column not in matching and not names.isdisjoint(column.persona.beliefs)]
    return matching + believed, observers, False


def _rows(
    observers: list[Member],
    groups: dict[str, list[str]],
    able: dict[str, set[str]],
    opened: set[str],
    knowing: set[str],
) -> list[GridRow]:
    folded = {group: members for group, members in by_group(observers).items() if len(members) >= FOLD_FROM}
    rows = []
    shown = set()
    for observer in observers:
        if folded.keys().isdisjoint(observer.groups):
            rows.append(row(observer.name, [observer.name], able))
        for group in observer.groups:
            if group in folded and group not in shown:
                shown.add(group)
                rows += _group(group, folded[group], len(groups[group]), able, knowing, is_open=group in opened)
    return rows


def _group(
    name: str, members: list[str], size: int, able: dict[str, set[str]], knowing: set[str], *, is_open: bool
) -> list[GridRow]:
    """Those `knowing` or suspecting who is behind a face are shown even while their group is folded."""
    whole = replace(row(name, members, able), size=size, open=is_open)
    shown = members if is_open else [member for member in members if member in knowing][:MOST_KNOWING]
    return [whole, *(replace(row(member, [member], able), nested=True) for member in shown)]
