"""Starting, switching, moving and restoring campaigns, and what that means for every link."""

import shutil
import threading
from urllib.parse import urlsplit

import httpx
import pytest
from meddling import hold_answers, let_go, mend
from on_screen import idle
from playwright.sync_api import expect

from guiser import Campaign, limits
from guiser.store.copies import Copies
from guiser.store.kinship import Kinship, compare
from guiser.web.site import Site

AWAY = ["status of 404", "net::ERR"]
REFUSED = ["status of 422"]


@pytest.fixture
def other(tmp_path):
    """It has an Ann and a Sam too, so that a command or a link for `nun` would fit it."""
    campaign = Campaign.create(tmp_path / "Other.guiser", "basis")
    campaign.add("Ann", {"disguise": 10}, player="Sam")
    campaign.tell("Sam", "A secret of the other table.")
    return campaign


def send(web, form, **fields):
    """Gives the address that comes next."""
    return web.post(f"{web.gm}campaigns/{form}", data=fields).raise_for_status().json()["next"]


def switch(web, file):
    return send(web, "open", file=file)


def upload(web, data, called="c0.guiser"):
    return web.post(web.gm + "campaigns/upload", params={"called": called}, content=data).json()["next"]


def link_of(web, player="Sam"):
    return urlsplit(web.site.links()[player]).path


def get_back(web):
    send(web, "get-back", file=web.site.folder.deleted()[0].file)


def test_the_first_page_says_what_guiser_is_and_one_press_starts_a_game(launch, visit):
    gm = visit(launch()[1]["gm_url"], phone=True)
    expect(gm.locator("main > header")).to_contain_text("for game masters")
    games = gm.locator("#start button")
    assert games.evaluate_all("(all) => all.map(({value}) => value)")[:5] == [
        "dnd5e",
        "pf2e",
        "pf1e",
        "coc7",
        "freeform",
    ]
    expect(games.first).to_be_in_viewport(ratio=1)
    gm.keyboard.press("Tab")
    gm.keyboard.press("Enter")
    expect(gm.get_by_title("Change campaign")).to_contain_text("Fifth Edition campaign")
    gm.get_by_title("Change campaign").click()
    games.first.wait_for()
    gm.keyboard.press("Tab")
    expect(gm.get_by_role("link", name="Back to it")).to_be_focused()
    games.first.click()
    expect(gm.get_by_title("Change campaign")).to_contain_text("Fifth Edition campaign 2")


def test_the_demo_is_not_a_one_way_door(launch, visit):
    gm = visit(launch()[1]["gm_url"])
    gm.get_by_role("button", name="Explore the demo").click()
    gm.get_by_title("Change campaign").click()
    gm.get_by_role("button", name="Call of Cthulhu").click()
    expect(gm.get_by_title("Change campaign")).to_contain_text("Call of Cthulhu campaign")
    gm.get_by_title("Change campaign").click()
    gm.get_by_role("button", name="Open demo").click()
    expect(gm.locator("#board")).to_contain_text("Vex")


def test_the_demo_leaves_a_real_campaign_alone_in_its_folder(nun, launch, visit, guiser):
    gm = visit(launch()[1]["gm_url"] + "campaigns")
    gm.get_by_role("button", name="Explore the demo").click()
    expect(gm.locator("#board")).to_contain_text("Vex")
    assert "Nun" in guiser("status")
    gm.get_by_title("Change campaign").click()
    expect(gm.locator("#shelf li")).to_have_count(2)


def test_several_campaigns_are_offered_and_the_printed_link_follows_the_choice(nun, other, launch, visit):
    link = launch()[1]["gm_url"]
    gm = visit(link)
    second = visit(link)
    gm.get_by_role("button", name="Open c0").click()
    expect(gm.locator("#board")).to_contain_text("Nun")
    expect(second.locator("#board")).to_contain_text("Nun")


def test_a_campaign_keeps_its_link_when_chosen_from_several(nun, other, launch, visit):
    own_key = launch("-c", "c0")[1]["gm_url"].split("/")[-2]
    gm = visit(launch()[1]["gm_url"])
    gm.get_by_role("button", name="Open c0").click()
    expect(gm.locator("#board")).to_be_visible()
    assert own_key in gm.url


