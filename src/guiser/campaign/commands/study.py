"""Players as observers. They may ask to study anyone, and the roll that they get may have nothing behind it."""

from functools import lru_cache
from typing import Annotated

from guiser.campaign.commands.ask import own_character
from guiser.campaign.commands.close_look import CloseLook, Nothing
from guiser.campaign.commands.offer import Offer, next_offer
from guiser.campaign.declarations import Arg, Order, command
from guiser.campaign.disclosure import notices
from guiser.campaign.model.pending import AskedToStudy, Caller
from guiser.campaign.model.state import State
from guiser.campaign.reports import Done
from guiser.errors import Hint, Refusal
from guiser.player import standing
from guiser.text import clean_name, quote, searchable

Character = Annotated[str, Arg("A player's character.", suggests="cast")]

MOST_HINTS = 6
_LITTLE_WORDS = frozenset({"a", "an", "the", "s", "and", "at", "by", "from", "in", "of", "on", "to", "with"})


@command("ask-to-study", aside=True, answers=("study", "decline-study"))
def ask_to_study(state: State, player: str, character: str, whom: str) -> "AskToStudy":
    """`whom` is never looked up, so nothing that the player gets back can depend on a hidden name."""
    seen = standing(state.notices, player)
    whom = clean_name(whom, "description")
    name = own_character(seen, character)
    if name in seen.studying:
        raise Refusal(f"You have already asked for {name}. Wait for the GM's answer.")
    return AskToStudy(character=state.find.one(name), asked=AskedToStudy(state.find.player(player), whom))


class AskToStudy(Order[Done], frozen=True, kw_only=True):
    """It depends on nothing, so that it never comes between the GM and their own undo."""

    character: int
    asked: AskedToStudy

    def apply(self, state: State) -> Done:
        asked = self.asked
        state.studies.put(self.character, state.entry, asked)
        notices.asked_to_study(state, asked.player, self.character, asked.whom)
        player = state.names.of(asked.player)
        return Done(summary=f"{player} asks for {state.names.of(self.character)} to study {quote(asked.whom)}.")


@command(
    "study",
    "Play",
    "study Dirk",
    "study Dirk Baron",
    in_chat=True,
    aside=True,
    known_as="inspect, examine, investigate, look closer",
    manual="story#a-player-studies-someone",
)
def study(
    state: State,
    character: Character,
    whom: Annotated[
        str | None, Arg("Who it really is; by default whom their words name.", suggests="cast", usual=True)
    ] = None,
) -> "Study":
    """Offer a player a blind roll to study someone.

    If that someone is in disguise when it is made, it is a new check, and otherwise there is nothing behind it. The
    player cannot tell which.
    """
    observer = state.find.one(character)
    player = _player_of(state, observer)
    asked = state.studies.latest({observer: player}).get(observer)
    studied = _meant(state, observer, asked) if whom is None else _named(state, whom)
    note = _studies(state, observer, asked)
    roll = CloseLook(observer=observer, studied=studied)
    return Study(player=player, number=next_offer(state, player), roll=roll, note=note, character=observer)


def _player_of(state: State, character: int) -> int:
    player = state.players.of(character)
    if not player:
        raise Refusal(f"{state.names.of(character)} has no player. Name a player's character.", "character")
    return player


def _named(state: State, whom: str) -> int:
    """Someone who has left the cast can be studied while an impostor has their place."""
    namesake = state.find.namesake(whom)
    return namesake if namesake and namesake in state.impostors.away() else state.find.one(whom)


def _meant(state: State, observer: int, asked: AskedToStudy | None) -> int:
    """A guess could leave a real disguise unchecked, so it is made only if just one fits."""
    fitting = seeming(state, observer, asked.whom) if asked else []
    if len(fitting) != 1:
        name = state.names.of(observer)
        hints = [Hint("study", {"character": name, "whom": state.names.of(who)}) for who in fitting[:MOST_HINTS]]
        hints.append(Hint("decoy", {"name": name}))
        raise Refusal(f"Say whom {name} studies. If it is nobody in the cast, offer a decoy.", "whom", hints)
    return fitting[0]


