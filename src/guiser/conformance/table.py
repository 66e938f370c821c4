"""A small campaign of any game, set up from the game's own description."""

from pathlib import Path
from random import Random

from guiser import Campaign, systems
from guiser.rules.info import Event, Modifier


def typical(system: str, role: str) -> dict[str, int]:
    return {stat.name: stat.typical for stat in systems.load(system).info.stats if role in stat.of}


def table(system: str, path: Path, random: Random) -> Campaign:
    """Sam plays the Spy, and three Guards keep the gate."""
    campaign = Campaign.create(path, system, random=random)
    campaign.add("Spy", typical(system, "wearer"), player="Sam", tags=systems.load(system).info.tags[:1])
    campaign.add("Guard", typical(system, "observer"), count=3, groups="gate")
    return campaign


def typed(option: Modifier | Event) -> str:
    """A modifier or event as a GM might type it."""
    return f"{option.name}={min(max(1, option.range[0]), option.range[1])}" if option.range else option.name