def test_a_campaign_made_in_the_terminal_replaces_the_empty_page(launch, visit, guiser):
    gm = visit(launch()[1]["gm_url"])
    guiser("new heist --system basis")
    expect(gm.get_by_title("Change campaign")).to_contain_text("heist")


def test_a_second_tab_and_a_phone_wait_for_their_campaign(nun, other, launch, visit):
    nun.tell("Sam", "For the first table.")
    links = launch("-c", "c0")[1]
    second = visit(links["gm_url"], expected=AWAY)
    sam = visit(links["players"]["Sam"], phone=True, expected=AWAY)
    gm = visit(links["gm_url"] + "campaigns", expected=AWAY)
    gm.get_by_role("button", name="Open Other").click()
    expect(second.locator("h1")).to_have_text("Another campaign is open")
    expect(sam.locator("body")).not_to_contain_text("For the first table.")
    assert "other table" not in sam.content()

    second.get_by_role("button", name="Open this tab's campaign").click()
    expect(second.locator("#board")).to_contain_text("Nun")
    expect(sam.locator("body")).to_contain_text("For the first table.")


@pytest.mark.parametrize("route", ["do/remove", "do/save_sheet", "api/undo"])
def test_a_command_for_one_campaign_never_reaches_another(route, web, nun, other):
    switch(web, "Other.guiser")
    answer = web.post(web.gm + route, data={"name": "Ann", "new_name": "Bo"})
    assert "Another campaign" in answer.json()["message"]
    assert len(other.log()) == 3
    assert len(nun.log()) == 4


def test_a_command_on_its_way_during_a_switch_stays_with_its_campaign(web, nun, other, monkeypatch):
    let_in = threading.Event()
    pinned = Site.pinned

    def pin(site):
        as_it_stands = pinned(site)
        let_in.set()
        return as_it_stands

    def body():
        yield b"name="
        with httpx.Client(base_url=web.base_url, trust_env=False) as second:
            second.gm = web.gm
            assert let_in.wait(20)
            switch(second, "Other.guiser")
        yield b"Ann"

    monkeypatch.setattr(Site, "pinned", pin)
    web.post(web.gm + "do/remove", content=body(), headers={"Content-Type": "application/x-www-form-urlencoded"})
    assert [member.name for member in other.cast()] == ["Ann"]


@pytest.mark.parametrize("served_first", [True, False])
def test_the_links_of_a_campaign_do_not_open_a_duplicate_of_its_file(served_first, serve, nun):
    with serve(nun) as web:
        sams = web.site.links()["Sam"].removeprefix(web.site.origin)
        gms = web.gm
    twin = shutil.copy(nun.path, nun.path.with_name("twin.guiser"))
    with serve(nun if served_first else Campaign(twin)) as web:
        switch(web, "twin.guiser")
        assert web.get(sams).status_code == 404
        assert web.get(gms).status_code == 404
        switch(web, "c0.guiser")
        assert web.get(sams).status_code == 200
        assert web.get(gms).status_code == 200


def test_a_renamed_file_keeps_its_links(serve, nun):
    with serve(nun) as web:
        gms = web.gm
    with serve(Campaign(nun.path.rename(nun.path.with_name("renamed.guiser")))) as web:
        assert web.gm == gms


def test_new_link_revokes_the_link_of_a_campaign_chosen_later(nun, other, launch):
    old_key = launch("-c", "c0")[1]["gm_url"].split("/")[-2]
    link = launch("--new-link")[1]["gm_url"]
    home = httpx.post(link + "campaigns/open", data={"file": "c0.guiser"}, trust_env=False).json()["next"]
    assert old_key not in home


def test_a_backup_past_the_request_limit_is_restored(nun, launch, visit, tmp_path):
    backup = tmp_path / "GM SECRETS - Heist backup.json"
    padding = b" " * (limits.GM_REQUEST_BYTES + 1)
    backup.write_bytes(nun.export() + padding)
    gm = visit(launch()[1]["gm_url"] + "campaigns")
    gm.get_by_label("Open a file").set_input_files(backup)
    expect(gm.locator("#replacing")).to_contain_text("Neither is further on")
    gm.get_by_role("link", name="Keep both").click()
    expect(gm.get_by_title("Change campaign")).to_contain_text("Heist")
    assert Campaign(tmp_path / "Heist.guiser").export() == nun.export()
    assert not list(tmp_path.glob(".guiser-*"))


