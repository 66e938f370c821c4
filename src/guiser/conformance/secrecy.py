"""Campaigns that differ only in secrets must look the same to a player."""

from random import Random

from guiser import Campaign
from guiser.conformance.table import check, table, typical
from guiser.conformance.twins import compare, played_twins, press_all
from guiser.rules.system import ORDINARY


@check
def working_names_nobody(campaign: Campaign, system: str) -> None:
    """A summary may be revealed to the observer's player, who must not learn who the wearer is."""
    for _ in range(10):
        reports = campaign.don("Spy", "Nun"), campaign.meet("Spy", "gate", again=True)
        assert not any("Spy" in part.summary for report in reports for part in report.parts())


@check
def a_lead_s_roll_stays_secret(campaign: Campaign, system: str) -> None:
    """A follower's player who is shown the meeting learns their own result, and nothing of the spokesman."""
    campaign.set("Spy", groups="crew")
    campaign.add("Talker", typical(system, "wearer"), groups="crew", tags=campaign.rules().info.tags[:1])
    campaign.don("Spy", "Nun")
    campaign.don("Talker", "Abbot")
    met = campaign.meet("crew", "gate", lead="Talker")
    shown = campaign.reveal("Sam", met.number).text
    assert {"Spy" in line for line in shown.splitlines()} == {True}, "another's roll reached the player"


@check
def secrets_change_nothing(campaign: Campaign, system: str) -> None:
    for seed in range(3):
        compare(*played_twins(system, campaign.path.with_name(str(seed)), Random(seed)), lambda twin: twin.view("Sam"))


@check
def dressing_for_a_meeting_says_nothing_of_it(campaign: Campaign, system: str) -> None:
    """In one campaign Sam's character meets the guards beside a stranger, and in the other the guards have gone."""
    met, gone = (table(system, campaign.path.with_name(f"{name}.guiser"), Random(1)) for name in ("met", "gone"))
    stats = ",".join(f"{stat}={value}" for stat, value in typical(system, "wearer").items()) or ORDINARY
    for twin, party in ((met, f"Spy; Shadow:{stats}"), (gone, "Spy")):
        twin.offer("Sam", "meet", {"wearer": party, "observers": "gate", "persona": "Nun"})
    gone.remove("gate")
    for twin in (met, gone):
        press_all(twin)
    assert [worn.persona for worn in gone.view("Sam").wearing] == ["Nun"]
    compare(met, gone, lambda twin: twin.view("Sam"))
