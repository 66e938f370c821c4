"""Acting the part: a lie, or another skill, under cover of a disguise."""

from collections.abc import Collection
from typing import Annotated, Any, ClassVar, Self

from msgspec import Struct
from msgspec.structs import replace

from guiser.campaign.declarations import Arg, Rolling, command
from guiser.campaign.declarations.arguments import Dice, FollowUpMods, NewWearer, Observer, ObserverMods, StoodIn
from guiser.campaign.meeting import lies
from guiser.campaign.meeting.lies import Approach
from guiser.campaign.meeting.lineup import refuse_crowd
from guiser.campaign.meeting.totals import play_check
from guiser.campaign.meeting.walk import named_pair
from guiser.campaign.model.beliefs import subject
from guiser.campaign.model.cast import Character
from guiser.campaign.model.layers import Layer
from guiser.campaign.model.modifiers import still_there, with_ids, with_names
from guiser.campaign.model.newcomers import find_observer, find_wearers
from guiser.campaign.model.state import State
from guiser.campaign.remarks import WHO, Remark
from guiser.campaign.reports import FollowedUp, Tried
from guiser.dice import Cup, Die, Purpose
from guiser.errors import MissingStat
from guiser.rules import Belief, Lie
from guiser.rules import FollowUp as Outcome
from guiser.rules.beliefs import DETECTED, TAKEN_IN, Look, revised
from guiser.rules.sides import terms_for
from guiser.text import listed


@command(
    "follow-up",
    "Play",
    "lie Vex Guard",
    "lie Dirk Baron --skill con-artist",
    rolls=True,
    in_chat=True,
    lifted="attempts",
    called="lie",
    button="Lie",
    suits=lambda info: info.follows_up,
    known_as="bluff, deceive, deception, persuade, fast talk, con",
    manual="playing#lying",
    everyday=True,
)
def follow_up(
    state: State,
    wearer: NewWearer,
    observer: Observer,
    skill: Annotated[
        str | None,
        Arg(
            "The wearer's skill; by default the game's for a lie.",
            "--skill",
            "STAT",
            "skills",
            on_screen="",
            usual=True,
        ),
    ] = None,
    *,
    mods: FollowUpMods = (),
    observer_mods: ObserverMods = (),
    dice: Dice = None,
    stood_in: StoodIn = (),
) -> "FollowUp":
    """Tell a lie, or use another skill, under cover of the disguise.

    In most games a failure makes an observer who was taken in suspicious, so they check again at the next meeting.
    """
    state.use_dice(dice)
    wearers = find_wearers(state, wearer)
    listener = find_observer(state, observer)
    return FollowUp(
        wearers=wearers,
        observer=listener,
        mods=with_ids(state, mods, "mods"),
        observer_mods=with_ids(state, observer_mods, "observer_mods"),
        skill=lies.read_skill(skill),
        stood_in=state.find.any_of(stood_in, "stood_in"),
    )


class _Exchange(Struct):
    """One wearer and one listener, before any die."""

    wearer: Character
    listener: Character
    layer: Layer
    approach: Approach
    against: Lie | int  # the number is what carries over, in a game that rolls its own follow-up


class FollowUp(Rolling[FollowedUp], frozen=True, kw_only=True):
    wearers: tuple[int, ...]
    observer: int
    skill: str
    mods: tuple[str, ...] = ()
    observer_mods: tuple[str, ...] = ()
    stood_in: tuple[int, ...] = ()  # named characters whose impostor comes instead

    command: ClassVar = "follow_up"
    noun: ClassVar = "lie"
    amendable: ClassVar = ("mods", "observer_mods")

    def by(self) -> tuple[int, ...]:
        return self.wearers

    def before(self) -> tuple[int, ...]:
        return (self.observer,)

    def in_person(self) -> Collection[int]:
        return frozenset(self.involved()).difference(self.stood_in)

    def with_those_left(self, state: State) -> Self:
        state = state.as_met(self.in_person())
        wearers, mods = still_there(state, self.wearers, self.mods)
        _, observer_mods = still_there(state, self.before(), self.observer_mods)
        return replace(self, wearers=wearers, mods=mods, observer_mods=observer_mods)

    def arguments(self, state: State) -> dict[str, Any]:
        return super().arguments(state) | {
            "observer": state.names.of(self.observer),
            "skill": self.skill or None,
            "mods": with_names(state, self.mods),
            "observer_mods": with_names(state, self.observer_mods),
        }

    def apply(self, state: State) -> FollowedUp:
        state = state.as_met(self.in_person())
        wearers = state.cast.each_of(self.wearers)
        observers = state.cast.some(self.observer)
        refuse_crowd(wearers, observers)
        lies.refuse_misgiven(state, self.mods, self.observer_mods, wearers, observers)
        # Every refusal comes before the first die, so that nobody rolls at the table for nothing.
        exchanges = [exchange for wearer in wearers for exchange in self._line_up(state, wearer, observers)]
        conversation = _Conversation(state, state.layers.faces(observer.id for observer in observers))
        attempts = [conversation.hear(exchange) for exchange in exchanges]
        summary = f"{listed(wearer.name for wearer in wearers)}'s {attempts[0].skill} {_result(attempts)}."
        worked = all(attempt.worked for attempt in attempts)
        return FollowedUp(summary=summary, worked=worked, attempts=attempts, notes=_reminders(state, exchanges))

    def _line_up(self, state: State, wearer: Character, observers: list[Character]) -> list[_Exchange]:
        layers = lies.covers(state, wearer)
        if not layers:
            raise lies.uncovered(state, wearer)
        approach = lies.read_approach(
            state, state.books.get(layers[0].system), wearer, self.skill, self.mods, self.observer_mods
        )

        def against(listener: Character, layer: Layer) -> Lie | int:
            if approach.game.info.follow_up:
                wearer.stat(approach.skill)
                return lies.carried(state, wearer, layer, listener)
            return approach.lie(wearer, listener, may_call=state.cup.has_totals)

        exchanges = []
        try:
            for listener in observers:
                if listener.id != wearer.id:
                    layer = lies.seen_by(state, listener, layers)
                    exchanges.append(_Exchange(wearer, listener, layer, approach, against(listener, layer)))
        except MissingStat as missing:
            raise lies.with_a_suggestion(missing, wearer) from None
        return exchanges


