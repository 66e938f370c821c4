"""What players may do: make a blind roll that the GM offers, and ask for a disguise."""

from collections.abc import Callable, Mapping
from typing import Any

from msgspec import Struct

from guiser import limits
from guiser.campaign import disclosure
from guiser.campaign.arguments import arguments_of, read_arguments
from guiser.campaign.commands import follow_up, meeting, push, wardrobe
from guiser.campaign.commands.telling import find_player
from guiser.campaign.reports import Done, Report
from guiser.campaign.state import State
from guiser.errors import Refusal
from guiser.player import view
from guiser.rules import STRANGER
from guiser.text import clean_name, each, fold, listed, quote, unknown

ROLLS: dict[str, Callable[..., Report]] = {
    "don": wardrobe.don,
    "meet": meeting.meet,
    "push": push.push,
    "follow_up": follow_up.follow_up,
}
_CALLED = {"don": "disguise", "meet": "check", "push": "push", "follow_up": "follow-up"}


class Offered(Struct):
    player: str
    number: int
    summary: str
    command: str
    arguments: dict[str, Any]


class Ask(Struct):
    player: str
    character: str
    persona: str
    note: str


class Pending(Struct):
    asks: list[Ask]
    offers: list[Offered]


def offer(state: State, player: str, command: str, arguments: Mapping[str, Any], *, note: str = "") -> Done:
    """Let a player make a `don`, `meet`, `push` or `follow_up` as one blind roll.

    They learn that a roll is made, and the `note`. The result is the GM's alone.
    """
    player, note = find_player(state, player), note and clean_name(note, "note")
    if command not in ROLLS:
        raise unknown("roll to offer", command, ROLLS)
    given = read_arguments(arguments, arguments_of(ROLLS[command]))
    if given.pop("dice"):
        raise Refusal("Guiser rolls a blind roll itself. Leave out the dice.", "dice")
    with state.tentative(keep=False) as rehearsal:  # a mistake must show now, not when the player presses
        ROLLS[command](rehearsal, **given)
    before = listed(each(given.get("observers") or given.get("observer") or ()))
    summary = f"{given['wearer']}'s {_CALLED[command]}" + (f" before {before}." if before else ".")
    number = disclosure.offered(state, player, note)
    state.facts.put(("offer", fold(player), number), Offered(player, number, summary, command, given))
    return Done(summary=f"Offered {player} a blind roll: {summary}")


def press(state: State, player: str, number: int) -> Report:
    """The offer is spent whatever happens, or the player would learn that something stood in its way."""
    offered = state.facts.get(("offer", fold(player), number), Offered)
    assert offered, "the player's view holds only open offers"
    state.facts.put(("offer", fold(player), number), None)
    disclosure.closed(state, offered.player, number, rolled=True)
    try:
        with state.tentative(keep=True) as live:
            report = ROLLS[offered.command](live, **offered.arguments)
    except Refusal as refusal:
        return Done(summary=f"{offered.player} pressed, but nothing could be rolled.", notes=[str(refusal)])
    report.notes.append(f"This was {offered.player}'s blind roll.")
    return report


def withdraw(state: State, player: str, number: int | None = None) -> Done:
    """Take back one blind roll that a player has not made yet, or all of them."""
    player = find_player(state, player)
    offers = [one for _, one in state.facts.scan(("offer", fold(player)), Offered) if number in (None, one.number)]
    if not offers:
        raise Refusal(f"{player} has no such blind roll waiting. Check which are (`status`).")
    for one in offers:
        state.facts.put(("offer", fold(player), one.number), None)
        disclosure.closed(state, player, one.number, rolled=False)
    return Done(summary=f"Withdrew {player}'s blind roll: {' '.join(one.summary for one in offers[:3])}")


def ask(state: State, player: str, character: str, persona: str, note: str) -> Done:
    """Every refusal here is decided from the player's own view, so a hidden name is just an unknown one."""
    seen = view(state.notices, player)
    persona, note = clean_name(persona, "persona"), note.strip() and clean_name(note, "note")
    if not (name := next((own for own in seen.characters if fold(own) == fold(character[: limits.NAME])), None)):
        raise Refusal(
            f"That is not a character of yours. You play: {listed(seen.characters) or 'nobody'}.", "character"
        )
    if name in seen.asked:
        raise Refusal(f"You have already asked for {name}. Wait for the GM's answer.")
    if fold(persona) != STRANGER and any(
        (on.character, fold(on.persona)) == (name, fold(persona)) for on in seen.wearing
    ):
        raise Refusal(f"{name} is already wearing that, and its roll stands. Ask for another persona.", "persona")
    wearer = state.cast.one(name)
    state.facts.put(("ask", wearer.id), Ask(player, name, persona, note))
    disclosure.asked(state, player, wearer, persona)
    return Done(
        summary=f"{player} asks to disguise {name} as {quote(persona)}.",
        notes=[f"{player} adds: {quote(note)}"] if note else [],
    )


def decline(state: State, wearer: str) -> Done:
    """Say no to the disguise that a player asked for. Putting one on says yes."""
    character = state.cast.one(wearer)
    if not (asked := state.facts.get(("ask", character.id), Ask)):
        raise Refusal(f"Nobody has asked for a disguise for {character.name}. Check what is waiting (`status`).")
    state.settle_ask(character)
    disclosure.declined(state, asked.player, character)
    return Done(summary=f"Said no to {character.name} as {quote(asked.persona)}.")


def pending(state: State) -> Pending:
    """What players have asked for, and the blind rolls that they have yet to make."""
    asks = [
        Ask(one.player, wearer.name, one.persona, one.note)
        for (character,), one in state.facts.scan(("ask",), Ask)
        if (wearer := state.cast.get(int(character)))
    ]
    return Pending(asks, [one for _, one in state.facts.scan(("offer",), Offered)])
