"""What the GM has chosen, ticked or opened goes with whoever is renamed, and not with their old name."""

import pytest
from on_screen import button, cell, face, row
from playwright.sync_api import expect

from guiser.errors import Refusal
from guiser.web import actions
from guiser.web.forms.ids import Ids, run_by_name, with_names


@pytest.fixture
def gm(nun, board):
    nun.add("Guard", {"int": 40}, count=4, groups="gate")
    nun.meet("Ann", "Tom", dice="90")
    return board(nun)


def test_the_chosen_cell_follows_its_wearer_persona_and_observer(nun, gm):
    cell(gm, "Tom").click()
    expect(gm.locator("#chosen h2")).to_have_text("Tom about Ann as Nun")
    nun.rename("Tom", "Tom* ~ O'Dell/2")
    nun.rename("Guard 1", "Tom")
    nun.rename("Ann", "Anna")
    nun.persona("Nun", rename="Abbess")
    expect(gm.locator("#chosen h2")).to_have_text("Tom* ~ O'Dell/2 about Anna as Abbess")
    expect(gm.locator("tr:has([aria-current]) th")).to_have_text("Tom* ~ O'Dell/2")


def test_the_scene_keeps_its_people_and_whom_it_is_offered_to(nun, gm):
    gm.locator("#scene [name=offer]").select_option("Offer to Sam")
    nun.rename("Tom", "Tomas")
    nun.rename("Guard 1", "Tom")
    nun.rename("Ann", "Sam")
    nun.rename("Sam", "Jo", player=True)
    expect(gm.locator("#scene [name=offer] option:checked")).to_have_text("Offer to Jo")
    expect(gm.locator("#scene .name .link")).to_have_text(["Sam", "Tomas"])
    expect(face(gm, "Sam")).to_have_value("Nun")


def test_an_open_group_stays_open(nun, gm):
    gm.locator(".fold").click()
    expect(gm.locator("tr.nested")).to_have_count(4)
    nun.rename("gate", "watch")
    expect(gm.locator(".fold", has_text="watch")).to_have_attribute("aria-expanded", "true")


@pytest.mark.parametrize(("opener", "heading"), [("Who told whom", 'Anna as "Abbess"'), ("Card", "Abbess")])
def test_a_personas_dialog_stays_up_to_date(opener, heading, nun, gm):
    gm.locator(".who").click()
    gm.locator("#chosen").get_by_text(opener).click()
    expect(gm.locator("#dialog h2")).to_contain_text("Nun")
    nun.rename("Ann", "Anna")
    nun.persona("Nun", rename="Abbess")
    expect(gm.locator("#dialog h2")).to_contain_text(heading)


def test_someone_who_leaves_the_cast_is_let_go(nun, gm):
    row(gm, "Tom").locator("th .cell").click()
    expect(gm.locator("#chosen h2")).to_have_text("Tom")
    nun.remove("Tom")
    expect(gm.locator("#chosen")).to_be_hidden()
    expect(gm.locator(".observer")).to_have_count(0)


def test_an_edited_clue_is_kept(nun, gm):
    nun.add("Spy", {"disguise": 50})
    nun.don("Spy", "Cook", dice="40")
    nun.believe("Ann", "Spy", "suspicious")
    gm.locator(".clue textarea").fill("His boots are wrong.")
    nun.rename("Spy", "Hal")
    expect(gm.locator(".clue")).to_contain_text("Unsent clue about Hal")
    expect(gm.locator(".clue textarea")).to_have_value("His boots are wrong.")


def test_a_name_that_was_filled_in_follows_its_owner_and_a_typed_one_is_a_name(nun, gm):
    row(gm, "Tom").locator("th .cell").click()
    gm.get_by_role("button", name="Rename…").click()
    gm.get_by_label("New name").fill("id 3")
    nun.rename("Tom", "Tomas")
    nun.rename("Guard 1", "Tom")
    gm.keyboard.press("Enter")
    expect(gm.locator("#chosen h2")).to_have_text("id 3")
    assert [member.name for member in nun.cast()][:3] == ["Ann", "id 3", "Tom"]


@pytest.mark.parametrize(("page", "field"), [("chosen", "observer"), ("card", "name"), ("character", "name")])
def test_a_rename_cannot_come_between_an_id_and_its_page(page, field, nun, web, monkeypatch):
    asking = {field: Ids(nun.names()).cast("Tom")}
    meddling = [lambda: nun.rename("Tom", "Tomas")]

    def read_and_then_meddle(*given):
        named = with_names(*given)
        while meddling:
            meddling.pop()()
        return named

    monkeypatch.setattr("guiser.web.forms.ids.with_names", read_and_then_meddle)
    answer = web.get(web.gm + page, params=asking)
    assert (answer.status_code, meddling) == (200, [])
    assert "Tomas" in answer.text


def test_a_rename_cannot_come_between_an_id_and_its_command(nun):
    nun.add("Bo", {"int": 10})
    fields = [("name", Ids(nun.names()).cast("Tom")), ("stats:int", "77")]
    meddling = [lambda: nun.rename("Tom", "Tomas") and nun.rename("Bo", "Tom")]

    def command(campaign, named):
        while meddling:
            meddling.pop()()
        return actions.command(campaign, "set", named)

    run_by_name(nun, fields, command)
    assert [(member.name, member.stats["int"]) for member in nun.cast()[1:]] == [("Tomas", 77), ("Tom", 10)]
    nun.remove("Tomas")
    nun.add("Tomas")
    with pytest.raises(Refusal, match="no longer in the campaign"):
        run_by_name(nun, fields, command)


def test_someones_own_modifier_in_an_open_form_follows_them(nun, board):
    number = nun.meet("Ann", "Tom", mods=["Ann: +5 wig", "shadows"], dice="90").number
    gm = board(nun)
    button(gm, "#latest", "Amend").click()
    wig = gm.get_by_label("+5 wig for Ann")
    expect(wig).to_be_checked()
    nun.rename("Ann", "Anna")
    wig.uncheck()
    button(gm, "#dialog", "Amend").click()
    expect(gm.locator("#dialog")).to_be_hidden()
    assert nun.amendable(number)["mods"] == ("shadows",)
