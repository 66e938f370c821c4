import re
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest
from standin import TOKEN

GM, SAM, STRANGER = 1, 2, 3
INTEGER = 4  # Discord's type of option


@pytest.fixture
def real_command(nun, bot_process):
    with bot_process(nun) as discord:
        discord.command(GM, "link", player="Sam", user=str(SAM))
        yield discord


def test_a_heist_as_gm_player_and_stranger(nun, real_command):
    discord = real_command

    def gm(name, **given):
        return discord.command(GM, name, **given)["text"]

    nun.add("Vance, the Younger", {"int": 40})
    assert "client_id=100" in discord.announced["invite_url"]
    assert "You asked" in discord.command(SAM, "ask", character="ann", persona="Maid")["text"]
    discord.received(GM, "Sam asks to disguise Ann")
    gm("don", wearer="Ann", persona="Maid", mods="professional materials, +5 apron", offer="Sam")
    [button] = discord.received(SAM, "blind roll")["buttons"]
    assert "not linked" in discord.press(STRANGER, button)["text"]
    assert discord.press(SAM, button)["text"] == "You rolled. Only the GM sees the dice."
    assert "no longer" in discord.press(SAM, button)["text"]
    assert "against 75" in discord.received(GM, "Sam's blind roll")["text"]
    discord.received(SAM, 'puts on a disguise as "Maid"')

    assert "undetected" in gm("odds", wearer="Ann", observers="Tom", mods="shadows")
    met = gm("meet", wearer="Ann", observers="Vance, the Younger, tom", dice="100 1")
    assert met.startswith("**Tom sees through Ann (others: 1 fooled)")
    assert "con-artist" in gm("lie", wearer="Ann", observer="Tom", skill="con-artist")
    assert "DL -2" in gm("event", wearer="Ann", what="stink-bomb=-2")
    assert "2h passed" in gm("wait", time="2 hours")
    assert r"It is Day 1, 14\:30" in gm("wait", now="2:30pm")
    assert r"Day 1, 14\:30" in gm("status")
    assert "seen-through" in gm("status")
    assert gm("meet", wearer="Ann", observers="Tomm").endswith("Did you mean Tom?")
    assert not any("Tom" in message["text"] for message in discord.private[SAM])

    discord.press(GM, discord.command(GM, "reveal", player="Sam")["buttons"][0])
    discord.received(SAM, "Tom met Ann")
    assert "retraction" in gm("undo")
    discord.received(SAM, "took something back")
    nun.tell("Sam", "From the terminal.")
    discord.received(SAM, "From the terminal.")
    assert "Maid" in discord.command(SAM, "view")["text"]
    gm("link", player="Sam")
    assert "not linked" in discord.command(SAM, "view")["text"]
    assert STRANGER not in discord.private
    assert TOKEN.encode() not in nun.path.read_bytes()


def test_a_meeting_can_make_up_a_wearer_and_dress_the_party(nun, discord):
    nun.persona("Agnes, the Abbess")
    given = {
        "wearer": "Mira:disguise=60; Ann",
        "persona": "Mira: Maid, Ann: Agnes, the Abbess",
        "prep": "Mira: +5 apron",
    }
    discord.command(GM, "meet", observers="Tom", dice="10 10 ...", **given)
    dressed = nun.log()[-1].report.dressed
    assert [(part.wearer, part.persona) for part in dressed] == [("Mira", "Maid"), ("Ann", "Agnes, the Abbess")]
    discord.received(SAM, 'puts on a disguise as "Agnes, the Abbess"')
    assert not any("Maid" in message["text"] for message in discord.private[SAM])


def test_every_command_and_autocomplete_checks_who_is_asking(nun, discord):
    before = nun.export()
    assert discord.commands.keys() >= {"meet", "status", "view"}
    for name, command in discord.commands.items():
        needed = {
            option["name"]: 4 if option["type"] == INTEGER else "Ann"
            for option in command["options"]
            if option["required"]
        }
        for who in [STRANGER] if name in ("view", "ask", "observe") else [SAM, STRANGER]:
            assert re.match("Only the GM|You are not linked", discord.command(who, name, **needed)["text"])
            for option in (option for option in command["options"] if option.get("autocomplete")):
                assert discord.complete(who, name, option["name"]) == []
    assert nun.export() == before
    assert discord.complete(SAM, "ask", "character") == ["Ann"]
    hidden, unknown = (discord.command(SAM, "ask", character=name, persona="Cook") for name in ("Tom", "Nobody"))
    assert hidden == unknown


