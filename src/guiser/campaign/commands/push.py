"""Pushing a failed roll."""

from msgspec.structs import replace

from guiser.campaign import lineup
from guiser.campaign.commands.meeting import Meeting
from guiser.campaign.pushing import close_push, pushable
from guiser.campaign.reports import Met
from guiser.campaign.state import State
from guiser.campaign.verdict import verdict_line
from guiser.errors import Refusal
from guiser.rules import PUSHED
from guiser.text import listed


def push(state: State, wearer: str, *, dice: str | None = None) -> Met:
    """Roll again, once, against those who saw through at the wearer's last meeting. Not every game allows it."""
    wearers, meetings = state.cast.some(wearer), []
    cup = state.cup(dice)
    for one in wearers:
        if not (roll := pushable(state, one)):
            continue
        layers = [layer for layer in state.exposed(one) if (layer.system, layer.donned) == (roll.system, roll.donned)]
        present = list(filter(None, map(state.cast.get, roll.present)))
        held = state.memories(one, layers[0], present) if layers else {}
        if not (caught := {observer for observer in roll.caught if observer in held and not held[observer].overruled}):
            continue
        given = lineup.Circumstances({roll.system: (*roll.mods, PUSHED)}, {roll.system: roll.observer_mods})
        pairings = lineup.line_up(state, one, layers, present, given)
        for pairing in pairings:
            pairing.encounter = replace(pairing.encounter, reason="pushed" if pairing.observer.id in caught else None)
        meetings.append(Meeting(state, one, cup))
        meetings[-1].run([(pairing, []) for pairing in pairings])
        close_push(state, one)
    if not meetings:
        raise Refusal(
            f"There is no roll for {listed(one.name for one in wearers)} to push. Only a failure at their last meeting "
            "can be pushed, once and at once, in a game that allows it. A meeting can check again (--again)."
        )
    cup.finish()
    checks = [check for meeting in meetings for check in meeting.checks]
    notes = [note for meeting in meetings for note in meeting.notes]
    burned = any(meeting.burned for meeting in meetings)
    return Met(summary=f"Pushed: {verdict_line(checks)}", notes=notes, burned=burned, checks=checks)
