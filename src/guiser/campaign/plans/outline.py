"""A plan's script against the campaign as it stands: who goes, what they still have to put on, and who is met."""

from collections.abc import Iterable
from functools import cache, cached_property

from msgspec import Struct
from msgspec.structs import replace

from guiser import limits
from guiser.campaign.meeting.circumstances import refuse_shared_payment
from guiser.campaign.meeting.dressing import refuse_wearers_in
from guiser.campaign.meeting.lineup import as_attended, refuse_crowd, singles_anyone_out, squads_at, with_those_left
from guiser.campaign.model.cast import Character
from guiser.campaign.model.layers import Layer
from guiser.campaign.model.meetings import Members
from guiser.campaign.model.modifiers import Handout, with_names
from guiser.campaign.model.personas import Face, is_named
from guiser.campaign.model.plans import Progress, Script, ScriptScene, Slot, lost_in
from guiser.campaign.model.state import State
from guiser.campaign.plans.written import in_party, in_scene, title
from guiser.errors import Refusal, blame
from guiser.text import clean_name, listed, quote

LARGE = 20_000  # checks


class PlannedDisguise(Struct, frozen=True):
    """One character's disguise in one game."""

    number: int | None  # of its [[party]] table, if it has one
    wearer: int
    system: str
    face: Face | None = None
    prep: tuple[str, ...] = ()
    artist: int | None = None


class Variant(Struct, frozen=True):
    """The plan, or the plan with one piece of advice taken."""

    party: tuple[PlannedDisguise, ...]
    scenes: tuple[ScriptScene, ...]
    avoided: tuple[int, ...] = ()  # characters and groups


class SceneToPlay(Struct):
    number: int  # in the whole plan
    title: str
    script: ScriptScene  # as it can be played today
    going: list[Character]  # the wearers who are met
    squads: list[list[Character]]  # the observers, as they were named
    present: list[Character]  # the same, one by one
    in_person: frozenset[int]  # as `Meeting` has it


class Outline(Struct, dict=True):
    party: tuple[PlannedDisguise, ...]
    wearers: dict[int, Character]  # those of the party, by id
    scenes: list[SceneToPlay]
    groups: dict[int, frozenset[int]]  # the members of each
    worn: frozenset[Slot]  # the disguises that are on already
    lost: frozenset[Slot]  # those that ran out in a scene which has been played
    notes: list[str]

    @cached_property
    def plan(self) -> Variant:
        return Variant(self.party, tuple(scene.script for scene in self.scenes))

    @cached_property
    def observers(self) -> list[Character]:
        """In the order first met. The odds know an observer by their place in this list."""
        return _each_once(observer for scene in self.scenes for observer in scene.present)

    @cached_property
    def place_of(self) -> dict[int, int]:
        return {observer.id: place for place, observer in enumerate(self.observers)}

    def places(self, ids: Iterable[int]) -> frozenset[int]:
        """Of those among these who are observers."""
        return frozenset(self.place_of[who] for who in ids if who in self.place_of)

    def to_put_on(self, party: Iterable[PlannedDisguise]) -> list[PlannedDisguise]:
        settled = self.worn | self.lost
        return [disguise for disguise in party if (disguise.wearer, disguise.system) not in settled]

    def checks(self) -> int:
        """The most that playing it could take."""
        return len(self.party) * sum(len(scene.present) for scene in self.scenes)

    def is_large(self) -> bool:
        """If so, less advice is tried, to keep the answer quick."""
        return self.checks() > LARGE

    def members(self, everyone: Iterable[int]) -> set[int]:
        """The characters that these characters and groups come to."""
        return {member for who in everyone for member in self.groups.get(who, [who])}

    def empties_a_scene(self, avoided: Iterable[int]) -> bool:
        """Such advice is ruled out, or the best would always be to stay at home."""
        members = self.members(avoided)
        return any(all(one.id in members for one in scene.present) for scene in self.scenes if scene.present)

    def leaves_only_wearers(self, avoided: Iterable[int]) -> bool:
        """Whether some scene would have nobody for its wearers to meet but themselves."""
        members = self.members(avoided)
        for scene in self.scenes if members else ():
            left = [one for one in scene.present if one.id not in members]
            if 0 < len(left) < len(scene.present) and all(one in scene.going for one in left):
                return True
        return False

    def companions(self) -> list[Character]:
        """Those whom a scene names as wearers, and whom the plan does not dress."""
        return _each_once(one for scene in self.scenes for one in scene.going if one.id not in self.wearers)


def outline_of(
    state: State,
    script: Script,
    progress: Progress,
    *,
    fresh: bool = False,
    at_top: bool = False,
    only: str | None = None,
) -> Outline:
    """`at_top` is for a file whose one wearer has no [[party]] table. `only` is one scene's key, played or not."""
    whoever = cache(state.cast.whoever)  # a long plan meets the same people many times
    party = _party(state, script, at_top=at_top)
    wearers = {wearer.id: wearer for disguise in party for wearer in whoever(disguise.wearer)}
    worn = frozenset((disguise.wearer, disguise.system) for disguise in party if _is_worn(state, disguise))
    away = state.impostors.away()
    outline = Outline(
        party=party,
        wearers=wearers,
        scenes=[],
        groups={
            group: frozenset(away.get(one, one) for one in members) for group, members in state.cast.groups().items()
        },
        worn=frozenset() if fresh else worn,
        lost=frozenset() if fresh else lost_in(progress) - worn,
        notes=[],
    )
    for number, scene in enumerate(script.scenes, 1):
        if scene.key == only if only else scene.key not in progress:
            to_play = _to_play(state, number, scene, script.wearers, whoever)
            outline.scenes.append(to_play)
            notes = [*departures(state, scene, whoever), *_left_out(state, scene, to_play.script)]
            outline.notes += [f"{to_play.title}: {note}" for note in notes]
    if not any(scene.observers for scene in script.scenes):
        raise Refusal("Nobody is met. Give a scene some observers.", "scene")
    _refuse_size(outline)
    return outline


