"""Offered rolls: a player presses one button, or gives their own total, and learns nothing of the result."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Annotated, Any, Self

from msgspec import Raw, json
from msgspec.structs import replace

from guiser import limits
from guiser.campaign.commands.close_look import CloseLook, Nothing
from guiser.campaign.commands.don import Don
from guiser.campaign.commands.follow_up import FollowUp
from guiser.campaign.commands.meet import Meet
from guiser.campaign.commands.push import Push
from guiser.campaign.commands.recheck import Recheck
from guiser.campaign.declarations import DECLARED, Arg, Order, Rolling, command
from guiser.campaign.declarations.arguments import Player
from guiser.campaign.declarations.command import arguments_of, read_arguments
from guiser.campaign.disclosure import notices
from guiser.campaign.model.newcomers import admit, take_described
from guiser.campaign.model.pending import Caller, Offering
from guiser.campaign.model.personas import Face
from guiser.campaign.model.state import State
from guiser.campaign.reports import Done, Met, Report
from guiser.dice import Cup
from guiser.dice.called import PREFIX, in_words, read_total
from guiser.dice.cup import Call
from guiser.errors import BadDice, Hint, Refusal
from guiser.player import Offer as SeenOffer
from guiser.text import clean_name, fold, listed, unknown

Roll = Don | Meet | Push | FollowUp | Nothing | Recheck | CloseLook

ANY_TOTAL = "t=10"  # for a rehearsal


@command("offer", aside=True)
def offer(
    state: State, player: str, command: str, arguments: Mapping[str, Any], *, note: str = "", open: bool = False
) -> "Offer":
    """Let a player make any command that rolls as one blind roll.

    They learn that a roll is made, and the note. The result is the GM's alone. With `open`, they roll their own
    dice and give the total.
    """
    to = state.find.player(player)
    declared = DECLARED.get(command.replace("_", "-"))
    if not (declared and declared.rolls):
        raise unknown("roll to offer", command, [other.method for other in DECLARED.values() if other.rolls])
    given = read_arguments(arguments, arguments_of(declared))
    if given.pop("dice"):
        raise Refusal("Guiser rolls a blind roll itself. Leave out the dice.", "dice")
    roll = declared.function(state, **given)
    if isinstance(roll, Don):
        roll = replace(roll, offered=state.entry)
    elif isinstance(roll, Meet) and roll.dressing:
        roll = replace(roll, dressing=replace(roll.dressing, offered=state.entry))
    number = next_offer(state, to)
    note = note and clean_name(note, "note")
    caller = _caller_in(state, roll.as_of(state), to) if open else None
    return Offer(player=to, number=number, roll=replace(roll, notes=()), caller=caller, note=note, notes=roll.notes)


def next_offer(state: State, player: int) -> int:
    """It counts only this player's own notices, so it tells them nothing."""
    return state.notices.count(player) + 1


class _ForARoll(Order[Report], frozen=True, kw_only=True):
    player: int
    number: int
    roll: Roll
    caller: Caller | None = None  # in an open roll

    @property
    def kind(self) -> str:
        return "open roll" if self.caller else "blind roll"

    def as_of(self, state: State) -> Rolling[Report]:
        return self.roll.with_those_left(state).as_of(state)

    def editable(self) -> dict[str, Any]:
        return self.roll.editable()

    def edited(self, changes: dict[str, Any]) -> Self:
        return replace(self, roll=self.roll.edited(changes))

    def inherited(self, state: State) -> dict[str, tuple[str, ...]]:
        return self.roll.inherited(state)

    def leaving_out(self, inherited: tuple[str, ...]) -> Self:
        return replace(self, roll=self.roll.leaving_out(inherited))


class Offer(_ForARoll, frozen=True, kw_only=True):
    note: str = ""

    def apply(self, state: State) -> Done:
        state.players.require(self.player)
        call = self.caller.calls(ANY_TOTAL, self.roll.stand_ins(state)) if self.caller else None
        cup = _rehearsed(state, self.roll.apply, call)  # a mistake must show now, not when the player presses
        if call and state.impostors.away():
            cup = _as_they_know_it(state, self.player, self.roll.apply, call)
        note = _with_instructions(self.note, cup)
        text = notices.offered(state, self.player, self.number, note, is_open=self.caller is not None)
        state.offers.put(self.player, self.number, Offering(text, Raw(json.encode(self.roll)), self.caller))
        article = "an" if self.caller else "a"
        roll = described(state, self.roll.as_of(state))
        return Done(summary=f"Offered {state.names.of(self.player)} {article} {self.kind}: {roll}")


