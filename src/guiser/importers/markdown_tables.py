"""The tables in Markdown, as the page would show them. Typed ones are often uneven, so no cell or row is dropped."""

import re
from collections.abc import Iterator
from itertools import islice

from guiser import limits
from guiser.importers.tables import SheetRow
from guiser.statblocks import markup

_RULE = r"[ \t>|]*+:?-++:?[ \t]*+\|[-:| \t]*+"  # under a header
_COMMENT = re.compile(r"<!--(?:(?!<!--|-->).)*+-->|%%.*?%%", re.DOTALL)
_BETWEEN_CELLS = re.compile(r"(?<!\\)\|(?![^\[\]|]{0,300}\]\])")  # which is neither escaped nor in a wiki's link
_FENCE = re.compile(r"[ \t>]*+(`{3,}+(?!.*`)|~{3,})")
_HIDDEN = "\0"  # stands for a line of a comment, which neither ends a table nor changes the numbers of its rows

has_table = re.compile(rf"^(?:[ >]*+\||{_RULE}\r?$)", re.MULTILINE).search
_is_rule = re.compile(_RULE).fullmatch


class MarkdownTable:
    def __init__(self, lines: dict[int, str], *, is_code: bool) -> None:
        self.lines = lines  # by their numbers in the file
        self.is_code = is_code
        self.start = min(lines)
        self.top = [row.cells for row in islice(self.rows(), 2)]  # its header may be under a band such as "Passive"
        self.header = self.top[0] if self.top else []

    def rows(self) -> Iterator[SheetRow]:
        for number, line in self.lines.items():
            if not _is_rule(line):
                yield SheetRow(number, list(map(_shown, _cells(line))), ragged=True)


class Note:
    def __init__(self, text: str) -> None:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        text = _COMMENT.sub(lambda comment: "\n".join(_HIDDEN for _ in comment[0].split("\n")), text)
        self._lines = text.split("\n")
        self._code = set(_fenced(self._lines))

    def tables(self) -> list[MarkdownTable]:
        """Rows with no header of their own continue the table above, if they are as wide."""
        tables: list[MarkdownTable] = []
        for run in self._runs():
            number, first = next(iter(run.items()))
            is_code = number in self._code
            has_header = any(map(_is_rule, run.values()))
            is_alike = tables and len(_cells(first)) == len(tables[-1].header) and is_code == tables[-1].is_code
            if is_alike and not has_header:
                tables[-1].lines.update(run)
            elif len(run) > 1 or first.startswith("|"):  # or else it is prose with a bar in it
                tables.append(MarkdownTable(run, is_code=is_code))
        return tables

    def without(self, tables: list[MarkdownTable]) -> str:
        taken = {number for table in tables for number in table.lines}
        kept = ("" if number in taken else line for number, line in enumerate(self._lines, 1))
        return "\n".join(kept).replace(_HIDDEN, "")

    def _runs(self) -> Iterator[dict[int, str]]:
        """Lines with bars that follow one another. A second rule shows that the line above it starts another run."""
        run: dict[int, str] = {}
        for number, written in enumerate(self._lines, 1):
            line = written.replace(_HIDDEN, "").lstrip("> \t").rstrip()
            if _BETWEEN_CELLS.search(line):
                if _is_rule(line) and len(run) > 2:
                    header = run.popitem()
                    yield run
                    run = dict([header])
                run[number] = line
            elif run and (line or _HIDDEN not in written):
                yield run
                run = {}
        if run:
            yield run


def _fenced(lines: list[str]) -> Iterator[int]:
    """The numbers of the lines in code fences. A second pass of the parser would double the time for a long page."""
    opening = ""
    for number, line in enumerate(lines, 1):
        fence = _FENCE.match(line)
        if fence and fence[1].startswith(opening):
            opening = "" if opening else fence[1]
        elif opening:
            yield number


def _cells(line: str) -> list[str]:
    cells = _BETWEEN_CELLS.split(line.removeprefix("|"), maxsplit=limits.COLUMNS + 1)
    return cells if cells[-1] else cells[:-1]


def _shown(cell: str) -> str:
    if not re.search(r"[<&\[{*`_\\]", cell) or len(cell) > markup.LONGEST:  # as nearly all are
        return cell.strip()
    return markup.without_markdown(markup.without_html(cell.strip())).replace(markup.BREAK, "\n").strip()
