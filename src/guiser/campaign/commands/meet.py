"""A meeting: observers check a disguise, and their beliefs go on record."""

from collections import Counter
from collections.abc import Collection
from functools import partial
from typing import Annotated, Any, ClassVar, Self

from msgspec.structs import replace

from guiser import limits
from guiser.campaign.commands.doff import Doff
from guiser.campaign.commands.don import Don, dress_first
from guiser.campaign.declarations import Arg, Rolling, command
from guiser.campaign.declarations.arguments import (
    Artists,
    AsOne,
    Crowd,
    Dice,
    Lead,
    MeetMods,
    NewWearer,
    ObserverMods,
    Observers,
    Personas,
    PlacedAs,
    Prep,
    StoodIn,
    Together,
    Using,
    Without,
    game,
)
from guiser.campaign.disclosure.heard import planned_face
from guiser.campaign.meeting import party
from guiser.campaign.meeting.circumstances import refuse_shared_payment, unused
from guiser.campaign.meeting.dressing import Dressing, find_dressing, whose_persona, with_using
from guiser.campaign.meeting.headline import verdict_line
from guiser.campaign.meeting.lineup import Lineup, find_meeting, prepare, with_those_left
from guiser.campaign.meeting.pairings import Pairing
from guiser.campaign.meeting.prep import Faces
from guiser.campaign.meeting.push import open_push
from guiser.campaign.meeting.recognition import wanted, warnings
from guiser.campaign.meeting.reminders import passed_over, reminders, rolled_afresh, simply_present, standing_in
from guiser.campaign.meeting.walk import Placing, Walk
from guiser.campaign.model.meetings import Meeting
from guiser.campaign.model.modifiers import held_by, holder_of, plain, refuse_absent, with_names
from guiser.campaign.model.newcomers import find_observers, find_wearers
from guiser.campaign.model.plans import Place
from guiser.campaign.model.state import State
from guiser.campaign.remarks import WHO, Remark
from guiser.campaign.reports import Disguised, Met
from guiser.errors import Hint, Refusal, blame, with_argument
from guiser.rules import STRANGER
from guiser.rules.beliefs import DETECTED, Belief
from guiser.text import Names, each, listed, quote

LARGE_GROUP = 6  # from this many separate rolls on, checking as one is suggested


@command(
    "meet",
    "Play",
    "meet Dirk Baron gate --mod shadows",
    'meet Dirk Baron --as Nun --prep "+10 wimple"',
    "meet Dirk Baron --again --dice 15",
    "meet Dirk Barmaid:ordinary Doorman:alert,count=2",
    "meet Dirk gate --again --as-one",
    "meet crew Baron --again --lead Dirk",
    'meet Dirk,Ann gate --mod "Ann: shadows"',
    rolls=True,
    in_chat=True,
    known_as="roll, check, encounter, spot, perception, insight, bonus",
    manual="playing#meetings",
    everyday=True,
)
def meet(
    state: State,
    wearer: NewWearer,
    observers: Observers,
    *,
    persona: Personas = (),
    prep: Prep = (),
    without: Without = (),
    mods: MeetMods = (),
    observer_mods: ObserverMods = (),
    using: Using = None,
    placed_as: PlacedAs = None,
    dice: Dice = None,
    again: Annotated[bool, Arg("Check again, even where a result stands.", "--again")] = False,
    as_one: AsOne = False,
    crowd: Crowd = False,
    lead: Lead = None,
    together: Together = False,
    system: Annotated[str | None, game("The game of a new disguise, and of a bare number.")] = None,
    place: Annotated[Place | None, Arg("A plan's id and a scene's key, to count as played.", hidden=True)] = None,
    stood_in: StoodIn = (),
    artists: Artists = None,
) -> "Meet":
    """Walk a wearer or a party past observers.

    A result stands: meeting again rolls nothing, unless the observer is suspicious, gets a better look or is due
    another check. Someone who has seen through the disguise checks again only if they are named, and not through a
    group.

    Given a persona, anyone who is not wearing it puts it on first, and those dice come first. One undo takes back both.
    """
    state.use_dice(dice)
    wearers = find_wearers(state, wearer, system)
    notes = _near_misses(state, wearers, persona)
    place = state.plans.holding(place)
    face_of = partial(planned_face, state, place[0] if place else None)
    # Before any new observer is made up, so that whoever goes as a Guard is not the double of the Guard they meet.
    dressing = find_dressing(
        state, wearers, persona, face_of, prep=prep, without=without, artists=artists, system=system
    )
    _refuse_idle(state, wearers, dressing, {"prep": prep, "without": without})
    dressing, using = with_using(state, dressing, wearers, using)
    meeting = find_meeting(
        state,
        wearers,
        find_observers(state, observers, system),
        mods=mods,
        observer_mods=observer_mods,
        using=using,
        placed_as=placed_as,
        lead=lead,
        system=system,
        stood_in=stood_in,
        again=again,
        as_one=as_one,
        crowd=crowd,
        together=together,
    )
    if dressing and meeting.placed_as:
        raise Refusal("They are placed by a disguise that they have worn. Put on no new one.", "placed_as")
    return Meet(meeting=meeting, dressing=dressing, notes=notes, place=place)


