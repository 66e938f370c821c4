"""From a plan as it is written, in a file or a mapping, to its script, which has ids for names; and back."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from functools import cache, partial
from os.path import exists, isdir
from typing import Any

from msgspec.structs import replace

from guiser import limits
from guiser.campaign.meeting.lineup import as_attended, find_persona, refuse_outsider, singles_anyone_out
from guiser.campaign.model.modifiers import among, refuse_absent, with_ids, with_names
from guiser.campaign.model.newcomers import find_observer
from guiser.campaign.model.plans import Script, ScriptDisguise, ScriptScene
from guiser.campaign.model.state import State
from guiser.campaign.plans.written import Plan, PlanDisguise, PlanScene, in_party, in_scene
from guiser.errors import Refusal, place
from guiser.files import File, name_of
from guiser.text import fold
from guiser.tomlfile import read_table, read_toml


def resolve(state: State, written: Plan, *, places: bool = False) -> Script:
    """With `places`, it need not have a party."""
    if not 1 <= len(written.scenes) <= limits.SCENES:
        raise Refusal(
            f"A plan has 1 to {limits.SCENES} scenes, not {len(written.scenes)}. Each starts with [[scene]].", "scene"
        )
    tables = {} if places and written == Plan(scenes=written.scenes) else _tables(written)
    party = tuple(disguise for number, table in tables.items() for disguise in resolve_disguise(state, number, table))
    find = cache(partial(find_observer, state))  # a long plan names the same people many times
    scenes = tuple(_resolve_scene(state, number, scene, find) for number, scene in enumerate(written.scenes, 1))
    script = Script(party, scenes)
    for number, scene in enumerate(scenes, 1) if party else ():
        _refuse_misgiven(state, number, replace(scene, wearers=scene.wearers or script.wearers))
    return script


def _refuse_misgiven(state: State, number: int, scene: ScriptScene) -> None:
    """Only as it is written. Once it is saved, whoever leaves a scene takes their modifiers or their lead with them."""
    if not singles_anyone_out(scene):
        return
    state, scene = as_attended(state, scene)
    going = state.cast.each_of(scene.wearers)
    present = [observer for squad in scene.squads(state.cast.whoever) for observer in squad]
    with in_scene(number, scene, "lead"):
        refuse_outsider(state, scene.lead, going)
    with in_scene(number, scene, "observer-mods"):
        refuse_absent(state, scene.observer_mods, present, "observer", "observer_mods")
    with in_scene(number, scene, "mods"):
        refuse_absent(state, scene.mods, going, "wearer", "mods")


def _tables(written: Plan) -> dict[int | None, PlanDisguise]:
    top = PlanDisguise(written.wearer or "", written.persona, written.prep, written.by, written.system, written.using)
    if written.wearer and not written.party:
        return {None: top}
    if written.party and top == PlanDisguise(""):
        return dict(enumerate(written.party, 1))
    raise Refusal('Say who goes: either wearer = "NAME" at the top, or a [[party]] table for each wearer.', "wearer")


def resolve_disguise(state: State, number: int | None, table: PlanDisguise) -> list[ScriptDisguise]:
    """One for each character or group that it names."""
    with in_party(number, "by"):
        artist = None if table.by is None else state.find.one(table.by)
    with in_party(number, "wearer"):
        wearers = state.find.wearers(table.wearer)
    with in_party(number, "prep"):
        prep = with_ids(state, table.prep, "prep", table.using)
        refuse_absent(state, prep, state.cast.each_of(wearers), "wearer", "prep")
    return [
        ScriptDisguise(wearer, table.persona, among(state, prep, state.cast.some(wearer)), artist, table.system)
        for wearer in wearers
    ]


def _resolve_scene(state: State, number: int, scene: PlanScene, find: Callable[[str, str | None], int]) -> ScriptScene:
    with in_scene(number, scene, "observers"):
        observers = tuple(dict.fromkeys(find(name, scene.system) for name in scene.observers))
    with in_scene(number, scene, "without"):
        without = state.find.any_of(scene.without, "without")
    with in_scene(number, scene, "lead"):
        lead = None if scene.lead is None else state.find.one(scene.lead)
    with in_scene(number, scene, "wearers"):
        wearers = state.find.wearers(scene.wearers) if scene.wearers else ()
    with in_scene(number, scene, "is"):
        placed_as = find_persona(state, scene.placed_as)
    with in_scene(number, scene, "mods"):
        mods = with_ids(state, scene.mods, "mods", scene.using)
    with in_scene(number, scene, "observer-mods"):
        observer_mods = with_ids(state, scene.observer_mods, "observer_mods")
    return ScriptScene(
        wearers=wearers,
        observers=observers,
        without=without,
        mods=mods,
        observer_mods=observer_mods,
        lead=lead,
        placed_as=placed_as,
        **_as_they_stand(scene),
    )


def _as_they_stand(scene: PlanScene | ScriptScene) -> dict[str, Any]:
    """The keys that hold no name."""
    keys = ("name", "wait", "events", "again", "as_one", "crowd", "together", "system")
    return {key: getattr(scene, key) for key in keys}


def current(state: State, plan: int) -> Script:
    """A saved plan's script, with each persona called what it is today."""
    script = state.plans.script(plan)
    party = tuple(replace(disguise, persona=_persona_today(state, disguise)) for disguise in script.party)
    return replace(script, party=party)


