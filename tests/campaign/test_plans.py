"""Plans that are kept in the campaign."""

import pytest
from msgspec.structs import replace
from pytest import approx

from guiser import Campaign, NeedDice, Refusal
from guiser.campaign.model.plans import Script, ScriptDisguise, ScriptScene
from guiser.files import Upload

GATE = {"name": "Gate", "observers": ["Tom"]}
HALL = {"name": "Hall", "wait": "1h", "observers": ["Baron"]}
HEIST = {"wearer": "Dirk", "persona": "Nun", "scene": [GATE, HALL]}


@pytest.fixture
def manor(new):
    campaign = new()
    campaign.add("Dirk", {"disguise": 50, "mask-smell": 60}, tags="scout", groups="crew", player="Sam")
    campaign.add("Bo", {"disguise": 30}, groups="crew")
    campaign.add("Tom", {"int": 50})
    campaign.add("Baron", {"int": 60})
    campaign.add("Guard", {"int": 45}, count=3, groups="gate")
    campaign.add("Dog", {"scent": 50})
    campaign.save_plan(HEIST, "ledger")
    return campaign


def to_play(campaign):
    return [scene.name for scene in campaign.plan("ledger").scenes]


def with_wait(campaign, wait, **how):
    script = campaign.saved_plan("ledger").script
    scenes = (script.scenes[0], replace(script.scenes[1], wait=wait))
    return campaign.edit_plan("ledger", replace(script, scenes=scenes), **how)


def test_a_saved_plan_has_the_odds_of_its_file(manor):
    assert manor.plan("LEDGER").undetected == manor.plan(HEIST).undetected


def test_a_rename_changes_nothing_but_the_name(manor):
    before = manor.plan("ledger").undetected
    manor.rename("Baron", "Count")
    manor.add("Baron", {"int": 1})
    assert manor.plan("ledger").undetected == before
    assert '["Count"]' in manor.plan_toml("ledger")


@pytest.mark.parametrize("worn", [False, True])
def test_a_persona_that_copies_someone_follows_their_rename(manor, worn):
    manor.save_plan(HEIST | {"persona": "Baron"}, "ledger")
    if worn:
        manor.play("ledger")
    manor.rename("Baron", "Count")
    odds = manor.plan("ledger")
    assert odds.party[0].persona == "Count"
    assert odds.undetected == 0


def test_a_removed_observer_is_named_in_the_odds_the_list_and_the_scene(manor):
    manor.remove("Tom")
    manor.add("Tom", {"int": 99})
    note = "Tom is no longer in the cast, and is not met."
    assert manor.plan("ledger").notes == [f"Gate: {note}"]
    [saved] = manor.plans()
    assert [saved.names[who] for who in saved.removed] == ["Tom"]
    assert note in manor.play("ledger").notes


def test_a_removed_wearer_is_refused_until_that_is_undone(manor):
    manor.remove("Dirk")
    with pytest.raises(Refusal, match="Dirk is no longer in the cast") as refused:
        manor.plan("ledger")
    assert refused.value.path == ("party", 0, "wearer")
    manor.undo()
    assert to_play(manor) == ["Gate", "Hall"]


def test_a_group_means_its_members_of_the_day_less_those_left_out(manor):
    manor.save_plan({"wearer": "Dirk", "scene": {"observers": "gate", "without": "Guard 2"}}, "ledger")
    manor.set("Tom", groups="gate")
    by_name = {"wearer": "Dirk", "scene": {"observers": ["Tom", "Guard 1", "Guard 3"]}}
    assert manor.plan("ledger").undetected == approx(manor.plan(by_name).undetected)
    assert [check.observer for check in manor.play("ledger", dice="40 90 90 90").checks] == by_name["scene"][
        "observers"
    ]


