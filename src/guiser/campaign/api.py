"""The public API. Every front end goes through this class, and so can any program."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from inspect import signature
from os import PathLike
from pathlib import Path
from random import Random, SystemRandom
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Self, TypeVar, cast

from guiser.campaign.declarations import DECLARED, Command, Order
from guiser.campaign.declarations.catalogue import Catalogue, Package
from guiser.campaign.history.log import record
from guiser.campaign.model.game_files import id_or_file
from guiser.campaign.model.rulebooks import Game
from guiser.campaign.model.state import State
from guiser.campaign.reports import Entry, Report
from guiser.errors import Alert, Refusal
from guiser.files import File
from guiser.importers import Progress
from guiser.store import ledger
from guiser.store.file import CampaignFile

# A process imports only the commands that it uses, by way of `here`. These imports are for the type checker.
if bool(TYPE_CHECKING):  # without `bool`, mypy would come to them after this module, which needs their types
    import guiser.campaign.access
    import guiser.campaign.commands.amend
    import guiser.campaign.commands.ask
    import guiser.campaign.commands.believe
    import guiser.campaign.commands.cast
    import guiser.campaign.commands.clock
    import guiser.campaign.commands.counter
    import guiser.campaign.commands.doff
    import guiser.campaign.commands.don
    import guiser.campaign.commands.follow_up
    import guiser.campaign.commands.game
    import guiser.campaign.commands.house_rules
    import guiser.campaign.commands.knows
    import guiser.campaign.commands.meet
    import guiser.campaign.commands.notes
    import guiser.campaign.commands.offer
    import guiser.campaign.commands.persona
    import guiser.campaign.commands.plans
    import guiser.campaign.commands.play
    import guiser.campaign.commands.push
    import guiser.campaign.commands.recheck
    import guiser.campaign.commands.remove
    import guiser.campaign.commands.rename
    import guiser.campaign.commands.rumours
    import guiser.campaign.commands.study
    import guiser.campaign.commands.tell
    import guiser.campaign.commands.undo
    import guiser.campaign.forecast.odds
    import guiser.campaign.forecast.table
    import guiser.campaign.imports.command
    import guiser.campaign.plans.odds
    import guiser.campaign.previously
    import guiser.campaign.queries.card
    import guiser.campaign.queries.cast
    import guiser.campaign.queries.last_met
    import guiser.campaign.queries.log
    import guiser.campaign.queries.overview
    import guiser.campaign.queries.plans
    import guiser.campaign.queries.players
    import guiser.campaign.queries.rumours
    import guiser.campaign.queries.status
    import guiser.campaign.queries.wardrobe
    import guiser.campaign.restoration
    import guiser.campaign.scene.in_hand
    import guiser.campaign.scene.places
    import guiser.campaign.seat
    from guiser.campaign.access import Doors
    from guiser.campaign.commands.house_rules import Settings
    from guiser.campaign.queries.overview import Overview
    from guiser.campaign.seat import Seat

if TYPE_CHECKING:
    here = guiser.campaign
else:
    here = Package("guiser.campaign")

P = ParamSpec("P")
R = TypeVar("R", bound=Report)
T = TypeVar("T")

_BATCH = 50  # entries

COMMANDS = Catalogue()  # all that the GM can do, by name. Front ends list none of their own


def _command(find: Callable[[], Command[P, Order[R]]]) -> Callable[Concatenate["Campaign", P], R]:
    """A method that carries the command out in one transaction, and logs it."""

    def method(self: "Campaign", /, *args: P.args, **kwargs: P.kwargs) -> R:
        declared = find()
        with self._file.writing() as db:
            state = State(db, self._random, self._progress)
            if self._latest not in (None, state.entry - 1):
                raise Refusal("Something else was done just then, so this was not. Try again.")
            _, *typed = signature(declared.function).bind(state, *args, **kwargs).arguments.items()
            report = record(
                state,
                declared.name,
                lambda: declared.function(state, *args, **kwargs),
                dict(typed),
                self._request,
                self._given,
            )
            if not report.number:  # a preview
                db.rollback()
        for alert in (*self._file.untold_alerts(), *self._file.failures()):
            report.notes = [*report.notes, alert.message]
            report.hints = [*alert.hints, *report.hints]
        return report

    return _listed(method, find)


def _query(find: Callable[[], Command[P, T]]) -> Callable[Concatenate["Campaign", P], T]:
    """A method that changes nothing."""

    def method(self: "Campaign", /, *args: P.args, **kwargs: P.kwargs) -> T:
        with self._file.reading() as db:
            return find().function(State(db, self._random), *args, **kwargs)

    return _listed(method, find)


def _arrangement(find: Callable[[], Command[P, T]]) -> Callable[Concatenate["Campaign", P], T]:
    """A method that changes the scene in hand, and logs nothing."""

    def method(self: "Campaign", /, *args: P.args, **kwargs: P.kwargs) -> T:
        with self._file.writing() as db:
            return find().function(State(db, self._random), *args, **kwargs)

    return _listed(method, find)


def _forecast(find: Callable[[], Command[P, T]]) -> Callable[Concatenate["Campaign", P], T]:
    """A query that may take seconds. Commands go through meanwhile; if one amends the past, it starts again."""

    def method(self: "Campaign", /, *args: P.args, **kwargs: P.kwargs) -> T:
        while True:
            with self._file.as_of_now() as db:
                state = State(db, self._random)
                state.names.only_suppose()
                revisions = state.log.revisions()
                try:
                    answer = find().function(state, *args, **kwargs)
                except Refusal:
                    if state.log.revisions() == revisions:
                        raise
                if state.log.revisions() == revisions:
                    return answer

    return _listed(method, find)


def _listed(method: T, find: Callable[[], Command[..., Any]]) -> T:
    return cast(T, _Listing(method, find))


class _Listing:
    """A line of `Campaign`. It lists the command, and gives way to the method when that is first looked up."""

    def __init__(self, method: Any, find: Callable[[], Command[..., Any]]) -> None:
        self._method = method
        self._find = find

    def __set_name__(self, owner: type, name: str) -> None:
        for catalogue in (COMMANDS, DECLARED):
            catalogue.finders[name.replace("_", "-")] = self._find

    def __get__(self, campaign: object, owner: type) -> Any:
        declared = self._find()
        setattr(Campaign, declared.method, _described(self._method, declared))
        return self._method.__get__(campaign, owner)


def _described(method: Any, declared: Command[..., Any]) -> Any:
    """Have `help` and editors show the command's own arguments."""
    signed = signature(declared.function)
    state, *parameters = signed.parameters.values()
    parameters.insert(0, state.replace(name="self", annotation=state.empty))
    method.__name__ = declared.method
    method.__doc__ = declared.help
    method.__signature__ = signed.replace(parameters=parameters, return_annotation=signed.empty)
    return method


