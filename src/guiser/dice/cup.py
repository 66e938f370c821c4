"""Live dice: the faces typed from the table first, then the program's own."""

import re
from collections import deque
from random import Random

from msgspec import Struct

from guiser.dice.die import NO_DIE, Die
from guiser.errors import BadDice, NeedDice, blame
from guiser.text import count, fold, quote

_FACE = re.compile("[0-9]{1,4}")
REST = "..."


class Roll(Struct, frozen=True, omit_defaults=True):
    """One die as it fell. When only its result was typed, `word` holds that and `faces` is empty."""

    who: str
    faces: tuple[int, ...]
    value: int
    typed: bool = False
    word: str = ""

    def __str__(self) -> str:
        return self.word or " ".join(map(str, self.faces))


class Cup:
    """The dice of one command, which keeps every roll made with it."""

    def __init__(self, typed: str | None, random: Random) -> None:
        text = fold(REST if typed is None else typed).replace("−", "-").replace(REST, f" {REST} ")
        self._words = deque(re.findall(r"[^\s,/]+", text))
        self._rolls_rest = bool(self._words) and self._words[-1] == REST
        if self._rolls_rest:
            self._words.pop()
        if REST in self._words:
            raise BadDice(f"{REST} has the program roll the rest, so it goes last in the dice.")
        self._random = random
        self._given = len(self._words)
        self._faces: list[int] = []
        self._who = self._hint = ""
        self.rolls: list[Roll] = []

    @blame("dice")
    def roll(self, die: Die, who: str) -> int:
        if die == NO_DIE:
            return 0
        self._faces, self._who, self._hint = [], who, die.hint
        typed, word = bool(self._words), ""
        if typed and (value := die.shortcut(self._words[0])) is not None:
            word = self._words.popleft()
        else:
            value = die.read(self)
        self.rolls.append(Roll(who, tuple(self._faces), value, typed, word))
        return value

    def take(self, sides: int, count: int = 1, *, tens: bool = False) -> list[int]:
        possible = range(0, 100, 10) if tens else range(1, sides + 1)
        name = "tens die (00 to 90)" if tens else f"d{sides}"
        for left in range(count, 0, -1):
            if self._words:
                self._faces.append(self._read(self._words.popleft(), possible, name))
            elif self._rolls_rest:
                self._faces.append(self._random.choice(possible))
            else:
                amount = f"{left} more" if self._faces else "a" if left == 1 else left
                raise NeedDice(f"{amount} {name} for {self._who}{self._or_shortcut()}")
        return self._faces[len(self._faces) - count :]

    def finish(self, tip: str = "") -> None:
        """Refuse dice that no rule asked for: they mean that the GM expected another roll."""
        if len(self._words) == self._given > 0:
            raise BadDice(f"Too many dice: nothing is rolled here. {tip or 'Leave the dice out.'}")
        if self._words:
            spare = f"{count(len(self._words), 'die is', 'dice are')} left over"
            raise BadDice(f"Too many dice: {spare}, from {quote(self._words[0])} on. Leave those out.")

    def _read(self, word: str, possible: range, name: str) -> int:
        if word == "00" and 100 in possible:
            return 100
        if _FACE.fullmatch(word) and int(word) in possible:
            return int(word)
        zero = "; a die that shows 0 has rolled 10" if (word, possible[-1]) == ("0", 10) else ""
        raise BadDice(
            f"{quote(word)} is not a face of the {name} for {self._who}. "
            f"Type {possible[0]} to {possible[-1]}{self._or_shortcut()}{zero}."
        )

    def _or_shortcut(self) -> str:
        return f" (or {self._hint})" if self._hint and not self._faces else ""
