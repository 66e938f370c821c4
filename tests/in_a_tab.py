"""The browser edition, standing in for the server so that a sample of the screen's tests runs against both.

The test's folder is mirrored into the engine's, so that a test reads and changes its `Campaign` as usual.
"""

import base64
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import httpx

from guiser import Campaign
from guiser.store.copies import copies_in
from guiser.store.file import CampaignFile
from guiser.store.file_names import SUFFIX, campaigns_in
from guiser.web.pages.players import _mark
from guiser.web.site import PLAYER_DOOR

SITE = Path(__file__).parents[1] / "build" / "site"
SUB_PATH = "/some/sub-path/"
BETWEEN_TESTS = "between tests"  # the campaign that is open while the last test's are deleted
STARTING = 180_000  # milliseconds, on a busy machine

# Both editions have the same pages, so these are enough: each kind of page, and each way of talking to the server.
SAMPLE = {
    "test_accessibility": ["test_the_gms_pages"],  # every page in the bar, and every dialog
    "test_browser": [
        "test_a_heist_from_an_empty_folder",  # forms: the first page, the cast, the players, the board, a player's page
        "test_bad_input_is_shown_beside_its_field_and_typing_survives_news",  # a refusal, and the event stream
        "test_editing_the_cast_and_the_rules_and_playing_on",
    ],
    "test_campaigns": [
        "test_the_demo_leaves_a_real_campaign_alone_in_its_folder",
        "test_a_backup_past_the_request_limit_is_restored",  # a large upload
        "test_a_campaign_is_renamed_deleted_and_got_back",
        "test_an_automatic_copy_brings_back_a_damaged_campaign",
    ],
    "test_correcting": ["test_a_stat_is_amended_and_an_entry_dropped_from_the_log"],
    "test_game_maker": [
        "test_a_game_is_made_from_the_first_page_and_played",  # libraries that come late, a draft, and a saved file
        "test_a_dropped_game_is_offered_as_a_new_version",
    ],
    "test_importing": [
        "test_importing_again_shows_what_differs",  # a paste, and a download
        "test_the_palette_opens_the_same_dialog_and_another_games_file_can_be_admitted",  # an upload
    ],
    "test_planner": [
        "test_every_key_of_a_plan_file_has_a_field",  # a download from the server
        "test_a_second_window_follows_a_run_of_edits",  # the event stream, in two tabs
    ],
    "test_players_page": ["test_it_holds_only_the_code_that_the_gm_opened"],
    "test_scene": [
        "test_so_do_five_of_the_keyboard_alone",  # the first minute
        "test_each_pair_shows_its_odds_and_why_and_the_scene_is_shared_and_kept",  # what is kept outside the log
    ],
}

# Playwright would click a page in a frame before its scripts have run.
NO_CLICKS_YET = """
const sheet = new CSSStyleSheet();
sheet.replaceSync("* { pointer-events: none }");
document.adoptedStyleSheets.push(sheet);
addEventListener("load", () => sheet.replaceSync(""));
"""

current = None


class Host(SimpleHTTPRequestHandler):
    """A plain web host, with the site under a sub-path."""

    def do_GET(self):
        self.server.asked.append(self.path)
        if not self.path.startswith(SUB_PATH):
            return self.send_error(404)
        self.path = self.path.removeprefix(SUB_PATH[:-1])
        del self.headers["If-Modified-Since"]  # too coarse for a release that is replaced within the second
        return super().do_GET()

    def log_message(self, *_):
        pass


@contextmanager
def hosting(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Host, directory=folder)) as host:
        host.asked = []
        host.address = f"http://127.0.0.1:{host.server_port}{SUB_PATH}"
        threading.Thread(target=host.serve_forever, args=(0.05,)).start()
        try:
            yield host
        finally:
            host.shutdown()


class Framed:
    """A tab of the site, answering as if the page in its frame were the whole tab."""

    def __init__(self, tab):
        self.tab = tab

    def __getattr__(self, name):
        if name == "locator" or name.startswith("get_by_"):  # these must outlive a reload
            return getattr(self.tab.frame_locator("iframe:last-of-type"), name)
        frame = self.tab.frame("seat") or self.tab.frame("screen")
        return getattr(frame if frame and hasattr(frame, name) else self.tab, name)

    def on(self, event, listener):
        def hear(said):
            if event != "console" or "Autofocus processing" not in said.text:  # the frame's own script does it
                listener(said)

        self.tab.on(event, hear)

    def goto(self, link):
        self.tab.goto(link)
        if link != "about:blank":
            self.wait()

    def reload(self):
        self.tab.reload()
        self.wait()

    def wait(self):
        ended = self.tab.locator("iframe:visible, #step:has-text('could not')")
        said = ended.text_content(timeout=STARTING)
        assert not said


