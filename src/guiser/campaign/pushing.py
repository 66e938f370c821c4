"""The failed roll that a wearer may still push."""

from msgspec import Struct

from guiser.campaign.cast import Character
from guiser.campaign.lineup import Circumstances, Pairing
from guiser.campaign.state import State
from guiser.rules import Mods


class Pushable(Struct):
    system: str
    donned: int
    at: int
    present: list[int]
    caught: list[int]
    mods: Mods
    observer_mods: Mods


def pushable(state: State, wearer: Character) -> Pushable | None:
    """A push is made on the spot."""
    roll = state.facts.get(("push", wearer.id), Pushable)
    return roll if roll and roll.at == state.now else None


def close_push(state: State, wearer: Character) -> None:
    state.facts.put(("push", wearer.id), None)


def offer_push(
    state: State,
    wearer: Character,
    pairings: list[Pairing],
    given: Circumstances,
    caught: list[Pairing],
    *,
    burned: bool,
) -> list[str]:
    """After a meeting: its failure can be pushed, and any earlier one no longer can."""
    for layer in {one.layer.system: one.layer for one in pairings}.values():
        if state.books.get(layer.system).info.push:
            present, failed = ([one.observer.id for one in some if one.layer is layer] for some in (pairings, caught))
            if failed and not burned:
                mods = given.mods[layer.system], given.observer_mods[layer.system]
                state.facts.put(
                    ("push", wearer.id), Pushable(layer.system, layer.donned, state.now, present, failed, *mods)
                )
                return [f"{wearer.name} may push this roll once, at the risk of burning the disguise."]
            close_push(state, wearer)
    return []
