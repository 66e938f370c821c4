"""Telling a file's format from what is in it, whatever it is called."""

import re
from itertools import chain
from pathlib import PurePath

from guiser import limits
from guiser.errors import Refusal, place
from guiser.files import SAVE_AS_UTF8, File, as_text, name_of, read_bytes
from guiser.importers import Found, actors, csv_text, documents, markdown_tables, notes, pastes, sheets, workbook
from guiser.importers.columns import Headers
from guiser.importers.intake import Intake, check_limit
from guiser.statblocks.nodes import LeftOut, NoCreature
from guiser.text import printable, quote

_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*[{\]])')
_XML = re.compile(r"\s*(<\?xml\b|<(compendium|campaign|monster)\b)")
_HTML = re.compile(r"<(!doctype )?html\b", re.IGNORECASE)
_BEFORE_TEXT = b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"  # byte order marks and spaces
_MARKS = "<[*_`&\\|\t"
_NOTES = (".md", ".html", ".htm")
_PASTE = "Copy a stat block from it, and paste that."
# Formats that are not read, by how they start.
_OTHERS = {
    rb"\xd0\xcf\x11\xe0": "It is an old or password-protected Office file. Save it as XLSX or CSV, with no password.",
    rb"SQLite format": "It is a campaign or another database. Export its cast as CSV, and import that.",
    rb"%PDF": f"It is a PDF. {_PASTE}",
    rb"\{\\rtf": f"It is a Rich Text document. {_PASTE}",
    rb"PK\x03\x04.*?(word/document|opendocument\.text|epub\+zip)": f"It is a Word document or an e-book. {_PASTE}",
    rb"PK\x03\x04.*?herolab/": "It is a Hero Lab portfolio. Have Hero Lab show its stat block, and paste that.",
    rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF....WEBP": "It is a picture. Paste the stat block as text.",
    rb"\x1f\x8b|7z\xbc\xaf|Rar!": "It is a compressed archive. Unpack it, and import the files in it.",
    rb"PCGVERSION:": "It is a PCGen character, which holds no totals. Export it as a stat block, and paste that.",
}


def read(file: File, intake: Intake) -> list[Found]:
    name = printable(name_of(file))
    with place(name):
        data = read_bytes(file, limits.IMPORT_BYTES)
        for start, problem in _OTHERS.items():
            if re.match(start, data[:4_000], re.DOTALL):
                raise Refusal(problem)
        if data.startswith(b"PK\x03\x04"):
            return sheets.read(workbook.sheets(data), name, intake)
        ending = PurePath(name).suffix.lower()
        is_data = ending in (".json", ".xml") or data[:100].lstrip(_BEFORE_TEXT).startswith((b"{", b"[", b"<"))
        text = as_text(data, SAVE_AS_UTF8 if is_data else csv_text.SAVE_AS_CSV)
        if _JSON.match(text) or (ending == ".json" and ("{" in text or "[" in text)):
            return actors.read(documents.from_json(text), name, intake)
        if (ending == ".xml" or _XML.match(text)) and not _HTML.search(text[:1_000]):
            return _read_xml(text, name, intake)
        if ending == ".toml":
            raise Refusal("It is TOML, as plans and house rules are. Bring a cast as CSV, JSON or YAML.")
        if ending in (".yaml", ".yml"):
            check_limit(len(data), limits.TEXT_BYTES, "bytes of YAML")
            values = documents.from_yaml(text)
            return actors.read(values[0] if len(values) == 1 else values, name, intake)
        return _read_text(text, len(data), name, intake)


def _read_xml(text: str, name: str, intake: Intake) -> list[Found]:
    document = documents.from_xml(text)
    try:
        return actors.read(document, name, intake)
    except NoCreature:
        problem = f"It is XML that starts with {quote(next(iter(document)))}, and Guiser finds no creature in it"
        raise NoCreature(f"{problem}. Bring a Fight Club compendium, or paste a stat block.") from None


