"""A game that is a file: kept in the campaign, supposed for a question, and brought again as a new version."""

import re
from itertools import product
from random import Random

import pytest
from hollow import HOSTILE, NO_DICE, NO_OBSERVER, NO_WEARER, hollow, hostile, upload

from guiser import Belief, Campaign, Refusal, systems
from guiser.conformance.twins import compare, played_twins
from guiser.exporters import cast_csv, recap
from guiser.files import Upload
from guiser.wording.suggestions import completions


def at_the_gate(campaign):
    campaign.add("Wren", {"guile": 2}, player="Sam")
    campaign.add("Guard", {"eye": 1})
    return campaign


@pytest.fixture
def crown(new):
    """Wren's disguise is a 9."""
    campaign = at_the_gate(new(hollow()))
    campaign.don("Wren", "Nun", dice="3 4")
    return campaign


def belief(campaign):
    return campaign.status("Wren").wearers[0].disguises[0].beliefs["Guard"]


def test_the_campaign_and_its_export_keep_the_file(tmp_path):
    file = tmp_path / "hollow.toml"
    file.write_bytes(hollow().data)
    campaign = at_the_gate(Campaign.create(tmp_path / "c.guiser", str(file)))
    file.unlink()
    restored = Campaign.restore(Upload("backup.json", campaign.export()), tmp_path / "d.guiser")
    assert restored.rules().source == hollow().data.decode()
    assert restored.odds("Wren", "Guard").undetected == pytest.approx(861 / 1296)


def test_a_bad_file_is_named_and_leaves_no_campaign(tmp_path):
    with pytest.raises(Refusal, match=r"^hollow\.toml: .*wearer") as refused:
        Campaign.create(tmp_path / "c.guiser", hollow(dice="2d6 +* 3"))
    assert refused.value.path == ("check", "wearer")
    assert not (tmp_path / "c.guiser").exists()


@pytest.mark.parametrize("system", ["dnd5e", "anarea"])
def test_campaigns_with_different_games_of_one_id_stay_apart(new, system):
    campaigns = [new(hollow(dice=dice, top=f'id = "{system}"\ntitle = "{dice}"')) for dice in ("d2", "100 + d2")]
    for campaign in campaigns:
        at_the_gate(campaign).don("Wren", "Nun")
        campaign.meet("Wren", "Guard", dice="6 6")
    assert [belief(campaign) for campaign in campaigns] == [Belief.SEEN_THROUGH, Belief.FOOLED]
    assert [campaign.rules().info.title for campaign in campaigns] == ["d2", "100 + d2"]
    assert new(system).rules().info == systems.load(system).info


def test_an_amended_entry_keeps_the_rules_of_its_time(crown):
    met = crown.meet("Wren", "Guard", dice="3 3")
    revised = crown.game(hollow(observer="2d6 + eye + 50"))
    assert revised.notes == ['check.observer is now "2d6 + eye + 50", not "2d6 + eye".']
    crown.amend(met.number, dice="4 4")
    assert belief(crown) is Belief.SUSPICIOUS
    assert crown.amend(3, {"eye": 0}).rejudged
    assert belief(crown) is Belief.FOOLED
    crown.meet("Wren", "Guard", again=True, dice="1 1")
    assert belief(crown) is Belief.SEEN_THROUGH


def test_a_version_is_undone_redone_and_dropped(crown):
    number = crown.game(hollow(observer="2d6 + eye + 50")).number
    assert crown.odds("Wren", "Guard").undetected == 0
    crown.undo()
    assert crown.odds("Wren", "Guard").undetected == pytest.approx(26 / 36)
    crown.redo()
    crown.meet("Wren", "Guard", dice="1 1")
    with pytest.raises(Refusal, match="Later commands depend"):
        crown.undo(number)
    assert [flip.after for flip in crown.amend(number, drop=True).flips] == [Belief.FOOLED]


VERSIONS = {rolled: hollow(rolled) for rolled in ("once", "meeting", "each")} | {"none": NO_DICE, "alone": NO_OBSERVER}


