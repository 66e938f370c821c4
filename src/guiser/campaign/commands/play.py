"""Playing a saved plan, a scene at a time."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, Any, ClassVar, Self

from msgspec.structs import replace

from guiser.campaign.commands.clock import Event, advance
from guiser.campaign.commands.don import Don, dress_first
from guiser.campaign.commands.meet import Meet
from guiser.campaign.commands.plans import Revision, at_revision
from guiser.campaign.declarations import Arg, Order, command
from guiser.campaign.declarations.arguments import Dice, PlanName
from guiser.campaign.disclosure.heard import planned_face
from guiser.campaign.history.edits import Edit
from guiser.campaign.meeting.circumstances import misses_a_face
from guiser.campaign.meeting.lineup import NothingToCheck
from guiser.campaign.meeting.pairings import NoDisguise
from guiser.campaign.meeting.prep import is_only_prep
from guiser.campaign.model.cast import Character
from guiser.campaign.model.modifiers import holds, plain, refuse_absent, taken_from, with_mods
from guiser.campaign.model.plans import Played, ScriptDisguise, ScriptScene, Slot, lost_in
from guiser.campaign.model.state import State
from guiser.campaign.plans.outline import departures, is_among, outline_of
from guiser.campaign.plans.scenes import read_scene, worn_once_dressed
from guiser.campaign.plans.scripts import current
from guiser.campaign.plans.written import find_scene, refuse_places
from guiser.campaign.plans.written import title as title_of
from guiser.campaign.reports import Disguised, Done, Met
from guiser.errors import Hint, Refusal
from guiser.gametime import duration
from guiser.text import quote

SceneKey = Annotated[str | None, Arg("Refuse unless this is the key of the next scene.", in_chat=False)]
Title = Annotated[
    str | None, Arg("A scene's title or its number, in place of the next scene.", label="Scene", usual=True)
]


@command(
    "play",
    in_chat=True,
    button="Play a scene",
    known_as="next, continue, heist",
    manual="odds#keeping-a-plan-and-playing-it",
)
def play(
    state: State,
    name: PlanName,
    *,
    title: Title = None,
    dice: Dice = None,
    scene: SceneKey = None,
    revision: Revision = None,
) -> "Play":
    """Play a scene of a saved plan: the next, or any other, as often as the party comes back.

    Anyone who is not yet in the plan's disguise puts it on. Then come the scene's wait, its events and its meeting.
    One undo takes it all back.
    """
    state.use_dice(dice)
    plan = at_revision(state, name, revision)
    _, chosen = _choose(state, plan, title, scene)
    script = current(state, plan)
    outline = outline_of(state, script, state.plans.progress(plan), only=title and chosen.key)
    ready = read_scene(state, outline.scenes[0], worn_once_dressed(state, outline))
    dons = tuple(_don(state, plan, disguise) for disguise in script.party)
    return Play(
        plan=plan, title=outline.scenes[0].title, dons=dons, seconds=ready.wait, scene=chosen, by_title=bool(title)
    )


def _don(state: State, plan: int, disguise: ScriptDisguise) -> Don:
    assert disguise.wearer
    return Don(
        wearers=(disguise.wearer,),
        system=state.books.get(disguise.system).info.id,
        face=planned_face(state, plan, disguise.persona),
        artist=disguise.by,
        mods=disguise.prep,
    )


def _choose(state: State, plan: int, title: str | None, expected: str | None) -> tuple[int, ScriptScene]:
    """The scene of that title, or else the next."""
    script = state.plans.script(plan)
    progress = state.plans.progress(plan)
    refuse_places(state.names.of(plan), script)
    if title is not None:
        if expected is not None:
            raise Refusal("Give a scene's title or the next scene's key, and not both.", "scene")
        return find_scene(script, progress, title)
    for number, scene in enumerate(script.scenes, 1):
        if scene.key in progress:
            continue
        if expected not in (None, scene.key):
            raise Refusal(f"The next scene is now {title_of(number, scene)}. Look at it before you go on.")
        return number, scene
    raise Refusal(f"The plan {quote(state.names.of(plan))} has no scene left to play. Name one, or start it over.")


class Play(Order[Met], frozen=True, kw_only=True):
    """It holds all that it needs of the plan, so that editing the plan later changes nothing that happened."""

    plan: int
    title: str
    dons: tuple[Don, ...]
    seconds: int = 0
    scene: ScriptScene
    by_title: bool = False  # so it may have been played before

    reseats: ClassVar = True  # its wait shortens every spell

    def spare_dice(self, report: Met) -> tuple[str, tuple[Hint, ...]]:
        return "No check in this scene needs one.", ()

    def editable(self) -> dict[str, Any]:
        return {"mods": self.scene.mods, "observer_mods": self.scene.observer_mods} if self.scene.observers else {}

    def edited(self, changes: dict[str, Any]) -> Self:
        return replace(self, scene=replace(self.scene, **changes))

    def as_of(self, state: State) -> Meet:
        party = tuple(wearer for don in self.dons for wearer in don.wearers)
        return Meet(meeting=replace(self.scene, wearers=self.scene.wearers or party)).with_those_left(state)

    def apply(self, state: State) -> Met:
        _claim(state, self.plan, None if self.by_title else self.scene.key, self.title)
        dons = self._one_each(state)
        meet = self.as_of(state)
        notes: list[str] = []
        dressed = dress_first(state, self._to_put_on(state, dons), notes, or_go_bare=True)
        were_on = _on(state, dons)
        if self.seconds:
            notes += [f"{duration(self.seconds)} passed.", *(change.note for change in advance(state, self.seconds))]
        cast = state.as_met(meet.in_person()).cast
        wearers = cast.each_of(meet.by())
        notes += self._befall(state, wearers)
        still_on = _on(state, dons)
        lost = tuple(slot for slot in dons if slot not in still_on)
        present = [observer for squad in self.scene.squads(cast.whoever) for observer in squad]
        for wearer in wearers if not self.scene.placed_as else ():
            self._refuse_a_lost_face(state, wearer, present, lost, were_on)
        state.plans.mark(self.plan, self.scene.key, Played(state.entry, lost=lost))
        report = _held(state, meet) if present else Met(summary="nobody is met.", burned=False, checks=[])
        report.summary = f"{self.title}: {report.summary}"
        report.dressed = dressed
        report.waited = self.seconds
        report.notes = [*departures(state, self.scene, state.cast.whoever), *notes, *report.notes]
        return report

    def _one_each(self, state: State) -> dict[Slot, Don]:
        """A group means its members at this point, which a corrected past may change."""
        dons: dict[Slot, Don] = {}
        for don in self.dons:
            for wearer in state.cast.each_of(don.wearers):
                dons.setdefault((wearer.id, don.system), replace(don, wearers=(wearer.id,)))
        return dons

    def _refuse_a_lost_face(
        self, state: State, wearer: Character, present: list[Character], lost: tuple[Slot, ...], were_on: set[Slot]
    ) -> None:
        """To the plan's odds that is a failure, so it must not be played as if they were simply present."""
        gone = [system for who, system in lost if who == wearer.id]
        worn = [layer.system for layer in state.layers.of(wearer.id)] if gone else []
        for observer in present if gone else ():
            if observer.id == wearer.id or not misses_a_face(state.books, observer, gone, worn):
                continue
            if were_on.isdisjoint((wearer.id, system) for system in gone):
                raise NoDisguise(wearer, observer)
            raise Refusal(
                f"{wearer.name}'s disguise would run out during the wait of {duration(self.seconds)} "
                f"in {self.title}, before anyone is met. Nothing was played. Shorten that wait in the plan, "
                "or make it a scene of its own and put the disguise on again after it."
            )

    def _to_put_on(self, state: State, dons: dict[Slot, Don]) -> list[Don]:
        """It is decided here and not in the parser, since a corrected past may leave someone dressed or not."""
        settled = lost_in(state.plans.progress(self.plan)) | _on(state, dons)
        return [don for slot, don in dons.items() if slot not in settled]

    def _befall(self, state: State, wearers: list[Character]) -> list[str]:
        notes = []
        for what in self.scene.events:
            for wearer in wearers:
                with suppress(Refusal):  # it is meant for a layer that someone else wears
                    notes += [change.note for change in Event(wearers=(wearer.id,), what=what).apply(state).changes]
        return notes


