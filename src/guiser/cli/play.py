"""Commands for running a scene."""

from typing import Any

import click

from guiser.cli import options
from guiser.cli.app import campaign, command, report
from guiser.cli.dice import dice_options, roll
from guiser.wording import suggest


@command(
    'don Dirk --as "Wine merchant" --mod no-mirror --mod "+10 bribed tailor"',
    "don Dirk --as Nun --dice 42 --takes 20m",
    phases=["don"],
)
@options.who("wearer")
@click.option("--as", "persona", metavar="PERSONA", shell_complete=options.persona, help="Whom they pass as.")
@click.option("--by", metavar="ARTIST", shell_complete=options.someone, help="Who does the work.")
@options.system("Add a layer from another game.")
@options.mods("don")
@dice_options
@click.option("--takes", metavar="TIME", help="Move the clock by this much first.")
def don(**how: Any) -> None:
    """Put a disguise on a character or a party."""
    roll("don", lift="wearers", **how)


@command(
    "meet Dirk Baron gate --mod shadows",
    "meet Dirk Baron --again --dice 15",
    "meet Dirk gate --again --as-one",
    phases=["meet", "observer"],
)
@options.who("wearer")
@options.who("observers", nargs=-1, required=True)
@options.mods("meet")
@options.observer_mods()
@dice_options
@click.option("--again", is_flag=True, help="Check again, even where a result stands.")
@options.as_one()
@options.system("The layer that a bare number goes to.")
def meet(**how: Any) -> None:
    """Walk a wearer or a party past observers.

    A result stands: meeting again rolls nothing, unless the observer is suspicious, gets a better look or is due
    another check.
    """
    roll("meet", **how)


@command("push Dirk")
@options.who("wearer")
@dice_options
def push(**how: Any) -> None:
    """Try a failed roll once more, in a game that allows it."""
    roll("push", **how)


@command("follow-up Dirk Baron --skill con-artist", name="follow-up", phases=["follow-up"])
@options.who("wearer")
@options.who("observer")
@click.option(
    "--skill",
    required=True,
    metavar="STAT",
    shell_complete=options.completing(suggest.skills),
    help="The wearer's other skill.",
)
@options.mods("follow-up")
@dice_options
def follow_up(**how: Any) -> None:
    """Use another skill under cover of the disguise, after meet."""
    roll("follow_up", lift="attempts", **how)


@command("event Dirk stink-bomb=-2", "event Dirk wash")
@options.who("wearer")
@click.argument("what", metavar="EVENT", shell_complete=options.completing(suggest.events))
@options.system("Send it to this layer alone.")
def event(wearer: str, what: str, system: str | None) -> None:
    """Record something that wears on a disguise. `guiser rules` lists the events."""
    report(campaign().event(wearer, what, system=system))


@command("wait 90m", "wait 2 hours", "wait 1d12h", dashes=True)
@click.argument("time", nargs=-1, required=True)
def wait(time: tuple[str, ...]) -> None:
    """Move the game clock, and see what falls due."""
    report(campaign().wait(" ".join(time)))


@command("believe gate Dirk suspicious", "believe Baron Dirk fooled")
@options.who("observer")
@options.who("wearer")
@click.argument("belief", shell_complete=options.completing(suggest.beliefs))
@click.option("--as", "persona", metavar="PERSONA", shell_complete=options.persona, help="A persona not worn now.")
@options.system("The layer that it is about.")
def believe(observer: str, wearer: str, belief: str, **about: Any) -> None:
    """Overrule what someone believes, or raise an alarm.

    BELIEF is vouches, fooled, suspicious, seen-through or recognised; forget clears it. Whoever is suspicious checks
    again at the next meeting.
    """
    report(campaign().believe(observer, wearer, belief, **about))


@command("doff Dirk")
@options.who("wearer")
@options.system("Take off this layer alone.")
def doff(wearer: str, system: str | None) -> None:
    """Take a disguise off. Observers remember what they believed."""
    report(campaign().doff(wearer, system=system))


COMMANDS = [don, meet, push, follow_up, event, wait, believe, doff]
