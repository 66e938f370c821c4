import pytest


@pytest.fixture
def court(new):
    campaign = new("pf2e")
    campaign.add("Mira", {"deception": 7})
    campaign.add("Page", {"perception": 5}, count=2, groups="pages")
    campaign.don("Mira", "Herald")
    return campaign


def look(campaign, dice, mods="", theirs=""):
    met = campaign.meet("Mira", "Page 1", mods=mods.split(), observer_mods=theirs.split(), dice=dice, again=True)
    return met.checks[0]


@pytest.mark.parametrize(
    ("roll", "mod", "outcome", "belief"),
    [(18, "+0", "critical-success", "fooled"), (17, "+0", "success", "fooled"), (8, "+0", "success", "fooled"),
     (7, "+0", "failure", "seen-through"), (2, "-3", "failure", "seen-through"),
     (2, "-4", "critical-failure", "recognised"), (1, "+0", "critical-failure", "recognised"),
     (1, "+17", "success", "fooled"), (20, "-13", "success", "fooled"), (20, "-22", "failure", "seen-through")],
)  # fmt: skip
def test_degrees(court, roll, mod, outcome, belief):
    check = look(court, str(roll), mod)
    assert (check.outcome, check.belief) == (outcome, belief)


def test_one_roll_for_all_and_a_stranger_recognises_nobody(court):
    court.knows("Page 2", "Mira", "stranger")
    assert [check.belief for check in court.meet("Mira", "pages", dice="1").checks] == ["recognised", "seen-through"]


def test_each_seeker_rolls_against_the_deception_dc(court):
    court.meet("Mira", "pages", dice="15")
    assert [check.belief for check in court.meet("Mira", "pages", mods="seek", dice="11 12").checks] == [
        "fooled",
        "seen-through",
    ]
    assert look(court, "20", "seek +10").belief == "seen-through"


@pytest.mark.parametrize(
    ("prep", "mods", "bonus"),
    [("elite-kit", "item=2", 2), ("illusory-disguise dissimilar=4", "status=1 status=-1", 3),
     ("dissimilar=4", "circumstance=-2 circumstance=1", -3), ("+1", "+1", 2)],
)  # fmt: skip
def test_only_the_best_and_worst_of_each_type_count(court, prep, mods, bonus):
    court.don("Mira", mods=prep.split())
    assert look(court, "10", mods).details["total"] == 17 + bonus


def test_familiarity_has_no_number_until_the_gm_gives_one(court):
    court.knows("Page 1", "Herald", "close")
    assert "Any number for that is the GM's" in court.meet("Mira", "Page 1").notes[0]
    court.rule({"knows-close": 3})
    assert look(court, "10", theirs="circumstance=2").details["dc"] == 18


def test_changed_behaviour_brings_one_new_check(court):
    court.meet("Mira", "pages", dice="15")
    assert "Page 1 and Page 2" in court.event("Mira", "changed-behaviour").changes[-1].summary
    assert [court.meet("Mira", "pages", dice=dice).checks[1].rolled for dice in ("15", "")] == [True, False]


def test_the_clock(court):
    court.don("Mira", mods="illusory-disguise")
    assert court.status().clock == 600
    court.wait("1h")
    assert court.status("Mira").wearers[0].disguises == []
