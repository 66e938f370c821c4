"""Correcting the past: one entry is changed, and all that hung on it is judged again with the dice that it had."""

from random import Random
from typing import Annotated, Any, ClassVar

from msgspec import json

from guiser.campaign.commands.meet import Meet
from guiser.campaign.commands.offer import Offer
from guiser.campaign.commands.play import Play, redressed
from guiser.campaign.commands.tell import outdated_reveals
from guiser.campaign.declarations import Arg, Order, command, query
from guiser.campaign.declarations.arguments import ObserverMods, Preview
from guiser.campaign.declarations.catalogue import word_for
from guiser.campaign.disclosure.outbox import retell
from guiser.campaign.history.edits import Edit, editable, edited, refuse_unused
from guiser.campaign.history.log import as_text, hand_out, order_of
from guiser.campaign.history.old_entries import make_amendable, order_for
from guiser.campaign.history.replay import Replay, flips, refusing_name_clashes
from guiser.campaign.model.meetings import Meeting
from guiser.campaign.model.modifiers import with_ids, with_mods, with_names
from guiser.campaign.model.newcomers import off_their_scales
from guiser.campaign.model.state import State
from guiser.campaign.model.stats import Stats, read_stats
from guiser.campaign.model.timeline import FIRST
from guiser.campaign.reports import Amended, Donned, Flip, FollowedUp, Met, Report, Retold, read_entry
from guiser.campaign.ticks import corrections
from guiser.dice import Cup
from guiser.dice.falls import EveryFall, TooManyWays
from guiser.dice.supply import REST
from guiser.dice.typed import TypedDice
from guiser.errors import Refusal, blame
from guiser.store.log import Row
from guiser.text import Names, count, listed

TRIES = 5  # sets of stand-in dice for a preview, since one set may happen to burn a disguise
MOST_WAYS = 100  # that a preview tries for the dice that were never rolled
MOST_WORK = 2_000  # in all those ways together, as `Replay.work` counts it


@command(
    "amend",
    "The record",
    'amend 4 --mod "+20 professional tailor" --preview',
    "amend 3 int=25",
    "amend 5 --dice 12",
    'amend 5 --dice "Dirk: 12"',
    "amend 5 --as-one",
    "amend 6 --drop",
    in_chat=True,
    commit="Amend",
    known_as="mistake, forgot, bonus, reroll, fix, correct, retcon, hero point, inspiration",
    manual="reference#correcting-the-past",
    everyday=True,
)
def amend(
    state: State,
    number: Annotated[int, Arg("The entry to put right.")],
    stats: Annotated[
        Stats | None, Arg("The stats that it should have given.", shown="STAT=N", suggests="stats")
    ] = None,
    *,
    mods: Annotated[
        Names, Arg("A modifier that it should have had.", "--mod", "M", "modifiers", label="Modifiers")
    ] = (),
    observer_mods: ObserverMods = (),
    prep: Annotated[Names, Arg("A modifier for the disguise that a meeting put on first.", "--prep", "M", "don")] = (),
    without: Annotated[
        Names, Arg("A modifier or stat that it should not have had.", "--without", "M", "modifiers")
    ] = (),
    dice: Annotated[
        str | None,
        Arg(
            f'Dice in place of its own, or {REST} to roll them anew. "WHO: D; WHO: D" replaces theirs alone.',
            "--dice",
            "D",
            dice=True,
            on_screen="Dice in place of its own.",
        ),
    ] = None,
    new_dice: Annotated[
        str | None, Arg("Physical dice for rolls that were never made.", "--new-dice", "D", dice=True)
    ] = None,
    as_one: Annotated[bool, Arg("Each group should have checked through its sharpest.", "--as-one")] = False,
    each: Annotated[bool, Arg("Each member of a group should have checked.", "--each")] = False,
    drop: Annotated[bool, Arg("Take it out, as if it had never happened.", "--drop")] = False,
    preview: Preview = False,
) -> "Amend":
    """Put an old command right, and judge all that followed again.

    Every later command keeps the dice that it had, and the house rules of its time. A die that was never rolled is
    rolled now. The log keeps both versions, and one undo takes the amendment back.
    """
    only_stats = not (mods or observer_mods or prep or dice or drop or as_one or each)
    _, order = _amendable(state, number, only_stats=only_stats)
    whose, stats = _whose(state, stats or {})
    numbers, notes = read_stats(state, off_their_scales(state, stats) if order.arrivals else stats, new_skill=False)
    added = with_ids(state, mods, "mods")
    theirs = with_ids(state, observer_mods, "observer_mods")
    edit = Edit(numbers, added, theirs, with_ids(state, without, "without"), whose, with_ids(state, prep, "prep"))
    if as_one and each:
        raise Refusal("A group checks as one or each by themselves, not both. Choose one.", "each")
    regrouped = as_one if as_one or each else None
    changed = bool(edit) or dice is not None or regrouped is not None
    if drop and changed:
        raise Refusal("An entry is either dropped or changed. Leave out one or the other.", "drop")
    if not (drop or changed):
        raise Refusal("Say what to change: a stat, a modifier or the dice. Or else drop the entry.")
    return Amend(
        target=number,
        edit=edit,
        dice=dice,
        new_dice=new_dice,
        as_one=regrouped,
        drop=drop,
        preview=preview,
        notes=notes,
    )


