"""Preparing a meeting: who is there, and who checks which layer. Nothing here rolls, so play and odds share it."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from guiser import limits
from guiser.campaign.meeting.circumstances import Circumstances, Worn, circumstances, refuse_shared_payment
from guiser.campaign.meeting.pairings import (
    Danger,
    NoDisguise,
    Pairing,
    Speaker,
    apart_from,
    as_one,
    for_placing,
    in_order,
    spoken_for,
)
from guiser.campaign.meeting.recognition import wanted
from guiser.campaign.model.cast import Character
from guiser.campaign.model.layers import Layer
from guiser.campaign.model.meetings import Meeting
from guiser.campaign.model.modifiers import among, holder_of, still_there, with_ids
from guiser.campaign.model.state import State
from guiser.errors import Hint, MissingStat, Refusal, blame, with_argument
from guiser.rules.beliefs import Again
from guiser.rules.info import Info
from guiser.text import Names, listed, quote, unknown

Dress = Callable[[list[Character], list[Character]], Worn]  # from the wearers and the observers
AnyMeeting = TypeVar("AnyMeeting", bound=Meeting)


class NothingToCheck(NoDisguise):
    """Nobody at the meeting has a check to make, and nobody is wanted."""


class Line(Struct, eq=False):
    """One wearer, and the observers before them."""

    wearer: Character
    worn: Sequence[Layer]
    layers: Sequence[Layer]  # those of them that are checked
    given: Circumstances
    pairings: list[Pairing]


class Lineup(Struct):
    """A meeting that is ready for its dice."""

    meeting: Meeting
    squads: list[list[Character]]  # the observers, as they were named
    present: list[Character]  # the same, one by one
    lines: list[Line]

    @property
    def lead(self) -> Line | None:
        return next((line for line in self.lines if line.wearer.id == self.meeting.lead), None)

    def own_checks(self, line: Line) -> list[Pairing]:
        """Those of a wearer's pairings that no spokesman answers for."""
        lead = self.lead
        if lead is None or lead is line:
            return line.pairings
        return apart_from(line.pairings, spoken_for(line.pairings, lead.pairings))

    def speakers(self, pairings: list[Pairing], danger: Danger) -> list[Speaker]:
        """Who checks, of those before one wearer: everyone, or each group's sharpest."""
        return as_one(pairings, self.squads, danger) if self.meeting.checks_as_one else list(map(Speaker, pairings))


def find_meeting(
    state: State,
    wearers: tuple[int, ...],
    observers: tuple[int, ...],
    *,
    mods: Names = (),
    observer_mods: Names = (),
    using: str | None = None,
    placed_as: str | None = None,
    lead: str | None = None,
    system: str | None = None,
    stood_in: Names = (),
    **switches: bool,
) -> Meeting:
    """The meeting that was typed. Who is in it is found first, since a modifier may name someone new."""
    with blame("lead"):
        spokesman = None if lead is None else state.find.one(lead)
    meeting = Meeting(
        wearers=wearers,
        observers=observers,
        mods=with_ids(state, mods, "mods", using),
        observer_mods=with_ids(state, observer_mods, "observer_mods"),
        lead=spokesman,
        stood_in=state.find.any_of(stood_in, "stood_in"),
        placed_as=find_persona(state, placed_as),
        system=system and state.books.get(system).info.id,
    )
    return replace(meeting, **switches)


@blame("placed_as")
def find_persona(state: State, typed: str | None) -> int | None:
    persona = None if typed is None else state.find.persona(typed)
    if typed is not None and persona is None:
        raise unknown("persona", typed, state.find.personas().values(), "Name one that they have worn.")
    return persona


def as_attended(state: State, meeting: AnyMeeting) -> tuple[State, AnyMeeting]:
    """With impostors in the place of those who are away: the view to find its people in, and the meeting itself."""
    view = state.as_met(meeting.in_person)
    if view is state:
        return state, meeting

    def there(who: int) -> int:
        return who if view.cast.is_group(who) else view.cast.standing_for(who)[0]

    observers = tuple(map(there, meeting.observers))
    view = state.as_met({*meeting.in_person, *observers})
    return view, replace(meeting, observers=observers, lead=meeting.lead and there(meeting.lead))


def singles_anyone_out(meeting: Meeting) -> bool:
    """As its spokesman, or with a modifier of their own."""
    return bool(meeting.lead) or any(map(holder_of, (*meeting.mods, *meeting.observer_mods)))


def with_those_left(state: State, meeting: AnyMeeting) -> AnyMeeting:
    """A meeting that was written down earlier, as it can be held today."""
    state = state.as_met(meeting.in_person)
    whoever = state.cast.whoever
    wearers, mods = still_there(state, meeting.wearers, meeting.mods)
    observers, observer_mods = still_there(state, meeting.observers, meeting.observer_mods)
    if meeting.without:  # they may be all that is left of a group
        observer_mods = among(state, observer_mods, (one for squad in meeting.squads(whoever) for one in squad))
    lead_is_there = meeting.lead and any(one in whoever(who) for one in whoever(meeting.lead) for who in wearers)
    return replace(
        meeting,
        wearers=wearers,
        observers=observers,
        mods=mods,
        observer_mods=observer_mods,
        without=tuple(filter(whoever, meeting.without)),
        lead=meeting.lead if lead_is_there else None,
    )


