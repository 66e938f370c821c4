"""Amending, revealing, undoing and being refused, on the GM's screen in a real browser."""

from on_screen import button, idle, is_focus_in_sight
from playwright.sync_api import expect


def belief(campaign, observer="Tom"):
    return campaign.status("Ann").wearers[0].disguises[0].beliefs.get(observer)


def test_an_amendment_shows_what_would_flip_before_it_is_made(nun, board):
    nun.meet("Ann", "Tom", mods="+1 fog", dice="30")
    gm = board(nun)
    button(gm, "#latest", "Amend").click()
    expect(button(gm, "#dialog", "Amend")).to_be_disabled()
    gm.locator("#dialog .chip", has_text="+1 fog").click()
    gm.locator('#dialog [name="mods,"]').fill("+20 tailor")
    expect(gm.locator("#dialog .would")).to_contain_text("would change 1 belief")
    assert belief(nun) == "seen-through"
    button(gm, "#dialog", "Amend").click()
    expect(gm.locator("#board")).to_contain_text("fooled")
    assert nun.amendable(5)["mods"] == ("+20 tailor",)

    gm.get_by_role("link", name="Log").click()
    gm.locator("#entry-5 summary", has_text="amended by #6").click()
    expect(gm.locator("#entry-5 .version")).to_contain_text("Tom sees through Ann")


def test_a_stat_is_amended_and_an_entry_dropped_from_the_log(nun, board):
    nun.meet("Ann", "Tom", dice="30")
    gm = board(nun, "log")
    gm.locator("#entry-3 summary").click()
    button(gm, "#entry-3", "Amend").click()
    expect(gm.locator('#dialog [name="stats:int"]')).to_have_value("50")
    gm.locator('#dialog [name="stats:int"]').fill("20")
    button(gm, "#dialog", "Amend").click()
    expect(gm.locator("#entry-6")).to_contain_text("int 20")
    assert belief(nun) == "fooled"

    gm.locator("#entry-5 summary").click()
    button(gm, "#entry-5", "Amend").click()
    gm.locator("#dialog .chip", has_text="drop it").click()
    button(gm, "#dialog", "Amend").click()
    expect(gm.locator("#entry-5 summary")).to_contain_text("dropped by #7")
    assert belief(nun) is None


def test_an_amendment_asks_for_the_dice_that_were_never_rolled(nun, board):
    nun.add("Guard", {"int": 50}, count=2, groups="gate")
    nun.meet("Ann", "gate", dice="90 90")
    nun.meet("Ann", "gate")
    gm = board(nun, "log")
    gm.locator("#entry-6 summary").click()
    button(gm, "#entry-6", "Amend").click()
    gm.locator("#dialog .chip", has_text="drop it").click()
    gm.locator("#dialog [name=new_dice]").fill("20")
    button(gm, "#dialog", "Amend").click()
    expect(gm.locator("#dialog .problem")).to_contain_text("Guard 2")
    button(gm, "#dialog", "Roll the rest").click()
    button(gm, "#dialog", "Amend").click()
    expect(gm.locator("#entry-8")).to_be_visible()
    assert belief(nun, "Guard 1") == "seen-through"


def test_a_reveal_sends_the_words_that_were_shown(nun, board):
    nun.meet("Ann", "Tom", dice="90")
    gm = board(nun)
    button(gm, "#latest", "Reveal").click()
    shown = gm.locator("#dialog blockquote").text_content()
    assert nun.view("Sam").notices[-1].kind != "revealed"
    button(gm, "#dialog", "Send it").click()
    expect(gm.locator("#toast")).to_contain_text("Revealed #5")
    assert nun.view("Sam").notices[-1].text == shown


def test_a_refusal_offers_its_hint_and_later_messages_still_show(nun, board):
    nun.meet("Ann", "Tom", dice="90")
    gm = board(nun, "log")
    gm.locator("#entry-4 summary").click()
    button(gm, "#entry-4", "Undo this").click()
    button(gm, "#toast", "Amend #4 (drop)…").click()
    expect(gm.locator("#dialog [name=drop]")).to_be_checked()
    gm.keyboard.press("Escape")
    gm.keyboard.press("Control+z")
    expect(gm.locator("#toast")).to_contain_text("Undid #5")
    gm.keyboard.press("Control+Shift+z")
    expect(gm.locator("#toast")).to_contain_text("Redid #5")


def test_a_press_is_checked_again_and_undone_from_its_own_card(nun, board):
    nun.offer("Sam", "meet", {"wearer": "Ann", "observers": "Tom", "mods": "shadows"})
    nun.seat("Sam").press(nun.view("Sam").offers[0].number)
    gm = board(nun)
    button(gm, "#latest", "Undo this press").click()
    expect(gm.locator("#latest")).to_contain_text("Undid #6")
    gm.keyboard.press("Control+Shift+z")
    expect(gm.locator("#latest")).to_contain_text("Redid #6")
    gm.get_by_role("link", name="Log").click()
    gm.locator("#entry-6 summary").click()
    button(gm, "#entry-6", "Check again").click()
    expect(gm.locator("#entry-9")).to_contain_text("shadows")


def test_a_results_as_one_opens_that_amendment_and_another_entry_can_be_chosen(nun, board):
    nun.add("Guard", {"int": 50}, count=6, groups="gate")
    met = nun.meet("Ann", "gate", dice="90 10 10 90 90 90").number
    gm = board(nun)
    gm.get_by_role("button", name=f"Amend #{met} (as one)").click()
    expect(gm.locator("#dialog .would")).to_contain_text("would change 2 beliefs")
    button(gm, "#dialog footer", "Amend").click()
    expect(gm.locator("#dialog")).to_be_hidden()
    assert belief(nun, "Guard 2") == "fooled"

    gm.keyboard.press("Control+k")
    gm.keyboard.type("amend\n")
    gm.get_by_text("Amend another entry").click()
    gm.locator("#other-entries button", has_text="#3 ").click()
    expect(gm.locator('#dialog [name="stats:int"]')).to_have_value("50")


def test_a_tall_amendment_hides_neither_the_other_entries_nor_the_field_in_hand(nun, board):
    nun.meet("Ann", "Maid:int=40", persona="Monk", dice="40 90")
    gm = board(nun)
    gm.set_viewport_size({"width": 1366, "height": 650})
    button(gm, "#latest", "Amend").click()
    expect(gm.get_by_text("Amend another entry")).to_be_in_viewport(ratio=1)
    gm.locator('#dialog [name="mods,"]').fill("+20 tailor")
    idle(gm)
    while not gm.locator("#dialog [name=drop]:focus").count():
        gm.keyboard.press("Tab")
        assert is_focus_in_sight(gm)


def test_a_preview_does_not_cover_the_dice_that_are_being_typed(nun, board):
    nun.meet("Ann", "Maid:int=40", persona="Monk", dice="40 90")
    gm = board(nun)
    gm.set_viewport_size({"width": 1366, "height": 650})
    button(gm, "#latest", "Amend").click()
    gm.get_by_label("Other dice").click()
    gm.keyboard.type("40 1")
    expect(gm.locator("#dialog .would")).to_contain_text("would change 1 belief")
    assert is_focus_in_sight(gm)
