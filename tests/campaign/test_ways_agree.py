"""Odds, a plan, an offer and play all accept the same meetings, and the first two give the same number."""

from contextlib import suppress

import pytest
from games import SAMPLED
from hypothesis import example, given, settings
from hypothesis import strategies as st

from guiser import Refusal

PAST = {
    "a second nun": lambda campaign: campaign.don("Bo", "Nun"),
    "a cook": lambda campaign: campaign.don("Cy", "Cook"),
    "a double": lambda campaign: campaign.don("Bo", "Tom"),
    "an impostor": lambda campaign: campaign.don("Cy", "Una", replace=True),
    "a mask": lambda campaign: campaign.persona("Nun", mask=True),
    "a wanted face": lambda campaign: campaign.persona("Cook", wanted_by="Tom"),
    "a meeting": lambda campaign: campaign.meet("crew", "Tom"),
    "a suspicion": lambda campaign: campaign.believe("Una", "Ann", "suspicious"),
}
OPTIONS = st.fixed_dictionaries(
    {},
    optional={
        "lead": st.sampled_from(["Ann", "Bo"]),
        "together": st.just(True),
        "again": st.just(True),
        "as_one": st.just(True),
        "mods": st.sampled_from(["+1", "Ann: +1", "Cy: +1"]),
        "observer_mods": st.sampled_from(["+1", "Tom: +1", "gate: +1"]),
    },
)


def unless_refused(work):
    with suppress(Refusal):
        return work()
    return None


def at_the_gate(campaign, past):
    info = campaign.rules().info
    usual = [stat for stat in info.stats if stat.is_usual_for("wearer") or stat.is_usual_for("observer")]
    stats = {stat.name: stat.typical for stat in usual}
    for name in ("Ann", "Bo", "Cy"):
        campaign.add(name, stats, groups="crew", tags=info.tags[:1], player="Sam")
    for name in ("Tom", "Una"):
        campaign.add(name, stats, groups="gate")
    campaign.don("Ann", "Nun")
    for step in past:
        with suppress(Refusal):
            PAST[step](campaign)
    return campaign


@pytest.mark.parametrize("system", SAMPLED)
@settings(max_examples=8)
@given(
    past=st.lists(st.sampled_from(list(PAST)), max_size=4),
    wearers=st.sampled_from(["Ann", "Ann, Bo", "Ann, Cy", "crew"]),
    observers=st.sampled_from([["Tom"], ["gate"], ["Una", "Cy"], ["crew"]]),
    options=OPTIONS,
)
@example(past=["a second nun"], wearers="crew", observers=["gate"], options={"lead": "Bo", "mods": "Ann: +1"})
def test_every_way_to_a_meeting_agrees(new, system, past, wearers, observers, options):
    campaign = at_the_gate(new(system), past)
    scene = {"wearers": wearers, "observers": observers} | {key.replace("_", "-"): options[key] for key in options}
    odds = unless_refused(lambda: campaign.odds(wearers, observers, as_they_come=True, **options))
    plan = unless_refused(lambda: campaign.plan({"wearer": "Ann", "persona": "Nun", "scene": [scene]}))
    offer = unless_refused(lambda: campaign.offer("Sam", "meet", {"wearer": wearers, "observers": observers} | options))
    met = unless_refused(lambda: campaign.meet(wearers, observers, **options))
    assert bool(odds) == bool(plan) == bool(offer) == bool(met)
    if met:
        assert plan.undetected == pytest.approx(odds.undetected)
