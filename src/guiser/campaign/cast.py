"""The cast, and finding characters and groups by name."""

from collections import Counter

from guiser.errors import Refusal, blame
from guiser.rules import Sheet
from guiser.store.facts import Facts
from guiser.text import Names, each, fold, listed, quote, unknown


class Character(Sheet, frozen=True, kw_only=True):
    id: int  # never reused, and rises in the order added
    player: str | None = None
    groups: tuple[str, ...] = ()


class Cast:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        everyone = sorted((one for _, one in facts.scan(("character",), Character)), key=lambda one: one.id)
        self.by_id = {one.id: one for one in everyone}
        self._ids = {fold(one.name): one.id for one in everyone}
        self._groups = {fold(group): group for group in {group for one in everyone for group in one.groups}}
        self._players = {fold(player): player for player in self.players()}

    def find(self, name: str) -> Character | None:
        return self.get(self._ids[fold(name)]) if fold(name) in self._ids else None

    def get(self, character: int) -> Character | None:
        self._facts.touch(("character", character))
        return self.by_id.get(character)

    def group(self, name: str) -> str | None:
        """The group's name as it was first spelled."""
        return self._groups.get(fold(name))

    def groups(self) -> dict[str, list[Character]]:
        members: dict[str, list[Character]] = {}
        for one in self.by_id.values():
            for group in one.groups:
                members.setdefault(group, []).append(one)
        return members

    def players(self) -> list[str]:
        return list(dict.fromkeys(one.player for one in self.by_id.values() if one.player))

    def player(self, name: str) -> str:
        """The player's name as it was first spelled."""
        return self._players.setdefault(fold(name), name)

    def one(self, name: str) -> Character:
        if found := self.find(name):
            return found
        if self.group(name):
            members = listed(one.name for one in self.some(name))
            raise Refusal(f"{quote(name)} is a group, and one character is needed here. It holds {members}.")
        raise self._unknown(name)

    def some(self, name: str) -> list[Character]:
        """A character, or a group's members in the order added."""
        if found := self.find(name):
            return [found]
        if not (group := self.group(name)):
            raise self._unknown(name)
        members = [one for one in self.by_id.values() if group in one.groups]
        self._facts.touch_each(("character",), (member.id for member in members))
        return members

    @blame("observers")
    def squads(self, names: Names) -> list[list[Character]]:
        """Those that each name stands for, with nobody in twice."""
        if not each(names):
            raise Refusal("Name at least one character or group.")
        met: set[int] = set()
        squads = []
        for name in dict.fromkeys(each(names)):
            squads.append([one for one in self.some(name) if one.id not in met])
            met.update(one.id for one in squads[-1])
        return squads

    def gather(self, names: Names) -> list[Character]:
        return [one for squad in self.squads(names) for one in squad]

    def put(self, character: Character) -> None:
        if before := self.by_id.get(character.id):
            del self._ids[fold(before.name)]
        self.by_id[character.id] = character
        self._ids[fold(character.name)] = character.id
        self._groups.update({fold(group): group for group in character.groups})
        self._facts.put(("character", character.id), character)

    def drop(self, character: Character) -> None:
        del self.by_id[character.id], self._ids[fold(character.name)]
        self._facts.put(("character", character.id), None)

    def names(self) -> list[str]:
        return [*(one.name for one in self.by_id.values()), *self.groups()]

    def clashes(self) -> list[str]:
        """Names that stand for two things at once, which only an undo out of order can bring about."""
        uses = Counter(map(fold, self.names()))
        return [name for name in self.names() if uses[fold(name)] > 1]

    def _unknown(self, name: str) -> Refusal:
        return unknown("character or group", name, self.names(), "See the cast, or add them to it.")
