"""Holding a meeting from the log again."""

from typing import Annotated, Any, ClassVar, Self

from msgspec.structs import replace

from guiser.campaign.commands.meet import Meet
from guiser.campaign.declarations import Arg, Order, command
from guiser.campaign.declarations.arguments import Dice, game
from guiser.campaign.history.log import order_of
from guiser.campaign.history.old_entries import order_for, persona_of
from guiser.campaign.meeting.lineup import with_those_left
from guiser.campaign.model.beliefs import Subject
from guiser.campaign.model.meetings import Meeting
from guiser.campaign.model.modifiers import taken_from, with_mods
from guiser.campaign.model.newcomers import find_observers
from guiser.campaign.model.state import State
from guiser.campaign.reports import Checked, Met, Report, read_entry
from guiser.errors import Hint, Refusal, blame
from guiser.rules import Belief
from guiser.rules.beliefs import WAS_SUSPICIOUS
from guiser.store.log import Row
from guiser.text import Names, quote


@command(
    "recheck",
    "Play",
    "recheck 5",
    'recheck 5 --only "Guard 2"',
    rolls=True,
    in_chat=True,
    button="Check again",
    known_as="reroll, again, retry, second look",
    manual="reference#checking-again",
)
def recheck(
    state: State,
    number: Annotated[int, Arg("The meeting's entry in the log.")],
    *,
    wearer: Annotated[str | None, Arg("Only these of the party.", "--wearer", "NAME", "cast")] = None,
    only: Annotated[Names, Arg("Only these observers.", "--only", "NAME", "observers")] = (),
    system: Annotated[str | None, game("Only this layer.")] = None,
    dice: Dice = None,
) -> "Recheck":
    """Check a past meeting again, as it was held but with new dice.

    It is between the same people, whatever they are called now, and is refused if the persona has since changed.
    Amending that meeting reaches this one too.
    """
    state.use_dice(dice)
    meeting, _ = Recheck(entry=number).traced(state)
    if state.entries.row(number).dropped:
        raise Refusal(f"#{number} was dropped, so there is nothing to repeat. Set up a new meeting.", "number")
    wearers = () if wearer is None else state.find.wearers(wearer)
    with blame("only"):
        observers = find_observers(state, only, meeting.system) if only else ()
    return Recheck(entry=number, wearers=wearers, only=observers, layer=system and state.books.get(system).info.id)


