"""What every subcommand shares: finding the campaign, `--json`, numbers, hints and the shape of the help."""

import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import Any

import click
import msgspec

from guiser import Campaign, systems
from guiser.campaign.declarations import Command
from guiser.cli.terminal import draw
from guiser.errors import Hint, Refusal
from guiser.rules.info import PLACES
from guiser.store.file_names import SUFFIX, campaigns_in
from guiser.text import listed, printable, quote
from guiser.wording.hints import command_line, hints_of, quoted, terminal_words, try_lines
from guiser.wording.page import Page

Declared = Command[..., Any]

FIRST_GAME = next(iter(systems.BUILT_IN))  # for examples


class NoCampaign(Refusal):
    pass


def named_path() -> Path | None:
    named = click.get_current_context().meta.get("campaign")
    return Path(named) if named else None


def campaign() -> Campaign:
    opened = click.get_current_context().meta["opened"] = Campaign(_campaign_path())
    return opened


def _campaign_path() -> Path:
    """`--campaign`, else `GUISER_CAMPAIGN`, else the only one in the folder."""
    if named := named_path() or os.environ.get("GUISER_CAMPAIGN"):
        with_suffix = Path(f"{named}{SUFFIX}")
        return with_suffix if with_suffix.exists() and not Path(named).exists() else Path(named)
    found = campaigns_in(Path())
    if len(found) > 1:
        names = listed((path.name for path in found), most=50)
        raise NoCampaign(f"There are several campaigns here: {names}. Choose with --campaign or GUISER_CAMPAIGN.")
    if not found:
        raise NoCampaign("There is no campaign in this folder. Start one with `guiser new`, or use --campaign FILE.")
    return found[0]


def wants_json() -> bool:
    return bool(click.get_current_context().meta.get("json"))


def show(data: object, page: Callable[[], Page]) -> None:
    if wants_json():
        click.echo(msgspec.json.encode(data))
    else:
        draw(page())


def show_file(toml: str) -> None:
    if wants_json():
        show({"toml": toml}, list)
    else:
        sys.stdout.buffer.write(toml.encode())  # TOML is UTF-8, whatever the terminal's encoding


def say_aside(text: str) -> None:
    """On standard error, where it cannot spoil output that is piped."""
    click.echo(printable(text), err=True)


def hint_lines(hints: Sequence[Hint], running: Declared | None) -> list[str]:
    named = named_path()
    where = f" --campaign {quoted(str(named))}" if named else ""
    return try_lines(hints, running, lambda declared, given: command_line(declared, given) + where, terminal_words)


def _remember(ctx: click.Context, option: click.Parameter, value: object) -> None:
    if value:
        ctx.meta[str(option.name)] = value


# They may stand before the command's name or after it.
SHARED_OPTIONS = [
    click.Option(
        ["--campaign", "-c"],
        type=click.Path(),
        metavar="FILE",
        expose_value=False,
        is_eager=True,
        callback=_remember,
        help="The campaign (default: GUISER_CAMPAIGN, or the only one here).",
    ),
    click.Option(["--json"], is_flag=True, expose_value=False, callback=_remember, help="Print JSON."),
]


class WholeNumber(click.ParamType[int]):
    """Click's own types word a slip for programmers."""

    name = "N"

    def __init__(self, allowed: range | None = None) -> None:
        self._allowed = allowed

    def convert(self, value: str | int, param: click.Parameter | None, ctx: click.Context | None) -> int:
        what = param.opts[0] if isinstance(param, click.Option) else "NUMBER"
        try:
            number = int(value)
        except ValueError:
            raise click.UsageError(f"{what} must be a whole number, not {quote(str(value))}.", ctx) from None
        if self._allowed is not None and number not in self._allowed:
            raise click.UsageError(f"{what} must be from {self._allowed[0]} to {self._allowed[-1]}.", ctx)
        return number


class Subcommand(click.Command):
    """Adds the shared options, and ends the help with examples and this campaign's own modifiers."""

    def __init__(
        self, *args: Any, examples: Sequence[str], known_as: str = "", declared: Declared | None = None, **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        self.known_as = known_as
        self.examples = examples
        self.declared = declared
        self.declared_parameters = declared.parameters if declared else ()
        self.params += SHARED_OPTIONS

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """In `meet Nix, Lute Smith` the shell has split the list of wearers, which would make Lute an observer."""
        takes_wearers = any(parameter.name == "wearer" for parameter in self.declared_parameters)
        with_a_value = {flag for one in self.params if not getattr(one, "is_flag", True) for flag in one.opts}
        words: list[str] = []
        for word in args:
            is_unfinished = words and words[-1].endswith(",") and with_a_value.isdisjoint(words[-2:-1])
            if takes_wearers and is_unfinished and not word.startswith("-"):
                words[-1] += f" {word}"
            else:
                words.append(word)
        if takes_wearers and not ctx.resilient_parsing:
            self._refuse_repeats(ctx, words)
        return super().parse_args(ctx, words)

    def _refuse_repeats(self, ctx: click.Context, words: list[str]) -> None:
        """Click keeps the last, so `don crew --as "Ann: Nun" --as Spy` would make Ann a spy."""
        flags = [word.partition("=")[0] for word in takewhile(lambda word: word != "--", words)]
        for option in self.params:
            takes_one = isinstance(option, click.Option) and not (option.multiple or option.is_flag)
            if takes_one and option not in SHARED_OPTIONS and flags.count(option.opts[0]) > 1:
                raise click.UsageError(f"{option.opts[0]} takes one value here. Give it once.", ctx)

    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
        except Refusal as refusal:
            raise Refusal("\n".join([str(refusal), *hint_lines(hints_of(refusal), self.declared)])) from refusal
        finally:
            # A report carries the alerts about the campaign's file, but a query or a refusal has no report.
            for alert in ctx.meta["opened"].untold_alerts() if "opened" in ctx.meta else ():
                say_aside("\n".join([f"! {alert.message}", *hint_lines(alert.hints, None)]))

    def format_help_text(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        super().format_help_text(ctx, formatter)
        positional = [parameter for parameter in self.declared_parameters if not parameter.arg.flag]
        write_section(
            formatter, "Arguments", [(parameter.placeholder, parameter.arg.about) for parameter in positional]
        )

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from guiser.wording.rules import modifier_help

        with formatter.section("Examples"):
            for example in self.examples:
                formatter.write(f"  guiser {example}\n")
        suggested = {parameter.arg.suggests for parameter in self.declared_parameters}
        with suppress(Refusal):  # help must work with no campaign, or a broken one
            for place, phase in PLACES.items():
                if phase in suggested:
                    game = campaign().rules()
                    write_section(formatter, f"Modifiers in {game.info.id} ({place})", modifier_help(game, phase))


def write_section(formatter: click.HelpFormatter, title: str, rows: list[tuple[str, str]]) -> None:
    if rows:
        with formatter.section(title):
            formatter.write_dl(rows)


def command(*examples: str, known_as: str) -> Callable[[Callable[..., None]], Subcommand]:
    """For one that is the terminal's own, and has no declaration."""
    return click.command(cls=Subcommand, examples=examples, known_as=known_as)
