"""The forms that are built from the commands' declarations, and refusals as data."""

import re
from html import unescape
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from guiser import Campaign, systems
from guiser.campaign.api import COMMANDS
from guiser.errors import Refusal
from guiser.files import Upload
from guiser.web import actions
from guiser.web.forms import commands
from guiser.web.forms.fields import SEEN
from guiser.web.forms.refusals import next_steps
from guiser.web.pages import frame

ON_THE_SCREEN = commands.on_the_screen([game() for game in systems.working()])


@pytest.mark.parametrize("declared", ON_THE_SCREEN, ids=lambda declared: declared.name)
def test_every_command_has_a_form_that_asks_for_what_it_needs(nun, declared):
    form = frame.form(nun, declared.name, [])
    assert f'/{declared.method}"' in form
    for parameter in declared.parameters:
        assert not parameter.required or f'name="{parameter.name}' in form


def test_the_palette_holds_every_command_of_the_terminals_help():
    assert {name for name, declared in COMMANDS.items() if declared.section} <= {one.name for one in ON_THE_SCREEN}


def test_every_command_says_what_else_a_gm_might_call_it():
    assert [declared.name for declared in ON_THE_SCREEN if not declared.known_as] == []


def test_what_was_filled_in_is_never_behind_more(nun):
    shown, _, tucked = frame.form(nun, "don", [("takes", "20m")]).partition("<details")
    assert all(f'name="{name}"' in shown for name in ("wearer", "persona", "mods,", "takes"))
    assert all(f'name="{name}"' in tucked for name in ("by", "system"))


def test_a_party_is_asked_whose_luck_it_is(new):
    campaign = new("coc7")
    campaign.add("Spy", {"disguise": 50}, count=2, groups="crew")
    assert "whose:luck" not in frame.form(campaign, "meet", [("wearer", "Spy 1")])
    assert '<option value="Spy 2">' in frame.form(campaign, "meet", [("wearer", "crew")]).partition("whose:luck")[2]


@pytest.mark.parametrize(
    ("name", "fields"), [("wait", [("time", "soon")]), ("event", [("wearer", "Vex"), ("what", "zzz")])]
)
def test_a_refusal_offers_nothing_from_a_game_that_is_not_being_played(new, name, fields):
    campaign = new("dnd5e")
    campaign.add("Vex", {"deception": 5})
    campaign.don("Vex", "Nun")
    anarea = systems.load("anarea").info
    with pytest.raises(Refusal) as refused:
        actions.command(campaign, name, fields)
    for word in [*(f"1{unit}" for unit in anarea.units), *(event.name for event in anarea.events)]:
        assert word not in str(refused.value)


def test_a_plain_set_takes_nothing_away(nun):
    actions.command(nun, "set", [("name", "Ann"), ("stats:int", "30")])
    assert nun.cast("Ann")[0].stats == {"disguise": 50, "con-artist": 60, "mask-smell": 40, "int": 30}


def amend(campaign, fields):
    mark = re.search(rf'name="{SEEN}" value="(.+?)"', actions.preview(campaign, "amend", fields))[1]
    actions.command(campaign, "amend", [*fields, (SEEN, mark)])


def test_a_reveal_is_not_sent_unseen(nun):
    with pytest.raises(Refusal, match="not been shown"):
        actions.command(nun, "reveal", [("player", "Sam"), ("number", "4")])


def test_an_amendment_whose_preview_hangs_on_dice_is_taken_every_time(nun):
    donned = nun.don("Ann", "Monk", dice="90").number
    nun.meet("Ann", "Tom", dice="30")
    for _ in range(20):
        amend(nun, [("number", str(donned)), ("reading", "whole entry"), ("anew", "true")])
        nun.undo()


def test_redo_acts_only_on_the_entry_that_was_shown(nun):
    nun.undo()
    nun.undo()
    with pytest.raises(Refusal, match="#3 is the next to redo"):
        actions.command(nun, "redo", [("number", "4")])


def test_a_modifier_unticked_on_one_side_stays_on_the_other(nun):
    nun.meet("Ann", "Tom", mods="+5 fog", observer_mods="-5 fog", dice="90")
    had = [("had:mods", "+5 fog"), ("had:observer_mods", "-5 fog")]
    amend(nun, [("number", "5"), ("reading", "whole entry"), *had, ("observer_mods", "-5 fog")])
    assert nun.amendable(5)["mods"] == ()
    assert nun.amendable(5)["observer_mods"] == ("-5 fog",)


def test_a_format_1_import_says_why_it_cannot_be_amended(tmp_path):
    old = Campaign.restore(Path(__file__).parents[1] / "store/released/1.export.json", tmp_path / "old.guiser")
    form = frame.form(old, "amend", [("number", "26")])
    assert "format 1" in form
    assert "<form" not in form


def test_a_question_is_answered_in_its_form(nun):
    assert "undetected" in actions.ask(nun, "odds", [("wearer", "Ann"), ("observers,", "Tom")])


