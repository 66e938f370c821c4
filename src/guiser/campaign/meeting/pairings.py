"""One observer before one layer of one wearer, and who of them checks for the others."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from guiser.campaign.meeting.circumstances import Circumstances, able_to_check, can_check
from guiser.campaign.meeting.recognition import is_undisguised, wanted
from guiser.campaign.model.beliefs import Link, Miss, subject
from guiser.campaign.model.cast import Character
from guiser.campaign.model.layers import Layer
from guiser.campaign.model.personas import is_named
from guiser.campaign.model.state import State
from guiser.dice import NO_DIE
from guiser.errors import Hint, MissingStat, Refusal
from guiser.rules import Belief, Scene
from guiser.rules.beliefs import ASKED_AGAIN, DETECTED, FIRST_MEETING, Again, Look, Memory, before_a_mask
from guiser.rules.common_rulings import ESTABLISHED_AFTER
from guiser.rules.encounter import Encounter, encounter, hard_look, with_suspicion
from guiser.rules.info import Info
from guiser.text import by_key, fold, quote

OWN_DOUBLE = "own-double"

_NO_LOOK = Look(0, 0, frozenset(), 0)


class Pairing(Struct, eq=False):
    observer: Character
    layer: Layer
    memory: Memory | None
    encounter: Encounter

    @property
    def standing(self) -> Belief | None:
        """The belief that they are left with, when there is no new check."""
        if self.is_masked:
            return before_a_mask(self.memory)
        return self.memory.belief if self.memory and not self.encounter.reason else None

    @property
    def is_masked(self) -> bool:
        return self.encounter.scene.masked

    @property
    def is_rolled_afresh(self) -> bool:
        """Whether the wearer rolls for a hard look, in place of the total on record."""
        met = self.encounter
        return bool(met.reason) and met.scene.afresh and met.check.wearer != NO_DIE

    @property
    def is_of_a_face(self) -> bool:
        """And not of a scent or an open mask, neither of which has any part in a party's result."""
        return self.layer.is_face and not self.is_masked

    @property
    def is_established(self) -> bool:
        return self.memory is not None and self.memory.is_established(self.encounter.scene.established_after)

    @property
    def is_open(self) -> bool:
        """Whether a party's result can decide it: it is no nose, no detection on record and none that needs no roll."""
        settled = self.standing in DETECTED or self.encounter.check.judge.unmissable()
        return self.is_of_a_face and not settled


class Speaker(Struct):
    """One who checks, and the others of their group who take that result."""

    pairing: Pairing
    others: list[Pairing] = []


Danger = Callable[[Pairing], float]  # the chance of seeing through in a new check


# Who checks which layer


def in_order(
    state: State,
    wearer: Character,
    layers: Sequence[Layer],
    observers: Sequence[Character],
    given: Circumstances,
    again: Again | None = None,
    *,
    on_record: bool = True,
) -> list[Pairing]:
    """Observer by observer, each layer that they have the stats for."""
    refuse_burned(wearer, layers)
    observers = [observer for observer in observers if observer.id != wearer.id]
    columns = [_before_one_layer(state, wearer, layer, observers, given, again, on_record) for layer in layers]
    pairings = []
    unable = []
    for observer in observers:
        tries = [column[observer.id] for column in columns if observer.id in column]
        able = [pairing for pairing in tries if not pairing.encounter.observer.lacks or pairing.standing]
        if not able and tries and state.cup.has_totals:  # the total may be theirs, and stand for what they lack
            able = tries[:1]
        if not able:
            unable.append((observer, tries))
        pairings += able
    if unable and not _is_simply_present(state, wearer, layers, observers):
        raise _unable(state, wearer, layers, *unable[0])
    return pairings


def _is_simply_present(state: State, wearer: Character, layers: Sequence[Layer], observers: list[Character]) -> bool:
    """In a game of noses there is always a layer to check, so there it takes someone who wants them."""
    has_own_layer = any(layer.system == state.books.own_id for layer in layers)
    return is_undisguised(layers) and (not has_own_layer or bool(wanted(state, wearer, layers, observers)))


def _unable(
    state: State, wearer: Character, layers: Sequence[Layer], observer: Character, tries: list[Pairing]
) -> Refusal:
    own = state.books.get()
    if not tries or (can_check(own, observer) and all(layer.system != own.info.id for layer in layers)):
        return NoDisguise(wearer, observer)
    return MissingStat(observer.name, tries[0].encounter.observer.lacks[0])


class NoDisguise(Refusal):
    def __init__(self, wearer: Character, observer: Character) -> None:
        message = f"{wearer.name} wears no disguise for {observer.name} to check. Put one on."
        super().__init__(message, hints=[Hint("don", {"wearer": wearer.name})])


