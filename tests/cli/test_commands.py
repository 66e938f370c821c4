import shlex
import sys

import pytest

from guiser import Campaign, Refusal
from guiser.cli.files import path_for
from guiser.wording.hints import quoted


def test_the_json_that_scripts_rely_on(guiser):
    guiser("new heist --system basis --rule doubt=5")
    guiser("add Dirk disguise=78 con-artist=64 --player Sam --group crew")
    guiser("add Bo disguise=40 --group crew")
    guiser("add Baron int=59")
    assert (
        guiser.json("cast")["characters"][1].items()
        >= {"name": "Bo", "stats": {"disguise": 40}, "groups": ["crew"]}.items()
    )
    assert [one["impression"] for one in guiser.json("don crew --dice 1,100")["wearers"]] == [
        "very-pleased",
        "very-displeased",
    ]
    donned = guiser.json("don Dirk --as Monk --mod +40 --mod -10 --dice 42")
    assert donned["impression"] == "pleased"
    assert donned["outcome"] == "success"
    assert donned["details"]["margin"] == 66
    met = guiser.json("meet Dirk Baron --dice 15")
    assert met["burned"] is False
    assert met["checks"][0].keys() >= {"wearer", "observer", "system", "belief", "outcome", "rolled", "details"}
    con = guiser.json("follow-up Dirk Baron --skill con-artist --dice '42 57'")
    assert con["worked"] is True
    assert con["details"]["carry"] == -22
    [worn] = guiser.json("status Dirk")["disguises"]
    assert worn.items() >= {"persona": "Monk", "burned": False, "due": False, "beliefs": {"Baron": "fooled"}}.items()


def test_finding_the_campaign(guiser):
    assert "guiser new" in guiser.refused("cast")
    guiser("new one --system basis")
    guiser("new two --system wod")
    assert "one.guiser and two.guiser" in guiser.refused("cast")
    assert "(wod)" in guiser("rules", GUISER_CAMPAIGN="two.guiser")
    assert "(basis)" in guiser("rules --campaign one", GUISER_CAMPAIGN="two.guiser")
    assert "(basis)" in guiser("--campaign one.guiser rules")


@pytest.mark.parametrize(
    ("line", "message"),
    [("meet Ann", "meet --help"), ("met Ann Tom", "meet"), ("meet Ann Tom --dice ''", "need a d100 for Tom"),
     ("add Old Tom int=4", "quotes"), ("add int=4", "name first"), ("add Cy int=4 INT=5", "twice"),
     ("add Cy --count many", "--count"), ("wait -5m", "length of time"), ("new c", "--system"),
     ("new no/such --system wod", "folder")],
)  # fmt: skip
def test_errors_are_one_plain_line(nun, guiser, line, message):
    [said] = guiser.refused(line).splitlines()
    assert message in said
    assert len(nun.log()) == 4


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("undo last", 'NUMBER must be a whole number, not "last".'),
        ("serve --port 99999", "--port must be from 0 to 65535."),
    ],
)
def test_a_bad_number_is_refused_in_plain_words(nun, guiser, line, message):
    assert guiser.refused(line).startswith(message)


def test_json_may_be_asked_for_before_the_command(nun, guiser):
    assert guiser("--json cast") == guiser("cast --json")


def test_a_table_among_several_campaigns_names_them(new, guiser):
    new()
    new()
    assert "c0.guiser and c1.guiser" in guiser.refused("table")


