"""A meeting that puts a persona on first, wearers who are made up on the spot, and a wearer's own way of disguising."""

import pytest

from guiser import Campaign, MissingStat, Refusal
from guiser.campaign.api import COMMANDS
from guiser.campaign.missing_stats import Lacking, answered, lacking
from guiser.files import Upload


@pytest.fixture
def inn(new):
    """Sam's Vex and Kim's Bo are the crew, and the Guard's passive Insight is 12."""
    campaign = new("dnd5e")
    campaign.add("Vex", {"deception": 5, "spell-dc": 14}, player="Sam", groups="crew")
    campaign.add("Bo", {"deception": 3, "spell-dc": 16}, player="Kim", groups="crew")
    campaign.add("Guard", {"insight": 2, "investigation": 1})
    return campaign


def dressed(met):
    return [(part.wearer, part.persona, part.details["total"]) for part in met.dressed]


def results(met):
    return [(check.wearer, check.persona, check.belief) for check in met.checks]


def worn(campaign, wearer):
    return [disguise.persona for disguise in campaign.status(wearer).wearers[0].disguises]


def refusal(command, *args, **kwargs):
    with pytest.raises(Refusal) as refused:
        command(*args, **kwargs)
    return refused.value


def press(campaign, player, total=None):
    campaign.seat(player).press(campaign.view(player).offers[-1].number, total)
    return campaign.log()[-1]


# Dressing first


def test_from_nothing_to_a_verdict_is_one_entry(new):
    campaign = new("dnd5e")
    met = campaign.meet("Mira:deception=5", "Guard:guard", persona="Nun", prep="+1 wimple", dice="9")
    assert dressed(met) == [("Mira", "Nun", 15)]
    assert results(met) == [("Mira", "Nun", "fooled")]
    campaign.undo()
    assert (campaign.cast(), campaign.wardrobe()) == ([], [])


def test_only_those_who_are_not_wearing_it_put_it_on(inn):
    inn.don("Vex", "Nun", dice="2")
    met = inn.meet("crew", "Guard", persona="nun", prep="+1", dice="10")
    assert dressed(met) == [("Bo", "Nun", 14)]
    assert results(met) == [("Vex", "Nun", "seen-through"), ("Bo", "Nun", "fooled")]


def test_each_can_have_a_face_and_a_modifier_of_their_own(inn):
    met = inn.meet("crew", "Guard", persona=["Pilgrim", "Bo: Monk"], prep="Bo: +2 tonsure", dice="10 1")
    assert dressed(met) == [("Vex", "Pilgrim", 15), ("Bo", "Monk", 6)]


def test_a_character_s_own_face_comes_before_their_group_s(inn):
    met = inn.meet("crew", "Guard", persona=["crew: Pilgrim", "Vex: Nun"], dice="10 10")
    assert dressed(met) == [("Vex", "Nun", 15), ("Bo", "Pilgrim", 13)]


def test_with_only_named_faces_the_rest_come_as_they_are(inn):
    met = inn.meet("crew", "Guard", persona="Bo: Monk", dice="10")
    assert results(met) == [("Bo", "Monk", "fooled")]
    assert worn(inn, "Vex") == []


def test_a_new_persona_that_two_are_given_is_one_persona(inn):
    inn.meet("crew", "Guard", persona=["Vex: Nun", "Bo: nun"])
    assert [(entry.name, entry.wearing) for entry in inn.wardrobe()] == [("Nun", ["Vex", "Bo"])]


def test_a_colon_after_no_name_is_part_of_one_wearers_persona(inn):
    assert inn.meet("Vex", "Guard", persona="Vance: the Younger").dressed[0].persona == "Vance: the Younger"


def test_the_persona_of_someone_who_was_left_out_of_the_party_reaches_no_player(inn):
    with pytest.raises(Refusal, match="one persona's name"):
        inn.meet("Vex", "Guard", persona="Bo: Spy")
    inn.remove("Bo")
    with pytest.raises(Refusal, match="one persona's name"):
        inn.meet("crew", "Guard", persona="Bo: Spy")


SLIPS = [
    "Vex: Nun; Bo: Spy",
    "Vex: Nun, Bo: Spy",
    "Vex: Nun Bo: Spy",
    "Vex: Nun; Bo Spy",
    "Vex=Nun, Bo=Spy",
    "Vex as Nun, Bo as Spy",
    "Vex and Bo: Nun",
    "Nun, Guard: Spy",
    "Guard: Spy",
    "Vexx: Spy",
    "crw: Spy",
    "Nun,Spy",
    "Nun, Guard",
]


