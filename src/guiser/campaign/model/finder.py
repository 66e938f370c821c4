"""From the names that people type to ids. A command does this once, in its parser."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from guiser import limits
from guiser.campaign.model.cast import Cast
from guiser.campaign.model.counters import Counters
from guiser.campaign.model.names import NameRegister
from guiser.campaign.model.personas import UNHEARD_OF, Face, Personas
from guiser.campaign.model.plans import Plans
from guiser.campaign.model.players import Players
from guiser.errors import Hint, Refusal, blame
from guiser.rules import STRANGER
from guiser.text import Names, clean_name, each, fold, listed, match, matches, nearest, quote, unknown

_MOST_PIECES = 8  # between the commas of one name


def split_at(mark: str, typed: str, is_whole: Callable[[str], object]) -> Iterator[str]:
    """The parts between the marks, where a run that `is_whole` stays one. If all are empty, it gives one such."""
    pieces = typed.split(mark)
    is_first = True
    while pieces:
        longest_first = range(min(len(pieces), _MOST_PIECES), 1, -1)
        size = next((size for size in longest_first if is_whole(mark.join(pieces[:size]))), 1)
        part = mark.join(pieces[:size]).strip()
        del pieces[:size]
        if part or (is_first and not pieces):
            is_first = False
            yield part


def if_a_slip(kind: str, name: str, known: Iterable[str]) -> list[str]:
    """A note if this new name looks like a slip for one that is `known`."""
    close = listed(map(quote, nearest(name, known, cutoff=0.75)), "or")
    return [f"{quote(name)} is a new {kind}, close to {close}. If you meant that, undo."] if close else []


class Finder:
    def __init__(
        self, names: NameRegister, cast: Cast, players: Players, personas: Personas, plans: Plans, counters: Counters
    ) -> None:
        self._names = names
        self._cast = cast
        self._players = players
        self._personas = personas
        self._plans = plans
        self._counters = counters
        self._arriving: set[int] = set()  # the characters that this command is about to add
        self._filling: set[int] = set()  # the groups that it is about to give members

    # Characters and groups

    def _groups(self) -> dict[int, str]:
        return {group: self._names.of(group) for group in (*self._cast.groups(), *self._filling)}

    def character(self, name: str) -> int | None:
        called = self._names.called("character", name)
        return next(
            (character for character in called if character in self._arriving or self._cast.peek(character)), None
        )

    def group(self, name: str) -> int | None:
        return next((group for group in self._names.called("group", name) if self._has_members(group)), None)

    def _has_members(self, group: int) -> bool:
        return group in self._filling or self._cast.has_members(group)

    def namesake(self, name: str) -> int | None:
        """Those who have left the cast count too, since the dead can be impersonated."""
        return self.character(name) or next(iter(self.departed(name)), None)

    def departed(self, name: str) -> tuple[int, ...]:
        """Everyone of that name who has been removed from the cast."""
        return tuple(filter(self._cast.was_removed, self._names.called("character", name)))

    def character_or_group(self, name: str) -> int | None:
        return self.character(name) or self.group(name)

    def who(self, name: str) -> int:
        """A character or a group."""
        if found := self.character_or_group(name):
            return found
        raise unknown("character or group", name, self.cast_names(), "See the cast, or add them to it.")

    def wearers(self, typed: Names) -> tuple[int, ...]:
        """Characters and groups, with commas between. A name that holds a comma of its own is found first."""
        return tuple(dict.fromkeys(map(self.who, self.names_in(",".join(each(typed))))))

    def names_in(self, typed: str) -> Iterator[str]:
        return split_at(",", typed, self.character_or_group)

    def seems_a_list(self, new_name: str) -> bool:
        """Such as `Maid,Porter` or `Cap; Maid`, but not `Vance, the Younger`."""
        pieces = re.split("[,;]", new_name[: limits.NAME])
        is_unspaced = re.search(r",[^\s\d]", new_name)
        return len(pieces) > 1 and bool(is_unspaced or any(map(self.character_or_group, pieces)))

    def says_whose(self, text: str) -> bool:
        """Whether `NAME:` stands anywhere in it, for a group or a character, even one who has been removed."""
        *before_colons, _ = fold(text[: 2 * limits.NAME]).split(":")
        endings = (piece[word.start() :] for piece in before_colons for word in re.finditer(r"\w+", piece))
        return any(self.namesake(ending) or self.group(ending) for ending in endings)

    def who_or_player(self, name: str, *, player: bool) -> int:
        """A character or a group comes first, unless `player`."""
        if player:
            return self.player(name)
        return self.character_or_group(name) or self.seated(name) or self.who(name)

    def one(self, name: str) -> int:
        found = self.who(name)
        if self._cast.is_group(found):
            members = listed(member.name for member in self._cast.some(found))
            raise Refusal(f"{quote(name)} is a group, and one character is needed here. It holds {members}.")
        return found

    def any_of(self, names: Names, field: str) -> tuple[int, ...]:
        """Characters and groups, of whom there may be none. `field` is the argument that they were typed in."""
        with blame(field):
            return tuple(dict.fromkeys(map(self.who, each(names))))

    def cast_names(self) -> list[str]:
        return [*(character.name for character in self._cast.everyone().values()), *self._groups().values()]

    def new_character(self, name: str) -> int:
        self.refuse_taken(name)
        character = self._names.coin("character", name)
        self._arriving.add(character)
        return character

    def group_to_join(self, typed: str) -> int:
        """One that has stood empty is taken up again, so that the log's older mentions of it still hold."""
        name = clean_name(typed, "group", "groups")
        if self.character(name):
            raise Refusal(f"{quote(name)} is a character's name. Call the group something else.", "groups")
        empty = (group for group in self._names.called("group", name) if self._names.of(group) == name)
        group = self.group(name) or next(empty, None) or self._names.coin("group", name)
        self._filling.add(group)
        return group

    @blame("name")
    def refuse_taken(self, name: str) -> None:
        if taken := self.character(name):
            name = self._names.of(taken)
            hint = Hint("set", {"name": name})
            raise Refusal(f"{name} already exists. Use another name, or change them instead.", hints=[hint])
        if group := self.group(name):
            raise Refusal(f"A group called {self._names.of(group)} already exists. Use another name.")

    # Players

    def seated(self, name: str) -> int | None:
        return next(filter(self._players.is_seated, self._names.called("player", name)), None)

    @blame("player")
    def player(self, name: str) -> int:
        if found := self.seated(name):
            return found
        character = self.character(name)
        if character and (player := self._players.of(character)):
            raise Refusal(f"{self._names.of(character)} is a character. Name their player, {self._names.of(player)}.")
        raise unknown("player", name, self._players.seated().values(), "Give a character a player first.")

    def reachable(self, name: str) -> int | None:
        """A player at the table, or one whose coming was taken back."""
        reachable = self._players.reachable()
        return next((player for player in self._names.called("player", name) if player in reachable), None)

    def viewer(self, name: str) -> int:
        return self.reachable(name) or self.player(name)

    def player_to_seat(self, typed: str) -> int:
        """Someone who takes the name of a player who has left is a new player, and inherits nothing."""
        name = clean_name(typed, "player")
        return self.reachable(name) or self._names.coin("player", name)

    # Personas

    @cached_property
    def _persona_names(self) -> dict[int, str]:
        return self._personas.every()

    @cached_property
    def _folded_personas(self) -> set[str]:
        """An import asks about thousands of names."""
        return set(map(fold, self._persona_names.values()))

    def personas(self) -> dict[int, str]:
        """Those in use."""
        return {persona: name for persona, name in self._persona_names.items() if self._personas.in_use(persona)}

    def persona(self, name: str) -> int | None:
        if fold(name) not in self._folded_personas:
            return None
        return next(filter(self._personas.in_use, matches(name, self._persona_names)), None)

    def face(self, typed: str) -> Face:
        """The persona of that name, which is made if there is none.

        It is `called` just what was typed: a player who saw it respelled would learn that the name is in use.
        """
        name = clean_name(typed, "persona")
        namesake = self.namesake(name)
        if persona := self.persona(name):
            return Face(persona, name, namesake)
        unused = (persona for persona, spelled in self._persona_names.items() if spelled == name)
        return Face(next(unused, None) or self._names.coin("persona", name), name, namesake)

    def supposed_face(self, typed: str | None) -> Face | None:
        """As `face_if_named`, for a question: nothing is made."""
        if typed is None or fold(typed) == STRANGER:
            return None
        name = clean_name(typed, "persona")
        persona = self.persona(name)
        return Face(persona or UNHEARD_OF, self._persona_names[persona] if persona else name, self.namesake(name))

    def face_if_named(self, typed: str | None) -> Face | None:
        return None if typed is None or fold(typed) == STRANGER else self.face(typed)

    def near_miss(self, name: str | None) -> list[str]:
        """A note if this persona is new, but looks like a slip for a name already in use."""
        if name is None or fold(name) == STRANGER or self.persona(name) or self.namesake(name):
            return []
        known = [*self.personas().values(), *(character.name for character in self._cast.everyone().values())]
        return if_a_slip("persona", name, known)

    # Plans

    def saved_plan(self, name: str) -> int | None:
        return match(name, self._plans.every())

    @blame("name")
    def plan(self, name: str) -> int:
        if found := self.saved_plan(name):
            return found
        raise unknown("saved plan", name, self._plans.every().values(), "Save one first.")

    def _is_in_the_cast(self, who: int) -> bool:
        return self._has_members(who) if self._cast.is_group(who) else bool(self._cast.peek(who))

    def clashes(self) -> set[tuple[int, int]]:
        """Each two things that share a name and must not. Only undoing or amending the past can bring that about."""
        ever = self._names.every("character") | self._names.every("group")
        uses = Counter(map(fold, ever.values()))
        cast = {who: name for who, name in ever.items() if uses[fold(name)] > 1 and self._is_in_the_cast(who)}
        pairs = set()
        for names in (cast, self._players.seated(), self.personas(), self._plans.every(), self._counters.names()):
            first: dict[str, int] = {}
            for identity, name in sorted(names.items()):
                if first.setdefault(fold(name), identity) != identity:
                    pairs.add((first[fold(name)], identity))
        return pairs
