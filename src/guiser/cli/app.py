"""What every command shares: finding the campaign, `--json`, and the shape of the help."""

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import click
import msgspec

from guiser import Campaign
from guiser.campaign.reports import Report
from guiser.cli.terminal import draw
from guiser.errors import BadFile, Refusal
from guiser.rules.info import Phase
from guiser.store.file import SUFFIX, campaigns_in
from guiser.text import listed, quote, slug
from guiser.wording.page import Page
from guiser.wording.reports import report_page


class NoCampaign(Refusal):
    pass


def named_path() -> Path | None:
    named = click.get_current_context().meta.get("campaign")
    return Path(named) if named else None


def campaign() -> Campaign:
    """`--campaign`, else `GUISER_CAMPAIGN`, else the only one in the folder."""
    if named := named_path() or os.environ.get("GUISER_CAMPAIGN"):
        path = Path(named)
        short = not path.exists() and Path(f"{path}{SUFFIX}").exists()
        return Campaign(f"{path}{SUFFIX}" if short else path)
    found = campaigns_in(Path())
    if len(found) > 1:
        names = listed((path.name for path in found), most=50)
        raise BadFile(f"There are several campaigns here: {names}. Choose with --campaign or GUISER_CAMPAIGN.")
    if not found:
        raise NoCampaign("There is no campaign in this folder. Start one with `guiser new`, or use --campaign FILE.")
    return Campaign(found[0])


def wants_json() -> bool:
    return bool(click.get_current_context().meta.get("json"))


def show(data: object, page: Callable[[], Page]) -> None:
    if wants_json():
        click.echo(msgspec.json.encode(data))
    else:
        draw(page())


def report(done: Report, lift: str = "") -> None:
    show(lifted(done, lift) if lift else done, lambda: report_page(done))


def lifted(data: object, key: str) -> dict[str, Any]:
    """With one wearer, scripts find that wearer's keys at the top."""
    whole: dict[str, Any] = msgspec.to_builtins(data)
    return whole[key][0] | whole if len(whole[key]) == 1 else whole


def pairs(words: Iterable[str], form: str) -> dict[str, str]:
    found: dict[str, tuple[str, str]] = {}
    for word in words:
        key, equals, value = word.partition("=")
        if not equals:
            raise Refusal(f"{quote(word)} is not {form}. Type it so, and put quotes around a name with spaces.")
        if slug(key) in found:
            raise Refusal(f"{quote(key)} is given twice. Give it once.")
        found[slug(key)] = key, value
    return dict(found.values())


def _remember(ctx: click.Context, option: click.Parameter, value: object) -> None:
    if value:
        ctx.meta[str(option.name)] = value


def _campaign_option() -> click.Option:
    return click.Option(
        ["--campaign", "-c"],
        type=click.Path(),
        metavar="FILE",
        expose_value=False,
        is_eager=True,
        callback=_remember,
        help="The campaign (default: GUISER_CAMPAIGN, or the only one here).",
    )


class Command(click.Command):
    """Adds the shared options, and ends the help with examples and this campaign's own modifiers."""

    def __init__(self, *args: Any, examples: Sequence[str], phases: Sequence[Phase] = (), **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.examples, self.phases = examples, phases
        as_json = click.Option(["--json"], is_flag=True, expose_value=False, callback=_remember, help="Print JSON.")
        self.params += [_campaign_option(), as_json]

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from guiser.wording.rules import modifier_help

        with formatter.section("Examples"):
            for example in self.examples:
                formatter.write(f"  guiser {example}\n")
        try:
            game = campaign().rules() if self.phases else None
        except Refusal:  # help must work with no campaign, or a broken one
            return
        for phase in self.phases:
            if game and (rows := modifier_help(game, phase)):
                with formatter.section(f"Modifiers in {game.info.id} ({phase})"):
                    formatter.write_dl(rows)


def command(
    *examples: str, name: str | None = None, phases: Sequence[Phase] = (), dashes: bool = False
) -> Callable[[Callable[..., None]], Command]:
    """With `dashes`, an argument may start with one."""
    settings = {"ignore_unknown_options": dashes}
    return click.command(name, cls=Command, examples=examples, phases=phases, context_settings=settings)


class App(click.Group):
    def __init__(self) -> None:
        super().__init__(
            "guiser",
            params=[_campaign_option()],
            callback=self._greet,
            invoke_without_command=True,
            context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
            help="Run disguises in tabletop games: secret rolls, who believes what, and exact odds.",
            epilog="New here? Try `guiser demo`. Every command has examples under --help, and takes --json.",
        )
        self._sections: dict[str, Sequence[Command]] = {}

    def add_section(self, title: str, commands: Sequence[Command]) -> None:
        self._sections[title] = commands
        for one in commands:
            self.add_command(one)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in self._sections.items():
            with formatter.section(title):
                formatter.write_dl([(f"{one.name:<10}", one.get_short_help_str(80)) for one in commands])

    @staticmethod
    def _greet() -> None:
        ctx = click.get_current_context()
        if ctx.invoked_subcommand is None:
            click.echo(ctx.get_help())


app = click.version_option(package_name="guiser")(App())
