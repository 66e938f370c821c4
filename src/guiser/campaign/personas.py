"""Personas are free text. These keep one spelling of each together with what is known about it."""

from msgspec.structs import replace

from guiser.campaign.state import State
from guiser.errors import Refusal
from guiser.rules import STRANGER
from guiser.rules.beliefs import Memory
from guiser.store.facts import Key
from guiser.text import fold, listed, nearest, quote


def spellings(state: State) -> dict[str, str]:
    """Every persona and character, by folded name."""
    names = [*(persona for _, persona in state.personas()), *(one.name for one in state.cast.by_id.values())]
    return {fold(name): name for name in names}


def near_miss(state: State, persona: str) -> list[str]:
    """A note if this persona is new but looks like a slip for a name already in use."""
    known = spellings(state)
    if persona == STRANGER or fold(persona) in known:
        return []
    close = listed(map(quote, nearest(persona, known.values(), cutoff=0.75)), "or")
    return [f"{quote(persona)} is a new persona, close to {close}. If you meant that, undo."] if close else []


def rename_persona(state: State, old: str, new: str) -> None:
    """Carry over who knows that name, who wears it and what is believed of them."""
    was, now = fold(old), fold(new)

    def move(source: Key, destination: Key, kind: type[object]) -> None:
        for rest, value in state.facts.scan(source, kind):
            if was != now and state.facts.get((*destination, *rest), kind) not in (None, value):
                raise Refusal(f"{quote(new)} is already a persona with a history of its own. Use another name.")
            state.facts.put((*source, *rest), None)
            state.facts.put((*destination, *rest), value)

    move(("knows", was), ("knows", now), str)
    for (wearer_id,), _ in state.facts.scan(("persona", was), str):
        if wearer := state.cast.get(int(wearer_id)):
            move(("belief", wearer.id, was), ("belief", wearer.id, now), Memory)
            state.facts.put(("persona", was, wearer.id), None)
            state.note_persona(wearer, new)
            for layer in state.exposed(wearer):
                if layer.donned and fold(layer.persona) == was:
                    state.put_layer(wearer, layer.system, replace(layer, persona=new))
