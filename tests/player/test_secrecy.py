from random import Random

import pytest
from click.testing import CliRunner
from games import SAMPLED

from guiser import systems
from guiser.campaign.commands import tell
from guiser.campaign.disclosure import notices
from guiser.campaign.disclosure.reveals import RevealWords
from guiser.campaign.meeting.walk import Walk
from guiser.cli.app import app
from guiser.conformance.twins import compare, played_twins
from guiser.exporters import recap


def terminal(campaign):
    runs = [CliRunner().invoke(app, ["view", "Sam", "-c", str(campaign.path), *form]) for form in ([], ["--json"])]
    assert all(run.exit_code == 0 and b"Spy" in run.stdout_bytes for run in runs)
    return [run.stdout_bytes for run in runs]


@pytest.mark.parametrize("system", SAMPLED)
def test_campaigns_that_differ_only_in_secrets_look_the_same(twins, system):
    first, second = twins(system)
    assert first.log() != second.log()
    compare(first, second, terminal)


@pytest.mark.slow
@pytest.mark.parametrize("system", systems.BUILT_IN)
@pytest.mark.parametrize("seed", range(3, 5))  # conformance tells the first three
def test_so_do_those_of_other_random_stories(tmp_path, system, seed):
    compare(*played_twins(system, tmp_path, Random(seed)), lambda twin: (terminal(twin), recap(twin, "Sam")))


def tell_sam(state, text):
    notices.told(state, state.find.player("Sam"), text)


def leak_that_someone_checked(monkeypatch):
    run = Walk.run
    monkeypatch.setattr(Walk, "run", lambda meeting, line: (run(meeting, line), tell_sam(meeting._state, "Hm.")))


def leak_the_margin(monkeypatch):
    monkeypatch.setattr(notices, "donned", lambda state, _, layer: tell_sam(state, f"Spy {layer.state}"))


def leak_the_log_number(monkeypatch):
    monkeypatch.setattr(notices, "donned", lambda state, *_: tell_sam(state, f"Spy #{state.entry}"))


def leak_an_impostor(monkeypatch):
    monkeypatch.setattr(RevealWords, "_name", lambda revealing, character: revealing._then.names.of(character))


def leak_a_new_name(monkeypatch):
    name = RevealWords._name
    monkeypatch.setattr(
        RevealWords, "_name", lambda revealing, who: name(revealing, who) + revealing._state.names.of(who)[-3:]
    )


def leak_a_corrected_reveal(monkeypatch):
    monkeypatch.setattr(tell, "as_sent", lambda state: [])


@pytest.mark.parametrize(
    "plant",
    [
        leak_that_someone_checked,
        leak_the_margin,
        leak_the_log_number,
        leak_an_impostor,
        leak_a_new_name,
        leak_a_corrected_reveal,
    ],
)
def test_a_planted_leak_is_caught(plant, monkeypatch, tmp_path):
    plant(monkeypatch)
    with pytest.raises(AssertionError, match="a secret reached the player"):
        compare(*played_twins("basis", tmp_path, Random(1), steps=10), terminal)


def test_a_leak_of_make_up_under_an_illusion_is_caught(monkeypatch, tmp_path):
    words = RevealWords.words
    monkeypatch.setattr(RevealWords, "words", lambda revealing, rolls: " ".join(words(revealing, [r]) for r in rolls))
    with pytest.raises(AssertionError, match="a secret reached the player"):
        compare(*played_twins("dnd5e", tmp_path, Random(1), steps=1), terminal)
