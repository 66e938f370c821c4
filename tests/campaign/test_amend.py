import json

import pytest

from guiser import Campaign, Refusal
from guiser.errors import NeedDice


def beliefs(campaign):
    return campaign.status().wearers[0].disguises[0].beliefs


def faces(campaign, number):
    return [roll.faces for part in campaign.entry(number).report.parts() for roll in part.rolls]


def flips(report):
    return [(flip.observer, flip.before, flip.after) for flip in report.flips]


DON = 4  # in `nun`


@pytest.fixture
def pools(new):
    """Stoe rolls three dice and Marsh two."""
    campaign = new("wod")
    campaign.add("Stoe", {"wits": 2, "subterfuge": 1})
    campaign.add("Marsh", {"wits": 1, "subterfuge": 1})
    campaign.don("Stoe", "Nun")
    return campaign


def test_a_smaller_pool_keeps_its_first_dice_and_their_explosions(pools):
    met = pools.meet("Stoe", "Marsh", dice="10 2 10 8 3 / 4 5").number
    pools.amend(met, mods="-1 tired")
    assert faces(pools, met) == [(10, 2, 8), (4, 5)]


def test_a_larger_pool_takes_no_explosion_or_other_side_for_its_new_die(pools):
    met = pools.meet("Stoe", "Marsh", dice="10 2 3 8 / 4 5").number
    pools.amend(met, mods="+1 wig", new_dice="10 6")
    assert faces(pools, met) == [(10, 2, 3, 10, 8, 6), (4, 5)]


def test_a_die_that_a_pool_lost_comes_back(pools):
    met = pools.meet("Stoe", "Marsh", dice="10 2 10 8 3 / 4 5").number
    pools.amend(met, mods="-2 tired")
    assert pools.amend(met, without="tired").new_dice == []
    assert faces(pools, met) == [(10, 2, 10, 8, 3), (4, 5)]


def test_a_changed_pool_that_was_typed_as_successes_is_asked_for_again(pools):
    met = pools.meet("Stoe", "Marsh", dice="1s 2s").number
    with pytest.raises(NeedDice, match=f"5 d10 for Stoe .* typed as 1s has changed, at #{met}"):
        pools.amend(2, {"wits": 4})
    assert [die.roller for die in pools.amend(2, {"wits": 4}, preview=True).new_dice] == ["Stoe"]
    assert flips(pools.amend(2, {"wits": 4}, new_dice="3s")) == [("Marsh", "seen-through", "fooled")]
    pools.undo()
    assert [roll.word for roll in pools.entry(met).report.checks[0].rolls] == ["1s", "2s"]


def test_a_die_that_is_no_longer_needed_comes_back(nun):
    nun.meet("Ann", "Tom", dice="90")
    second = nun.meet("Ann", "Tom", mods="brother", dice="77").number
    nun.amend(second, without="brother")
    assert faces(nun, second) == []
    nun.amend(second, mods="brother")
    assert faces(nun, second) == [(77,)]


def test_a_preview_lists_the_checks_that_need_a_die_and_guesses_none(nun):
    first = nun.meet("Ann", "Tom", dice="90").number
    second = nun.meet("Ann", "Tom").number
    preview = nun.amend(first, drop=True, preview=True)
    assert [(die.entry, die.observer) for die in preview.new_dice] == [(second, "Tom")]
    assert preview.flips == []
    assert flips(nun.amend(first, drop=True, new_dice="20")) == [("Tom", "fooled", "seen-through")]


def test_each_command_is_judged_by_the_house_rules_of_its_time(nun):
    nun.rule({"professional-materials": 1})
    nun.amend(DON, mods="professional-materials")
    assert nun.status().wearers[0].disguises[0].details["margin"] == 30


def test_a_group_means_its_members_at_that_point(nun):
    nun.add("Abe", {"int": 50}, groups="gate")
    met = nun.meet("Ann", "gate", dice="30").number
    nun.set("Tom", groups="gate")
    nun.set("Abe", ungroup="gate")
    nun.amend(met, mods="+20 fog")
    assert beliefs(nun) == {"Abe": "fooled"}


def test_a_modifier_replaces_one_of_its_name_and_without_takes_it_away(nun):
    nun.amend(DON, mods=["+5 wig", "no-mirror"])
    nun.amend(DON, mods="+10 Wig")
    assert nun.amendable(DON)["mods"] == ("no-mirror", "+10 Wig")
    nun.amend(DON, without=["wig", "no-mirror"])
    assert nun.status().wearers[0].disguises[0].details["margin"] == 10
    with pytest.raises(Refusal, match='has no "wig"'):
        nun.amend(DON, without="wig")


