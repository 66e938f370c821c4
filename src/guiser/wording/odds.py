"""A meeting's odds as bars and plain percentages, and the odds table as a heat map."""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import accumulate, pairwise, starmap
from math import ceil
from typing import TypeVar

from guiser.campaign.forecast.lies import FollowUpOdds
from guiser.campaign.forecast.odds import ObserverOdds, Odds, WearerOdds
from guiser.campaign.forecast.table import OddsTable
from guiser.campaign.meeting.recognition import every_warning
from guiser.odds.rounding import out_of, settled
from guiser.rules.beliefs import BELIEFS, DETECTED, Belief
from guiser.text import count, listed, quote
from guiser.wording.counters import at_stake
from guiser.wording.page import ICONS, Page, Phrase, Rows, TextLine, TextSpan, TextTable, flagged, line, say, table
from guiser.wording.phrases import grouped, is_next, roll_call, wearing

T = TypeVar("T")

BAR = 20
MOST_ROWS = 12
TAIL = 0.002  # the share of detections at each end that gets no row of its own
NEARLY_CERTAIN = 1 - 1e-12  # a sum of chances can round up to 1
HEAT_CELL = 5  # characters
_ROLLS = {"recorded": "as it is worn now", "to come": "before it is put on", "none": "with nothing on"}
_AS_LAST_WORN = {"recorded": "as it was last worn"}


def percent(chance: float, decimals: int = 1) -> str:
    """Only the impossible is 0%, and only the certain is 100%."""
    if chance in (0, 1):
        return f"{chance:.0%}"
    least = 10**-decimals
    shown = out_of(100, chance, decimals)
    if shown < least:
        return f"<{least:.{decimals}f}%"
    if shown > 100 - least:
        return f">{100 - least:.{decimals}f}%"
    return f"{shown:.{decimals}f}%"


def bar(chance: float, tone: Belief = Belief.FOOLED) -> Phrase:
    full = min(int(out_of(BAR, chance)), BAR - (chance < 1))
    return say("█" * full, tone) + say("░" * (BAR - full), "quiet") + say(f" {percent(chance):>6}")


def _if_possible(chance: float, tone: Belief) -> Phrase:
    return say(percent(chance), tone) if chance else []


def riskiest(answers: Iterable[T], chance: str) -> list[T]:
    """In order of the field named `chance`, the lowest first. Equals keep their order."""
    return sorted(answers, key=lambda answer: settled(getattr(answer, chance)))


def _follow_up_page(odds: FollowUpOdds) -> Page:
    wearers = dict.fromkeys(attempt.wearer for attempt in odds.attempts)
    observers = dict.fromkeys(attempt.observer for attempt in odds.attempts)
    works = line(f"{percent(odds.works)} that {listed(wearers)}'s {odds.skill} works on {listed(observers)}.", "strong")
    if len(odds.attempts) == 1:
        return [works]
    alike = grouped(riskiest(odds.attempts, "works"), lambda attempt: (attempt.wearer, attempt.works))
    rows = [
        [say(f"{wearer} on {listed((attempt.observer for attempt in same), most=2)}"), bar(chance)]
        for (wearer, chance), same in alike.items()
    ]
    rest = sum(map(len, list(alike.values())[MOST_ROWS:]))
    return [works, TextTable([], rows[:MOST_ROWS]), *_rest(f"and {count(rest, 'safer pair')}" if rest else "")]


def _rest(text: str) -> Page:
    return [line(f"{text}. Ask about fewer to see their odds.", "quiet", 1)] if text else []