@blame("stats")
def _whose(state: State, stats: Stats) -> tuple[int | None, Stats]:
    """`Clerk:insight=5` says whose stat it is, where an entry made up several people."""
    owners = {state.find.who(typed.rpartition(":")[0]) for typed in stats if ":" in typed}
    if len(owners) > 1:
        raise Refusal("Amend the stats of one of them at a time.")
    return next(iter(owners), None), {typed.rpartition(":")[2]: value for typed, value in stats.items()}


@query("amendable")
def amendable(state: State, number: int) -> dict[str, Any]:
    """What `amend` can change in an entry: any of `stats`, `mods`, `observer_mods`, `prep`, `dice` and `as_one`."""
    row, order = _amendable(state, number)
    rolls = [str(roll) for part in read_entry(row).report.parts() for roll in part.rolls]
    own = editable(order)
    inherited = order.inherited(state.at(number))
    both = {field: with_mods(mods, own[field]) for field, mods in inherited.items()}
    current = _as_typed(state, own | both)
    if rolls:
        current["dice"] = " / ".join(rolls)
    if meeting := _meeting_a_group(state.at(number), order):
        current["as_one"] = meeting.checks_as_one
    return current


def _meeting_a_group(then: State, order: Order[Report]) -> Meeting | None:
    roll = order.as_of(then)
    if isinstance(roll, Meet) and any(len(squad) > 1 for squad in roll.meeting.squads(then.cast.whoever)):
        return roll.meeting
    return None


def _as_typed(state: State, fields: dict[str, Any]) -> dict[str, Any]:
    return {field: value if field == "stats" else tuple(with_names(state, value)) for field, value in fields.items()}


def _amendable(state: State, number: int, *, only_stats: bool = True) -> tuple[Row, Order[Report]]:
    row = state.entries.row(number)
    if number == FIRST:
        raise Refusal("The making of the campaign cannot be amended. Change a rule instead.", "number")
    if not row.stands:
        how = f"was dropped by #{state.entries.amended_by(number)}" if row.dropped else "is undone"
        raise Refusal(f"#{number} {how}, so there is nothing to amend.", "number")
    order = None if row.target else order_for(state, row)
    if not (order and order.replays):
        raise Refusal(f"#{number} only acts on another entry. Amend that one, or undo this.", "number")
    spent = isinstance(order, Offer) and not state.offers.get(order.player, order.number)
    if spent and not (only_stats and order.arrivals):
        raise Refusal(f"The roll that #{number} offered is no longer waiting. Amend the entry that made it.", "number")
    return row, order


