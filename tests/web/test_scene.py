"""The scene on the board, in a real browser."""

import pytest
from meddling import hold_answers, let_go, lose_an_answer, mend
from on_screen import (
    Counting,
    arrange,
    button,
    face,
    here,
    idle,
    is_focus_in_sight,
    own_modifiers,
    pair,
    person,
    scene_modifiers,
)
from playwright.sync_api import expect

from guiser import Campaign
from guiser.campaign.scene.in_hand import Present
from guiser.wording.odds import percent


def test_five_presses_of_the_mouse_lead_from_the_bare_link_to_a_verdict(launch, visit, guiser):
    gm = Counting(visit(launch()[1]["gm_url"]))
    gm.click(gm.page.get_by_role("button", name="Call of Cthulhu"))
    expect(gm.page.get_by_label("Who is in disguise?")).to_be_focused()
    idle(gm.page)
    address = gm.page.url
    gm.type("Harvey")
    gm.click(gm.page.get_by_label("As whom?"))
    gm.type("Gas inspector")
    gm.click(here(gm.page))
    gm.type("Landlady")
    gm.click(gm.page.get_by_role("button", name="alert", exact=True))
    expect(pair(gm.page, "Landlady")).to_contain_text("to pass")
    gm.click(gm.page.locator("#meet"))
    expect(pair(gm.page, "Landlady").locator(".badge")).to_be_visible()
    assert (gm.presses, gm.page.url) == (5, address)
    [path] = guiser.folder.glob("*.guiser")
    assert [entry.command for entry in Campaign(path).log()] == ["new", "meet"]


def test_so_do_five_of_the_keyboard_alone(launch, visit):
    gm = Counting(visit(launch()[1]["gm_url"]))
    gm.press("Tab", "Enter")
    expect(gm.page.get_by_label("Who is in disguise?")).to_be_focused()
    idle(gm.page)
    gm.type("Mira")
    gm.press("Tab")
    gm.type("Nun")
    gm.press("Enter")
    gm.type("Gate guard")
    gm.press("Enter")
    expect(pair(gm.page, "Gate guard").locator(".badge")).to_be_visible()
    expect(gm.page.locator("#latest")).to_contain_text("Added Gate guard: insight 0")
    assert gm.presses == 5


def test_a_new_face_before_someone_new_is_two_names_and_enter(new, board):
    campaign = new("dnd5e")
    campaign.add("Nix", {"deception": 5}, tags="shapechanger", player="Sam")
    gm = board(campaign)
    gm.keyboard.press("d")
    gm.keyboard.type("Sailor")
    gm.keyboard.press("Tab")
    gm.keyboard.type("Barmaid\n")
    expect(pair(gm, "Barmaid")).to_contain_text("fooled")
    assert campaign.entry(3).report.checks[0].outcome == "unsuspected"
    expect(here(gm)).to_have_value("")

    face(gm, "Nix").fill("Duchess")
    expect(pair(gm, "Barmaid")).to_contain_text("last met them as Sailor")
    face(gm, "Nix").fill("Sailor")
    here(gm).focus()
    idle(gm)
    assert len(campaign.log()) == 3


def test_an_undone_meeting_leaves_the_scene_as_it_was_before_the_roll(new, board):
    campaign = new("dnd5e")
    gm = board(campaign)
    gm.keyboard.type("Mira")
    gm.keyboard.press("Tab")
    gm.keyboard.type("Nun\nAbbess\n")
    expect(pair(gm, "Abbess").locator(".badge")).to_be_visible()
    idle(gm)
    gm.keyboard.press("Control+z")
    expect(pair(gm, "Abbess")).to_contain_text("to pass")
    assert campaign.cast() == []
    expect(face(gm, "Mira")).to_have_value("Nun")
    expect(person(gm, "Abbess").get_by_label("What Abbess is like")).to_have_value("ordinary")


