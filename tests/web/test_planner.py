"""The planner and the board's next scene, in a real browser."""

import json
import tomllib

import pytest
from meddling import hold_answers, let_go, lose_requests, mend
from on_screen import idle
from playwright.sync_api import expect

from guiser.wording.odds import percent

REFUSED = ["status of 422"]
SCENES = [
    {"name": "Gate", "observers": "gate"},
    {"name": "Hall", "wait": "1h", "observers": "Baron"},
    {"name": "Vault", "observers": "Clerk"},
]


@pytest.fixture
def manor(new):
    campaign = new()
    campaign.add("Dirk", {"disguise": 78})
    campaign.add("Bo", {"disguise": 90})
    campaign.add("Guard", {"int": 45}, count=3, groups="gate")
    campaign.add("Baron", {"int": 60})
    campaign.add("Clerk", {"int": 30})
    campaign.save_plan({"wearer": "Dirk", "persona": "Nun", "scene": SCENES}, "ledger")
    return campaign


@pytest.fixture
def screen(manor, serve, visit):
    """Opens a page of the GM's, each time on a device of its own."""
    with serve(manor) as web:
        pages = []

        def open_page(address="planner", **how):
            pages.append(visit(f"{web.base_url}{web.gm}{address}", expected=REFUSED, **how))
            return pages[-1]

        yield open_page
        for page in pages:
            page.close()


def scene(page, number):
    return page.locator("#scene .scene").nth(number - 1)


def shows_the_odds(page, campaign, name="ledger"):
    expect(page.locator("#forecast .odds strong")).to_have_text(percent(campaign.plan(name).undetected))


def saved(page):
    idle(page)
    expect(page.locator("#saving")).to_have_text("Saved")


def titles(campaign):
    return [kept.name for kept in campaign.saved_plan("ledger").script.scenes]


def undo(page, what):
    button = page.locator("[data-key=undo]")
    expect(page.locator(f'[data-key=undo][title*="{what}"]')).to_be_visible()
    button.click()


def test_the_skill_that_a_scene_uses_has_a_field(manor, screen):
    manor.add("Vex", {"deception": 2, "performance": 9, "persuasion": 5})
    hall = {"observers": "Tom:insight=2", "using": "performance", "system": "dnd5e"}
    manor.don("Vex", system="dnd5e", dice="10")
    manor.save_plan({"wearer": "Vex", "system": "dnd5e", "scene": hall}, "ledger")
    gm = screen()
    field = scene(gm, 1).get_by_label("using")
    expect(field).to_have_value("performance")
    field.fill("persuasion")
    saved(gm)
    assert manor.saved_plan("ledger").script.scenes[0].mods == ("using=persuasion",)


def test_every_key_of_a_plan_file_has_a_field(manor, screen):
    manor.add("Dog", {"scent": 40})
    gm = screen()
    gm.get_by_role("button", name="New plan").click()
    expect(gm.get_by_label("The plan's name")).to_have_value("New plan")
    before = len(manor.log())
    who = gm.locator("#party .disguise")
    who.locator("[name=wearer]").select_option(label="Dirk")
    who.get_by_label("Persona").press_sequentially("Monk", delay=150)
    who.locator("summary").click()
    who.get_by_label("no mirror").check()
    who.get_by_label("Artist").select_option(label="Bo")
    gate = scene(gm, 1)
    gate.get_by_label("The scene's name").fill("Door")
    gate.get_by_label("After a wait of").fill("2h")
    gate.get_by_label("And events").fill("run")
    gate.get_by_role("checkbox", name="gate").check()
    gate.get_by_label("Leave one of a group out").fill("guard 2")
    gate.get_by_label("Leave one of a group out").press("Enter")
    gate.locator("summary").click()
    gate.get_by_label("Others for the wearer").fill('"+5 old, good wig", +1 luck')
    gate.get_by_label("Others for the observers").fill("-5 sleepy")
    gate.get_by_label("They check again").check()
    saved(gm)
    gm.reload()
    gate.get_by_label("Numbers go to").select_option("anarea")
    with gm.expect_download() as download:
        gm.get_by_role("link", name="Download").click()
    assert tomllib.loads(download.value.path().read_text(encoding="utf-8")) == {
        "party": [{"wearer": "Dirk", "persona": "Monk", "prep": ["no-mirror"], "by": "Bo"}],
        "scene": [
            {
                "name": "Door",
                "wait": "2h",
                "events": ["run"],
                "observers": ["gate"],
                "without": ["Guard 2"],
                "mods": ["+5 old, good wig", "+1 luck"],
                "observer-mods": ["-5 sleepy"],
                "again": True,
                "system": "anarea",
            }
        ],
    }
    assert len(manor.log()) - before == 3  # one for each card, and one after the reload


