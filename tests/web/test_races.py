"""A GM who is quicker than the page, and answers that come late, out of turn or never."""

import pytest
from meddling import hang_a_request, hold_answers, let_go
from on_screen import COUNT_NEWS, arrange, button, cell, hold_down, idle, open_form, pair, press, scene_modifiers
from playwright.sync_api import expect

# The page is there to see and to use, and its modules have yet to run.
TOO_SOON = """document.addEventListener("readystatechange", () => {
  const find = (selector) => document.querySelector(selector);
  if (document.readyState === "interactive" && find("#nav")) { %s }
});"""
# No request runs out of time until `giveUp` is called.
PATIENT = """
const impatience = [];
const realTimeout = setTimeout;
window.setTimeout = (work, delay) => (delay === 15_000 ? impatience.push(work) : realTimeout(work, delay));
window.giveUp = () => impatience.splice(0).forEach((abort) => abort());
"""
COUNT_PAGES = """
window.pages = 0;
const uncounted = fetch;
window.fetch = (url, options) => ((pages += `${url}`.includes("after=")), uncounted(url, options));
"""


def test_a_form_sent_before_the_scripts_arrive_is_not_lost(nun, board):
    send = "find('#add [name=name]').value = 'Cy'; find('#add').requestSubmit()"
    gm = board(nun, "cast", scripts=[TOO_SOON % send])
    expect(gm.locator("#cast")).to_contain_text("Cy")


def test_what_is_ticked_before_the_scripts_arrive_is_kept(nun, board):
    arrange(nun, ["Ann"], ["Tom"])
    gm = board(nun, scripts=[TOO_SOON % "find('.conditions [value=shadows]').click()"])
    expect(gm.locator(".conditions [value=shadows]")).to_be_checked()
    assert nun.scene().mods == ("shadows",)


def test_a_button_pressed_before_the_scripts_arrive_is_not_lost(nun, board):
    gm = board(nun, scripts=[TOO_SOON % "find('.who').click()"])
    expect(gm.locator("#chosen")).to_contain_text("margin 10")


def test_a_plan_edited_before_the_scripts_arrive_is_saved(nun, board):
    nun.save_plan({"wearer": "Ann", "scene": [{"observers": "Tom"}]}, "abbey")
    gm = board(nun, "planner", scripts=[TOO_SOON % "find('#scene [name=again]').click()"])
    expect(gm.locator("#saving")).to_have_text("Saved")
    assert "again = true" in nun.plan_toml("abbey")


def test_a_late_answer_does_not_show_another_games_modifiers(nun, board):
    gm = board(nun)
    open_form(gm, "disguise").locator("summary").click()
    hold_answers(gm, "form/don")
    for held, system in enumerate(("wod", "anarea"), start=1):
        gm.locator("#command [name=system]").select_option(system)
        gm.wait_for_function(f"() => held.length === {held}")
    let_go(gm, 1)
    gm.locator('#command [name="mods:perfume"]').fill("2")
    let_go(gm)
    idle(gm)
    expect(gm.locator('#command [name="mods:perfume"]')).to_have_value("2")


def test_what_is_typed_while_a_form_is_on_its_way_goes_in_its_first_box(nun, board):
    gm = board(nun)
    left = gm.locator("#scene input:read-write").last
    left.focus()
    hold_answers(gm, "form/add")
    gm.keyboard.press("Control+k")
    gm.keyboard.type("add")
    for key in ["Enter", "Shift+B", "u", "x", "Backspace", "d", "Tab", "9"]:
        gm.keyboard.press(key)
    let_go(gm)
    idle(gm)
    gm.keyboard.type("dy")
    expect(gm.locator("#command [name=name]")).to_have_value("Buddy")
    expect(left).to_have_value("")


def test_a_commands_answer_and_its_news_fetch_the_page_once(nun, board):
    gm = board(nun, scripts=[COUNT_PAGES, COUNT_NEWS])
    before = gm.evaluate("pages")
    hold_answers(gm, "do/wait")
    button(gm, ".timepiece", "+1h").click()
    gm.wait_for_function("() => heard === 2")
    expect(gm.locator("body[data-idle]")).to_have_count(0)
    let_go(gm)
    idle(gm, nun)
    assert gm.evaluate("pages") == before + 1


def test_a_request_that_hangs_gives_the_button_back(nun, board):
    gm = board(nun, scripts=[PATIENT])
    hang_a_request(gm, "do/undo")
    gm.locator("[data-key=undo]").click()
    gm.wait_for_function("() => meddled")
    gm.evaluate("giveUp()")
    expect(gm.locator("body")).to_contain_text("did not answer")
    gm.keyboard.press("Control+z")
    expect(gm.locator("#board")).not_to_contain_text("Nun")


def test_a_plan_is_downloaded_with_the_edit_that_was_still_on_its_way(nun, board):
    nun.save_plan({"wearer": "Ann", "scene": {"name": "Gate", "observers": "Tom"}}, "ledger")
    gm = board(nun, "planner")
    edit_and_download = """(name) => {
      name.value = "Door";
      name.dispatchEvent(new Event("input", { bubbles: true }));
      document.querySelector("a[download]").click();
    }"""
    with gm.expect_download() as saving:
        gm.locator("#scene").get_by_label("The scene's name").evaluate(edit_and_download)
    assert "Door" in saving.value.path().read_text(encoding="utf-8")


# Presses


