"""The `System` that a game's file becomes: its checks are formulas, and its judge is a list of outcomes."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property, lru_cache
from math import ceil
from typing import Any, ClassVar, Literal

from msgspec import Struct
from msgspec.structs import replace

from guiser.dice import NO_DIE, Dice, Fall
from guiser.errors import Refusal
from guiser.rules.beliefs import BELIEFS, Belief
from guiser.rules.check import Check, Judge, Result, Side, Stance, Verdict
from guiser.rules.encounter import NO_ROLL
from guiser.rules.formulas.side import NOTHING_ADDED, Bringing, Formula, Luck, side_of
from guiser.rules.formulas.tree import MODS, OBSERVER, WEARER, Has, Name, Node, drift, resolve, sign_of, slope, walk
from guiser.rules.info import Role, Setting
from guiser.rules.modifiers import Mod, Mods, Term, named, stack, total
from guiser.rules.sides import (
    advantage,
    bonus_dice,
    fixed,
    low_faces,
    roll_side,
    rolled_later,
    traits,
    used,
    without_a_roll,
)
from guiser.rules.system import ASIDE, Account, Attempt, Condition, Details, Donning, Lie, Scene, Sheet, System
from guiser.text import count, listed, quote

Rolled = Literal["once", "meeting", "each", "never"]


class Outcome(Struct, frozen=True):
    when: Node
    verdict: Verdict | None  # None to roll again


class Rule(Struct, frozen=True, eq=False, dict=True):
    """One check of a file."""

    rolled: Rolled
    wearer: Formula
    observer: Formula | None
    outcomes: tuple[Outcome, ...]
    facts: tuple[str, ...] = ()  # the names of the wearer's
    contested_by: str = ""  # a tag; before an observer who lacks it, nothing is rolled

    def formula(self, role: Role) -> Formula | None:
        return self.wearer if role == WEARER else self.observer

    def favour(self, name: str) -> int:
        """1 if the outcomes are better for the wearer with more of that name, and -1 if they are worse."""
        ranks = [(one.when, BELIEFS.index(one.verdict.belief)) for one in self.outcomes if one.verdict]
        _, last = ranks[-1]
        return sign_of(sum(slope(when, name) * sign_of(last - rank) for when, rank in ranks))

    @cached_property
    def wants(self) -> dict[Role, int]:
        """For each side, 1 if it does better with a high result, and -1 if with a low one."""
        return {"wearer": self.favour(WEARER) or 1, "observer": -self.favour(OBSERVER) or 1}

    def is_helped_by_mods(self, role: Role) -> bool:
        formula = self.formula(role)
        return self.rolled != "never" and formula is not None and slope(formula.tree, MODS) == self.wants[role]

    def takes_totals(self, role: Role) -> bool:
        formula = self.formula(role)
        return formula is not None and formula.has_a_total and self.wants[role] > 0


NEVER = Rule("never", Formula.of(0), None, (Outcome(True, Verdict("unexamined", Belief.FOOLED)),))


class Recorded(Struct, frozen=True, omit_defaults=True):
    """The roll at the mirror, if there was one. Any later version of the file can read it."""

    total: int | None = None
    facts: tuple[str, ...] = ()  # those that held


class Judging(Struct, frozen=True, cache_hash=True):
    """What a check turns on, once the numbers of its scene are in the outcomes."""

    outcomes: tuple[Outcome, ...]
    facts: tuple[str, ...]
    rolled: Rolled
    by_margin: bool  # only the difference between the sides matters
    opposed: bool  # the observer has a formula
    is_open: bool  # that formula is the usual one, so it gives nothing away
    edge: int  # how far the modifiers that the outcomes name help the wearer


class WearerExtra(Struct, frozen=True):
    judging: Judging
    shared: bool
    flags: int = 0  # the facts of a recorded roll, as in `Fall`


class FirstThatHolds(Judge, frozen=True):
    judging: Judging
    wearer: int  # what each side adds to its die
    observer: int

    def cases(self, wearer: Any, observer: Any) -> Iterator[tuple[Any, Verdict | None]]:
        mine, flags = Fall.of(wearer + self.wearer)
        values = {WEARER: mine, OBSERVER: observer + self.observer}
        values |= {fact: flags // 2**place % 2 == 1 for place, fact in enumerate(self.judging.facts)}
        for outcome in self.judging.outcomes:
            yield resolve(outcome.when, lambda part: values[part.name]), outcome.verdict


def as_number(setting: Setting) -> int | None:
    """None for a word that stands for no number."""
    text = str(setting)
    return int(text) if text.removeprefix("-").isdecimal() else {"yes": 1, "no": 0}.get(text)


class FileGame(System[Recorded]):
    state_type = Recorded
    usual: ClassVar[Rule]
    under: ClassVar[Mapping[str, Rule]]  # by modifier
    lying: ClassVar[Rule | None]

    @classmethod
    def every_rule(cls) -> list[Rule]:
        return [cls.usual, *cls.under.values(), *filter(None, [cls.lying])]

    def don(self, dice: Dice, attempt: Attempt[Recorded]) -> Donning[Recorded]:
        if self.info.tags and set(self.info.tags).isdisjoint(attempt.artist.tags):
            raise Refusal(f"{attempt.artist.name} needs the tag {listed(self.info.tags, 'or')} for that. Give them it.")
        rule = self._rule(attempt.prep)
        if rule.rolled != "once":
            prep = attempt.prep
            done = rolled_later(Recorded(), prep, lambda: self._side(rule, "wearer", attempt.wearer, prep).terms)
            return replace(done, summary="nothing is rolled") if rule.rolled == "never" else done
        side = self._side(rule, "wearer", attempt.artist, attempt.prep)
        rolled = roll_side(dice, side, attempt.artist.name)
        state = Recorded(rolled.total, _facts_in(rolled.natural, rule.facts))
        is_a_sum = side.own or (side.total and side.die != NO_DIE)
        summary = rolled.summary if is_a_sum else f"it comes to {rolled.total}"
        return Donning(state, summary, details=self.condition(state).details, terms=rolled.terms)

    def present(self, state: Recorded, wearer: Sheet, scene: Scene) -> Side:
        rule, judging = self._setting(scene)
        given = scene.mods + self._knowing(scene)
        is_recorded = rule.rolled == "once" and rule.wearer == self._rule(scene.prep).wearer
        if is_recorded and state.total is not None and not (used(scene.mods) or scene.afresh):
            recorded = [Term("recorded", state.total), *(Term(fact, 0) for fact in state.facts)]
            side = fixed(recorded, tuple(self._after_the_roll(rule.wearer, scene.prep, given)))
            flags = sum(1 << place for place, fact in enumerate(rule.facts) if fact in state.facts)
            edge = side.edge * rule.wants["wearer"]
            return replace(side, edge=edge + judging.edge, extra=WearerExtra(judging, False, flags))
        side = self._rolling(rule, judging, wearer, scene.prep + given)
        # A look is measured from the disguise as it was made, as it is against a recorded roll.
        return replace(side, edge=side.edge + judging.edge - self._edge(rule, "wearer", scene.prep))

    def inspect(self, observer: Sheet, scene: Scene) -> Side:
        rule, _ = self._setting(scene)
        return self._side(rule, "observer", observer, scene.observer_mods)

    def contest(self, wearer: Stance[WearerExtra], observer: Stance) -> Check:
        extra = wearer.extra
        common = observer.total if extra.judging.by_margin else 0
        judge = FirstThatHolds(extra.judging, Fall(wearer.total - common, extra.flags).value, observer.total - common)
        return Check(wearer.die, observer.die, judge, extra.shared)

    def explain(
        self, wearer: Side[WearerExtra], observer: Side, state: Recorded, check: Check, result: Result
    ) -> Account:
        """The summary may be shown to a player, so it has none of the file's own words."""
        judging = wearer.extra.judging
        if judging.rolled == "never":
            return Account(NO_ROLL)
        rolled, flags = Fall.of(result.wearer)
        mine = wearer.total + rolled
        theirs = observer.total + (result.observer or 0) if judging.opposed else None
        summary = f"{mine} against {theirs}" if judging.opposed else f"it comes to {mine}"
        ties = f", after {count(result.ties, 'round')} rolled again" if result.ties else ""
        facts = ", ".join(_facts_in(flags | wearer.extra.flags, judging.facts))
        details: Details = {"total": mine, "observer_total": theirs, "facts": facts, "ties": result.ties}
        if result.verdict.outcome != result.verdict.belief:
            details[ASIDE] = result.verdict.outcome
        return Account(summary + ties, details, observer_total=theirs if judging.is_open else None)

    def lie(self, wearer: Sheet, observer: Sheet, scene: Scene) -> Lie:
        rule = self.lying or self._setting(replace(scene, tags_lacking=self.tags_lacking(observer)))[0]
        # The usual skill may be only a name for the roll, in a game whose formula has no stat.
        mods = tuple(mod for mod in scene.mods if mod.stats != (self.info.lie,) or rule.wearer.stats(self._keys))
        mine = self._rolling(rule, self._judging(rule, scene), wearer, mods)
        theirs = self._side(rule, "observer", observer, scene.observer_mods)
        return Lie(mine, theirs, self.contest(mine.stance, theirs.stance))

    def condition(self, state: Recorded) -> Condition:
        if state.total is None:
            return Condition()
        details: Details = {"total": state.total, "facts": ", ".join(state.facts)}
        return Condition(", ".join([f"total {state.total}", *state.facts]), details)

    def leaves_it_to_the_gm(self, scene: Scene) -> bool:
        return self._setting(scene)[0].rolled == "never"

    @property
    def takes_bonus_dice(self) -> bool:
        rules = [rule for rule in self.every_rule() if rule.rolled != "never"]
        return any(formula and formula.adds_mods for rule in rules for formula in (rule.wearer, rule.observer))

    def takes_totals(self, role: Role) -> bool:
        return self.usual.takes_totals(role)

    def tags_lacking(self, observer: Sheet) -> tuple[str, ...]:
        needed = (rule.contested_by for rule in self.under.values())
        return tuple(tag for tag in needed if tag and tag not in observer.tags)

    def rated(self, role: Role, rating: int) -> dict[str, int]:
        """A check under a modifier may read stats that the usual one does not."""
        return {stat.name: rating for stat in self.info.stats if role in stat.of}

    def at_dc(self, dc: int) -> dict[str, int]:
        """Only a game that has a stat of that name has DCs."""
        return {"dc": dc} if "dc" in self.info.stats_of("observer") else {}

    # Which check it is

    def _rule(self, mods: Mods) -> Rule:
        return next((rule for name, rule in self.under.items() if named(mods, name)), self.usual)

    @cached_property
    def _setting(self) -> Callable[[Scene], tuple[Rule, Judging]]:
        @lru_cache(maxsize=256)  # odds ask about one scene for every state and observer
        def setting(scene: Scene) -> tuple[Rule, Judging]:
            rule = self._rule(scene.prep + scene.mods + scene.observer_mods)
            if rule.contested_by in scene.tags_lacking:
                rule = NEVER
            return rule, self._judging(rule, scene)

        return setting

    def _judging(self, rule: Rule, scene: Scene) -> Judging:
        mods = scene.prep + scene.mods + scene.observer_mods
        known = self._leaves(mods)
        outcomes = tuple(Outcome(resolve(outcome.when, known), outcome.verdict) for outcome in rule.outcomes)
        by_margin = all(drift(outcome.when) == 0 for outcome in outcomes)
        is_open = rule is self.lying or rule.observer == self.usual.observer
        edge = sum(change * rule.favour(name) for name, change in self._changes(mods).items())
        return Judging(outcomes, rule.facts, rule.rolled, by_margin, rule.observer is not None, is_open, edge)

    def _leaves(self, mods: Mods) -> Callable[[Any], Any]:
        """For `resolve`: it knows the game's numbers, and which modifiers were given."""
        numbers = self._numbers(mods)
        return lambda part: named(mods, part.name) if isinstance(part, Has) else numbers.get(part.name, part)

    def _numbers(self, mods: Mods) -> dict[str, int]:
        """The rulings and values, as these modifiers override them."""
        return self._settings | {mod.name: round(mod.amount) for mod in mods if mod.name in self._overrides}

    @cached_property
    def _settings(self) -> dict[str, int]:
        numbers = {key: as_number(setting) for key, setting in self.settings.items() if key in self._keys}
        return {key: number for key, number in numbers.items() if number is not None}

    @cached_property
    def _keys(self) -> set[str]:
        return {ruling.key for ruling in (*self.info.rulings, *self.info.values)}

    @cached_property
    def _overrides(self) -> set[str]:
        return {modifier.name for modifier in self.all_modifiers if modifier.range and modifier.name in self._keys}

    # The sides

    def _rolling(self, rule: Rule, judging: Judging, wearer: Sheet, mods: Mods) -> Side:
        return replace(self._side(rule, "wearer", wearer, mods), extra=WearerExtra(judging, rule.rolled != "each"))

    def _side(self, rule: Rule, role: Role, who: Sheet, mods: Mods) -> Side:
        key = (rule, role, who.kind, mods)
        if key not in self._sides:
            self._sides[key] = self._new_side(rule, role, who, mods)
        return self._sides[key]

    @cached_property
    def _sides(self) -> dict[object, Side]:
        return {}

    def _new_side(self, rule: Rule, role: Role, who: Sheet, mods: Mods) -> Side:
        formula = rule.formula(role)
        if formula is None or rule.rolled == "never":
            idle = [Term(f"{mod.label} has no roll to change", 0) for mod in mods if mod.value or mod.bonus]
            return Side.of([NOTHING_ADDED, *idle] if idle else [])
        if not formula.adds_mods and (dice := bonus_dice(mods)):
            raise Refusal(f"The {role}'s roll adds no dice such as {quote(str(dice[0]))}. {self.info.for_bonus_dice}")
        bringing = self._bringing(formula, role, who, mods)
        side = replace(side_of(formula, bringing), edge=self._edge(rule, role, mods))
        if not rule.takes_totals(role):
            return replace(side, own=0)
        return replace(side, usual_keep=advantage(self, traits(self, who, role, list(bringing.swaps.values()))))

    def _bringing(self, formula: Formula, role: Role, who: Sheet, mods: Mods) -> Bringing:
        swaps = self._swaps(formula, used(mods))
        standing = traits(self, who, role, list(swaps.values()))
        luck = Luck(advantage(self, standing + mods), *low_faces(self, standing, mods))
        has = frozenset([*who.tags, *(mod.name for mod in standing + mods)])
        terms = stack(self._added(mods))
        numbers = self._numbers(standing + mods)
        return Bringing(who, numbers, swaps, has, stack(standing), terms, bonus_dice(mods), luck, self._given(formula))

    @cached_property
    def _given(self) -> Callable[[Formula], list[tuple[int, Node]]]:
        """The summands of a formula that owe nothing to a character."""
        names = self._keys | {modifier.name for modifier in self.all_modifiers}
        return cache(lambda formula: formula.given_by_the_gm(names))

    def _after_the_roll(self, formula: Formula, prep: Mods, mods: Mods) -> Iterator[Mod]:
        """A meeting's modifiers against a recorded roll. One that the formula names is worth what it adds there."""
        given = self._given(formula)
        only_added = {leaf.name for _, part in given for leaf in walk(part) if isinstance(leaf, Name | Has)}

        def added_with(mods: Mods) -> int:
            return sum(sign * resolve(part, self._leaves(mods)) for sign, part in given)

        for place, mod in enumerate(self._added(without_a_roll(self, mods))):
            if mod.name in only_added:
                change = added_with(prep + mods[: place + 1]) - added_with(prep + mods[:place])
                yield replace(mod, value=mod.value + change)
            elif mod.name in (*formula.names, *formula.asks_about) and not mod.value:
                yield replace(mod, label=f"{mod.label} changes no die that was rolled")
            else:
                yield mod

    def _added(self, mods: Mods) -> Mods:
        """With no value for those that set one of the game's numbers."""
        return tuple(
            Mod(f"{mod.name} {mod.amount:g}", 0, mod.name) if mod.name in self._overrides else mod for mod in mods
        )

    def _swaps(self, formula: Formula, using: tuple[str, ...]) -> dict[str, str]:
        """The stat that is read for each in the formula. Those that are `using` take the places of the last."""
        stats = formula.stats(self._keys)
        new = [stat for stat in using if stat not in stats]
        places = [stat for stat in stats if stat not in using]
        if len(new) > len(places):
            raise Refusal(f"This roll has no place for {listed(new)}. Name fewer stats, or give a modifier instead.")
        return {stat: stat for stat in stats} | dict(zip(reversed(places), reversed(new), strict=False))

    def _knowing(self, scene: Scene) -> Mods:
        """Of knowing the wearer and knowing the persona, only the worse counts."""
        levels = {"wearer": scene.knows_wearer, "persona": scene.knows_persona}
        terms = [term for whom in self.info.knows for term in self.familiarity(levels[whom])]
        return tuple(Mod(term.label, term.value) for term in sorted(terms, key=lambda term: term.value)[:1])

    # How good a look it is

    def _edge(self, rule: Rule, role: Role, mods: Mods) -> int:
        """How far these modifiers help that side, whichever way its formula runs. It owes nothing to the character."""
        formula = rule.formula(role)
        if formula is None or not mods:
            return 0
        added = total(stack(self._added(mods))) + sum(bonus.average for bonus in bonus_dice(mods))
        gain = added * (slope(formula.tree, MODS) or 1) + self._gain_in_dice(formula, role, mods)
        changes = self._changes(mods)
        gain += sum(changes[name] * slope(formula.tree, name) for name in self._overrides.intersection(changes))
        return gain * rule.wants[role]

    def _changes(self, mods: Mods) -> dict[str, int]:
        """By name: how far each modifier moves the number that it overrides, or else 1 for having been given."""
        numbers = self._numbers(mods)
        moved = {name: numbers[name] - self._settings[name] for name in self._overrides.intersection(self._settings)}
        return {mod.name: moved.get(mod.name, 1) for mod in mods if mod.name}

    def _gain_in_dice(self, formula: Formula, role: Role, mods: Mods) -> int:
        """About what a typical character gains by those modifiers that change which dice are rolled."""
        changing = tuple(replace(mod, value=0) for mod in mods if mod.name in (*formula.asks_about, *self.effects))
        if not changing:
            return 0
        typical = Sheet("", {stat.name: stat.typical for stat in self.info.stats})
        helped = side_of(formula, self._bringing(formula, role, typical, changing))
        plain = side_of(formula, self._bringing(formula, role, typical, ()))
        try:
            gain = round(_average(helped) - _average(plain), 9)
        except Refusal:
            return advantage(self, changing)
        return sign_of(gain) * ceil(abs(gain))


def _average(side: Side) -> float:
    return side.total + sum(side.die.shown(value) * chance for value, chance in side.die.table().items())


def _facts_in(flags: int, facts: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(fact for place, fact in enumerate(facts) if flags >> place & 1)
