"""The one way out: every notice that a player gets is written here. Whatever is not here stays secret.

Unasked, a player hears only what their own character knows: what they put on, their impression of it, and
that it came off. Meetings, checks, beliefs, events and burns send nothing.
"""

from collections.abc import Iterable

from msgspec import json

from guiser.campaign.cast import Character
from guiser.campaign.reports import Checked, Disguised, Faced, Tried
from guiser.campaign.state import Layer, State
from guiser.player import Notice
from guiser.rules import STRANGER
from guiser.text import fold, quote


def donned(state: State, wearer: Character, layer: Layer, *, answers: bool = False) -> None:
    if not wearer.player:
        return
    info = state.books.get(layer.system).info
    persona = "" if layer.persona == STRANGER else f" as {quote(layer.persona)}"
    feeling = f", and {info.impressions[layer.impression]}" if layer.impression else ""
    text = f"{wearer.name} puts on a {info.noun}{persona}{feeling}."
    worn = wearer.name, layer.system, layer.persona, layer.impression, info.noun
    _send(state, Notice(wearer.player, "donned", text, *worn, answers=answers))


def doffed(state: State, wearer: Character, layer: Layer) -> None:
    if wearer.player:
        text = f"{wearer.name}'s {state.books.get(layer.system).info.noun} is off."
        _send(state, Notice(wearer.player, "doffed", text, wearer.name, layer.system))


def handed_over(state: State, before: Character | None, after: Character | None) -> None:
    """A character has joined the cast, has a new player, or has left."""
    worn = [layer for layer in state.exposed(before) if layer.donned] if before else []
    if before and before.player:
        _send(state, Notice(before.player, "left", f"{before.name} is no longer yours to play.", before.name))
    if after and after.player:
        _send(state, Notice(after.player, "joined", f"You play {after.name}.", after.name))
        for layer in worn:
            donned(state, after, layer)


def renamed(state: State, before: Character, after: Character) -> None:
    if after.player:
        text = f"{before.name} is now called {after.name}."
        _send(state, Notice(after.player, "renamed", text, after.name, formerly=before.name))


def told(state: State, player: str, text: str) -> None:
    _send(state, Notice(player, "told", text))


def offered(state: State, player: str, note: str) -> int:
    """The GM chooses to disclose that a roll is made, and no more. The offer's number counts only their notices."""
    offer = len(state.notices.to(player)) + 1
    _send(
        state, Notice(player, "offered", f"The GM asks you for a blind roll{note and ': '}{note or '.'}", offer=offer)
    )
    return offer


def closed(state: State, player: str, offer: int, *, rolled: bool) -> None:
    """The same words whatever came of it, even if nothing could be rolled."""
    text = "You rolled. Only the GM sees the dice." if rolled else "The GM no longer needs that roll."
    _send(state, Notice(player, "rolled" if rolled else "withdrawn", text, offer=offer))


def asked(state: State, player: str, wearer: Character, persona: str) -> None:
    text = f"You asked to disguise {wearer.name} as {quote(persona)}."
    _send(state, Notice(player, "asked", text, wearer.name, persona=persona))


def declined(state: State, player: str, wearer: Character) -> None:
    _send(state, Notice(player, "declined", f"The GM said no to that disguise for {wearer.name}.", wearer.name))


def revealed(state: State, player: str, rolls: Iterable[Disguised | Faced]) -> str:
    """The dice and the result, but not the modifiers: their labels are the GM's own words."""
    lines = []
    for roll in rolls:
        own = plays(state, player, roll.wearer_id)
        face = quote(roll.wearer_as if isinstance(roll, Faced) else roll.persona)
        who = f"{roll.wearer} as {face}" if own else face
        what = f"The roll for {who}" if isinstance(roll, Disguised) else f"{_observer(state, player, roll)} met {who}"
        if isinstance(roll, Checked):
            what += f" ({roll.belief})"
        if isinstance(roll, Tried):
            what += f" ({roll.skill} {'worked' if roll.worked else 'failed'})"
        faces = " / ".join(map(str, roll.rolls))
        lines.append(f"{what}: {roll.summary}." + (f" Dice: {faces}." if faces else ""))
    _send(state, Notice(player, "revealed", text := "\n".join(lines)))
    return text


def retract(state: State, entry: int) -> list[str]:
    """Withdraw what an entry sent. The words go too, in case they went to the wrong player."""
    sent = [(number, json.decode(body, type=Notice)) for number, body in state.notices.sent_by(entry)]
    for number, notice in sent:
        _send(state, Notice(notice.player, "retracted", "The GM took something back.", retracts=number))
    return list(dict.fromkeys(notice.player for _, notice in sent))


def resend(state: State, entry: int) -> list[str]:
    sent = [json.decode(body, type=Notice) for _, body in state.notices.sent_by(entry)]
    for notice in sent:
        _send(state, notice)
    return list(dict.fromkeys(notice.player for notice in sent))


def plays(state: State, player: str, character: int) -> bool:
    found = state.cast.by_id.get(character)
    return found is not None and fold(found.player or "") == fold(player)


def _observer(state: State, player: str, roll: Faced) -> str:
    """An observer who was in disguise has a secret too."""
    return roll.observer if not roll.observer_as or plays(state, player, roll.observer_id) else quote(roll.observer_as)


def _send(state: State, notice: Notice) -> None:
    state.notices.send(notice.player, state.entry, json.encode(notice).decode())