class Engine:
    """A browser profile, and the tab that runs Guiser for all the others."""

    def __init__(self, browser, address):
        self.browser = browser
        self.address = address
        self.context = browser.new_context()
        self.context.add_init_script(NO_CLICKS_YET)
        self.tab = self.context.new_page()
        Framed(self.tab).goto(address)
        self.tab.evaluate("document.getElementById('screen').remove()")
        [self.worker] = self.tab.workers
        self.numbers = count()

    def state(self):
        return self.tab.evaluate("async () => (await fetch('stored/state')).json()")

    def home(self):
        return self.state()["home"]

    def post(self, route, **fields):
        send = "async ([url, fields]) => (await fetch(url, {method: 'POST', body: new URLSearchParams(fields)})).json()"
        return self.tab.evaluate(send, [self.home() + route, fields])

    def answer(self, request):
        send = """async ([url, options]) => {
            const response = await fetch(url, options);
            return [response.status, await response.text()];
        }"""
        options = {"method": request.method, "headers": dict(request.headers), "body": request.read().decode() or None}
        status, text = self.tab.evaluate(send, [str(request.url), options])
        return httpx.Response(status, text=text)

    def files(self):
        found = self.worker.evaluate(
            """() => pyodide.FS.readdir("/campaigns").filter((name) => name.endsWith(".guiser"))
                .map((name) => [name, pyodide.FS.readFile(name).toBase64()])"""
        )
        return {name: base64.b64decode(data) for name, data in found if not name.startswith(BETWEEN_TESTS)}

    def write(self, files):
        """All at once, so that the watcher never sees only some."""
        write = """(files) => files.forEach(([name, data]) => {
            pyodide.FS.mkdirTree(`/campaigns/${name}`.replace(/[^/]*$/, ""));
            pyodide.FS.writeFile(name, Uint8Array.fromBase64(data));
        })"""
        self.worker.evaluate(write, [[name, base64.b64encode(data).decode()] for name, data in files.items()])
        self.post("campaigns/destroy")  # of nothing: any request wakes the watcher

    def clear(self):
        self.tab.evaluate("localStorage.clear()")
        self.post("campaigns/start", system="basis")
        self.post("campaigns/rename", file=self.state()["file"], name=f"{BETWEEN_TESTS} {next(self.numbers)}")
        self.delete(lambda name: not name.startswith(BETWEEN_TESTS))

    def delete(self, is_unwanted):
        names = self.worker.evaluate("pyodide.FS.readdir('/campaigns')")
        unwanted = [name for name in names if name.endswith(SUFFIX) and is_unwanted(name)]
        self.worker.evaluate("(names) => names.forEach((name) => pyodide.FS.unlink(name))", unwanted)


class StandIn:
    def __init__(self, engine, folder):
        self.engine = engine
        self.folder = folder
        self.mirrored = None  # each file, as both sides last had it
        self.depth = 0
        self.tabs = []
        self.own_engine = None

    def launch(self, *options):
        """As `guiser serve` does, it opens the campaign that `-c` names, or else the only one."""
        paths = [(self.folder / options[1]).with_suffix(SUFFIX)] if options else campaigns_in(self.folder)
        path = paths[0] if len(paths) == 1 else None
        if path:
            self.open(path)
        else:  # an engine cannot go back to having no campaign open
            self.engine = self.own_engine = Engine(self.engine.browser, self.engine.address)
            self.mirrored = {}
            self.push()
        return {"gm_url": self.origin + self.engine.home(), "players": self.links(path) if path else {}}

    def serve(self, campaign):
        self.launch(*(["-c", campaign.path] if campaign else []))
        client = httpx.Client(base_url=self.origin, transport=httpx.MockTransport(self.engine.answer))
        client.gm = self.engine.home()
        client.site = SimpleNamespace(
            origin=self.origin,
            gm_key=client.gm.split("/")[-2],
            links=lambda: self.links(campaign.path),
            revoke=partial(self.revoke, campaign.path),
        )
        return client

    def revoke(self, path, link):
        [mark] = (_mark(player, link) for player, theirs in self.links(path).items() if theirs == link)
        self.engine.post("do/revoke", seat=mark)

    @property
    def origin(self):
        return self.engine.address.removesuffix(SUB_PATH)

    def open(self, path):
        if self.mirrored is None:
            self.engine.clear()
            self.mirrored = {}
        self.push()
        assert "next" in self.engine.post("campaigns/open", file=path.name)
        self.engine.delete(lambda name: name.startswith(BETWEEN_TESTS))

    def links(self, path):
        self.engine.tab.evaluate("(url) => fetch(url).then((page) => page.text())", self.engine.home() + "players")
        keys = Campaign(path).doors.keys(PLAYER_DOOR)
        return {player: f"{self.engine.address}p/{key}/" for key, player in keys.items()}

    def new_page(self, size):
        self.tabs.append(self.engine.context.new_page())
        self.tabs[-1].set_viewport_size(size)
        return Framed(self.tabs[-1])

    def pull(self):
        for name, data in self.engine.files().items():
            if data != self.mirrored.get(name):
                self.mirrored[name] = data
                (self.folder / name).write_bytes(data)

    def push(self):
        paths = [*campaigns_in(self.folder), *(copy.path for copy in copies_in(self.folder))]
        files = {path.relative_to(self.folder).as_posix(): path.read_bytes() for path in paths}
        changed = {name: data for name, data in files.items() if data != self.mirrored.get(name)}
        if changed:
            self.mirrored |= changed
            self.engine.write(changed)

    @contextmanager
    def in_step(self):
        outermost = self.mirrored is not None and not self.depth
        if outermost:
            self.pull()
        self.depth += 1
        try:
            yield
        finally:
            self.depth -= 1
        if outermost:
            self.push()


@contextmanager
def standing_in(engine, shell):
    from playwright.sync_api import Locator

    stand_in = StandIn(engine, shell.folder)
    transaction = CampaignFile._transaction

    @contextmanager
    def mirrored_transaction(*arguments):
        with stand_in.in_step(), transaction(*arguments) as db:
            yield db

    with (
        patch(f"{__name__}.current", stand_in),
        patch.object(CampaignFile, "_transaction", mirrored_transaction),
        patch.object(CampaignFile, "open", stand_in.in_step()(CampaignFile.open)),
        patch.object(Locator, "tap", Locator.click),  # a player shares the GM's device, which has no touch screen
        patch.object(shell, "run", stand_in.in_step()(shell.run)),
    ):
        yield
    for tab in stand_in.tabs:
        tab.close()
    if stand_in.own_engine:
        stand_in.own_engine.context.close()