def test_an_automatic_copy_brings_back_a_damaged_campaign(nun, other, launch, visit):
    nun.path.write_bytes(b"scribble" * 100)
    gm = visit(launch()[1]["gm_url"], expected=REFUSED)
    gm.get_by_role("button", name="Open c0").click()
    expect(gm.locator("#shelf .problem")).to_contain_text(
        "c0 is damaged, or is not a campaign. Restore a backup of it."
    )
    copy = gm.locator("option[value^=c0][value$=copy]").get_attribute("value")
    gm.get_by_text("Restore an automatic copy").click()
    gm.locator("[name=copy]").select_option(copy)
    gm.get_by_role("button", name="Restore", exact=True).click()
    expect(gm.get_by_title("Change campaign")).to_contain_text("c0 restored")


def test_an_uploaded_copy_does_not_bring_back_a_revoked_link(web, nun):
    revoked = web.site.links()["Sam"]
    copy = nun.path.read_bytes()
    web.site.revoke(web.site.links()["Sam"])
    nun.path.rename(nun.path.with_name("moved"))
    upload(web, copy)
    assert web.get(revoked).status_code == 404
    assert web.get(web.site.links()["Sam"]).status_code == 200


@pytest.mark.parametrize("data", [b"", b"name,int", b'{"guiser": 3, "format": "x"}', b"\xff\xfe{"])
def test_what_is_no_backup_is_refused_plainly_and_leaves_nothing(data, web, tmp_path):
    before = set(tmp_path.iterdir())
    answer = web.post(web.gm + "campaigns/upload?called=notes.json", content=data).json()
    assert answer["message"] == '"notes.json" was not restored. It is damaged, or is not a backup. Try another.'
    assert set(tmp_path.iterdir()) == before


@pytest.mark.parametrize("name", ["", "OTHER", "a/b", "..", ".guiser", "語" * 90])
def test_a_name_that_cannot_be_a_new_file_is_refused(name, web, other):
    answer = web.post(web.gm + "campaigns/rename", data={"name": name, "file": "c0.guiser"})
    assert answer.json()["field"] == "name"


def test_only_what_is_listed_can_be_opened_or_restored(web, nun, tmp_path):
    (tmp_path / "apart").mkdir()
    Campaign.create(tmp_path / "apart" / "x.guiser", "basis")
    fields = dict.fromkeys(["file", "files", "copy", "by"], "apart/x.guiser") | {"name": "y"}
    for form in ("open", "restore", "rename", "delete", "get-back", "destroy", "replace"):
        assert web.post(f"{web.gm}campaigns/{form}", data=fields).status_code == 422
    assert web.post(web.gm + "campaigns/destroy", data={"files": "c0.guiser"}).status_code == 422


def test_a_players_key_does_not_reach_the_campaigns(web):
    sams = web.site.links()["Sam"].split("/")[-2]
    assert web.get(f"/gm/{sams}/campaigns").status_code == 404
    assert web.post(f"/gm/{sams}/campaigns/upload", content=b" " * 5000).status_code == 413


def test_a_swapped_file_is_shown_at_once_with_a_button_that_brings_the_evening_back(nun, launch, visit, tmp_path):
    gm = visit(launch()[1]["gm_url"], expected=AWAY)
    (tmp_path / "laptop").mkdir()
    laptop = Campaign(shutil.copy(nun.path, tmp_path / "laptop"))
    laptop.add("Stranger")
    nun.meet("Ann", "Tom")
    expect(gm.locator("#board")).to_contain_text("Tom")
    laptop.path.replace(nun.path)
    expect(gm.locator("#alerts")).to_contain_text("lacks what was played on this computer (#5)")
    gm.get_by_role("button", name="Restore as").click()
    expect(gm.get_by_title("Change campaign")).to_contain_text("c0-restored")
    assert Campaign(tmp_path / "c0-restored.guiser").log(1)[0].command == "meet"
    assert nun.alerts() == []