def refuse_burned(wearer: Character, layers: Iterable[Layer]) -> None:
    for layer in layers:
        if layer.burned and not layer.veil:
            raise Refusal(
                f"{wearer.name}'s disguise as {quote(layer.called)} is burned, and can meet nobody. "
                "Take it off, or put on another.",
                hints=[Hint("doff", {"wearer": wearer.name}), Hint("don", {"wearer": wearer.name})],
            )


def _before_one_layer(
    state: State,
    wearer: Character,
    layer: Layer,
    observers: Sequence[Character],
    given: Circumstances,
    again: Again | None,
    on_record: bool,
) -> dict[int, Pairing]:
    """By observer, for those who pay that layer any heed."""
    guise = state.guise(wearer, layer)
    if is_for_noses_alone(state, layer):
        observers = able_to_check(guise.system, observers)
    ids = [observer.id for observer in observers]
    memories = state.beliefs.get_each(subject(wearer.id, layer), ids) if on_record else {}
    now = state.clock.now
    alike: dict[Hashable, Encounter | None] = {}  # a crowd is mostly copies
    found = {}
    for observer, scene in zip(observers, scenes(state, wearer, layer, observers, given), strict=True):
        memory = memories.get(observer.id)
        asked_again = again is not None and again.reaches(observer.id, memory)
        key = (observer.kind, scene, memory, asked_again)
        if key not in alike:
            attends = checks(state, observer, layer) and (scene.evident or not scene.elsewhere)
            alike[key] = encounter(guise, observer, scene, memory, now, again=asked_again) if attends else None
        if met := alike[key]:
            found[observer.id] = Pairing(observer, layer, memory, met)
    return found


def is_for_noses_alone(state: State, layer: Layer) -> bool:
    """Whether it is what everyone has in another game with nothing on, such as their own smell."""
    return not layer.donned and layer.system != state.books.own_id


def for_placing(
    state: State,
    wearer: Character,
    layer: Layer,
    observers: Sequence[Character],
    given: Circumstances,
    again: Again | None,
) -> list[Pairing]:
    """Having seen through the persona does not settle it: only knowing who it is, or a miss with nothing new since."""
    observers = [observer for observer in observers if observer.id != wearer.id]
    ids = [observer.id for observer in observers]
    memories = state.beliefs.get_each(subject(wearer.id, layer), ids)
    links = state.links.get_each(wearer.id, layer.persona, ids)
    misses = state.links.misses(wearer.id, layer.persona, ids)
    pairings = []
    for observer, met in zip(observers, hard_looks(state, wearer, layer, observers, given), strict=True):
        memory = memories.get(observer.id)
        link = links.get(observer.id)
        earlier = _earlier_try(memory, link, misses.get(observer.id, ()))
        if earlier is None:
            reason: str | None = FIRST_MEETING
        elif state.books.get(layer.system).leaves_it_to_the_gm(met.scene):
            reason = None
        elif again and again.reaches(observer.id, earlier):
            reason = ASKED_AGAIN
        elif earlier.belief is Belief.RECOGNISED:
            reason = None
        else:
            reason = why_look_again(misses[observer.id], link, as_a_miss(met, earlier.belief))
        if reason and met.observer.lacks and not state.cup.has_totals:
            raise MissingStat(observer.name, met.observer.lacks[0])
        pairings.append(Pairing(observer, layer, memory if reason else earlier, replace(met, reason=reason)))
    return pairings


def hard_looks(
    state: State, wearer: Character, layer: Layer, observers: Sequence[Character], given: Circumstances
) -> Iterator[Encounter]:
    """The check that each would make to place the wearer as that layer's persona."""
    guise = state.guise(wearer, layer)
    alike: dict[Hashable, Encounter] = {}  # a crowd is mostly copies
    for observer, scene in zip(observers, scenes(state, wearer, layer, observers, given), strict=True):
        evident = "" if scene.evident == OWN_DOUBLE else scene.evident  # it tells them that it was false, and not who
        key = (observer.kind, scene)
        if key not in alike:
            alike[key] = hard_look(guise, observer, replace(scene, evident=evident, masked=False), state.clock.now)
        yield alike[key]


def _earlier_try(memory: Memory | None, link: Link | None, misses: Sequence[Miss]) -> Memory | None:
    if memory and memory.belief is Belief.RECOGNISED:
        return memory
    if link and link.is_known:
        return Memory(Belief.RECOGNISED, _NO_LOOK, source=link.source)
    return Memory(misses[-1].belief, _NO_LOOK) if misses else None


def as_a_miss(met: Encounter, belief: Belief) -> Miss:
    """What there is to remember of a hard look. Scrutiny, such as a touch, counts among its evidence."""
    helping = [mod.label for mod in met.scene.observer_mods if mod.value > 0 or (mod.bonus and mod.bonus.average > 0)]
    evidence = [label for label in (*helping, *sorted(met.look.scrutiny)) if label != Belief.SUSPICIOUS]
    return Miss(belief, tuple(evidence), met.look.edge)


