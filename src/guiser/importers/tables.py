"""One table of a sheet: which of its rows are people, and which column holds what."""

from collections.abc import Iterator
from functools import cached_property, partial
from itertools import islice
from statistics import median_high
from typing import NamedTuple

from guiser import limits
from guiser.errors import Refusal
from guiser.importers import Found, UnknownColumn, cells
from guiser.importers.columns import MODIFIER, OTHER_STAT, TYPICAL_PASSIVE, Headers
from guiser.importers.intake import IGNORE, ROLES, Person
from guiser.importers.row_stats import Aside, RowStats, unknown_stock
from guiser.rules.sides import PASSIVE
from guiser.statblocks import ABILITIES, phrases
from guiser.text import clean_name, listed, printable, quote

EXPORTED = ["player", "group", "tags"]  # the last columns of Guiser's own export
SAMPLE = 50  # cells, from which an unknown column is told

_OF_A_PERSON = ("player", "group", "tags", "count")
_LISTS = ("group", "tags", "notes", "skills", "senses", "passives", "traits", "racial")  # in several columns


class SheetRow(NamedTuple):
    number: int
    cells: list[str]
    ragged: bool = False  # a cell too many may mean that the rest have slipped along


class CastTable:
    def __init__(self, header: SheetRow, file: str, sheet: str, headers: Headers) -> None:
        if len(header.cells) > limits.COLUMNS:
            raise Refusal(f"It is past the limit of {limits.COLUMNS} columns. Keep those that are needed.")
        self.header = header
        self.file = file
        self.sheet = f"sheet {quote(sheet)}: " if sheet else ""
        self.headers = headers
        self.intake = headers.intake
        self.rows: list[SheetRow] = []
        self.people: list[tuple[SheetRow, dict[str, str]]] = []  # each row that is someone, and its cells by meaning
        self.left_out: list[str] = []  # the others, each with the reason
        self.is_export = header.cells[0] == "name" and header.cells[-len(EXPORTED) :] == EXPORTED
        self.columns: dict[str, list[int]] = {}
        self.unknown: list[int] = []
        self._meanings = [""] * len(header.cells)  # of each column in turn, and empty for one that is not read
        for position, meaning in enumerate(headers.meanings(header.cells)):
            self._place_column(position, meaning)
        self._gives = tuple(role for role in ("group", "player", "tags", "notes") if role in self.columns)

    @cached_property
    def stats(self) -> set[str]:
        """The meanings of the columns that bear on stats."""
        return {meaning for meaning in self.columns if meaning not in ROLES}

    @cached_property
    def _row_stats(self) -> RowStats:
        return RowStats(self.stats, self._cells_meaning, self.headers, self.file, self.is_export)

    def _place_column(self, position: int, meaning: str) -> None:
        is_second = meaning in self.columns and meaning not in _LISTS
        if not meaning or (is_second and meaning.removesuffix(MODIFIER) in ABILITIES):
            self.unknown += [position] if self.header.cells[position].strip() else []
        elif is_second:
            name = quote(meaning.removeprefix(OTHER_STAT))
            raise Refusal(f"row {self.header.number}: two columns are {name}. Keep one.")
        elif meaning != IGNORE:
            self.columns.setdefault(meaning, []).append(position)
            self._meanings[position] = meaning

    def names(self) -> Iterator[str]:
        return self._column(self.columns["name"][0])

    def prepare(self, *, in_capitals: bool) -> None:
        """Once every row is in: settle what the columns hold and which rows are people, and name the rest."""
        self._is_in_capitals = in_capitals  # as most of the file's names are
        self._read_by_content()
        self._name_the_unused()
        for row in self.rows:
            values = self._values(row)
            why = self._why_nobody(row, values)
            if not why:
                self.people.append((row, values))
            elif any(map(str.isalpha, label := _label(row, values))):
                self.left_out.append(f"{self.sheet}row {row.number}, {quote(label)}, which {why}")
        self.intake.ignored += [f"{self.file}: {row}" for row in self.left_out]

    def _read_by_content(self) -> None:
        """Find skills and senses by their cells, under any header. If missed, they would be derived from abilities."""
        for position in [*self.unknown, *self.columns.get("like", ()), *self.columns.get(f"{PASSIVE}perception", ())]:
            meaning = self.headers.by_content(self.header.cells[position], list(islice(self._column(position), SAMPLE)))
            if not meaning:
                continue
            if position in self.unknown:
                self.unknown.remove(position)
            else:  # under "Stat block" there may be the blocks themselves, and under "Passive" several scores
                del self.columns[self._meanings[position]]
            self._place_column(position, meaning)

    def _name_the_unused(self) -> None:
        self.intake.headers += self.header.cells
        self.intake.unknown_columns += map(self._described, self.unknown)
        if self.unknown:
            names = listed((quote(self.header.cells[position].strip()) for position in self.unknown), most=30)
            self.intake.ignored.append(f"{self.file}: the {'columns' if self.unknown[1:] else 'column'} {names}")
        width = max((len(row.cells) for row in self.rows), default=0)
        for position in range(min(width, limits.COLUMNS + 1)):
            if not any(self.header.cells[position : position + 1]) and next(self._column(position), ""):
                self.intake.ignored.append(f"{self.file}: {self.sheet}column {position + 1}, which has no heading")

    def _described(self, position: int) -> UnknownColumn:
        example = next(self._column(position), "")[: limits.NAME]
        return UnknownColumn(self.file, self.header.cells[position].strip(), example)

    def _column(self, position: int) -> Iterator[str]:
        """Its cells that are not empty."""
        return filter(None, (row.cells[position].strip() for row in self.rows if position < len(row.cells)))

    def _cells_meaning(self, meaning: str) -> Iterator[str]:
        return (values[meaning].strip() for _, values in self.people if meaning in values)

    def _values(self, row: SheetRow) -> dict[str, str]:
        """Its cells that are not empty, by meaning. Those of one meaning are joined, a line each."""
        values: dict[str, str] = {}
        for meaning, cell in zip(self._meanings, row.cells, strict=False):
            if meaning and _is_filled(meaning, cell):
                values[meaning] = f"{values[meaning]}\n{cell}" if meaning in values else cell
        return values

    def _why_nobody(self, row: SheetRow, values: dict[str, str]) -> str:
        """Empty if the row is a person."""
        label = _label(row, values)
        if len(label) <= limits.NAME and cells.is_no_character(label):
            return "is no character"
        if "name" in values and self.is_export:
            return ""
        # A heading that is merged across the sheet may be saved in every column.
        own = {meaning: cell for meaning, cell in values.items() if meaning in self.stats and cell.strip() != label}
        if "like" in values and values["like"].strip() == label and len(set(filter(None, row.cells))) > 1:
            own["like"] = label  # Guard may be like a guard
        if self._row_stats.has_own(own):
            return ""
        if "name" in values and not self.headers.needs_stats:
            return "looks like a heading" if self._is_heading(row, values) else ""
        return f"is like {unknown_stock(own['like'])}" if "like" in own else "gives no stat of its own"

    def _is_heading(self, row: SheetRow, values: dict[str, str]) -> bool:
        """Where a name is enough, only how it is written can tell. A player, group, tag or count makes it a person."""
        name = values["name"].strip()
        if any(values[role].strip() != name for role in _OF_A_PERSON if role in values):
            return False
        is_merged = len(row.cells) > 2 and len(set(row.cells)) == 1
        stands_out = cells.is_in_capitals(name) and not self._is_in_capitals
        return is_merged or stands_out or bool(cells.is_marked_as_heading(name))

    def may_be_passive(self) -> Iterator[tuple[UnknownColumn, str]]:
        """Each column under a skill's bare name whose numbers would do for passive scores, with that skill."""
        skills = [] if self.is_export else self.intake.passive_skills()
        middles = {skill: self._middle_score(skill) for skill in skills if self._is_bare(skill)}
        high = [skill for skill, middle in middles.items() if middle >= TYPICAL_PASSIVE]
        # It is Perception that GMs list so. In a table of one, a high Insight alone is no sign of it.
        if "perception" in high or (high and len(self.people) > 1):
            unclear = (skill for skill, middle in middles.items() if middle)
            yield from ((self._described(self.columns[OTHER_STAT + skill][0]), skill) for skill in unclear)

    def _is_bare(self, skill: str) -> bool:
        positions = self.columns.get(OTHER_STAT + skill)
        if not positions or PASSIVE + skill in self.columns:
            return False
        in_senses = (name.lower() for line in self._cells_meaning("senses") for name, _ in phrases.passives(line))
        return self.headers.is_bare(self.header.cells[positions[0]]) and skill not in in_senses

    def _middle_score(self, skill: str) -> int:
        """The middle number of its column, or 0 if they cannot be passive scores."""
        numbers = self._row_stats.numbers(OTHER_STAT + skill)
        if not numbers or any(number.signed or 0 < number.value < phrases.LOWEST_PASSIVE for number in numbers):
            return 0
        return median_high(number.value for number in numbers)

    def entries(self, family: int) -> Iterator[Person]:
        for row, values in self.people:
            where = f"{self.file}: {self.sheet}row {row.number}"
            try:
                self._check(row, values)
                name = clean_name(cells.text(values["name"] if self.is_export else cells.unmarked(values["name"])))
                copies = cells.number(values["count"], "count", limits.CAST) if "count" in values else 1
                if copies < 1:
                    raise Refusal(f"count must be 1 or more, not {copies}.")
            except Refusal as fault:
                yield Person(values.get("name", "").strip(), partial(Found.bad, where=where, fault=fault), family)
            else:
                yield Person(name, partial(self._character, row, values, where, name, copies), family, copies)

    def _check(self, row: SheetRow, values: dict[str, str]) -> None:
        extra = list(filter(str.strip, row.cells[len(self.header.cells) :]))
        if row.ragged and extra:
            raise Refusal(f"{quote(extra[0])} has no column. Put quotes around a cell that holds the separator.")
        if "name" not in values:
            first = quote(next(iter(values.values())))
            raise Refusal(f"{first} is in a row with no name. Give it one, or clear the row.")

    def _character(
        self, row: SheetRow, values: dict[str, str], where: str, title: str, copies: int, name: str
    ) -> Found:
        """`title` is the name in the row, and `name` is that with a number if another row shares it."""
        try:
            for meaning, cell in values.items():
                if meaning != "notes" and cells.is_error(cell):
                    raise Refusal(f"{meaning.removeprefix(OTHER_STAT)} is the error {quote(cell)}. Mend its formula.")
            stats = self._row_stats.of(values, self._aside(row))
        except Refusal as fault:
            return Found.bad(name, where, fault)
        found = Found(name, where, stats) if isinstance(stats, dict) else self.intake.found(name, where, stats)
        found.gives = self._gives
        player = values.get("player", "")
        found.player = None if cells.is_no_player(player) else cells.text(player) or None
        found.groups = self._items(row, "group")
        found.tags = tuple(dict.fromkeys([*found.tags, *self._items(row, "tags")]))
        if copies > 1:
            found.count = copies
            found.count_group = title
        if "notes" in values:
            _give_note(found, values["notes"])
        return found

    def _items(self, row: SheetRow, meaning: str) -> tuple[str, ...]:
        """From each column that has that meaning."""
        listings = [row.cells[at] for at in self.columns.get(meaning, ()) if at < len(row.cells)]
        return tuple(item for cell in listings if _is_filled(meaning, cell) for item in cells.items(cell))

    def _aside(self, row: SheetRow) -> Aside:
        positions = [*self.unknown, *self.columns.get("notes", ())]
        return [(self.header.cells[at].strip(), row.cells[at]) for at in positions if at < len(row.cells)]


def _is_filled(meaning: str, cell: str) -> bool:
    """A formula over empty cells is kept only where it may have stood for a stat, so that it can be named."""
    return cell.strip() not in cells.NOTHING and not (meaning in ROLES and cell.endswith(cells.OF_NOTHING))


def _label(row: SheetRow, values: dict[str, str]) -> str:
    """What to call a row: its name, or else its first words."""
    if "name" in values:
        return values["name"].strip()
    typed = (cell.strip() for cell in row.cells if not cell.endswith(cells.OF_NOTHING))
    return next((cell for cell in typed if any(map(str.isalpha, cell))), "")


def _give_note(found: Found, cell: str) -> None:
    """A note is never a reason to refuse a file."""
    lines = (printable(" ".join(line.split())) for line in cell.splitlines())
    note = "\n".join(line for line in lines if line not in cells.NOTHING)
    found.note = note[: limits.MESSAGE]
    if len(note) > limits.MESSAGE:
        found.ignored += (f"the end of their note, past the limit of {limits.MESSAGE:,} characters",)
