"""Drawing in a terminal: a page, and a bar for long work. Text is never read as markup."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from time import monotonic
from typing import TYPE_CHECKING

from guiser.importers import Progress
from guiser.rules import Belief
from guiser.text import printable
from guiser.wording.page import Page, Phrase, TextLine, TextSpan, TextTable, Tone

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

PAUSE = 0.2  # seconds before the progress bar shows, and between its updates
STEP = 2  # spaces in an indent
PALE = 240  # each channel of the colour for even odds
_STYLES: dict[Tone, str] = {
    "plain": "",
    "strong": "bold",
    "quiet": "dim",
    "note": "yellow",
    Belief.VOUCHES: "bold cyan",
    Belief.FOOLED: "green",
    Belief.SUSPICIOUS: "bold yellow",
    Belief.SEEN_THROUGH: "bold red",
    Belief.RECOGNISED: "bold magenta",
}


def draw(page: Page) -> None:
    from rich.console import Console  # --json never pays for this import

    console = Console(markup=False, emoji=False, highlight=False)
    width = console.width if console.is_terminal else 10_000  # a pipe has no edge to wrap at
    console.size = (width, console.height)  # or Rich asks the system for it at every line
    with console:
        for block in page:
            if isinstance(block, TextLine):
                _draw_line(console, block)
            else:
                _draw_table(console, block)


def _draw_line(console: "Console", line: TextLine) -> None:
    """What does not fit goes on beneath, a step further in."""
    margin = STEP * line.indent
    text = _text(line.spans)
    is_whole = not line.wraps or margin + text.cell_len <= console.width
    rows = [text] if is_whole else text.wrap(console, console.width - margin - STEP)
    for place, row in enumerate(rows):
        row.pad_left(margin + STEP if place else margin)
        console.print(row, soft_wrap=True)


def _draw_table(console: "Console", table: TextTable) -> None:
    import rich.table

    columns = [rich.table.Column(printable(title), overflow="fold") for title in table.header]
    grid = rich.table.Table(*columns, box=None, show_header=bool(columns), header_style="dim", padding=(0, 0, 0, STEP))
    for cells in table.rows:
        grid.add_row(*map(_text, cells))
    console.print(grid)


def _text(phrase: Phrase) -> "Text":
    from rich.text import Text

    return Text.assemble(*((printable(span.text), _style(span)) for span in phrase))


def _style(span: TextSpan) -> str:
    if span.heat is None:
        return _STYLES[span.tone]
    # Orange through pale to blue, which those who confuse red and green can read too.
    end = (230, 120, 50) if span.heat < 0.5 else (80, 150, 225)
    strength = abs(span.heat - 0.5) * 2
    red, green, blue = (round(PALE + (channel - PALE) * strength) for channel in end)
    return f"black on rgb({red},{green},{blue})"


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Quick work never shows one, and nor does a pipe."""
    bar = None
    updated = monotonic()

    def advance(doing: str, done: int, total: int | None) -> None:
        nonlocal bar, updated
        if monotonic() - updated < PAUSE or not sys.stderr.isatty():
            return
        from rich import console, progress

        if bar is None:
            label = progress.TextColumn("{task.description}", markup=False)
            columns = (label, progress.BarColumn(), progress.MofNCompleteColumn())
            bar = shown.enter_context(progress.Progress(*columns, console=console.Console(stderr=True), transient=True))
            bar.add_task("")
        updated = monotonic()
        bar.update(bar.task_ids[0], description=printable(doing), completed=done, total=total, refresh=True)

    with ExitStack() as shown:
        yield advance
