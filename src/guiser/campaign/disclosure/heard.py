"""What the table has heard a persona called.

A persona that copies someone follows their rename, but the new name may be a secret, so players go on hearing the old
one. That is worked out and not stored, so an undo, an amendment or a change of player cannot leave it out of step.
"""

from guiser.campaign.model.personas import Face
from guiser.campaign.model.state import State
from guiser.text import fold


def heard_name(state: State, persona: int, wearer: int) -> str | None:
    """As it was announced, or else as this wearer or a player's character last wore it.

    Anyone else's wearing is a secret, and a player who was told its name would learn of it.
    """
    if name := state.wardrobe.announced(persona) or state.layers.last_called([wearer], persona):
        return name
    played = state.players.of_each().keys() & state.personas.wearers(persona) if state.personas.copied(persona) else ()
    return state.layers.last_called(played, persona)


def as_heard(state: State, face: Face, wearer: int) -> Face:
    name = heard_name(state, face.persona, wearer)
    if name is None or fold(name) == fold(face.called):
        return face
    # A player who asked for the new name must not learn from the old one that they are the same.
    asked_for = any(fold(asked.persona) == fold(face.called) for asked in state.asks.peek(wearer))
    return face if asked_for else face._replace(called=name)


def planned_face(state: State, plan: int | None, typed: str | None) -> Face | None:
    """The GM is shown a plan with today's names, but the table made it with those that it was given."""
    face = state.find.face_if_named(typed)
    if not (face and plan):
        return face
    for planned in state.plans.script(plan).party:
        is_the_same = planned.persona_id == face.persona or (face.namesake and planned.namesake == face.namesake)
        if is_the_same and planned.persona and fold(planned.persona) != fold(face.called):
            return face._replace(called=planned.persona)
    return face
