"""Where the story stands, for a GM who has been away."""

from enum import IntEnum
from itertools import islice
from typing import Annotated

from msgspec import Struct

from guiser.campaign.declarations import DECLARED, Arg, query
from guiser.campaign.meeting.recognition import warnings
from guiser.campaign.model.state import State
from guiser.campaign.queries.card import Noted, notes_on
from guiser.campaign.queries.identities import Connection, connections
from guiser.campaign.queries.players import Pending, pending
from guiser.campaign.queries.rumours import OnItsWay, on_its_way
from guiser.campaign.queries.status import Status, status
from guiser.campaign.queries.wardrobe import wardrobe
from guiser.campaign.reports import Changed, Donned, Entry, FollowedUp, Marked, Met, Tick, read_entry
from guiser.campaign.rumours import sentences
from guiser.campaign.scene.in_hand import SceneInHand, scene
from guiser.rules.beliefs import TAKEN_IN

MOST_READ = 300  # entries of the log


class Weight(IntEnum):
    """How much an entry matters to the story."""

    NONE = 0
    TIME = 1
    ROLL = 2
    RULING = 3
    TURNING_POINT = 4


class Episode(Struct):
    number: int
    summary: str
    news: list[str]  # what came of it that the summary does not say, such as word that arrived
    weight: Weight
    ticks: list[Tick] = []


class Previously(Struct):
    status: Status
    scene: SceneInHand
    links: list[Connection]
    wanted: dict[str, list[str]]  # each persona that anyone wants, with who does
    on_its_way: list[OnItsWay]
    pending: Pending
    night: str | None  # the marker that the events follow
    events: list[Episode]  # the oldest first
    unread: int  # the entries up to this one were not looked at, though no marker came after them
    notes: list[Noted]  # the oldest first
    unfolded: bool  # nothing is to be left out of the page
    under_a_face: dict[str, str]  # what a layer is called, in each game whose layers are no face


@query(
    "previously",
    "The record",
    "previously",
    "previously --all",
    in_chat=True,
    known_as="recap, summary, resume, last session",
    manual="story#previously",
)
def previously(state: State, *, everything: Annotated[bool, Arg("Leave nothing out.", "--all")] = False) -> Previously:
    """Catch up in one page: who is here, who wears what, who knows, and what is coming.

    It ends with what has happened since the last game night began or, if nothing has yet, on the night before.
    """
    night, events = _last_night(state)
    return Previously(
        status=status.function(state),
        scene=scene.function(state),
        links=connections(state, state.cast.ids()),
        wanted={persona.name: persona.wanted_by for persona in wardrobe.function(state) if persona.wanted_by},
        on_its_way=on_its_way(state),
        pending=pending.function(state),
        night=night,
        events=events[::-1],
        unread=0 if night else max(state.log.last() - MOST_READ, 0),
        notes=notes_on(state, None),
        unfolded=everything,
        under_a_face={game.info.id: game.info.noun for game in state.books.at_hand() if game.info.ever_present},
    )


def _last_night(state: State) -> tuple[str | None, list[Episode]]:
    """The latest in which anything happened, and what did, the newest first."""
    arrivals = state.rumours.arrivals()
    events: list[Episode] = []
    for row in islice(state.log.newest_first(), MOST_READ):
        if not row.stands or row.target is not None:
            continue
        entry = read_entry(row)
        if isinstance(entry.report, Marked) and events:
            return entry.report.summary, events
        word = sentences.told(state, arrivals.get(entry.number, []))
        ticks = entry.report.ticks
        weight = Weight.TURNING_POINT if word or any(tick.reached for tick in ticks) else _weight(entry)
        if weight:
            events.append(Episode(entry.number, entry.report.summary, _news(entry, word), weight, ticks))
    return None, events


def _news(entry: Entry, word: list[str]) -> list[str]:
    match entry.report:
        case Changed() as changed:  # these tell of its word already, and what is still due has a part of its own
            return [change.summary for change in changed.changes if not change.due]
        case Met() as met:
            return [*(warning for warning in warnings(met.wanted) if warning not in met.summary), *word]
    return word


def _weight(entry: Entry) -> Weight:
    """Setting up, and what passes between the GM and a player, have none."""
    match entry.report:
        case Met() as met:
            if met.wanted or any(check.rolled and check.belief not in TAKEN_IN for check in met.checks):
                return Weight.TURNING_POINT
            return Weight.ROLL if met.parts() else Weight.NONE
        case Donned() | FollowedUp():
            return Weight.ROLL
        case Changed() as changed:
            return Weight.ROLL if changed.changes else Weight.TIME
    declared = DECLARED.get(entry.command)
    is_play = declared and declared.section == "Play" and not declared.aside
    return Weight.RULING if is_play else Weight.NONE
