"""Commands for what has happened, and for what players get to know of it."""

import click

from guiser.cli import options
from guiser.cli.app import campaign, command, lifted, report, show
from guiser.wording.people import pending_page, view_page
from guiser.wording.reports import entry_page, log_page
from guiser.wording.status import status_page


@command("status", "status Dirk")
@options.who("wearer", required=False)
def status(wearer: str | None) -> None:
    """Show who wears what, and who believes it."""
    game = campaign()
    now = game.status(wearer)
    show(now if wearer is None else lifted(now, "wearers"), lambda: status_page(now) + pending_page(game.pending()))


@command("log", "log 2", "log --about Dirk --about Baron --all")
@click.argument("number", type=int, required=False)
@click.option("--last", type=click.IntRange(1, 10**9), default=20, metavar="N", help="How many entries (default: 20).")
@click.option("--all", "everything", is_flag=True, help="Every entry.")
@click.option("--about", multiple=True, metavar="NAME", shell_complete=options.someone, help="Only with them in it.")
def log(number: int | None, last: int, everything: bool, about: tuple[str, ...]) -> None:
    """Read the log, or one entry with its whole working."""
    if number is None:
        entries = campaign().log(None if everything else last, about=about)
        show({"entries": entries}, lambda: log_page(entries))
    else:
        entry = campaign().entry(number)
        show(entry, lambda: entry_page(entry))


@command("undo", "undo 7")
@click.argument("number", type=int, required=False)
def undo(number: int | None) -> None:
    """Take back the latest command, or an earlier one that nothing depends on."""
    report(campaign().undo(number))


@command("redo")
def redo() -> None:
    """Bring back what was just undone, with the same dice."""
    report(campaign().redo())


@command('tell Sam "The Baron frowns at your boots."')
@click.argument("player", shell_complete=options.player)
@click.argument("text", nargs=-1, required=True)
def tell(player: str, text: tuple[str, ...]) -> None:
    """Tell a player something."""
    report(campaign().tell(player, " ".join(text)))


@command("reveal Sam", "reveal Sam --only Baron")
@click.argument("player", shell_complete=options.player)
@click.argument("number", type=int, required=False)
@click.option("--only", multiple=True, metavar="NAME", shell_complete=options.someone, help="Only their rolls.")
def reveal(player: str, number: int | None, only: tuple[str, ...]) -> None:
    """Show a player a past roll.

    NUMBER is its entry in the log; without one, it is the last roll that their character was in.
    """
    report(campaign().reveal(player, number, only=only))


@command("view Sam")
@click.argument("player", shell_complete=options.player)
def view(player: str) -> None:
    """Show exactly what a player may see."""
    seen = campaign().view(player)
    show(seen, lambda: view_page(seen))


@command("withdraw Sam")
@click.argument("player", shell_complete=options.player)
@click.argument("offer", type=int, required=False)
def withdraw(player: str, offer: int | None) -> None:
    """Take back the blind rolls offered to a player, or one of them."""
    report(campaign().withdraw(player, offer))


@command("decline Dirk")
@options.who("wearer")
def decline(wearer: str) -> None:
    """Say no to a disguise that a player asked for. To say yes, don it."""
    report(campaign().decline(wearer))


COMMANDS = [status, log, undo, redo, tell, reveal, view, withdraw, decline]