def test_the_odds_show_every_note_on_familiarity(new):
    campaign = new("dnd5e")
    campaign.add("Vex", {"deception": 5})
    campaign.don("Vex", "Nun")
    for name, level in {"Al": "passing", "Bo": "close", "Cy": "intimate"}.items():
        campaign.add(name, {"insight": 1}, groups="watch")
        campaign.knows(name, "Vex", level)
    shown = actions.odds(campaign, [("wearer", "Vex"), ("observers", "watch")])
    assert "Al knows Vex (passing); Bo knows Vex (close); Cy knows Vex (intimate)." in shown


def test_a_meetings_new_disguise_is_amended_in_its_form(nun):
    met = nun.meet("Ann", "Tom", persona="Abbot", prep="+5 wig", dice="40 30").number
    assert 'name="had:prep" value="+5 wig"' in frame.form(nun, "amend", [("number", str(met))])
    form = [("number", str(met)), ("reading", "whole entry"), ("had:prep", "+5 wig"), ("prep,", "+9 robe")]
    amend(nun, form)
    assert nun.amendable(met)["prep"] == ("+9 robe",)


def test_each_next_step_of_an_outdated_reveal_can_be_taken(nun):
    met = nun.meet("Ann", "Tom", dice="30").number
    nun.reveal("Sam", met)
    steps = next_steps(nun.entry(nun.amend(met, dice="90").number))
    assert [step.command for step in steps] == ["reveal", "undo"]
    for step in steps:
        given = parse_qsl(step.values)
        assert f'name="number" value="{dict(given)["number"]}"' in frame.form(nun, step.command, given)
    assert "(fooled)" in actions.preview(nun, "reveal", parse_qsl(steps[0].values))
    assert actions.command(nun, "undo", parse_qsl(steps[1].values))["summary"].startswith("Undid")


def test_the_api_gives_a_refusal_as_data(web):
    plan = {"wearer": "Ann", "scene": [{"observers": "Tom"}, {"observers": "Tom", "wait": "soon"}]}
    refusal = web.post(web.gm + "api/plan", json={"source": plan}).json()
    assert refusal["path"] == ["scene", 1, "wait"]
    assert refusal["message"] == f"scene 2: wait: {refusal['problem']}"
    hints = web.post(web.gm + "api/doff", json={"wearer": "Tom"}).json()["hints"]
    assert hints == [{"command": "status"}]


def test_a_played_scene_is_checked_again_for_the_party_or_for_one(nun):
    nun.add("Bo", {"disguise": 50})
    party = [{"wearer": "Ann", "persona": "Nun"}, {"wearer": "Bo"}]
    nun.save_plan({"party": party, "scene": [{"observers": "Tom", "mods": "shadows"}]}, "Heist")
    number = str(nun.play("Heist").number)
    actions.command(nun, "recheck", [("number", number)])
    assert [check.wearer for check in nun.log(1)[0].report.checks] == ["Ann", "Bo"]
    actions.command(nun, "recheck", [("number", number), ("wearer", "Bo")])
    [check] = nun.log(1)[0].report.checks
    assert check.wearer == "Bo"
    assert "shadows" in [term.label for term in check.wearer_terms]


ANSWERS = {
    "rules": "One secret d100 roll when the disguise goes on.",
    "cast": "Ann disguise 50, con-artist 60, mask-smell 40 Sam scout",
    "wardrobe": "Nun Worn now by Ann.",
    "odds": "0% that Ann goes undetected.",
    "plan": "49.4% that Ann lasts to the end.",
    "plans": "Heist 0 of 1 Scene 1",
    "table": "Per cent undetected: the wearer's Disguise down",
    "status": 'Ann as "Nun" (basis) : margin 10',
    "previously": "Ann as Nun: Tom has seen through it.",
    "card": 'Has met or heard of Ann as "Nun": ✗ seen-through',
    "notes": "Ann: Limps.",
    "word": "No report is on its way.",
    "log": "#6 Tom sees through Ann.",
    "view": "You play Ann.",
}


@pytest.mark.parametrize("declared", [one for one in ON_THE_SCREEN if not one.changes], ids=lambda one: one.name)
def test_every_question_is_answered_in_words(nun, declared):
    plan = Upload("heist.toml", b'wearer = "Ann"\n[[scene]]\nobservers = "Tom"')
    nun.save_plan(plan, "Heist")
    nun.meet("Ann", "Tom", dice="1")
    nun.note("Limps.", about="Ann")
    meaning = {"anything": "Tom", "observers": "Tom", "cast": "Tom", "players": "Sam", "plans": "Heist", "files": plan}
    needed = [parameter for parameter in declared.parameters if parameter.required]
    fields = [(one.name, "Ann" if one.name == "wearer" else meaning[one.arg.suggests]) for one in needed]
    page = actions.ask(nun, declared.method, fields)
    assert ANSWERS[declared.name] in " ".join(unescape(re.sub("<[^>]+>", " ", page)).split())
