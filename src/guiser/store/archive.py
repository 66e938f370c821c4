"""The whole campaign as JSON, and back. Keys to the front ends stay behind."""

import sqlite3
from collections import defaultdict

import msgspec
from msgspec import Raw, Struct, json

from guiser.errors import Refusal
from guiser.store import migrations
from guiser.store.facts import spell, unspell
from guiser.store.log import Log, Row
from guiser.store.notices import Notices


class Change(Struct):
    fact: list[str]
    value: Raw


class Archived(Struct):
    number: int
    command: str
    clock: int
    target: int | None
    inputs: Raw
    report: Raw
    changes: list[Change]
    touched: list[list[str]]
    notices: list[Raw]


class Label(Struct):
    guiser: str
    format: int


class Archive(Label):
    entries: list[Archived]


class _Addressed(Struct):
    player: str


def dump(db: sqlite3.Connection) -> bytes:
    changes, notices = defaultdict[int, list[Change]](list), defaultdict[int, list[Raw]](list)
    for fact, entry, value in db.execute("SELECT fact, entry, value FROM changes"):
        changes[entry].append(Change(unspell(fact), Raw(value or "null")))
    for entry, body in db.execute("SELECT entry, body FROM notices ORDER BY player, number"):
        notices[entry].append(Raw(body))
    rows = db.execute("SELECT number, command, clock, target, inputs, report, touched FROM entries ORDER BY number")
    entries = (
        Archived(
            n,
            command,
            clock,
            target,
            Raw(inputs),
            Raw(report),
            changes[n],
            list(map(unspell, json.decode(touched))),
            notices[n],
        )
        for n, command, clock, target, inputs, report, touched in rows
    )
    label = json.encode(Label("campaign", migrations.version(db)))
    return b'%s,"entries":[\n%s\n]}\n' % (label[:-1], b",\n".join(map(json.encode, entries)))  # one entry a line


def parse(text: str) -> Archive:
    try:
        if json.decode(text, type=Label).format > len(migrations.STEPS):
            raise Refusal("It was exported by a newer release of Guiser. Upgrade Guiser to restore it.")
        return json.decode(text, type=Archive)
    except (msgspec.DecodeError, RecursionError) as error:
        raise Refusal(f"It is not a whole export of a campaign: {error}. Export it again.") from error


def load(db: sqlite3.Connection, archive: Archive) -> None:
    """Into an empty campaign."""
    log, notices, undone = Log(db), Notices(db), set[int]()
    for number, entry in enumerate(archive.entries, 1):
        if entry.number != number or not (entry.target is None or 1 < entry.target < number):
            raise Refusal(f"Entry {number} is missing or out of place. Export it again.")
        row = Row(number, entry.command, entry.clock, entry.target, _text(entry.inputs), _text(entry.report), False)
        log.append(row, (spell(tuple(fact)) for fact in entry.touched), None)
        values = [(spell(tuple(change.fact)), number, _text(change.value)) for change in entry.changes]
        db.executemany("INSERT INTO changes VALUES (?, ?, nullif(?, 'null'))", values)
        for notice in entry.notices:
            notices.send(json.decode(notice, type=_Addressed).player, number, _text(notice))
        undone ^= {entry.target} if entry.target else set()
    for number in undone:
        log.mark(number, undone=True)


def _text(raw: Raw) -> str:
    return bytes(raw).decode()