@pytest.mark.parametrize("way", ["a command", "a page"])
def test_damage_has_a_button_too_and_the_screen_says_what_came_of_it(way, nun, launch, visit):
    gm = visit(launch()[1]["gm_url"], expected=REFUSED + AWAY)
    with nun.path.open("r+b") as file:
        file.seek(4096)
        file.write(b"\xff" * 8192)
    gm.get_by_role("button", name="Undo").first.click() if way == "a command" else gm.reload()
    hold_answers(gm, "recover")
    gm.get_by_role("button", name="Restore as").click()
    if way == "a command":  # the stream closes before the answer comes
        expect(gm.locator("#offline")).to_be_visible()
    let_go(gm)
    expect(gm.get_by_title("Change campaign")).to_contain_text("c0-restored")
    expect(gm.locator("#alerts")).to_contain_text("Nothing was lost")
    idle(gm)
    hold_answers(gm, "after=")  # a fetch of the page that still has the alert
    gm.evaluate("dispatchEvent(new Event('stale'))")
    gm.wait_for_function("() => held.length")
    mend(gm)
    gm.get_by_role("button", name="Dismiss").click()
    expect(gm.locator("#alerts")).to_be_empty()
    let_go(gm)
    idle(gm)
    expect(gm.locator("#alerts")).to_be_empty()
    gm.reload()
    expect(gm.locator("#alerts")).to_be_empty()


def test_a_hint_restores_only_what_is_in_the_folder(web, nun, tmp_path):
    (tmp_path / "apart").mkdir()
    apart = shutil.copy(nun.path, tmp_path / "apart")
    assert web.post(web.gm + "campaigns/recover", data={"file": apart, "name": "y"}).status_code == 422


@pytest.mark.parametrize(
    ("called", "name"),
    [("Heist (1).guiser", "Heist"), ("GM SECRETS - v1.5 backup.json", "v1.5"), ("C0.guiser", "C0 2"),
     ("../a.guiser", "Campaign"), (".guiser", "Campaign")],
)  # fmt: skip
def test_a_file_is_given_a_free_name_like_its_own(called, name, web, nun):
    upload(web, nun.export(), called)
    assert web.site.campaign.path == nun.path.with_name(f"{name}.guiser")


# Renaming and deleting


def test_a_campaign_is_renamed_deleted_and_got_back(nun, launch, visit):
    link = launch()[1]["gm_url"]
    second = visit(link, expected=AWAY)
    gm = visit(link, expected=AWAY)
    gm.get_by_title("Change campaign").click()
    gm.get_by_role("button", name="Rename c0").click()
    gm.keyboard.type("Heist\n")
    expect(second.get_by_title("Change campaign")).to_contain_text("Heist")
    idle(second)  # a request that is under way when its campaign goes is refused
    expect(second.locator("#alerts")).to_be_empty()
    gm.get_by_role("button", name="Delete Heist").click()
    expect(second.locator("h1")).to_contain_text("deleted")
    gm.get_by_role("button", name="Get it back: Heist").click()
    gm.get_by_role("button", name="Open Heist").click()
    expect(second.locator("main")).to_contain_text("Nun")


@pytest.mark.parametrize("is_open", [True, False])
def test_copies_and_links_follow_a_rename_even_once_another_has_the_old_name(is_open, web, nun, other):
    sams = link_of(web)
    copies = {copy.path.name for copy in Copies(nun.path).newest_first() if not copy.is_ledger}
    if not is_open:
        switch(web, "Other.guiser")
    send(web, "rename", file="c0.guiser", name="Heist")
    send(web, "rename", file="Other.guiser", name="c0")
    assert switch(web, "Heist.guiser") == web.gm
    assert web.get(sams).status_code == 200
    heist = web.site.campaign
    assert heist.wait("1h").notes == heist.alerts() == []
    kept = Copies(heist.path).newest_first()
    assert {copy.path.name for copy in kept if not copy.is_ledger} == copies != set()
    assert sum(copy.is_ledger for copy in kept) == 1