def _each_once(characters: Iterable[Character]) -> list[Character]:
    first: dict[int, Character] = {}
    for character in characters:
        first.setdefault(character.id, character)
    return list(first.values())


def _to_play(state: State, number: int, scene: ScriptScene, party: tuple[int, ...], whoever: Members) -> SceneToPlay:
    with in_scene(number, scene, "name"):
        called = clean_name(title(number, scene), "scene's name")
    with in_scene(number, scene, "system"):
        state.books.get(scene.system)
    meeting = replace(scene, wearers=scene.wearers or party)
    if singles_anyone_out(meeting) or not all(map(whoever, meeting.everyone_named())):  # it reads the cast afresh
        meeting = with_those_left(state, meeting)
    view, meeting = as_attended(state, meeting)
    scene = replace(meeting, wearers=scene.wearers and meeting.wearers)
    if view is not state:
        state, whoever = view, view.cast.whoever
    with in_scene(number, scene, "wearers"):
        going = state.cast.each_of(meeting.wearers)
    with in_scene(number, scene, "lead" if scene.lead else "is" if scene.placed_as else "crowd"):
        squads = squads_at(state, scene, going, scene.squads(whoever))
    present = [observer for squad in squads for observer in squad]
    with in_scene(number, scene, "observers"):
        refuse_crowd(going, present)
    return SceneToPlay(number, called, scene, going, squads, present, meeting.in_person)


def departures(state: State, scene: ScriptScene, whoever: Members) -> list[str]:
    """A note, if the scene names anyone who has since been removed."""
    gone = [state.names.of(who) for who in scene.named if not whoever(who)]
    verb = "is" if len(gone) == 1 else "are"
    return [f"{listed(gone, most=20)} {verb} no longer in the cast, and {verb} not met."] if gone else []


def _left_out(state: State, written: ScriptScene, today: ScriptScene) -> list[str]:
    used = {*today.mods, *today.observer_mods}
    unused = with_names(state, (mod for mod in (*written.mods, *written.observer_mods) if mod not in used))
    notes = [f"{quote(mod)} is for someone who is not there, and is left out." for mod in unused]
    if written.lead and not today.lead:
        notes.append(f"{state.names.of(written.lead)} is not there to speak for the party, so each is checked.")
    return notes


def _is_worn(state: State, disguise: PlannedDisguise) -> bool:
    return is_among(state.layers.peek(disguise.wearer), disguise.system, disguise.face)


def is_among(layers: Iterable[Layer], system: str, face: Face | None) -> bool:
    """With no persona, any unnamed disguise is the plan's."""
    personas = [layer.persona for layer in layers if layer.donned and layer.system == system]
    return face.persona in personas if face else not all(map(is_named, personas))


def _party(state: State, script: Script, *, at_top: bool) -> tuple[PlannedDisguise, ...]:
    """One disguise for each character and game."""
    party: dict[Slot, PlannedDisguise] = {}
    for place, table in enumerate(script.party):
        number = None if at_top else place + 1
        with in_party(number, "system"):
            system = state.books.get(table.system).info.id
        with in_party(number, "persona"):
            face = state.find.supposed_face(table.persona)
        if table.by is not None:
            with in_party(number, "by"):
                _still_there(state, table.by)
        with in_party(number, "wearer"):
            wearers = _still_there(state, table.wearer)
        with in_party(number, "persona"):
            refuse_wearers_in(state, wearers, table.persona)
        with in_party(number, "prep"):
            refuse_shared_payment(state, state.books.get(system), table.prep, wearers)
            prep = Handout(state, table.prep)
        with in_party(number, "wearer"):
            for wearer in wearers:
                if (wearer.id, system) in party:
                    raise _listed_twice(state, wearer, system)
                own = prep.to(wearer.id)
                party[wearer.id, system] = PlannedDisguise(number, wearer.id, system, face, own, table.by)
            if len(party) > limits.PARTY:
                raise Refusal(f"A plan puts on at most {limits.PARTY} disguises, not {len(party):,}. Send fewer.")
    if not party:
        raise Refusal("Nobody goes. Add a wearer.", "party")
    return tuple(party.values())


def _listed_twice(state: State, wearer: Character, system: str) -> Refusal:
    message = f"{wearer.name} is in the party twice. List them once for each game."
    if any(modifier.illusion for modifier in state.books.get(system).info.modifiers):
        message += " For an illusion over make-up, put the make-up on now, and plan the illusion as another persona."
    return Refusal(message)


def _still_there(state: State, who: int | None) -> list[Character]:
    if who is None:
        raise Refusal("Choose who goes.")
    members = state.cast.whoever(who)
    if not members:
        raise Refusal(f"{state.names.of(who)} is no longer in the cast. Choose someone else.")
    return members


@blame("scene")
def _refuse_size(outline: Outline) -> None:
    disguises = len(outline.party) + len(outline.companions())
    pairs = disguises * len(outline.observers)
    meetings = disguises * sum(len(scene.present) for scene in outline.scenes)
    if pairs > limits.CROWD or meetings > limits.VISITS:
        raise Refusal(
            f"The limit is {limits.CROWD:,} pairs of disguise and observer, meeting {limits.VISITS:,} times in all. "
            f"This has {pairs:,} and {meetings:,}. Split the plan."
        )