def test_each_pair_shows_its_odds_and_why_and_the_scene_is_shared_and_kept(nun, board):
    nun.add("Bo", {"disguise": 70})
    nun.add("Søren", {"int": 90})
    nun.knows("Søren", "Ann", "intimate")
    nun.rule({"doubt": 5})
    entries = len(nun.log())
    gm = board(nun)
    tablet = board(nun)
    gm.get_by_label("The party", exact=True).last.fill("bo")
    gm.locator("#adding-party").get_by_label("As whom?").fill("Cook")
    here(gm).fill("soren")
    here(gm).press("Shift+Enter")
    gm.locator(".conditions .chip", has_text="shadows").click()
    own_modifiers(gm, "Søren").get_by_label("other modifiers").fill("+20 sober")
    gm.keyboard.press("Enter")

    odds = nun.odds("Ann,Bo", "Søren", persona="Bo: Cook", mods="shadows", observer_mods="+20 sober")
    idle(gm)
    gm.reload()
    for page in (gm, tablet):
        expect(page.locator("#scene .odds")).to_contain_text(percent(odds.undetected))
        expect(pair(page, "Søren", 0)).to_contain_text("knows Ann, −50")
        expect(pair(page, "Søren", 1)).to_contain_text(f"{percent(odds.wearers[1].undetected, 0)} to pass")
        expect(person(page, "Søren")).to_contain_text("+20 sober")
        expect(page.locator(".conditions")).to_contain_text("doubt is 5")
    assert len(nun.log()) == entries


def test_half_a_name_adds_the_likeliest_and_rolls_nothing_and_escape_drops_it(nun, board):
    gm = board(nun)
    gm.locator("#scene [name=offer]").select_option("Offer to Sam")
    here(gm).fill("Cy")
    gm.keyboard.press("Escape")
    here(gm).fill("to")
    here(gm).press("Enter")
    expect(pair(gm, "Tom")).to_contain_text("to pass")
    idle(gm)
    assert nun.log()[-1].command == "don"
    assert [one.name for one in nun.scene().here] == ["Tom"]
    gm.locator("#meet").click()
    expect(gm.locator("#due")).to_contain_text("Ann's check before Tom")
    expect(gm.locator("#scene [name=offer]")).to_have_value("")


def test_names_that_are_typed_ahead_of_the_answers_stay_apart(nun, board):
    gm = board(nun)
    hold_answers(gm, "scene/arrange")
    here(gm).focus()
    for name in ("Tom", "Cook"):
        gm.keyboard.type(name)
        gm.keyboard.press("Shift+Enter")
    gm.keyboard.type("Porter\nMai")
    mend(gm)
    let_go(gm)
    idle(gm)
    assert [check.observer for check in nun.log()[-1].report.checks] == ["Tom", "Cook", "Porter"]
    expect(here(gm)).to_have_value("Mai")


def test_an_answer_does_not_put_back_what_was_deleted_while_it_came(nun, board):
    arrange(nun, ["Ann"], ["Tom"])
    gm = board(nun)
    hold_answers(gm, "scene/arrange")
    scene_modifiers(gm).fill("+")
    gm.wait_for_function("() => held.length")
    gm.keyboard.press("Backspace")
    mend(gm)
    let_go(gm)
    idle(gm)
    expect(scene_modifiers(gm)).to_have_value("")
    assert nun.scene().mods == ()


@pytest.mark.parametrize("key", ["Shift+Enter", "Enter"])
def test_a_name_that_is_refused_goes_back_in_its_box(key, nun, board):
    gm = board(nun)
    here(gm).fill("Bell\x07")
    here(gm).press(key)
    expect(gm.locator("#toast.refused, #scene .problem")).to_contain_text("control character")
    expect(here(gm)).to_have_value("Bell\x07")


def test_trying_again_after_a_lost_answer_does_not_roll_twice(nun, board):
    gm = board(nun)
    lose_an_answer(gm, "do/scene")
    here(gm).fill("Cook")
    gm.locator("#meet").click()
    expect(gm.locator("#scene .problem")).to_contain_text("did not answer")
    idle(gm, nun)
    gm.locator("#meet").click()
    idle(gm)
    expect(gm.locator("#scene .problem")).to_have_count(0)
    assert [entry.command for entry in nun.log()[4:]] == ["meet"]


def test_dice_that_are_typed_outlast_news_and_hold_back_no_other_devices_choice(nun, board):
    nun.add("Guard", {"int": 40}, count=2, groups="gate")
    arrange(nun, ["Ann"], ["gate"], typed_dice=True)
    gm = board(nun)
    gm.get_by_label("gate's dice").fill("90")
    arrange(nun, [Present(name="Ann", persona="Cook")], ["gate"], typed_dice=True, as_one=True)
    expect(gm.locator("[name=who_rolls]")).to_have_value("as_one")
    gm.get_by_label("Ann's dice").fill("40")
    button(gm, "#scene", "Put it on").click()
    expect(gm.get_by_label("Ann's dice")).to_have_value("")
    idle(gm)
    gm.locator("#meet").click()
    expect(pair(gm, "gate")).to_contain_text("2 fooled")
    assert nun.log()[-1].inputs["dice"] == "gate: 90"


