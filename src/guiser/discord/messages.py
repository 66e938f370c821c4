"""A page as Discord messages: each short enough, with no Markdown or mention but our own."""

from collections.abc import Iterable, Iterator, Sequence
from textwrap import wrap
from typing import Any

from msgspec import Struct

from guiser.campaign.declarations import Command, Parameter
from guiser.errors import Hint
from guiser.wording.comma_lists import as_list
from guiser.wording.hints import Given, command_line, items, try_lines
from guiser.wording.markdown import escape, phrase
from guiser.wording.page import Page, Phrase, TextLine, TextSpan, joined, line, say
from guiser.wording.suggestions import PHASES

LIMIT = 2_000
BUTTONS_A_MESSAGE = 25


class ChatButton(Struct, frozen=True):
    id: str
    label: str


class ChatMessage(Struct):
    text: str
    buttons: list[ChatButton] = []
    settles: dict[str, int] = {}  # whose marks to move, and to where, once it has arrived


def messages(
    page: Page, buttons: Iterable[ChatButton] = (), settles: dict[str, int] | None = None
) -> list[ChatMessage]:
    texts = [""]
    for row in (piece for spans in _lines(page) for piece in _pieces(spans)):
        if _length(f"{texts[-1]}\n{row}") > LIMIT:
            texts.append("")
        texts[-1] = f"{texts[-1]}\n{row}".lstrip("\n")
    said = [ChatMessage(text.rstrip()) for text in texts if text.strip()]
    for button in buttons:
        if len(said[-1].buttons) == BUTTONS_A_MESSAGE:
            said.append(ChatMessage("More buttons:"))
        said[-1].buttons.append(button)
    said[-1].settles = settles or {}
    return said


def followed_by(said: list[ChatMessage], more: list[ChatMessage]) -> list[ChatMessage]:
    """Both lists, with the last of the first and the first of the second as one message if that fits."""
    last = said[-1]
    first = more[0]
    text = f"{last.text}\n{first.text}"
    if _length(text) > LIMIT:
        return said + more
    return [*said[:-1], ChatMessage(text, last.buttons + first.buttons, last.settles | first.settles), *more[1:]]


def hints_page(hints: Sequence[Hint], running: Command[..., Any] | None) -> Page:
    """Each as a slash command."""
    return [line(text) for text in try_lines(hints, running, _slash, _options)]


def _slash(declared: Command[..., Any], given: Given) -> str:
    if not declared.in_chat:
        return f"{command_line(declared, given)} (in a terminal)"
    return f"/{declared.word} {_options(given)}".rstrip()


def _options(given: Given) -> str:
    return " ".join(f"{one.name}:{_value(one, value)}" for one, value in given if one.arg.in_chat)


def _value(parameter: Parameter, value: Any) -> str:
    each = items(parameter, value)
    return as_list(each) if parameter.arg.suggests in PHASES else ", ".join(each)


def _lines(page: Page) -> Iterator[Phrase]:
    """Discord has no tables, so a row is a line."""
    for block in page:
        if isinstance(block, TextLine):
            yield [TextSpan(span.in_chat or span.text, span.tone) for span in block.spans]
            continue
        yield say(" · ".join(title.replace("\n", " ") for title in block.header if title), "strong")
        for row in block.rows:
            last = max(place for place, cell in enumerate(row) if cell)
            yield joined([cell or say("–") for cell in row[: last + 1]], " · ")


def _pieces(spans: Phrase) -> list[str]:
    whole = _defused(phrase(spans))
    if _length(whole) <= LIMIT:
        return [whole]
    text = "".join(span.text for span in spans)
    return [_defused(escape(piece)) for piece in wrap(text, LIMIT // 4)]  # cut before escaping, which can triple it


def _defused(text: str) -> str:
    """A backslash alone does not stop @everyone from lighting up."""
    return text.replace("@", "@\u200b")


def _length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2  # the stricter of the ways to count an emoji
