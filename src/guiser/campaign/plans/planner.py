"""Working a plan out against the campaign. Advice tries many near copies, so each piece is kept for the next."""

from contextlib import suppress
from functools import cache, cached_property, partial
from itertools import pairwise
from math import prod

import numpy as np
from msgspec.structs import replace

from guiser.campaign.forecast.party import carried
from guiser.campaign.forecast.wearers import Dressed, as_they_are, put_on
from guiser.campaign.meeting.pairings import refuse_burned
from guiser.campaign.meeting.recognition import wanted
from guiser.campaign.model.layers import Layer
from guiser.campaign.model.state import State
from guiser.campaign.plans.journeys import Journey, Journeys
from guiser.campaign.plans.notes import notes_on
from guiser.campaign.plans.outline import Outline, PlannedDisguise, Variant
from guiser.campaign.plans.scenes import prep_of
from guiser.campaign.plans.timetable import TimedScene, Timetable
from guiser.campaign.plans.written import in_party
from guiser.campaign.reports import Wanted
from guiser.errors import Refusal
from guiser.odds.chance import every
from guiser.odds.course import Course, Inexact


class Planner:
    """Making one works out the plan as written. All but `undetected` are about that."""

    def __init__(self, state: State, outline: Outline) -> None:
        self.state = state
        self.outline = outline
        self._companions = [as_they_are(state, character) for character in outline.companions()]
        self._dress = cache(partial(_dress, state, outline))
        self._timetable = Timetable(state, outline)
        self._journeys = Journeys(state, outline, self._timetable)
        _refuse_inexact(outline)
        self._as_written, self._scenes = self._follow(outline.plan, keep=True)
        self._layers = [followed for journey in self._as_written for followed in journey.layers]
        self._refuse_after_a_group_check()
        self.systems = [followed.layer.system for followed in self._layers]
        self.lasting = self._lasting(self._as_written)  # through the end of each scene
        self.risks = [max(before - after, 0) for before, after in pairwise([1, *self.lasting])]  # of each scene
        self.dangers = self._dangers()

    def notes(self) -> list[str]:
        return list(notes_on(self.state, self.outline, self._as_written, self._scenes))

    def wanted(self) -> list[list[Wanted]]:
        """In each scene, by the faces that show then."""
        found: list[list[Wanted]] = []
        for scene, to_play in zip(self._scenes, self.outline.scenes, strict=True):
            found.append([])
            for wearer in (one.wearer for one in self._as_written if one.wearer.character.id in scene.read.given):
                found[-1] += wanted(self.state, wearer.character, _left(wearer.layers, scene.at), to_play.present)
        return found

    @cached_property
    def faces_alone(self) -> dict[int, list[float]]:
        """How each wearer's face would last through each scene, with nobody to speak for them."""
        unled = [replace(scene, lead=None, together=False, audience=frozenset()) for scene in self._scenes]
        alone = {}
        for wearer in (journey.wearer for journey in self._as_written):
            with suppress(Refusal):  # then they could not go alone, as for lack of a stat
                journey = self._journeys.of(wearer, unled, avoided=())
                faces = [followed for followed in journey.layers if self._timetable.is_a_face(followed.layer)]
                if faces:
                    alone[wearer.character.id] = self._lasting([replace(journey, layers=faces)])
        return alone

    def undetected(self, variant: Variant) -> float:
        """It costs only as much as the variant changes."""
        if self.outline.leaves_only_wearers(variant.avoided):
            raise Refusal("Nobody would be met.")
        journeys, _ = self._follow(variant)
        return self._lasting(journeys)[-1]

    def _follow(self, variant: Variant, *, keep: bool = False) -> tuple[list[Journey], list[TimedScene]]:
        state = self.state
        to_put_on = self.outline.to_put_on(variant.party)
        takes = [state.books.get(disguise.system).takes(prep_of(state, disguise)) for disguise in to_put_on]
        ready = state.clock.now + max(takes, default=0)  # everyone finishes together, so that a spell is cast last
        disguises = [tuple(one for one in variant.party if one.wearer == wearer) for wearer in self.outline.wearers]
        wearers = [self._dress(own, ready) for own in disguises] + self._companions
        scenes = self._timetable.timed(variant.scenes, wearers, ready)
        avoided = self.outline.members(variant.avoided)
        return [self._journeys.of(wearer, scenes, avoided, keep=keep) for wearer in wearers], scenes

    def _lasting(self, journeys: list[Journey]) -> list[float]:
        lasting = [followed.lasting for journey in journeys for followed in journey.layers]
        for journey in journeys:
            if journey.runs_out is not None:
                lasting.append([float(scene.place < journey.runs_out) for scene in self._scenes])
        for scene in self._scenes:
            if scene.together and (faces := _in_the_group_check(journeys, scene.place)):
                chance = carried([prod(face.passing(scene.place) for face in own) for own in faces])
                lasting.append([chance if later.place >= scene.place else 1.0 for later in self._scenes])
        return [*every(lasting).tolist()]

    def _dangers(self) -> list[float]:
        """Each observer's chance of seeing through, taken alone. In a group check, that is of failing the party."""
        fooling = [followed.course.fooling() for followed in self._layers]
        carried_past = cache(lambda *passes: carried(list(passes)))  # a crowd is mostly copies
        for scene in self._scenes:
            if scene.together and (faces := _in_the_group_check(self._as_written, scene.place)):
                passes = [every([face.passing_each(scene.place) for face in own]) for own in faces]  # by wearer
                fooling.append(np.array(list(map(carried_past, *passes))))
        return [*(1 - every(fooling)).tolist()]

    def _refuse_after_a_group_check(self) -> None:
        """Getting through one says something of all the party's rolls at once, and each is followed by itself."""
        faces = [one for one in self._layers if self._timetable.is_a_face(one.layer)]
        in_doubt = any(len(one.course.route.layer.states) > 1 for one in faces)
        meetings = [scene for scene in self._scenes if self.outline.scenes[scene.place].present]
        for scene, later in pairwise(meetings):
            if scene.together and in_doubt:
                raise Inexact(later.place, "it follows a group check of disguises that are still to be rolled")


