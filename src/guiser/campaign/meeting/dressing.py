"""The personas that a meeting's wearers come as, and who has yet to put theirs on. Play and odds share this."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from guiser import limits
from guiser.campaign.meeting.prep import Faces, Prepared, after_leaving_out, all_they_bring, prepared
from guiser.campaign.model.cast import Character
from guiser.campaign.model.modifiers import among, holder_of, refuse_absent, split_name, with_ids
from guiser.campaign.model.personas import Face
from guiser.campaign.model.state import State
from guiser.errors import Refusal, blame
from guiser.rules.modifiers import USING
from guiser.text import Names, clean_name, each, fold, listed, quote


class Outfit(NamedTuple):
    """One `--as`."""

    wearer: int | None  # the character or group whose it is; None for everyone's
    face: Face | None


class Dressing(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """It is stored as it is, in the order of a meeting."""

    system: str
    outfits: tuple[Outfit, ...]  # characters' own first, then groups', then everyone's
    prep: tuple[str, ...] = ()
    without: tuple[str, ...] = ()  # of the modifiers that come with a persona or a wearer
    artists: dict[int, int] = {}  # by wearer
    offered: int = 0  # the entry that offered the meeting to a player, if one did

    def faces(self, state: State, party: Sequence[Character]) -> Faces:
        """Whoever is left out comes as they are."""
        faces: Faces = {}
        for wearer, face in self.outfits:
            for member in state.cast.standing_for(wearer) if wearer else [one.id for one in party]:
                faces.setdefault(member, face)
        return {one.id: faces[one.id] for one in party if one.id in faces}

    def for_those_left(self, state: State, wearers: tuple[int, ...]) -> "Dressing | None":
        """Without the personas and modifiers of whoever has gone since it was offered."""
        party = [member for who in wearers for member in state.cast.whoever(who)]
        outfits = tuple(one for one in self.outfits if not one.wearer or _is_among(state, party, one.wearer))
        prep, without = among(state, self.prep, party), among(state, self.without, party)
        return replace(self, outfits=outfits, prep=prep, without=without) if outfits else None

    def to_put_on(self, state: State, party: Sequence[Character]) -> Faces:
        """A persona that is on already keeps its roll. So does any that was put on since this was offered."""
        faces = self._wanted(state, party)
        return {wearer: face for wearer, face in faces.items() if not self._is_on(state, wearer, face)}

    def to_uncover(self, state: State, party: Sequence[Character]) -> list[int]:
        """Those who have theirs on under an illusion, which must come off for it to be seen."""
        return [
            wearer
            for wearer, face in self._wanted(state, party).items()
            if self._is_on(state, wearer, face) and not self._is_on(state, wearer, face, showing=True)
        ]

    def _wanted(self, state: State, party: Sequence[Character]) -> Faces:
        def has_dressed_since(wearer: int) -> bool:
            return any(layer.system == self.system and layer.donned > self.offered for layer in state.layers.of(wearer))

        faces = self.faces(state, party)
        return {wearer: face for wearer, face in faces.items() if not (self.offered and has_dressed_since(wearer))}

    def _is_on(self, state: State, wearer: int, face: Face | None, *, showing: bool = False) -> bool:
        worn = [layer for layer in state.layers.of(wearer) if layer.donned and layer.system == self.system]
        return bool(face and any(layer.persona == face.persona for layer in (worn[:1] if showing else worn)))

    def idle(self, state: State, party: Sequence[Character]) -> dict[str, list[str]]:
        """The modifiers that would reach nobody who dresses, by the argument that they were typed in."""
        dressing = state.cast.get_each(self.to_put_on(state, party))
        idle = {}
        for field, mods in {"prep": self.prep, "without": self.without}.items():
            reaching = among(state, mods, dressing) if dressing else ()
            if unreached := [mod for mod in mods if mod not in reaching]:
                idle[field] = unreached
        return idle

    def prepared(self, state: State, wearer: int, face: Face | None) -> Prepared:
        with blame("prep"):
            return prepared(state, state.books.get(self.system), face, wearer, self.prep, self.without, as_before=True)


def find_dressing(
    state: State,
    wearers: tuple[int, ...],
    persona: Names | None,
    face_of: Callable[[str], Face | None],
    *,
    prep: Names,
    without: Names,
    artists: Mapping[str, str] | None,
    system: str | None,
) -> Dressing | None:
    """What was typed, if any persona was. `face_of` finds one by its name."""
    if persona is None or not each(persona):
        return None
    party = state.cast.each_of(wearers)
    game = state.books.get(system)
    made_by = {state.find.one(wearer): state.find.one(artist) for wearer, artist in (artists or {}).items()}
    dressing = Dressing(system=game.info.id, outfits=_outfits(state, party, each(persona), face_of), artists=made_by)
    faces = dressing.faces(state, party)
    given = with_ids(state, prep, "prep")
    left_out = with_ids(state, without, "without")
    refuse_absent(state, given, party, "wearer", "prep")
    _refuse_faceless(state, given, faces)
    usual = all_they_bring(state, game, faces, as_before=True)
    return replace(dressing, prep=after_leaving_out(state, usual, given, left_out, party), without=left_out)


@blame("persona")
def _outfits(
    state: State, party: Sequence[Character], typed: Sequence[str], face_of: Callable[[str], Face | None]
) -> tuple[Outfit, ...]:
    if len(typed) > limits.PARTY + 1:
        raise Refusal(f"At most {limits.PARTY} wearers or groups can have a persona of their own. Name fewer.")
    known: dict[str, Face | None] = {}  # so that a new persona which two of them wear is made once
    faces: dict[int | None, Face | None] = {}
    for text in typed:
        wearer, name = whose_persona(state, party, text)
        refuse_wearers_in(state, party, name)
        if fold(name) not in known:
            known[fold(name)] = face_of(name)
        if faces.setdefault(wearer, known[fold(name)]) != known[fold(name)]:
            whom = state.names.of(wearer) if wearer else "everyone"
            raise Refusal(f'Two personas are given for {whom}. Give one, or say whose each is, as in "NAME: PERSONA".')
    in_order = sorted(faces, key=lambda wearer: (wearer is None, bool(wearer and state.cast.is_group(wearer))))
    return tuple(Outfit(wearer, faces[wearer]) for wearer in in_order)


def whose_persona(state: State, party: Sequence[Character], typed: str) -> tuple[int | None, str]:
    """The wearer in `NAME: PERSONA`, and the persona. If NAME is not in the party, it is all the persona."""
    wearer, name = split_name(state, typed)
    if wearer is None or state.find.persona(typed) or state.find.namesake(typed):
        return None, typed
    is_here = _is_among(state, party, wearer)
    replacement = None if is_here else state.impostors.every().get(wearer)
    if replacement and any(one.id == replacement.real for one in party):  # as a persona, it would be told to players
        real = state.names.of(replacement.real)
        message = f"{state.names.of(wearer)} keeps {real}'s face while standing in. Give that persona to {real}."
        raise Refusal(message, "persona")
    return (wearer, name) if is_here else (None, typed)


def _is_among(state: State, party: Sequence[Character], who: int) -> bool:
    return any(member in party for member in state.cast.whoever(who))


@blame("persona")
def refuse_wearers_in(state: State, party: Sequence[Character], persona: str | None) -> None:
    """Taken as one new persona, a slip such as `Ann: Nun; Mimic: Brak` would be told to Ann's player."""
    if not persona or state.find.persona(persona) or state.find.namesake(persona):
        return
    name = clean_name(persona, "persona")
    rest = name
    for wearer in party:  # the marks in a wearer's own name part nothing, as in "Dr: No's aunt"
        rest = rest.replace(wearer.name, "")
    is_one_each = len(party) > 1 and (re.search("[:;=]|, .* as ", rest) or state.find.seems_a_list(name))
    if is_one_each or state.find.says_whose(name):
        raise Refusal(
            f"{quote(persona)} would be one persona's name, which its wearers' players are told. "
            "Check who is wearing it, and give each wearer's by itself. "
            "If it is really called that, put it in the wardrobe first."
        )


def _refuse_faceless(state: State, prep: Sequence[str], faces: Faces) -> None:
    reaching = among(state, prep, state.cast.get_each(faces))
    names = [state.names.of(holder) for mod in prep if mod not in reaching and (holder := holder_of(mod))]
    if names:
        message = f"No persona is given for {listed(dict.fromkeys(names))}, so nothing is put on. Give one."
        raise Refusal(message, "prep")


def with_using(
    state: State, dressing: Dressing | None, wearers: tuple[int, ...], using: str | None
) -> tuple[Dressing | None, str | None]:
    """Another stat is for the roll at the mirror if one is made, and otherwise it is left for the meeting's."""
    if not (dressing and using and "don" in state.books.get(dressing.system).info.using.at):
        return dressing, using
    if not dressing.to_put_on(state, state.cast.each_of(wearers)):
        return dressing, using
    return replace(dressing, prep=(*dressing.prep, f"{USING}={using}")), None
