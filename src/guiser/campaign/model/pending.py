"""What is waiting for someone: a player's request, an offered roll, a roll that may be pushed, a drafted clue."""

from typing import Generic, TypeVar

from msgspec import Raw, Struct

from guiser.campaign.model.beliefs import Subject
from guiser.dice.cup import Call, Role
from guiser.rules import Mods
from guiser.rules.beliefs import Belief
from guiser.store.facts import Facts, Key, TypedFacts, under


class Asked(Struct, frozen=True):
    player: int
    persona: str  # the player's own words, which become a persona only if the GM puts it on
    note: str


class AskedToStudy(Struct, frozen=True):
    player: int
    whom: str  # in the player's own words


class Caller(Struct, frozen=True):
    """Whose rolls a player's total stands for."""

    role: Role
    character: int

    def calls(self, total: str, stand_ins: dict[int, int]) -> Call:
        """It stands for their impostor's roll too, where one takes their part."""
        rollers = (self.character, stand_ins.get(self.character))
        return Call(total, lambda purpose: purpose.role == self.role and purpose.roller in rollers)


class Offering(Struct, frozen=True, omit_defaults=True):
    text: str  # all that the player is told
    order: Raw  # the roll, resolved
    caller: Caller | None = None  # in an open roll


class Share(Struct):
    """One face of a party, and the observers who took their belief in it from another's check."""

    wearer: int
    system: str
    donned: int
    observers: list[int]
    faced: int | None = None  # who checked it, in a group check


class PartyRoll(Struct):
    """All that hangs on a spokesman's roll, or on a group check."""

    shares: list[Share]
    together: int = 0  # how many were in the group check


class Pushable(Struct, omit_defaults=True):
    system: str
    donned: int
    at: int
    present: list[int]
    caught: list[int]
    mods: Mods
    observer_mods: Mods
    own_mods: dict[int, Mods] = {}  # in place of `observer_mods`, by observer
    party: PartyRoll | None = None


Request = TypeVar("Request", Asked, AskedToStudy)


class Requests(Generic[Request]):
    """What players have asked for. Each is kept under its own entry, so that a new one never blocks the GM's undo."""

    def __init__(self, facts: Facts, fact: str, kind: type[Request]) -> None:
        self._facts = facts
        self._fact = fact
        self._kind: type[Request] = kind

    def put(self, character: int, entry: int, asked: Request) -> None:
        self._facts.put((self._fact, character, entry), asked)

    def peek(self, character: int) -> list[Request]:
        return [asked for _, asked in self._facts.peek_all((self._fact, character), self._kind)]

    def latest(self, players: dict[int, int]) -> dict[int, Request]:
        """For each character, what the player who has them now asked last."""
        stored = self._facts.peek_all((self._fact,), self._kind)
        by_entry = {int(entry): (int(character), asked) for (character, entry), asked in stored}
        oldest_first = (by_entry[entry] for entry in sorted(by_entry))
        return {character: asked for character, asked in oldest_first if players.get(character) == asked.player}

    def settle(self, character: int) -> Request | None:
        """Close whatever was asked for that character, and give the latest of it."""
        found = {int(entry): asked for (entry,), asked in self._facts.get_all((self._fact, character), self._kind)}
        for entry in found:
            self._facts.put((self._fact, character, entry), None)
        return found[max(found)] if found else None


class Offers(TypedFacts):
    @staticmethod
    def key(player: int, number: int) -> Key:
        return ("offer", player, number)

    def get(self, player: int, number: int) -> Offering | None:
        return self._facts.get(self.key(player, number), Offering)

    def to(self, player: int) -> dict[int, Offering]:
        offers = self._facts.get_all(("offer", player), Offering)
        return dict(sorted((int(number), offer) for (number,), offer in offers))

    def peek(self, player: int) -> dict[int, Offering]:
        return {int(number): offer for (number,), offer in self._facts.peek_all(("offer", player), Offering)}

    def glance(self) -> None:
        self._facts.glance(under(("offer",)))

    def put(self, player: int, number: int, offer: Offering | None) -> None:
        self._facts.put(self.key(player, number), offer)


class Pushes(TypedFacts):
    def get(self, wearer: int, now: int) -> Pushable | None:
        """A push is made on the spot."""
        roll = self._facts.get(("push", wearer), Pushable)
        return roll if roll and roll.at == now else None

    def put(self, wearer: int, roll: Pushable | None) -> None:
        self._facts.put(("push", wearer), roll)


class ClueDraft(Struct, frozen=True, omit_defaults=True):
    observer: int
    about: Subject
    belief: Belief  # it is fit to send only while they hold this
    words: str  # with a place for the {observer} and the {face}
    face: str  # as the table heard it
    stood_for: int | None = None  # if the observer was an impostor, whom the player takes them for


class Clues(TypedFacts):
    def put(self, player: int, draft: ClueDraft) -> None:
        self._facts.put(("clue", player, *draft.about, draft.observer), draft)

    def every(self) -> list[tuple[int, ClueDraft]]:
        """Each with the player that it is for."""
        return [(int(key[0]), draft) for key, draft in self._facts.peek_all(("clue",), ClueDraft)]

    def settle(self, player: int, wearer: int) -> None:
        for key, _ in self._facts.get_all(("clue", player, wearer), ClueDraft):
            self._facts.put(("clue", player, wearer, *key), None)
