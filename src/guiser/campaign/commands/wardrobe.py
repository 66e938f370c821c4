"""Putting disguises on and taking them off."""

from guiser import systems
from guiser.campaign import disclosure
from guiser.campaign.commands.clock import advance
from guiser.campaign.personas import near_miss
from guiser.campaign.reports import Disguised, Done, Donned
from guiser.campaign.rulebooks import read_own_mods
from guiser.campaign.state import Layer, State
from guiser.errors import Refusal, blame
from guiser.gametime import duration
from guiser.rules import STRANGER, Attempt
from guiser.text import Names, clean_name, listed, quote


def don(
    state: State,
    wearer: str,
    persona: str | None = None,
    *,
    by: str | None = None,
    system: str | None = None,
    mods: Names = (),
    dice: str | None = None,
    takes: str | int | None = None,
) -> Donned:
    """Put a disguise on a character, or on each member of a group, replacing the one they wear in that game.

    `by` names the artist. `takes` moves the clock first, once for the whole group.
    """
    game, wearers = state.books.get(system), state.cast.some(wearer)
    artist = None if by is None else state.cast.one(by)
    persona = STRANGER if persona is None else clean_name(persona, "persona")
    prep = read_own_mods(mods, "don", game)
    with blame("takes"):
        spent = None if takes is None else state.books.duration(takes)
    notes, cup, results = near_miss(state, persona), state.cup(dice), []
    if seconds := game.takes(prep) if spent is None else spent:
        changes = advance(state, seconds)
        notes += [f"That took {duration(seconds)}.", *(change.summary for change in changes)]
    state.cast.find(persona)  # an impersonation depends on that character
    for one in wearers:
        before, first_roll = state.layer(one, game), len(cup.rolls)
        attempt = Attempt(one, artist or one, persona, prep, state.now, before and before.state, spent)
        done, lasts = game.don(cup, attempt), game.lasts(prep)
        ends = None if lasts is None else state.now + lasts
        layer = Layer(game.info.id, done.state, persona, state.entry, prep, done.impression, ends)
        state.put_layer(one, layer.system, layer)
        state.note_persona(one, persona)
        # Renewing a layer that goes under the face is no answer to a player who asked for a new one.
        answers = layer.system == state.books.own_id or layer.system not in systems.EVER_PRESENT
        disclosure.donned(state, one, layer, answers=answers)
        if answers:
            state.settle_ask(one)
        notes += done.notes
        if artist and artist is not one and not done.by_artist:
            notes.append(f"{artist.name}'s help has no number in this game; add a modifier if it earns one.")
        results.append(
            Disguised(
                wearer=one.name,
                wearer_id=one.id,
                artist=attempt.artist.name,
                system=layer.system,
                persona=persona,
                impression=done.impression,
                outcome=done.outcome,
                details=done.details,
                summary=done.summary,
                terms=done.terms,
                rolls=cup.rolls[first_roll:],
            )
        )
    cup.finish()
    who, verb = listed(one.name for one in wearers), "puts" if len(wearers) == 1 else "put"
    guise = "" if persona == STRANGER else f" as {quote(persona)}"
    helped = f", made by {artist.name}" if artist else ""
    summary = f"{who} {verb} on a {game.info.noun}{guise}{helped}."
    return Donned(summary=summary, notes=list(dict.fromkeys(notes)), wearers=results)


def doff(state: State, wearer: str, *, system: str | None = None) -> Done:
    """Take off every layer, or only the one in `system`. Observers remember what they believed."""
    only = state.books.get(system).info.id if system else None
    wearers, taken = state.cast.some(wearer), []
    for one in wearers:
        for layer in state.layers(one):
            if layer.donned and only in (None, layer.system):
                state.put_layer(one, layer.system, state.taken_off(layer))
                disclosure.doffed(state, one, layer)
                taken.append(f"{one.name}'s {state.books.get(layer.system).info.noun}")
    if not taken:
        who, where = listed(one.name for one in wearers), f" in {only}" if only else ""
        raise Refusal(f"There is no disguise{where} on {who} to take off. Check who wears what (`status`).")
    return Done(summary=f"Took off {listed(taken)}.")
