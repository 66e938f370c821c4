"""Who wears what, and who believes it."""

from msgspec import Struct

from guiser.campaign.cast import Character
from guiser.campaign.state import Layer, State, beliefs_about
from guiser.rules import STRANGER, Details
from guiser.rules.beliefs import TAKEN_IN, Belief, Memory
from guiser.rules.encounter import is_due
from guiser.text import fold


class Held(Struct):
    """The one part of a `Memory` that is shown; a long campaign has tens of thousands to read."""

    belief: Belief


class Persona(Struct):
    """What is believed of one wearer in one persona and game."""

    system: str
    persona: str
    beliefs: dict[str, Belief]  # by observer, in the order of the cast


class Disguise(Persona):
    worn: bool  # False for what lingers with nothing on, such as a spell
    burned: bool
    due: bool  # the wearer, or one of `observers_due`, is due a roll
    observers_due: list[str]
    impression: str | None
    summary: str
    details: Details
    changes_at: int | None  # when the clock will next change or end it


class Wearer(Struct):
    wearer: str
    disguises: list[Disguise]
    remembered: list[Persona]  # not being worn now


class Status(Struct):
    system: str
    clock: int
    wearers: list[Wearer]
    groups: dict[str, list[str]]


def status(state: State, wearer: str | None = None) -> Status:
    """Every disguise and every belief, or those of one wearer or group."""
    held: dict[int, dict[tuple[str, str], dict[int, Belief]]] = {}
    chosen = None if wearer is None else state.cast.some(wearer)
    for prefix in [[]] if chosen is None else [[str(one.id)] for one in chosen]:
        for key, memory in state.facts.scan(("belief", *prefix), Held):
            about, persona, system, observer = prefix + key
            held.setdefault(int(about), {}).setdefault((persona, system), {})[int(observer)] = memory.belief
    spelled = {(about, fold(persona)): persona for about, persona in state.personas()}
    cast = state.cast.by_id
    if chosen is None:
        dressed = {one.id for one in state.dressed()}
        chosen = [one for one in cast.values() if one.id in dressed or one.id in held]
    wearers = []
    for one in chosen:
        beliefs = {
            key: {cast[observer].name: minds[observer] for observer in sorted(minds) if observer in cast}
            for key, minds in held.get(one.id, {}).items()
        }
        disguises = [
            _disguise(state, one, layer, beliefs.pop((fold(layer.persona), layer.system), {}))
            for layer in state.layers(one)
        ]
        remembered = [
            Persona(system, spelled.get((one.id, persona), STRANGER), minds)
            for (persona, system), minds in beliefs.items()
            if minds
        ]
        wearers.append(Wearer(one.name, disguises, remembered))
    groups = {group: [one.name for one in members] for group, members in state.cast.groups().items()}
    return Status(state.books.own_id, state.now, wearers, groups)


def observers_due(state: State, wearer: Character, layer: Layer) -> list[str]:
    """Those who were taken in, and to whom the game now gives another check."""
    game = state.books.get(layer.system)
    if game.recheck_after() is None and not game.slips(layer.state):
        return []
    held = state.facts.scan(beliefs_about(wearer.id, layer), Memory)
    due = [
        int(observer)
        for (observer,), memory in held
        if memory.belief in TAKEN_IN
        and memory.look.donned == layer.donned
        and is_due(game, layer.state, memory, state.now)
    ]
    return [state.cast.by_id[observer].name for observer in sorted(due) if observer in state.cast.by_id]


def _disguise(state: State, wearer: Character, layer: Layer, beliefs: dict[str, Belief]) -> Disguise:
    condition = state.books.get(layer.system).condition(layer.state)
    due = observers_due(state, wearer, layer)
    return Disguise(
        system=layer.system,
        persona=layer.persona,
        beliefs=beliefs,
        worn=bool(layer.donned),
        burned=layer.burned,
        due=condition.due or bool(due),
        observers_due=due,
        impression=layer.impression,
        summary=condition.summary,
        details=condition.details,
        changes_at=min((at for at in (layer.ends, condition.changes_at) if at is not None), default=None),
    )