def test_a_name_that_windows_would_hide_is_refused_there(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(Refusal, match="cannot hold"):
        path_for("Strahd: part two")


@pytest.mark.parametrize(
    ("word", "typed"),
    [("games\\heist.guiser", '"games\\heist.guiser"'), ("Who? Me; no.", '"Who? Me; no."'), ("$5 Bill", "'$5 Bill'")],
)
def test_a_hint_has_double_quotes_where_it_can_since_cmd_reads_no_others(word, typed):
    assert quoted(word) == typed
    assert shlex.split(typed) == [word]


def test_a_narrow_terminal_does_not_break_a_line_to_copy(nun, guiser):
    nun.add("Guard", {"int": 45}, count=40, groups="gate")
    assert "Try: guiser amend 6 --as-one --preview" in guiser("meet Ann gate", TTY_COMPATIBLE="1", COLUMNS="24")


def test_odds_name_only_the_numbers_of_observers_that_can_see_through(new, guiser):
    campaign = new("dnd5e")
    campaign.add("Vex", {"deception": 0})
    campaign.don("Vex", dice="2")
    assert "seen by 2 " in guiser("odds Vex Gatekeeper:insight=2,count=2")


def test_the_verdict_comes_first_and_a_crowd_is_one_table(nun, guiser):
    nun.add("Guard", {"int": 45}, count=20, groups="gate")
    lines = guiser("meet Ann gate --mod shadows --dice '3" + " 90" * 19 + "'").splitlines()
    assert lines[0].startswith("Guard 1 sees through Ann (others: 19 fooled).")
    assert "margin 10 + shadows 25 = 35" in lines[2]
    assert len([line for line in lines if line.startswith("  Guard")]) == 20
    assert max(len(line.rstrip()) for line in lines[:-2]) <= 80  # but for the note and its hint
    grid = guiser("status")
    assert all(text in grid for text in ("gate ×20", "1 seen-through", "19 fooled", "Guard 1"))


def test_a_large_status_becomes_lists(nun, guiser):
    nun.add("Guest", {"int": 45}, count=60)
    nun.meet("Ann", [f"Guest {n}" for n in range(1, 61)], dice="1" + " 90" * 59)
    assert "1 seen-through: Guest 1\n" in guiser("status")


def test_names_stay_text(nun, guiser):
    name = "[bold red]:skull: '); DROP TABLE changes;--"
    guiser(["add", name, "int=50"])
    assert name in guiser(["meet", "Ann", name])
    assert name in guiser("status")
    assert "\x1b" not in guiser.refused(["meet", "Ann", "\x1b[2J"])


def test_a_console_that_cannot_show_a_sign_does_not_crash(nun, guiser):
    nun.meet("Ann", "Tom", dice="90")
    pexpect = pytest.importorskip("pexpect", reason="there is no pseudo-terminal on this platform")
    env = guiser.env | {"PYTHONIOENCODING": "ascii"}
    pexpect.spawn(sys.executable, ["-m", "guiser", "status"], cwd=guiser.folder, env=env).expect_exact("? fooled")


def test_a_command_is_found_by_what_a_gm_would_call_it(guiser):
    assert "Did you mean export or restore?" in guiser.refused("backup")
    assert "Did you mean undo or amend?" in guiser.refused("mistake")
    first, _, rest = guiser("--help").partition("The rest")
    assert "Tell a lie" in first
    assert "recheck, push" in rest


def test_help_lists_this_campaigns_modifiers(nun, guiser):
    assert "no-mirror" in guiser("don --help")


@pytest.mark.parametrize(
    ("words", "offered"),
    [("meet Ann t", "Tom"), ("don Ann --mod no-mi", "no-mirror"), ("don Ann --as n", "Nun"), ("view ", "Sam"),
     ("believe Tom Ann su", "suspicious"), ("event Ann me", "melee"),
     ("meet Ann,t", "Ann,Tom"), ("meet 'Ann, t", "Ann, Tom"), ("don Ann --mod 'Ann: no-mi", "Ann: no-mirror"),
     ("meet Ann Baron\\ O", "Baron Orlo"), ("meet Ann 'Baron O", "Baron Orlo"), ("set Tom int=5 con", "con-artist=")],
)  # fmt: skip
def test_names_complete(nun, guiser, words, offered):
    nun.add("Baron Orlo")
    assert guiser("", _GUISER_COMPLETE="bash_complete", COMP_LINE=f"guiser {words}").splitlines() == [offered]


def test_a_space_after_a_comma_does_not_make_a_wearer_an_observer(nun, guiser):
    nun.add("Bo", {"disguise": 40, "int": 50})
    nun.don("Bo", "Monk")
    checks = guiser.json("meet Ann, Bo Tom")["checks"]
    assert [(check["wearer"], check["observer"]) for check in checks] == [("Ann", "Tom"), ("Bo", "Tom")]
    assert guiser.json("don --as Cook, Bo")["wearers"][0]["persona"] == "Cook,"


def test_an_option_that_takes_one_value_is_not_given_two(nun, guiser):
    assert "--as takes one value here" in guiser.refused('don Ann --as "Ann: Monk" --as=Spy')
    assert "--offer takes one value here" in guiser.refused("meet Ann Tom --again --offer Sam --offer Kim")


def test_a_crowd_of_pools_takes_one_line_each(new, guiser):
    campaign = new("wod")
    campaign.add("Stoe", {"wits": 4, "subterfuge": 2})
    campaign.add("Guard", {"wits": 2, "subterfuge": 2}, count=20, groups="gate")
    campaign.knows("Guard 3", "Detective", "familiar")
    campaign.don("Stoe", "Detective")
    lines = guiser("meet Stoe gate").splitlines()
    assert len([line for line in lines if line.startswith("  Guard")]) == 20
    assert max(len(line.rstrip()) for line in lines[1:-2]) <= 80
    assert guiser("log 6").count("Dice: ") == 20


def test_a_terminal_asks_for_dice_one_roll_at_a_time(new, guiser):
    pexpect = pytest.importorskip("pexpect", reason="there is no pseudo-terminal on this platform")
    campaign = new("wod")
    campaign.add("Stoe", {"wits": 1, "subterfuge": 1})
    campaign.add("Clerk", {"wits": 1, "subterfuge": 1})
    campaign.don("Stoe")
    words = ["-m", "guiser", "meet", "Stoe", "Clerk", "--dice", "10"]
    terminal = pexpect.spawn(sys.executable, words, cwd=guiser.folder, env=guiser.env, encoding="utf-8")
    terminal.expect("1 more d10 for Stoe")
    campaign.wait("1m")  # no lock is held while it waits
    terminal.sendline("11")
    terminal.expect("(?s)not a face.*1 more d10 for Stoe")
    for answer, asked in [
        ("2", "1 more d10 for Stoe"),
        ("8", "2 d10 for Clerk"),
        ("9 / 1", "(?s)Too few dice before the /.*Roll 2 d10 for Clerk"),
        ("1s /", "Clerk is fooled"),
    ]:
        terminal.sendline(answer)
        terminal.expect(asked)
    assert [str(roll) for roll in campaign.log()[-1].report.checks[0].rolls] == ["10 2 8", "1s"]


def test_the_demo_shows_three_games_and_never_disturbs_a_campaign(guiser):
    assert "Who believes what" in guiser("demo --three-games")
    status = guiser.json("status")
    assert {worn["system"] for one in status["wearers"] for worn in one["disguises"]} == {"basis", "wod", "anarea"}
    second = guiser.json("demo")["campaign"]
    assert guiser.json("status") == status
    assert Campaign(guiser.folder / second).view("Sam").notices


def test_the_demo_s_evening_ends_as_it_is_told(guiser):
    played = guiser("demo")
    assert "With Vex speaking" in played
    assert "suspicious" in played.partition("lie Vex")[2].partition("$")[0]
    assert "Prior sees through Vex" in played
    assert [
        flip.after
        for entry in Campaign(guiser.folder / "demo.guiser").log()
        for flip in getattr(entry.report, "flips", ())
    ] == ["fooled"]
    assert [worn["persona"] for worn in guiser.json("status Vex")["disguises"]] == ["Wine merchant"]


def test_a_meeting_does_not_import_numpy(nun, guiser):
    done = guiser.run("meet Ann Tom", PYTHONPROFILEIMPORTTIME="1")
    assert done.returncode == 0
    assert "sqlite3" in done.stderr
    assert "numpy" not in done.stderr
