"""From the line-up of a meeting to its outlook."""

from collections.abc import Sequence

from guiser.campaign import lineup
from guiser.campaign.cast import Character
from guiser.campaign.forecast.outfit import Outfit
from guiser.campaign.lineup import Pairing
from guiser.odds.crowd import Outlook, Watch, blend, dangers, outlook
from guiser.odds.prospect import Prospect


def everyone(outfit: Outfit, pairings: list[Pairing], prospects: Sequence[Prospect] = ()) -> Outlook:
    observers = len({pairing.observer.id for pairing in pairings})
    return outlook(prospects or outfit.prospects, _watches(outfit, pairings, standing=True), observers)


def as_one(outfit: Outfit, pairings: list[Pairing], squads: list[list[Character]]) -> tuple[list[Pairing], Outlook]:
    """Play picks who checks for a group once the disguise is rolled, so each way that it can fall is asked apart.

    The speakers named are those for the likeliest of them.
    """
    by_state = dangers(outfit.prospects, watches := _watches(outfit, pairings, standing=False))
    danger = {
        id(pairing): (watch.layer, chances) for pairing, watch, chances in zip(pairings, watches, by_state, strict=True)
    }

    def speakers(states: dict[int, int]) -> tuple[int, ...]:
        chosen = lineup.as_one(pairings, squads, lambda one: danger[id(one)][1][states[danger[id(one)][0]]])
        return tuple(id(speaker) for speaker, _ in chosen)

    # Each layer picks its own speakers, so its states can be sorted by them with the other layers held still.
    cases: list[tuple[float, list[Prospect], dict[int, int]]] = [(1.0, [], {})]
    for layer, prospect in enumerate(outfit.prospects):
        alike: dict[tuple[int, ...], list[int]] = {}
        for state in range(len(prospect.states)):
            alike.setdefault(speakers(dict.fromkeys(range(len(outfit.layers)), 0) | {layer: state}), []).append(state)
        cases = [
            (
                weight * sum(prospect.weights[one] for one in same),
                [*narrowed, prospect.narrowed(same)],
                states | {layer: same[0]},
            )
            for weight, narrowed, states in cases
            for same in alike.values()
        ]
    lines = [[one for one in pairings if id(one) in chosen] for chosen in (set(speakers(case[2])) for case in cases)]
    weights = [case[0] for case in cases]
    usual = lines[weights.index(max(weights))]
    outlooks = [everyone(outfit, line, case[1]) for line, case in zip(lines, cases, strict=True)]
    return usual, blend(outlooks, weights, everyone(outfit, usual).beliefs)


def _watches(outfit: Outfit, pairings: list[Pairing], *, standing: bool) -> list[Watch]:
    layers = {layer.system: place for place, layer in enumerate(outfit.layers)}
    places: dict[int, int] = {}
    return [
        Watch(
            places.setdefault(one.observer.id, len(places)),
            layers[one.layer.system],
            one.encounter.scene,
            one.encounter.observer,
            one.standing if standing else None,
        )
        for one in pairings
    ]
