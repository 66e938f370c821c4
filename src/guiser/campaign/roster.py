"""Who and what is in the campaign: its cast, personas and games."""

from msgspec import Struct

from guiser.campaign.personas import spellings
from guiser.campaign.rulebooks import Game
from guiser.campaign.state import State
from guiser.text import fold


class Member(Struct):
    name: str
    stats: dict[str, int]
    groups: tuple[str, ...]
    tags: tuple[str, ...]
    player: str | None
    knows: dict[str, str]  # a character or persona, and how well


def by_group(members: list[Member]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for member in members:
        for group in member.groups:
            groups.setdefault(group, []).append(member.name)
    return groups


def cast(state: State, name: str | None = None) -> list[Member]:
    """Everyone in the order added, or one character or group."""
    spelled = spellings(state)
    knows: dict[int, dict[str, str]] = {}
    for (whom, observer), level in state.facts.scan(("knows",), str):
        knows.setdefault(int(observer), {})[spelled.get(whom, whom)] = level
    chosen = state.cast.by_id.values() if name is None else state.cast.some(name)
    return [Member(one.name, one.stats, one.groups, one.tags, one.player, knows.get(one.id, {})) for one in chosen]


def personas(state: State) -> list[str]:
    """Every persona that has been worn, or that someone knows."""
    return list({fold(persona): persona for _, persona in state.personas()}.values())


def rules(state: State, system: str | None = None) -> Game:
    """That game, or else the campaign's own, as this campaign plays it."""
    return state.books.get(system)


def games(state: State) -> list[Game]:
    """The games in play: the campaign's own, then any that someone wears or has a nose for."""
    held = {stat for one in state.cast.by_id.values() for stat in one.stats}
    worn = {layer.system for one in state.dressed() for layer in state.layers(one)} | {state.books.own_id}
    return [
        game for game in state.games() if game.info.id in worn or any(stat.name in held for stat in game.info.stats)
    ]
