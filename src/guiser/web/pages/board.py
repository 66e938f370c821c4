"""The board's page: the scene, the latest result, what is waiting, and who believes what."""

from functools import lru_cache

from markupsafe import Markup
from msgspec import Struct
from msgspec.structs import replace

from guiser import Campaign
from guiser.campaign.dispatch import is_press
from guiser.campaign.queries.overview import Overview
from guiser.campaign.reports import Entry
from guiser.text import fold
from guiser.web.forms.ids import Ids
from guiser.web.pages import scene
from guiser.web.pages.frame import Frame
from guiser.web.pages.grid import Column, GridRow, Looking, Tally, board, own_game_first
from guiser.web.pages.render import render


class Showing(Struct, frozen=True):
    """What a page that is already open says of itself."""

    after: int | None = None  # every press up to this entry has been seen
    seen: tuple[int, ...] = ()  # and these later ones


EVERYTHING = Looking()
NOTHING_YET = Showing()


def page(campaign: Campaign, looking: Looking = EVERYTHING, showing: Showing = NOTHING_YET) -> str:
    frame = Frame(campaign)
    overview = frame.overview
    ids = Ids(overview.named)
    opened = tuple(group for group in overview.status.groups if ids.cast(group) in looking.opened)
    status = overview.status
    dressed = {wearer.wearer: own_game_first(wearer, status.system) for wearer in status.wearers if wearer.disguises}
    is_new = showing.after is None  # a page that is open has the palette, and asks for the scene by itself
    personas = set(map(fold, overview.named.personas.values()))
    return frame.around(
        "board",
        status=status,
        board=board(overview, replace(looking, opened=opened)),
        looking=looking,
        cells=_cells,
        last=overview.last.number,
        presses=_unseen_presses(campaign, overview, showing),
        may_push=overview.may_push,
        is_new=is_new,
        scene=Markup(scene.html(campaign, campaign.scene(), [], with_odds=False)) if is_new else "",
        dressed=dressed,
        in_wardrobe=lambda name: fold(name) in personas,
        as_last_worn=campaign.as_last_worn,
    )


def _unseen_presses(campaign: Campaign, overview: Overview, showing: Showing) -> list[Entry]:
    if showing.after is None or showing.after >= overview.last.number:
        return []
    entries = campaign.by_players(showing.after)
    return [entry for entry in entries if is_press(entry) and entry.number not in showing.seen]


def _cells(row: GridRow, columns: list[Column]) -> Markup:
    return Markup("".join(_cell(row.tally(column), row.size > 0, column.persona.mask) for column in columns))


@lru_cache(maxsize=4096)
def _cell(tally: Tally, is_group: bool, mask: bool) -> str:
    """A large board has hundreds of cells, and a roll changes few of them."""
    return render("cell.html", tally=tally, is_group=is_group, mask=mask)
