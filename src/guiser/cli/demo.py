"""The demo: a short story, played through the real commands."""

import io
import shlex
from contextlib import nullcontext, redirect_stdout
from pathlib import Path

import click

from guiser.campaign.api import COMMANDS, Campaign
from guiser.campaign.declarations.catalogue import word_for
from guiser.campaign.scene.in_hand import Present, SceneInHand
from guiser.cli import additions, plans  # noqa: F401 (they register themselves)
from guiser.cli.derived import derive
from guiser.cli.files import new, with_suffix
from guiser.cli.subcommand import command, named_path, show, wants_json
from guiser.cli.terminal import draw
from guiser.store.file_names import place_for_a_demo
from guiser.wording.page import heading, line, to_copy

LEFT_IN_HAND = SceneInHand(
    party=(Present(name="Vex"), Present(name="Brom", persona="Novice")),
    here=(Present(name="Gatekeeper"), Present(name="Cellarer", stock="alert")),
    title="The cellar. Try letting Vex speak for all",
)


@command("demo", "demo --three-games", known_as="example, sample, try")
@click.option("--three-games", is_flag=True, help="Play a heist that mixes three games instead.")
def demo(three_games: bool) -> None:
    """Play a short evening, and leave its campaign to explore."""
    path = play(named_path(), quietly=wants_json(), three_games=three_games)
    where = "" if path.parent == Path() else f" in the folder {path.parent}"
    tip = f"The campaign is {path}. Explore it{where}: guiser status, guiser undo, guiser --help."
    tip += " The party is at the cellar door, and guiser serve shows that scene."
    show({"campaign": str(path)}, lambda: [line(), line(tip, "strong")])


def play(path: Path | None = None, *, quietly: bool = True, three_games: bool = False) -> Path:
    path = with_suffix(str(path or place_for_a_demo(Path())))
    story = Path(__file__).with_name("three_games.txt" if three_games else "demo.txt")
    for text in story.read_text(encoding="utf-8").splitlines():
        with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")) if quietly else nullcontext():
            if text.startswith("# "):
                draw(heading(text[2:]))
            elif text:
                draw([to_copy(f"$ guiser {text}", "quiet")])
                _run(path, *shlex.split(text))
    if not three_games:
        Campaign(path).arrange(LEFT_IN_HAND)
    return path


def _run(path: Path, word: str, *words: str) -> None:
    if word == "new":  # the story's name for the campaign gives way to the real one
        new.main([str(path), *words[1:]], standalone_mode=False)
    else:
        declared = next(declared for name, declared in COMMANDS.items() if word_for(name) == word)
        derive(declared).main(["--campaign", str(path), *words], standalone_mode=False)
