"""The subcommands that make a file: a new campaign, an export, and a campaign that is restored."""

import sys
from collections.abc import Iterator
from os.path import expanduser
from pathlib import Path

import click
from msgspec import json

from guiser import Campaign, systems
from guiser.campaign.dispatch import pairs
from guiser.campaign.reports import Done
from guiser.cli.completion import completer
from guiser.cli.subcommand import FIRST_GAME, WholeNumber, campaign, command, show, wants_json
from guiser.errors import Refusal
from guiser.files import write
from guiser.store.file_names import SUFFIX, campaigns_in
from guiser.text import clean_name, listed
from guiser.wording.hints import quoted
from guiser.wording.page import flagged, line
from guiser.wording.reports import report_page

FORMATS = ("json", "csv", "md")
NOT_ON_WINDOWS = ':*?"<>|'


@command(
    f"new heist --system {FIRST_GAME}",
    f"new heist --system {FIRST_GAME} --rule skill=perception",
    "new crown --system hollow.toml",
    known_as="start, init, create, campaign",
)
@click.argument("name")
@click.option(
    "--system",
    metavar="ID|FILE",
    shell_complete=completer("games"),
    help="A game that `guiser rules` lists, or a game's TOML file.",
)
@click.option("--rule", "rules", multiple=True, metavar="KEY=VALUE", help="Set a ruling for this campaign.")
def new(name: str, system: str | None, rules: tuple[str, ...]) -> None:
    """Start a campaign, in the new file NAME.guiser."""
    if system is None:
        raise Refusal(
            f"Say which game with --system: {listed(systems.installed(), 'or', most=20)}. Or give a game's file."
        )
    game = Campaign.create(path_for(name), system, pairs(rules, "KEY=VALUE"))
    _announce(game, game.entry(1).report.summary)


def path_for(name: str) -> Path:
    clean_name(Path(name).name)
    # With a colon, Windows would hide the campaign inside another file, where no copy of the folder finds it.
    if sys.platform == "win32" and set(Path(name).name) & set(NOT_ON_WINDOWS):
        raise Refusal(f"The name becomes a file's, so it cannot hold any of {NOT_ON_WINDOWS}. Choose another.")
    return with_suffix(name)


def with_suffix(name: str) -> Path:
    return Path(name.removesuffix(SUFFIX) + SUFFIX)


def _announce(game: Campaign, what: str, *notes: str) -> None:
    found = campaigns_in(Path()) == [game.path]
    where = [] if found else [f"To play it from here, add --campaign {quoted(str(game.path))} or set GUISER_CAMPAIGN."]
    done = Done(summary=f"Created {game.path}. {what}", notes=[*notes, *where], number=game.log(1)[0].number)
    show(done, lambda: report_page(done))


@command(
    "export --output backup.json",
    "export --output cast.csv",
    "export --format md --player Sam --from 12",
    known_as="backup, save, recap, download",
)
@click.option("--output", "-o", "file", type=click.Path(), metavar="FILE", help="Write it here, not to the screen.")
@click.option(
    "--format", "form", type=click.Choice(FORMATS), help="The campaign, the cast or a recap (default: by FILE)."
)
@click.option("--player", metavar="P", shell_complete=completer("players"), help="A recap of only what they know.")
@click.option("--from", "first", type=WholeNumber(), metavar="N", help="The recap's first entry in the log.")
@click.option("--to", "last", type=WholeNumber(), metavar="N", help="The recap's last.")
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
def export(
    file: str | None, form: str | None, player: str | None, first: int | None, last: int | None, force: bool
) -> None:
    """Write out the whole campaign, the cast, or a recap."""
    from guiser.exporters import pieces

    game = campaign()
    recapping = (player, first, last) != (None, None, None)
    output = None if file is None else Path(expanduser(file))  # noqa: PTH111 (Windows' shells leave a ~ to us)
    ending = output.suffix.lower().lstrip(".") if output else ""
    if not form and ending not in ("", *FORMATS):
        raise Refusal(f"Guiser writes no .{ending} files. End the name in .json, .csv or .md, or give --format.")
    form = form or ending or ("md" if recapping else "json")
    if recapping and form != "md":
        raise Refusal(f"--player, --from and --to are for a recap, and {form} would hold everything. Use --format md.")
    if output and output.exists() and (not force or output.samefile(game.path)):
        raise Refusal(f"{output} already exists. Choose another name{'' if force else ', or add --force'}.")
    data = pieces(game, form, player, 1 if first is None else first, last)
    if output is None:
        for piece in _as_json_text(data) if wants_json() and form != "json" else data:
            click.echo(piece, nl=False)
        return
    write(output, data)
    secret = ["It holds every secret. For a player's recap, add --player."] if form == "md" and player is None else []
    show({"output": str(output), "format": form}, lambda: [line(f"Wrote {output}.", "strong"), *flagged(secret)])


def _as_json_text(pieces: Iterator[bytes]) -> Iterator[bytes]:
    yield b'{"text":"'
    for piece in pieces:
        yield json.encode(piece.decode())[1:-1]
    yield b'"}\n'


@command(
    "restore backup.json heist",
    "restore heist.guiser-copies/2026-03-14-190502.copy heist",
    "restore heist.guiser heist-restored",
    known_as="backup, recover, repair, load",
)
@click.argument("file", type=click.Path())
@click.argument("name")
def restore(file: str, name: str) -> None:
    """Make the campaign NAME.guiser from an export, a copy, a ledger or a damaged campaign."""
    from guiser.campaign.restoration import NO_KEYS

    game = Campaign.restore(file, path_for(name))
    _announce(game, f"It holds the {game.log(1)[0].number:,} entries of {file}.", *game.salvage_notes, NO_KEYS)
