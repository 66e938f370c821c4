"""The GM's word on what someone believes."""

from contextlib import suppress

from msgspec.structs import replace

from guiser.campaign.cast import Character
from guiser.campaign.commands.casting import FORGET
from guiser.campaign.lineup import Circumstances, refuse_crowd, scenes
from guiser.campaign.personas import near_miss
from guiser.campaign.reports import Done
from guiser.campaign.rulebooks import Game
from guiser.campaign.state import Layer, State
from guiser.errors import MissingStat, Refusal
from guiser.rules.beliefs import BELIEFS, DETECTED, Belief, Look, Memory
from guiser.rules.encounter import encounter
from guiser.text import choose, clean_name, fold, listed


def believe(
    state: State, observer: str, wearer: str, belief: str, *, persona: str | None = None, system: str | None = None
) -> Done:
    """Overrule what an observer or a group believes. `suspicious` raises an alarm, and `forget` clears it.

    It is about the persona being worn, unless `persona` names another.
    """
    word = choose("belief", fold(belief).replace("ized", "ised"), (*map(str, BELIEFS), FORGET))
    game, observers, wearers = state.books.get(system), state.cast.some(observer), state.cast.some(wearer)
    refuse_crowd(wearers, observers)
    notes = [] if persona is None else near_miss(state, persona := clean_name(persona, "persona"))
    for one in wearers:
        layer = _layer(state, one, game, persona)
        slips = 0 if layer.state is None else game.slips(layer.state)
        for mind in observers:
            if mind.id == one.id:
                continue
            old = state.memory(mind, one, layer)
            checked = old is not None and old.look.donned == layer.donned
            look = old.look if old and checked else replace(_plain_look(state, one, layer, mind), assumed=True)
            carry = old.carry if old and (checked or old.belief in DETECTED) else None
            new = (
                None if word == FORGET else Memory(Belief(word), replace(look, at=state.now, slips=slips), carry, True)
            )
            state.remember(mind, one, layer, new)
    who, whom = listed(one.name for one in observers), listed(one.name for one in wearers)
    return Done(summary=f"The GM rules on {who} about {whom}: {word}.", notes=notes)


def _layer(state: State, wearer: Character, game: Game, persona: str | None) -> Layer:
    layer = state.layer(wearer, game)
    if persona is not None and not (layer and fold(layer.persona) == fold(persona)):
        state.note_persona(wearer, persona)
        return Layer(game.info.id, None, persona)
    if layer is None:
        raise Refusal(
            f"{wearer.name} wears no disguise in {game.info.id}. Put one on (`don`), "
            "or name an earlier persona (--as) or another layer (--system)."
        )
    return layer


def _plain_look(state: State, wearer: Character, layer: Layer, observer: Character) -> Look:
    """The GM's word holds as if it came of a meeting with no modifiers: only a better look reopens it."""
    if layer.state is not None:
        [scene] = scenes(state, wearer, layer, [observer], Circumstances({}, {}))
        with suppress(MissingStat):
            return encounter(state.guise(wearer, layer), observer, scene, None, state.now).look
    return Look(layer.donned, 0, frozenset(), state.now)
