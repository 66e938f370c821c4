"""The one thing that can reach a player."""

from typing import Literal

from msgspec import Struct

Kind = Literal[
    "joined", "renamed", "left",  # one of their characters
    "donned", "doffed", "asked", "declined",  # a disguise
    "offered", "rolled", "withdrawn",  # a blind roll
    "told", "revealed", "retracted",
]  # fmt: skip


class Notice(Struct, frozen=True, omit_defaults=True):
    """It has no log number, id or time: each of those would count things done in secret."""

    player: str
    kind: Kind
    text: str
    character: str = ""  # always one of this player's own
    system: str = ""
    persona: str = ""
    impression: str | None = None
    noun: str = ""
    answers: bool = False  # it settles what they had asked for
    formerly: str = ""  # the character's name before a rename
    offer: int = 0
    retracts: int = 0  # one of this player's notices
