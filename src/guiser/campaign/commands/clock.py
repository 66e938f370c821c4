"""Time and events: what wears a disguise down. Neither ever rolls."""

from msgspec.structs import replace

from guiser.campaign import disclosure
from guiser.campaign.cast import Character
from guiser.campaign.reports import Change, Changed
from guiser.campaign.state import Layer, State
from guiser.campaign.status import observers_due
from guiser.errors import Refusal
from guiser.gametime import duration
from guiser.rules.modifiers import name_of, read_event
from guiser.text import listed, unknown


def wait(state: State, time: str | int) -> Changed:
    """Move the game clock by `time` (`90m`, `2 hours`, or seconds), and report what fell due."""
    if not (seconds := state.books.duration(time)):
        raise Refusal("That is no time at all. Wait at least a second.", "time")
    changes = advance(state, seconds)
    summary = f"{duration(seconds)} passed; the clock stands at {duration(state.now)}."
    return Changed(summary=summary, clock=state.now, changes=changes)


def advance(state: State, seconds: int) -> list[Change]:
    before = [(one, layer, observers_due(state, one, layer)) for one in state.dressed() for layer in state.layers(one)]
    state.set_clock(state.now + seconds)
    changes = []
    for one, old, were_due in before:
        new = next((layer for layer in state.layers(one) if layer.system == old.system), None)
        if new != old:
            state.put_layer(one, old.system, new)
            changes.append(_change(state, one, old, new))
        if old.donned and not (new and new.donned):
            disclosure.doffed(state, one, old)
        changes += _newly_due(state, one, new, were_due) if new else []
    return changes


def event(state: State, wearer: str, what: str, *, system: str | None = None) -> Changed:
    """Something happens to a character or a group. It goes to each of their layers that knows the event."""
    only = state.books.get(system).info.id if system else None
    wearers, changes = state.cast.some(wearer), []
    known: list[str] = []
    for one in wearers:
        for old in state.exposed(one):
            game = state.books.get(old.system)
            events = {event.name: event for event in game.info.events if only in (None, old.system)}
            known += events
            if name_of(what) in events:
                after = game.after(old.state, read_event(events[name_of(what)], what))
                new = replace(old, state=game.age(after, state.now))
                if new != old:
                    state.put_layer(one, old.system, new)
                if new != old or old.donned or old.system == (only or state.books.own_id):
                    changes.append(_change(state, one, old, new))
                changes += _newly_due(state, one, new, observers_due(state, one, old))
    who = listed(one.name for one in wearers)
    if name_of(what) not in known:
        raise unknown("event", what.partition("=")[0], known, f"Nothing worn by {who} knows any events.")
    if not changes:
        raise Refusal(f"{name_of(what)} affects nothing worn by {who}. Check what they wear (`status`).")
    return Changed(summary=f"{who}: {' '.join(what.split())}.", clock=state.now, changes=changes)


def _change(state: State, wearer: Character, old: Layer, new: Layer | None) -> Change:
    game = state.books.get(old.system)
    if new is None or old.donned != new.donned:
        return Change(wearer=wearer.name, system=old.system, summary=f"{wearer.name}'s {game.info.noun} has ended.")
    condition = game.condition(new.state)
    summary = f"{wearer.name}: {condition.summary or 'as before'}" + (" (no change)." if new == old else ".")
    summary += " A new roll is due." if condition.due else ""
    return Change(wearer=wearer.name, system=old.system, summary=summary, due=condition.due)


def _newly_due(state: State, wearer: Character, layer: Layer, were_due: list[str]) -> list[Change]:
    already = set(were_due)
    due = [name for name in observers_due(state, wearer, layer) if name not in already]
    summary = f"Due another look at {wearer.name}: {listed(due)}."
    return [Change(wearer=wearer.name, system=layer.system, summary=summary, due=True)] if due else []
