"""The odds of a meeting."""

from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from guiser import limits
from guiser.campaign import lineup
from guiser.campaign.cast import Character
from guiser.campaign.forecast import sketch
from guiser.campaign.forecast.outfit import Outfit, as_they_are, put_on
from guiser.campaign.lineup import Pairing
from guiser.campaign.rulebooks import Game, read_own_mods
from guiser.campaign.state import State
from guiser.errors import Refusal
from guiser.rules import STRANGER, Belief, Term, stack
from guiser.rules.beliefs import DETECTED
from guiser.text import Names, choose, clean_name, listed

if TYPE_CHECKING:
    from guiser.odds.crowd import Outlook


class ObserverOdds(Struct):
    name: str
    beliefs: dict[Belief, float]  # in their check taken alone; the worst across the layers
    rolled: bool  # False when a result on record stands


class LayerOdds(Struct):
    system: str
    persona: str
    roll: Literal["recorded", "to come", "none"]
    terms: tuple[Term, ...]  # every modifier that goes to it


class WearerOdds(Struct):
    wearer: str
    layers: list[LayerOdds]
    undetected: float
    burned: float
    observers: list[ObserverOdds]
    seen_by: list[float]  # entry k is the chance that exactly k see through


class Odds(Struct):
    undetected: float  # for every wearer
    given: str | None
    wearers: list[WearerOdds]
    notes: list[str]


def odds(
    state: State,
    wearer: str,
    observers: Names,
    *,
    mods: Names = (),
    observer_mods: Names = (),
    prep: Names = (),
    fresh: bool = False,
    given: str | None = None,
    persona: str | None = None,
    by: str | None = None,
    again: bool = False,
    as_one: bool = False,
    system: str | None = None,
) -> Odds:
    """The exact odds of that `meet`, from the recorded roll and the beliefs on record.

    With no disguise on, or with `fresh`, `prep`, `persona` or `by`, they cover a `don` still to be rolled. `given`
    is for knowing only the wearer's impression of it, and ignores beliefs. Any name may be stats instead, such as
    `int=59,count=20`. Odds use observers' stats and the secret roll, so they are for the GM alone.
    """
    from guiser.campaign.forecast import watching
    from guiser.odds.chance import every

    game = state.books.get(system)
    [wearers], squads = sketch.squads(state, wearer, game), sketch.squads(state, observers, game, -limits.CROWD - 1)
    present = [one for squad in squads for one in squad]
    lineup.refuse_crowd(wearers, present, limits.CROWD)
    if given is not None:
        if not game.info.impressions:
            raise Refusal(f"{game.info.title} gives the wearer no impression. Ask with --fresh instead.")
        given = choose("impression", given, list(game.info.impressions))
    equipment, artist = read_own_mods(prep, "don", game), None if by is None else state.cast.one(by)
    fresh = fresh or bool(prep) or (given, persona, by) != (None, None, None)
    outfits = []
    for one in wearers:
        outfit = as_they_are(state, one)
        if fresh or _needs_one(state, outfit, game, present, asked=system is not None):
            worn = next((layer.persona for layer in outfit.layers if layer.system == game.info.id), STRANGER)
            wanted = worn if persona is None else clean_name(persona, "persona")
            outfit = put_on(state, outfit, game, wanted, equipment, artist, given)
        if (own := state.books.get()) is not game and _needs_one(state, outfit, own, present, asked=False):
            outfit = put_on(state, outfit, own, persona or STRANGER, own.prepared(()))
        outfits.append(outfit)
    layers = (layer for outfit in outfits for layer in outfit.layers)
    scene = lineup.circumstances(state, layers, present, mods, observer_mods, system)
    answers = []
    for outfit in outfits:
        line = lineup.line_up(state, outfit.wearer, outfit.layers, present, scene, again=again, on_record=not given)
        counted, ahead = watching.as_one(outfit, line, squads) if as_one else (line, watching.everyone(outfit, line))
        answers.append(_answer(state, outfit, counted, ahead, scene))
        if know := [one.observer.name for one in counted if one.standing in DETECTED]:
            outfit.notes.append(
                f"{listed(know)} already saw through {outfit.wearer.name}. Another persona starts afresh."
            )
    notes = [note for outfit in outfits for note in outfit.notes]
    notes += lineup.unused(scene, {layer.system for answer in answers for layer in answer.layers})
    return Odds(float(every([answer.undetected for answer in answers])), given, answers, notes)


def _needs_one(state: State, outfit: Outfit, game: Game, observers: list[Character], *, asked: bool) -> bool:
    """Whether the question is about a disguise in `game` that is not on yet."""
    worn = {layer.system for layer in outfit.layers if layer.donned}
    if game.info.id in worn:
        return False
    if asked or (not worn and game.bare() is not None):
        return True
    checkable = [state.books.get(layer.system) for layer in outfit.layers]
    if not worn and any(lineup.can_check(game, one) for one in observers):
        return True
    return any(
        not any(lineup.can_check(other, one) for other in checkable) and (not worn or lineup.can_check(game, one))
        for one in observers
    )


def _answer(
    state: State, outfit: Outfit, pairings: list[Pairing], ahead: "Outlook", scene: lineup.Circumstances
) -> WearerOdds:
    names = {one.observer.id: one.observer.name for one in pairings}
    rolling = {one.observer.id for one in pairings if one.encounter.reason}
    observers = [
        ObserverOdds(name, beliefs, observer in rolling)
        for (observer, name), beliefs in zip(names.items(), ahead.beliefs, strict=True)
    ]
    watched = {one.layer.system for one in pairings}
    layers = [
        LayerOdds(
            layer.system,
            layer.persona,
            "to come" if layer.donned == state.entry else "recorded" if layer.donned else "none",
            stack(layer.prep + scene.mods[layer.system])
            + tuple(Term(f"observer's {term.label}", term.value) for term in stack(scene.observer_mods[layer.system])),
        )
        for layer in outfit.layers
        if layer.system in watched
    ]
    return WearerOdds(outfit.wearer.name, layers, ahead.undetected, ahead.burned, observers, ahead.seen_by)