def test_a_rename_keeps_the_observer_and_a_removal_is_said(manor, screen):
    gm = screen()
    shows_the_odds(gm, manor)
    before = manor.plan("ledger").undetected
    manor.rename("Baron", "Count")
    expect(scene(gm, 2).get_by_role("checkbox", name="Count")).to_be_checked()
    scene(gm, 2).get_by_label("The scene's name").fill("Dinner")
    saved(gm)
    assert manor.plan("ledger").undetected == before
    manor.remove("Count")
    expect(scene(gm, 2).get_by_label("Count (no longer in the cast)")).to_be_checked()
    expect(gm.locator("#forecast")).to_contain_text("Count is no longer in the cast")


def test_a_second_window_follows_a_run_of_edits(screen):
    first = screen()
    second = screen()
    for wait in ("2h", "3h"):
        scene(first, 2).get_by_label("After a wait of").fill(wait)
        expect(scene(second, 2).get_by_label("After a wait of")).to_have_value(wait)


@pytest.mark.parametrize(
    ("choice", "kept"),
    [("Keep my version", ["Gate", "Mine", "Vault"]), ("Show the saved plan", ["Theirs", "Hall", "Vault"])],
)
def test_two_windows_never_overwrite_each_other_unasked(manor, screen, choice, kept):
    mine = screen()
    shows_the_odds(mine, manor)
    lose_requests(mine, "planner/cards")
    theirs = screen()
    scene(theirs, 1).get_by_label("The scene's name").fill("Theirs")
    saved(theirs)
    scene(mine, 2).get_by_label("The scene's name").fill("Mine")
    expect(mine.locator("#unsaved")).to_contain_text("changed elsewhere")
    assert titles(manor) == ["Theirs", "Hall", "Vault"]
    mend(mine)
    mine.get_by_role("button", name=choice).click()
    expect(mine.locator("#unsaved")).to_be_hidden()
    saved(mine)
    expect(scene(mine, 1).get_by_label("The scene's name")).to_have_value(kept[0])
    assert titles(manor) == kept


def test_an_edit_that_could_not_be_sent_is_kept_and_said(manor, screen):
    gm = screen()
    lose_requests(gm, "planner/save")
    scene(gm, 1).get_by_label("The scene's name").fill("Door")
    expect(gm.locator("#unsaved")).to_contain_text("not saved")
    mend(gm)
    gm.get_by_role("button", name="Try again").click()
    saved(gm)
    assert titles(manor)[0] == "Door"


def test_a_double_click_removes_one_scene_and_undo_brings_it_back(manor, screen):
    gm = screen()
    scene(gm, 1).get_by_label("Remove this scene").dblclick()
    saved(gm)
    assert titles(manor) == ["Hall", "Vault"]
    undo(gm, "Removed Gate")
    expect(gm.locator("#scene .scene")).to_have_count(3)
    scene(gm, 3).get_by_label("Move up").press("Enter")
    saved(gm)
    assert titles(manor) == ["Gate", "Vault", "Hall"]


def test_a_plan_is_renamed_deleted_and_brought_back(manor, screen):
    gm = screen()
    gm.get_by_label("The plan's name").fill("heist")
    gm.get_by_label("The plan's name").press("Enter")
    expect(gm.locator("#shelf")).to_have_text("heist")
    gm.get_by_role("button", name="Delete").dblclick()
    expect(gm.get_by_text("No plan is saved yet.")).to_be_visible()
    undo(gm, "Deleted the plan")
    expect(gm.locator("#shelf")).to_have_text("heist")
    shows_the_odds(gm, manor, "heist")


