"""The routes of the Campaigns page. They alone answer to the link of a campaign that has been put away."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated
from urllib.parse import urlencode

from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from guiser.errors import Refusal
from guiser.web.folder import UPLOAD_FOLDER
from guiser.web.forms.fields import text, texts
from guiser.web.pages import campaigns
from guiser.web.pages.render import render
from guiser.web.routes.answers import TheFields, TheSite, refused
from guiser.web.routes.router import Depends, Router, blocking
from guiser.web.site import Site

router = Router(prefix="/gm/{key}/campaigns")

UPLOAD = "campaigns/upload"  # the one route that takes more than the usual limit


async def _running(request: Request) -> Site:
    """The site itself, where other routes get it as it stood when the request came."""
    site: Site = request.app.state.site
    return site


Running = Annotated[Site, Depends(_running)]


def _back_to_the_page(site: Site) -> dict[str, str]:
    """Each form's answer says where to go next."""
    return {"next": f"{site.home}campaigns"}


def _after_restoring(site: Site) -> dict[str, str]:
    """To its board, unless the same campaign was here already."""
    other = site.folder.other_self(site.campaign.path)
    return {"next": f"{site.home}campaigns?{urlencode({'instead_of': other})}" if other else site.home}


@router.get("")
def page(site: TheSite, instead_of: str = "") -> str:
    return campaigns.page(site.folder, site.found, site.home, instead_of)


@router.get("/current")
def current(site: TheSite) -> Response:
    return RedirectResponse(site.home, 303)


@router.post("/own")
def open_own(key: str, running: Running, site: TheSite) -> object:
    """The campaign whose link this is."""
    path = site.campaign_of(key) if site.was_gm(key) else None
    home = running.switch(lambda: site.folder.open(site.folder.file_of(path))) if path else site.home
    return {"next": home}


@router.post("/maker")
def to_the_maker(site: TheSite) -> object:
    """A form and not a link, so that the browser edition can take the press before Python has loaded."""
    return {"next": f"{site.home}maker"}


@router.post("/look")
def look_at_file(site: TheSite, fields: TheFields) -> object:
    return {"offer": campaigns.offer(fields, site.found, site.home)}


@router.post("/rename")
def rename(running: Running, fields: TheFields) -> object:
    running.rename(text(fields, "file"), text(fields, "name"))
    return _back_to_the_page(running)


@router.post("/delete")
def delete(running: Running, fields: TheFields) -> object:
    running.delete(text(fields, "file"))
    return _back_to_the_page(running)


@router.post("/get-back")
def get_back(running: Running, fields: TheFields) -> object:
    running.get_back(text(fields, "file"))
    return _back_to_the_page(running)


@router.post("/destroy")
def destroy(site: TheSite, fields: TheFields) -> object:
    site.folder.destroy(texts(fields, "files"))
    return _back_to_the_page(site)


@router.post("/replace")
def replace(running: Running, fields: TheFields) -> object:
    running.replace(text(fields, "file"), text(fields, "by"))
    return {"next": running.home}


@router.post("/dismiss")
def dismiss_alerts(site: TheSite) -> object:
    site.campaign.alerts(clear=True)
    return {}


@router.post("/upload")
async def upload(request: Request, running: Running, site: TheSite, called: str = "") -> object:
    """The body is the backup. It goes straight to the campaigns' own disk, since it may not fit in memory."""
    try:
        with TemporaryDirectory(prefix=UPLOAD_FOLDER, dir=site.folder.path) as spool:
            backup = Path(spool, "backup")
            with backup.open("wb") as file:
                async for piece in request.stream():
                    await blocking(request, file.write, piece)
            await blocking(request, running.switch, lambda: campaigns.upload(site.folder, backup, called))
    except ClientDisconnect as error:
        raise Refusal("The backup did not all arrive. Try again.", "backup") from error
    except OSError as error:
        raise Refusal(f"The backup could not be saved in this folder: {error.strerror}.", "backup") from error
    return await blocking(request, _after_restoring, running.pinned())


@router.post("/{name}")
def form(name: str, running: Running, site: TheSite, fields: TheFields) -> object:
    if name not in campaigns.FORMS:
        return None
    home = running.switch(lambda: campaigns.FORMS[name](site.folder, fields))
    if name == "recover" and site.found:  # the campaign that was left, whose alert has now been acted on
        site.found.alerts(clear=True)
    return _after_restoring(running.pinned()) if name == "restore" else {"next": home}


def turned_away(request: Request, site: Site, key: str) -> Response:
    """The answer to any other request under a former link."""
    path = site.campaign_of(key)
    is_deleted = bool(path and site.folder.is_deleted(path))
    if "text/html" not in request.headers.get("accept", ""):
        why = "This campaign has been deleted" if is_deleted else "Another campaign has been opened"
        return refused(request, 404, f"{why}, so this was not done. Reload the page.")
    if not path:
        return RedirectResponse(site.home, 303)
    # It names no campaign, since that tab may be facing the table.
    return HTMLResponse(render("put_away.html", is_deleted=is_deleted, one_is_open=bool(site.found)), 404)
