"""Starting a campaign, and its rules."""

from pathlib import Path
from typing import Any, get_args

import click

from guiser import Campaign, systems
from guiser.campaign.reports import Done
from guiser.cli import options
from guiser.cli.app import NoCampaign, campaign, command, pairs, report, show
from guiser.cli.demo import demo
from guiser.cli.discord import discord
from guiser.cli.serve import serve
from guiser.errors import Refusal
from guiser.rules.info import Phase
from guiser.store.file import SUFFIX, campaigns_in
from guiser.text import clean_name, listed
from guiser.wording.page import line
from guiser.wording.rules import games_page, rules_page

FIRST_GAME = next(iter(systems.BUILT_IN))


@command(f"new heist --system {FIRST_GAME}", f"new heist --system {FIRST_GAME} --rule doubt=10")
@click.argument("name")
@options.system("The game; `guiser rules` lists them.")
@click.option("--rule", "rules", multiple=True, metavar="KEY=VALUE", help="Set a ruling for this campaign.")
def new(name: str, system: str | None, rules: tuple[str, ...]) -> None:
    """Start a campaign, in the new file NAME.guiser."""
    if system is None:
        raise Refusal(f"Say which game with --system: {listed(systems.installed(), 'or', most=20)}.")
    game = Campaign.create(path_for(name), system, pairs(rules, "KEY=VALUE"))
    created(game, game.entry(1).report.summary)


def path_for(name: str) -> Path:
    clean_name(Path(name).name)
    return Path(name if name.endswith(SUFFIX) else name + SUFFIX)


def created(game: Campaign, what: str) -> None:
    found = campaigns_in(Path()) == [game.path]
    notes = [] if found else [f"To play it from here, add --campaign {game.path} or set GUISER_CAMPAIGN."]
    report(Done(summary=f"Created {game.path}. {what}", notes=notes, number=game.log(1)[0].number))


@command("rules", f"rules {FIRST_GAME}")
@click.argument("system", metavar="[ID]", required=False, shell_complete=options.system_id)
def rules(system: str | None) -> None:
    """Show a game's stats, modifiers, events and rulings.

    With no ID it shows the campaign's own game or, outside a campaign, lists the games.
    """
    try:
        game = campaign().rules(system)
    except NoCampaign:
        if system is None:
            games = [game.info for game in systems.working()]
            return show({"games": games}, lambda: games_page(games))
        game = systems.load(system)()
    others = line(f"Other games: {listed((g for g in systems.installed() if g != game.info.id), most=20)}.", "quiet")
    return show(game.describe(), lambda: [*rules_page(game), line(), others])


@command("rule doubt=10", "rule shadows=30", "rule doubt=default")
@click.argument(
    "settings",
    metavar="KEY=VALUE...",
    nargs=-1,
    shell_complete=options.completing(lambda game: (f"{key}=" for one in game.games() for key in one.adjustable)),
)
@options.system("The game that the keys belong to.")
def rule(settings: tuple[str, ...], system: str | None) -> None:
    """Change a ruling, a value or a modifier's worth from now on. No past roll changes."""
    report(campaign().rule(pairs(settings, "KEY=VALUE"), system=system))


@command(
    'modifier "bribed guard" +15 --at meet',
    'modifier drunk -20 --at observer --about "Three cups or more"',
    "modifier drunk --remove",
    dashes=True,
)
@click.argument("name")
@click.argument("value", required=False)
@click.option("--at", multiple=True, type=click.Choice(get_args(Phase)), help="Where it is given (default: don, meet).")
@click.option("--about", default="", help="When it applies.")
@click.option("--kind", default="", help="Of one kind, only the best bonus and the worst penalty count.")
@click.option("--advice", default="", help="How a plan should suggest gaining or shedding it.")
@click.option("--scrutiny", is_flag=True, help="It is a closer look, which earns the fooled a new check.")
@click.option("--remove", is_flag=True, help="Take a house modifier away.")
@options.system("The game that it belongs to.")
def modifier(name: str, value: str | None, remove: bool, **more: Any) -> None:
    """Add a named modifier as a house rule."""
    if remove == (value is not None):
        raise Refusal("Give the modifier's value, such as +2, or else --remove.")
    report(campaign().modifier(name, value, **more))


@command("house-rules house.toml", name="house-rules")
@click.argument("file", type=click.Path())
def house_rules(file: str) -> None:
    """Take on the house rules in a TOML file.

    \b
      [rules]
      doubt = 10
      [[modifier]]
      name = "drunk"
      value = -20
      at = "observer"
    """
    report(campaign().house_rules(file))


COMMANDS = [demo, new, serve, discord, rules, rule, modifier, house_rules]
