"""A player's page. These routes reach the campaign through a `Seat` and nothing else."""

from collections.abc import Iterator
from typing import Annotated

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from guiser.campaign.declarations.command import read_arguments
from guiser.campaign.seat import Seat
from guiser.errors import discreet
from guiser.player import View
from guiser.web.forms.fields import text
from guiser.web.pages.render import render
from guiser.web.routes.answers import JsonBody, TheFields, TheSite
from guiser.web.routes.api import Asking, Studying
from guiser.web.routes.router import Depends, Query, Router
from guiser.web.routes.streams import Live

router = Router(prefix="/p/{key}")

MESSAGES = 30  # on the page, until older ones are asked for
NO_SEAT = (
    "This link opens nothing just now. The GM may have another campaign open, or may have revoked it. "
    "If this page does not come back, ask the GM for your code."
)


def _seat(key: str, site: TheSite) -> Iterator[Seat]:
    with discreet():
        player = site.player_with(key)
        if not player:
            raise HTTPException(404, NO_SEAT)
        yield site.campaign.seat(player)


TheSeat = Annotated[Seat, Depends(_seat)]
Last = Annotated[int, Query(ge=1, le=10**9)]


def _shown(seat: Seat, last: int) -> dict[str, object]:
    """The newest messages, and how many to ask for to see older ones."""
    view = seat.view(last + 1)
    has_older = len(view.notices) > last
    return {"view": view, "messages": view.notices[::-1][:last], "more": last * 2 if has_older else None}


@router.get("/")
def home(seat: TheSeat, last: Last = MESSAGES) -> str:
    return render("player.html", **_shown(seat, last))


@router.get("/events")
def events(key: str, request: Request, site: TheSite, seat: TheSeat, last: Last = MESSAGES) -> Response:
    """It stirs only for this player's own notices, so even its timing tells nothing."""
    live: Live = request.app.state.live

    def say() -> str | None:
        shown = _shown(seat, last)  # before the key is checked, so that nothing from after a revocation is sent
        return render("seat.html", **shown) if site.player_with(key) == seat.id else None

    return live.stream(site, lambda pulse: (pulse.keys.get(key), pulse.notices.get(seat.id or 0), pulse.alerts), say)


# The page's own forms. What came of them arrives by the stream.


@router.post("/do/press/{offer}")
def press_button(offer: int, seat: TheSeat, fields: TheFields) -> object:
    total = text(fields, "total")
    seat.press(offer, total and total + text(fields, "natural"))
    return {}


@router.post("/do/ask")
def ask_form(seat: TheSeat, fields: TheFields) -> object:
    seat.ask(text(fields, "character"), text(fields, "persona"), text(fields, "note"))
    return {}


@router.post("/do/study")
def study_form(seat: TheSeat, fields: TheFields) -> object:
    seat.study(text(fields, "character"), text(fields, "whom"))
    return {}


# For programs, which are given the whole view.


@router.get("/api/view")
def view(seat: TheSeat) -> View:
    return seat.view()


@router.post("/api/press/{offer}")
def press(offer: int, seat: TheSeat, total: str | None = None) -> View:
    seat.press(offer, total)
    return seat.view()


@router.post("/api/ask")
def ask(seat: TheSeat, given: JsonBody) -> View:
    seat.ask(**read_arguments(given, Asking))
    return seat.view()


@router.post("/api/study")
def study(seat: TheSeat, given: JsonBody) -> View:
    seat.study(**read_arguments(given, Studying))
    return seat.view()