def test_the_log_keeps_both_versions_and_one_undo_takes_it_back(nun):
    met = nun.meet("Ann", "Tom", dice="30")
    amended = nun.amend(met.number, dice="90")
    assert [version.report for version in nun.entry(met.number).earlier] == [met]
    assert nun.undo().target == amended.number
    assert nun.entry(met.number).report == met


def test_a_refusal_names_the_later_command_and_changes_nothing(nun):
    met = nun.meet("Ann", "Tom").number
    before = nun.export()
    with pytest.raises(Refusal, match=f"could no longer happen. #{met} meet"):
        nun.amend(DON, drop=True)
    assert nun.export() == before


def press(campaign):
    campaign.seat("Sam").press(campaign.view("Sam").offers[0].number)
    return campaign.log(1)[0]


def test_a_press_is_amended_like_any_roll_and_its_player_hears_nothing(nun):
    nun.offer("Sam", "meet", {"wearer": "Ann", "observers": "Tom"})
    pressed = press(nun).number
    seen = nun.view("Sam")
    nun.amend(pressed, dice="30")
    assert flips(nun.amend(pressed, mods="+20 fog")) == [("Tom", "seen-through", "fooled")]
    assert nun.view("Sam") == seen


def test_a_press_that_rolled_nothing_rolls_once_the_obstacle_is_dropped(nun):
    nun.offer("Sam", "meet", {"wearer": "Ann", "observers": "Tom"})
    removal = nun.remove("Tom").number
    press(nun)
    assert flips(nun.amend(removal, drop=True, new_dice="90")) == [("Tom", None, "fooled")]


def test_a_player_hears_only_if_what_they_were_told_has_changed(nun):
    seen = nun.view("Sam")
    assert nun.amend(DON, mods="+1 wig").retold == []
    assert nun.view("Sam") == seen
    [news] = nun.amend(DON, dice="90").retold
    assert news.withdrawn == [seen.notices[-1].text]
    assert news.sent == ['Ann puts on a disguise as "Nun", and is not pleased with the result.']


def test_a_spell_whose_end_is_undone_still_runs_out_for_its_player(new):
    campaign = new("dnd5e")
    campaign.add("Vex", {"spell-dc": 14}, player="Sam")
    campaign.don("Vex", "Envoy", mods="disguise-self")
    doffed = campaign.doff("Vex").number
    campaign.wait("2h")
    campaign.undo(doffed)
    assert campaign.view("Sam").wearing == []
    assert campaign.view("Sam").notices[-1].kind != "donned"
    assert "has ended" in campaign.entry(doffed + 1).report.changes[0].summary


def test_a_played_scene_dresses_only_those_whom_the_corrected_past_leaves_undressed(nun):
    nun.save_plan({"wearer": "Ann", "persona": "Nun", "scene": [{"observers": ["Tom"]}]}, "Heist")
    doffed = nun.doff("Ann").number
    played = nun.play("Heist", dice="10 90").number
    nun.amend(doffed, drop=True)
    assert faces(nun, played) == [(90,)]
    nun.amend(DON, drop=True)
    assert faces(nun, played) == [(10,), (90,)]


def test_a_reminder_of_another_wearer_follows_what_is_corrected(nun):
    nun.add("Bo", {"disguise": 50})
    nun.don("Bo", "Nun", dice="40")
    first = nun.meet("Bo", "Tom", dice="90").number
    second = nun.meet("Ann", "Tom", dice="90").number
    nun.amend(first, dice="10")
    assert nun.entry(second).report.notes == ['Tom saw through Bo as "Nun" too.']
    nun.amend(first, drop=True)
    assert nun.entry(second).report.notes == []


def test_an_entry_does_not_grow_with_those_who_share_its_persona(nun):
    def facts_touched(more):
        nun.add(f"Spy{more}", {"disguise": 50}, count=more, groups=f"ring{more}")
        nun.don(f"ring{more}", "Nun")
        nun.meet("Ann", "Tom", again=True, dice="90")
        return json.loads(nun.export())["entries"][-1]["touched"]

    assert facts_touched(2) == facts_touched(20)


USES = {
    "don": lambda campaign, name: campaign.don("Ann", name, dice="40"),
    "knows": lambda campaign, name: campaign.knows("Tom", name, "passing"),
    "persona": lambda campaign, name: campaign.persona(name, invented=True),
}


@pytest.mark.parametrize("first", USES)
@pytest.mark.parametrize("second", USES)
def test_a_persona_is_spelled_as_in_the_first_use_that_stands(nun, first, second):
    slip = USES[first](nun, "mONK").number
    USES[second](nun, "Monk")
    nun.amend(slip, drop=True)
    assert nun.personas() == ["Monk", "Nun"]
    nun.undo()
    assert nun.personas() == ["mONK", "Nun"]


