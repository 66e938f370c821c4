import base64
import mimetypes
import re
import signal
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from urllib.parse import unquote, urlsplit

import httpx
import pytest
from openapi_spec_validator import validate

from guiser import systems
from guiser.conformance.table import table

PAGES = ["", "cast", "planner", "log", "rules", "players"]


@pytest.mark.parametrize("system", systems.BUILT_IN)
def test_every_page_is_built_for_every_game_from_nothing_outside(system, tmp_path, serve):
    campaign = table(system, tmp_path / "c.guiser", None)
    campaign.don("Spy", "Nun")
    campaign.meet("Spy", "gate")
    with serve(campaign) as web:
        cell = f"chosen?wearer=Spy&observer=Guard 1&persona=Nun&system={system}"
        pages = [web.get(web.gm + page) for page in [*PAGES, cell, "character?name=Spy"]]
    assert {page.status_code for page in pages} == {200}
    assert all(
        f'"{name}"' in pages[0].text or f':{name}"' in pages[0].text for name in campaign.rules().modifiers("meet")
    )
    assert not [
        url for page in pages for url in re.findall(r'(?:src|href)="(\w+:[^"]+)', page.text) if "127.0.0.1" not in url
    ]


def test_without_the_gms_key_no_route_gives_anything(web, nun):
    sams = urlsplit(web.site.links()["Sam"]).path.split("/")[2]
    paths = [
        *PAGES,
        "export?as=json",
        "events",
        "players/events",
        "players/code",
        "chosen",
        "entry",
        "form/meet",
        "preview/amend",
        "ask/status",
        "character",
        "do/undo",
        "do/odds",
        "do/revoke",
        "api/status",
        "api/undo",
    ]
    for key in ("x", sams, web.site.gm_key[:-1], "é"):
        answers = [web.request(verb, f"/gm/{key}/{path}") for path in paths for verb in ("GET", "POST")]
        assert {answer.status_code for answer in answers} == {404}
    assert {web.get(path).status_code for path in ("/", "/gm", "/docs", f"/p/{web.site.gm_key}/", "/p/x/api/view")} == {
        404
    }
    assert len(nun.log()) == 4


@pytest.mark.parametrize(
    "headers",
    [{"Host": "other.example"}, {"Host": "127.0.0.1.other.example"}, {"Origin": "http://other.example"},
     {"Origin": "null"}, {"Origin": "http://127.0.0.1:1"},
     {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "no-cors"}],
)  # fmt: skip
def test_other_sites_are_refused(web, nun, headers):
    assert web.post(web.gm + "api/undo", headers=headers).status_code == 403
    assert web.get(web.gm, headers=headers).status_code == 403
    assert len(nun.log()) == 4


def test_the_content_security_policy_is_strict(web):
    policy = web.get(web.gm).headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy


def test_static_files_have_their_types_whatever_the_computer_says(web, monkeypatch):
    right = {"js": "text/javascript; charset=utf-8", "css": "text/css; charset=utf-8", "svg": "image/svg+xml"}
    mimetypes.init()
    for suffix in right:
        monkeypatch.setitem(mimetypes.types_map, f".{suffix}", "text/plain")
    assert mimetypes.guess_type("gm.js")[0] == "text/plain"
    for file in (files("guiser.web") / "static").iterdir():
        assert web.get(f"/static/{file.name}").headers["content-type"] == right[file.name.split(".")[-1]]
    assert web.get("/static/missing.js").status_code == 404


@pytest.mark.parametrize(("page", "form"), [("log", "md"), ("log", "json"), ("cast", "csv")])
def test_a_file_that_holds_secrets_says_so_on_its_button_and_in_its_name(web, page, form):
    [label] = re.findall(f'href="export\\?as={form}" download>([^<]+)', web.get(web.gm + page).text)
    assert "with all secrets" in label
    for query in (f"as={form}", "as=json&player=Sam"):
        assert "''GM SECRETS - " in unquote(web.get(f"{web.gm}export?{query}").headers["content-disposition"])


def test_a_players_recap_is_named_for_them(web, nun):
    assert "export?as=md&amp;player=Sam" in web.get(web.gm + "log").text
    saved = web.get(web.gm + "export?as=md&player=Sam")
    assert unquote(saved.headers["content-disposition"]).endswith(f"''{nun.path.stem} for Sam.md")


def test_request_size_is_limited_even_when_it_is_not_declared(web):
    ask = web.site.links()["Sam"] + "api/ask"
    assert web.post(ask, json={"note": "x" * 5000}).status_code == 413
    assert web.post(ask, content=iter([b" " * 5000]), headers={"Content-Type": "application/json"}).status_code == 413
    assert web.post(web.gm + "api/tell", content=iter([b" " * 30_000_001])).status_code == 413


def test_the_api_is_what_openapi_describes(web, nun):
    described = web.get("/openapi.json").json()
    validate(described)
    assert {"/gm/{key}/api/meet", "/gm/{key}/api/status", "/p/{key}/api/view"} <= described["paths"].keys()
    met = web.post(web.gm + "api/meet", json={"wearer": "Ann", "observers": ["Tom"], "dice": "90"}).json()
    assert met.keys() == described["components"]["schemas"]["Met"]["properties"].keys()
    for path in described["paths"]:
        if path.startswith("/gm/"):
            assert web.post(path.replace("{key}", web.site.gm_key), json={}).status_code in (200, 422), path