def _read_text(text: str, size: int, name: str, intake: Intake) -> list[Found]:
    """A header with stats makes it a sheet. So does a lack of stat blocks, and then the sheet says what is wrong."""
    ending = PurePath(name).suffix.lower()
    headers = Headers(intake)
    guess = csv_text.guess(text[: limits.TEXT_BYTES], headers)
    is_sheet = guess.has_stats or (guess.has_name and ending in (".csv", ".tsv"))
    is_csv = guess.has_name and guess.separator != "|" and ending != ".md"  # whose cells may hold Markdown
    if not is_csv and markdown_tables.has_table(text):
        _check_size(text, size)
        return _read_markdown(text, name, headers)
    try:
        _check_size(text, size)
    except Refusal:
        if not (guess.has_name or ending in (".csv", ".tsv")):  # a sheet has its own limits
            raise
    else:
        creatures = notes.creatures(text, name, intake)
        if creatures:
            return actors.read(creatures, name, intake)
        found = None if is_sheet else pastes.read(text, name, intake)
        if found is not None:
            return found
    has_cells = guess.separator in text[:1_000].partition("\n")[0]
    is_note = ending in _NOTES or (ending == ".txt" and not has_cells)
    if is_note and not guess.has_name and not intake.columns:
        raise _holds_nobody(headers)
    return sheets.read([("", csv_text.rows(text, guess.separator))], name, intake)


def _read_markdown(text: str, name: str, headers: Headers) -> list[Found]:
    """Its tables of characters, and any stat blocks beside them."""
    intake = headers.intake
    note = markdown_tables.Note(text)
    tables = [table for table in note.tables() if table.header]
    named = [table for table in tables if any(map(headers.has_name, table.top))]
    with_stats = [table for table in named if _has_stats(table, headers)]
    blocks = _read_beside(note.without(with_stats), name, intake, is_needed=not with_stats)
    cast = [table for table in with_stats if not table.is_code]
    if not cast and not blocks:  # a fence round the only table is just a wrapping
        is_meant_as_cast = with_stats or intake.columns or (named and named[0].start <= limits.TITLE_ROWS)
        if not is_meant_as_cast and name.lower().endswith(_NOTES):
            raise _holds_nobody(headers)
        cast = with_stats or [table for table in named if table.header == named[0].header] or tables[:1]
    # Beside stat blocks, most tables are parts of them.
    others = tables if not blocks else named if cast else with_stats
    taken = {table.start for table in cast}
    for table in (table for table in others if table.start not in taken):
        why = "is in a code fence" if table.is_code else "gives no names with stats"
        intake.ignored.append(f"{name}: the table at row {table.start}, which {why}")
    if blocks and not cast:
        return blocks
    rows = [table.rows() for table in cast] if with_stats else [chain.from_iterable(table.rows() for table in cast)]
    return blocks + sheets.read([("", sheet) for sheet in rows], name, intake)


def _has_stats(table: markdown_tables.MarkdownTable, headers: Headers) -> bool:
    """A table of weapons has a name and a skill too."""
    return headers.has_stats([cell for row in table.top for cell in row if cell.lower() != "skill"])


def _read_beside(text: str, name: str, intake: Intake, *, is_needed: bool) -> list[Found]:
    """What only looks like a stat block must not cost a file its tables."""
    try:
        creatures = notes.creatures(text, name, intake)
        return actors.read(creatures, name, intake) if creatures else pastes.read(text, name, intake) or []
    except Refusal as fault:
        if is_needed:
            raise
        intake.ignored.append(f"{name}: the text beside its tables. {fault.problem.rstrip('.')}")
        return []


def _holds_nobody(headers: Headers) -> LeftOut:
    if headers.layout:
        return LeftOut("It holds no stat block, and no table of characters. Give it one, or add them by hand.")
    return LeftOut(f"It holds no table of characters, and {sheets.needs_a_table(headers)}")


def _check_size(text: str, size: int) -> None:
    check_limit(size, limits.TEXT_BYTES, "bytes of text")
    check_limit(max(text.count("\n"), text.count("\r")), limits.TEXT_LINES, "lines")
    check_limit(sum(map(text.count, _MARKS)), limits.TEXT_MARKS, "marks of Markdown or HTML")
