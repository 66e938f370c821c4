"""Taking characters out of the cast, or a player from the table."""

from typing import Annotated, ClassVar

from guiser.campaign.commands.offer import offers_to
from guiser.campaign.commands.roles import hand_over
from guiser.campaign.declarations import Arg, Order, Rolling, command
from guiser.campaign.disclosure import notices
from guiser.campaign.model.state import State
from guiser.campaign.reports import Done, Report
from guiser.campaign.rumours.effects import stop_from
from guiser.text import listed


@command(
    "remove",
    "The cast",
    'remove "Guard 20"',
    "remove gate",
    "remove Sam --player",
    known_as="delete, kill, dead, leave",
)
def remove(
    state: State,
    name: Annotated[str, Arg("A character, a group or a player.", suggests="cast or players")],
    *,
    player: Annotated[bool, Arg("It is the player of that name, not the character.", "--player")] = False,
) -> "Remove":
    """Take out a character, everyone in a group, or a player.

    Their history stays in the log. A player's characters become the GM's, and their link stops working.
    """
    return Remove(who=state.find.who_or_player(name, player=player))


class Remove(Order[Done], frozen=True, kw_only=True):
    who: int

    reseats: ClassVar = True

    def apply(self, state: State) -> Done:
        if state.names.kind(self.who) == "player":
            return self._unseat(state)
        members = state.cast.some(self.who)
        unsent = stop_from(state, {member.id for member in members})
        for member in members:
            hand_over(state, member, None)
            for layer in state.layers.of(member.id):
                state.layers.change(member.id, layer, None)
            state.cast.drop(member)
        # Withdrawing such a roll unasked would tell the player that something had happened out of their sight.
        looking = state.at(state.entry)  # the offers are no reason to refuse an undo
        state.offers.glance()
        notes = [
            f"{name}'s blind roll (offer {number}) can no longer be made. Withdraw it when it suits the story."
            for player, name in state.players.seated().items()
            for number, roll in offers_to(looking, player).items()
            if _has_its_people(state.at(state.entry - 1), roll) and not _has_its_people(looking, roll)
        ]
        return Done(summary=f"Removed {listed(member.name for member in members)}.", notes=[*unsent, *notes])

    def _unseat(self, state: State) -> Done:
        state.players.require(self.who)
        characters = state.cast.get_each(state.players.characters(self.who))
        for character in characters:
            hand_over(state, character, None)
        for number in state.offers.to(self.who):
            notices.withdraw_offer(state, self.who, number)
        state.players.depart(self.who)
        notes = [f"The GM now plays {listed(character.name for character in characters)}."] if characters else []
        return Done(summary=f"Removed the player {state.names.of(self.who)}.", notes=notes)


def _has_its_people(state: State, roll: Rolling[Report]) -> bool:
    roll = roll.with_those_left(state)
    return all(map(state.as_met(roll.in_person()).cast.whoever, roll.involved()))
