"""What a wearer would have on: the layers on record, and any whose roll is still to come."""

from msgspec import Struct

from guiser.campaign.cast import Character
from guiser.campaign.rulebooks import Game
from guiser.campaign.state import Layer, State
from guiser.errors import Refusal
from guiser.odds.prospect import Prospect, unrolled
from guiser.rules import Attempt, Mods


class Outfit(Struct):
    wearer: Character
    layers: list[Layer]  # each with just one of the states that it could be in
    prospects: list[Prospect]
    notes: list[str]


def as_they_are(state: State, wearer: Character) -> Outfit:
    layers = state.exposed(wearer)
    return Outfit(wearer, layers, [Prospect(state.books.get(one.system), wearer, (one.state,)) for one in layers], [])


def put_on(
    state: State,
    outfit: Outfit,
    game: Game,
    persona: str,
    prep: Mods,
    artist: Character | None = None,
    given: str | None = None,
    ready: int | None = None,
) -> Outfit:
    """The outfit after a `don` that has not been rolled, and is finished at the time `ready`."""
    wearer, now = outfit.wearer, state.now + game.takes(prep) if ready is None else ready
    before = next((layer.state for layer in outfit.layers if layer.system == game.info.id), None)
    try:
        prospect = unrolled(game, Attempt(wearer, artist or wearer, persona, prep, now, before), given)
    except Refusal as refusal:
        if game.bare() is None or given:
            raise
        note = f"{wearer.name} is taken as they are, with no new {game.info.noun}. {refusal}"
        return Outfit(wearer, outfit.layers, outfit.prospects, [*outfit.notes, note])
    ends = None if (lasts := game.lasts(prep)) is None else now + lasts
    new = Layer(game.info.id, prospect.states[0], persona, state.entry, prep, ends=ends)
    kept = [pair for pair in zip(outfit.layers, outfit.prospects, strict=True) if pair[0].system != new.system]
    worn = sorted([*kept, (new, prospect)], key=lambda pair: not pair[0].donned)
    return Outfit(wearer, [layer for layer, _ in worn], [prospect for _, prospect in worn], outfit.notes)
