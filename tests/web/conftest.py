import asyncio
import json
import shutil
import subprocess
import sys
import threading
from contextlib import ExitStack, contextmanager

import httpx
import in_a_tab
import meddling
import pytest
import uvicorn

from guiser.web.server import listen, make_app
from guiser.web.site import Site

REFUSED = "status of 422"  # the browser logs every refusal


def pytest_generate_tests(metafunc):
    """The tests in the sample run against both editions. One that has been renamed is an error, and not left out."""
    sample = [getattr(metafunc.module, name) for name in in_a_tab.SAMPLE.get(metafunc.definition.path.stem, [])]
    if metafunc.function in sample:
        metafunc.parametrize("edition", ["installed", "in_a_tab"], indirect=True)


@pytest.fixture(autouse=True)
def edition(request):
    """In the browser edition, `launch`, `serve` and `visit` lead to the built site."""
    if getattr(request, "param", "installed") == "installed":
        yield "installed"
        return
    engine = request.getfixturevalue("engine")
    with in_a_tab.standing_in(engine, request.getfixturevalue("guiser")):
        yield "in_a_tab"


@pytest.fixture(scope="session")
def built_site(need):
    need((in_a_tab.SITE / "service-worker.js").exists(), "the browser edition: run `make site`")
    return in_a_tab.SITE


@pytest.fixture(scope="module")
def engine(browser, built_site):
    """A module's tests share one start of Pyodide."""
    with in_a_tab.hosting(built_site) as host:
        yield in_a_tab.Engine(browser, host.address)


class PromptServer(uvicorn.Server):
    """Uvicorn's own takes a fifth of a second to stop, which is longer than most tests take."""

    def __init__(self, site):
        super().__init__(uvicorn.Config(make_app(site), log_level="warning"))
        self.done = threading.Event()

    async def main_loop(self):
        await self.on_tick(0)  # it sets the usual headers
        await asyncio.to_thread(self.done.wait)

    async def shutdown(self, sockets=None):
        for server in self.servers:
            server.close()
        while self.server_state.connections or self.server_state.tasks:
            for connection in list(self.server_state.connections):
                connection.shutdown()
            await asyncio.sleep(0.002)
        await self.lifespan.shutdown()


@contextmanager
def serving(campaign):
    """The real server on loopback, in a thread."""
    if in_a_tab.current:
        yield in_a_tab.current.serve(campaign)
        return
    listener, origin = listen(0, lan=False)
    site = Site(campaign, origin)
    server = PromptServer(site)
    thread = threading.Thread(target=server.run, args=([listener],))
    thread.start()
    try:
        # There is no TLS here, and loading certificates is slow.
        with httpx.Client(base_url=origin, trust_env=False, verify=False, timeout=20) as client:
            client.gm, client.site = f"/gm/{site.gm_key}/", site
            yield client
    finally:
        site.closing = True
        server.done.set()
        thread.join()


@pytest.fixture(scope="session")
def serve():
    return serving


@pytest.fixture
def web(nun):
    with serving(nun) as client:
        yield client


@pytest.fixture
def launch(guiser):
    """Starts the real command, and gives the process and the links that it printed."""
    with ExitStack() as stack:

        def start(*options, within=()):
            if in_a_tab.current:
                return None, in_a_tab.current.launch(*options)
            words = [*within, sys.executable, "-m", "guiser", "serve", "--json", "--port", "0", *options]
            process = stack.enter_context(
                subprocess.Popen(words, cwd=guiser.folder, env=guiser.env, stdout=subprocess.PIPE)
            )
            stack.callback(process.kill)
            return process, json.loads(process.stdout.readline())

        yield start


@pytest.fixture(scope="module")
def browser(need):
    chromium = need(shutil.which("chromium"), "chromium on the path")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])


@pytest.fixture
def visit(browser, request, monkeypatch):
    """Opens a link on a device of its own, running `scripts` before each page's own.

    Whatever reaches the console fails the test, unless it is expected.
    """
    from on_screen import idle

    contexts, errors = [], []
    sluggish = request.config.getoption("--sluggish")
    if sluggish:
        meddling.slow_presses(monkeypatch)

    def open_page(link=None, *, phone=False, expected=(), scripts=()):
        size = {"width": 390, "height": 844} if phone else {"width": 1366, "height": 850}
        if in_a_tab.current:
            page = in_a_tab.current.new_page(size)
        else:
            contexts.append(browser.new_context(viewport=size, has_touch=phone))
            page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda said: any(text in said.text for text in expected) or errors.append(said.text))
        for script in [meddling.SLOW_REQUESTS, *scripts] if sluggish else scripts:
            page.add_init_script(script)
        if link:
            page.goto(link)
            if page.locator("#nav, .seat").count():
                idle(page)
        return page

    yield open_page
    seen = list(errors)
    for context in contexts:
        context.close()
    assert seen == []


@pytest.fixture
def board(visit):
    """Opens a campaign's board, or another of the GM's pages. Each call is another device."""
    with ExitStack() as stack:
        servers = {}

        def open_board(campaign, page="", **how):
            if campaign.path not in servers:
                servers[campaign.path] = stack.enter_context(serving(campaign))
            web = servers[campaign.path]
            gm = visit(f"{web.site.origin}{web.gm}{page}", expected=[REFUSED], **how)
            stack.callback(gm.close)
            return gm

        yield open_board
