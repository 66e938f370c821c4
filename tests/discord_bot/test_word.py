"""Stop and Hurry, under what is on its way."""

import pytest

GM, SAM = 1, 2


@pytest.fixture
def rumour(nun):
    nun.add("Captain")
    nun.set("Tom", reports_to="Captain", after="30m")
    nun.meet("Ann", "Tom", dice="30")
    return nun


def test_the_gm_hurries_a_report_from_the_status(rumour, discord):
    shown = discord.command(GM, "status")
    assert "Tom tells Captain" in shown["text"]
    _, hurry = shown["buttons"]
    assert "Only the GM" in discord.press(SAM, hurry)["text"]
    assert "Captain is now suspicious" in discord.press(GM, hurry)["text"]
    assert "already used" in discord.press(GM, hurry)["text"]


def test_word_of_an_unnamed_disguise_does_not_read_as_word_of_its_wearer(rumour, discord):
    rumour.don("Ann", dice="40")
    rumour.meet("Ann", "Tom", dice="30")
    shown = discord.command(GM, "word")
    assert "Tom tells Captain about Ann's disguise." in shown["text"]
    place = [report.persona for report in rumour.word().on_its_way].index("a stranger")
    discord.press(GM, shown["buttons"][2 * place])
    assert [report.persona for report in rumour.word().on_its_way] == ["Nun"]


def test_a_report_that_was_stopped_cannot_then_be_hurried(rumour, discord):
    stop, hurry = discord.command(GM, "word")["buttons"]
    assert "Stopped word of Ann" in discord.press(GM, stop)["text"]
    assert "No report is on its way" in discord.press(GM, hurry)["text"]
    assert rumour.word().on_its_way == []


def test_a_button_stays_with_its_report_when_names_change_hands(rumour, discord):
    rumour.add("Cook")
    rumour.report("Tom", "Cook", after="1h")
    stop_to_captain, _, _, hurry_to_cook = discord.command(GM, "word")["buttons"]
    for old, new in [("Captain", "Major"), ("Cook", "Captain"), ("Tom", "Thomas"), ("Ann", "Anna")]:
        rumour.rename(old, new)
    rumour.persona("Nun", rename="Abbess")
    assert "Stopped word of Anna from Thomas to Major" in discord.press(GM, stop_to_captain)["text"]
    rumour.remove("Captain")
    assert "has been removed" in discord.press(GM, hurry_to_cook)["text"]