@command("press")
def press(state: State, player: str, number: int, dice: str | None = None) -> "Press":
    """The offer is spent whatever happens, or the player would learn that something stood in its way."""
    presser = state.find.player(player)
    offering = state.offers.to(presser)[number]
    roll = _with_todays_persona(state, roll_in(offering))
    caller = offering.caller
    total = dice or ""
    state.cup.call = caller.calls(total, roll.stand_ins(state)) if caller else None
    blocked = bool(_obstacle(state, roll.with_those_left(state).apply))
    return Press(player=presser, number=number, roll=roll, caller=caller, total=total, blocked=blocked)


def _with_todays_persona(state: State, roll: Roll) -> Roll:
    """A persona that was new when it was offered may since have been put on by another way."""

    def today(face: Face | None) -> Face | None:
        if not face or state.personas.in_use(face.persona):
            return face
        persona = state.find.persona(state.names.of(face.namesake or face.persona))
        return face._replace(persona=persona) if persona else face

    if isinstance(roll, Meet) and roll.dressing:
        outfits = tuple(outfit._replace(face=today(outfit.face)) for outfit in roll.dressing.outfits)
        return replace(roll, dressing=replace(roll.dressing, outfits=outfits))
    return replace(roll, face=today(roll.face)) if isinstance(roll, Don) else roll


def _faces_in(roll: Rolling[Report]) -> list[Face | None]:
    if isinstance(roll, Meet) and roll.dressing:
        return [outfit.face for outfit in roll.dressing.outfits]
    return [roll.face] if isinstance(roll, Don) else []


def is_offered_as_a_face(state: State, character: int) -> bool:
    """Whether a waiting roll would be the first to copy them."""
    rolls = (roll for player in state.players.seated() for roll in offers_to(state, player).values())
    faces = (face for roll in rolls for face in _faces_in(roll) if face)
    return any(face.namesake == character and not state.personas.wearers(face.persona) for face in faces)


def _rehearsed(state: State, roll: Callable[[State], object], call: Call | None) -> Cup:
    """The dice of a trial of the roll, of which nothing is kept."""
    with state.rehearsal() as rehearsal:
        admit(rehearsal, state.arrivals)
        rehearsal.cup.call = call
        roll(rehearsal)
    return rehearsal.cup


def _obstacle(state: State, roll: Callable[[State], object]) -> str | None:
    try:
        _rehearsed(state, roll, state.cup.call)
    except Refusal as refusal:
        return str(refusal)
    return None


class Press(_ForARoll, frozen=True, kw_only=True):
    blocked: bool = False  # it could not be rolled when it was pressed, though a corrected past may yet allow it
    total: str = ""  # as it would be typed in the dice

    def made(self) -> Roll:
        return self.roll

    def apply(self, state: State) -> Report:
        name = state.names.of(self.player)
        if not state.offers.get(self.player, self.number):
            raise Refusal(f"{name} has not been offered that roll.")
        state.offers.put(self.player, self.number, None)
        notices.rolled(state, self.player, self.number, self.total)
        roll = self.roll.with_those_left(state)
        if self.caller and self.blocked:  # otherwise the total is among the entry's dice, where it can be amended
            state.cup.call = self.caller.calls(self.total, roll.stand_ins(state))
        obstacle = _obstacle(state, roll.apply) if self.blocked else None
        if obstacle:
            return self._thwarted(state, roll, obstacle)
        report = roll.apply(state)
        report.notes.append(f"This was {name}'s {self.kind}.")
        if self.total and all(roll.word != self.total for roll in state.cup.rolls):
            report.notes.append(f"Their total of {in_words(self.total)} was not used.")
        return report

    def _thwarted(self, state: State, roll: Roll, obstacle: str) -> Report:
        """A meeting's wearers dress all the same, or their players would learn that nobody was there to meet."""
        did = f"gave a total of {in_words(self.total)}" if self.total else "pressed"
        opening = f"{state.names.of(self.player)} {did}"
        notes = [obstacle]
        if isinstance(roll, Meet) and not _obstacle(state, lambda trial: roll.dress(trial, [])):
            dressed = roll.dress(state, notes)
            if dressed:
                summary = f"{opening}, but nobody could be met."
                return Met(summary=summary, burned=False, checks=[], dressed=dressed, notes=notes)
        return Done(summary=f"{opening}, but nothing could be rolled.", notes=notes)


@command(
    "withdraw",
    "The record",
    "withdraw Sam",
    in_chat=True,
    aside=True,
    known_as="cancel roll, retract",
    manual="reference#blind-rolls-and-asking",
)
def withdraw(
    state: State, player: Player, number: Annotated[int | None, Arg("Just this offer.", shown="OFFER")] = None
) -> "Withdraw":
    """Take back the blind rolls offered to a player, or one of them."""
    return Withdraw(player=state.find.player(player), number=number)