class Campaign:
    """One campaign file. It holds nothing open, and any number of threads and processes may share the file.

    A command is on disk when it returns. One that raises `Refusal` has changed nothing.
    """

    def __init__(self, path: str | PathLike[str], *, random: Random | None = None) -> None:
        """Open a campaign. `random` replaces the system's dice, for tests and replays."""
        self.path = Path(path)
        self._file = CampaignFile(self.path)
        self._file.open(upgraded=lambda db: here.restoration.after_upgrade(db))
        self._random = random or SystemRandom()
        self._request: str | None = None
        self._latest: int | None = None
        self._given: tuple[str, ...] = ()
        self._progress: Progress | None = None
        self._overview: tuple[ledger.Commit, Overview] | None = None
        self.salvage_notes: list[str] = []  # if `restore` made it from a damaged file: how, and what was lost

    @classmethod
    def create(
        cls, path: str | PathLike[str], system: File, rules: "Settings | None" = None, *, random: Random | None = None
    ) -> Self:
        """Start a campaign in a new file. `system` is a game's id, or its TOML file, which the campaign then keeps."""
        file = CampaignFile(Path(path))
        with file.rehearsal() as db:  # a bad game or ruling must leave no file behind
            order = here.commands.game.new(id_or_file(system), rules or {})
            order.apply(State(db, Random()))
        with file.creating() as db:
            record(State(db, Random()), "new", lambda: order, {"system": system, "rules": rules or {}})
        return cls(path, random=random)

    @classmethod
    @contextmanager
    def scratch(cls, system: File, rules: "Settings | None" = None) -> Iterator[Self]:
        """An empty campaign that is thrown away afterwards, for asking odds without one."""
        from tempfile import TemporaryDirectory  # kept out of every other command's start-up

        with TemporaryDirectory() as folder:
            campaign = cls.create(Path(folder, "scratch"), system, rules)
            campaign._file.keeps_copies = False
            yield campaign

    @classmethod
    def restore(cls, source: File, path: str | PathLike[str]) -> Self:
        """Make a campaign in a new file, from an export, an automatic copy, a ledger or a campaign's own file.

        It has no keys to its front ends. A damaged file is salvaged, and `salvage_notes` says what was lost.
        """
        notes = here.restoration.restore(source, CampaignFile(Path(path)))
        campaign = cls(path)
        campaign.salvage_notes = notes
        return campaign

    def alerts(self, *, clear: bool = False) -> list[Alert]:
        """That the file is damaged, or lacks what this computer acknowledged, with the `restore` that brings it back.

        The next command's report says so too. Here each one waits until it is cleared.
        """
        salvaged = [Alert(" ".join(self.salvage_notes))] if self.salvage_notes else []
        if clear:
            self.salvage_notes = []
        return [*salvaged, *self._file.standing_alerts(clear=clear)]

    def untold_alerts(self) -> list[Alert]:
        """Those that no command's report has given. They count as told from now on."""
        return self._file.untold_alerts()

    def get_ready(self) -> None:
        """Make the day's copy now if it is due, so that no roll waits for it. A server calls it now and then."""
        self._file.get_ready()

    def export(self) -> bytes:
        """The whole campaign as JSON, secrets and all, but for the keys to its front ends."""
        return b"".join(self.export_pieces())

    def export_pieces(self) -> Iterator[bytes]:
        """The same a piece at a time. It takes little memory, and play goes on however slowly it is read."""
        from guiser.store import archive  # kept out of every other command's start-up

        with self._file.snapshot() as db:
            here.restoration.read_everything(db)
            yield from archive.dump(db)

    def entries(self, first: int, last: int) -> Iterator[Entry]:
        """That run of the log, oldest first. It is read a few entries at a time, and nothing is held in between."""
        for start in range(first, last + 1, _BATCH):
            with self._file.reading() as db:
                state = State(db, self._random)
                batch = [
                    here.queries.log.entry.function(state, number)
                    for number in range(start, min(start + _BATCH, last + 1))
                ]
            yield from batch

    def watched(self, progress: Progress) -> Self:
        """This campaign, calling `progress(doing, done, total)` through long work."""
        return self._with(_progress=progress)

    def once(self, request: str) -> Self:
        """This campaign, for one command that may arrive twice: a repeat gets the first report and rolls nothing."""
        return self._with(_request=request)

    def straight_after(self, latest: int) -> Self:
        """This campaign, for a command that is refused if the log has grown: its names may then mean other people."""
        return self._with(_latest=latest)

    def giving(self, *described: str) -> Self:
        """This campaign, for a command that raised `MissingStat`: each `NAME:WHAT` is filled in, in the same entry."""
        return self._with(_given=described)

    def _with(self, **settings: object) -> Self:
        twin = copy(self)
        vars(twin).update(settings)
        return twin

    def games(self) -> list[Game]:
        """The games in play: the campaign's own, then any that someone wears or has a nose for."""
        with self._file.reading() as db:
            return here.queries.cast.games(State(db, self._random))

    def overview(self) -> "Overview":
        """The cast, the games and the status together, for a screen. It is quick to ask for again after a roll."""
        with self._file.reading() as db:
            as_of, earlier = self._overview or (None, None)
            # A file that has been swapped may have as many entries, but other ones.
            current = here.queries.overview.overview(
                State(db, self._random), earlier if ledger.holds(db, as_of) else None
            )
            self._overview = ledger.last_commit(db), current
        return current

    def seat(self, name: str | int) -> "Seat":
        """All that a front end may do for the player with that name or id. It stays theirs through a rename."""
        return here.seat.Seat(self._file, self._random, name)

    @property
    def doors(self) -> "Doors":
        """Who may come in through each front end."""
        return here.access.Doors(self._file)

    # Each line makes a method, and offers the command to every front end. Help lists them in this order.
    rule = _command(lambda: here.commands.house_rules.rule)
    modifier = _command(lambda: here.commands.house_rules.modifier)
    house_rules = _command(lambda: here.commands.house_rules.house_rules)
    game = _command(lambda: here.commands.game.game)
    rules = _query(lambda: here.queries.cast.rules)

    add = _command(lambda: here.commands.cast.add)
    set = _command(lambda: here.commands.cast.set_)
    rename = _command(lambda: here.commands.rename.rename)
    remove = _command(lambda: here.commands.remove.remove)
    cast = _query(lambda: here.queries.cast.cast)
    knows = _command(lambda: here.commands.knows.knows)
    persona = _command(lambda: here.commands.persona.persona)
    wardrobe = _query(lambda: here.queries.wardrobe.wardrobe)
    names = _query(lambda: here.queries.cast.names)
    personas = _query(lambda: here.queries.cast.personas)
    as_last_worn = _query(lambda: here.queries.wardrobe.as_last_worn)

    don = _command(lambda: here.commands.don.don)
    doff = _command(lambda: here.commands.doff.doff)
    meet = _command(lambda: here.commands.meet.meet)
    recheck = _command(lambda: here.commands.recheck.recheck)
    push = _command(lambda: here.commands.push.push)
    follow_up = _command(lambda: here.commands.follow_up.follow_up)
    wait = _command(lambda: here.commands.clock.wait)
    event = _command(lambda: here.commands.clock.event)
    counter = _command(lambda: here.commands.counter.counter)
    believe = _command(lambda: here.commands.believe.believe)
    report = _command(lambda: here.commands.rumours.report)
    hurry = _command(lambda: here.commands.rumours.hurry)
    stop = _command(lambda: here.commands.rumours.stop)
    silence = _command(lambda: here.commands.rumours.silence)
    study = _command(lambda: here.commands.study.study)
    decoy = _command(lambda: here.commands.study.decoy)

    scene = _query(lambda: here.scene.in_hand.scene)
    arrange = _arrangement(lambda: here.scene.in_hand.arrange)
    call_up = _arrangement(lambda: here.scene.places.call_up)
    keep_scene = _command(lambda: here.scene.places.keep_scene)

    odds = _forecast(lambda: here.forecast.odds.odds)
    plan = _forecast(lambda: here.plans.odds.plan)
    plans = _query(lambda: here.queries.plans.plans)
    table = _forecast(lambda: here.forecast.table.table)
    plan_odds = _forecast(lambda: here.plans.odds.plan_odds)
    roster = _query(lambda: here.queries.plans.roster)
    saved_plan = _query(lambda: here.queries.plans.saved_plan)
    plan_toml = _query(lambda: here.queries.plans.plan_toml)
    save_plan = _command(lambda: here.commands.plans.save_plan)
    new_plan = _command(lambda: here.commands.plans.new_plan)
    edit_plan = _command(lambda: here.commands.plans.edit_plan)
    add_to_scene = _command(lambda: here.commands.plans.add_to_scene)
    take_advice = _command(lambda: here.commands.plans.take_advice)
    rename_plan = _command(lambda: here.commands.plans.rename_plan)
    delete_plan = _command(lambda: here.commands.plans.delete_plan)
    play = _command(lambda: here.commands.play.play)
    skip_scene = _command(lambda: here.commands.play.skip_scene)
    restart_plan = _command(lambda: here.commands.play.restart_plan)

    status = _query(lambda: here.queries.status.status)
    previously = _query(lambda: here.previously.previously)
    card = _query(lambda: here.queries.card.card)
    note = _command(lambda: here.commands.notes.note)
    unnote = _command(lambda: here.commands.notes.unnote)
    night = _command(lambda: here.commands.notes.night)
    notes = _query(lambda: here.queries.card.notes)
    word = _query(lambda: here.queries.rumours.word)
    who_knows = _query(lambda: here.queries.rumours.who_knows)
    log = _query(lambda: here.queries.log.log)
    entry = _query(lambda: here.queries.log.entry)
    by_players = _query(lambda: here.queries.log.by_players)
    between = _query(lambda: here.queries.log.between)
    last_met = _query(lambda: here.queries.last_met.last_met)
    undo = _command(lambda: here.commands.undo.undo)
    redo = _command(lambda: here.commands.undo.redo)
    reversible = _query(lambda: here.commands.undo.reversible)
    amend = _command(lambda: here.commands.amend.amend)
    amendable = _query(lambda: here.commands.amend.amendable)

    tell = _command(lambda: here.commands.tell.tell)
    dismiss = _command(lambda: here.commands.tell.dismiss)
    reveal = _command(lambda: here.commands.tell.reveal)
    players = _query(lambda: here.queries.players.players)
    view = _query(lambda: here.queries.players.view)
    heard = _query(lambda: here.queries.players.heard)
    pending = _query(lambda: here.queries.players.pending)
    offer = _command(lambda: here.commands.offer.offer)
    withdraw = _command(lambda: here.commands.offer.withdraw)
    decline = _command(lambda: here.commands.ask.decline)
    decline_study = _command(lambda: here.commands.study.decline_study)

    import_cast = _command(lambda: here.imports.command.import_cast)
    preview_import = _command(lambda: here.imports.command.preview_import)
    list_import = _query(lambda: here.imports.command.list_import)


# A seat's commands, to which the GM has no way.
DECLARED.finders |= {
    "press": lambda: here.commands.offer.press,
    "ask": lambda: here.commands.ask.ask,
    "ask-to-study": lambda: here.commands.study.ask_to_study,
}