def why_look_again(misses: Sequence[Miss], link: Link | None, now: Miss) -> str | None:
    """Why someone who has missed gets another hard look, or None when the miss stands."""
    tried = {fold(label) for miss in misses for label in miss.evidence}
    if not tried.issuperset(map(fold, now.evidence)):
        return "new evidence"
    if all(now.edge < miss.edge for miss in misses):
        return "a better look"
    return "a new suspicion" if link and not link.tried else None


def checks(state: State, observer: Character, layer: Layer) -> bool:
    """A persona has one belief, so one that is worn under an illusion of itself gets no second check."""
    if layer.veil is None:
        return True
    return state.sees(observer, layer) and layer.persona != layer.veil.persona and not layer.burned


def scenes(
    state: State, wearer: Character, layer: Layer, observers: Sequence[Character], given: Circumstances
) -> list[Scene]:
    game = state.books.get(layer.system)
    mods = given.mods.get(layer.system, ())
    ids = [observer.id for observer in observers]
    copied = state.personas.copies(layer.persona, wearer.id, layer.namesake)
    of_wearer = state.familiarity.with_(wearer.id, ids)
    of_persona: dict[int, str] = {}
    if is_named(layer.persona) and not state.personas.cover(layer.persona).invented:
        of_persona = state.familiarity.with_(layer.persona, ids)
    if copied:
        of_persona |= state.familiarity.with_(copied, ids)

    def evident(observer: Character) -> str:
        return OWN_DOUBLE if observer.id == copied and layer.is_face else game.pierces(observer, layer.prep)

    wearings = established_after(state, layer)
    masked = state.is_mask(layer)
    own_senses = _senses(game.info)
    other_senses = {
        sense for other in state.books.at_hand() if other.info.ever_present for sense in _senses(other.info)
    }

    def elsewhere(observer: Character) -> bool:
        lacks_own = bool(own_senses) and own_senses.isdisjoint(observer.stats)
        return lacks_own and not other_senses.isdisjoint(observer.stats)

    def scene_for(observer: Character) -> Scene:
        scene = Scene(
            layer.prep,
            mods,
            given.observers(observer.id, layer.system),
            of_wearer.get(observer.id),
            of_persona.get(observer.id),
            evident(observer),
            elsewhere(observer),
            wearings,
            masked,
            game.tags_lacking(observer),
        )
        return with_suspicion(game, scene) if observer.id in given.suspicious else scene

    singled_out = {copied, *of_wearer, *of_persona, *given.own_mods, *given.suspicious}
    keys = [observer.id if observer.id in singled_out else observer.kind for observer in observers]
    alike = {key: scene_for(observer) for key, observer in dict(zip(keys, observers, strict=True)).items()}
    return [alike[key] for key in keys]


def established_after(state: State, layer: Layer) -> int:
    invented = is_named(layer.persona) and state.personas.cover(layer.persona).invented
    return int(state.books.ruling(ESTABLISHED_AFTER)) if invented else 0


def _senses(info: Info) -> set[str]:
    return {stat.name for stat in info.stats if "observer" in stat.of}


# Who checks for whom


def as_one(pairings: list[Pairing], squads: list[list[Character]], danger: Danger) -> list[Speaker]:
    """For each group and layer, the member likeliest to see through."""

    def likelihood(pairing: Pairing) -> tuple[float, float]:
        chance = round(danger(pairing), 12)
        if pairing.standing:
            return float(pairing.standing in DETECTED), chance
        return chance, chance

    squad_of = {member.id: place for place, squad in enumerate(squads) for member in squad}
    teams = by_key(((squad_of[pairing.observer.id], pairing.layer.place), pairing) for pairing in pairings)
    team_of = {max(team, key=likelihood): team for team in teams.values()}
    return [
        Speaker(pairing, [other for other in team_of[pairing] if other is not pairing])
        for pairing in pairings
        if pairing in team_of
    ]


def sharpest(pairings: Iterable[Pairing], danger: Danger) -> list[Speaker]:
    """In a group check, the observer likeliest to see through each face, with the others who take that result."""
    undecided = [pairing for pairing in pairings if pairing.is_open]
    undecided.sort(key=lambda pairing: -pairing.encounter.observer.total)  # which settles a tie
    return as_one(undecided, [[pairing.observer for pairing in undecided]], danger)


def apart_from(pairings: Iterable[Pairing], left_out: Iterable[Pairing]) -> list[Pairing]:
    left_out = set(left_out)
    return [pairing for pairing in pairings if pairing not in left_out]


def spoken_for(pairings: Iterable[Pairing], leads: Iterable[Pairing]) -> list[Pairing]:
    """Those of a follower's pairings that take the lead's result. It needs an observer who checks the lead's face."""
    listening = {pairing.observer.id for pairing in leads if pairing.is_of_a_face}
    return [pairing for pairing in pairings if pairing.observer.id in listening and pairing.is_open]