def as_far_as_is_exact(state: State, outline: Outline) -> tuple[Outline, Planner | None, str | None]:
    """The scenes that have exact odds, worked out, and why the next has none."""
    stops = None
    while outline.observers:
        try:
            return outline, Planner(state, outline), stops
        except Inexact as inexact:
            stops = f"There are no exact odds from {outline.scenes[inexact.place].title} on, since {inexact}."
            outline = replace(outline, scenes=outline.scenes[: inexact.place])
    if stops:
        raise Refusal(stops, "scene")
    return outline, None, None


def _dress(state: State, outline: Outline, disguises: tuple[PlannedDisguise, ...], ready: int) -> Dressed:
    """The disguises are all one wearer's."""
    wearer = as_they_are(state, outline.wearers[disguises[0].wearer])
    for disguise in outline.to_put_on(disguises):
        game = state.books.get(disguise.system)
        prep = prep_of(state, disguise)
        artist = None if disguise.artist is None else state.cast.one(disguise.artist)
        with in_party(disguise.number, "by" if artist else "wearer"):
            wearer = put_on(state, wearer, game, disguise.face, prep, artist, ready=ready)
    with in_party(disguises[0].number, "wearer"):
        refuse_burned(wearer.character, wearer.layers)
    return wearer


def _refuse_inexact(outline: Outline) -> None:
    for place, scene in enumerate(outline.scenes):
        if scene.script.placed_as and scene.present:
            raise Inexact(place, "it asks who once wore a persona, and that has odds of its own")
        if any(observer != outline.observers[outline.place_of[observer.id]] for observer in scene.present):
            raise Inexact(place, "it meets someone who was met before, once in a crowd and once not")


def _in_the_group_check(journeys: list[Journey], place: int) -> list[list[Course]]:
    """The faces of each wearer who shows any in that scene's group check."""
    faces = (
        [one.course for one in journey.layers if one.course.scenes[place].together and one.checked_by[place]]
        for journey in journeys
    )
    return [own for own in faces if own]


def _left(layers: list[Layer], now: int) -> list[Layer]:
    """What has not run out by then."""
    lasting = [layer for layer in layers if not layer.has_ended(now)]
    return [replace(layer, veil=None) if layer.veil and layer.veil.has_ended(now) else layer for layer in lasting]