def commands(campaign, since=4):
    return [entry.command for entry in campaign.log()[since:]]


def click_twice(page, control):
    """The page has done all that the first click asks before the second lands."""
    control.hover()
    for click_count in (1, 2):
        page.mouse.down(click_count=click_count)
        page.mouse.up(click_count=click_count)
        idle(page)


def test_news_during_a_press_loses_neither_the_click_nor_what_was_typed(nun, board):
    nun.add("Passer-by", {"int": 40}, count=3)
    arrange(nun, ["Ann"], ["Tom"])
    gm = board(nun)
    scene_modifiers(gm).fill("+2 good story")
    idle(gm)
    meet = gm.locator("#meet")
    before = meet.bounding_box()
    hold_down(gm, meet)
    arrange(nun, ["Ann"], ["Tom", "Passer-by 1", "Passer-by 2", "Passer-by 3"], mods=nun.scene().mods)
    expect(pair(gm, "Passer-by 3")).to_be_visible()
    assert meet.bounding_box()["y"] > before["y"] + before["height"]  # it is no longer under the pointer
    gm.mouse.up()
    expect(gm.locator("#latest")).to_contain_text("good story")
    assert commands(nun) == ["add", "meet"]


def test_a_press_that_is_dragged_off_does_nothing(nun, board):
    gm = board(nun)
    hold_down(gm, button(gm, ".timepiece", "+1h"))
    gm.locator("#clock").hover()
    gm.mouse.up()
    idle(gm)
    assert commands(nun) == []


def test_a_press_on_a_result_that_is_replaced_does_not_go_to_the_next(nun, board):
    nun.meet("Ann", "Tom", dice="90")
    gm = board(nun)
    hold_down(gm, button(gm, "#latest", "Check again"))
    nun.meet("Ann", "Tom", again=True, dice="91")
    idle(gm, nun)
    gm.mouse.up()
    expect(gm.locator("#toast")).to_contain_text("nothing was done")
    idle(gm)
    assert commands(nun) == ["meet", "meet"]


def test_news_keeps_the_caret_what_is_unfolded_and_the_scroll(nun, board):
    nun.add("Guard", {"int": 40}, count=40)
    arrange(nun, ["Ann"], ["Tom"])
    gm = board(nun)
    gm.locator("#grid").evaluate("(grid) => grid.scrollTo(0, 200)")
    scene_modifiers(gm).fill("+2 story")
    for _ in "story":
        gm.keyboard.press("ArrowLeft")
    nun.add("Cy", {"int": 40}, groups="crew")
    idle(gm, nun)
    gm.keyboard.type("tall ")
    expect(scene_modifiers(gm)).to_have_value("+2 tall story")
    assert gm.locator("#grid").evaluate("(grid) => grid.scrollTop") == 200
    gm.get_by_role("link", name="Log").click()
    gm.locator("#entry-4 summary").click()
    nun.wait("1h")
    idle(gm, nun)
    expect(gm.locator("details[open]")).to_have_id("entry-4")


def test_quick_presses_of_undo_and_of_the_clock_all_count(nun, board):
    gm = board(nun)
    button(gm, ".timepiece", "+1h").dblclick()
    gm.locator("[data-key=undo]").dblclick()
    gm.keyboard.press("Control+Shift+z")
    idle(gm)
    assert [entry.report.summary[:8] for entry in nun.log()[6:]] == ["Undid #6", "Undid #5", "Redid #5"]


def test_undo_never_takes_back_what_has_just_arrived(nun, board):
    gm = board(nun)
    gm.evaluate("performance.now = () => 0")
    press(nun, "Ann", "Tom")
    idle(gm, nun)
    gm.keyboard.press("Control+z")
    expect(gm.locator("#toast")).to_contain_text("nothing was undone")
    assert commands(nun) == ["offer", "press"]


def test_a_double_click_on_seen_clears_one_result(nun, board):
    gm = board(nun)
    for _ in range(2):
        press(nun, "Ann", "Tom")
    idle(gm, nun)
    click_twice(gm, button(gm, "#due", "Seen #6"))
    expect(gm.locator(".press [name=seen]")).to_have_text(["Seen #8"])


@pytest.mark.parametrize("double_click", [click_twice, lambda _, control: control.dblclick()], ids=["slow", "quick"])
def test_a_double_click_runs_one_command(double_click, nun, board):
    arrange(nun, ["Ann"], ["Tom"], typed_dice=True)
    gm = board(nun)
    gm.get_by_label("Tom's dice").fill("90")
    double_click(gm, gm.locator("#meet"))
    idle(gm)
    double_click(gm, button(gm, "#latest", "Check again"))
    idle(gm)
    cell(gm, "Tom").click()
    double_click(gm, button(gm, "#chosen", "Check again"))
    idle(gm)
    double_click(gm, button(gm, "#latest", "Amend"))
    idle(gm)
    expect(gm.locator("#dialog")).to_be_visible()
    assert commands(nun) == ["meet", "recheck", "recheck"]


def test_undo_straight_after_meet_takes_back_that_meeting(nun, board):
    arrange(nun, ["Ann"], ["Tom"])
    nun.add("Cy")
    gm = board(nun)
    hold_answers(gm, "do/scene")
    gm.locator("#meet").click()
    gm.locator("[data-key=undo]").click()
    let_go(gm)
    idle(gm)
    assert [entry.command for entry in nun.log() if entry.undone] == ["meet"]