def _held(state: State, meet: Meet) -> Met:
    """A scene may send only those who come as they are. The plan's odds go on past it, and so does play."""
    try:
        return meet.apply(state)
    except NothingToCheck:
        return Met(summary="there is no disguise to check.", burned=False, checks=[])


def _on(state: State, dons: dict[Slot, Don]) -> set[Slot]:
    """Those of these disguises that are worn."""
    return {slot for slot, don in dons.items() if is_among(state.layers.of(slot[0]), don.system, don.face)}


def _claim(state: State, plan: int, scene: str | None, called: str) -> None:
    state.plans.require(plan)
    if scene in state.plans.progress(plan):
        raise Refusal(f"{called} has already been played.")


@command(
    "skip-scene", aside=True, in_chat=True, known_as="pass over, omit", manual="odds#keeping-a-plan-and-playing-it"
)
def skip_scene(
    state: State, name: PlanName, *, title: Title = None, scene: SceneKey = None, revision: Revision = None
) -> "SkipScene":
    """Pass over the next scene of a saved plan, or another. Nothing in it happens."""
    plan = at_revision(state, name, revision)
    number, chosen = _choose(state, plan, title, scene)
    return SkipScene(plan=plan, scene=chosen.key, title=title_of(number, chosen))


class SkipScene(Order[Done], frozen=True, kw_only=True):
    plan: int
    scene: str
    title: str

    def apply(self, state: State) -> Done:
        _claim(state, self.plan, self.scene, self.title)
        state.plans.mark(self.plan, self.scene, Played(state.entry, skipped=True))
        return Done(summary=f"Skipped {self.title} in the plan {quote(state.names.of(self.plan))}.")


