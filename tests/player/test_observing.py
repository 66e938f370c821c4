"""Players as observers: drafted clues, asking to study, telling a party, and decoy rolls."""

from random import Random

import pytest

from guiser import Refusal
from guiser.conformance import twins
from guiser.conformance.table import table


@pytest.fixture
def inn(new):
    """Sam's Ann and Kim's Bo are the crew. The Changeling is there as a Monk, and the Cook as himself."""
    campaign = new("dnd5e")
    stats = {"insight": 2, "investigation": 1, "deception": 5}
    campaign.add("Ann", stats, player="Sam", groups="crew")
    campaign.add("Bo", stats, player="Kim", groups="crew")
    campaign.add("Changeling", stats)
    campaign.add("Cook", stats)
    campaign.don("Changeling", "Monk", dice="10")
    return campaign


def clues(campaign):
    return [(clue.player, clue.text) for clue in campaign.pending().clues]


@pytest.mark.parametrize("belief", ["suspicious", "seen-through", "recognised"])
def test_a_clue_is_drafted_by_the_face_alone_and_not_sent(inn, belief):
    before = inn.view("Sam")
    report = inn.believe("Ann", "Changeling", belief)
    [(player, text)] = clues(inn)
    assert player == "Sam"
    assert "Monk" in text
    assert "Changeling" not in text
    assert inn.view("Sam") == before
    inn.tell(**report.hints[0].arguments)
    assert inn.view("Sam").notices[-1].text == text
    assert clues(inn) == []


def test_an_edited_clue_is_sent_once_and_undo_brings_the_draft_back(inn):
    inn.believe("crew", "Changeling", "suspicious")
    inn.tell("Sam", "His tonsure is painted on.", clue="Changeling")
    with pytest.raises(Refusal, match="may have been sent"):
        inn.tell("Sam", "His tonsure is painted on.", clue="Changeling")
    inn.dismiss("Kim", "Changeling")
    assert clues(inn) == []
    inn.undo()
    inn.undo()
    assert [player for player, _ in clues(inn)] == ["Sam", "Kim"]


def test_a_check_drafts_a_clue_and_amending_it_takes_that_away(inn):
    met = inn.meet("Changeling", "Ann", mods="-20")
    assert clues(inn) == [("Sam", "Ann is sure of it: Monk is someone in disguise.")]
    inn.amend(met.number, without="-20")
    assert clues(inn) == []


def test_a_report_drafts_a_clue_that_does_not_name_its_teller(inn):
    inn.believe("Cook", "Changeling", "recognised")
    inn.report("Cook", "Ann", after="10m")
    assert clues(inn) == []
    inn.wait("10m")
    assert clues(inn) == [("Sam", "Word reaches Ann that Monk may not be who they seem.")]
    card = inn.card("Ann")
    assert [(held.source, held.teller) for held in card.beliefs] == [("report", "Cook")]
    assert [(link.persona, link.wearer, link.teller) for link in card.links] == [("Monk", "Changeling", "Cook")]


@pytest.mark.parametrize(
    ("words", "fitting"),
    [("odo", ["Changeling"]), ("that brother", ["Changeling", "Brother Tom"]), ("Brother Odo's hands", ["Changeling"]),
     ("soren", ["Søren of Orlo"]), ("one of the 2", []), ("guard 2", ["Guard 2"]), ("changeling", [])],
)  # fmt: skip
def test_any_word_of_a_face_will_do_to_study_it(inn, words, fitting):
    inn.don("Changeling", "Brother Odo")
    inn.add("Brother Tom")
    inn.add("Søren of Orlo")
    inn.add("Guard", count=2)
    inn.seat("Sam").study("Ann", words)
    assert inn.pending().studies[0].fitting == fitting


def test_word_that_arrives_at_once_drafts_a_clue_too(inn):
    inn.set("Cook", reports_to="Ann", after="0m")
    inn.believe("Cook", "Changeling", "seen-through")
    assert [player for player, _ in clues(inn)] == ["Sam"]


def test_a_draft_lapses_with_the_belief_or_the_player(inn):
    inn.believe("crew", "Changeling", "suspicious")
    inn.believe("Ann", "Changeling", "fooled")
    inn.set("Bo", player="Sam")
    assert clues(inn) == []


def test_the_same_belief_is_no_news(inn):
    inn.believe("Ann", "Changeling", "suspicious")
    inn.dismiss("Sam", "Changeling")
    inn.believe("Ann", "Changeling", "suspicious")
    assert clues(inn) == []


