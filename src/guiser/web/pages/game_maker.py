"""The game maker, and what is offered for a game's file that a GM brings.

The page holds a file's text as it was last typed or opened, its `base`, and fields that are applied to that afresh each
time. So nothing is lost by a formula that is half typed.
"""

from collections.abc import Callable
from contextlib import suppress
from random import Random

from msgspec import Struct

from guiser import Campaign, limits, systems
from guiser.campaign.forecast import trial
from guiser.campaign.forecast.table import table_of
from guiser.campaign.model.game_files import is_all_in_its_file
from guiser.campaign.model.rulebooks import Game
from guiser.errors import Refusal, place
from guiser.files import Upload, as_text, read_bytes
from guiser.rules.file_game import FileGame
from guiser.rules.game_file import read_game, read_raw, refuse_too_long
from guiser.rules.game_info import Raw
from guiser.text import printable
from guiser.web.forms import game_draft
from guiser.web.forms.fields import Fields, text
from guiser.web.forms.game_draft import Draft, Spot
from guiser.web.pages.render import render
from guiser.wording.phrases import dice, working


class Mistake(Struct):
    message: str  # with its place in the file
    problem: str
    spot: Spot | None


class Shown(Struct):
    text: str  # the file, as it now is
    fields: str = ""  # none if they cannot hold what it says
    left_out: list[str] = []
    kept: list[str] = []  # the keys of the extras that it still has
    mistake: Mistake | None = None
    trial: str = ""
    id: str = ""


def page(campaign: Campaign | None, start: str = "") -> str:
    """`start` is the id of a game to start from, or `own` for the campaign's."""
    own = _own(campaign)
    if start == "own" and not own:
        start = systems.nearest_file(campaign.rules().info.id) if campaign else ""
    return render(
        "game_maker.html",
        campaign=campaign,
        own=own,
        games=systems.in_files(),
        start=start,
        usual=systems.nearest_file(),
        longest=limits.GAME_BYTES,
    )


def _own(campaign: Campaign | None) -> Game | None:
    """The open campaign's game, if a file can replace it."""
    game = campaign.rules() if campaign else None
    return game if game and is_all_in_its_file(type(game)) else None


def show(fields: Fields) -> Shown:
    """With no fields but `base`, the others are read from that."""
    shown = Shown(str(dict(fields).get("base", "")).replace("\r\n", "\n"))
    draft = None
    try:
        raw = read_raw(shown.text)
        with suppress(Refusal):  # reading the game says what is wrong
            draft = game_draft.in_the_file(raw)
        if draft and text(fields, "rolled"):
            draft = game_draft.in_the_form(fields)
            shown.text, shown.left_out = _written(draft, raw, shown.text)
        if draft:
            shown.fields = _fields(draft, raw)
        game = read_game(shown.text)()
    except Refusal as refusal:
        spot = game_draft.spot_of(refusal, draft) if draft else None
        shown.mistake = Mistake(printable(str(refusal)), printable(refusal.problem), spot)
    else:
        shown.id = game.info.id
        shown.kept = list(game_draft.extras(read_raw(shown.text)))
        shown.trial = _trial(game, text(fields, "seed"))
    return shown


def _written(draft: Draft, raw: Raw, base: str) -> tuple[str, list[str]]:
    from guiser.tomledit import rewritten  # TOML Kit is slow to load, and a browser has yet to fetch it

    wanted, left_out = game_draft.applied(draft, raw)
    return base if wanted == raw else rewritten(base, wanted), left_out


def _fields(draft: Draft, raw: Raw) -> str:
    extras = game_draft.extras(raw)
    blank = game_draft.OutcomeRow()
    return render("game_fields.html", draft=draft, extras=extras, results=game_draft.RESULTS, blank=blank)


def _trial(game: FileGame, seed: str) -> str:
    """Dice that are too big for odds can still be rolled, so a refusal here is no mistake in the file."""
    questions: dict[str, Callable[[], object]] = {
        "sample": lambda: trial.sample(game, Random(seed)),
        "chances": lambda: trial.chances(game),
        "table": lambda: table_of(game),
    }
    answers: dict[str, object] = dict.fromkeys(questions)
    troubles = []
    for name, ask in questions.items():
        try:
            answers[name] = ask()
        except Refusal as refusal:
            troubles.append(printable(refusal.problem))
    return render(
        "game_trial.html",
        game=game,
        typical=trial.typical,
        named=[outcome.verdict.belief for outcome in game.usual.outcomes if outcome.verdict],
        working=working,
        dice=dice,
        troubles=list(dict.fromkeys(troubles)),
        **answers,
    )


def offer(file: Upload, campaign: Campaign | None, home: str = "./") -> str:
    """One with a mistake can only be opened in the maker, and one past the limit is refused."""
    with place(printable(file.name)):
        source = as_text(read_bytes(file, limits.TOML_BYTES))
        refuse_too_long(source)
    try:
        info, mistake = read_game(source).info, ""
    except Refusal as refusal:
        info, mistake = None, printable(str(refusal))
    values = {"name": printable(file.name), "source": source, "info": info, "mistake": mistake, "home": home}
    return render("game_offer.html", campaign=campaign, own=_own(campaign), **values)