def odds_page(odds: Odds) -> Page:
    if odds.follow_up:
        return _follow_up_page(odds.follow_up) + _stakes(odds) + _house_rules(odds)
    who = listed(wearer.wearer for wearer in odds.wearers)
    knowing = f", knowing only that they feel {odds.given}" if odds.given else ""
    verb = "goes" if len(odds.wearers) == 1 else "all go"
    verdict = f"{percent(odds.undetected)} that {who} {verb} undetected{how(odds)}{knowing}."
    if odds.placed_as:
        verdict = f"{percent(odds.undetected)} that nobody places {who} as {quote(odds.placed_as)}."
    elif not any(wearer.observers for wearer in odds.wearers) and odds.wanted:
        verdict = f"There is no disguise on {who} to check."
    elif only_masks(odds):
        verdict = f"Nobody checks an open mask, so nothing is rolled for {who}."
    page: Page = [line(verdict, "strong")]
    page += [line(warning, Belief.SEEN_THROUGH) for warning in every_warning(odds.wanted, roll_call)]
    page += _stakes(odds)
    if odds.together:
        return page + _group_check(odds) + _house_rules(odds) + flagged(odds.notes)
    for wearer in odds.wearers:
        if wearer.observers:
            working = _wearer(wearer, _AS_LAST_WORN if odds.placed_as else _ROLLS)
            page += [line(), *working] if len(odds.wearers) > 1 else working
    return page + _house_rules(odds) + flagged(odds.notes)


def _stakes(odds: Odds) -> Page:
    return [line(sentence, "note", 1) for sentence in at_stake(odds.counters)]


def _house_rules(odds: Odds) -> Page:
    return [line(f"House rules: {'; '.join(odds.rulings)}.", "quiet", 1)] if odds.rulings else []


def only_masks(odds: Odds) -> bool:
    observers = [observer for wearer in odds.wearers for observer in wearer.observers]
    return bool(observers) and all(observer.masked for observer in observers)


def how(odds: Odds) -> str:
    if odds.together:
        return " in a group check"
    return f" with {odds.lead} speaking" if odds.lead else ""


def _group_check(odds: Odds) -> Page:
    rows: Rows = [
        [
            wearer.wearer,
            _names(wearer.observers),
            bar(wearer.undetected),
            _if_possible(wearer.burned, Belief.SEEN_THROUGH),
        ]
        for wearer in odds.wearers
    ]
    page = [line("At least half must pass.", "quiet", 1), *table(["Wearer", "Faces", "Passes alone", "Burned"], rows)]
    return page + [text for wearer in odds.wearers for text in _why(wearer, f", of {wearer.wearer}")]


def _wearer(odds: WearerOdds, rolls: dict[str, str]) -> Page:
    page: Page = []
    for layer in odds.layers:
        terms = ", ".join(f"{term.label} {term.value:+}" if term.value else term.label for term in layer.terms)
        text = f"{wearing(odds.wearer, layer.persona)} ({layer.system}), {rolls[layer.roll]}"
        page.append(line(text + (f": {terms}" if terms else ""), "quiet", 1))
    if odds.undetected == 1 and all(observer.masked for observer in odds.observers):
        return [*page, line("It is an open mask. Its roll counts only when someone tries to place them.", "quiet", 1)]
    rows = [[say("undetected"), bar(odds.undetected)]]
    if len(odds.observers) > 1:
        rows += [[say(f"seen by {label}"), bar(chance, Belief.SEEN_THROUGH)] for label, chance in _bands(odds.seen_by)]
    if odds.burned:
        rows.append([say("burned"), bar(odds.burned, Belief.SEEN_THROUGH)])
    return [*page, TextTable([], rows), line(), *_observers(odds)]


def _bands(seen_by: list[float]) -> list[tuple[str, float]]:
    """How many see through, in few enough rows to take in. The first and last take the unlikely tails too."""
    possible = [number for number, chance in enumerate(seen_by) if number and chance]
    if not possible:
        return []
    so_far = list(accumulate(seen_by[1:]))
    first, last = (bisect_left(so_far, share * so_far[-1]) + 1 for share in (TAIL, 1 - TAIL))
    step = ceil((last - first + 1) / (MOST_ROWS - 2))
    starts = [possible[0], *range(first + step, last + 1, step)]
    ends = [*(start - 1 for start in starts[1:]), possible[-1]]
    bands = []
    for start, end in zip(starts, ends, strict=True):
        chance = sum(seen_by[start : end + 1])
        is_certain = not any(seen_by[:start]) and not any(seen_by[end + 1 :])
        if chance:
            bands.append((_band(start, end, len(seen_by) - 1), 1 if is_certain else min(chance, NEARLY_CERTAIN)))
    return bands


