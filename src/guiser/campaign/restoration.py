"""Making a campaign again from its export, from a copy or a ledger, or from its own damaged file."""

import sqlite3
from contextlib import suppress
from os import PathLike
from pathlib import Path
from random import Random

import msgspec

from guiser import limits
from guiser.campaign.disclosure import seats
from guiser.campaign.history.log import carry_out, order_of
from guiser.campaign.model.state import State
from guiser.campaign.queries.cast import cast
from guiser.campaign.queries.players import pending, players
from guiser.campaign.queries.status import status
from guiser.campaign.reports import read_entry
from guiser.dice.cup import StoredDice
from guiser.errors import Refusal, place
from guiser.files import File, name_of, opened
from guiser.player import view
from guiser.store import archive, salvage, soundness, upgrades
from guiser.store.copies import Copies
from guiser.store.facts import GLANCE
from guiser.store.file import CampaignFile
from guiser.store.file_names import SUFFIX
from guiser.store.log import Row
from guiser.store.tables import CHANGES, ENTRIES, Damage, checksum

NO_KEYS = "Links and Discord accounts are never restored, since one may have been revoked. Give them out again."

_MALFORMED = (Damage, msgspec.DecodeError, sqlite3.IntegrityError, LookupError, ValueError, OverflowError)


def restore(source: File, destination: CampaignFile) -> list[str]:
    """Make the campaign, and give notes on anything that was lost. If it cannot be made whole, no file is left."""
    with destination.restoring() as db, place(name_of(source)), opened(source, limits.EXPORT_BYTES) as stream:
        start = stream.read(len(soundness.SIGNATURE))
        if start == soundness.SIGNATURE or (b"{" not in start and _was_a_campaign(source)):
            return _from_a_file(db, source)
        try:
            db.execute("BEGIN")
            archive.load(db, stream)
            upgrades.upgrade(db)
            seats.publish(State(db, Random()))
            read_everything(db)
        except _MALFORMED as error:
            raise Refusal(f"It has been edited or damaged ({error}). Export it again.") from error
        return []


def _was_a_campaign(source: File) -> bool:
    """Whether its name or its copies show it to be a campaign's file, even if its first bytes are damaged."""
    if not isinstance(source, str | PathLike):
        return False
    return Path(source).suffix == SUFFIX or bool(Copies.around(Path(source)).newest_first())


def _from_a_file(db: sqlite3.Connection, source: File) -> list[str]:
    """From a campaign's file, a copy or a ledger. One whose checksums all hold needs no other test."""
    if not isinstance(source, str | PathLike) or not Path(source).is_file():
        raise Refusal("It is a copy of a campaign's file. Save it, and give its path.")
    salvaged = salvage.load(db, Path(source).absolute(), after_upgrade)
    db.execute("BEGIN")
    db.execute("DELETE FROM keys")
    if not salvaged.is_patched:
        return salvaged.notes
    try:
        if salvaged.changes_total is not None and not _replay_lost_changes(db, salvaged.changes_total):
            salvaged.notes.append("Lost: something that an entry changed. Check the cast and the board.")
        seats.publish(State(db, Random()))
        read_everything(db)
    except _MALFORMED as error:
        raise Refusal(f"It is too damaged to salvage ({error}). Try a copy or an export.") from error
    return ["That file is damaged, and was salvaged.", *(salvaged.notes or ["Nothing was lost."])]


def _replay_lost_changes(db: sqlite3.Connection, total: int) -> bool:
    """Play entries again with their own dice until the facts come to their total, and say whether they did."""
    state = State(db, Random())
    short = total - CHANGES.total(db)
    for number in range(1, state.entry):
        if not short:
            break
        with suppress(Refusal, *_MALFORMED):
            touched = {key.removeprefix(GLANCE) for key in state.log.touched_by(number)}
            absent = touched - state.log.written(number).keys()
            for fact, value in _played_again(state, number).items():
                if fact in absent:
                    CHANGES.add(db, fact, number, value)
                    short -= CHANGES.share([(fact, number, value, checksum((fact, number, value)))])
    return not short


def _played_again(state: State, number: int) -> dict[str, str | None]:
    """What that entry changes. Nothing is kept."""
    row = state.log.get(number)
    order = row and not row.dropped and order_of(row)
    if not (row and order and order.replays):
        return {}
    with state.at(number).rehearsal() as then:
        state.log.unwrite(number)
        then.cup.refill(msgspec.json.decode(row.dice or "{}", type=StoredDice))
        carry_out(then, order)
        return {} if then.cup.drawn else state.log.written(number)


def after_upgrade(db: sqlite3.Connection) -> None:
    """An older format had no checksums, so an entry that no longer reads is marked as damaged now."""
    state = State(db, Random())
    for number in range(1, state.entry):
        try:
            _read_versions(state, state.log.get(number))
        except _MALFORMED:
            ENTRIES.condemn(db, number)
    with suppress(*_MALFORMED):  # the seats stay as they were, and whatever needs that record is refused
        seats.publish(state)


def read_everything(db: sqlite3.Connection) -> None:
    """Read every entry and every view, and raise if one is bad. An export and a restore both have to pass this."""
    state = State(db, Random())
    astray = "SELECT entry FROM notices WHERE player NOT IN (SELECT id FROM identities WHERE kind = 'player')"
    if found := db.execute(astray).fetchone():
        raise Damage(f"entry {found[0]} sent a notice to no player")
    if not soundness.checksums_hold(db):
        raise Damage("a record is garbled")
    state.books.get()
    for row in state.log.newest_first():
        _read_versions(state, row)
    for player in players.function(state):
        view(state.notices, player)
    for query in (cast, status, pending):
        query.function(state)


def _read_versions(state: State, row: Row | None) -> None:
    if row is None:
        raise Damage("an entry is missing")
    earlier = state.log.versions(row) if row.revised else {}
    if row.revised != max(earlier, default=None) or (row.dropped and not row.revised):
        raise Damage(f"entry {row.number} does not match its earlier versions")
    for version in (*earlier.values(), row):
        read_entry(version)
        order_of(version)
        msgspec.json.decode(version.dice or "{}", type=StoredDice)