def test_autocomplete_fits_and_takes_values_outside_it(nun, discord):
    nun.add("Guard", {"int": 40}, count=40)
    nun.modifier("bribed guard", 5)
    assert len(discord.complete(GM, "meet", "observers", "gua")) == 25
    assert discord.complete(GM, "meet", "observers", "Tom, guard 40") == ["Tom, Guard 40"]
    assert discord.complete(GM, "meet", "observers", "Tom, " * 20) == []
    assert discord.complete(GM, "meet", "mods", "shadows, bri") == ["shadows, bribed-guard"]
    assert discord.complete(GM, "meet", "wearer", "Ann, to") == ["Ann, Tom"]
    assert discord.complete(GM, "meet", "mods", "shadows, Ann: bri") == ["shadows, Ann: bribed-guard"]
    assert "Guard 39" in discord.command(GM, "meet", wearer="Ann", observers="Guard 39")["text"]


def test_someone_new_keeps_their_commas_and_a_missing_stat_is_hinted(nun, discord):
    discord.command(GM, "meet", wearer="Ann", observers="Doorman:dull, count=2,Tom, Maid:int=5")
    assert [member.name for member in nun.cast()] == ["Ann", "Tom", "Doorman 1", "Doorman 2", "Maid"]
    assert discord.complete(GM, "meet", "observers", "Tom, Cook:al") == ["Tom, Cook:alert"]
    nun.add("Statue")
    refusal = discord.command(GM, "meet", wearer="Ann", observers="Tom, Statue")["text"]
    assert "observers:Tom, Statue:int=N" in refusal.replace("\\", "")


def test_a_crowd_of_200_is_paged_through_rate_limits(nun, discord):
    nun.add("Guard of the outer gate", {"int": 40}, count=200, groups="gate")
    discord.throttle = 2
    asked = discord.start(GM, "meet", wearer="Ann", observers="gate")
    discord.until(lambda: any("check as one" in message["text"] for message in asked.messages))
    assert (
        len(re.findall(r"^Guard of the outer gate \d+ · ", "\n".join(one["text"] for one in asked.messages), re.M))
        == 200
    )
    assert len(asked.messages) > 1
    assert discord.throttle == 0


def test_an_answer_that_is_too_long_is_cut_short_and_keeps_its_buttons(nun, discord):
    nun.add("Spy", {"disguise": 50}, count=9, groups="ring")
    nun.don("ring", "Monk")
    for number in range(1, 10):
        nun.believe("Ann", f"Spy {number}", "suspicious")
    nun.add("Guard " + "*" * 80, {"int": 40}, count=200, groups="gate")
    nun.meet("Ann", "gate")
    asked = discord.start(GM, "status", everything=True)
    discord.until(lambda: sum(len(message["buttons"]) for message in asked.messages) == 27)
    assert len(asked.messages) == 12
    assert "left out" in asked.messages[-3]["text"]


def test_the_log_gives_its_latest_entries_or_one_whole(discord):
    assert "Ann puts on" in discord.command(GM, "log", last=1)["text"]
    assert "Tom" in discord.command(GM, "log")["text"]
    assert "Dice: 40" in discord.command(GM, "log", number=4)["text"]


def test_names_make_no_mention_or_markdown(nun, discord):
    nun.add(name := "@everyone <@1> **b** ||s|| `c` https://x.example", {"int": 40})
    said = discord.command(GM, "meet", wearer="Ann", observers=name, dice="90")["text"]
    assert not re.search(r"@everyone|<@1>|\*\*b|\|\|s|(?<!\\)`|https://", said)
    assert name in said.replace("\\", "").replace("\u200b", "")
    nun.tell("Sam", "# " + "@*" * 740 + " Finis")
    discord.received(SAM, "Finis")