class Withdraw(Order[Done], frozen=True, kw_only=True):
    player: int
    number: int | None = None

    def apply(self, state: State) -> Done:
        name = state.names.of(self.player)
        waiting = offers_to(state, self.player)
        offers = {number: roll for number, roll in waiting.items() if self.number in (None, number)}
        if not offers:
            raise Refusal(f"{name} has no such blind roll waiting. Check which are.", hints=[Hint("status")])
        for number in offers:
            notices.withdraw_offer(state, self.player, number)
        first_few = [described(state, roll) for roll in offers.values()][:3]
        return Done(summary=f"Withdrew {name}'s blind roll: {' '.join(first_few)}")


def roll_in(offering: Offering) -> Roll:
    roll: Roll = json.decode(offering.order, type=Roll)
    return roll


def offers_to(state: State, player: int) -> dict[int, Rolling[Report]]:
    """Each as the roll that it would be now."""
    return {number: roll_in(offering).as_of(state) for number, offering in state.offers.to(player).items()}


def described(state: State, roll: Rolling[Report]) -> str:
    before = listed(map(state.names.of, roll.before()))
    noun = f"disguise and {roll.noun}" if isinstance(roll, Meet) and roll.dressing else roll.noun
    return f"{listed(map(state.names.of, roll.by()))}'s {noun}" + (f" before {before}." if before else ".")


# An open roll: the player rolls their own dice, and gives the total


def _caller_in(state: State, roll: Rolling[Report], player: int) -> Caller:
    """The one character of that player's who rolls."""
    info = state.books.get().info
    if not info.roll:
        raise Refusal(f"{info.title} has no totals to call. Offer it as a blind roll, or type their dice.", "open")
    take_described(state)
    name = state.names.of(player)
    artist = roll.artist if isinstance(roll, Don) else None
    is_let_in = _is_let_in(state, player) and not isinstance(roll, Don)
    cast = (state.as_met(roll.in_person()) if is_let_in else state).cast
    wearers = cast.each_of(roll.by())
    observers = cast.each_of(roll.before())
    own = [Caller("wearer", wearer.id) for wearer in wearers if state.players.of(artist or wearer.id) == player]
    own += [Caller("observer", observer.id) for observer in observers if state.players.of(observer.id) == player]
    calls = {caller: caller.calls(ANY_TOTAL, roll.stand_ins(state)) for caller in own}
    rolling = [caller for caller, call in calls.items() if _as_they_know_it(state, player, roll.apply, call).answered]
    if not rolling:
        raise Refusal(f"No character of {name}'s makes a roll here that has a total. Offer it as a blind roll.", "open")
    if len(rolling) > 1:
        names = listed(state.names.of(caller.character) for caller in rolling)
        raise Refusal(f"{name} can give one total, not one each for {names}. Offer them one at a time.", "open")
    return rolling[0]


def _is_let_in(state: State, player: int) -> bool:
    return any(state.players.of(impostor) == player for impostor in state.impostors.away().values())


def _as_they_know_it(state: State, player: int, roll: Callable[[State], object], call: Call) -> Cup:
    """A trial with nobody away, so that what a player is asked for says nothing of an impostor."""

    def unawares(trial: State) -> object:
        trial.impostors.overlook()
        return roll(trial)

    if state.impostors.away() and not _is_let_in(state, player):
        with suppress(Refusal):  # then there is a roll only because of the impostor
            return _rehearsed(state, unawares, call)
    return _rehearsed(state, roll, call)


def _with_instructions(note: str, rehearsed: Cup) -> str:
    """The GM's note, and then whatever the GM's modifiers change about the total that the player should give."""
    instructions = dict.fromkeys(sentence for die in rehearsed.answered for sentence in die.instructions())
    stop = "." if instructions and note[-1:].isalnum() else ""
    return " ".join([note + stop, *instructions]).strip()


def total_for(offer: SeenOffer, total: int | str | None) -> str:
    """The player's total as it would be typed in the dice. It is judged by what they can see, and by nothing else."""
    typed = "" if total is None else "".join(fold(str(total)).replace("−", "-").split()).removeprefix(PREFIX)
    if not offer.die:
        if typed:
            raise Refusal("That is a blind roll, which takes no total. Press Roll.", "total")
        return ""
    try:
        read_total(PREFIX + typed, offer.die)
    except BadDice:
        natural = f", or 17n{offer.die} if the die showed {offer.die}" if offer.die > 1 else ""
        raise Refusal(
            f"Type your total as a whole number from -{limits.NUMBER} to {limits.NUMBER}, such as 17{natural}.", "total"
        ) from None
    return PREFIX + typed
