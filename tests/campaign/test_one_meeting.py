"""A list of wearers, each with their own modifiers and dice."""

import pytest

from guiser import Refusal


def beliefs(met):
    return {(check.wearer, check.observer): check.belief for check in met.checks}


def totals(donned):
    return {part.wearer: part.rolls[0].value + sum(term.value for term in part.terms) for part in donned.wearers}


@pytest.fixture
def band(new):
    campaign = new("dnd5e")
    for name, deception in {"Nix": 5, "Lute": 2, "Brom": 0}.items():
        campaign.add(name, {"deception": deception}, groups="band")
    campaign.add("Smith", {"insight": 0}, groups="town")
    campaign.add("Reeve", {"insight": 0}, groups="town")
    return campaign


@pytest.fixture
def cultists(new):
    """In entry 5 Harvey misses by 5, and Doc by as much."""
    campaign = new("coc7")
    campaign.add("Harvey", {"disguise": 45}, groups="party")
    campaign.add("Doc", {"disguise": 25}, groups="party")
    campaign.don("party", "Cultist")
    campaign.meet("party", "Door:spot-hidden=45", dice="50 30")
    return campaign


def test_someone_in_no_disguise_is_simply_present(band):
    band.don("Nix, Lute", "Pilgrim", dice="10 3")
    assert beliefs(band.meet("band", "Smith")) == {("Nix", "Smith"): "fooled", ("Lute", "Smith"): "seen-through"}
    with pytest.raises(Refusal, match="Brom wears no disguise"):
        band.meet("Brom", "Smith")


def test_a_nose_checks_someone_who_is_simply_present(band):
    band.don("Nix", "Pilgrim", dice="10")
    band.add("Hound", {"scent": 10})
    met = band.meet("Nix,Brom", ["Smith", "Hound"])
    assert set(beliefs(met)) == {("Nix", "Smith"), ("Nix", "Hound"), ("Brom", "Hound")}


def test_a_name_that_holds_a_comma_is_found_in_a_list(band):
    band.add("Vex, the Bold", {"deception": 1})
    assert list(totals(band.don("Nix,Vex, the Bold,Lute", dice="1 1 1"))) == ["Nix", "Vex, the Bold", "Lute"]


def test_a_modifier_goes_to_one_alone_and_follows_a_rename(band):
    entry = band.don("band", "Pilgrim", mods=["+1 dusk", "Lute: +2 wig"], dice="10 10 10")
    assert totals(entry) == {"Nix": 16, "Lute": 15, "Brom": 11}
    band.rename("Lute", "Harp")
    assert band.amendable(entry.number)["mods"] == ("+1 dusk", "Harp: +2 wig")


def test_a_modifier_for_someone_who_is_not_there_is_refused(band):
    band.don("Nix,Lute", "Pilgrim", dice="10 10")
    with pytest.raises(Refusal, match="Brom is no wearer here"):
        band.meet("Nix,Lute", "Smith", mods="Brom: +2")
    with pytest.raises(Refusal, match="Reeve is no observer here"):
        band.odds("Nix,Lute", "Smith", observer_mods="Reeve: +2")
    with pytest.raises(Refusal, match="no character or group"):
        band.meet("Nix,Lute", "Smith", mods="Lutte: +2")


def test_one_observer_has_spectacles_and_keeps_them_in_a_repeat(band):
    band.don("Nix", "Pilgrim", dice="8")
    met = band.meet("Nix", "town", observer_mods="Reeve: +5 spectacles")
    assert beliefs(met) == {("Nix", "Smith"): "fooled", ("Nix", "Reeve"): "seen-through"}
    assert beliefs(band.recheck(met.number, only="Smith")) == {("Nix", "Smith"): "fooled"}


def test_amend_gives_a_wig_to_one_and_takes_dusk_from_another(band):
    entry = band.don("band", "Pilgrim", mods="+1 dusk", dice="10 10 10").number
    assert totals(band.amend(entry, mods="Lute: +2 wig").result) == {"Nix": 16, "Lute": 15, "Brom": 11}
    assert totals(band.amend(entry, without="Brom: dusk").result) == {"Nix": 16, "Lute": 15, "Brom": 10}


