"""A script as it is kept in the campaign. A draft need not make sense yet, but it must be safe to read back."""

from collections.abc import Iterator
from itertools import count

from msgspec.structs import replace

from guiser import limits
from guiser.campaign.disclosure.heard import planned_face
from guiser.campaign.model.modifiers import held_by, holder_of, split_name
from guiser.campaign.model.plans import Script, ScriptDisguise, ScriptScene
from guiser.campaign.model.state import State
from guiser.campaign.plans.written import in_party, in_scene
from guiser.errors import Refusal
from guiser.store.identities import Kind
from guiser.text import printable, quote


def to_keep(state: State, script: Script, replacing: int | None = None) -> Script:
    """Within the limits, with real ids, and with a key for each scene. It may be `replacing` a saved plan's."""
    if len(script.scenes) > limits.SCENES:
        raise Refusal(f"A plan has at most {limits.SCENES} scenes. Split it.", "scene")
    if len(script.party) > limits.PARTY:
        raise Refusal(f"A plan puts on at most {limits.PARTY} disguises. Send fewer.", "party")
    party = tuple(_disguise_to_keep(state, number, one, replacing) for number, one in enumerate(script.party, 1))
    unused = _unused_keys(state, script)
    scenes: dict[str, ScriptScene] = {}
    for number, scene in enumerate(script.scenes, 1):
        scene = _scene_to_keep(state, number, scene)
        key = scene.key or next(unused)
        if key in scenes:
            raise Refusal("Two scenes have the same key. Give a new scene none.", "scene")
        scenes[key] = replace(scene, key=key)
    return Script(party, tuple(scenes.values()))


def _unused_keys(state: State, script: Script) -> Iterator[str]:
    taken = {scene.key for scene in script.scenes}
    keys = (f"{state.entry}.{serial}" for serial in count(1))
    return (key for key in keys if key not in taken)


def _disguise_to_keep(state: State, number: int, disguise: ScriptDisguise, plan: int | None) -> ScriptDisguise:
    with in_party(number, "wearer"):
        _check_ids(state, [disguise.wearer], "character", "group")
    with in_party(number, "by"):
        _check_ids(state, [disguise.by], "character")
    with in_party(number, "prep"):
        _check_texts(*disguise.prep)
        disguise = replace(disguise, prep=_with_known_ids(state, disguise.prep))
    with in_party(number, "system"):
        system = disguise.system and state.books.get(disguise.system).info.id
    with in_party(number, "persona"):
        face = planned_face(state, plan, disguise.persona)
    if face is None:
        return replace(disguise, system=system, persona=None, persona_id=None, namesake=None)
    return replace(disguise, system=system, persona=face.called, persona_id=face.persona, namesake=face.namesake)


def _scene_to_keep(state: State, number: int, scene: ScriptScene) -> ScriptScene:
    texts = {
        "key": [scene.key],
        "name": [scene.name],
        "wait": [scene.wait],
        "events": scene.events,
        "mods": scene.mods,
        "observer-mods": scene.observer_mods,
    }
    for key, typed in texts.items():
        with in_scene(number, scene, key):
            _check_texts(*typed)
    for key, ids in (("wearers", scene.wearers), ("observers", scene.observers), ("without", scene.without)):
        with in_scene(number, scene, key):
            _check_ids(state, list(ids), "character", "group")
    with in_scene(number, scene, "lead"):
        _check_ids(state, [scene.lead], "character")
    with in_scene(number, scene, "system"):
        state.books.get(scene.system)
    with in_scene(number, scene, "is"):
        _check_ids(state, [scene.placed_as], "persona")
    return replace(
        scene, mods=_with_known_ids(state, scene.mods), observer_mods=_with_known_ids(state, scene.observer_mods)
    )


def _with_known_ids(state: State, mods: tuple[str, ...]) -> tuple[str, ...]:
    """A name that is nobody's may be only half typed, so it is kept as it is. The odds then point it out."""
    _check_ids(state, list(map(holder_of, mods)), "character", "group")
    named = (split_name(state, mod) for mod in mods)
    return tuple(held_by(holder, mod) if holder else mod for holder, mod in named)


def _check_texts(*texts: str) -> None:
    if len(texts) > limits.MODIFIERS:
        raise Refusal(f"That is too many. Give at most {limits.MODIFIERS}.")
    for text in texts:
        if len(text) > 2 * limits.NAME or printable(text) != text:
            raise Refusal(f"{quote(text)} is too long, or holds a control character. Type it again.")


def _check_ids(state: State, ids: list[int | None], *kinds: Kind) -> None:
    if len(ids) > limits.CROWD:
        raise Refusal(f"That is too many. Name at most {limits.CROWD:,}.")
    for who in ids:
        if who is not None and not any(who in state.names.every(kind) for kind in kinds):
            raise Refusal("That is nobody in this campaign. Choose from the cast.")


def with_keys_of(old: Script, new: Script) -> Script:
    """Each scene that was in the old script keeps its key, and so stays played."""
    unmatched = list(old.scenes)
    scenes = []
    for scene in new.scenes:
        match = next((was for was in unmatched if _is_the_same(was, scene)), None)
        if match:
            unmatched.remove(match)
        scenes.append(replace(scene, key=match.key) if match else scene)
    return replace(new, scenes=tuple(scenes))


def _is_the_same(old: ScriptScene, new: ScriptScene) -> bool:
    return old.name == new.name if new.name else replace(old, key="") == new