def seeming(state: State, observer: int, words: str) -> list[int]:
    """Those who appear under a name that these words point to, the disguised first.

    Any word of a name will do, so "odo" fits Brother Odo. But "brother odo" does not fit Brother Tom as well. An
    impostor and the one whom they replace are one answer, under the real one's name.
    """
    faces = state.layers.faces()
    said = _telling_words(words)
    names = {
        character.id: _telling_words(faces.get(character.id, character.name))
        for character in state.cast.everyone().values()
        if character.id != observer
    }
    shared = {character: name & said for character, name in names.items() if not _only_numbers(name & said)}
    ways = set(shared.values())
    fitting = [
        character
        for character, common in shared.items()
        if common == names[character] or not any(common < other for other in ways)
    ]
    fitting.sort(key=lambda character: character not in faces)
    real = {impostor: real for real, impostor in state.impostors.away().items()}
    return [meant for meant in dict.fromkeys(real.get(one, one) for one in fitting) if meant != observer]


@lru_cache(maxsize=4096)  # the board asks about the whole cast for as long as a player waits
def _telling_words(text: str) -> frozenset[str]:
    """With no punctuation and no little words, so that "the nun's" holds "Nun", and "that stranger" "a stranger"."""
    words = frozenset("".join(letter if letter.isalnum() else " " for letter in searchable(text)).split())
    return words - _LITTLE_WORDS or words


def _only_numbers(words: frozenset[str]) -> bool:
    """True of no words, too."""
    return all(word.isdigit() for word in words)


class Study(Offer, frozen=True, kw_only=True):
    """An offer that answers what a player asked."""

    character: int

    def apply(self, state: State) -> Done:
        if state.players.of(self.character) != self.player:
            raise Refusal(f"{state.names.of(self.character)} has no player, or another.")
        state.studies.settle(self.character)
        return super().apply(state)


@command(
    "decline-study",
    "The record",
    "decline-study Dirk",
    in_chat=True,
    aside=True,
    button="Say no to studying",
    known_as="refuse, deny, reject",
    manual="story#a-player-studies-someone",
)
def decline_study(state: State, character: Character) -> "DeclineStudy":
    """Say no to a player who asked to study someone."""
    return DeclineStudy(character=state.find.one(character))


class DeclineStudy(Order[Done], frozen=True, kw_only=True):
    character: int

    def apply(self, state: State) -> Done:
        name = state.cast.one(self.character).name
        asked = state.studies.settle(self.character)
        if not asked or asked.player != state.players.of(self.character):
            raise Refusal(f"{name} has not asked to study anyone. Check what is waiting.", hints=[Hint("status")])
        notices.study_declined(state, asked.player, self.character, asked.whom)
        return Done(summary=f"Said no to {name} studying {quote(asked.whom)}.")


@command(
    "decoy",
    "Play",
    "decoy Dirk",
    'decoy Dirk --note "Insight, please"',
    in_chat=True,
    aside=True,
    button="Offer a decoy roll",
    known_as="fake roll, dummy, red herring",
    manual="story#decoy-rolls",
)
def decoy(
    state: State,
    name: Annotated[str, Arg("A player's character, or a player.", suggests="cast or players")],
    *,
    note: Annotated[str, Arg("What the player is told the roll is for.", "--note", "TEXT", usual=True)] = "",
    open: Annotated[bool, Arg("They roll their own dice, and give the total.", "--open")] = False,
) -> Offer:
    """Offer a blind roll with nothing behind it.

    To the player it is the same as a real one, so being asked to roll gives nothing away. A blind one with no note
    also answers a character who has asked to study someone.
    """
    who = state.find.who_or_player(name, player=False)
    is_player = state.names.kind(who) == "player"
    characters = state.players.characters(who) if is_player else [state.find.one(name)]
    if not characters:
        raise Refusal(f"{state.names.of(who)} plays nobody. Give them a character first.", "name")
    first = characters[0]
    player = _player_of(state, first)
    info = state.books.get().info
    if open and not info.roll:
        raise Refusal(f"{info.title} has no totals to call. Offer it as a blind roll.", "open")
    caller = Caller("observer", first) if open else None
    number = next_offer(state, player)
    # Studying is always a blind roll, so an open answer would be known for a decoy.
    asking = {} if note or open else state.studies.latest(dict.fromkeys(characters, player))
    if asking:
        character, asked = next(iter(asking.items()))
        note = _studies(state, character, asked)
        roll = Nothing(wearers=(character,))
        return Study(player=player, number=number, roll=roll, note=note, character=character)
    roll = Nothing(wearers=tuple(characters))
    return Offer(player=player, number=number, roll=roll, caller=caller, note=note and clean_name(note, "note"))


def _studies(state: State, character: int, asked: AskedToStudy | None) -> str:
    return f"{state.names.of(character)} studies {quote(asked.whom) if asked else 'someone'}."
