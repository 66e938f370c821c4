"""The one way that Guiser says no."""

from collections.abc import Iterator
from contextlib import contextmanager


class Refusal(Exception):
    """A request that was not carried out. Nothing was recorded, and the message says what to do.

    A hint for the terminal stands in brackets, as (--again) or (`doff`), so that other front ends can leave it out.
    """

    def __init__(self, message: str, field: str = "") -> None:
        super().__init__(message)
        self.field = field  # the argument, stat or key at fault, if it is known


class MissingStat(Refusal):
    """A rule needs a stat that a character does not have."""

    def __init__(self, who: str, stat: str) -> None:
        super().__init__(f'{who} has no {stat}. Give them one (`set "{who}" {stat}=N`).')
        self.who, self.stat = who, stat


class NeedDice(Refusal):
    """The typed dice ran out. Ask for `wanted`, then run the command again with those faces added."""

    def __init__(self, wanted: str) -> None:
        super().__init__(f"Too few dice: need {wanted}. Add them, or end with ... to have the rest rolled.", "dice")
        self.wanted = wanted


class BadDice(Refusal):
    """The typed dice hold an impossible face, or more faces than the rule rolls."""

    def __init__(self, message: str) -> None:
        super().__init__(message, "dice")


class BadFile(Refusal):
    """The campaign file is missing, foreign, damaged, read-only, busy or too new. It was left untouched."""


@contextmanager
def place(where: str) -> Iterator[None]:
    """Have any refusal from this block say where in a file the mistake is."""
    try:
        yield
    except Refusal as refusal:
        refusal.args = (f"{where}: {refusal}",)
        raise


@contextmanager
def blame(field: str) -> Iterator[None]:
    """Have any refusal from this block name the argument at fault, so that a form can show it there."""
    try:
        yield
    except Refusal as refusal:
        refusal.field = field
        raise


@contextmanager
def discreet() -> Iterator[None]:
    """For what is done on a player's behalf: trouble with the file names its path, which is the GM's business."""
    try:
        yield
    except BadFile as trouble:
        raise Refusal("The campaign cannot be reached just now. Try again, or tell the GM.") from trouble