def _near_misses(state: State, wearers: tuple[int, ...], persona: Names) -> tuple[str, ...]:
    typed = each(persona or ())[: limits.PARTY + 1]
    names = [whose_persona(state, state.cast.each_of(wearers), text)[1] for text in typed]
    return tuple(note for name in dict.fromkeys(names) for note in state.find.near_miss(name))


def _refuse_idle(state: State, wearers: tuple[int, ...], dressing: Dressing | None, typed: dict[str, Names]) -> None:
    """Only as it is typed: in a corrected past, or by the time of a press, they may be dressed already."""
    if dressing is None:
        for field in (field for field, mods in typed.items() if each(mods)):
            message = "That modifier is for a new disguise, and nobody puts one on. Name a persona, or leave it out."
            raise Refusal(message, field, [with_argument("persona")])
        return
    party = state.cast.each_of(wearers)
    for field, mods in dressing.idle(state, party).items():
        holder = holder_of(mods[0])
        whose = [holder] if holder else list(dressing.faces(state, party))
        raise Refusal(
            f"That persona is already on {listed(map(state.names.of, whose))}, so {quote(plain(mods[0]))} would do "
            "nothing. Leave it out, or put the disguise on afresh.",
            field,
            [Hint("don", {"wearer": state.names.joined(whose)})],
        )


