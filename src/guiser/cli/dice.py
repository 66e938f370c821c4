"""Physical dice: typed on the line, or asked for one roll at a time."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar

import click

from guiser.cli.app import campaign, report
from guiser.cli.options import player
from guiser.dice.cup import REST
from guiser.errors import BadDice, NeedDice, Refusal
from guiser.text import printable

F = TypeVar("F", bound=Callable[..., Any])
R = TypeVar("R")


def dice_options(command: F) -> F:
    for option in (
        click.option(
            "--offer", metavar="PLAYER", shell_complete=player, help="Have that player make it as a blind roll."
        ),
        click.option("--ask", is_flag=True, help="Ask for physical dice, one roll at a time."),
        click.option(
            "--dice", metavar="D", multiple=True, help=f"Physical dice, in order. End with {REST} to roll the rest."
        ),
    ):
        command = option(command)
    return command


def roll(name: str, dice: tuple[str, ...], ask: bool, offer: str | None, lift: str = "", **arguments: Any) -> None:
    """Run the campaign's method of that name, or offer it to a player."""
    game = campaign()
    if offer is None:
        report(_asking(lambda typed: getattr(game, name)(dice=typed, **arguments), dice, ask), lift)
    elif dice or ask:
        raise Refusal("Guiser rolls a blind roll itself. Leave out the dice, or else --offer.")
    else:
        report(game.offer(offer, name, arguments))


def _asking(run: Callable[[str | None], R], typed: tuple[str, ...], ask: bool) -> R:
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