@pytest.mark.parametrize(
    ("name", "body", "field"),
    [("meet", b'{"wearer": "Ann"}', "observers"), ("meet", b'{"wearer": 3, "observers": "Tom"}', "wearer"),
     ("meet", b'{"wearer": "Ann", "observers": "Tom", "dice": "0"}', "dice"),
     ("meet", b"[", ""), ("meet", b"[" * 9999, ""),
     ("plan", b'{"source": "heist.toml"}', "source"), ("house_rules", b'{"file": "house.toml"}', "file"),
     ("log", b'{"last": -1}', "last")],
    ids=range(8),
)  # fmt: skip
def test_bad_requests_name_their_field_and_never_a_path(web, name, body, field):
    answer = web.post(f"{web.gm}api/{name}", content=body)
    assert answer.status_code == 422
    assert answer.json()["field"] == field


def test_files_travel_in_the_request(web, nun):
    file = {"name": "house.toml", "data": base64.b64encode(b"[rules]\ndoubt = 3").decode()}
    web.post(web.gm + "api/house_rules", json={"file": file}).raise_for_status()
    web.post(web.gm + "do/house_rules", files={"file": ("h.toml", b"[rules]\nfumble = 99")}).raise_for_status()
    assert nun.rules().house.settings == {"doubt": 3, "fumble": 99}


def test_taps_that_arrive_together_roll_once(web, nun):
    nun.offer("Sam", "meet", {"wearer": "Ann", "observers": "Tom", "again": True})
    press = f"{web.site.links()['Sam']}api/press/{nun.view('Sam').offers[0].number}"
    meeting = {"wearer": "Ann", "observers": "Tom", "again": "true"}
    with ThreadPoolExecutor(8) as pool:
        taps = [pool.submit(web.post, press) for _ in range(4)]
        taps += [
            pool.submit(web.post, web.gm + "do/meet", data=meeting, headers={"Idempotency-Key": "a"}) for _ in range(4)
        ]
    assert {tap.result().status_code for tap in taps} == {200}
    assert sorted(entry.command for entry in nun.log()[5:]) == ["meet", "press"]


def test_an_amendment_whose_answer_was_lost_is_done_once_and_says_so(nun, serve):
    form = {"number": "4", "mods": "+5 wig"}
    with serve(nun) as web:
        shown = web.post(web.gm + "preview/amend", data=form).json()["html"]
        form["previewed"] = re.search('name="previewed" value="(.*?)"', shown)[1]
        answers = [web.post(web.gm + "do/amend", data=form, headers={"Idempotency-Key": "a"}) for _ in range(2)]
    assert [answer.json()["number"] for answer in answers] == [5, 5]


def test_it_listens_on_loopback_unless_told_and_links_outlive_it(nun, launch):
    def reachable_by_another_address(links):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.2", urlsplit(links["gm_url"]).port)) == 0

    def keys(links):
        return [urlsplit(link).path for link in (links["gm_url"], links["players"]["Sam"])]

    (_, alone), (_, shared) = launch(), launch("--lan", "--address", "table.local")
    if sys.platform == "linux":  # where all of 127.0.0.0/8 is this computer
        assert not reachable_by_another_address(alone)
        assert reachable_by_another_address(shared)
    assert keys(alone) == keys(shared)
    assert urlsplit(shared["players"]["Sam"]).hostname == "table.local"
    assert keys(launch("--new-link")[1])[0] != keys(alone)[0]


def test_a_port_in_use_is_named(web, guiser):
    assert "--port" in guiser.refused(f"serve --port {web.base_url.port}")


@pytest.mark.skipif(sys.platform == "win32", reason="a test cannot send Ctrl+C there")
def test_ctrl_c_ends_it_with_a_page_still_open(nun, launch):
    process, links = launch()
    with httpx.stream("GET", links["gm_url"] + "events", trust_env=False) as stream:
        lines = stream.iter_lines()
        next(lines)
        process.send_signal(signal.SIGINT)
        list(lines)
    assert process.wait() == 0


def test_the_screen_speaks_of_no_flags_and_shows_only_the_games_in_use(new, serve):
    campaign = new("dnd5e")
    campaign.add("Vex", {"deception": 5})
    campaign.add("Sage", {"insight": 5})
    with serve(campaign) as web:
        refusal = web.post(web.gm + "do/meet", data={"wearer": "Vex", "observers": "Sage"}).json()
        assert refusal["message"].endswith("Put one on.")
        assert 'data-command="event"' not in web.get(web.gm).text
        campaign.add("Dog", {"scent": 50})
        assert 'data-command="event"' in web.get(web.gm).text
        assert "stink" in web.get(web.gm + "form/event").text


@pytest.mark.parametrize("number", [2**63, -(2**63) - 1])
def test_a_number_too_large_to_store_is_refused(web, number):
    assert web.post(web.gm + "api/heard", json={"player": "Sam", "first": number, "last": 3}).status_code == 422


def test_a_download_is_the_export_or_a_refusal(web, nun):
    assert web.get(web.gm + "export?as=json").content == nun.export()
    assert web.get(web.gm + "export?as=md&player=Nobody").status_code == 422


def test_nothing_is_acknowledged_into_a_file_that_was_damaged_meanwhile(web, nun):
    with nun.path.open("r+b") as file:
        file.seek(-4096, 2)
        file.write(b"\xff" * 4096)
    assert web.post(web.gm + "api/wait", json={"time": "1h"}).json()["hints"][0]["command"] == "restore"
