"""The GM chooses to let a player know something."""

import re

from msgspec import json

from guiser import limits
from guiser.campaign import disclosure
from guiser.campaign.commands.history import entry
from guiser.campaign.reports import Disguised, Faced, Told, read_entry
from guiser.campaign.state import State
from guiser.errors import Refusal
from guiser.player import Message, Notice, view
from guiser.text import Names, fold, printable, quote, unknown


def tell(state: State, player: str, text: str) -> Told:
    """Send a player a message, word for word."""
    player, text = find_player(state, player), text.replace("\r\n", "\n").replace("\t", " ").strip()
    if not 0 < len(text) <= limits.MESSAGE or printable(text) != text:
        raise Refusal(f"A message is 1 to {limits.MESSAGE:,} characters of plain text. Type it again.", "text")
    disclosure.told(state, player, text)
    hidden = [
        one
        for one in state.cast.by_id.values()
        if one.id in state.faces and not disclosure.plays(state, player, one.id)
    ]
    named = [one for one in hidden if re.search(rf"\b{re.escape(fold(one.name))}\b", fold(text))]
    notes = [
        f"That names {one.name}, who is disguised as {quote(state.faces[one.id])}. Undo if it was a slip."
        for one in named
    ]
    return Told(summary=f"Told {player}: {quote(text)}", notes=notes, player=player, text=text)


def reveal(state: State, player: str, number: int | None = None, *, only: Names = ()) -> Told:
    """Show a player the dice and result of log entry `number`, or of the last roll that their character was in.

    If their characters took part, they see just those rolls. `only` narrows it to some wearers or observers.
    Whoever is not theirs is named by persona.
    """
    player = find_player(state, player)
    wanted = {one.id for one in state.cast.gather(only)} if only else None
    for past in map(read_entry, state.log.newest_first()) if number is None else [entry(state, number)]:
        rolls = [] if past.undone else [roll for roll in past.report.parts() if not wanted or wanted & _ids(roll)]
        own = [roll for roll in rolls if any(disclosure.plays(state, player, one) for one in _ids(roll))]
        if own or (rolls and number is not None):
            state.facts.touch(("entry", past.number))
            text = disclosure.revealed(state, player, own or rolls)
            return Told(summary=f"Revealed #{past.number} to {player}.", player=player, text=text)
    if number is None:
        raise Refusal(f"No character of {player}'s has been in such a roll. Give the roll's number from the log.")
    raise Refusal(f"#{number} holds no such roll, or is undone. Find a don, meet or follow-up in the log.")


def heard(state: State, player: str, first: int, last: int) -> list[Message]:
    """Those of a player's notices that a run of entries sent. Like `view`, it is safe to show them."""
    player = find_player(state, player)
    sent = state.notices.numbers(player, first, min(last, state.entry))
    return [notice for notice in view(state.notices, player).notices if notice.number in sent]


def players(state: State) -> list[str]:
    """Those who have a character, and those who once were sent something."""
    told = [json.decode(body, type=Notice).player for body in state.notices.first_to_each()]
    return list({fold(player): player for player in state.cast.players() + told}.values())


def find_player(state: State, name: str) -> str:
    known = {fold(player): player for player in players(state)}
    if fold(name) in known:
        return known[fold(name)]
    if (character := state.cast.find(name)) and character.player:
        raise Refusal(f"{character.name} is a character. Name their player, {character.player}.")
    raise unknown("player", name, known.values(), "Give a character a player first: set NAME --player PLAYER.")


def _ids(roll: Disguised | Faced) -> set[int]:
    return {roll.wearer_id, roll.observer_id} if isinstance(roll, Faced) else {roll.wearer_id}