def test_a_file_of_the_same_name_wins(manor, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ledger").write_text('wearer = "Bo"\n[[scene]]\nobservers = "Tom"')
    assert manor.plan("ledger").wearers == ["Bo"]
    assert "not the saved plan" in manor.plan("ledger").notes[0]
    assert manor.plan_odds("ledger").wearers == ["Dirk"]


@pytest.mark.parametrize(
    ("planned", "worn", "roll"),
    [("Nun", "nun", "recorded"), (None, None, "recorded"), ("Nun", None, "to come"), (None, "Nun", "to come")],
)
def test_a_plan_starts_from_the_disguise_that_is_worn(manor, planned, worn, roll):
    plan = HEIST | {"persona": planned}
    unrolled = manor.plan(plan).undetected
    manor.don("Dirk", worn, dice="40")
    assert manor.plan(plan).party[0].roll == roll
    assert manor.plan(plan).undetected == approx(0.3 if roll == "recorded" else unrolled)
    assert manor.plan(plan, fresh=True).undetected == approx(unrolled)


def test_a_scene_is_one_entry_that_one_undo_takes_back(manor):
    before = manor.status()
    last = manor.log(1)[0].number
    met = manor.play("ledger", dice="40 90")
    assert met.number == last + 1
    assert [part.persona for part in met.dressed] == ["Nun"]
    assert to_play(manor) == ["Hall"]
    manor.undo()
    assert manor.status() == before
    assert to_play(manor) == ["Gate", "Hall"]


def test_too_few_dice_play_nothing(manor):
    with pytest.raises(NeedDice, match="Tom"):
        manor.play("ledger", dice="40")
    assert manor.plan("ledger").party[0].roll == "to come"


def test_a_plan_is_played_to_its_end_and_started_over(manor):
    manor.play("ledger", dice="40 90")
    assert manor.play("ledger", dice="90").dressed == []
    assert manor.status().clock == 3600
    assert to_play(manor) == []
    with pytest.raises(Refusal, match="no scene left"):
        manor.play("ledger")
    manor.restart_plan("ledger")
    assert to_play(manor) == ["Gate", "Hall"]
    manor.skip_scene("ledger")
    assert to_play(manor) == ["Hall"]


def test_the_odds_of_the_rest_say_who_already_knows(manor):
    manor.play("ledger", dice="40 5")
    assert manor.plan("ledger").notes == ["Tom already saw through Dirk."]


def test_a_scene_is_amended_like_a_meeting_whatever_became_of_the_plan(manor):
    met = manor.play("ledger", dice="40 35")
    manor.delete_plan("ledger")
    [flip] = manor.amend(met.number, mods="+20 fog").flips
    assert flip.before == "seen-through"
    assert flip.after == "fooled"
    assert manor.amendable(met.number) == {"mods": ("+20 fog",), "observer_mods": (), "dice": "40 / 35"}


def margin(campaign):
    return campaign.status("Dirk").wearers[0].disguises[0].details["margin"]


def test_a_modifier_for_dressing_amends_the_disguise_that_a_scene_put_on(manor):
    manor.amend(manor.play("ledger", dice="40 35").number, mods=["professional-materials", "+5 fog"])
    assert margin(manor) == 30


@pytest.mark.parametrize(
    ("change", "expected"), [({"without": "wig"}, 15), ({"without": "papers"}, 20), ({"mods": "+1 papers"}, 21)]
)
def test_what_a_scene_dressed_them_in_can_be_amended(manor, change, expected):
    manor.persona("Nun", keep="+5 papers")
    manor.save_plan(HEIST | {"prep": ["+10 wig"]}, "wigged")
    manor.amend(manor.play("wigged", dice="40 35").number, **change)
    assert margin(manor) == expected


def test_a_scene_that_dressed_nobody_takes_no_modifier_for_dressing(manor):
    manor.don("Dirk", "Nun", dice="40")
    with pytest.raises(Refusal, match="when the disguise is put on"):
        manor.amend(manor.play("ledger", dice="35").number, mods="professional-materials")


def test_amending_a_stat_judges_a_played_scene_again(manor):
    manor.play("ledger", dice="40 35")
    [added] = [entry for entry in manor.log() if entry.inputs.get("name") == "Tom"]
    assert [flip.after for flip in manor.amend(added.number, {"int": 20}).flips] == ["fooled"]


def test_a_dropped_scene_is_to_play_again(manor):
    manor.amend(manor.play("ledger").number, drop=True)
    assert to_play(manor) == ["Gate", "Hall"]


def test_a_player_hears_of_a_scene_only_what_dressing_tells_them(manor, new):
    manor.play("ledger", dice="40 90")
    assert "Nun" in str(manor.view("Sam"))
    assert "Gate" not in str(manor.view("Sam"))
    assert "Tom met Dirk" in manor.reveal("Sam").text


def test_a_belief_s_history_holds_the_scene_that_dressed_the_wearer(manor):
    manor.play("ledger", dice="40 90")
    manor.play("ledger", dice="90")
    assert [len(entry.report.dressed) for entry in manor.between("Dirk", "Baron", "Nun", "basis")] == [1, 0]
    assert len(manor.between("Dirk", "Tom", "Nun", "basis")) == 1


def test_an_edit_stands_in_the_way_of_no_other_undo(manor):
    met = manor.play("ledger")
    with_wait(manor, "2h")
    manor.undo(met.number)
    assert to_play(manor) == ["Gate", "Hall"]


def test_edits_in_one_sitting_are_one_entry(manor):
    first = with_wait(manor, "2h", sitting="a")
    assert with_wait(manor, "3h", sitting="a").number == first.number
    assert with_wait(manor, "4h", sitting="b").number == first.number + 1
    manor.undo()
    assert manor.saved_plan("ledger").script.scenes[1].wait == "3h"
    manor.undo()
    assert manor.saved_plan("ledger").script.scenes[1].wait == "1h"
    assert with_wait(manor, "5h", sitting="a").number > first.number


def test_an_edit_to_an_old_revision_is_refused(manor):
    revision = manor.saved_plan("ledger").revision
    with_wait(manor, "2h", revision=revision)
    with pytest.raises(Refusal, match="changed elsewhere"):
        with_wait(manor, "3h", revision=revision)


def test_the_backup_holds_plans_and_their_progress(manor, tmp_path):
    manor.play("ledger")
    script = manor.saved_plan("ledger").script
    for persona in ("Mon", "Monk"):
        party = (replace(script.party[0], persona=persona),)
        manor.edit_plan("ledger", replace(script, party=party), sitting="a")
    restored = Campaign.restore(Upload("backup.json", manor.export()), tmp_path / "restored.guiser")
    assert restored.plans() == manor.plans()


def test_toml_holds_everything_that_a_plan_can_say(manor):
    party = [
        {"wearer": "crew", "persona": 'The "Nun"', "prep": ["no-mirror"], "by": "Dirk"},
        {"wearer": "Dirk", "system": "anarea"},
    ]
    scene = HALL | {"observers": ["gate", "Dog"], "without": ["Guard 1"], "events": ["run"], "again": True}
    scene |= {"mods": ["shadows"], "observer-mods": ["+5 alert"], "system": "basis"}
    manor.save_plan({"party": party, "scene": [scene]}, "full")
    manor.save_plan(Upload("full.toml", manor.plan_toml("full").encode()), "copy")
    full, copy = (manor.saved_plan(name).script for name in ("full", "copy"))
    assert copy.party == full.party
    assert replace(copy.scenes[0], key="") == replace(full.scenes[0], key="")


def test_saving_over_a_plan_keeps_what_was_played(manor):
    manor.play("ledger")
    saved = manor.save_plan(HEIST | {"scene": [GATE, {"name": "Stairs", "observers": "gate"}, HALL]}, "ledger")
    assert "Already played: Gate" in saved.notes[0]
    assert to_play(manor) == ["Stairs", "Hall"]


def test_rename_delete_and_undo_keep_names_apart(manor):
    manor.rename_plan("ledger", "heist")
    deleted = manor.delete_plan("heist")
    assert manor.plans() == []
    manor.new_plan("Heist")
    with pytest.raises(Refusal, match="two called"):
        manor.undo(deleted.number)
    manor.undo()
    manor.undo()
    assert [plan.name for plan in manor.plans()] == ["heist"]


@pytest.mark.parametrize("wrong", [{"wait": "soon"}, {"mods": "shadow"}, {"events": "mele"}, {"without": "Nobody"}])
def test_a_file_with_a_mistake_is_not_saved(manor, wrong):
    with pytest.raises(Refusal) as refused:
        manor.save_plan(HEIST | {"scene": [GATE, HALL | wrong]}, "other")
    assert refused.value.path == ("scene", 1, *wrong)
    assert len(manor.plans()) == 1


@pytest.mark.parametrize(
    ("draft", "why"),
    [
        (Script(party=(ScriptDisguise(wearer=999),)), "wearer: That is nobody"),
        (Script(scenes=(ScriptScene(observers=(2**70,)),)), "observers: That is nobody"),
        (Script(scenes=(ScriptScene(key="a\tb"),)), "control character"),
        (Script(scenes=(ScriptScene(key="a"), ScriptScene(key="a"))), "the same key"),
        (Script(scenes=(ScriptScene(),) * 101), "at most 100 scenes"),
    ],
)
def test_a_draft_that_could_not_be_read_back_is_refused(manor, draft, why):
    with pytest.raises(Refusal, match=why):
        manor.edit_plan("ledger", draft)
    assert to_play(manor) == ["Gate", "Hall"]


@pytest.mark.parametrize("played", [0, 1])
def test_each_piece_of_advice_when_taken_gives_the_odds_that_it_promised(manor, played):
    scenes = [GATE, {"observers": ["gate", "Dog", "Tom"], "events": "run"}, HALL]
    manor.save_plan({"wearer": "crew", "prep": "no-mirror", "scene": scenes}, "ledger")
    if played:
        manor.play("ledger", dice="10 10 99 99")
    advice = manor.plan("ledger").advice
    assert len(advice) > 5
    for piece in advice:
        manor.take_advice("ledger", piece.change)
        assert manor.plan("ledger").undetected == approx(piece.undetected, rel=1e-12), piece.advice
        manor.undo()


def test_no_advice_leaves_a_wearer_with_only_themself_to_meet(manor):
    scenes = [{"observers": ["Dirk", "Baron"]}, GATE]
    advice = [piece.advice for piece in manor.plan({"wearer": "Dirk", "scene": scenes}).advice]
    assert "keep away from Tom" in advice
    assert "keep away from Baron" not in advice


@pytest.mark.parametrize(("wearers", "observers"), [("Brom", "Tom"), ("Ann, Brom", "Ann")])
def test_a_scene_with_no_disguise_to_check_is_played_as_its_odds_say(new, wearers, observers):
    campaign = new("dnd5e")
    campaign.add("Ann", {"deception": 5})
    campaign.add("Brom", {"deception": 0})
    campaign.add("Tom", {"insight": 1})
    scenes = [{"name": "Gate", "wearers": wearers, "observers": observers, "wait": "10m"}, {"observers": "Tom"}]
    campaign.save_plan({"wearer": "Ann", "persona": "Nun", "scene": scenes}, "ledger")
    assert campaign.plan("ledger").undetected == pytest.approx(0.75)
    played = campaign.play("ledger", dice="6")
    assert (played.summary, played.waited) == ("Gate: there is no disguise to check.", 600)
    assert [check.belief for check in campaign.play("ledger").checks] == ["fooled"]


def test_a_spell_that_ran_out_in_a_scene_is_not_cast_again(new):
    campaign = new("dnd5e")
    campaign.add("Ann", {"spell-dc": 15})
    campaign.add("Tom", {"insight": 2, "investigation": 1})
    scenes = [{"wait": "2h"}, {"observers": "Tom"}]
    campaign.save_plan({"wearer": "Ann", "prep": "disguise-self", "scene": scenes}, "ledger")
    assert campaign.plan("ledger").undetected == 0
    campaign.play("ledger")
    assert campaign.plan("ledger").undetected == 0
    with pytest.raises(Refusal, match="wears no disguise"):
        campaign.play("ledger")
    campaign.don("Ann", mods="disguise-self")
    assert campaign.plan("ledger").undetected == 1


@pytest.mark.parametrize("wearer", ["Ann", "Spy"])
def test_a_scene_s_wait_comes_off_a_player_s_spell_and_another_s_dressing_does_not(new, wearer):
    campaign = new("pf2e")
    campaign.add("Ann", {"deception": 9}, player="Sam")
    campaign.add("Spy", {"deception": 9})
    campaign.add("Tom", {"perception": 1})
    campaign.don("Ann", mods="illusory-disguise")
    campaign.save_plan({"wearer": wearer, "scene": {"wait": "20m", "observers": "Tom"}}, "ledger")
    campaign.play("ledger")
    assert [worn.seconds_left for worn in campaign.view("Sam").wearing] == [40 * 60]


def test_a_mask_that_could_not_be_made_is_not_tried_again_and_hides_no_mistake(manor):
    party = [{"wearer": "Bo"}, {"wearer": "Bo", "system": "anarea"}]
    manor.save_plan({"party": party, "scene": [GATE, HALL, {"observers": "Dirk"}]}, "ledger")
    assert "Bo is taken as they are" in manor.play("ledger", dice="10 99").notes[0]
    assert manor.play("ledger", dice="99").notes == ["1h passed."]
    with pytest.raises(Refusal, match="Dirk has no int"):
        manor.plan("ledger")


@pytest.mark.parametrize("nose", [{}, {"scent": 30}])
def test_a_spell_that_a_scene_s_own_wait_outlasts_is_explained(new, nose):
    campaign = new("dnd5e")
    campaign.add("Ann", {"spell-dc": 15})
    campaign.add("Tom", {"insight": 2, "investigation": 1} | nose)
    plan = {"wearer": "Ann", "prep": "disguise-self"}
    campaign.save_plan(plan | {"scene": {"wait": "2h", "observers": "Tom"}}, "ledger")
    assert campaign.plan("ledger").undetected == 0
    with pytest.raises(Refusal, match=r"Ann's disguise would run out during the wait of 2h.*Shorten that wait"):
        campaign.play("ledger")
    assert campaign.status().clock == 0

    campaign.save_plan(plan | {"scene": [{"wait": "2h"}, {"observers": "Tom"}]}, "as advised")
    campaign.play("as advised")
    assert campaign.plan("as advised").undetected == 0
    campaign.don("Ann", mods="disguise-self")
    assert "dnd5e" in [check.system for check in campaign.play("as advised").checks]


def test_a_played_scene_follows_a_correction_to_its_party(manor):
    joined = manor.add("Cy", {"disguise": 40}, groups="crew").number
    manor.save_plan(HEIST | {"wearer": "crew"}, "together")
    played = manor.play("together").number
    manor.amend(joined, drop=True)
    assert [check.wearer for check in manor.entry(played).report.checks] == ["Dirk", "Bo"]
