"""A player's page on a phone, and the link that leads to it."""

import re
from urllib.parse import urlsplit

import pytest
from meddling import hang_a_request, lose_an_answer
from playwright.sync_api import expect

from guiser import limits

MEETING = {"wearer": "Ann", "observers": "Tom", "again": True}
LOST = ["net::ERR", "status of 404"]
# The first stream goes dead without a word once `dead` is set, as when a phone moves between networks.
DYING_STREAM = """
let streams = 0;
window.EventSource = class extends EventSource {
  constructor(url) {
    super(url);
    const first = streams++ === 0;
    for (const kind of ["message", "beat"]) {
      this.addEventListener(kind, (event) => {
        window.connected = true;
        if (first && window.dead) event.stopImmediatePropagation();
      });
    }
  }
};
"""
IN_THE_BACKGROUND = "Object.defineProperty(document, 'hidden', {value: true, configurable: true})"


@pytest.fixture
def sam(web, visit):
    page = visit(phone=True, expected=LOST, scripts=[DYING_STREAM])
    page.clock.install()
    page.goto(web.site.links()["Sam"])
    page.wait_for_function("() => window.connected")
    return page


def hold_time(page):
    """With room for a slow machine to get there before that moment has passed."""
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 3)


def roll(page):
    return page.get_by_role("button", name="Roll", exact=True)


def presses(campaign):
    return [entry.command for entry in campaign.log()].count("press")


def over(box):
    """The style that puts an element just there."""
    sides = {"left": box["x"], "top": box["y"], "width": box["width"], "height": box["height"]}
    return {"position": "fixed"} | {side: f"{pixels}px" for side, pixels in sides.items()}


def sideways(page):
    return page.evaluate("document.documentElement.scrollWidth - innerWidth")


def test_a_roll_and_a_message_above_the_screen_are_pointed_to(sam, nun):
    for number in range(20):
        nun.tell("Sam", f"Rumour {number}")
    expect(sam.locator("#notices")).to_contain_text("Rumour 19")
    sam.get_by_text("You play Ann").scroll_into_view_if_needed()
    expect(sam.locator("#cues button:visible")).to_have_count(0)
    nun.tell("Sam", "Run!")
    nun.offer("Sam", "meet", MEETING)
    expect(sam.get_by_role("button", name="A roll is waiting")).to_be_in_viewport()
    sam.get_by_role("button", name="A new message").tap()
    expect(sam.locator("#notices").get_by_text("Run!")).to_be_in_viewport()
    sam.clock.run_for(800)  # the other cue now lies under the finger, and this is no double tap
    sam.get_by_role("button", name="A roll is waiting").tap()
    expect(roll(sam)).to_be_in_viewport()
    expect(sam.locator("#cues button:visible")).to_have_count(0)


def test_a_second_tap_on_a_cue_rolls_nothing(sam, nun):
    nun.add("Henchman", {"disguise": 50}, count=8, player="Sam")
    nun.offer("Sam", "meet", MEETING)
    expect(roll(sam)).to_be_visible()
    sam.get_by_text("You play Ann").scroll_into_view_if_needed()
    cue = sam.get_by_role("button", name="A roll is waiting")
    expect(cue).to_be_visible()
    hold_time(sam)
    box = cue.bounding_box()
    cue.tap()
    roll(sam).evaluate("(button, box) => Object.assign(button.style, box)", over(box))
    sam.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(sam.locator(".offer[aria-busy]")).to_have_count(0)
    assert presses(nun) == 0
    sam.clock.run_for(800)
    roll(sam).tap()
    expect(sam.locator("#notices")).to_contain_text("You rolled")


def test_messages_below_the_screen_are_pointed_to_until_seen_even_after_a_reload(sam, nun):
    nun.add("Henchman", {"disguise": 50}, count=8, player="Sam")
    nun.tell("Sam", "Run!")
    cue = sam.get_by_role("button", name="9 new messages")
    expect(cue).to_be_in_viewport()
    sam.reload()
    cue.tap()
    expect(sam.locator("#notices").get_by_text("Run!")).to_be_in_viewport()
    expect(sam.locator("#message-cue")).to_be_hidden()


def test_words_that_were_taken_back_are_nowhere_on_the_page(sam, nun):
    nun.tell("Sam", "The butler did it.")
    expect(sam.locator("#spoken")).to_contain_text("butler")
    nun.undo()
    expect(sam.locator("body")).not_to_contain_text("butler")


def test_a_press_shows_at_once_though_the_stream_is_dead(sam, nun):
    nun.offer("Sam", "meet", MEETING)
    expect(roll(sam)).to_be_visible()
    hold_time(sam)
    sam.evaluate("window.dead = true")
    roll(sam).tap()
    expect(sam.locator("#notices")).to_contain_text("You rolled")


def test_a_dead_stream_is_replaced_within_ten_seconds(sam, nun):
    hold_time(sam)
    sam.evaluate("window.dead = true")
    nun.tell("Sam", "Run!")
    sam.clock.run_for(10_000)
    expect(sam.locator("#notices")).to_contain_text("Run!")
    expect(sam.locator("#offline")).to_be_hidden()