@pytest.mark.parametrize("slip", SLIPS)
def test_a_slip_in_saying_whose_persona_it_is_reaches_no_player(inn, slip):
    plan = {"wearer": "crew", "persona": slip, "scene": {"observers": "Guard"}}
    ways = [
        lambda: inn.don("crew", slip),
        lambda: inn.meet("crew", "Guard", persona=slip),
        lambda: inn.odds("crew", "Guard", persona=slip),
        lambda: inn.save_plan(plan, "way in"),
    ]
    for way in ways:
        with pytest.raises(Refusal, match="one persona's name") as refused:
            way()
        assert refused.value.path[-1] == "persona"
    inn.persona(slip, invented=True)
    assert inn.don("Vex", slip).wearers[0].persona == slip


@pytest.mark.parametrize("first", ["Maid:commoner, ", "Maid:commoner; ", "Maid:commoner ", "Maid,", "Guard, "])
def test_two_observers_in_one_word_are_not_taken_for_someone_new(inn, first):
    with pytest.raises(Refusal, match="describe several"):
        inn.meet("Vex", f"{first}Porter:guard", persona="Nun")


def test_two_wearers_in_one_word_are_not_taken_for_someone_new(inn):
    with pytest.raises(Refusal, match="stands alone"):
        inn.don("Mira,Zed:deception=3", "Nun")
    assert inn.don("Vance, the Younger:deception=3", "Nun").wearers[0].wearer == "Vance, the Younger"


@pytest.mark.parametrize("slip", ["Vex: +2 wig; Bo: advantage", "+2 wig, Bo: +d4", "+2 Vex: wig"])
def test_a_modifier_for_someone_else_is_not_taken_for_a_label(inn, slip):
    with pytest.raises(Refusal, match="has a name inside it") as refused:
        inn.don("crew", "Nun", mods=slip)
    assert refused.value.path == ("mods",)
    inn.don("crew", "Nun", mods="Vex: +2 wig: red")


@pytest.mark.parametrize("slip", ["+2 wig, advantage", "Vex: +d4 guidance; Advantage", "+2 wig, red,advantage"])
def test_a_modifier_of_the_games_is_not_taken_for_a_label(inn, slip):
    with pytest.raises(Refusal, match="Give advantage by itself"):
        inn.don("crew", "Nun", mods=slip)
    inn.don("crew", "Nun", mods=["+2 wig, red", "+1 advantage of height"])


def test_nor_is_one_that_a_persona_keeps_or_a_table_is_given(inn):
    with pytest.raises(Refusal, match="Give advantage by itself"):
        inn.persona("Nun", keep="+2 wig, advantage")
    with pytest.raises(Refusal, match="Give advantage by itself"):
        inn.table(prep="+2 wig, advantage")


def test_a_stranger_is_new_each_time(inn):
    inn.meet("Vex", "Guard", persona="a stranger", dice="1")
    assert results(inn.meet("Vex", "Guard", persona="a stranger", dice="20")) == [("Vex", "a stranger", "fooled")]


def test_whoever_goes_as_a_barmaid_is_not_the_double_of_a_new_one(inn):
    assert inn.odds("Vex", "Barmaid:commoner", persona="Barmaid").undetected == pytest.approx(0.8)
    assert inn.meet("Vex", "Barmaid:commoner", persona="Barmaid", dice="5").checks[0].belief == "fooled"


def test_a_persona_under_an_illusion_is_uncovered_and_keeps_its_roll(inn):
    inn.don("Vex", "Cook", dice="1")
    inn.don("Vex", "Abbot", mods="disguise-self")
    assert inn.odds("Vex", "Guard", persona="Cook").undetected == 0
    met = inn.meet("Vex", "Guard", persona="Cook")
    assert (met.dressed, results(met)) == ([], [("Vex", "Cook", "seen-through")])
    assert [wearing.persona for wearing in inn.view("Sam").wearing] == ["Cook"]


def test_another_stat_is_for_the_mirror_if_anyone_dresses(inn):
    inn.set("Vex", {"performance": 9})
    assert inn.odds("Vex", "Guard", persona="Nun", using="performance").undetected == pytest.approx(0.9)
    assert dressed(inn.meet("Vex", "Guard", persona="Nun", using="performance", dice="10")) == [("Vex", "Nun", 19)]