def prepare(state: State, meeting: Meeting, dress: Dress | None = None, *, on_record: bool = True) -> Lineup:
    """Every refusal comes here, before the first die, so that nobody rolls at the table for nothing.

    Odds give `dress` where a disguise is still to be put on, and turn `on_record` off to ignore what is believed.
    """
    state, meeting = as_attended(state, meeting)
    wearers = state.cast.each_of(meeting.wearers)
    squads = squads_at(state, meeting, wearers, meeting.squads(state.cast.some))
    present = [observer for squad in squads for observer in squad]
    refuse_crowd(wearers, present, limits.CROWD if dress else limits.CHECKS)
    if meeting.placed_as:
        worn: Worn = {wearer.id: [latest_wearing(state, wearer, meeting.placed_as)] for wearer in wearers}
        meeting = replace(meeting, system=meeting.system or worn[wearers[0].id][0].system)
    else:
        worn = dress(wearers, present) if dress else {wearer.id: state.layers.exposed(wearer.id) for wearer in wearers}
    given = circumstances(state, meeting, wearers, worn, present)
    again = Again(frozenset(() if meeting.spares_the_sure else meeting.observers)) if meeting.again else None
    lines = []
    for wearer in wearers:
        layers = [layer for layer in worn[wearer.id] if layer.system == meeting.layer] or worn[wearer.id]
        if meeting.placed_as:
            pairings = for_placing(state, wearer, layers[0], present, given[wearer.id], again)
        else:
            pairings = in_order(state, wearer, layers, present, given[wearer.id], again, on_record=on_record)
        lines.append(Line(wearer, worn[wearer.id], layers, given[wearer.id], pairings))
    lineup = Lineup(meeting, squads, present, lines)
    _refuse_nothing_to_check(state, lineup)
    _refuse_unready_wearers(state, lineup)
    return lineup


def squads_at(
    state: State, meeting: Meeting, wearers: Sequence[Character], squads: list[list[Character]]
) -> list[list[Character]]:
    """The observers as this meeting has them check. It is refused if its options do not go together."""
    if meeting.lead and meeting.together:
        raise Refusal("A party has a spokesman or is checked together, not both. Choose one.", "lead")
    if meeting.placed_as and (meeting.lead or meeting.together):
        message = "Each wearer is placed by their own face. Leave out the spokesman and the group check."
        raise Refusal(message, "placed_as")
    refuse_outsider(state, meeting.lead, wearers)
    return [_averaged(state.books.get(meeting.system).info, squad) for squad in squads] if meeting.crowd else squads


def refuse_outsider(state: State, lead: int | None, wearers: Sequence[Character]) -> None:
    if lead and all(wearer.id != lead for wearer in wearers):
        names = [wearer.name for wearer in wearers]
        message = f"{state.names.of(lead)} is not in this party, and cannot speak for it. Choose {listed(names, 'or')}."
        raise Refusal(message, "lead", [with_argument("lead", name) for name in names[:3]])


def _averaged(info: Info, squad: list[Character]) -> list[Character]:
    """Each member with the group's average in place of their own stat. Whoever lacks it is left as they are."""
    if not info.crowd:
        message = f"{info.title} has no rule for a crowd's average. A group can check as one, through its sharpest."
        raise Refusal(message, "crowd", [with_argument("as_one", True)])
    names = info.crowd  # of one stat, in different editions
    scores = {member.id: member.stats[name] for name in reversed(names) for member in squad if name in member.stats}
    if not scores:
        return squad
    average = dict.fromkeys(names, sum(scores.values()) // len(scores))
    return [replace(member, stats=member.stats | average) if member.id in scores else member for member in squad]


def refuse_crowd(wearers: Sequence[Character], observers: Sequence[Character], limit: int = limits.CHECKS) -> None:
    if len(wearers) * len(observers) > limit:
        raise Refusal(
            f"{len(wearers):,} wearers before {len(observers):,} observers is past the limit of "
            f"{limit:,} checks at once. Name smaller groups."
        )
    if len(observers) == 1 and wearers == observers:
        raise Refusal(f"{wearers[0].name} cannot be their own observer. Name someone else.")


def latest_wearing(state: State, wearer: Character, persona: int) -> Layer:
    layer = state.layers.latest(wearer.id, persona)
    if layer is None:
        message = f"{wearer.name} has never worn {quote(state.personas.name(persona))}. See who has."
        raise Refusal(message, "placed_as", [Hint("wardrobe")])
    return replace(layer, burned=False, veil=None)


def _refuse_nothing_to_check(state: State, lineup: Lineup) -> None:
    """Someone in no disguise is simply present, so long as anyone has a check to make or someone is wanted."""
    if any(line.pairings or wanted(state, line.wearer, line.worn, lineup.present) for line in lineup.lines):
        return
    for line, observer in product(lineup.lines, lineup.present):
        if observer.id != line.wearer.id:
            raise NothingToCheck(line.wearer, observer)
    raise Refusal("Nobody is met. Name someone.", "observers")


def _refuse_unready_wearers(state: State, lineup: Lineup) -> None:
    """For a stat that a check of theirs reads, or a modifier that several would share. A follower needs neither."""
    rollers: dict[str, list[Character]] = {}  # by game
    for line in lineup.lines:
        checks = [pairing for pairing in lineup.own_checks(line) if pairing.encounter.reason]
        for pairing in checks:
            if pairing.encounter.wearer.lacks and not state.cup.has_totals:
                raise MissingStat(line.wearer.name, pairing.encounter.wearer.lacks[0])
        for system in dict.fromkeys(pairing.layer.system for pairing in checks):
            rollers.setdefault(system, []).append(line.wearer)
    for system, wearers in rollers.items():
        refuse_shared_payment(state, state.books.get(system), lineup.meeting.mods, wearers)
