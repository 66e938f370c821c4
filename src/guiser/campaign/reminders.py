"""What a GM could forget at a meeting, and for which the rules give no number."""

from guiser.campaign.cast import Character
from guiser.campaign.lineup import Pairing
from guiser.campaign.rulebooks import Game
from guiser.campaign.state import Layer, State, beliefs_about
from guiser.rules import STRANGER, total
from guiser.rules.beliefs import DETECTED, Belief, Memory
from guiser.rules.info import FAMILIARITY
from guiser.text import fold, listed, quote


def reminders(state: State, wearer: Character, pairings: list[Pairing]) -> list[str]:
    notes = []
    for layer in {pairing.layer.system: pairing.layer for pairing in pairings}.values():
        game, here = state.books.get(layer.system), [each for each in pairings if each.layer is layer]
        if friends := [each.observer.name for each in here if each.memory and each.memory.belief is Belief.VOUCHES]:
            notes.append(f"{listed(friends)} vouched for {quote(layer.persona)} before; that may sway the others.")
        for level, knowers in _unpriced(game, here).items():
            notes.append(f"Knows {quote(layer.persona)} ({level}): {listed(knowers)}. Any number for that is the GM's.")
        if game.condition(layer.state).due:
            notes.append(f"{wearer.name} is due a new roll for the {game.info.noun} (`don`).")
        if layer.persona == STRANGER:  # two strangers are not one person
            continue
        for (other_id,), _ in state.facts.scan(("persona", fold(layer.persona)), str):
            other = state.cast.by_id.get(int(other_id))
            if other and other.id != wearer.id:
                held = state.facts.peek_each(beliefs_about(other.id, layer), (one.observer.id for one in here), Memory)
                saw = {observer for observer, memory in held.items() if memory.belief in DETECTED}
                if wary := [each.observer.name for each in here if each.observer.id in saw]:
                    notes.append(f"{listed(wary)} saw through {other.name} as {quote(layer.persona)} too.")
    return notes


def _unpriced(game: Game, pairings: list[Pairing]) -> dict[str, list[str]]:
    """Those checking who know the persona, in a game where that would matter but has no number."""
    knowers: dict[str, list[str]] = {}
    for pairing in pairings if game.info.knows != ("wearer",) and not game.info.every_meeting else ():
        level = pairing.encounter.scene.knows_persona
        if level and level != FAMILIARITY[0] and pairing.encounter.reason and not total(game.familiarity(level)):
            knowers.setdefault(level, []).append(pairing.observer.name)
    return knowers


def passed_over(state: State, layers: list[Layer], pairings: list[Pairing]) -> list[str]:
    """Observers who have only some of the stats for a layer were probably meant to check it."""
    notes, observers = [], {pairing.observer.id: pairing.observer for pairing in pairings}
    for layer in layers:
        checking = {pairing.observer.id for pairing in pairings if pairing.layer is layer}
        needed = set(state.books.get(layer.system).info.stats_of("observer"))
        if partly := [one.name for one in observers.values() if one.id not in checking and needed & one.stats.keys()]:
            notes.append(f"The {layer.system} layer went unchecked by {listed(partly)}, for want of a stat.")
    return notes
