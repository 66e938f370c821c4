"""Making a campaign again from its export."""

import sqlite3
from random import Random

import msgspec

from guiser import limits
from guiser.campaign.commands.offers import pending
from guiser.campaign.commands.telling import players
from guiser.campaign.reports import read_entry
from guiser.campaign.roster import cast
from guiser.campaign.state import State
from guiser.campaign.status import status
from guiser.errors import Refusal, place
from guiser.files import File, as_text, name_of, read_bytes
from guiser.player import view
from guiser.store import archive
from guiser.store.file import CampaignFile


def restore(source: File, destination: CampaignFile) -> None:
    """It is read back whole in memory first, so that a bad export leaves no file behind."""
    with place(name_of(source)):
        exported = archive.parse(as_text(read_bytes(source, limits.EXPORT_BYTES)))
        try:
            with CampaignFile.rehearsal() as db:
                archive.load(db, exported)
                _read_everything(State(db, Random()))
        except (msgspec.DecodeError, sqlite3.Error, LookupError, ValueError, OverflowError) as error:
            raise Refusal(f"It has been edited or damaged ({error}). Export it again.") from error
    with destination.creating() as db:
        archive.load(db, exported)


def _read_everything(state: State) -> None:
    state.books.get()
    for row in state.log.newest_first():
        read_entry(row)
    for player in players(state):
        view(state.notices, player)
    for query in (cast, status, pending):
        query(state)
