"""The Rules page, in a real browser."""

import pytest
from meddling import lose_requests
from on_screen import COUNT_NEWS, idle
from playwright.sync_api import expect

from guiser.errors import Refusal
from guiser.files import Upload
from guiser.web import actions


@pytest.fixture
def rules_of(launch, visit):
    def open_rules(campaign, **how):
        return visit(launch("-c", campaign.path)[1]["gm_url"] + "rules", expected=["status of 422"], **how)

    return open_rules


def setting(gm, key):
    return gm.locator(f'[name="settings:{key}"]')


def save(gm):
    gm.get_by_role("button", name="Save changes").click()
    expect(gm.locator("#toast")).to_contain_text("Saved.")


@pytest.mark.parametrize("news_arrives", [True, False])
def test_save_sends_only_what_was_edited(news_arrives, new, rules_of):
    campaign = new("dnd5e")
    gm = rules_of(campaign)
    gm.locator('[name="settings:skill"][value=perception]').check()
    if not news_arrives:
        lose_requests(gm, "/rules?")
    campaign.rule({"edition": "2024"})
    if news_arrives:
        expect(gm.locator("#rules")).to_contain_text("changed from 2014")
    save(gm)
    assert campaign.log(1)[0].inputs["settings"] == {"skill": "perception"}
    assert campaign.rules().settings["edition"] == "2024"


def test_earlier_news_does_not_replace_the_answer_to_a_save(new, rules_of):
    campaign = new("dnd5e")
    gm = rules_of(campaign, scripts=[COUNT_NEWS])
    gm.locator('[name="settings:skill"][value=perception]').check()
    lose_requests(gm, "/rules?")
    waiting = []
    gm.route("**/do/*", lambda request: waiting.append(request))
    with gm.expect_request("**/do/*"):
        gm.get_by_role("button", name="Save changes").click()
    campaign.rule({"edition": "2024"})
    gm.wait_for_function("() => heard === 2")
    waiting[0].continue_()
    idle(gm)
    expect(gm.locator("#toast")).to_contain_text("Saved.")


@pytest.mark.parametrize("key", ["doubt", "shadows"])
def test_a_default_typed_back_in_is_no_change(key, nun, rules_of):
    gm = rules_of(nun)
    default = setting(gm, key).input_value()
    nun.rule({key: 7})
    expect(gm.locator("#rules")).to_contain_text(f"changed from {default}")
    setting(gm, key).fill(default)
    setting(gm, key).press("Enter")
    expect(gm.locator("#rules")).not_to_contain_text("changed from")
    assert nun.rules().house.settings | nun.rules().house.worth == {}


def test_one_rule_is_reset_and_other_edits_stay_typed(nun, rules_of):
    nun.rule({"doubt": 10, "shadows": 30})
    gm = rules_of(nun)
    setting(gm, "fumble").fill("99")
    gm.get_by_role("button", name="Reset Shadows").click()
    expect(gm.get_by_role("button", name="Reset Shadows")).to_have_count(0)
    expect(setting(gm, "fumble")).to_have_value("99")
    assert nun.rules().house.settings == {"doubt": 10}


def test_all_are_reset_as_one_undo_and_house_modifiers_stay(nun, rules_of):
    nun.rule({"doubt": 10, "shadows": 30})
    nun.modifier("bribe", 5)
    before = nun.rules().house
    gm = rules_of(nun)
    gm.get_by_role("button", name="Reset all").click()
    expect(gm.locator("#rules")).not_to_contain_text("changed from")
    expect(setting(gm, "bribe")).to_have_value("5")
    nun.undo()
    assert nun.rules().house == before


@pytest.mark.parametrize("typed", ["", "lots"])
def test_a_bad_number_is_refused_beside_its_rule(typed, nun, rules_of):
    gm = rules_of(nun)
    setting(gm, "doubt").fill(typed)
    gm.get_by_role("button", name="Save changes").click()
    expect(setting(gm, "doubt")).to_have_attribute("aria-invalid", "true")
    expect(gm.locator("#rules .problem")).to_contain_text("This ")


def test_a_house_modifier_is_added_and_removed_in_plain_words(nun, rules_of):
    gm = rules_of(nun)
    gm.locator("#modifier").get_by_label("Name").fill("bribed guard")
    gm.keyboard.press("Enter")
    expect(gm.locator("#modifier .problem")).to_contain_text("what it is worth")
    gm.get_by_label("Worth").fill("+15")
    gm.keyboard.press("Enter")
    expect(gm.locator("#toast")).to_have_text("Added the modifier Bribed guard.")
    gm.locator("#house").get_by_role("button", name="Remove").click()
    expect(gm.locator("#toast")).to_have_text("Removed the modifier Bribed guard.")
    assert nun.rules().house.modifiers == ()


@pytest.mark.parametrize(
    ("written", "unwanted"),
    [(b"rules = 3", "`"), (b"[[modifier]]\nname = []", "`"), (b"[rules]\nfoo = 1", "hot-hours")],
)
def test_a_bad_file_is_refused_with_no_python_and_no_anarea(written, unwanted, new):
    with pytest.raises(Refusal) as refusal:
        actions.command(new("dnd5e"), "house_rules", [("file", Upload("house.toml", written))])
    assert unwanted not in str(refusal.value)


def test_fifth_edition_shows_anarea_only_once_it_is_in_play(new, rules_of):
    campaign = new("dnd5e")
    gm = rules_of(campaign)
    expect(gm.get_by_role("link", name="Anarea")).to_have_count(0)
    campaign.add("Dog", {"scent": 60})
    expect(gm.locator("#rules").get_by_role("link", name="Anarea")).to_be_visible()