class Meet(Rolling[Met], frozen=True, kw_only=True):
    meeting: Meeting
    dressing: Dressing | None = None
    place: Place | None = None  # the prepared scene that it plays

    command: ClassVar = "meet"
    noun: ClassVar = "check"

    def by(self) -> tuple[int, ...]:
        return self.meeting.wearers

    def before(self) -> tuple[int, ...]:
        return self.meeting.observers

    def in_person(self) -> Collection[int]:
        return self.meeting.in_person

    def with_those_left(self, state: State) -> Self:
        dressing = self.dressing and self.dressing.for_those_left(state, self.meeting.wearers)
        return replace(self, meeting=with_those_left(state, self.meeting), dressing=dressing)

    def editable(self) -> dict[str, Any]:
        own = {"mods": self.meeting.mods, "observer_mods": self.meeting.observer_mods}
        return own | ({"prep": self.dressing.prep} if self.dressing else {})

    def edited(self, changes: dict[str, Any]) -> Self:
        at_meeting = {field: mods for field, mods in changes.items() if field != "prep"}
        dressing = self.dressing and replace(self.dressing, prep=changes.get("prep", self.dressing.prep))
        return replace(self, meeting=replace(self.meeting, **at_meeting), dressing=dressing)

    def inherited(self, state: State) -> dict[str, tuple[str, ...]]:
        if not self.dressing:
            return {}
        party = [member for who in self.meeting.wearers for member in state.cast.whoever(who)]
        brought = [
            held_by(don.wearers[0], mod) if len(party) > 1 else mod
            for don in _dons(self.dressing, self.dressing.faces(state, party))
            for mod in don.inherited(state)["mods"]
        ]
        return {"prep": tuple(brought)}

    def leaving_out(self, inherited: tuple[str, ...]) -> Self:
        dressing = self.dressing and replace(self.dressing, without=(*self.dressing.without, *inherited))
        return replace(self, dressing=dressing)

    def arguments(self, state: State) -> dict[str, Any]:
        meeting = self.meeting
        return (
            super().arguments(state)
            | (_as_typed(state, self.dressing) if self.dressing else {})
            | {
                "observers": list(map(state.names.of, meeting.observers)),
                "mods": with_names(state, meeting.mods),
                "observer_mods": with_names(state, meeting.observer_mods),
                "again": meeting.again,
                "as_one": meeting.checks_as_one,
                "crowd": meeting.crowd,
                "lead": meeting.lead and state.names.of(meeting.lead),
                "together": meeting.together,
                "placed_as": meeting.placed_as and state.personas.name(meeting.placed_as),
                "system": meeting.system,
            }
        )

    def spare_dice(self, report: Met) -> tuple[str, tuple[Hint, ...]]:
        if report.checks and all(check.is_masked for check in report.checks):
            hard_look = with_argument("placed_as", report.checks[0].persona)
            return "Nobody checks an open mask. Leave the dice out, or ask who is behind it.", (hard_look,)
        if self.meeting.again or all(check.rolled for check in report.checks):
            return "No check here needs one. Leave the dice out, or amend the disguise to change its roll.", ()
        return "No check here needs one, unless you check again.", (with_argument("again", True),)

    def apply(self, state: State) -> Met:
        if self.place:
            state.plans.visit(self.place, state.entry)
        notes: list[str] = []
        dressed = self.dress(state, notes)
        report = self._hold(state)
        report.dressed = dressed
        report.notes = [*notes, *report.notes]
        return report

    def dress(self, state: State, notes: list[str]) -> list[Disguised]:
        """Who must is decided here and not in the parser, since a corrected past may leave someone dressed or not."""
        dressing = self.dressing
        if not dressing:
            return []
        everyone = state.cast.each_of(self.meeting.wearers)
        faces = dressing.to_put_on(state, everyone)
        refuse_absent(state, dressing.prep, everyone, "wearer", "prep")
        with blame("prep"):
            refuse_shared_payment(state, state.books.get(dressing.system), dressing.prep, state.cast.get_each(faces))
        for wearer, face in faces.items():
            dressing.prepared(state, wearer, face)  # a mistake in anyone's must show before the first die
        if covered := dressing.to_uncover(state, everyone):
            notes.append(Doff(wearers=tuple(covered), system=dressing.system).apply(state).summary)
        return dress_first(state, _dons(dressing, faces), notes)

    def _hold(self, state: State) -> Met:
        lineup = prepare(state, self.meeting)
        lineup.lines.sort(key=lambda line: line.wearer.id != lineup.meeting.lead)  # the spokesman rolls first
        kind = Placing if self.meeting.placed_as else Walk
        faces = state.layers.faces(observer.id for observer in lineup.present)
        walks = [kind(state, line.wearer, line.pairings, faces) for line in lineup.lines]
        walked = _walk(lineup, walks)
        if self.meeting.placed_as:
            report = _report_placing(state, lineup, walks, state.personas.name(self.meeting.placed_as))
        else:
            report = _report(state, lineup, walks, walked)
        report.notes += standing_in(state, self.meeting, lineup)
        return report


def _dons(dressing: Dressing, faces: Faces) -> list[Don]:
    shared = Don(wearers=(), system=dressing.system, mods=dressing.prep, without=dressing.without, as_before=True)
    return [
        replace(shared, wearers=(wearer,), face=face, artist=dressing.artists.get(wearer))
        for wearer, face in faces.items()
    ]


def _as_typed(state: State, dressing: Dressing) -> dict[str, Any]:
    personas = []
    for wearer, face in dressing.outfits:
        name = state.personas.name(face.persona) if face else STRANGER
        personas.append(f"{state.names.of(wearer)}: {name}" if wearer else name)
    return {
        "persona": personas,
        "prep": with_names(state, dressing.prep),
        "without": with_names(state, dressing.without),
    }