def test_a_stat_that_could_be_either_newcomers_is_asked_about_without_naming_another(new):
    campaign = new("dnd5e")
    campaign.add("Vex", {"deception": 3})
    campaign.don("Vex", "Nun")
    met = campaign.meet("Vex", ["Door:dc=15", "Clerk:commoner"]).number
    with pytest.raises(Refusal, match=r"a stat of Door or Clerk\. Say whose, as in Door:STAT=N"):
        campaign.amend(met, {"dc": 12})
    campaign.amend(met, {"Door:dc": 12})
    assert campaign.cast("Door")[0].stats["insight"] == 2


def test_new_dice_for_an_entry_that_rolls_none_are_refused(nun):
    with pytest.raises(Refusal, match="#2 rolls no dice"):
        nun.amend(2, dice="...")


def test_undoing_a_dropped_entry_points_to_the_amendment_even_once_that_is_redone(nun):
    dropping = nun.amend(DON, drop=True).number
    nun.undo()
    nun.redo()
    with pytest.raises(Refusal, match=f"dropped by #{dropping}") as refused:
        nun.undo(DON)
    assert nun.undo(**refused.value.hints[0].arguments).target == dropping


@pytest.mark.parametrize("hash_seed", ["1", "2"])
def test_a_belief_is_the_same_text_in_every_process(guiser, tmp_path, hash_seed):
    """Or judging its entry again would find it changed."""
    campaign = Campaign.create(tmp_path / "c.guiser", "dnd5e")
    campaign.add("Vex", {"spell-dc": 14})
    campaign.don("Vex", "Envoy", mods="disguise-self")
    guiser("meet Vex Tom:ordinary --mod touch --mod study", PYTHONHASHSEED=hash_seed)
    assert b'"scrutiny":["study","touch"]' in campaign.export()


def test_a_persona_copies_nobody_once_its_namesake_was_never_added(nun):
    added = nun.add("Baron", {"int": 50})
    nun.don("Ann", "Baron")
    nun.amend(added.number, drop=True)
    assert nun.wardrobe("Baron")[0].copies is None
    nun.undo()
    assert nun.wardrobe("Baron")[0].copies == "Baron"


def test_a_preview_shows_no_report_that_hangs_on_a_die_not_yet_rolled(nun):
    nun.add("Captain", {"int": 50})
    nun.set("Tom", reports_to="Captain")
    met = nun.meet("Ann", "Tom", dice="1")
    assert nun.amend(met.number, mods="+90", dice="...", preview=True).flips == []
    assert nun.amend(met.number, dice="90", preview=True).flips[-1].observer == "Captain"


@pytest.mark.parametrize(
    ("die", "flipped", "words"),
    [
        (10, 3, "would change 3 beliefs, however the new dice fall."),
        (9, 0, "may change beliefs: that hangs on dice not yet rolled."),
        (2, 0, "would change no belief, however the new dice fall."),
    ],
)
def test_a_preview_tries_every_face_of_a_bonus_die(new, die, flipped, words):
    campaign = new("dnd5e")
    campaign.add("Vex", {"deception": 0})
    donned = campaign.don("Vex", "Nun", dice=str(die)).number
    campaign.meet("Vex", "Guard:dc=11,count=3")
    preview = campaign.amend(donned, mods="+1d4 guidance", preview=True)
    assert (len(preview.flips), len(preview.new_dice)) == (flipped, 1)
    assert preview.summary.endswith(words)


def test_who_checks_can_be_amended_and_everyone_keeps_their_die(nun):
    nun.add("Guard", {"int": 45}, count=2, groups="gate")
    first = nun.meet("Ann", "gate", dice="90 10").number
    again = nun.recheck(first, only=["Guard 1", "Guard 2"], dice="91 11").number
    with pytest.raises(Refusal, match=f"No group of observers checks in #{again}"):
        nun.amend(again, as_one=True)
    nun.undo()
    assert flips(nun.amend(first, as_one=True)) == [("Guard 2", "seen-through", "fooled")]
    assert (faces(nun, first), nun.amendable(first)["as_one"]) == ([(90,)], True)
    again = nun.recheck(first, dice="91").number
    nun.amend(again, each=True, new_dice="Guard 2: 92")
    assert faces(nun, again) == [(91,), (92,)]
    assert nun.amend(first, each=True).new_dice == []
    assert faces(nun, first) == [(90,), (10,)]


def test_a_preview_of_new_dice_reads_the_same_each_time(nun):
    nun.meet("Ann", "Tom", dice="45")
    previews = [nun.amend(DON, dice="...", preview=True) for _ in range(12)]
    assert all(preview == previews[0] for preview in previews)
