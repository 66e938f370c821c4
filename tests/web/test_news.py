"""News at the worst moment: during a press, while typing, or while a preview is on show."""

import pytest
from meddling import hold_answers, let_go, mend
from on_screen import button, drop, hold_down, idle, open_form, press
from playwright.sync_api import expect


def release_to_no_effect(page, campaign):
    """Once the page has heard the news. It says so, and nothing is logged."""
    latest = campaign.log(1)
    idle(page, campaign)
    page.mouse.up()
    idle(page)
    assert campaign.log(1) == latest
    expect(page.locator("#toast")).to_contain_text("nothing was done")


def last_command(campaign):
    return campaign.log(1)[0].command


def let_all_go(page):
    page.wait_for_function("() => held.length")
    mend(page)
    page.evaluate("held.forEach((go) => go())")


def click_at_once(page, control):
    """As a person does, who will not wait for it to be enabled."""
    hold_down(page, control)
    page.mouse.up()


# Previews


@pytest.fixture
def amending(nun, board):
    nun.meet("Ann", "Tom", dice="30")
    gm = board(nun)
    button(gm, "#latest", "Amend").click()
    gm.locator('#dialog [name="mods,"]').fill("+20 tailor")
    expect(gm.locator(".would")).to_contain_text("would change 1 belief")
    idle(gm)
    return gm


def test_news_that_leaves_a_preview_as_it_was_does_not_lose_the_press(nun, amending):
    hold_answers(amending, "preview/")
    nun.add("Cy")
    amending.wait_for_function("() => held.length")
    click_at_once(amending, button(amending, "#dialog", "Amend"))
    let_all_go(amending)
    idle(amending)
    assert last_command(nun) == "amend"


def test_an_amendment_is_refused_if_the_page_has_yet_to_show_what_it_would_now_do(nun, amending):
    hold_answers(amending, "preview/")
    nun.believe("Tom", "Ann", "suspicious")
    amending.wait_for_function("() => held.length")
    click_at_once(amending, button(amending, "#dialog", "Amend"))
    expect(amending.locator("#dialog .problem")).to_contain_text("nothing was done")
    let_all_go(amending)
    idle(amending)
    expect(amending.locator("#dialog .problem")).to_contain_text("nothing was done")
    assert last_command(nun) == "believe"
    amending.locator('#dialog [name="mods,"]').press("Enter")
    idle(amending)
    assert last_command(nun) == "amend"


def test_a_preview_that_changes_during_the_press_is_not_acted_on(nun, amending):
    hold_down(amending, button(amending, "#dialog", "Amend"))
    nun.believe("Tom", "Ann", "suspicious")
    release_to_no_effect(amending, nun)


def test_enter_ahead_of_the_preview_says_that_nothing_was_done(nun, amending):
    hold_answers(amending, "preview/")
    amending.keyboard.type(", -40 limp\n")
    let_all_go(amending)
    idle(amending)
    expect(amending.locator("#dialog .problem")).to_contain_text("nothing was done")
    assert last_command(nun) == "meet"


def test_a_reveal_of_the_last_roll_does_not_send_a_newer_one(nun, board):
    nun.meet("Ann", "Tom", dice="90")
    gm = board(nun)
    open_form(gm, "reveal")
    hold_answers(gm, "preview/")
    nun.meet("Ann", "Tom", again=True, dice="30")
    gm.wait_for_function("() => held.length")
    click_at_once(gm, button(gm, "#dialog", "Send it"))
    expect(gm.locator("#dialog .problem")).to_contain_text("nothing was done")
    assert last_command(nun) == "meet"


@pytest.fixture
def importing(nun, board):
    gm = board(nun, "cast")
    drop(gm, "name,int\nCy,40\nDi,45")
    expect(gm.locator("#import .status")).to_have_text(["new", "new"])
    idle(gm)
    return gm


def test_an_import_shows_what_it_would_do_after_news(nun, importing):
    importing.locator("#import").get_by_label("Di", exact=True).uncheck()
    nun.add("Cy", {"int": 70})
    idle(importing, nun)
    assert importing.locator("#import .status").all_text_contents() == ["changed", "new"]
    expect(importing.locator("#import .primary")).to_have_text("Import 1")


def test_news_leaves_a_name_that_is_being_typed_in_an_import(nun, importing):
    importing.get_by_label("Rename Di").click()
    importing.keyboard.type("Di")
    nun.add("Cy", {"int": 70})
    idle(importing, nun)
    importing.keyboard.type("na\n")
    expect(importing.locator("#import-renames")).to_have_text("Di → Dina")


def test_import_pressed_with_a_new_name_still_in_its_box_says_that_nothing_was_done(nun, importing):
    importing.get_by_label("Rename Di").click()
    importing.keyboard.type("Dina")
    hold_answers(importing, "look_at_import")
    click_at_once(importing, importing.locator("#import .primary"))
    let_all_go(importing)
    idle(importing)
    expect(importing.locator("#toast")).to_contain_text("nothing was done")
    assert last_command(nun) == "don"


# Presses


def test_a_group_that_grows_during_the_press_is_not_removed(nun, board):
    nun.add("Guard", {"int": 40}, count=2, groups="gate")
    gm = board(nun, "cast")
    gm.get_by_label("The group gate").click()
    hold_down(gm, button(gm, "#dialog", "Remove all 2 from the cast"))
    nun.set("Tom", groups="gate")
    release_to_no_effect(gm, nun)


def test_a_clue_that_is_redrafted_during_the_press_is_not_sent(nun, board):
    nun.add("Spy", {"disguise": 50})
    nun.don("Spy", "Cook", dice="40")
    nun.believe("Ann", "Spy", "suspicious")
    gm = board(nun)
    hold_down(gm, button(gm, ".clue", "Send to Sam"))
    nun.believe("Ann", "Spy", "seen-through")
    release_to_no_effect(gm, nun)


