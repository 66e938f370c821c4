from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from guiser import BadDice, NeedDice, Refusal
from guiser.dice import D20, D100, Cup
from guiser.systems.wod.pool import Pool


def cup(typed):
    return Cup(typed, Random(1))


@pytest.mark.parametrize("typed", ["7 00", "07,100", " 7 / 00 ", "7\t00", "7,  00/"])
def test_any_separator_and_percentile_form(typed):
    dice = cup(typed)
    assert [dice.roll(D100, "Ann"), dice.roll(D100, "Tom")] == [7, 100]
    dice.finish()


@pytest.mark.parametrize("typed", ["7 ...", "7...", "7 …"])
def test_the_program_rolls_the_rest_and_says_which_were_typed(typed):
    dice = cup(typed)
    assert dice.roll(D20, "Ann") == 7
    assert 1 <= dice.roll(D20, "Tom") <= 20
    assert [roll.typed for roll in dice.rolls] == [True, False]


@pytest.mark.parametrize("typed", ["0", "21", "00", "-3", "2.5", "3s", "seven", "9" * 5000, "... 3"])
def test_impossible_faces(typed):
    with pytest.raises(BadDice):
        cup(typed).roll(D20, "Ann")


def test_too_few_says_what_is_needed():
    with pytest.raises(NeedDice) as need:
        cup("8 9").roll(Pool(5), "Stoe")
    assert need.value.wanted == "3 more d10 for Stoe"


def test_too_many():
    dice = cup("1 2 3")
    dice.roll(D20, "Ann")
    with pytest.raises(BadDice, match="2 dice are left over"):
        dice.finish()


@given(st.text("0123456789 ,/.st=-"))
def test_any_text_gives_a_roll_or_a_refusal(typed):
    try:
        assert cup(typed).roll(Pool(3, rote=True), "Ann") >= 0
    except Refusal as refusal:
        assert str(refusal)