class _Conversation:
    """The rolls of one follow-up, and the suspicion that they leave."""

    def __init__(self, state: State, faces: dict[int, str]) -> None:
        self._state = state
        self._faces = faces
        self._shared: dict[int, dict[Die, int]] = {}  # by wearer

    def hear(self, exchange: _Exchange) -> Tried:
        first_roll = len(self._state.cup.rolls)
        if isinstance(exchange.against, Lie):
            tried = self._lie(exchange, exchange.against)
        else:
            tried = self._carry_over(exchange, exchange.against)
        return replace(tried, rolls=self._state.cup.rolls[first_roll:])

    def _carry_over(self, exchange: _Exchange, carry: int) -> Tried:
        approach = exchange.approach
        dice = _InTurn(
            self._state.cup, Purpose("wearer", exchange.wearer.id, exchange.listener.id, exchange.layer.system)
        )
        outcome = approach.game.follow_up(
            dice, exchange.wearer, exchange.listener, approach.skill, approach.scene.mods, carry
        )
        return self._tried(exchange, outcome)

    def _lie(self, exchange: _Exchange, lie: Lie) -> Tried:
        shared = self._shared.setdefault(exchange.wearer.id, {})
        result = play_check(self._state.cup, lie, exchange.wearer, exchange.listener, exchange.layer.system, shared)
        account = exchange.approach.game.explain(lie.wearer, lie.observer, exchange.layer.state, lie.check, result)
        outcome = Outcome(
            worked=result.verdict.belief in TAKEN_IN,
            summary=account.summary,
            details=account.details,
            wearer_terms=terms_for(lie.wearer, result.wearer),
            observer_terms=terms_for(lie.observer, result.observer),
        )
        aroused = not outcome.worked and self._arouse(exchange)
        return replace(self._tried(exchange, outcome), observer_total=account.observer_total, aroused=aroused)

    def _arouse(self, exchange: _Exchange) -> bool:
        """Whether they become suspicious. A lie is no look at the face, so the look that they have had stays."""
        about = subject(exchange.wearer.id, exchange.layer)
        memory = self._state.beliefs.get(about, exchange.listener.id)
        if memory and memory.belief not in TAKEN_IN:
            return False
        no_look = Look(exchange.layer.donned, 0, frozenset(), self._state.clock.now, assumed=True)
        look = memory.look if memory else no_look
        self._state.beliefs.put(about, exchange.listener.id, revised(memory, Belief.SUSPICIOUS, look))
        return True

    def _tried(self, exchange: _Exchange, outcome: Outcome) -> Tried:
        persona = self._state.personas.name(exchange.layer.persona)
        return Tried(
            **named_pair(exchange.wearer, exchange.listener, exchange.layer, persona, self._faces),
            skill=exchange.approach.skill,
            worked=outcome.worked,
            summary=outcome.summary,
            details=outcome.details,
            wearer_terms=outcome.wearer_terms,
            observer_terms=outcome.observer_terms,
        )


class _InTurn:
    """A follow-up's first roll is the wearer's, and any after it are the observer's."""

    def __init__(self, cup: Cup, purpose: Purpose) -> None:
        self._cup = cup
        self._purpose = purpose

    def roll(self, die: Die, who: str) -> int:
        value = self._cup.roll(die, who, self._purpose)
        self._purpose = self._purpose._replace(role="observer")
        return value


def _result(attempts: list[Tried]) -> str:
    failed = dict.fromkeys(attempt.observer for attempt in attempts if not attempt.worked)
    if not failed:
        return f"works on {listed(dict.fromkeys(attempt.observer for attempt in attempts))}"
    wary = dict.fromkeys(attempt.observer for attempt in attempts if attempt.aroused)
    if not wary:
        return f"fails on {listed(failed)}"
    who = ", who" if wary == failed else f". {listed(wary)}"
    return f"fails on {listed(failed)}{who} {'is' if len(wary) == 1 else 'are'} now suspicious"


def _reminders(state: State, exchanges: list[_Exchange]) -> list[str]:
    """A lie that works says nothing of the face, which a GM could take it to."""
    unmet: dict[str, list[str]] = {}
    knowing: dict[str, list[str]] = {}
    for exchange in exchanges:
        if isinstance(exchange.against, Lie) and not state.is_mask(exchange.layer):
            wearer = exchange.wearer
            listener = exchange.listener
            memory = state.beliefs.peek_each(subject(wearer.id, exchange.layer), [listener.id]).get(listener.id)
            if memory is None:
                unmet.setdefault(wearer.name, []).append(listener.name)
            elif memory.belief in DETECTED:
                knowing.setdefault(wearer.name, []).append(listener.name)
    notes: list[str] = []
    for name, listeners in unmet.items():
        checked = f"not yet been checked by {listed(listeners)}."
        notes.append(Remark(name, f"{WHO}'s disguise has {checked}", f"The disguises of {WHO} have {checked}"))
    for name, listeners in knowing.items():
        notes.append(Remark(name, f"{listed(listeners)} had already seen through {WHO}", ending=", and that stands."))
    return notes