def test_the_copies_of_an_earlier_campaign_of_that_name_are_kept_apart(web, other):
    sams = link_of(web)
    other.path.unlink()
    send(web, "rename", file="c0.guiser", name="Other")
    assert web.site.campaign.alerts() == []
    assert web.get(sams).status_code == 200
    assert {copy.campaign for copy in web.site.folder.copies().values()} == {"Other", "Other (earlier 1)"}


@pytest.mark.parametrize("form", ["rename", "delete"])
def test_a_duplicate_does_not_inherit_a_revoked_link_when_its_original_moves(form, web, nun):
    revoked = link_of(web)
    shutil.copy(nun.path, nun.path.with_name("twin.guiser"))
    web.site.revoke(revoked)
    send(web, form, file="c0.guiser", name="Heist")
    switch(web, "twin.guiser")
    assert web.get(revoked).status_code == 404


def test_a_deleted_campaign_answers_no_link_and_comes_back_whole_beside_its_namesake(web, nun, other):
    sams, before = link_of(web), nun.export()
    send(web, "delete", file="c0.guiser")
    web.site.look_around()
    assert web.site.found is None  # the one that is left is not opened unasked
    assert web.get(sams).status_code == 404
    assert "deleted" in web.post(web.gm + "api/undo").json()["message"]
    send(web, "rename", file="Other.guiser", name="c0")
    get_back(web)
    assert switch(web, "c0 2.guiser") == web.gm
    assert web.get(sams).status_code == 200
    assert web.site.campaign.export() == before
    assert web.site.campaign.alerts() == []


@pytest.mark.parametrize("data", [b"", b"scribble" * 100], ids=["empty", "damaged"])
def test_only_the_deleted_campaigns_that_were_shown_are_destroyed(data, web, other, tmp_path):
    other.path.write_bytes(data)
    send(web, "delete", file="Other.guiser")
    [shown] = web.site.folder.deleted()
    assert (tmp_path / shown.file).read_bytes() == data
    send(web, "delete", file="c0.guiser")
    send(web, "destroy", files=shown.file)
    assert [listed.name for listed in web.site.folder.deleted()] == ["c0"]
    assert not list(tmp_path.rglob("Other*"))


# A file that is opened again


@pytest.fixture
def elsewhere(nun, tmp_path):
    """The same campaign, on another computer."""
    (tmp_path / "laptop").mkdir()
    return Campaign(shutil.copy(nun.path, tmp_path / "laptop"))


@pytest.mark.parametrize(
    ("there", "here", "said"),
    [(2, 0, "What you opened is further on,</strong> by 2 entries"), (0, 1, "c0 is further on"),
     (1, 2, "After entry 4, what you opened has 1 entry of its own, and c0 has 2.")],
)  # fmt: skip
@pytest.mark.parametrize("form", ["file", "export"])
def test_a_file_opened_again_is_recognised_under_any_name(form, there, here, said, web, nun, other, elsewhere):
    for _ in range(there):
        elsewhere.wait("1h")
    for _ in range(here):
        nun.wait("2h")
    data = elsewhere.export() if form == "export" else elsewhere.path.read_bytes()
    assert said in web.get(upload(web, data, "Other.guiser")).text


def test_an_amendment_does_not_hide_the_kinship_and_a_game_does_not_make_one(nun, other, elsewhere, new):
    elsewhere.amend(4, dice="10")
    assert compare(elsewhere.path, nun.path) == Kinship(shared=4, ahead=1, behind=0)
    assert compare(other.path, nun.path) is None
    assert compare(new().path, new().path) is None


