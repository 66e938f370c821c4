"""Every route, as one application. It knows nothing of sockets, so a server or a browser tab can run it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from http import HTTPStatus
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from guiser.errors import Refusal
from guiser.web.pages import manual
from guiser.web.pages.render import render
from guiser.web.routes import api, campaigns, gm, player
from guiser.web.routes.answers import refused
from guiser.web.routes.guard import Guard
from guiser.web.routes.router import Router, Runner
from guiser.web.routes.streams import POLL, Live
from guiser.web.site import Site

keyless = Router()
keyless.get("/openapi.json")(api.describe)
keyless.get("/players")(lambda: render("return.html"))

# Python's own table comes from the Windows registry, where .js may be text/plain. A browser will not run that.
TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
FILES = {file.name: file for file in Path(__file__).with_name("static").iterdir() if file.suffix in TYPES}


@keyless.get("/static/{name}")
def static(name: str) -> Response | None:
    file = FILES.get(name)
    return Response(file.read_bytes(), media_type=TYPES[file.suffix]) if file else None


MANUAL_TYPES = {".html": "text/html", ".json": "application/json", ".png": "image/png"}


@keyless.get("/manual")
@keyless.get("/manual/{name:path}")
def manual_file(name: str = "") -> Response | None:
    if not name:
        return RedirectResponse(f"/manual/{manual.HOME}")
    make = manual.files().get(name)
    return Response(make(), media_type=MANUAL_TYPES[Path(name).suffix]) if make else None


def make_app(site: Site, poll: float = POLL, run: Runner = run_in_threadpool) -> Starlette:
    live = Live(site, poll, run)

    @asynccontextmanager
    async def watching(app: Starlette) -> AsyncIterator[None]:
        tasks = [asyncio.create_task(live.watch()), asyncio.create_task(live.keep_ready())]
        yield
        for task in tasks:
            task.cancel()

    app = Starlette(routes=keyless.routes, lifespan=watching)
    app.router.redirect_slashes = False
    app.state.site = site
    app.state.live = live
    app.state.run = run
    for module in (api, campaigns, gm, player):
        app.routes.extend(module.router.routes)
    app.add_middleware(Guard, site=site)
    app.add_exception_handler(Refusal, _refusal)
    app.add_exception_handler(HTTPException, _no_such_thing)
    return app


async def _refusal(request: Request, error: Exception) -> Response:
    assert isinstance(error, Refusal)
    return refused(request, 422, error)


async def _no_such_thing(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    unexplained = error.detail == HTTPStatus.NOT_FOUND.phrase
    message = "There is no such page. Use the link as it was given." if unexplained else error.detail
    return refused(request, error.status_code, message)
