"""A page is a list of lines and tables."""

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


class Span(Struct, frozen=True):
    text: str
    tone: Tone = "plain"
    heat: float | None = None  # a cell of a heat map, from 0 (bad) to 1 (good)


Phrase = list[Span]


class Line(Struct):
    spans: Phrase
    indent: int = 0


class Table(Struct):
    header: list[str]
    rows: list[list[Phrase]]


Page = list[Line | Table]


def say(text: str, tone: Tone = "plain") -> Phrase:
    return [Span(text, tone)] if text else []


def line(text: str = "", tone: Tone = "plain", indent: int = 0) -> Line:
    return Line(say(text, tone), indent)


def heading(text: str) -> Page:
    return [line(), line(text, "strong")]


def table(header: list[str], rows: list[list[Phrase]]) -> Table:
    """Columns with nothing in them are left out."""
    used = [column for column in range(len(header)) if any(row[column] for row in rows)]
    return Table([header[column] for column in used], [[row[column] for column in used] for row in rows])


def badge(belief: Belief, prefix: str = "") -> Phrase:
    """A belief by icon and word, so that colour is never the only sign."""
    return say(f"{ICONS[belief]} {prefix}{belief}", belief)


def joined(phrases: list[Phrase], joint: str = ", ") -> Phrase:
    return [span for place, phrase in enumerate(phrases) for span in (say(joint) if place else []) + phrase]