@command("restart-plan", aside=True, known_as="reset, start over", manual="odds#keeping-a-plan-and-playing-it")
def restart_plan(state: State, name: PlanName) -> "RestartPlan":
    """Start a saved plan over. What was rolled, and what everyone believes, stands."""
    plan = state.find.plan(name)
    if not state.plans.progress(plan):
        raise Refusal(f"The plan {quote(state.names.of(plan))} is already at its first scene.")
    return RestartPlan(plan=plan)


class RestartPlan(Order[Done], frozen=True, kw_only=True):
    plan: int

    def apply(self, state: State) -> Done:
        name = state.plans.require(self.plan)
        for scene in state.plans.progress(self.plan):
            state.plans.mark(self.plan, scene, None)
        notes = ["What was rolled stands, and everyone believes what they did."]
        return Done(summary=f"The plan {quote(name)} starts over.", notes=notes)


def redressed(then: State, play: Play, dressed: Sequence[Disguised], edit: Edit) -> tuple[Play, Edit]:
    """The scene with its disguises put right, and what is left of the edit for its meeting."""
    slots = {(disguise.wearer_id, disguise.system) for disguise in dressed}
    at_meeting = (*play.scene.mods, *play.scene.observer_mods)
    added = [mod for mod in edit.mods if not _holds(play.scene.mods, mod)]
    unwanted = [name for name in edit.without if not _holds(at_meeting, name)]
    dons = []
    used: set[str] = set()
    for don in play.dons:
        wearers = [wearer for who in don.wearers for wearer in then.cast.standing_for(who)]
        if slots.isdisjoint((wearer, don.system) for wearer in wearers):
            dons.append(don)
            continue
        held = (*don.mods, *don.inherited(then)["mods"])
        moved = tuple(mod for mod in added if _holds(held, mod) or is_only_prep(then.books.get(don.system), mod))
        without = tuple(name for name in unwanted if _holds(held, name))
        left = taken_from(then, don.mods, without, wearers)
        dons.append(replace(don.leaving_out(without), mods=with_mods(with_mods(left, moved), edit.prep)))
        used.update(moved, without)
    party = then.cast.each_of(wearer for don in play.dons for wearer in don.wearers)
    refuse_absent(then, edit.prep, party, "wearer", "prep")
    refuse_absent(then, [mod for mod in added if mod in used], party, "wearer", "mods")
    rest = replace(
        edit,
        prep=() if slots else edit.prep,
        mods=tuple(mod for mod in edit.mods if mod not in used),
        without=tuple(name for name in edit.without if name not in used),
    )
    return replace(play, dons=tuple(dons)), rest


def _holds(mods: Sequence[str], name: str) -> bool:
    return holds(mods, plain(name))
