"""Physical dice: typed on the line, or asked for one roll at a time."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar

import click

from guiser.dice.cup import REST
from guiser.errors import BadDice, NeedDice
from guiser.text import printable

F = TypeVar("F", bound=Callable[..., Any])
R = TypeVar("R")


def dice_options(command: F) -> F:
    about = f"Physical dice, in the order rolled. End with {REST} to have the rest rolled."
    command = click.option("--ask", is_flag=True, help="Ask for physical dice, one roll at a time.")(command)
    return click.option("--dice", metavar="D", multiple=True, help=about)(command)


def rolling(run: Callable[[str | None], R], typed: tuple[str, ...], ask: bool) -> R:
    """Run a command, and again from the top with each answer. No lock is held while the GM reaches for dice."""
    answers = [" ".join(typed)]
    if not typed and not ask:
        return run(None)
    while True:
        try:
            return run(" ".join(answers))
        except NeedDice as need:
            if not (ask or sys.stdin.isatty()):
                raise
            prompt = printable(f"Roll {need.wanted}")
            if len(answers) == 1:
                click.echo("Type the faces, or just Enter to have the rest rolled.", err=True)
        except BadDice as slip:
            if len(answers) == 1:
                raise
            click.echo(printable(str(slip)), err=True)
            answers.pop()
        answers.append(click.prompt(prompt, default=REST, show_default=False, err=True))