def test_luck_is_paid_by_one_investigator(cultists):
    with pytest.raises(Refusal, match="Harvey"):
        cultists.amend(5, mods="luck=5")
    with pytest.raises(Refusal, match="Harvey"):
        cultists.amend(5, mods="party: luck=5")
    assert [(flip.wearer, flip.after) for flip in cultists.amend(5, mods="Harvey: luck=5").flips] == [
        ("Harvey", "fooled")
    ]


def test_new_dice_for_one_leave_the_others_theirs_and_can_be_undone(cultists):
    def faces():
        return [roll.faces for check in cultists.entry(5).report.checks for roll in check.rolls]

    before = faces()
    assert [flip.wearer for flip in cultists.amend(5, dice="Doc: 20").flips] == ["Doc"]
    assert faces()[0] == before[0]
    assert faces()[1] != before[1]
    cultists.undo()
    assert faces() == before
    with pytest.raises(Refusal, match="Door rolls no dice"):
        cultists.amend(5, dice="Door: 20")


def test_a_saved_plan_keeps_whose_modifier_it_is(band):
    scene = {"observers": "town", "observer-mods": ["Reeve: +5 spectacles"], "wearers": ["band"], "together": True}
    band.save_plan({"wearer": "Nix,Lute", "prep": ["Lute: +2 wig"], "scene": [scene]}, "fair")
    odds = band.plan_odds("fair").undetected
    band.rename("Reeve", "Mayor")
    saved = band.saved_plan("fair")
    assert saved.script.scenes[0].observer_mods == ("Mayor: +5 spectacles",)
    band.edit_plan("fair", saved.script, revision=saved.revision)
    assert "Mayor: +5 spectacles" in band.plan_toml("fair")
    assert band.plan_odds("fair").undetected == odds


def test_a_spokesman_in_no_disguise_covers_for_nobody(band):
    band.don("Nix,Lute", "Pilgrim", dice="10 3")
    met = band.meet("band", "Smith", lead="Brom")
    assert met.summary == "Smith sees through Lute (other pairs: 1 fooled)."
    assert "Brom has no check that could stand for the others, so each is checked." in met.notes


def test_a_wearer_who_is_typed_among_the_observers_gets_a_hint(band, guiser):
    band.don("Nix,Lute", "Pilgrim")
    assert 'Try: the same with "Nix,Lute" Smith' in guiser.refused(["-c", band.path, "meet", "Nix", "Lute", "Smith"])


def test_a_party_that_is_all_seen_through_is_not_told_so_twice(band):
    band.don("Nix,Lute", "Pilgrim", dice="1 1")
    assert band.meet("Nix,Lute", "Smith").notes == []


@pytest.fixture
def patrol(new):
    """Vex and Bo are nuns, and two guards are at the gate."""
    campaign = new("dnd5e")
    for name in ("Vex", "Bo"):
        campaign.add(name, {"deception": 0}, groups="party", player="Sam")
    campaign.add("Guard", {"insight": 0}, count=2, groups="gate")
    campaign.add("Cap", {"insight": 9, "deception": 0})
    campaign.don("party", "Nun", dice="15 15")
    return campaign


def pairs_in(met):
    return {(check.wearer, check.observer) for check in met.pairs()}


def test_a_repeat_is_between_the_same_people_whoever_joins_or_leaves_their_groups(patrol):
    met = patrol.meet("party", "gate")
    patrol.don("Cap", "Monk")
    patrol.set("Cap", groups=["gate", "party"])
    patrol.set("Guard 1", ungroup="gate")
    patrol.set("Bo", ungroup="party")
    repeat = patrol.recheck(met.number)
    assert pairs_in(repeat) == pairs_in(met)
    patrol.set("Cap", ungroup=["gate", "party"])
    assert pairs_in(patrol.recheck(repeat.number)) == pairs_in(met)
    patrol.remove("Guard 1")
    assert pairs_in(patrol.recheck(met.number)) == {("Vex", "Guard 2"), ("Bo", "Guard 2")}


