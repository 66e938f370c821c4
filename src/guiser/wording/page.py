"""A page is a list of lines and tables. Each is made of spans: pieces of text with a tone."""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal

from msgspec import Struct

from guiser.rules import Belief

Tone = Literal["plain", "strong", "quiet", "note"] | Belief

ICONS = {
    Belief.VOUCHES: "★",
    Belief.FOOLED: "✓",
    Belief.SUSPICIOUS: "?",
    Belief.SEEN_THROUGH: "✗",
    Belief.RECOGNISED: "‼",
}
MASK_ICON = "◐"


class TextSpan(Struct, frozen=True):
    text: str
    tone: Tone = "plain"
    heat: float | None = None  # a cell of a heat map, from 0 (bad) to 1 (good)
    on_screen: str | None = None  # what the GM screen says instead, where `text` speaks of typing a command
    in_chat: str | None = None  # and what Discord says, where it is typed in another way


Phrase = list[TextSpan]


class TextLine(Struct):
    spans: Phrase
    indent: int = 0
    wraps: bool = True
    rest: list["TextLine"] = []  # what it leaves out, which the screen unfolds beneath it


class TextTable(Struct):
    header: list[str]
    rows: list[list[Phrase]]


Page = list[TextLine | TextTable]
Rows = Sequence[Sequence[Phrase | str]]  # a cell may be plain text


def say(text: str, tone: Tone = "plain") -> Phrase:
    return [TextSpan(text, tone)] if text else []


def numbered(number: int) -> Phrase:
    """An entry's number in the log. A preview has none."""
    return say(f"  #{number}" if number else "", "quiet")


def typed_tip(text: str, on_screen: str = "") -> Phrase:
    """Advice that names a command to type, which is no use to a GM at the screen."""
    return [TextSpan(text, "quiet", on_screen=on_screen)]


def all_tip(what: str) -> Phrase:
    """Advice to give the command its `--all`."""
    return [TextSpan(f"Add --all to see {what}.", "quiet", on_screen="", in_chat=f"Add everything:True to see {what}.")]


def abridged(write: Callable[[int | None], Page], most: int | None) -> Page:
    """`write` gives the same lines whatever the most names in a list. Each that is cut unfolds to its whole self."""
    whole = write(None)
    if most is None:
        return whole
    page = write(most)
    for brief, full in zip(page, whole, strict=True):
        if isinstance(brief, TextLine) and isinstance(full, TextLine) and brief != full:
            brief.rest = [full]
    return page


def folded(rest: Page, text: str) -> Page:
    """One line that stands for these, if there are any."""
    whole = [full for block in rest if isinstance(block, TextLine) for full in block.rest or [block]]
    return [TextLine(say(text, "quiet"), 1, rest=whole)] if rest else []


def with_way_to_the_rest(page: Page) -> Page:
    """For a command that has `--all`."""
    is_cut = any(isinstance(block, TextLine) and block.rest for block in page)
    return [*page, line(), TextLine(all_tip("all that is left out"))] if is_cut else page


def line(text: str = "", tone: Tone = "plain", indent: int = 0) -> TextLine:
    return TextLine(say(text, tone), indent)


def to_copy(text: str, tone: Tone = "plain", indent: int = 0) -> TextLine:
    """A link or a command, which a break in the line would spoil."""
    return TextLine(say(text, tone), indent, wraps=False)


def flagged(notes: Iterable[str]) -> Page:
    return [line(f"! {note}", "note") for note in notes]


def labelled(*pairs: tuple[str, str]) -> Page:
    return [TextLine(say(f"{label}: ", "quiet") + say(text), 1) for label, text in pairs if text]


def heading(text: str) -> Page:
    return [line(), line(text, "strong")]


def section(title: str, body: Page) -> Page:
    """With nothing under it, the heading is left out too."""
    return heading(title) + body if body else []


def indented(text: str, tone: Tone = "plain", indent: int = 1) -> Page:
    """Text that may run to several lines."""
    return [line(row, tone, indent) for row in text.split("\n")]


def table(header: list[str], rows: Rows) -> Page:
    """Columns with nothing in them are left out, and so is a table with no rows."""
    cells = [[say(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
    used = [column for column in range(len(header)) if any(row[column] for row in rows)]
    narrowed = TextTable([header[column] for column in used], [[row[column] for column in used] for row in cells])
    return [narrowed] if rows else []


def badge(belief: Belief, prefix: str = "", *, mask: bool = False) -> Phrase:
    """A belief by icon and word, so that colour is never the only sign. Nobody is fooled by an open `mask`."""
    if mask and belief is Belief.FOOLED:
        return say(f"{MASK_ICON} {prefix}{'see' if prefix.strip() not in ('', '1') else 'sees'} a mask", "quiet")
    return say(f"{ICONS[belief]} {prefix}{belief}", belief)


def joined(phrases: list[Phrase], joint: str = ", ") -> Phrase:
    return [span for place, phrase in enumerate(phrases) for span in (say(joint) if place else []) + phrase]