def _walk(lineup: Lineup, walks: list[Walk]) -> party.Walked:
    meeting = lineup.meeting
    choose = partial(lineup.speakers, danger=_danger)
    if meeting.together:
        return party.together(walks, choose, _danger)
    if meeting.lead and len(walks) > 1 and party.shows_a_face(walks[0].pairings):
        return party.behind(walks[0], walks[1:], choose, meeting)
    return party.separately(walks, choose)


def _report(state: State, lineup: Lineup, walks: list[Walk], walked: party.Walked) -> Met:
    meeting = lineup.meeting
    report = party.report_of(walks)
    report.shared_by_party = walked.roll is not None
    everyone = [walk.wearer.id for walk in walks]
    for line, walk in zip(lineup.lines, walks, strict=True):
        wearer = line.wearer
        following = meeting.lead not in (None, wearer.id)
        report.notes += open_push(state, walk, line.given, None if following else walked.roll)
        report.notes += walk.notes
        fooled_someone = not DETECTED.issuperset(walk.held.values())
        beside = [wearer.id] if fooled_someone and not walked.roll else everyone
        report.notes += reminders(state, wearer, line.pairings, beside)
        report.notes += passed_over(state, line.layers, line.pairings)
        report.notes += _still_knowing(meeting, walk)
        report.wanted += wanted(state, wearer, line.worn, lineup.present)
    report.notes += simply_present(lineup)
    opinions = party.opinions(walks)
    verdict = [walked.how + verdict_line(opinions)] if opinions else []
    report.summary = " ".join([*verdict, *warnings(report.wanted)])
    if not meeting.layer:
        report.notes += unused((line.given for line in lineup.lines), {check.system for check in report.pairs()})
    if not meeting.checks_as_one and _has_many_rolls(lineup, report):
        report.notes.append("Enough separate checks catch anyone. A group can check as one, through its sharpest.")
        report.hints.append(Hint("amend", {"number": state.entry, "as_one": True, "preview": True}))
    return report


def _report_placing(state: State, lineup: Lineup, walks: list[Walk], persona: str) -> Met:
    report = party.report_of(walks)
    report.notes += rolled_afresh(lineup)
    verdicts = []
    for walk in walks:
        placers = [pairing.observer for pairing, belief in walk.held.items() if belief is Belief.RECOGNISED]
        report.notes += [*walk.notes, *_nothing_new(walk)]
        report.wanted += wanted(state, walk.wearer, state.layers.exposed(walk.wearer.id), lineup.present, placers)
        who = listed((one.name for one in placers or [pairing.observer for pairing in walk.held]), most=4) or "They"
        verb = "cannot place" if not placers else "recognises" if len(placers) == 1 else "recognise"
        verdicts.append(f"{who} {verb} {walk.wearer.name} as {quote(persona)}.")
    report.summary = " ".join([*verdicts, *warnings(report.wanted)])
    return report


def _nothing_new(walk: Walk) -> list[str]:
    stuck = [pairing.observer.name for pairing in walk.pairings if pairing.standing not in (None, Belief.RECOGNISED)]
    clause = f"{listed(stuck)} had already looked hard at {WHO}"
    ending = ". It takes new evidence or a new suspicion to look again, unless you ask for it."
    return [Remark(walk.wearer.name, clause, ending=ending)] if stuck else []


def _still_knowing(meeting: Meeting, walk: Walk) -> list[str]:
    sure = (pairing for pairing in walk.pairings if pairing.standing in DETECTED and not pairing.is_masked)
    knowing = dict.fromkeys(pairing.observer.name for pairing in sure)
    if not (knowing and meeting.again) or meeting.spares_the_sure:
        return []
    ending = ". Name someone to have them check again."
    return [Remark(walk.wearer.name, f"{listed(knowing)} had already seen through {WHO}", ending=ending)]


def _has_many_rolls(lineup: Lineup, met: Met) -> bool:
    large_group = any(len(squad) >= LARGE_GROUP for squad in lineup.squads)
    rolls = Counter(check.wearer_id for check in met.checks if check.rolls)
    return large_group and any(number >= LARGE_GROUP for number in rolls.values())


def _danger(pairing: Pairing) -> float:
    from guiser.odds.tabulate import danger  # NumPy is slow to import, and few meetings need it

    return danger(pairing.encounter.check)