@pytest.mark.parametrize(("before", "after"), [pair for pair in product(VERSIONS, repeat=2) if len(set(pair)) == 2])
def test_a_disguise_that_is_worn_goes_on_working(new, before, after):
    campaign = new(hollow())
    at_the_gate(campaign).game(NO_OBSERVER)
    campaign.set("Wren", {"charm": 1})
    campaign.game(VERSIONS[before])
    campaign.don("Wren", "Nun")
    campaign.game(VERSIONS[after])
    assert [worn.persona for worn in campaign.view("Sam").wearing] == ["Nun"]
    [outlook] = campaign.odds("Wren", "Guard").wearers[0].observers
    [check] = campaign.meet("Wren", "Guard").checks
    assert outlook.beliefs[check.belief] > 0
    assert belief(campaign) is check.belief


def test_another_id_and_title_are_still_the_campaigns_game(crown):
    crown.meet("Wren", "Guard", dice="1 1")
    notes = crown.game(hollow(top='id = "full"\ntitle = "Full Crown"\nnoun = "mask"')).notes
    assert 'title is now "Full Crown", not "Hollow Crown".' in notes
    assert "Here it keeps the id hollow-crown." in notes
    assert [(game.info.id, game.info.title) for game in crown.games()] == [("hollow-crown", "Full Crown")]
    assert belief(crown) is Belief.FOOLED
    assert crown.view("Sam").wearing[0].noun == "mask"


def test_house_rules_stay_where_they_fit_and_lapse_aloud(crown):
    crown.rule({"doubt": 3, "wig": 4, "established-after": 2})
    crown.modifier("fog", 2)
    house = crown.rules().house
    crown.game(hollow(dice="3d6"))
    assert crown.rules().house == house
    top = 'title = "Hollow Crown"\nmodifiers = [{ name = "fog", at = ["meet"], value = 5 }]'
    notes = crown.game(hollow(doubt=None, top=top)).notes
    assert [re.findall('"(.*?)"', note)[0] for note in notes if "lapsed" in note] == ["doubt", "wig", "fog"]
    assert crown.rules().house.settings == {"established-after": 2}
    assert crown.rules().modifiers("meet")["fog"].value == 5
    crown.undo()
    assert crown.rules().house == house


def test_an_open_roll_that_is_waiting_outlives_the_totals(crown):
    crown.offer("Sam", "don", {"wearer": "Wren", "persona": "Monk"}, open=True)
    crown.game(NO_DICE)
    [offer] = crown.view("Sam").offers
    crown.seat("Sam").press(offer.number)
    assert [worn.persona for worn in crown.view("Sam").wearing] == ["Monk"]


def test_new_dice_leave_a_roll_that_was_made_and_say_so(crown):
    assert crown.game(hollow(dice="d%")).notes == [
        'check.wearer is now "d% + guile", not "2d6 + guile".',
        "A disguise that is already on keeps its roll. Put it on again to roll the new dice.",
    ]
    assert crown.odds("Wren", "Guard").undetected == pytest.approx(26 / 36)


def test_a_game_in_python_has_no_new_version(nun):
    with pytest.raises(Refusal, match="no file holds"):
        nun.game(hollow())


def test_a_question_only_supposes_a_new_version(crown):
    before = crown.export()
    harder = hollow(observer="2d6 + eye + 3")
    assert crown.odds("Wren", "Guard", system=harder).undetected == pytest.approx(10 / 36)
    assert crown.table("0", "0", system=harder).undetected < crown.table("0", "0").undetected
    assert crown.export() == before


def test_beside_a_game_in_python_a_file_is_another_game(nun):
    file = hollow(top='id = "basis"\ntitle = "Hollow Crown"')
    assert nun.odds("guile=2", "eye=1", system=file).undetected == pytest.approx(861 / 1296)
    assert nun.rules().info == systems.load("basis").info


