"""Links, messages and buttons stay with the person when two players swap names, and the bot with its campaign."""

import pytest

from guiser import Campaign
from guiser.discord.context import Context
from guiser.store import moves

GM, SAM, KIM = 1, 2, 3


@pytest.fixture
def swap(nun, discord):
    nun.add("Bo", {"disguise": 50}, player="Kim")
    discord.command(GM, "link", player="Kim", user=str(KIM))

    def swap():
        for old, new in [("Sam", "Spare"), ("Kim", "Sam"), ("Spare", "Kim")]:
            nun.rename(old, new, player=True)

    return swap


def test_messages_warnings_and_roll_buttons(nun, discord, swap):
    nun.offer("Sam", "meet", {"wearer": "Ann", "observers": "Tom"})
    [roll] = discord.received(SAM, "blind roll")["buttons"]
    discord.closed_doors.add(SAM)
    nun.tell("Sam", "For whoever plays Ann")
    discord.received(GM, "Sam takes no private messages")
    swap()
    assert "Kim takes no private messages" in discord.command(GM, "status")["text"]
    assert "For whoever" not in discord.command(KIM, "view")["text"]
    assert "For whoever" in discord.command(SAM, "view")["text"]
    assert "no longer rolls" in discord.press(KIM, roll)["text"]
    assert "You rolled" in discord.press(SAM, roll)["text"]


def test_a_drafted_clue_and_a_previewed_reveal(nun, discord, swap):
    nun.add("Spy", {"disguise": 50})
    donned = nun.don("Spy", "Monk", dice="40").number
    send, _, _ = discord.command(GM, "believe", observer="Ann", wearer="Spy", belief="suspicious")["buttons"]
    nun.believe("Bo", "Spy", "suspicious")  # so that the same words wait for Kim
    [reveal] = discord.command(GM, "reveal", player="Sam", number=donned)["buttons"]
    others = nun.seat("Kim")
    before = others.view().notices
    swap()
    assert "Told Kim" in discord.press(GM, send)["text"]
    [reveal] = discord.press(GM, reveal)["buttons"]  # shown again, under the new name
    assert "to Kim" in discord.press(GM, reveal)["text"]
    assert others.view().notices == before


@pytest.mark.parametrize("replaced", [False, True])
def test_the_bot_stops_and_says_so_once_its_campaign_has_gone(replaced, nun, bot_process, tmp_path_factory):
    with bot_process(nun) as discord:
        discord.command(GM, "link", player="Sam", user=str(SAM))
        if replaced:
            other = Campaign.create(tmp_path_factory.mktemp("other") / "other.guiser", "basis")
            other.path.replace(nun.path)
        else:
            moves.move(nun.path, nun.path.with_stem("renamed"))
        discord.received(GM, "The bot has stopped")
        assert "--campaign" in discord.process.stderr.read()
        assert discord.process.wait() == 1
    assert nun.path.exists() == replaced


def test_a_file_that_a_sync_has_taken_away_is_waited_for(nun, tmp_path):
    context = Context(nun, [GM])
    nun.path.rename(tmp_path / "on-its-way")
    assert not context.is_gone()


def test_a_label_in_quotes_keeps_its_comma(nun, discord):
    discord.command(GM, "meet", wearer="Ann", observers="Tom", mods='shadows, "+2 wig, well kept"')
    assert nun.log(1)[0].inputs["mods"] == ["shadows", "+2 wig, well kept"]