class Recheck(Order[Met], frozen=True, kw_only=True):
    """It holds only how it differs from the meeting, so that it follows any amendment of that."""

    entry: int
    wearers: tuple[int, ...] = ()  # the only ones
    only: tuple[int, ...] = ()  # the only observers
    layer: str | None = None
    # The rest come of amending the repeat itself.
    mods: tuple[str, ...] = ()
    observer_mods: tuple[str, ...] = ()
    without: tuple[str, ...] = ()
    as_one: bool | None = None
    crowd: bool | None = None

    amendable: ClassVar = ("mods", "observer_mods")

    def inherited(self, state: State) -> dict[str, tuple[str, ...]]:
        return replace(self, mods=(), observer_mods=()).as_of(state).editable()

    def leaving_out(self, inherited: tuple[str, ...]) -> Self:
        return replace(self, without=(*self.without, *inherited))

    def spare_dice(self, report: Any) -> tuple[str, tuple[Hint, ...]]:
        return "No check here needs one. Leave the dice out, or amend the disguise to change its roll.", ()

    def traced(self, state: State) -> tuple[Meeting, "list[Recheck]"]:
        """It may repeat a repeat. This is the first meeting, and each repeat from there to this one."""
        repeats = [self]
        while isinstance(made := _made(state.entries.peek(repeats[-1].entry)), Recheck):
            repeats.append(made)
        return _meeting(state, state.entries.row(repeats[-1].entry)), repeats[::-1]

    def as_of(self, state: State) -> Meet:
        return self._held_again(state)[0]

    def _held_again(self, state: State) -> tuple[Meet, State]:
        """With the view to hold it in, where each group has the members that it had at the first meeting."""
        meeting, repeats = self.traced(state)
        state = state.with_groups_as_at(repeats[0].entry)
        for repeat in repeats:
            meeting = repeat._repeating(state, meeting)
        return Meet(meeting=with_those_left(state, meeting)), state

    def _repeating(self, state: State, meeting: Meeting) -> Meeting:
        suspicious = meeting.suspicious | _suspicious_at(state, self.entry, meeting)
        if self.wearers:
            meeting = replace(meeting, wearers=self.wearers, lead=None, together=False)
        if self.only:
            meeting = replace(meeting, observers=self.only, without=())
        state = state.as_met(meeting.in_person)
        return replace(
            meeting,
            layer=self.layer or meeting.layer,
            mods=with_mods(self._left_of(state, meeting.mods, meeting.wearers), self.mods),
            observer_mods=with_mods(self._left_of(state, meeting.observer_mods, meeting.observers), self.observer_mods),
            as_one=meeting.as_one if self.as_one is None else self.as_one,
            crowd=meeting.crowd if self.crowd is None else self.crowd,
            suspicious=suspicious,
            again=True,
            spares_the_sure=False,
        )

    def _left_of(self, state: State, mods: tuple[str, ...], side: tuple[int, ...]) -> tuple[str, ...]:
        here = [member.id for who in side for member in state.cast.whoever(who)]
        return taken_from(state, mods, self.without, here)

    def apply(self, state: State) -> Met:
        meet, state = self._held_again(state)
        meeting = meet.meeting
        wearers = {member.id for member in state.as_met(meeting.in_person).cast.each_of(meeting.wearers)}
        pairs = _met(state.entries.row(self.entry)).pairs()
        outermost = {(check.wearer_id, check.system): check for check in reversed(pairs)}
        for check in reversed(outermost.values()):
            if check.wearer_id in wearers and meeting.layer in (None, check.system) and not meeting.placed_as:
                _refuse_another_persona(state, check, self.entry)
        return meet.apply(state)


def _made(row: Row) -> Order[Report] | None:
    order = order_of(row)
    return order and order.made()


def _met(row: Row) -> Met:
    report = read_entry(row).report
    if not (isinstance(report, Met) and (report.pairs() or report.wanted)):
        raise _no_meeting(row)
    return report


def _no_meeting(row: Row) -> Refusal:
    return Refusal(f"#{row.number} is not a meeting. Find one in the log.", "number")


def _meeting(state: State, row: Row) -> Meeting:
    _met(row)
    roll = order_for(state, row).as_of(state.at(row.number))
    if not isinstance(roll, Meet):
        raise _no_meeting(row)
    return roll.meeting


def _suspicious_at(state: State, number: int, meeting: Meeting) -> frozenset[tuple[int, int]]:
    """Each wearer and observer of whom the second came to that meeting suspecting the first."""
    row = state.entries.row(number)
    if not row.stands:
        return frozenset()
    before = state.at(number - 1)
    pairs = _met(row).pairs()
    # Word may have reached them during a scene's own wait.
    found = {(check.wearer_id, check.observer_id) for check in pairs if check.reason == WAS_SUSPICIOUS}
    cast = state.at(number).as_met(meeting.in_person).cast
    present = [member.id for observer in meeting.observers for member in cast.whoever(observer)]
    for about in {Subject(check.wearer_id, persona_of(state, check, number), check.system) for check in pairs}:
        memories = before.beliefs.peek_each(about, present)
        found |= {(about.wearer, who) for who, memory in memories.items() if memory.belief is Belief.SUSPICIOUS}
    return frozenset(found)


def _refuse_another_persona(state: State, check: Checked, number: int) -> None:
    layer = state.layers.in_game(check.wearer_id, state.books.get(check.system))
    if layer is None or layer.persona != persona_of(state, check, number):
        name = state.names.of(check.wearer_id)
        message = f"{name} is no longer disguised as {quote(check.persona)}, as at #{number}. Set up a new meeting."
        raise Refusal(message, "number", [Hint("meet", {"wearer": name, "observers": ""})])