def test_each_has_their_own_dice_and_what_is_paid_for_is_spent(new, board):
    campaign = new("dnd5e")
    campaign.add("Vex", {"deception": 5})
    campaign.add("Brom", {"deception": 0})
    party = [Present(name="Vex", persona="Monk"), Present(name="Brom", persona="Mule", prep=("+1d4 guidance",))]
    arrange(campaign, party, [Present(name="Prior", stats={"insight": "3"}, mods=("-1 tired", "+1d4 blessing"))])
    gm = board(campaign)
    gm.locator(".chip", has_text="real dice").click()
    gm.get_by_label("Vex's dice").fill("21")
    person(gm, "Vex").locator(".chip", has_text="total").click()
    gm.get_by_label("Brom's dice").fill("25")
    gm.locator("#meet").click()
    expect(gm.get_by_label("Brom's dice")).to_have_attribute("aria-invalid", "true")
    gm.get_by_label("Brom's dice").fill("2 3")
    gm.keyboard.press("Enter")
    expect(pair(gm, "Prior", 1)).to_contain_text("seen through")
    assert [dressed.details["total"] for dressed in campaign.log()[-1].report.dressed] == [21, 5]
    expect(gm.get_by_label("Vex's dice")).to_have_value("")
    assert campaign.scene().here[0].mods == ("-1 tired",)


def test_a_missing_stat_is_asked_for_in_place(new, board):
    campaign = new("dnd5e")
    campaign.add("Vex", {"deception": 5})
    campaign.add("Clerk", {"perception": 1})
    campaign.don("Vex", "Monk", dice="10")
    arrange(campaign, ["Vex"], ["Clerk"])
    gm = board(campaign)
    gm.locator("#meet").click()
    expect(gm.get_by_label("Clerk's insight")).to_be_focused()
    gm.keyboard.type("6\n")
    expect(pair(gm, "Clerk")).to_contain_text("seen through")
    assert campaign.cast("Clerk")[0].stats == {"perception": 1, "insight": 6}
    expect(gm.get_by_label("Clerk's insight")).to_have_count(0)


def test_lying_checking_again_and_overruling_start_from_the_pair(nun, board):
    nun.meet("Ann", "Tom", mods="shadows", dice="90")
    gm = board(nun)
    pair(gm, "Tom").get_by_role("button", name="Lie").click()
    expect(gm.locator("#latest")).to_contain_text("Ann's con-artist")
    pair(gm, "Tom").get_by_role("button", name="Again").dblclick(delay=60)
    idle(gm)
    pair(gm, "Tom").locator(".belief").click()
    gm.locator("#chosen").get_by_role("button", name="recognised").click()
    expect(pair(gm, "Tom")).to_contain_text("recognised")
    assert [entry.command for entry in nun.log()[-3:]] == ["follow-up", "meet", "believe"]


def test_a_whole_scene_with_its_odds_the_clock_and_undo_is_in_view_on_a_phone(nun, board):
    nun.add("Guest", {"int": 40}, count=60, groups="ball")
    arrange(nun, ["Ann"], ["Tom", "ball"])
    gm = board(nun, phone=True)
    for part in (face(gm, "Ann"), pair(gm, "ball"), *map(gm.locator, [".timepiece", "#scene .odds", "#meet"])):
        expect(part).to_be_in_viewport(ratio=1)
    gm.locator("#meet").tap()
    expect(pair(gm, "ball").locator(".badge").first).to_be_visible()
    gm.mouse.wheel(0, 2000)
    expect(gm.locator("#undo")).to_be_in_viewport(ratio=1)
    assert gm.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_stat_that_a_stand_in_lacks_is_typed_straight_into_their_sheet(nun, board):
    nun.add("Ghost", {"disguise": 60})
    nun.don("Ghost", "Tom", replace=True)
    arrange(nun, ["Ann"], ["Tom"])
    gm = board(nun)
    button(gm, ".outlook", "Edit Ghost").click()
    idle(gm)
    gm.keyboard.type("40\n")
    expect(pair(gm, "Tom")).to_contain_text("to pass")
    assert nun.cast("Ghost")[0].stats["int"] == 40


@pytest.mark.parametrize("phone", [False, True])
def test_in_a_crowd_the_focus_is_never_under_the_meet_button(phone, nun, board):
    nun.add("Guest", {"int": 40}, count=60)
    arrange(nun, ["Ann"], [f"Guest {number}" for number in range(1, 61)], typed_dice=True)
    gm = board(nun, phone=phone)
    gm.get_by_label("Guest 20's dice").focus()
    for _ in range(30):
        gm.keyboard.press("Tab")
        assert is_focus_in_sight(gm)
