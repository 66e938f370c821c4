"""Putting disguises on."""

from collections.abc import Sequence
from typing import Annotated, Any, ClassVar, Self

from msgspec.structs import replace

from guiser.campaign.commands.clock import advance
from guiser.campaign.declarations import Arg, Rolling, command
from guiser.campaign.declarations.arguments import Artist, Dice, DonMods, NewWearer, Under, Using, Without, game
from guiser.campaign.disclosure import notices
from guiser.campaign.disclosure.heard import as_heard, planned_face
from guiser.campaign.forecast.wearers import taken_as_they_are
from guiser.campaign.history.log import read_order
from guiser.campaign.meeting.dressing import refuse_wearers_in
from guiser.campaign.meeting.prep import (
    Prepared,
    after_leaving_out,
    all_they_bring,
    kept_with,
    prepared,
    refuse_misgiven,
)
from guiser.campaign.meeting.replacement import take_their_place, to_replace
from guiser.campaign.meeting.totals import with_totals
from guiser.campaign.model.cast import Character
from guiser.campaign.model.impostors import Replacement
from guiser.campaign.model.layers import Layer, ended_by, new_layer, replaced_by
from guiser.campaign.model.modifiers import held_by, still_there, with_ids, with_names, without_mods
from guiser.campaign.model.newcomers import find_wearers
from guiser.campaign.model.personas import Face
from guiser.campaign.model.rulebooks import Game
from guiser.campaign.model.state import State
from guiser.campaign.remarks import WHO, Remark
from guiser.campaign.reports import Disguised, Donned
from guiser.dice import Dice as AnyDice
from guiser.dice import Purpose
from guiser.errors import BadDice, NeedDice, Refusal, blame
from guiser.gametime import duration
from guiser.rules import STRANGER, Attempt, Donning
from guiser.rules.illusions import method_of
from guiser.text import listed, quote


@command(
    "don",
    "Play",
    'don Dirk --as "Wine merchant" --mod no-mirror --mod "+10 bribed tailor"',
    "don Dirk --as Nun --dice 42 --takes 20m",
    'don Dirk,Ann --as Pilgrim --mod "Ann: +10 wig"',
    "don Mimic --as Brak --replace",
    rolls=True,
    in_chat=True,
    lifted="wearers",
    button="Disguise",
    known_as="disguise, wear, put on, dress, costume, impersonate, mask, impostor, doppelganger",
    manual="playing#wearers-and-personas",
    everyday=True,
)
def don(
    state: State,
    wearer: NewWearer,
    persona: Annotated[str | None, Arg("Whom they pass as.", "--as", "PERSONA", "personas", usual=True)] = None,
    *,
    by: Artist = None,
    system: Annotated[str | None, game("Add a layer from another game.")] = None,
    mods: DonMods = (),
    without: Without = (),
    using: Using = None,
    under: Under = False,
    replace: Annotated[
        bool, Arg("The real one is away until this disguise ends.", "--replace", label="Take the real one's place")
    ] = False,
    dice: Dice = None,
    takes: Annotated[
        str | int | None, Arg("Move the clock by this much first, such as 20m.", "--takes", "TIME", label="It takes")
    ] = None,
    plan: Annotated[int | None, Arg("The id of the plan that the persona comes from.", hidden=True)] = None,
) -> "Don":
    """Put a disguise on a character or a party.

    It replaces the one that they wear in that game, except that an illusion goes over make-up. Make-up or a shape ends
    an illusion. The clock moves once for the whole party.
    """
    state.use_dice(dice)
    notes = tuple(state.find.near_miss(persona))
    face = planned_face(state, plan, persona)
    game = state.books.get(system)
    wearers = find_wearers(state, wearer, system)
    party = state.cast.each_of(wearers)
    refuse_wearers_in(state, party, persona)
    usual = all_they_bring(state, game, {one.id: face for one in party})
    left_out = with_ids(state, without, "without")
    given = with_ids(state, mods, "mods", using)
    return Don(
        system=game.info.id,
        wearers=wearers,
        artist=None if by is None else state.find.one(by),
        notes=notes,
        face=face,
        mods=after_leaving_out(state, usual, given, left_out, party),
        without=left_out,
        under=under,
        replaces=replace,
        takes=takes,
    )