def test_text_in_a_question_is_never_a_path(crown, tmp_path):
    file = tmp_path / "other.toml"
    file.write_bytes(hollow(dice="d2").data)
    assert crown.table("0", "0", system=file).undetected == [[pytest.approx(1 / 72)]]
    with pytest.raises(Refusal, match="id is needed"):
        crown.table(system=str(file))


# Games that need no stats


@pytest.mark.parametrize(
    ("file", "wearer", "observer"),
    [(NO_OBSERVER, "charm=1", "new"), (NO_WEARER, "new", "eye=7"), (NO_DICE, "new", "new")],
)
def test_a_story_with_no_stats_on_one_side_or_either(new, file, wearer, observer):
    campaign = new(file)
    with pytest.raises(Refusal, match="the word new"):
        campaign.don("Cross") if wearer == "new" else campaign.meet(f"Cross:{wearer}", "Bluecoat", persona="Clerk")
    campaign.meet(f"Cross:{wearer}", [f"Bluecoat:{observer}", f"Watch:{observer},count=2"], persona="Clerk")
    assert list(campaign.status().wearers[0].disguises[0].beliefs) == ["Bluecoat", "Watch 1", "Watch 2"]
    assert campaign.card("Bluecoat").beliefs
    assert all(one.observes for one in campaign.roster() if one.name != "Cross")
    plan = campaign.plan({"wearer": "Cross", "persona": "Monk", "scene": [{"observers": ["Watch"]}]})
    assert plan.undetected == pytest.approx(campaign.odds("Cross", "Watch", persona="Monk").undetected)
    assert campaign.table().undetected
    assert ("Page:new" in completions("observers", lambda: campaign, "Page:")) == (observer == "new")
    copy = new(file)
    copy.import_cast(Upload("cast.csv", cast_csv(campaign).encode()))
    assert copy.cast() == campaign.cast()


@pytest.mark.parametrize("file", [NO_OBSERVER, NO_DICE])
@pytest.mark.parametrize(
    "listing",
    [
        Upload("cast.csv", b"Name,Group\nAda,watch\nBo,watch\n"),
        Upload("cast.txt", b"Name\nAda\nBo\n"),
        Upload("cast.json", b'[{"name": "Ada"}, {"name": "Bo"}]'),
    ],
    ids=lambda listing: listing.name,
)
def test_a_name_is_enough_to_import(new, file, listing):
    campaign = new(file)
    campaign.import_cast(listing)
    assert [member.name for member in campaign.cast()] == ["Ada", "Bo"]


@pytest.mark.parametrize(
    "listing",
    [Upload("cast.csv", b"Name,Eye\nAda,3\n"), Upload("cast.json", b'[{"name": "Ada", "eye": 3}]')],
    ids=lambda listing: listing.name,
)
def test_an_import_reads_the_files_own_stats(new, listing):
    campaign = new(hollow(top='id = "dnd5e"\ntitle = "Hollow Crown"'))
    campaign.import_cast(listing)
    assert campaign.cast()[0].stats == {"eye": 3}


def test_a_nose_checks_a_face_too_where_that_takes_no_stat(new):
    campaign = new(NO_OBSERVER)
    campaign.add("Dog", {"scent": 60})
    checks = campaign.meet("Cross:charm=1", "Dog", persona="Clerk").checks
    assert {check.system for check in checks} == {"heist", "anarea"}


# Wording


def test_twins_look_the_same_whatever_the_wording_and_though_one_has_other_dice(tmp_path):
    file = tmp_path / "hostile.toml"
    file.write_bytes(hostile().data)
    first, second = played_twins(str(file), tmp_path, Random(1))
    second.game(upload(hostile().data.decode().replace("2d6 + eye", "3d6 + eye")))
    compare(first, second, lambda twin: (twin.view("Sam"), recap(twin, "Sam")))
    assert any(HOSTILE in notice.text for notice in first.view("Sam").notices)
    assert [told for told in (recap(first), recap(first, "Sam")) if re.search(r"(?<!\\)(<img|\*\*\{0)", told)] == []