def test_a_clue_keeps_the_name_that_the_table_knew(inn):
    inn.don("Changeling", "cook", dice="10")
    inn.believe("Ann", "Changeling", "suspicious")
    assert clues(inn) == [("Sam", "Ann feels that something is not right about Cook.")]
    inn.rename("Cook", "Poisoner")
    inn.believe("Ann", "Changeling", "seen-through")
    assert "Poisoner" not in clues(inn)[0][1]


@pytest.mark.parametrize("to", ["crew", "everyone", "kim, Sam", "Sam,crew"])
def test_tell_reaches_each_of_a_party_once(inn, to):
    inn.set("Cook", player="Sam", groups="crew")
    assert sorted(inn.tell(to, "A bell rings.").players) == ["Kim", "Sam"]
    for player in ("Sam", "Kim"):
        assert [notice.text for notice in inn.view(player).notices].count("A bell rings.") == 1


def test_tell_sends_nothing_if_one_name_is_wrong(inn):
    with pytest.raises(Refusal, match="no player"):
        inn.tell("Sam, Kym", "A bell rings.")
    assert inn.view("Sam").notices[-1].kind == "joined"


@pytest.mark.parametrize("whom", ["Changeling", "the monk", "Nobody at all"])
def test_asking_to_study_goes_the_same_whatever_is_named(inn, whom):
    inn.seat("Sam").study("Ann", whom)
    assert inn.view("Sam").studying == {"Ann": whom}
    with pytest.raises(Refusal, match="already asked"):
        inn.seat("Sam").study("Ann", whom)
    with pytest.raises(Refusal, match="not a character of yours"):
        inn.seat("Sam").study("Changeling", whom)
    inn.decline_study("Ann")
    assert inn.view("Sam").studying == {}


@pytest.mark.parametrize(("whom", "checked"), [("that monk's hands", ["Changeling"]), ("The Cook", [])])
def test_studying_is_a_check_only_of_someone_in_disguise(inn, whom, checked):
    inn.seat("Sam").study("Ann", whom)
    inn.study("Ann")
    [offer] = inn.view("Sam").offers
    assert offer.text == f'The GM asks you for a blind roll: Ann studies "{whom}".'
    inn.seat("Sam").press(offer.number)
    assert [held.wearer for held in inn.card("Ann").beliefs] == checked


def test_the_gm_is_asked_which_of_two_is_meant(inn):
    inn.don("Changeling", "Cook", dice="10")
    inn.seat("Sam").study("Ann", "the cook")
    with pytest.raises(Refusal) as refused:
        inn.study("Ann")
    assert [hint.arguments.get("whom") for hint in refused.value.hints] == ["Changeling", "Cook", None]


def test_studying_again_makes_nobody_forget(inn):
    inn.believe("Ann", "Changeling", "seen-through")
    inn.study("Ann", "Changeling")
    inn.seat("Sam").press(inn.view("Sam").offers[0].number)
    assert inn.card("Ann").beliefs[0].source == "gm"


def test_a_players_wish_does_not_take_the_gms_undo(inn):
    slip = inn.wait("1h").number
    inn.seat("Sam").study("Ann", "the monk")
    assert inn.undo().target == slip


@pytest.mark.parametrize("fate", range(len(twins.FATES)))
def test_a_decoy_is_a_real_roll_to_the_player(tmp_path, monkeypatch, fate):
    monkeypatch.setattr(twins, "FATES", [twins.FATES[fate]] * 4)
    real, decoy = (table("pf1e", tmp_path / f"{name}.guiser", Random(name)) for name in "ab")
    twins.real_and_decoy(real, decoy, "pf1e", Random(fate))
    assert real.view("Sam") == decoy.view("Sam")
    assert any(entry.inputs.get("open") for entry in decoy.log())


def test_a_drafted_clue_follows_a_rename_of_its_observer_or_its_persona(inn):
    inn.believe("Ann", "Changeling", "suspicious")
    inn.rename("Ann", "Anna")
    inn.persona("Monk", rename="Friar")
    assert clues(inn) == [("Sam", "Anna feels that something is not right about Friar.")]


def test_a_drafted_clue_keeps_from_the_player_the_new_name_of_whom_the_face_copies(inn):
    inn.don("Changeling", "Cook", dice="10")
    inn.believe("Ann", "Changeling", "suspicious")
    inn.rename("Cook", "Poisoner")
    assert clues(inn) == [("Sam", "Ann feels that something is not right about Cook.")]