class Don(Rolling[Donned], frozen=True, kw_only=True):
    wearers: tuple[int, ...]
    system: str
    face: Face | None = None
    artist: int | None = None
    mods: tuple[str, ...] = ()
    without: tuple[str, ...] = ()  # of those that come with the persona or a wearer
    as_before: bool = False  # a spell or a shape is made as they last made this persona
    under: bool = False  # any illusion
    replaces: bool = False  # whom the persona copies
    takes: str | int | None = None
    offered: int = 0  # the entry that offered it to a player, if one did

    command: ClassVar = "don"
    noun: ClassVar = "disguise"
    amendable: ClassVar = ("mods",)

    def by(self) -> tuple[int, ...]:
        return self.wearers

    def involved(self) -> tuple[int, ...]:
        return (*self.wearers, self.artist) if self.artist else self.wearers

    def with_those_left(self, state: State) -> Self:
        wearers, mods = still_there(state, self.wearers, self.mods)
        return replace(self, wearers=wearers, mods=mods)

    def arguments(self, state: State) -> dict[str, Any]:
        return (
            super().arguments(state)
            | {
                "persona": self.face and state.personas.name(self.face.persona),
                "by": self.artist and state.names.of(self.artist),
                "system": self.system,
                "mods": with_names(state, self.mods),
                "without": with_names(state, self.without),
                "under": self.under,
                "takes": self.takes,
            }
            | ({"replace": True} if self.replaces else {})
        )

    def inherited(self, state: State) -> dict[str, tuple[str, ...]]:
        kept = without_mods(kept_with(state, state.books.get(self.system), self.face), self.without)
        party = [member for who in self.wearers for member in state.cast.standing_for(who)]
        ways = [(wearer, mod) for wearer in party for mod in self.prepared(state, wearer).way]
        return {"mods": (*kept, *(held_by(wearer, mod) if len(party) > 1 else mod for wearer, mod in ways))}

    def leaving_out(self, inherited: tuple[str, ...]) -> Self:
        return replace(self, without=(*self.without, *inherited))

    def prepared(self, state: State, wearer: int) -> Prepared:
        game = state.books.get(self.system)
        return prepared(state, game, self.face, wearer, self.mods, self.without, as_before=self.as_before)

    def usual_time(self, state: State) -> int:
        """The seconds that the slowest of them takes."""
        game = state.books.get(self.system)
        return max(game.takes(self.prepared(state, wearer.id).mods) for wearer in state.cast.each_of(self.wearers))

    def apply(self, state: State) -> Donned:
        game = state.books.get(self.system)
        refuse_misgiven(state, game, self.mods, state.cast.each_of(self.wearers))
        usual = self.usual_time(state)
        spent = self._spent(state)
        seconds = usual if spent is None else spent
        notes = []
        if seconds:
            changes = advance(state, seconds)
            notes += [f"That took {duration(seconds)}.", *(change.note for change in changes)]
        results = self.put_on(state, notes)
        who = listed(result.wearer for result in results)
        verb = "puts" if len(results) == 1 else "put"
        guise = f" as {quote(results[0].persona)}" if results[0].persona != STRANGER else ""
        helped = f", made by {results[0].artist}" if self.artist else ""
        place = ", and takes their place" if self.replaces else ""
        notes += [
            f"{state.names.of(real)} is away, so this is only for the record and their player. "
            f"{state.names.of(impostor)} keeps the same face, and is the one who is checked."
            for real, impostor in self.stand_ins(state).items()
            if any(result.wearer_id == real for result in results)
        ]
        return Donned(
            summary=f"{who} {verb} on a {game.info.noun}{guise}{helped}{place}.", notes=notes, wearers=results
        )

    def put_on(self, state: State, notes: list[str]) -> list[Disguised]:
        """Once the time that it takes has passed."""
        game = state.books.get(self.system)
        if self.face:
            state.personas.spell(self.face.persona, self.face.called)
        wearers = self._still_to_dress(state)
        real = to_replace(state, self.face, state.cast.each_of(self.wearers)) if self.replaces else None
        dressed = [self._dress(state, game, wearer, notes) for wearer in wearers]
        if real:
            notes += take_their_place(state, wearers[0], Replacement(real, self.system, state.entry))
        notes += self._withdraw_offers(state, wearers)
        return dressed

    def _still_to_dress(self, state: State) -> list[Character]:
        """An offered roll never replaces one that was made after it was offered."""
        wearers = state.cast.each_of(self.wearers)
        if not self.offered:
            return wearers
        waiting = [wearer for wearer in wearers if not self._dressed_since_the_offer(state, wearer)]
        if not waiting:
            raise Refusal(f"{state.names.joined(self.wearers)} put on a disguise after this roll was offered.")
        return waiting

    def _dressed_since_the_offer(self, state: State, wearer: Character) -> bool:
        return any(layer.system == self.system and layer.donned > self.offered for layer in state.layers.of(wearer.id))

    def _withdraw_offers(self, state: State, dressed: list[Character]) -> list[str]:
        """Those for the same wearer, from players who are told of this disguise. Anyone else must hear nothing."""
        notes: list[str] = []
        for player in dict.fromkeys(filter(None, (state.players.of(wearer.id) for wearer in dressed))):
            for number, offering in sorted(state.offers.peek(player).items()):
                roll = read_order(bytes(offering.order))
                if isinstance(roll, Don) and roll.system == self.system and roll._is_done_by(state, self, player):
                    notices.withdraw_offer(state, player, number)
                    one = f"The roll that {WHO} was offered for a disguise is withdrawn."
                    several = f"The rolls that {WHO} were offered for a disguise are withdrawn."
                    notes.append(Remark(state.names.of(player), one, several))
        return notes

    def _is_done_by(self, state: State, later: "Don", player: int) -> bool:
        """Whether that disguise makes this offered one needless, as far as the player can tell."""
        dressed = {wearer.id for wearer in state.cast.each_of(later.wearers)}
        own = all(wearer in dressed and state.players.of(wearer) == player for wearer in self.wearers)
        return own or set(self.wearers) == set(later.wearers)

    @blame("takes")
    def _spent(self, state: State) -> int | None:
        return None if self.takes is None else state.books.duration(self.takes)

    def _dress(self, state: State, game: Game, wearer: Character, notes: list[str]) -> Disguised:
        prep, left_out, _, caster = self.prepared(state, wearer.id)
        helper = self.artist or caster
        artist = state.cast.one(helper) if helper else wearer
        notes += left_out
        worn = state.layers.exposed(wearer.id)
        before = replaced_by(game, worn, prep)
        illusion = ended_by(game, worn, prep, under=self.under)
        face = self.face and as_heard(state, _if_they_exist(state, self.face), wearer.id)
        called = face.called if face else STRANGER
        now = state.clock.now
        first_roll = len(state.cup.rolls)
        attempt = Attempt(wearer, artist, called, prep, now, before and before.state, self._spent(state))
        done = _roll(state, game, attempt, wearer, artist)
        layer = new_layer(game, done.state, face, prep, state.entry, now, done.impression)
        if artist.id != wearer.id and method_of(game, prep):
            layer = replace(layer, caster=artist.id)
        layer = state.layers.put(wearer.id, layer, alone=illusion is not None)
        state.personas.wear(layer.persona, wearer.id, layer.namesake)
        notices.donned(state, wearer.id, layer)
        if state.books.answers_an_ask(self.system):
            state.asks.settle(wearer.id)
        notes += done.notes
        notes += [] if self.replaces else _copying(state, wearer, layer)
        notes += _covering(state, wearer, layer)
        if illusion:
            notes.append(Remark(wearer.name, f"That ends {WHO}'s illusion of {quote(state.persona_name(illusion))}."))
        if artist.id != wearer.id and not done.by_artist:
            notes.append(f"{artist.name}'s help has no number in this game; add a modifier if it earns one.")
        return Disguised(
            wearer=wearer.name,
            wearer_id=wearer.id,
            artist=artist.name,
            system=self.system,
            persona=state.personas.name(layer.persona),
            persona_id=layer.persona,
            impression=done.impression,
            outcome=done.outcome,
            details=done.details,
            summary=done.summary,
            terms=done.terms,
            rolls=state.cup.rolls[first_roll:],
        )