def test_the_first_click_after_a_rename_counts_and_so_does_what_is_typed_next(manor, screen):
    gm = screen()
    gm.get_by_label("The plan's name").fill("heist")
    gm.get_by_role("button", name="Add a scene").hover()
    gm.mouse.down()
    expect(gm.locator("#shelf")).to_have_text("heist")
    idle(gm)
    gm.mouse.up()
    gm.keyboard.type("Door 1")
    saved(gm)
    assert manor.saved_plan("heist").script.scenes[-1].name == "Door 1"


@pytest.mark.parametrize(
    ("field", "typed", "what"),
    [("Add another observer", "Porter:ordinary", "introduce"), ("The plan's name", "Ledger", "rename")],
)
def test_editing_goes_on_while_the_server_changes_the_plan(manor, screen, field, typed, what):
    gm = screen()
    hold_answers(gm, what)
    gm.get_by_label(field).first.fill(typed)
    scene(gm, 1).get_by_label("After a wait of").fill("2h")
    gm.get_by_role("button", name="Add a scene").click()
    gm.keyboard.type("Do")
    let_go(gm)
    idle(gm)
    gm.keyboard.type("or")
    saved(gm)
    expect(gm.locator("#unsaved")).to_be_hidden()
    gate = manor.saved_plan("ledger").script.scenes[0]
    assert (gate.wait, len(gate.observers)) == ("2h", 2 if what == "introduce" else 1)
    assert titles(manor) == ["Gate", "Hall", "Vault", "Door"]


def test_advice_has_a_button_that_applies_it(manor, screen):
    [promised] = [piece for piece in manor.plan("ledger").advice if piece.advice == "keep away from Guard 1"]
    gm = screen()
    gm.get_by_label("Apply: keep away from Guard 1").dblclick()
    expect(scene(gm, 1).locator(".without").get_by_label("Guard 1")).to_be_checked()
    assert manor.plan("ledger").undetected == pytest.approx(promised.undetected)
    shows_the_odds(gm, manor)


def test_advice_from_before_the_last_edit_is_not_applied_and_says_why(manor, screen):
    gm = screen()
    hold_answers(gm, "forecast")
    scene(gm, 1).get_by_label("After a wait of").fill("2h")
    gm.get_by_label("Apply: keep away from Guard 1").click()
    expect(gm.locator("#toast")).to_contain_text("changed since that advice")
    assert manor.saved_plan("ledger").script.scenes[0].without == ()


@pytest.mark.parametrize(
    ("field", "what", "command"),
    [("The scene's name", "save", "edit-plan"), ("The plan's name", "rename", "rename-plan")],
)
def test_undo_straight_after_typing_takes_back_the_typing(manor, screen, field, what, command):
    manor.wait("1h")
    gm = screen()
    box = gm.get_by_label(field).first
    before = box.input_value()
    hold_answers(gm, f"planner/{what}")
    box.fill("Door")
    gm.locator("[data-key=undo]").click()
    let_go(gm)
    idle(gm)
    assert [entry.command for entry in manor.log() if entry.undone] == [command]
    expect(box).to_have_value(before)


def test_a_question_about_someone_new_leaves_the_caret_where_the_gm_has_put_it(manor, screen):
    gm = screen()
    finder = scene(gm, 2).get_by_label("Add another observer")
    finder.fill("Porter")
    scene(gm, 1).get_by_label("After a wait of").click()
    expect(scene(gm, 2).locator(".lacking")).to_be_visible()
    gm.keyboard.type("2h")
    scene(gm, 2).get_by_role("button", name="ordinary").click()
    expect(scene(gm, 2).get_by_role("checkbox", name="Porter")).to_be_checked()
    expect(finder).to_be_focused()
    saved(gm)
    assert manor.saved_plan("ledger").script.scenes[0].wait == "2h"


