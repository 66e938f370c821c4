"""Reading the log, and taking commands back. An undo is an entry too: nothing is ever erased."""

from collections.abc import Iterator
from itertools import islice, takewhile

from guiser.campaign import disclosure
from guiser.campaign.cast import Cast
from guiser.campaign.reports import Donned, Entry, FollowedUp, Met, Reversed, read_entry
from guiser.campaign.state import Layer, State, beliefs_about
from guiser.campaign.verdict import verdict_line
from guiser.errors import Refusal
from guiser.store.log import Row
from guiser.text import Names, each, fold, listed

RECENT = 40  # entries in one belief's history
FIRST = 1  # the entry that made the campaign


def log(state: State, last: int | None = None, *, about: Names = ()) -> list[Entry]:
    """The `last` entries (or all), oldest first; with `about`, those that involve all of these characters."""
    if last is not None and not 0 < last < 10**9:
        raise Refusal("Ask for 1 entry or more, or for them all.", "last")
    keys = [("character", state.cast.one(name).id) for name in each(about)]
    return [read_entry(row) for row in islice(state.log.newest_first(*keys), last)][::-1]


def between(state: State, wearer: str, observer: str, persona: str, system: str) -> list[Entry]:
    """How one belief came about: the last `don` of that persona and its latest entries, cut down to these two."""
    one, other = state.cast.one(wearer), state.cast.one(observer)
    belief = (*beliefs_about(one.id, Layer(system, None, persona)), other.id)
    entries = [read_entry(row) for row in islice(state.log.newest_first(belief), RECENT) if row.command != "offer"]
    for row in state.log.newest_first(("layer", one.id, system)):
        if row.command in ("don", "press") and not row.undone and isinstance((made := read_entry(row)).report, Donned):
            made.report.wearers = [part for part in made.report.wearers if part.wearer_id == one.id]
            if [(part.system, fold(part.persona)) for part in made.report.wearers] == [(system, fold(persona))]:
                entries.append(made)
                break
    theirs = (one.id, other.id, system)
    for report in (found.report for found in entries):
        report.notes = []
        if isinstance(report, Met):
            report.checks = [
                part for part in report.checks if (part.wearer_id, part.observer_id, part.system) == theirs
            ]
            report.summary = verdict_line(report.checks) if report.checks else report.summary
        if isinstance(report, FollowedUp):
            report.attempts = [
                part for part in report.attempts if (part.wearer_id, part.observer_id, part.system) == theirs
            ]
    return sorted(entries, key=lambda found: found.number)


def by_players(state: State, after: int = 0) -> list[Entry]:
    """The blind rolls made and disguises asked for since that entry, oldest first."""
    since = takewhile(lambda row: row.number > after, state.log.newest_first())
    return [read_entry(row) for row in since if row.command in ("press", "ask") and not row.undone][::-1]


def entry(state: State, number: int) -> Entry:
    """One entry of the log."""
    return read_entry(_row(state, number))


def undo(state: State, number: int | None = None) -> Reversed:
    """Take back the latest command, or entry `number` if nothing since depends on it."""
    row = _latest(state) if number is None else _row(state, number)
    if row.number == FIRST:
        raise Refusal("There is nothing to undo: the making of the campaign cannot be taken back.")
    if row.target is not None:
        raise Refusal(f"#{row.number} only acts on #{row.target}. Use redo, or undo {row.target}.")
    if row.undone:
        raise Refusal(f"#{row.number} is already undone. See the log.")
    if dependents := state.log.dependents(row.number):
        lines = [f"  {_named(later)}" for later in dependents[:10]]
        lines += [f"  and {len(dependents) - 10:,} more"] if len(dependents) > 10 else []
        raise Refusal("\n".join([f"Later commands depend on #{row.number}. Undo these first:", *lines]))
    state.log.mark(row.number, undone=True)
    if clashes := Cast(state.facts).clashes():
        raise Refusal(f"Undoing #{row.number} would leave two called {clashes[0]}. Rename the newer one first.")
    last_sent = next(later for later in state.log.newest_first() if row.number in (later.target, later.number))
    told = disclosure.retract(state, last_sent.number)
    notes = [f"{listed(told)} had already been told, and now has a retraction."] if told else []
    return Reversed(summary=f"Undid {_named(row)}", notes=notes, target=row.number, told=told)


def redo(state: State) -> Reversed:
    """Bring back the command last undone, with the same dice. It works until the next new command."""
    if not (row := _last_undone(state)):
        raise Refusal("There is nothing to redo. Redo works after an undo, until the next new command.")
    state.log.mark(row.number, undone=False)
    told = disclosure.resend(state, row.number)
    notes = [f"{listed(told)} has been told again."] if told else []
    return Reversed(summary=f"Redid {_named(row)}", notes=notes, target=row.number, told=told)


def reversible(state: State) -> tuple[Entry | None, Entry | None]:
    """What `undo` would take back, and what `redo` would bring back."""
    latest, undone = _latest(state), _last_undone(state)
    return None if latest.number == FIRST else read_entry(latest), undone and read_entry(undone)


def _by_the_gm(state: State) -> Iterator[Row]:
    """A player's asking can arrive at any moment, and must not get between the GM and their own undo."""
    return (row for row in state.log.newest_first() if row.command != "ask")


def _latest(state: State) -> Row:
    return next(row for row in _by_the_gm(state) if not row.undone and row.target is None)


def _last_undone(state: State) -> Row | None:
    reversals = takewhile(lambda row: row.target is not None, _by_the_gm(state))
    return next((row for reversal in reversals if (row := _row(state, reversal.target or 0)).undone), None)


def _row(state: State, number: int) -> Row:
    if row := state.log.get(number):
        return row
    raise Refusal(f"There is no entry #{number}. The log runs from 1 to {state.log.last()}.")


def _named(row: Row) -> str:
    return f"#{row.number} {row.command}: {read_entry(row).report.summary}"
