"""A witness tells someone, and the GM stops it, hurries it or silences them."""

from typing import Annotated

from msgspec import Struct
from msgspec.structs import replace

from guiser.campaign.declarations import Arg, Order, command
from guiser.campaign.model.beliefs import Subject
from guiser.campaign.model.cast import Character
from guiser.campaign.model.newcomers import find_observers
from guiser.campaign.model.rumours import Delivery, Rumour
from guiser.campaign.model.state import State
from guiser.campaign.reports import Changed, Done
from guiser.campaign.rumours import effects
from guiser.campaign.rumours.grapevine import Grapevine
from guiser.campaign.rumours.lines import delay, read_delay
from guiser.errors import Hint, Refusal, blame
from guiser.rules.beliefs import Belief
from guiser.text import Names, fold, listed, unknown

Witness = Annotated[str, Arg("A character or a group.", suggests="cast")]
About = Annotated[str | None, Arg("Only about these wearers.", "--about", "WEARER", "cast")]
Senders = Annotated[Names, Arg("Who is carrying it: characters and groups.", suggests="cast")]
To = Annotated[str | None, Arg("Only to this listener or group.", "--to", "LISTENER", "cast")]
AsPersona = Annotated[str | None, Arg("Only about this persona.", "--as", "PERSONA", "personas")]


@command(
    "report",
    "Play",
    "report gate Baron",
    "report gate Baron --about Dirk --after 30m",
    in_chat=True,
    known_as="rumour, rumor, gossip, warn, spread",
    manual="word#a-witness-tells-someone",
)
def report(
    state: State,
    witness: Witness,
    listeners: Annotated[
        Names, Arg("Whom they tell; NAME:STOCK for someone new.", suggests="observers", on_screen="Whom they tell.")
    ],
    *,
    about: About = None,
    after: Annotated[
        str | int | None, Arg("How long it takes to arrive, such as 30m.", "--after", "TIME", usual=True)
    ] = None,
) -> "SendReport":
    """Have a witness tell someone what they have seen through.

    A listener who was taken in, or has not met the persona, becomes suspicious. Nothing is rolled, and nobody is told
    the same thing twice. This is our ruling, and no game's.
    """
    with blame("witness"):
        who = state.find.who(witness)
    with blame("listeners"):
        hearing = find_observers(state, listeners)
    return SendReport(witness=who, listeners=hearing, about=_wearers(state, about), seconds=read_delay(state, after))


class SendReport(Order[Changed], frozen=True, kw_only=True):
    witness: int
    listeners: tuple[int, ...]
    about: tuple[int, ...] = ()  # wearers; with none, anyone
    seconds: int = 0

    def apply(self, state: State) -> Changed:
        sights = self._sights(state, self._free_to_talk(state))
        grapevine = Grapevine(state)
        arrives = state.clock.now + self.seconds
        stale = []
        for listener in self.listeners:
            state.cast.some(listener)
            rumours = (Rumour(about, who, listener, belief is Belief.RECOGNISED) for about, who, belief in sights)
            sent = [grapevine.send(rumour, Delivery(arrives, rumour.sender)) for rumour in rumours]
            if not any(sent):
                stale.append(state.names.of(listener))
        notes = [f"That is no news to {listed(stale)}, so nothing is sent to them."] if stale else []
        if grapevine.on_its_way == grapevine.on_record and len(stale) < len(self.listeners):
            notes.append("That word is already on its way, and will arrive no later.")
        witnesses = dict.fromkeys(state.names.of(witness) for _, witness, _ in sights)
        verb = "reports" if len(witnesses) == 1 else "report"
        summary = f"{listed(witnesses)} {verb} to {listed(map(state.names.of, self.listeners))} {delay(self.seconds)}."
        changes = effects.settle(state, grapevine)
        return Changed(summary=summary, notes=notes, clock=state.clock.now, changes=changes)

    def _free_to_talk(self, state: State) -> list[Character]:
        name = state.names.of(self.witness)
        if self.listeners == (self.witness,) and not state.cast.is_group(self.witness):
            raise Refusal(f"{name} cannot report to themselves. Name someone else.", "listeners")
        free = [member for member in state.cast.some(self.witness) if not state.rumours.is_silenced(member.id)]
        if not free:
            hint = Hint("silence", {"witness": name, "lift": True})
            raise Refusal(f"{name} is silenced, and can tell nobody. Lift that first.", "witness", [hint])
        return free

    def _sights(self, state: State, witnesses: list[Character]) -> list[tuple[Subject, int, Belief]]:
        wearers = {wearer.id for wearer in state.cast.each_of(self.about)} if self.about else None
        sights = [
            (about, witness, belief)
            for about, witness, belief in state.beliefs.detected_by({witness.id for witness in witnesses})
            if (wearers is None or about.wearer in wearers) and state.cast.get(about.wearer)
        ]
        if sights:
            return sights
        whom = state.names.joined(self.about)
        alarm = {"observer": state.names.of(self.listeners[0]), "wearer": whom, "belief": str(Belief.SUSPICIOUS)}
        raise Refusal(
            f"{listed(witness.name for witness in witnesses)} {'has' if len(witnesses) == 1 else 'have'} not seen "
            f"through {whom or 'anyone'}, so there is nothing to report. To spread a mere doubt, overrule the "
            "listener.",
            "witness",
            [Hint("believe", alarm)],
        )


