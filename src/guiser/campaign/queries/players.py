"""The players: who they are, what each knows, and what is waiting on them or for them."""

from typing import Any

from msgspec import Struct

from guiser import player as their_side
from guiser.campaign.commands.offer import described, roll_in
from guiser.campaign.commands.study import seeming
from guiser.campaign.declarations import query
from guiser.campaign.declarations.arguments import Player
from guiser.campaign.disclosure.clues import waiting_clues
from guiser.campaign.model.pending import Offering
from guiser.campaign.model.state import State
from guiser.player import Message, View


class Offered(Struct):
    player: str
    number: int
    summary: str
    command: str
    arguments: dict[str, Any]
    open: bool = False  # they roll their own dice


class Ask(Struct):
    player: str
    character: str
    persona: str
    note: str


class Clue(Struct):
    """Drafted, and not sent."""

    player: str
    wearer: str
    text: str


class Wish(Struct):
    """A player asks for their character to study someone."""

    player: str
    character: str
    whom: str  # in their own words
    fitting: list[str]  # those who appear under a name that is in those words


class Pending(Struct):
    asks: list[Ask]
    offers: list[Offered]
    clues: list[Clue] = []
    studies: list[Wish] = []


@query("players")
def players(state: State) -> list[str]:
    """Everyone at the table, in the order that they joined it."""
    return list(state.players.seated().values())


@query(
    "view",
    "The record",
    "view Sam",
    button="A player's view",
    known_as="phone, player sees, spoilers",
    manual="reference#what-players-see",
)
def view(state: State, name: Player) -> View:
    """Show exactly what a player may see."""
    return their_side.view(state.notices, state.names.of(state.find.viewer(name)))


@query("heard")
def heard(state: State, player: str, first: int, last: int) -> list[Message]:
    """Those of a player's notices that a run of entries sent. Like `view`, it is safe to show them."""
    sent = state.notices.numbers(state.find.viewer(player), first, min(last, state.entry))
    return [notice for notice in view.function(state, player).notices if notice.number in sent]


@query("pending")
def pending(state: State) -> Pending:
    """What players have asked for, the blind rolls that they have yet to make, and the clues drafted for them."""
    asks = [
        Ask(state.names.of(asked.player), state.names.of(character), asked.persona, asked.note)
        for character, asked in state.asks.latest(state.players.of_each()).items()
    ]
    offers = [
        _offered(state, player, number, offering)
        for player in state.players.seated()
        for number, offering in state.offers.to(player).items()
    ]
    name = state.names.of
    clues = [Clue(name(player), name(wearer), text) for (player, wearer), text in waiting_clues(state).items()]
    studies = [
        Wish(name(asked.player), name(character), asked.whom, list(map(name, seeming(state, character, asked.whom))))
        for character, asked in state.studies.latest(state.players.of_each()).items()
    ]
    return Pending(asks, offers, clues, studies)


def _offered(state: State, player: int, number: int, offering: Offering) -> Offered:
    roll = roll_in(offering).with_those_left(state).as_of(state)
    summary = described(state, roll)
    return Offered(state.names.of(player), number, summary, roll.command, roll.arguments(state), bool(offering.caller))
