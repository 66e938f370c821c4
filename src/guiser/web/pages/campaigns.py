"""The Campaigns page, and those of its forms that give a campaign to open."""

import re
from collections.abc import Callable
from pathlib import Path

from guiser import Campaign, systems
from guiser.campaign.model.rulebooks import game_from
from guiser.errors import Refusal
from guiser.files import Upload
from guiser.store import kinship
from guiser.store.file_names import DEMO
from guiser.text import quote
from guiser.web.folder import Folder
from guiser.web.forms.fields import Fields, text
from guiser.web.pages import game_maker, imports
from guiser.web.pages.render import render

_AROUND_A_NAME = re.compile(r"^GM SECRETS - |( backup)?( ?\(\d+\))*\.\w+$")  # as Guiser and browsers name downloads


def page(folder: Folder, campaign: Campaign | None = None, home: str = "./", instead_of: str = "") -> str:
    """`campaign` is the one that is open, and `home` its board. `instead_of` is one that it may be asked to replace."""
    campaigns = folder.campaigns()
    current = folder.file_of(campaign.path) if campaign else None
    has_demo = any(Path(listed.file).name == DEMO for listed in campaigns)
    other = next((listed for listed in campaigns if listed.file == instead_of != current), None)
    return render(
        "campaigns.html",
        campaigns=campaigns,
        campaign=campaign,
        current=current,
        home=home,
        other=other,
        kinship=campaign and other and kinship.compare(campaign.path, folder.find(other.file)),
        deleted=folder.deleted(),
        copies=folder.copies(),
        games=[game.info for game in systems.working()],
        offers_demo=folder.make_demo and not has_demo,
    )


def welcome() -> str:
    """What a first visit shows, for the browser edition to show before Python has loaded."""
    games = [systems.load(system).info for system in systems.BUILT_IN]
    return render("welcome.html", games=games, offers_demo=True, campaigns=[], deleted=[], copies={})


def start(folder: Folder, fields: Fields) -> Campaign:
    """Of the game with that id, or of the one whose file is sent."""
    sent = dict(fields).get("source")
    source = sent if isinstance(sent, Upload) else text(fields, "system")
    short_title = re.split(r",|:| \(", game_from(source).info.title)[0]
    return Campaign.create(folder.free(f"{short_title} campaign"), source)


def offer(fields: Fields, campaign: Campaign | None, home: str) -> str | None:
    """What can be done with a file that is opened here, if it is a game."""
    file = dict(fields).get("file")
    if isinstance(file, Upload) and imports.kind_of(file) == "game":
        return game_maker.offer(file, campaign, home)
    return None


def upload(folder: Folder, backup: Path, called: str) -> Campaign:
    """`called` is the name of the GM's own file."""
    return folder.restore(backup, quote(called), folder.free(_AROUND_A_NAME.sub("", called)))


def restore(folder: Folder, fields: Fields) -> Campaign:
    """From one of the automatic copies."""
    copy = folder.copies().get(text(fields, "copy"))
    if copy is None:
        raise Refusal("Choose a copy to restore.", "copy")
    return folder.restore(copy.path, f"The copy of {copy.campaign}", folder.free(f"{copy.campaign} restored"))


def recover(folder: Folder, fields: Fields) -> Campaign:
    """As a hint says: from a ledger, or from the campaign's own damaged file."""
    source = folder.restorable(text(fields, "file"))
    return folder.restore(source, source.name, folder.unused(Path(text(fields, "name")).name))


FORMS: dict[str, Callable[[Folder, Fields], Campaign]] = {
    "open": lambda folder, fields: folder.open(text(fields, "file")),
    "start": start,
    "demo": lambda folder, fields: folder.demo(),
    "restore": restore,
    "recover": recover,
}
