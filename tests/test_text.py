import pytest
from hypothesis import given
from hypothesis import strategies as st

from guiser import Refusal
from guiser.gametime import duration, read_duration
from guiser.text import fold, listed, read_number, slug


def test_spellings_that_are_one_name():
    assert fold(" ZOE\u0308  d’Arc") == fold("zoë d'arc")
    assert slug("Con Artist") == slug("con_artist") == "con-artist"


@pytest.mark.parametrize(("typed", "number"), [("+3", 3), ("64%", 64), ("−1", -1), (" 7.0 ", 7)])
def test_numbers(typed, number):
    assert read_number(typed, "int") == number


@pytest.mark.parametrize("typed", ["", "nan", "inf", "1e3", "1_0", "1001", "2.5", "9" * 5000])
def test_not_numbers(typed):
    with pytest.raises(Refusal, match="int must"):
        read_number(typed, "int")


@pytest.mark.parametrize(
    ("typed", "seconds"),
    [("90m", 5400), ("1h30m", 5400), ("1.5 Hours", 5400), ("1 hour and 30 minutes", 5400), ("2 watches", None),
     ("3d", 259200), ("2 bells", 3600), ("90", None), ("-5m", None), ("5ms", None), ("", None), ("101000d", None)],
)  # fmt: skip
def test_durations(typed, seconds):
    if seconds is None:
        with pytest.raises(Refusal):
            read_duration(typed, {"bell": 1800})
    else:
        assert read_duration(typed, {"bell": 1800}) == seconds


@given(st.integers(0, 10**9))
def test_a_shown_duration_reads_back(seconds):
    assert read_duration(duration(seconds)) == seconds


def test_long_lists_are_cut():
    assert [listed("A"), listed("ABC"), listed("ABCDE", most=3)] == ["A", "A, B and C", "A, B and 3 more"]