def test_a_button_that_only_opens_a_form_says_so_too_when_its_press_is_lost(nun, board):
    nun.seat("Sam").ask("Ann", "Cook")
    gm = board(nun)
    hold_down(gm, button(gm, "#due", "Set it up"))
    nun.rename("Ann", "Anna")
    idle(gm, nun)
    gm.mouse.up()
    idle(gm)
    assert "nothing was done" in gm.locator("#toast").text_content()


def test_what_to_try_next_can_be_pressed_when_a_dialogs_button_is_refused(nun, board):
    gm = board(nun)
    press(nun, "Ann", "Tom")
    button(gm, "#due", "Working").click()
    nun.doff("Ann")
    idle(gm, nun)
    button(gm, "#dialog", "Check again").press("Enter")
    click_at_once(gm, gm.locator(".hint", has_text="Meet: Ann"))
    idle(gm)
    assert gm.locator("#command").is_visible()


def test_a_press_in_the_game_maker_follows_a_button_that_a_mistake_has_moved(nun, board):
    gm = board(nun, "maker?start=d20")
    idle(gm)
    rows = gm.locator(".outcome").count()
    hold_answers(gm, "maker/show")
    gm.get_by_label("The wearer's roll").fill("d20 + + (")
    hold_down(gm, gm.locator("[data-add=outcomes]"))
    let_all_go(gm)
    idle(gm)
    gm.mouse.up()
    assert gm.locator(".outcome").count() == rows + 1


# Typing


def test_what_is_typed_while_a_note_is_on_its_way_starts_the_next(nun, board):
    gm = board(nun, "cast")
    gm.get_by_label("The card of Tom").click()
    hold_answers(gm, "do/note")
    gm.get_by_label("A note on Tom").fill("Limps")
    gm.keyboard.type("\nOwes Ann")
    let_go(gm)
    idle(gm, nun)
    assert gm.get_by_label("A note on Tom").input_value() == "Owes Ann"


def test_the_next_character_can_be_typed_while_one_is_being_added(nun, board):
    gm = board(nun, "cast")
    hold_answers(gm, "do/add_to_cast")
    gm.locator('#add [name="stats:int"]').fill("40")
    gm.locator("#add [name=name]").fill("Cy")
    gm.keyboard.press("Enter")
    gm.locator("#add [name=name]").fill("Di")
    let_go(gm)
    idle(gm, nun)
    assert [gm.locator(f'#add [name="{name}"]').input_value() for name in ("name", "stats:int")] == ["Di", ""]


def test_a_sheet_is_not_put_back_by_an_answer_that_comes_late(nun, board):
    gm = board(nun, "cast")
    button(gm, "#roster", "Tom").click()
    idle(gm)
    hold_answers(gm, "character?")
    for held, value in enumerate((60, 70), start=1):
        nun.set("Tom", {"int": value})
        gm.wait_for_function(f"() => held.length === {held}")
    let_go(gm, 1)
    expect(gm.locator('#edit [name="stats:int"]')).to_have_value("70")
    let_go(gm)
    idle(gm)
    assert gm.locator('#edit [name="stats:int"]').input_value() == "70"


def test_a_persona_that_is_taken_off_keeps_what_is_being_typed_in_the_wardrobe(nun, board):
    gm = board(nun, "wardrobe")
    gm.get_by_label("Who wants Nun").fill("To")
    nun.doff("Ann")
    idle(gm, nun)
    gm.keyboard.type("m")
    assert gm.get_by_label("Who wants Nun").input_value() == "Tom"
    gm.reload()
    expect(gm.locator(".persona")).to_be_hidden()
    gm.get_by_text("Throwaway faces").click()
    expect(gm.locator(".persona")).to_be_visible()


def test_a_players_half_typed_asking_follows_their_characters_new_name(nun, web, visit):
    sam = visit(web.site.links()["Sam"], phone=True)
    sam.get_by_text("Ask for a disguise").click()
    sam.get_by_label("As whom?").fill("A wine")
    nun.rename("Ann", "Anna")
    nun.tell("Sam", "A bell rings.")
    expect(sam.locator("#characters")).to_contain_text("Anna")
    sam.keyboard.type(" merchant\n")
    idle(sam)
    assert nun.view("Sam").asked == {"Anna": "A wine merchant"}


@pytest.fixture
def planning(nun, board):
    """Two windows on a plan for Ann and Tom."""
    party = [{"wearer": "Ann", "persona": "Nun"}, {"wearer": "Tom", "persona": "Monk"}]
    nun.save_plan({"party": party, "scene": [{"observers": "Cook:int=40"}]}, "abbey")
    return board(nun, "planner"), board(nun, "planner")


def remove_the_first_wearer(there, here):
    there.get_by_label("Remove this wearer").first.click()
    expect(here.locator(".disguise")).to_have_count(1)
    idle(here)


def test_the_caret_stays_with_its_wearer_when_another_is_removed_elsewhere(planning):
    here, there = planning
    here.locator(".disguise [name=persona]").last.press("End")
    remove_the_first_wearer(there, here)
    here.keyboard.type("ey")
    assert here.locator(".disguise [name=persona]").input_value() == "Monkey"


def test_a_press_to_remove_a_wearer_does_not_go_to_the_next(planning):
    here, there = planning
    hold_down(here, here.get_by_label("Remove this wearer").first)
    remove_the_first_wearer(there, here)
    here.mouse.up()
    idle(here)
    assert here.locator(".disguise").count() == 1
