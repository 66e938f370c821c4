"""The cast and its groups, by id. An id of either kind can stand wherever a command takes a character or a group."""

from collections.abc import Collection, Iterable
from copy import copy

from msgspec import Struct

from guiser.campaign.model.impostors import Impostors
from guiser.campaign.model.names import NameRegister
from guiser.errors import Refusal
from guiser.rules import Sheet
from guiser.store.facts import Facts, Key
from guiser.text import by_key


class Character(Sheet, frozen=True, kw_only=True):
    id: int  # rises in the order added


class _Traits(Struct, omit_defaults=True):
    stats: dict[str, int] = {}
    tags: tuple[str, ...] = ()


class Cast:
    def __init__(self, facts: Facts, names: NameRegister) -> None:
        self._facts = facts
        self._names = names
        self._supposed: dict[int, _Traits] = {}
        self._supposed_members: dict[int, list[int]] = {}
        self._away: dict[int, int] = {}
        self._in_person: Collection[int] = ()
        self._earlier: Facts | None = None

    def with_impostors(self, away: dict[int, int], in_person: Collection[int]) -> "Cast":
        """A view in which each who is `away` comes to their impostor, unless asked for alone and `in_person`."""
        view = copy(self)
        view._away = away
        view._in_person = in_person
        return view

    def with_groups_of(self, earlier: Facts) -> "Cast":
        """A view in which a group has the members that it had then, if it had any."""
        view = copy(self)
        view._earlier = earlier
        return view

    def _there(self, characters: list[int]) -> list[int]:
        """The one place where an impostor is put in for the real one."""
        if not self._away:
            return characters
        for real in self._away.keys() & characters:
            self._facts.touch(Impostors.key(self._away[real]))
        return list(dict.fromkeys(self._away.get(character, character) for character in characters))

    def suppose(self, character: Character) -> None:
        """Have this view see them so, with nothing on record: for a parser, or a question."""
        self._supposed[character.id] = _Traits(character.stats, character.tags)

    def suppose_members(self, group: int, members: list[int]) -> None:
        self._supposed_members.setdefault(group, []).extend(members)

    @staticmethod
    def key(character: int) -> Key:
        """What every entry that involves them has touched."""
        return ("character", character)

    def get(self, character: int) -> Character | None:
        traits = self._supposed.get(character) or self._facts.get(("character", character), _Traits)
        return None if traits is None else self._character(character, traits)

    def get_each(self, characters: Iterable[int]) -> list[Character]:
        """Those of them who are in the cast, in the same order."""
        characters = list(characters)
        found = self._facts.get_each(("character",), characters, _Traits) | self._supposed
        return [self._character(character, found[character]) for character in characters if character in found]

    def peek(self, character: int) -> Character | None:
        traits = self._supposed.get(character) or self._facts.peek(("character", character), _Traits)
        return None if traits is None else self._character(character, traits)

    def among(self, characters: Iterable[int]) -> list[int]:
        """Those of them who are in the cast, in the order added. A command depends on none of them by this."""
        return sorted(self._facts.peek_each(("character",), characters, _Traits))

    def one(self, character: int) -> Character:
        if found := self.get(character):
            return found
        raise Refusal(f"{self._names.of(character)} is not in the cast.")

    def some(self, who: int) -> list[Character]:
        """A character, or a group's members in the order added."""
        if not self.is_group(who):
            return list(map(self.one, self.standing_for(who)))
        if members := self.whoever(who):
            return members
        raise Refusal(f"Nobody is in the group {self._names.of(who)}.")

    def each_of(self, everyone: Iterable[int]) -> list[Character]:
        """The same for several, with nobody in twice."""
        return list({member.id: member for who in everyone for member in self.some(who)}.values())

    def whoever(self, who: int) -> list[Character]:
        """As `some`, but nobody once they have left the cast."""
        if not self.is_group(who):
            return list(filter(None, map(self.get, self.standing_for(who))))
        return self.get_each(self._there(sorted({*self._members(who), *self._supposed_members.get(who, ())})))

    def standing_for(self, who: int) -> list[int]:
        """The ids of a character, or of a group's members in the order added. Some may have left the cast."""
        if not self.is_group(who):
            return [who] if who in self._in_person else self._there([who])
        return self._there(self._members(who))

    def _members(self, group: int) -> list[int]:
        then = list(self._earlier.get_all(("member", group), int)) if self._earlier else []
        return sorted(int(member) for (member,), _ in then or self._facts.get_all(("member", group), int))

    def still_here(self, characters: Iterable[int]) -> list[int]:
        """As `among`, for a command that depends on them."""
        return sorted(self._facts.get_each(("character",), characters, _Traits))

    def has_members(self, group: int) -> bool:
        """A command depends on none of them by this."""
        return bool(self._supposed_members.get(group)) or any(map(self.peek, self._facts.peek_ids(("member", group))))

    def is_group(self, who: int) -> bool:
        return self._names.kind(who) == "group"

    def everyone(self) -> dict[int, Character]:
        """In the order added. A command depends on none of them by this."""
        names = self._names.every("character")
        found = {int(character): traits for (character,), traits in self._facts.peek_all(("character",), _Traits)}
        return {
            character: Character(names[character], traits.stats, traits.tags, id=character)
            for character, traits in sorted(found.items())
        }

    def ids(self) -> set[int]:
        on_record = {int(character) for (character,), _ in self._facts.peek_all(("character",), _Traits)}
        return on_record.union(self._supposed)

    def groups(self) -> dict[int, list[int]]:
        """Each group that has anyone in it, with its members: both in the order that the cast gives."""
        present = self.ids()
        places = sorted(
            (int(member), rank, int(group)) for (group, member), rank in self._facts.peek_all(("member",), int)
        )
        groups = by_key((group, member) for member, _, group in places if member in present)
        for group, members in self._supposed_members.items():
            groups.setdefault(group, []).extend(members)
        return groups

    def groups_of_each(self) -> dict[int, list[int]]:
        """Each character's groups, in the order joined."""
        in_order = sorted(self._facts.peek_all(("member",), int), key=lambda found: found[1])
        return by_key((int(member), int(group)) for (group, member), _ in in_order)

    def put(self, character: Character) -> None:
        self._facts.put(("character", character.id), _Traits(character.stats, character.tags))

    def drop(self, character: Character) -> None:
        self._facts.put(("character", character.id), None)
        self._facts.put(("removed", character.id), True)

    def was_removed(self, character: int) -> bool:
        """As against never having been added, once that is undone."""
        return bool(self._facts.peek(("removed", character), bool))

    def in_group(self, character: int, group: int) -> bool:
        return self._facts.get(("member", group, character), int) is not None

    def covered_by(self, everyone: Iterable[int], characters: Iterable[int]) -> list[int]:
        """Those of these characters who are among `everyone`, or in a group that is. No command depends on it."""
        characters = list(characters)
        covered = set(everyone)
        for group in list(filter(self.is_group, covered)):
            covered.update(self._facts.peek_each(("member", group), characters, int))
            covered.update(self._supposed_members.get(group, ()))
        return [character for character in characters if character in covered]

    def join(self, character: Character, group: int, rank: int) -> None:
        """`rank` orders one character's groups."""
        if not self.in_group(character.id, group):
            self._facts.put(("member", group, character.id), rank)

    def leave(self, character: Character, group: int) -> None:
        self._facts.put(("member", group, character.id), None)

    def _character(self, character: int, traits: _Traits) -> Character:
        return Character(self._names.of(character), traits.stats, traits.tags, id=character)


class Newcomer(Struct, frozen=True, array_like=True):
    id: int
    known_as: int | None = None  # a persona of the same name


class Introduction(Struct, frozen=True, omit_defaults=True):
    """One `NAME:WHAT`."""

    who: int  # a character, or a group that the newcomers join
    stats: dict[str, int]  # each is given those that they lack
    newcomers: tuple[Newcomer, ...] = ()
    tags: tuple[str, ...] = ()  # for the newcomers