@pytest.mark.parametrize(
    ("how", "field", "words"),
    [
        ({"prep": "+1"}, "prep", "nobody puts one on"),
        ({"persona": "Vex: Nun", "prep": "+1"}, "prep", "already on"),
        ({"persona": "Nun", "prep": "Vex: +1"}, "prep", "already on Vex"),
        ({"persona": "Bo: Monk", "prep": "Vex: +1"}, "prep", "No persona is given for Vex"),
        ({"persona": "Monk", "prep": "Guard: +1"}, "prep", "Guard is no wearer"),
        ({"persona": "Monk", "prep": "study"}, "prep", "at a meeting, not when"),
        ({"persona": "Monk", "without": "wig"}, "without", "keeps no"),
        ({"persona": ["Monk", "Cook"]}, "persona", "Two personas"),
        ({"persona": "Bo: "}, "persona", "empty"),
        ({"persona": "Monk", "placed_as": "Nun"}, "placed_as", "Put on no new one"),
        ({"persona": "Monk", "mods": "nonsense"}, "mods", "nonsense"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_put_on(inn, how, field, words):
    inn.don("Vex", "Nun")
    before = inn.export()
    refused = refusal(inn.meet, "crew", "Guard", **how)
    assert (refused.field, inn.export()) == (field, before)
    assert words in str(refused)


def test_checking_again_does_not_dress_again(inn):
    met = inn.meet("Vex", "Guard", persona="a stranger", dice="10")
    again = inn.recheck(met.number)
    assert (again.dressed, again.checks[0].details["total"]) == ([], 15)


def test_a_restored_campaign_can_amend_it(inn, tmp_path):
    met = inn.meet("crew", "Guard", persona=["Nun", "Bo: Monk"], prep="+1", dice="10 10")
    restored = Campaign.restore(Upload("export.json", inn.export()), tmp_path / "restored.guiser")
    assert dressed(restored.amend(met.number, dice="Bo: 2").result) == [("Vex", "Nun", 16), ("Bo", "Monk", 6)]


# Amending


@pytest.mark.parametrize(
    ("change", "total"),
    [
        ({"dice": "2"}, 8),
        ({"prep": "+3 rosary"}, 18),
        ({"mods": "+4 wimple"}, 18),
        ({"mods": "kit=2"}, 17),
        ({"mods": "+3 dusk"}, 15),
        ({"without": "wimple"}, 14),
        ({"stats": {"deception": 0}}, 10),
    ],
)
def test_an_amendment_reaches_the_disguise(inn, change, total):
    met = inn.meet("Mira:deception=5", "Guard", persona="Nun", prep="+1 wimple", dice="9")
    assert dressed(inn.amend(met.number, **change).result) == [("Mira", "Nun", total)]


def test_dropping_the_meeting_that_dressed_them_has_the_next_one_do_it(inn):
    first = inn.meet("Vex", "Guard", persona="Nun", dice="10")
    second = inn.meet("Vex", "Guard", persona="Nun")
    assert "Nobody put a disguise on" in str(refusal(inn.amend, second.number, prep="+1"))
    inn.amend(first.number, drop=True, new_dice="3")
    assert dressed(inn.entry(second.number).report) == [("Vex", "Nun", 8)]


def test_what_the_persona_keeps_can_be_amended_away(inn):
    inn.persona("Nun", keep="+2 habit")
    met = inn.meet("crew", "Guard", persona="Nun", dice="10 10")
    assert dressed(inn.amend(met.number, without="Bo: habit").result) == [("Vex", "Nun", 17), ("Bo", "Nun", 13)]


def test_a_plan_s_scene_takes_prep_too(inn):
    inn.save_plan({"wearer": "Vex", "persona": "Nun", "scene": [{"observers": ["Guard"]}]}, "Gate")
    played = inn.play("Gate", dice="10")
    assert dressed(inn.amend(played.number, prep="+2 habit").result) == [("Vex", "Nun", 17)]


# Offered to a player

AS_A_NUN = {"wearer": "Vex", "observers": "Guard", "persona": "Nun", "prep": "+1 wimple"}


def test_the_player_hears_of_their_disguise_only_once_they_press(inn):
    inn.offer("Sam", "meet", AS_A_NUN)
    assert "Nun" not in str(inn.view("Sam"))
    assert inn.pending().offers[0].arguments["persona"] == ["Nun"]
    press(inn, "Sam")
    assert inn.view("Sam").notices[-1].text == 'Vex puts on a disguise as "Nun".'
    assert "Guard" not in str(inn.view("Sam"))


def test_their_own_total_is_for_the_disguise_and_not_the_check_as_well(inn):
    inn.set("Vex", {"performance": 0})
    inn.offer("Sam", "meet", AS_A_NUN | {"mods": "using=performance"}, open=True)
    met = press(inn, "Sam", 17).report
    assert dressed(met) == [("Vex", "Nun", 18)]
    assert [roll.typed for roll in met.checks[0].rolls] == [False]
    assert dressed(inn.amend(met.number, prep="+2").result) == [("Vex", "Nun", 20)]


@pytest.mark.parametrize("total", [None, 17], ids=["blind", "open"])
def test_the_player_cannot_tell_that_the_observer_has_gone(inn, tmp_path, total):
    inn.offer("Sam", "meet", AS_A_NUN, open=bool(total))
    twin = Campaign.restore(Upload("export.json", inn.export()), tmp_path / "twin.guiser")
    twin.remove("Guard")
    press(inn, "Sam", total)
    assert "nobody could be met" in press(twin, "Sam", total).report.summary
    assert twin.view("Sam") == inn.view("Sam")


def test_a_press_never_replaces_a_disguise_put_on_since_the_offer(inn):
    inn.offer("Sam", "meet", AS_A_NUN)
    inn.don("Vex", "Monk", dice="10")
    assert results(press(inn, "Sam").report) == [("Vex", "Monk", "fooled")]


def test_a_persona_that_was_new_when_it_was_offered_stays_one_persona(inn):
    inn.offer("Sam", "meet", AS_A_NUN)
    inn.don("Bo", "NUN")
    press(inn, "Sam")
    assert [entry.wearing for entry in inn.wardrobe()] == [["Vex", "Bo"]]


def test_it_answers_an_ask_and_can_be_revealed(inn):
    inn.seat("Sam").ask("Vex", "Nun")
    met = inn.meet("crew", "Guard", persona=["Nun", "Bo: Monk"], dice="10 10")
    assert inn.pending().asks == []
    shown = inn.reveal("Sam", met.number).text
    assert "15" in shown
    assert "Monk" not in shown


# Someone new


def stats(campaign):
    return {member.name: member.stats for member in campaign.cast()}


def test_semicolons_set_described_wearers_apart(inn):
    party = "Mira:deception=5,performance=2; Al:deception=1; Vex,Bo"
    assert [one.wearer for one in inn.odds(party, "Guard", persona="Nun").wearers] == ["Mira", "Al", "Vex", "Bo"]
    assert "Mira" not in stats(inn)
    assert [one.wearer for one in inn.don(party, "Nun").wearers] == ["Mira", "Al", "Vex", "Bo"]
    assert stats(inn)["Mira"] == {"deception": 5, "performance": 2}


def test_a_wearer_is_given_only_a_stat_that_they_lack(inn):
    inn.don("Guard", "Nun", mods="shapechange")
    assert inn.follow_up("Guard:deception=7,insight=9", "Al:commoner", dice="3").worked
    assert stats(inn)["Guard"] == {"insight": 2, "investigation": 1, "deception": 7}


@pytest.mark.parametrize("name", ["Sir: Al", "Al; the Red", "Al: x=1; y, z"])
def test_a_real_name_is_found_first(inn, name):
    inn.add(name, {"deception": 1})
    for typed in (f"Vex,{name}", f"Vex; {name}", f"Vex; {name}:spell-dc=9"):
        assert [one.wearer for one in inn.don(typed).wearers] == ["Vex", name]


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("Mira", "a colon and deception=N"),
        ("Mira:", "deception=N"),
        ("Mira:decepton=5", "deception"),
        ("Vex,Mira:deception=5", "Put ; between"),
        ("Mira:deception=5,Vex", "Put ; between"),
        ("Mira:deception=5,Al:deception=1", "Put ; between"),
        (";".join(f"Extra {number}:deception=1" for number in range(21)), "At most 20"),
        (";", "character or group"),
    ],
)
def test_a_wearer_who_is_badly_described_is_not_added(inn, typed, words):
    assert words in str(refusal(inn.don, typed))
    assert len(inn.cast()) == 3


@pytest.mark.parametrize("command", ["meet", "odds"])
def test_a_stat_that_a_new_wearer_turns_out_to_need_can_be_given(inn, command):
    given = {"wearer": "Vex; Mira:insight=1", "observers": ["Guard"], "persona": "Nun"}
    missing = refusal(getattr(inn, command), **given)
    assert isinstance(missing, MissingStat)
    wanted = lacking(inn, COMMANDS[command], given, missing)
    assert wanted == Lacking("Mira", "deception")
    campaign, given = answered(inn, COMMANDS[command], given, [(wanted, "4")])
    assert "Mira" in str(getattr(campaign, command)(**given))


def test_a_new_wearer_has_the_tag_that_their_game_asks_for(new):
    campaign = new("anarea")
    met = campaign.meet("Mira:mask-smell=50", "Hound:ordinary", persona="a stranger")
    assert [part.wearer for part in met.dressed] == ["Mira"]
    assert "with the tag scout" in met.notes[0]


# Their own way


def way(report):
    [part] = getattr(report, "dressed", None) or report.wearers
    names = {term.label for term in part.terms}
    if "changed shape" in part.summary:
        return "shape"
    return " ".join(sorted(names & {"disguise-self", "seeming", "at-will"})) or "make-up"


@pytest.mark.parametrize(
    ("tags", "how", "expected"),
    [
        ("shapechanger", {}, "shape"),
        ("shapechanger", {"mods": "+2 accent"}, "shape"),
        ("shapechanger", {"without": "shapechange"}, "make-up"),
        ("shapechanger", {"mods": "kit=2"}, "make-up"),
        ("shapechanger", {"mods": "kit-and-skill"}, "make-up"),
        ("shapechanger", {"mods": "seeming"}, "seeming"),
        ("shapechanger", {"mods": "at-will"}, "at-will disguise-self"),
        ("at-will", {}, "at-will disguise-self"),
        ("at-will", {"mods": "disguise-self"}, "at-will disguise-self"),
        ("at-will", {"mods": "disguise-self", "without": "at-will"}, "disguise-self"),
        ("at-will", {"mods": "seeming"}, "seeming"),
        ("at-will", {"mods": "shapechange"}, "shape"),
        (["at-will", "shapechanger"], {}, "shape"),
        (["at-will", "shapechanger"], {"without": "shapechange"}, "at-will disguise-self"),
    ],
)
def test_a_tag_gives_its_way_unless_another_is_named(inn, tags, how, expected):
    inn.rule({"edition": "2024"})
    inn.set("Vex", tags=tags)
    assert way(inn.don("Vex", "Nun", **how)) == expected
    inn.undo()
    at_the_mirror = {"persona": "Nun", "prep": how.get("mods", ()), "without": how.get("without", ())}
    assert (inn.odds("Vex", "Guard", **at_the_mirror).undetected == 1) is (expected != "make-up")
    assert way(inn.meet("Vex", "Guard", **at_the_mirror)) == expected


def test_a_tag_is_one_wearer_s_own_in_a_party_a_plan_and_an_amendment(inn):
    inn.set("Vex", tags="shapechanger")
    plan = {"wearer": "crew", "persona": "Nun", "scene": [{"observers": ["Guard"]}]}
    assert inn.plan(plan).undetected == inn.odds("crew", "Guard").undetected == pytest.approx(12 / 20)
    assert inn.odds("crew", "Guard", without="shapechange").undetected == pytest.approx(14 / 20 * 12 / 20)
    donned = inn.don("crew", "Nun", dice="10")
    assert inn.as_last_worn("crew", "Nun")["mods"] == []
    assert inn.amendable(donned.number)["mods"] == ("Vex: shapechange",)
    amended = inn.amend(donned.number, without="shapechange", new_dice="4")
    assert [part.details["total"] for part in amended.result.wearers] == [9, 13]


def test_a_persona_s_own_spell_comes_before_a_tag(inn):
    inn.set("Vex", tags="shapechanger")
    inn.persona("Nun", keep="seeming")
    assert way(inn.don("Vex", "Nun")) == "seeming"


@pytest.mark.parametrize(
    ("how", "expected"),
    [({}, "seeming"), ({"prep": "+1"}, "seeming"), ({"without": "seeming"}, "make-up"), ({"prep": "kit=2"}, "make-up")],
)
def test_a_meeting_makes_a_persona_as_it_was_last_made(inn, how, expected):
    inn.don("Vex", "Duke", mods="seeming", by="Bo")
    inn.doff("Vex")
    odds = inn.odds("Vex", "Guard", persona="Duke", mods="study", **how)
    met = inn.meet("Vex", "Guard", persona="Duke", **how)
    assert way(met) == expected
    assert met.dressed[0].artist == ("Bo" if expected == "seeming" else "Vex")
    if expected == "seeming":
        assert odds.undetected == inn.odds("Vex", "Guard", mods="study").undetected


def test_amending_how_it_was_last_made_reaches_the_meeting(inn):
    donned = inn.don("Vex", "Duke", mods="seeming")
    inn.doff("Vex")
    met = inn.meet("Vex", "Guard", persona="Duke")
    inn.amend(donned.number, mods="shapechange", without="seeming")
    assert way(inn.entry(met.number).report) == "shape"
    assert way(inn.amend(met.number, without="shapechange", new_dice="5").result) == "make-up"