def _band(start: int, end: int, everyone: int) -> str:
    if start == end:
        return f"{start}"
    return f"{start} or more" if end == everyone else f"{start} to {end}"


def danger(observer: ObserverOdds) -> float:
    seen = sum(observer.beliefs[belief] for belief in DETECTED)
    return min(seen, NEARLY_CERTAIN) if any(observer.beliefs[belief] for belief in set(BELIEFS) - DETECTED) else 1


def alike(odds: WearerOdds) -> list[list[ObserverOdds]]:
    """Those with the same chances together, and the most dangerous first."""
    by_danger = sorted(odds.observers, key=lambda observer: settled(danger(observer)), reverse=True)
    return list(grouped(by_danger, lambda observer: (*observer.beliefs.values(), observer.rolled)).values())


def _names(observers: Iterable[ObserverOdds]) -> str:
    return listed((observer.name for observer in observers), most=2)


def _observers(odds: WearerOdds) -> Page:
    kinds = alike(odds)
    rows: Rows = [
        [
            _names(same),
            *(_if_possible(same[0].beliefs[belief], belief) for belief in BELIEFS),
            say("" if same[0].rolled else "stands, with no new check", "quiet"),
        ]
        for same in kinds[:MOST_ROWS]
    ]
    page = table(["Each alone", *(f"{ICONS[belief]} {belief}" for belief in BELIEFS), ""], rows)
    if rest := [observer.name for same in kinds[MOST_ROWS:] for observer in same]:
        page += _rest(f"and {count(len(rest), 'less dangerous observer')}: {roll_call(rest)}")
    return page + (_who_is_meant(kinds[:MOST_ROWS]) if len(kinds) > 1 else []) + _why(odds)


def _who_is_meant(kinds: list[list[ObserverOdds]]) -> Page:
    """`Guard 1 and 3 more` goes without saying, where those are the next three guards."""
    page: Page = []
    for same in kinds:
        names = [observer.name for observer in same]
        if len(names) > 2 and not all(starmap(is_next, pairwise(names))):
            page.append(line(f"Alike with {names[0]}: {roll_call(names[1:])}.", "quiet", 1))
    return page


def _why(odds: WearerOdds, about: str = "") -> Page:
    """Under the table, where a long reason does not squeeze the numbers. The most dangerous come first."""
    with_reasons = sorted((one for one in odds.observers if one.why), key=lambda one: -settled(danger(one)))
    kinds = list(grouped(with_reasons, lambda observer: tuple(observer.why)).items())
    page: Page = [
        line(f"{roll_call(one.name for one in same)}{about}: {'; '.join(why)}.", "quiet", 1)
        for why, same in kinds[:MOST_ROWS]
    ]
    rest = [one.name for _, same in kinds[MOST_ROWS:] for one in same]
    return page + _rest(f"and {roll_call(rest)}, with reasons of their own" if rest else "")


def table_page(odds: OddsTable, columns: int) -> Page:
    """A heat map, in as many blocks as it takes to show `columns` at a time."""
    against = "an observer's" if odds.crowd == 1 else f"{odds.crowd:,} observers'"
    down = f"the wearer's {odds.wearer} down" if odds.wearer else "any wearer"
    across = f"{against} {odds.observer} across" if odds.observer else f"before {count(odds.crowd, 'observer')}"
    page: Page = [line(f"Per cent undetected: {down}, {across}", "strong")]
    for start in range(0, len(odds.columns), columns):
        shown = slice(start, start + columns)
        page += [line(), line(" " * HEAT_CELL + "".join(f"{rating:>4} " for rating in odds.columns[shown]), "quiet")]
        for rating, chances in zip(odds.rows, odds.undetected, strict=True):
            cells = [TextSpan(f"{percent(chance, 0)[:-1]:>4} ", heat=chance) for chance in chances[shown]]
            page.append(TextLine([*say(f"{rating:>4} ", "quiet"), *cells]))
    return page