def test_a_request_that_hangs_gives_the_button_back(sam, nun):
    nun.offer("Sam", "meet", MEETING)
    hang_a_request(sam, "press/")
    roll(sam).tap()
    expect(sam.get_by_role("alert")).to_contain_text("did not answer")
    roll(sam).tap()
    expect(sam.locator("#notices")).to_contain_text("You rolled")
    assert presses(nun) == 1


def test_a_press_whose_answer_is_lost_shows_as_rolled(sam, nun):
    nun.offer("Sam", "meet", MEETING)
    expect(roll(sam)).to_be_visible()
    hold_time(sam)
    sam.evaluate("window.dead = true")
    lose_an_answer(sam, "press/")
    roll(sam).tap()
    expect(sam.locator("#notices")).to_contain_text("You rolled")
    expect(sam.get_by_role("alert")).to_have_count(0)


@pytest.mark.parametrize("milliseconds", [800, 4_000])
def test_a_second_tap_never_lands_on_the_next_offer(sam, nun, milliseconds):
    nun.offer("Sam", "meet", MEETING)
    nun.offer("Sam", "meet", MEETING)
    expect(roll(sam)).to_have_count(2)
    first, second = (button.bounding_box() for button in roll(sam).all())
    sam.touchscreen.tap(first["x"] + 9, first["y"] + 9)
    expect(roll(sam)).to_have_count(1)
    sam.clock.run_for(milliseconds)
    sam.touchscreen.tap(first["x"] + 9, first["y"] + 9)
    assert roll(sam).bounding_box() == second
    assert presses(nun) == 1
    roll(sam).tap()
    expect(roll(sam)).to_have_count(0)
    sam.clock.run_for(3_000)
    expect(sam.locator("#offers")).to_be_hidden()


def test_an_offer_comes_back_when_its_press_is_undone(sam, nun):
    nun.offer("Sam", "meet", MEETING)
    roll(sam).tap()
    expect(roll(sam)).to_have_count(0)
    nun.undo(nun.log(1)[0].number)
    expect(roll(sam)).to_have_count(1)


def test_a_refused_asking_keeps_what_was_typed(web, visit):
    sam = visit(web.site.links()["Sam"], phone=True, expected=["status of 422"])
    sam.get_by_text("Ask for a disguise").tap()
    sam.get_by_label("As whom?").fill("Nun")
    sam.get_by_role("button", name="Ask the GM").tap()
    expect(sam.get_by_role("alert")).to_contain_text("already wearing that")
    expect(sam.get_by_label("As whom?")).to_have_value("Nun")


def test_the_persona_is_the_headline_whichever_went_on_first(sam, nun):
    nun.don("Ann", system="anarea", dice="10")
    nun.don("Ann", "Maid", dice="40")
    expect(sam.locator(".worn h2")).to_have_text(["Maid", "A scent mask"])


def test_a_spell_shows_its_time_left(sam, nun):
    nun.set("Ann", {"deception": 5, "spell-dc": 13})
    nun.don("Ann", "Duke", system="dnd5e", mods="disguise-self")
    nun.wait("20m")
    expect(sam.locator(".worn").first).to_contain_text("Up to 40m left")


def test_the_longest_names_do_not_scroll_a_phone_sideways(web, nun, visit):
    name = "W" * limits.NAME
    nun.add(name, {"disguise": 50}, player=name)
    nun.don(name, name)
    nun.seat(name).ask(name, name.replace("W", "M"))
    nun.tell(name, name)
    nun.offer(name, "meet", MEETING, note=name)
    assert sideways(visit(web.site.links()[name], phone=True)) == 0
    table = visit(f"{web.site.origin}{web.gm}players", phone=True)
    assert sideways(table) == 0
    for button in (f"Show {name}", f"Revoke the link of {name}"):
        table.get_by_role("button", name=button).click()
        assert table.get_by_role("dialog").evaluate("dialog => dialog.scrollWidth - dialog.clientWidth") == 0
        table.keyboard.press("Escape")


def test_older_messages_are_a_tap_away_and_the_page_stays_live(sam, nun):
    for number in range(40):
        nun.tell("Sam", f"Rumour {number}.")
    expect(sam.locator("#notices")).to_contain_text("Rumour 39.")
    expect(sam.locator("#notices li")).to_have_count(30)
    sam.get_by_role("link", name="Older messages").tap()
    expect(sam.get_by_text("Rumour 9.")).to_be_in_viewport()
    nun.tell("Sam", "Run!")
    expect(sam.locator("#notices li")).to_have_count(43)
    expect(sam.get_by_role("link", name="Older messages")).to_have_count(0)


def test_the_page_does_not_grow_but_the_view_has_everything(web, nun):
    link = web.site.links()["Sam"]
    sizes = []
    for _ in range(2):
        for _ in range(40):
            nun.tell("Sam", "A door creaks.")
        sizes.append(len(web.get(link).content))
    assert sizes[0] == sizes[1]
    assert len(web.get(link + "api/view").json()["notices"]) == 82
    assert nun.seat("Sam").view() == nun.view("Sam")