def shown(state: State, plan: int) -> Script:
    """As `current`, for the GM to edit: a modifier that is for one alone has today's name in front of it."""
    script = current(state, plan)

    def named(mods: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(with_names(state, mods))

    party = (replace(disguise, prep=named(disguise.prep)) for disguise in script.party)
    scenes = (
        replace(scene, mods=named(scene.mods), observer_mods=named(scene.observer_mods)) for scene in script.scenes
    )
    return Script(tuple(party), tuple(scenes))


def _persona_today(state: State, disguise: ScriptDisguise) -> str | None:
    if disguise.persona is None or disguise.persona_id is None:
        return disguise.persona
    if disguise.namesake and not state.personas.in_use(disguise.persona_id):
        name = state.names.of(disguise.namesake)
    else:
        name = state.personas.name(disguise.persona_id)
    return disguise.persona if fold(name) == fold(disguise.persona) else name


def as_written(state: State, script: Script) -> Plan:
    party = tuple(
        PlanDisguise(
            wearer=state.names.of(disguise.wearer) if disguise.wearer else "",
            persona=disguise.persona,
            prep=tuple(with_names(state, disguise.prep)),
            by=state.names.of(disguise.by) if disguise.by else None,
            system=disguise.system,
        )
        for disguise in script.party
    )
    scenes = tuple(
        PlanScene(
            wearers=tuple(map(state.names.of, scene.wearers)),
            observers=tuple(map(state.names.of, scene.observers)),
            without=tuple(map(state.names.of, scene.without)),
            mods=tuple(with_names(state, scene.mods)),
            observer_mods=tuple(with_names(state, scene.observer_mods)),
            lead=state.names.of(scene.lead) if scene.lead else None,
            placed_as=state.personas.name(scene.placed_as) if scene.placed_as else None,
            **_as_they_stand(scene),
        )
        for scene in script.scenes
    )
    return Plan(party=party, scenes=scenes)


def is_file(name: str) -> bool:
    """A pipe counts. Unlike pathlib's, these take any text, however long."""
    return exists(name) and not isdir(name)  # noqa: PTH110, PTH112


@contextmanager
def opened(state: State, source: File | Mapping[str, Any], *, places: bool = False) -> Iterator[tuple[Script, bool]]:
    """Its script, and whether its wearer stands at the top. A refusal from the block names the file."""
    written = read_table(dict(source), Plan) if isinstance(source, Mapping) else read_toml(source, Plan)
    with nullcontext() if isinstance(source, Mapping) else place(name_of(source)):
        yield resolve(state, written, places=places), not written.party
