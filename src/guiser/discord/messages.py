"""A page as Discord messages: each short enough, with no Markdown or mention but our own."""

from collections.abc import Iterator
from textwrap import wrap

from msgspec import Struct

from guiser.player import Offer
from guiser.text import without_hints
from guiser.wording.markdown import escape, phrase
from guiser.wording.page import Line, Page, Phrase, Span, joined, say

LIMIT = 2_000
MOST_BUTTONS = 25


class Message(Struct):
    text: str
    offers: list[Offer] = []  # each gets a button
    settles: tuple[str, int] | None = None  # whose mark to move, and to where, once it has arrived


def messages(page: Page, offers: list[Offer] | None = None, settles: tuple[str, int] | None = None) -> list[Message]:
    texts = [""]
    for line in (piece for spans in _lines(page) for piece in _pieces(spans)):
        if _length(f"{texts[-1]}\n{line}") > LIMIT:
            texts.append("")
        texts[-1] = f"{texts[-1]}\n{line}".lstrip("\n")
    *earlier, last = (text.rstrip() for text in texts if text.strip())
    return [*map(Message, earlier), Message(last, (offers or [])[:MOST_BUTTONS], settles)]


def _lines(page: Page) -> Iterator[Phrase]:
    """Discord has no tables, so a row is a line."""
    for block in page:
        if isinstance(block, Line):
            yield [Span(without_hints(span.text)) if span.tone == "note" else span for span in block.spans]
            continue
        yield say(" · ".join(title.replace("\n", " ") for title in block.header if title), "strong")
        for row in block.rows:
            last = max(place for place, cell in enumerate(row) if cell)
            yield joined([cell or say("–") for cell in row[: last + 1]], " · ")


def _pieces(spans: Phrase) -> list[str]:
    if _length(whole := _defused(phrase(spans))) <= LIMIT:
        return [whole]
    text = "".join(span.text for span in spans)
    return [_defused(escape(piece)) for piece in wrap(text, LIMIT // 4)]  # cut before escaping, which can triple it


def _defused(text: str) -> str:
    """A backslash alone does not stop @everyone from lighting up."""
    return text.replace("@", "@\u200b")


def _length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2  # the stricter of the ways to count an emoji
