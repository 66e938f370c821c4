"""A d20 with Advantage or Disadvantage."""

from collections.abc import Mapping

from guiser.dice import D20, Die, Faces
from guiser.rules import Mods, named

ADVANTAGE = ("advantage", "costume", "kit-and-skill")
WORTH = 5  # on a passive score


class TwoD20(Die, frozen=True):
    best: bool

    def read(self, faces: Faces) -> int:
        return (max if self.best else min)(faces.take(20, 2))

    def table(self) -> Mapping[int, float]:
        return {face if self.best else 21 - face: (2 * face - 1) / 400 for face in range(1, 21)}


def luck(own: Mods, opposed: Mods = ()) -> int:
    """1 for Advantage and −1 for Disadvantage. Any of one cancels any of the other."""
    helped = named(own, *ADVANTAGE) or named(opposed, "disadvantage")
    hindered = named(own, "disadvantage") or named(opposed, *ADVANTAGE)
    return helped - hindered


def d20(lucky: int) -> Die:
    return TwoD20(lucky > 0) if lucky else D20