@pytest.mark.parametrize(
    "how", [{}, {"as_one": True}, {"observer_mods": "gate: +9 torches"}, {"mods": "party: -9 noon"}]
)
def test_a_repeat_is_made_in_the_same_way_though_its_groups_have_broken_up(patrol, how):
    met = patrol.meet("party", "gate", **how)
    as_it_would_be = patrol.recheck(met.number)
    patrol.undo()
    patrol.set("gate", ungroup="gate")
    patrol.set("Bo", ungroup="party")
    assert patrol.recheck(met.number).checks == as_it_would_be.checks
    patrol.set("Cap", groups="gate")
    assert {check.observer for check in patrol.recheck(met.number, only="gate").checks} <= {"Guard 1", "Guard 2"}


def test_a_repeat_goes_on_without_those_who_were_removed_but_not_once_it_is_dropped(patrol):
    met = patrol.meet("Vex,Bo", ["Cap", "Guard 1"], lead="Bo")
    patrol.remove("Bo")
    patrol.remove("Cap")
    assert pairs_in(patrol.recheck(met.number)) == {("Vex", "Guard 1")}
    patrol.amend(met.number, drop=True)
    with pytest.raises(Refusal, match="dropped"):
        patrol.recheck(met.number)


def pressed(campaign):
    campaign.seat("Sam").press(campaign.view("Sam").offers[0].number)
    return campaign.log(1)[0]


@pytest.mark.parametrize("observers", ["gate", ["Guard 1", "Guard 2"]])
def test_only_removing_the_last_of_a_side_warns_of_the_offer(patrol, observers):
    patrol.offer("Sam", "meet", {"wearer": "party", "observers": observers, "lead": "Bo"})
    removed = ["Bo", "Guard 1", "Guard 2", "Cap"]
    warned = [name for name in removed if any("can no longer be made" in note for note in patrol.remove(name).notes)]
    assert warned == ["Guard 2"]
    assert "nothing could be rolled" in pressed(patrol).report.summary


def test_an_offered_meeting_goes_on_without_those_who_were_removed(patrol):
    how = {"lead": "Bo", "persona": "Pedlar", "prep": "Bo: +1 hat", "mods": "Bo: +1 limp"}
    patrol.offer("Sam", "meet", {"wearer": "Vex,Bo", "observers": ["Cap", "Guard 1"]} | how)
    patrol.remove("Bo")
    patrol.remove("Cap")
    entry = pressed(patrol)
    assert pairs_in(entry.report) == {("Vex", "Guard 1")}
    assert pairs_in(patrol.recheck(entry.number)) == {("Vex", "Guard 1")}


def test_a_waiting_offer_is_listed_without_the_persona_of_someone_who_was_removed(patrol):
    patrol.offer("Sam", "meet", {"wearer": "party", "observers": "Cap", "persona": "Bo: Spy", "prep": "+1 hat"})
    patrol.remove("Bo")
    [offer] = patrol.pending().offers
    assert offer.summary == "party's check before Cap."
    assert not patrol.meet(**offer.arguments).dressed


def test_an_offered_disguise_or_lie_goes_on_without_a_companion_who_was_removed(patrol):
    patrol.offer("Sam", "don", {"wearer": "Vex,Bo", "persona": "Pedlar", "mods": "Bo: +1 hat"})
    patrol.offer("Sam", "follow_up", {"wearer": "Vex,Bo", "observer": "Cap", "mods": "Bo: +1 limp"})
    patrol.remove("Bo")
    assert [one.wearer for one in pressed(patrol).report.wearers] == ["Vex"]
    assert [one.wearer for one in pressed(patrol).report.attempts] == ["Vex"]


@pytest.mark.parametrize("field", ["mods", "observer_mods"])
def test_a_roll_that_waited_cannot_be_amended_with_a_modifier_for_someone_who_was_not_there(patrol, field):
    patrol.save_plan({"wearer": "party", "persona": "Nun", "scene": {"observers": "gate"}}, "way in")
    patrol.offer("Sam", "meet", {"wearer": "party", "observers": "gate"})
    numbers = [pressed(patrol).number, patrol.play("way in").number]
    for number in [*numbers, patrol.recheck(numbers[0]).number]:
        with pytest.raises(Refusal, match="Cap is not on that side") as refused:
            patrol.amend(number, **{field: "Cap: +1 hat"})
        assert refused.value.path == (field,)


@pytest.mark.parametrize("key", ["mods", "observer-mods"])
def test_a_plan_cannot_be_written_with_a_modifier_for_someone_who_is_not_there(patrol, key):
    with pytest.raises(Refusal, match=f"scene 1.*{key}.*Cap is no"):
        patrol.plan({"wearer": "party", "persona": "Monk", "scene": {"observers": "gate", key: "Cap: +1 hat"}})