class Amend(Order[Amended], frozen=True, kw_only=True):
    target: int
    edit: Edit
    dice: str | None = None
    new_dice: str | None = None
    as_one: bool | None = None
    drop: bool = False

    replays: ClassVar = False
    reseats: ClassVar = True

    def apply(self, state: State) -> Amended:
        state.entries.amend(self.target, by=state.entry)
        make_amendable(state, self.target)
        if not self.preview:
            report, _ = self._amend(state, Cup(self.new_dice, state.random, "new_dice"))
            return report
        # Dice that were never rolled get stand-ins, and nothing that hangs on those is reported.
        for seed in range(TRIES):
            cup = Cup(self.new_dice, Random(seed), "new_dice", lenient=True)
            try:
                with state.rehearsal() as trial:
                    trial.random = Random(seed)
                    report, work = self._amend(trial, cup)
                break
            except Refusal:
                if seed == TRIES - 1 or not cup.has_drawn:
                    raise
        if report.new_dice and (outcomes := self._each_way(state, work)):
            report.flips = [flip for flip in outcomes[0] if all(flip in other for other in outcomes)]
            hangs = any(len(outcome) > len(report.flips) for outcome in outcomes)
            report.summary = self._summary(state, report.flips, hangs=hangs, however=not hangs)
        return report

    def _each_way(self, state: State, work: int) -> list[list[Flip]]:
        """The flips for each way that the dice which were never rolled can fall. Empty if that is too much to try."""
        falls = EveryFall(min(MOST_WAYS, MOST_WORK // work))
        outcomes = []
        try:
            for _ in falls.ways():
                with state.rehearsal() as trial:
                    trial.random = falls
                    cast_before = trial.cast.ids()
                    replay = self._replayed(trial, Cup(self.new_dice, falls, "new_dice", lenient=True))
                    outcomes.append(flips(trial, replay.were, cast_before))
                falls.most = min(falls.most, MOST_WORK // replay.work)
        except (TooManyWays, Refusal):
            return []
        return outcomes

    def _replayed(self, state: State, cup: Cup) -> Replay:
        row, order = _amendable(state, self.target)
        hand_out(cup.typed, state.at(state.entry))
        recast = self._recast(state)
        replay = Replay(state, cup)
        with refusing_name_clashes(state, f"Amending #{self.target}"):
            replay.run(self._as_it_should_be(state, row, order), recast)
        if recast:
            self._finish(recast)
        cup.finish()
        return replay

    def _amend(self, state: State, cup: Cup) -> tuple[Amended, int]:
        """With the work that it took."""
        cast_before = state.cast.ids()
        replay = self._replayed(state, cup)
        changed = flips(state, replay.were, cast_before, replay.drawn if self.preview else ())
        guessed = self.preview and bool(replay.new_dice)
        result = read_entry(state.entries.row(self.target)).report
        known = not (self.drop or (self.preview and any(die.entry == self.target for die in replay.new_dice)))
        retold = retell(state, replay.letters)
        outdated, hints = outdated_reveals(state, [] if guessed else replay.changed)
        report = Amended(
            summary=self._summary(state, changed, hangs=guessed),
            hints=[] if self.preview else hints,
            ticks=[] if guessed else corrections(state, replay.were),
            target=self.target,
            result=result if known and isinstance(result, Donned | Met | FollowedUp) else None,
            rejudged=replay.changed,
            flips=changed,
            new_dice=replay.new_dice,
            retold=[_without_words(news) for news in retold] if guessed else retold,
            outdated=outdated,
        )
        return report, replay.work

    def _recast(self, state: State) -> TypedDice | None:
        if self.dice is None:
            return None
        recast = TypedDice(self.dice, state.random)
        order = order_of(state.entries.row(self.target))
        hand_out(recast, state.at(state.entry), order, then=state.at(self.target))
        return recast

    def _finish(self, recast: TypedDice) -> None:
        recast.refuse_spare()
        if not (self.edit or any(supply.was_used for supply in recast.supplies)):
            raise Refusal(f"#{self.target} rolls no dice. Amend the entry that made the roll.", "dice")

    def _as_it_should_be(self, state: State, row: Row, order: Order[Report]) -> Row:
        if self.drop:
            return row._replace(dropped=True)
        edit = self.edit
        report = read_entry(row).report
        if edit.prep and isinstance(report, Met) and not report.dressed:
            raise Refusal(f"Nobody put a disguise on in #{row.number}. Amend the entry in which they did.", "prep")
        if isinstance(order, Play) and isinstance(report, Met):
            order, edit = redressed(state.at(row.number - 1), order, report.dressed, edit)
        order, changes = edited(state, order, edit, row.number)
        refuse_unused(state.at(row.number), order, edit)
        inputs = json.decode(row.inputs) | _as_typed(state, changes)
        if self.as_one is not None:
            who_rolls = self._who_rolls(state, order)
            order = order.edited(who_rolls)
            inputs |= who_rolls
        if self.dice is not None:
            inputs["dice"] = self.dice
        return row._replace(resolved=as_text(order), inputs=as_text(inputs))

    def _who_rolls(self, state: State, order: Order[Report]) -> dict[str, Any]:
        """Everyone keeps their die, which is stored under their own check."""
        if not _meeting_a_group(state.at(self.target), order):
            raise Refusal(f"No group of observers checks in #{self.target}.", "as_one" if self.as_one else "each")
        return {"as_one": self.as_one, "crowd": False}

    def _summary(self, state: State, changed: list[Flip], *, hangs: bool, however: bool = False) -> str:
        """With dice not yet rolled, either more `hangs` on them, or it comes to the same `however` they fall."""
        doing = self._doing(state)
        if hangs and not changed:
            return f"{doing} may change beliefs: that hangs on dice not yet rolled."
        verb = "would change" if self.preview else "changed"
        beliefs = count(len(changed), "belief") if changed else "no belief"
        rest = ", and others hang on dice not yet rolled" if hangs else ", however the new dice fall" if however else ""
        return f"{doing} {verb} {beliefs}{rest}."

    def _doing(self, state: State) -> str:
        if self.drop:
            return f"Dropping #{self.target} {word_for(state.entries.row(self.target).command)}"
        what = self.edit.described(state)
        if self.as_one is not None:
            what.append("groups check as one" if self.as_one else "each checks")
        if recast := self._recast(state):
            whose = listed(supply.whose for supply in recast.named)
            what.append(f"new dice for {whose}" if whose else "new dice")
        return f"Amending #{self.target} ({', '.join(what)})"

    def restore(self, state: State, replay: Replay, replaced_by: int, up_to: int | None = None) -> list[Flip]:
        """Bring back the version of the entry that `replaced_by` put aside, to undo this amendment or to redo it."""
        row = state.entries.row(self.target)
        earlier = state.log.versions(row)[replaced_by]
        if self.dice is None:  # any die that was rolled since stays, for when it is needed again
            earlier = earlier._replace(dice=row.dice)
        cast_before = state.cast.ids()
        replay.run(earlier, up_to=up_to)
        return flips(state, replay.were, cast_before)


def _without_words(news: Retold) -> Retold:
    return Retold(player=news.player, withdrawn=[], sent=[])
