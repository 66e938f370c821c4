"""Clues and wishes to study are answered with buttons."""

from guiser.discord.buttons import reply_buttons

GM, SAM = 1, 2


def test_a_clue_is_sent_by_the_gms_one_press(nun, discord):
    nun.add("Spy", {"disguise": 50})
    nun.don("Spy", "Monk", dice="40")
    send, _, dismiss = discord.command(GM, "believe", observer="Ann", wearer="Spy", belief="suspicious")["buttons"]
    assert "Only the GM" in discord.press(SAM, send)["text"]
    assert "Told Sam" in discord.press(GM, send)["text"]
    discord.received(SAM, "not right about Monk")
    assert "has been answered" in discord.press(GM, send)["text"]
    assert "has been answered" in discord.press(GM, dismiss)["text"]


def test_a_clue_is_edited_in_a_box_that_only_the_gm_can_open(nun, discord):
    nun.add("Spy", {"disguise": 50})
    nun.don("Spy", "Monk", dice="40")
    nun.believe("Ann", "Spy", "suspicious")
    _, edit, _ = discord.command(GM, "status")["buttons"]
    assert "Only the GM" in discord.press(SAM, edit)["text"]
    box = discord.open_box(GM, edit)
    assert "Monk" in box["components"][0]["component"]["value"]
    discord.send_box(GM, box, "His beard is glued on")
    discord.received(SAM, "His beard is glued on")
    assert nun.pending().clues == []


def test_a_wish_to_study_is_answered_with_a_roll(nun, discord):
    assert "You asked" in discord.command(SAM, "observe", character="Ann", whom="old Tom")["text"]
    assert discord.complete(SAM, "observe", "character") == ["Ann"]
    study, _, _ = discord.received(GM, "to study")["buttons"]
    assert "nothing behind it" in discord.press(GM, study)["text"]
    [roll] = discord.received(SAM, "blind roll")["buttons"]
    assert "Only the GM sees the dice" in discord.press(SAM, roll)["text"]


def test_every_waiting_clue_has_buttons_that_say_which_it_is(nun, discord):
    nun.add("Spy", {"disguise": 50}, count=10, groups="ring")
    nun.don("ring", "Monk")
    for number in range(1, 11):
        nun.believe("Ann", f"Spy {number}", "suspicious")
    labels = {button.id: button.label for button in reply_buttons(nun, nun.pending())}
    assert len(set(labels.values())) == 30
    status = discord.start(GM, "status")
    discord.until(lambda: [button for message in status.messages for button in message["buttons"]] == list(labels))
    last = status.messages[-1]["buttons"][-1]
    assert labels[last] == "Dismiss Sam's clue on Spy 10"
    discord.press(GM, last)
    assert "Spy 10" not in [clue.wearer for clue in nun.pending().clues]