@pytest.mark.parametrize("way", ["Move up", "Move down"])
def test_half_a_name_stays_in_hand_when_another_window_moves_its_scene(manor, screen, way):
    mine, theirs = screen(), screen()
    scene(mine, 2).get_by_label("Add another observer").press_sequentially("Por")
    scene(theirs, 2).get_by_label(way).click()
    saved(theirs)
    idle(mine, manor)
    mine.keyboard.type("ter:ordinary\n")
    idle(mine)
    [hall] = [kept for kept in manor.saved_plan("ledger").script.scenes if kept.name == "Hall"]
    assert len(hall.observers) == 2
    assert [box.input_value() for box in mine.get_by_label("The scene's name").all()] == titles(manor)
    assert manor.cast("Porter")


def test_a_name_is_found_by_its_start_and_is_new_if_it_is_only_inside_another(screen):
    gm = screen()
    scene(gm, 1).get_by_label("Add another observer").press_sequentially("cle\n")
    expect(scene(gm, 1).get_by_role("checkbox", name="Clerk")).to_be_checked()
    gm.keyboard.type("Aron\n")
    expect(scene(gm, 1).locator(".lacking")).to_contain_text("Aron's int")
    expect(scene(gm, 1).get_by_role("checkbox", name="Baron")).not_to_be_checked()


def test_a_plans_name_that_is_put_back_makes_no_entry(manor, screen):
    manor.new_plan("other")
    before = len(manor.log())
    gm = screen(f"planner?plan={manor.saved_plan('ledger').id}")
    name = gm.get_by_label("The plan's name")
    for typed, problems in [("other", 1), ("ledger", 0)]:
        name.fill(typed)
        name.press("Enter")
        idle(gm)
        expect(gm.locator(".problem")).to_have_count(problems)
    assert len(manor.log()) == before


def test_a_mistake_lands_on_its_own_card_and_field(manor, screen):
    manor.play("ledger")
    gm = screen()
    scene(gm, 3).get_by_label("After a wait of").fill("soon")
    expect(scene(gm, 3).locator("[name=wait]")).to_have_attribute("aria-invalid", "true")
    expect(scene(gm, 3).locator(".problem")).not_to_contain_text("scene 3")
    scene(gm, 3).get_by_label("After a wait of").fill("")
    gm.get_by_role("button", name="Add a wearer").click()
    second = gm.locator("#party .disguise").nth(1)
    second.locator("[name=wearer]").select_option(label="Clerk")
    expect(second.locator(".problem")).to_contain_text("Clerk has no disguise")
    expect(gm.locator("#plan .problem")).to_have_count(1)


def test_only_the_campaign_s_own_units_and_events_are_offered(new, serve, visit):
    campaign = new("dnd5e")
    campaign.add("Ann", {"deception": 3})
    campaign.add("Tom", {"insight": 1})
    campaign.save_plan({"wearer": "Ann", "scene": {"observers": "Tom"}}, "ledger")
    with serve(campaign) as web:
        gm = visit(f"{web.base_url}{web.gm}planner")
        assert "stink-bomb" not in gm.content()
        scene(gm, 1).get_by_label("After a wait of").fill("soon")
        expect(scene(gm, 1).locator(".problem")).to_contain_text("length of time")
        said = scene(gm, 1).locator(".problem").inner_text()
        gm.close()
    assert not [unit for unit in campaign.rules("anarea").info.units if unit in said]


def test_a_file_is_loaded_beside_a_plan_of_its_name(manor, screen):
    def choose(text):
        file = {"name": "ledger.toml", "mimeType": "text/plain", "buffer": text.encode()}
        gm.locator("#plan-file").set_input_files(file)

    gm = screen()
    choose('wearer = "Bo"\n[[scene]]\nobservers = "Baran"')
    expect(gm.locator("#told")).to_contain_text("Did you mean Baron?")
    choose('wearer = "Bo"\n[[scene]]\nobservers = "Baron"')
    expect(gm.get_by_label("The plan's name")).to_have_value("ledger 2")
    assert titles(manor) == ["Gate", "Hall", "Vault"]