def test_a_page_of_messages_leaves_out_what_was_taken_back(nun):
    nun.tell("Sam", "Oops.")
    nun.undo()
    assert nun.seat("Sam").view(last=2).notices == nun.view("Sam").notices[-2:]


def test_a_link_works_without_its_last_slash(web, visit):
    expect(visit(web.site.links()["Sam"].rstrip("/")).locator(".worn")).to_contain_text("Nun")
    assert web.get(web.gm.rstrip("/") + "?q=Tom").headers["location"] == web.gm + "?q=Tom"


def test_a_wrong_address_under_a_good_link_is_not_called_revoked(web):
    assert "no such page" in web.get(web.site.links()["Sam"] + "nothing").json()["message"]


def test_pages_come_back_after_a_start_in_the_wrong_folder(nun, launch, visit, guiser, tmp_path_factory):
    server, links = launch()
    port = str(urlsplit(links["gm_url"]).port)
    sam = visit(links["players"]["Sam"], phone=True, expected=LOST)
    gm = visit(links["gm_url"], expected=LOST)
    table = visit(links["gm_url"] + "players", expected=LOST)
    right, wrong = guiser.folder, tmp_path_factory.mktemp("elsewhere")

    def restart(server, folder):
        server.kill()
        server.wait()
        guiser.folder = folder
        return launch("--port", port)[0]

    server = restart(server, wrong)
    for page in (sam, gm, table):
        expect(page.get_by_text("tries again by itself")).to_be_visible()
    assert "/gm/" not in table.url
    restart(server, right)
    expect(sam.locator(".worn")).to_contain_text("Nun")
    expect(gm.locator("#board")).to_contain_text("Nun")
    expect(table.get_by_role("button", name="Show Sam's code")).to_be_visible()


def test_a_refused_page_whose_script_was_lost_does_not_say_that_it_tries_again(web, visit):
    page = visit(expected=LOST)
    page.route("**/requests.js", lambda request: request.abort())
    page.goto(f"{web.site.origin}/p/unknown/")
    expect(page.get_by_text("tries again by itself")).to_be_hidden()
    page.unroute("**/requests.js")
    page.reload()
    expect(page.get_by_text("tries again by itself")).to_be_visible()


def test_tabs_opened_in_the_background_hold_no_connection(web, nun, visit):
    front = visit()
    for _ in range(6):
        tab = front.context.new_page()
        tab.add_init_script(IN_THE_BACKGROUND)
        tab.goto(f"{web.site.origin}{web.gm}log")
    front.goto(web.site.links()["Sam"])
    nun.tell("Sam", "Run!")
    expect(front.locator("#notices")).to_contain_text("Run!")
    tab.evaluate("delete document.hidden; document.dispatchEvent(new Event('visibilitychange'))")
    expect(tab.locator("main")).to_contain_text("Run!")


def test_a_phone_misses_nothing_through_sleep_and_a_restart_until_revoked(nun, launch, visit):
    server, links = launch()
    sam = visit(links["players"]["Sam"], phone=True, expected=["net::ERR", "status of 404"])

    def screen(*, off):
        sam.evaluate(f"Object.defineProperty(document, 'hidden', {{value: {int(off)}, configurable: true}})")
        sam.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

    screen(off=True)
    nun.tell("Sam", "While you slept.")
    screen(off=False)
    expect(sam.locator("#notices")).to_contain_text("While you slept.")
    server.kill()
    expect(sam.locator("#offline")).to_be_visible()
    nun.tell("Sam", "While it was down.")
    _, links = launch("--port", str(urlsplit(links["gm_url"]).port))
    expect(sam.locator("#notices")).to_contain_text("While it was down.")
    expect(sam.locator("#offline")).to_be_hidden()
    table = visit(links["gm_url"] + "players")
    table.get_by_role("button", name="Revoke the link").click()
    table.get_by_role("button", name="Revoke it").click()
    expect(sam.locator("body")).to_contain_text("revoked")


def test_a_phone_with_safari_15_has_its_colours_and_can_roll(web, nun, visit):
    def without_newer_css(route):
        css = route.fetch().text()
        route.fulfill(body=re.sub(r"light-dark\(|color-mix\(|:has\(", r"\g<0>?", css), content_type="text/css")

    nun.offer("Sam", "meet", {"wearer": "Ann", "observers": "Tom"})
    phone = visit(phone=True, scripts=["delete AbortSignal.timeout; delete HTMLFormElement.prototype.requestSubmit"])
    phone.route("**/*.css", without_newer_css)
    phone.goto(web.site.links()["Sam"])
    day, night = "rgb(135, 89, 11)", "rgb(220, 176, 100)"
    for scheme, brass in [("light", day), ("dark", night)]:
        phone.emulate_media(color_scheme=scheme)
        expect(roll(phone)).to_have_css("background-color", brass)
    for scheme, chosen in [("dark", day), ("light", night)]:
        phone.emulate_media(color_scheme=scheme)
        phone.get_by_role("button", name="Light or dark").click()
        expect(roll(phone)).to_have_css("background-color", chosen)
    roll(phone).click()
    expect(phone.locator("#notices")).to_contain_text("You rolled")