def test_replacing_keeps_the_live_links_and_the_older_self_and_revives_no_link(web, nun, tmp_path):
    revoked = link_of(web)
    (tmp_path / "laptop").mkdir()
    laptop = Campaign(shutil.copy(nun.path, tmp_path / "laptop"))
    web.site.revoke(revoked)
    laptop.add("Cy", player="Pia")
    nun.add("Bo", player="Kim")  # who gets the id that Pia has there
    sams, kims, before = link_of(web), link_of(web, "Kim"), nun.export()

    upload(web, laptop.path.read_bytes())
    send(web, "replace", file="c0.guiser", by="c0 2.guiser")
    assert [listed.name for listed in web.site.folder.campaigns()] == ["c0"]
    assert Campaign(nun.path).export() == laptop.export()
    assert web.site.campaign.alerts() == []
    assert [web.get(link).status_code for link in (sams, revoked, kims)] == [200, 404, 404]

    web.site.revoke(sams)
    get_back(web)
    switch(web, "c0 2.guiser")
    assert web.site.campaign.export() == before
    assert {web.get(link).status_code for link in (sams, revoked, kims)} == {404}


@pytest.mark.parametrize("by", ["c0.guiser", "Other.guiser"])
def test_only_its_other_self_can_replace_a_campaign(by, web, other):
    assert web.post(web.gm + "campaigns/replace", data={"file": "c0.guiser", "by": by}).status_code == 422
    assert web.site.folder.deleted() == []


# Links after a restart, and wrong addresses


def test_after_a_restart_a_gms_link_opens_its_own_campaign(serve, nun, other, tmp_path, monkeypatch):
    with serve(nun) as web:
        nuns, sams, others = web.gm, link_of(web), switch(web, "Other.guiser")
    monkeypatch.chdir(tmp_path)
    with serve(None) as web:
        assert web.get(nuns, headers={"Origin": "http://other.example"}).status_code == 403
        assert web.site.found is None
        assert "Nun" in web.get(nuns).text
        assert web.get(sams).status_code == 200
        assert "Another campaign is open" in web.get(others, headers={"Accept": "text/html"}).text
        assert web.post(others + "campaigns/own").json()["next"] == others


@pytest.mark.parametrize("kept_in", ["a duplicate", "a swapped file", "a file not yet opened"])
def test_a_revoked_gms_link_opens_nothing_after_a_restart(kept_in, serve, nun, other, launch):
    with serve(nun) as web:
        old = web.gm
    before = nun.path.read_bytes()
    if kept_in != "a file not yet opened":
        nun.doors.admit("web-gm", {"GM": "another"}, players=False)
        nun.path.with_stem("twin" if kept_in == "a duplicate" else "c0").write_bytes(before)
    link = launch(*(["--new-link"] if kept_in == "a file not yet opened" else []))[1]["gm_url"]
    assert httpx.get(link.partition("/gm/")[0] + old + "campaigns", trust_env=False).status_code == 404


def test_a_wrong_address_leads_on_by_no_key_but_its_own(web):
    def page(path):
        return web.get(path, headers={"Accept": "text/html"}).text

    sams = link_of(web)
    assert f'href="{web.gm}"' in page(web.gm + "nowhere")
    for wrong in (sams + "nowhere", sams.rstrip("/") + ")."):
        assert f'href="{sams}"' in page(wrong)
        assert web.gm not in page(wrong)
    for wrong in ("/", "/gm/x/log", "/p/x/"):
        assert "Ask the GM for your code" in page(wrong)
        assert "<a " not in page(wrong)


def test_the_top_bar_is_whole_at_every_width_and_undo_stays_in_view(nun, serve, visit):
    clipped = """() => [...document.querySelectorAll(".top :is(a, button:not(.when-focused))")].filter((part) => {
      const {x, y, width, height, right} = part.getBoundingClientRect();
      const ends = [x + 2, right - 2].map((end) => document.elementFromPoint(end, y + height / 2));
      return width && !ends.every((found) => part.contains(found));
    }).map((part) => part.textContent)"""
    with serve(nun) as web:
        send(web, "rename", file="c0.guiser", name="The long and winding matter of the Baron's ledger")
        gm = visit(f"{web.site.origin}{web.gm}log", phone=True)
        gm.evaluate("document.body.style.minHeight = '300vh'; scrollTo(0, 900)")
        for width in (320, 390, 544, 545, 768, 896, 897, 1024, 1056, 1057, 1248, 1249, 1400):
            gm.set_viewport_size({"width": width, "height": 700})
            assert gm.evaluate(clipped) == [], width
            assert gm.locator(".top").bounding_box()["height"] < 80
        gm.goto("about:blank")
