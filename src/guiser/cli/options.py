"""Options and arguments that several commands take, with their shell completion."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import click

from guiser import Campaign, systems
from guiser.cli.app import campaign
from guiser.errors import Refusal
from guiser.rules.info import Phase
from guiser.text import fold
from guiser.wording import suggest

F = TypeVar("F", bound=Callable[..., Any])
Completer = Callable[[click.Context, click.Parameter, str], list[str]]


def completing(names: suggest.Suggest) -> Completer:
    def complete(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
        try:
            with ctx.scope(cleanup=False):
                return _starting(typed, names(campaign()))
        except Refusal:
            return []

    return complete


def among(names: Callable[[], Iterable[str]]) -> Completer:
    return lambda ctx, param, typed: _starting(typed, names())


def _starting(typed: str, names: Iterable[str]) -> list[str]:
    return [name for name in dict.fromkeys(names) if fold(name).startswith(fold(typed))]


someone = completing(suggest.everyone)
persona = completing(suggest.personas)
player = completing(Campaign.players)
stat = completing(lambda game: (f"{stat.name}=" for rules in game.games() for stat in rules.info.stats))
system_id = among(systems.installed)


def who(name: str, **kwargs: Any) -> Callable[[F], F]:
    return click.argument(name, shell_complete=someone, **kwargs)


def mods(phase: Phase, flag: str = "--mod", name: str = "mods", about: str = "") -> Callable[[F], F]:
    return click.option(
        flag,
        name,
        multiple=True,
        metavar="M",
        shell_complete=completing(suggest.modifiers(phase)),
        help=about or 'A modifier: NAME, NAME=N or "+N label". Positive helps the wearer.',
    )


def system(about: str) -> Callable[[F], F]:
    return click.option("--system", metavar="ID", shell_complete=system_id, help=about)


def observer_mods() -> Callable[[F], F]:
    return mods("observer", "--observer-mod", "observer_mods", "A modifier that helps the observers.")


def as_one() -> Callable[[F], F]:
    return click.option("--as-one", is_flag=True, help="The sharpest member of each group checks for all.")
