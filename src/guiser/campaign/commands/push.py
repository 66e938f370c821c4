"""Pushing a failed roll."""

from typing import ClassVar, Self

from msgspec.structs import replace

from guiser.campaign.declarations import Rolling, command
from guiser.campaign.declarations.arguments import Dice, Wearer
from guiser.campaign.meeting import party
from guiser.campaign.meeting.headline import verdict_line
from guiser.campaign.meeting.pairings import Speaker
from guiser.campaign.meeting.push import carry_over, pushed_line
from guiser.campaign.meeting.walk import Walk
from guiser.campaign.model.modifiers import still_there
from guiser.campaign.model.pending import PartyRoll
from guiser.campaign.model.state import State
from guiser.campaign.reports import Met
from guiser.campaign.rumours.effects import take_back
from guiser.errors import Hint, Refusal
from guiser.text import listed


@command(
    "push",
    "Play",
    "push Dirk",
    rolls=True,
    in_chat=True,
    suits=lambda info: info.push,
    known_as="reroll, retry, pushed roll",
)
def push(state: State, wearer: Wearer, *, dice: Dice = None) -> "Push":
    """Try a failed roll once more, in a game that allows it.

    It is made against those who saw through at the wearer's last meeting.
    """
    state.use_dice(dice)
    return Push(wearers=state.find.wearers(wearer))


class Push(Rolling[Met], frozen=True, kw_only=True):
    wearers: tuple[int, ...]

    command: ClassVar = "push"
    noun: ClassVar = "push"

    def by(self) -> tuple[int, ...]:
        return self.wearers

    def with_those_left(self, state: State) -> Self:
        wearers, _ = still_there(state, self.wearers, ())
        return replace(self, wearers=wearers)

    def apply(self, state: State) -> Met:
        wearers = state.as_met(self.wearers).cast.each_of(self.wearers)
        walks = []
        parties: list[tuple[PartyRoll, Walk]] = []
        for wearer in wearers:
            pairings = pushed_line(state, wearer)
            if not pairings:
                continue
            faces = state.layers.faces(pairing.observer.id for pairing in pairings)
            walk = Walk(state, wearer, pairings, faces)
            walk.run(list(map(Speaker, pairings)))
            walks.append(walk)
            roll = state.pushes.get(wearer.id, state.clock.now)
            if roll and roll.party:
                parties.append((roll.party, walk))
            state.pushes.put(wearer.id, None)
        if not walks:
            raise Refusal(
                f"There is no roll for {listed(wearer.name for wearer in wearers)} to push. Only a failure at "
                "their last meeting can be pushed, once and at once, in a game that allows it. A meeting can check "
                "again.",
                hints=[Hint("meet", {"wearer": state.names.joined(self.wearers), "observers": "", "again": True})],
            )
        how, others = carry_over(state, parties)
        walks += others
        report = party.report_of(walks)
        report.summary = f"Pushed: {how}{verdict_line(party.opinions(walks))}"
        report.shared_by_party = bool(parties)
        report.notes = [note for walk in walks for note in walk.notes] + take_back(state)
        return report