def test_what_cannot_be_delivered_waits_even_through_a_restart(nun, bot):
    with bot(nun) as discord:
        discord.closed_doors = {GM, SAM}
        discord.command(GM, "link", player="Sam", user="2")
        discord.command(GM, "meet", wearer="Ann", observers="Tom", offer="Sam")
        discord.until(lambda: discord.refused == 1)
        discord.until(lambda: "Tell them to use /view" in discord.command(GM, "status")["text"])
        [button] = discord.command(SAM, "view")["buttons"]
        discord.press(SAM, button)
        discord.until(lambda: discord.refused == 2)
        assert "/inbox" in discord.command(GM, "status")["text"]
        assert "Sam's blind roll" in discord.command(GM, "inbox")["text"]
        discord.until(lambda: "Nothing is waiting" in discord.command(GM, "inbox")["text"])
        assert discord.private == {}
    nun.tell("Sam", "While the bot was off.")
    with bot(nun) as discord:
        discord.received(SAM, "While the bot was off.")
        assert len(discord.private[SAM]) == 1
        assert GM not in discord.private


def test_a_repeated_interaction_rolls_once_and_a_late_one_never(nun, discord):
    asked = discord.start(GM, "meet", wearer="Ann", observers="Tom", again=True)
    discord.until(lambda: asked.messages)
    discord.deliver(asked)
    discord.until(lambda: asked.acknowledgements == 2)
    asked.acknowledgements, asked.sent_at = 0, time.monotonic()  # even if Discord took the repeat for new
    discord.deliver(asked)
    discord.until(lambda: len(asked.messages) == 2)
    late = discord.start(GM, "meet", late=True, wearer="Ann", observers="Tom", again=True)
    discord.until(lambda: late.acknowledgements)
    discord.command(GM, "wait", time="1m")
    assert asked.messages[0] == asked.messages[1]
    assert [entry.command for entry in nun.log()[4:]] == ["meet", "wait"]


def test_it_acknowledges_while_the_campaign_is_busy(nun, discord):
    with closing(sqlite3.connect(nun.path, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        asked = discord.start(GM, "wait", time="1h")
        discord.until(lambda: asked.ephemeral)
        assert discord.complete(GM, "meet", "wearer") == []
        assert asked.messages == []
    assert "1h passed" in discord.until(lambda: asked.messages)[0]["text"]


def test_it_resumes_a_dropped_connection(discord):
    discord.drop_connection()
    discord.until(lambda: discord.resumes)
    assert "Nun" in discord.command(GM, "status")["text"]


def test_what_is_missing_or_rejected_says_what_to_do(nun, guiser, bot_process):
    guiser.env.pop("DISCORD_TOKEN", None)
    assert re.search("DISCORD_TOKEN.*--gm", guiser.refused("discord"))
    without = "import sys; sys.modules['discord'] = None; from guiser.cli import main; main(['discord'])"
    assert (
        "guiser[discord]"
        in subprocess.run([sys.executable, "-c", without], capture_output=True, encoding="utf-8").stderr
    )
    with bot_process(nun, token="wrong.token") as discord:
        said = discord.process.stderr.read()
        assert discord.process.wait() == 1
        assert "rejected the bot's token" in said
        assert "wrong.token" not in said


def test_a_message_undone_while_it_queues_is_never_sent(nun, discord):
    discord.holding = True
    nun.tell("Sam", "First.")
    nun.tell("Sam", "The butler did it.")
    discord.until(lambda: discord.held)
    nun.undo()
    discord.holding = False
    discord.received(SAM, "took something back")
    assert "butler" not in str(discord.private[SAM])


def test_an_offer_reaches_a_player_linked_late_through_an_outage_and_again_after_undo(nun, bot):
    with bot(nun) as discord:
        offered = discord.command(GM, "meet", wearer="Ann", observers="Tom", offer="Sam", note="At the door")
        assert "has no link" in offered["text"]
        discord.outages = 1
        assert "user2 is now Sam" in discord.command(GM, "link", player="Sam", user="2")["text"]
        [button] = discord.received(SAM, "At the door")["buttons"]
        discord.press(SAM, button)
        nun.undo()
        assert discord.received(SAM, "took something back")["buttons"] == [button]