def test_a_plan_that_the_browser_holds_is_brought_in(manor, screen):
    rows = [["party", "wearer=Dirk&persona=Monk&system=basis"], ["scene", "name=Door&observers=gate&observers=Gone"]]
    gm = screen()
    gm.evaluate("([key, rows]) => localStorage.setItem(key, rows)", [f"plan:{manor.path.stem}", json.dumps(rows)])
    gm.reload()
    gm.get_by_role("button", name="Bring it in").click()
    expect(gm.locator("#told")).to_contain_text("Nobody is now called Gone")
    shows_the_odds(gm, manor, "From this browser")
    expect(gm.locator("#held")).to_be_hidden()


def test_the_board_plays_the_next_scene_once_and_shows_the_odds_of_the_rest(manor, screen):
    gm = screen("")
    card = gm.locator("#playing")
    expect(card).to_contain_text("Meet gate")
    card.get_by_label("Physical dice").fill("20 99 99 99")
    card.get_by_role("button", name="Play").dblclick()
    expect(card).to_contain_text("Wait 1h. Meet Baron")
    expect(card).to_contain_text("90.2% to the end")
    expect(card.get_by_label("Physical dice")).to_have_value("")
    expect(gm.locator("#latest")).to_contain_text("Gate:")
    assert manor.plan("ledger").played == ["Gate"]


def test_the_clocks_one_box_takes_an_hour_and_the_weather_is_one_press(manor, screen):
    manor.add("Dog", {"scent": 50})
    gm = screen("", phone=True)
    clock = gm.locator("#clock")
    for typed, shown in [("now 14:30", "Day 1, 14:30"), ("until 8am", "Day 2, 08:00"), ("1h30m", "Day 2, 09:30")]:
        gm.get_by_label("Time to let pass").fill(typed)
        gm.keyboard.press("Enter")
        expect(clock).to_contain_text(shown)
    clock.get_by_title("Set it for everyone").click()
    expect(clock).to_contain_text("Hot weather")
    assert manor.status().weather == ["hot-weather"]
    assert gm.evaluate("document.documentElement.scrollWidth") == 390
    clock.get_by_title("End it for everyone").press("Enter")
    expect(clock).not_to_contain_text("Hot weather")


def test_the_board_calls_up_any_scene_and_moves_on_once_it_is_played(manor, screen):
    gm = screen("")
    card = gm.locator("#playing")
    card.get_by_label("A prepared scene").select_option(label="Hall")
    expect(card).to_contain_text("Wait 1h. Meet Baron")
    card.get_by_role("button", name="Call up").click()
    expect(gm.get_by_text("Called up Hall.")).to_be_visible()
    assert [one.name for one in manor.scene().here] == ["Baron"]
    card.get_by_role("button", name="Play").click()
    expect(card).to_contain_text("Meet gate")
    expect(card.locator("option:checked")).to_have_text("Gate")
    expect(card.locator("option", has_text="Hall")).to_have_text("Hall ✓")


def test_the_board_does_not_play_a_scene_that_it_has_not_shown(manor, screen):
    gm = screen("")
    expect(gm.locator("#playing")).to_contain_text("Meet gate")
    lose_requests(gm, "planner/next")
    manor.skip_scene("ledger")
    gm.locator("#playing").get_by_role("button", name="Play").click()
    expect(gm.get_by_text("The next scene is now Hall")).to_be_visible()
    assert manor.plan("ledger").played == ["Gate"]


def test_a_phone_keeps_the_odds_in_view_and_never_scrolls_sideways(manor, screen):
    manor.rename("Baron", "Baron" * 20)
    gm = screen(phone=True)
    expect(gm.locator("#headline")).to_be_in_viewport()
    assert gm.evaluate("document.documentElement.scrollWidth") == 390


def test_an_evening_of_planning_leaves_the_last_result_on_the_board(manor, screen):
    manor.play("ledger")
    for number in range(12):
        manor.new_plan(f"Idea {number}")
    expect(screen("").locator("#latest")).to_contain_text("Gate:")