class ChosenRumours(Struct, frozen=True, omit_defaults=True):
    """Some of the reports that are on their way."""

    senders: tuple[int, ...]
    listener: int | None = None
    about: tuple[int, ...] = ()
    personas: tuple[int, ...] = ()

    def among(self, state: State, reports: dict[Rumour, Delivery]) -> list[Rumour]:
        senders = {member.id for member in state.cast.each_of(self.senders)}
        wearers = {member.id for member in state.cast.each_of(self.about)} if self.about else None
        theirs = [rumour for rumour in reports if rumour.sender in senders]
        chosen = [
            rumour
            for rumour in theirs
            if self.listener in (None, rumour.listener)
            and (wearers is None or rumour.about.wearer in wearers)
            and (not self.personas or rumour.about.persona in self.personas)
        ]
        if chosen:
            return chosen
        who = listed(map(state.names.of, self.senders), "or")
        going = listed(dict.fromkeys(state.names.of(rumour.listener) for rumour in theirs))
        problem = f"No such report is on its way from {who}. Their word is going to {going}."
        raise Refusal(problem if theirs else f"No report is on its way from {who}.", hints=[Hint("word")])


def _choose(state: State, senders: Names, to: str | None, about: str | None, persona: str | None) -> ChosenRumours:
    who = state.find.any_of(senders, "senders")
    if not who:
        raise Refusal("Name at least one character or group.", "senders")
    with blame("to"):
        listener = None if to is None else state.find.who(to)
    choice = ChosenRumours(who, listener, _wearers(state, about))
    if persona is None:
        return choice
    carried = {rumour.about.persona for rumour in choice.among(state, Grapevine(state).live())}
    names = {known: state.personas.name(known) for known in sorted(carried)}
    meant = tuple(known for known, name in names.items() if fold(name) == fold(persona))
    if not meant:
        with blame("persona"):
            raise unknown("persona in their reports", persona, names.values())
    return replace(choice, personas=meant)


@blame("about")
def _wearers(state: State, typed: str | None) -> tuple[int, ...]:
    return () if typed is None else state.find.wearers(typed)


@command(
    "hurry",
    "Play",
    "hurry gate",
    "hurry gate --to Baron --about Dirk",
    in_chat=True,
    button="Hurry a report",
    known_as="arrive, deliver, messenger",
    manual="word#stopping-it-or-hurrying-it",
)
def hurry(state: State, senders: Senders, *, to: To = None, about: About = None, persona: AsPersona = None) -> "Hurry":
    """Have a report that is on its way arrive now. The clock does not move."""
    return Hurry(choice=_choose(state, senders, to, about, persona))


class Hurry(Order[Changed], frozen=True, kw_only=True):
    choice: ChosenRumours

    def apply(self, state: State) -> Changed:
        grapevine = Grapevine(state)
        rumours = self.choice.among(state, grapevine.live())
        for rumour in rumours:
            grapevine.send(rumour, replace(grapevine.on_record[rumour], arrives=state.clock.now))
        changes = effects.settle(state, grapevine)
        return Changed(summary=f"Hurried {_described(state, rumours)}.", clock=state.clock.now, changes=changes)


@command(
    "stop",
    "Play",
    "stop gate",
    "stop gate --to Baron --about Dirk",
    in_chat=True,
    button="Stop a report",
    known_as="intercept, cancel, messenger",
    manual="word#stopping-it-or-hurrying-it",
)
def stop(state: State, senders: Senders, *, to: To = None, about: About = None, persona: AsPersona = None) -> "Stop":
    """Stop a report that is on its way.

    Whoever carried it still knows what they know, and can report again.
    """
    return Stop(choice=_choose(state, senders, to, about, persona))


class Stop(Order[Done], frozen=True, kw_only=True):
    choice: ChosenRumours

    def apply(self, state: State) -> Done:
        rumours = self.choice.among(state, Grapevine(state).live())
        effects.stop(state, rumours)
        return Done(summary=f"Stopped {_described(state, rumours)}.", notes=effects.still_coming(state, rumours))


def _described(state: State, rumours: list[Rumour]) -> str:
    senders = listed(dict.fromkeys(state.names.of(rumour.sender) for rumour in rumours))
    listeners = listed(dict.fromkeys(state.names.of(rumour.listener) for rumour in rumours))
    wearers = listed(dict.fromkeys(state.names.of(rumour.about.wearer) for rumour in rumours))
    return f"word of {wearers} from {senders} to {listeners}"


@command(
    "silence",
    "Play",
    "silence gate",
    "silence gate --lift",
    in_chat=True,
    known_as="gag, bribe, knock out, tie up",
    manual="word#stopping-it-or-hurrying-it",
)
def silence(
    state: State, witness: Witness, *, lift: Annotated[bool, Arg("Let them talk again.", "--lift")] = False
) -> "Silence":
    """Keep someone from telling anyone anything.

    What they had sent never arrives, even if the silence is lifted. They still hear, check and believe as before.
    """
    with blame("witness"):
        return Silence(witness=state.find.who(witness), lift=lift)


class Silence(Order[Done], frozen=True, kw_only=True):
    witness: int
    lift: bool = False

    def apply(self, state: State) -> Done:
        name = state.names.of(self.witness)
        members = [
            member for member in state.cast.some(self.witness) if state.rumours.is_silenced(member.id) == self.lift
        ]
        if not members and self.lift:
            raise Refusal(f"{name} is not silenced, so there is nothing to lift.", "witness", [Hint("word")])
        if not members:
            return Done(summary=f"{name} was already silenced.")
        for member in members:
            state.rumours.put_silenced(member.id, not self.lift)
        who = listed(member.name for member in members)
        if self.lift:
            return Done(summary=f"{who} can talk again.", notes=["Nothing that was stopped sets out again by itself."])
        return Done(summary=f"Silenced {who}.", notes=effects.stop_from(state, {member.id for member in members}))