def dress_first(state: State, dons: Sequence[Don], notes: list[str], *, or_go_bare: bool = False) -> list[Disguised]:
    """Before a meeting in the same entry. Everyone finishes together, so that a spell is cast last.

    With `or_go_bare`, one who cannot put on a layer that everyone has anyway, such as a scent, goes as they are.
    """
    seconds = max((don.usual_time(state) for don in dons), default=0)
    if seconds:
        notes += [f"Dressing took {duration(seconds)}.", *(change.note for change in advance(state, seconds))]
    dressed = []
    with state.cup.stage("dressing"):
        for don in dons:
            game = state.books.get(don.system)
            try:
                dressed += don.put_on(state, notes)
            except (NeedDice, BadDice):
                raise
            except Refusal as refusal:
                if game.bare() is None or not or_go_bare:
                    raise
                notes.append(taken_as_they_are(state.names.joined(don.wearers), game, refusal))
    return dressed


def _if_they_exist(state: State, face: Face) -> Face:
    """It copies nobody once the adding of its namesake has been taken back."""
    if face.namesake is None or state.cast.peek(face.namesake) or state.cast.was_removed(face.namesake):
        return face
    return face._replace(namesake=None)


def _roll(state: State, game: Game, attempt: Attempt[Any], wearer: Character, artist: Character) -> Donning[Any]:
    def rule(dice: AnyDice, caller: Character) -> Donning[Any]:
        return game.don(dice, replace(attempt, artist=caller, wearer=caller if artist is wearer else wearer))

    return with_totals(state.cup, state.cup.aimed(Purpose("wearer", wearer.id, 0, game.info.id)), artist, rule)


def _copying(state: State, wearer: Character, layer: Layer) -> list[str]:
    copied = state.personas.copies(layer.persona, wearer.id)
    if not (copied and layer.is_face and copied != wearer.id and state.cast.peek(copied)):
        return []
    return [Remark(state.names.of(copied), f"This copies {WHO}, who will see through it with no roll.")]


def _covering(state: State, wearer: Character, new: Layer) -> list[str]:
    for layer in state.layers.peek(wearer.id):
        if layer.veil and layer.system == new.system:
            outer = quote(state.persona_name(layer.veil))
            inner = quote(state.persona_name(layer))
            under = f"{inner} is under that illusion, until it ends or is taken off."
            return [Remark(wearer.name, f"Onlookers see {WHO} as {outer}. {under}")]
    return []