def test_a_spokesman_who_leaves_the_party_speaks_for_it_no_longer(patrol):
    plan = {"wearer": "party", "persona": "Monk", "scene": {"observers": "Cap", "lead": "Bo"}}
    patrol.save_plan(plan, "way in")
    patrol.offer("Sam", "meet", {"wearer": "party", "observers": "Cap", "lead": "Bo"})
    patrol.set("Bo", ungroup="party")
    assert pairs_in(pressed(patrol).report) == {("Vex", "Cap")}
    assert "Scene 1: Bo is not there to speak for the party, so each is checked." in patrol.plan("way in").notes
    assert pairs_in(patrol.play("way in")) == {("Vex", "Cap")}
    with pytest.raises(Refusal, match=r"scene 1.*lead.*Bo is not in this party"):
        patrol.plan(plan)


def test_a_scene_drops_the_modifier_of_a_group_whose_last_members_stay_away(patrol):
    scene = {"observers": ["gate", "Cap"], "without": "Guard 1", "observer-mods": "gate: +2 torch"}
    patrol.save_plan({"wearer": "Vex", "persona": "Monk", "scene": scene}, "way in")
    patrol.remove("Guard 2")
    assert 'Scene 1: "gate: +2 torch" is for someone who is not there, and is left out.' in patrol.plan("way in").notes
    assert pairs_in(patrol.play("way in")) == {("Vex", "Cap")}


def test_dropping_a_removal_gives_a_played_scene_back_their_modifiers(patrol):
    patrol.save_plan({"wearer": "party", "persona": "Spy", "prep": "Bo: +5 hat", "scene": {"observers": "Cap"}}, "in")
    removed = patrol.remove("Bo")
    played = patrol.play("in")
    patrol.amend(removed.number, drop=True)
    [_, bo] = patrol.entry(played.number).report.dressed
    assert ("hat", 5) in [(term.label, term.value) for term in bo.terms]
    with pytest.raises(Refusal, match="Cap is no wearer here") as refused:
        patrol.amend(played.number, prep="Cap: +1 hat")
    assert refused.value.path == ("prep",)


def test_an_offered_push_goes_on_without_a_companion_who_was_removed(new):
    campaign = new("coc7")
    campaign.add("Vex", {"disguise": 50}, player="Sam")
    campaign.add("Bo", {"disguise": 50})
    campaign.meet("Vex,Bo", "Cap:ordinary", persona="Nun", dice="80 80")
    campaign.offer("Sam", "push", {"wearer": "Vex,Bo"})
    assert not campaign.remove("Bo").notes
    assert pairs_in(pressed(campaign).report) == {("Vex", "Cap")}


def test_a_repeat_behind_a_spokesman_clears_no_suspicion_of_a_follower(patrol):
    patrol.believe("Guard 1", "Bo", "suspicious")
    met = patrol.meet("party", "Guard 1", lead="Vex")
    assert [check.belief for check in patrol.recheck(met.number).taken] == ["suspicious"]


@pytest.mark.parametrize("from_the_cast", [True, False])
def test_someone_who_leaves_takes_their_modifiers_out_of_a_plan_and_an_offer(patrol, from_the_cast):
    scene = {"observers": "gate", "observer-mods": "Guard 2: +5 spectacles", "mods": "Bo: +1 limp"}
    patrol.save_plan({"wearer": "party", "persona": "Monk", "prep": "Bo: +1 hat", "scene": scene}, "way in")
    patrol.offer("Sam", "meet", {"wearer": "party", "observers": "gate", "observer_mods": "Guard 2: +5 spectacles"})
    for name, group in (("Guard 2", "gate"), ("Bo", "party")):
        patrol.remove(name) if from_the_cast else patrol.set(name, ungroup=group)
    assert pairs_in(pressed(patrol).report) == {("Vex", "Guard 1")}
    odds = patrol.plan("way in")
    assert odds.wearers == ["Vex"]
    assert 'Scene 1: "Bo: +1 limp" is for someone who is not there, and is left out.' in odds.notes
    assert pairs_in(patrol.play("way in")) == {("Vex", "Guard 1")}
