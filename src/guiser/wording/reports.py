"""What a command did: the verdict first, then the working."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from guiser import limits
from guiser.campaign.reports import (
    Changed,
    Checked,
    Disguised,
    Donned,
    Entry,
    Faced,
    FollowedUp,
    Met,
    Report,
    Told,
    Tried,
)
from guiser.campaign.state import STRANGER
from guiser.dice import Roll
from guiser.gametime import duration
from guiser.rules import Belief, Term, total
from guiser.rules.beliefs import BELIEFS, ROUTINE
from guiser.text import count, quote
from guiser.wording.page import Line, Page, Phrase, Tone, badge, line, say, table


def report_page(report: Report) -> Page:
    page: Page = [Line([*say(report.summary, _tone(report)), *say(f"  #{report.number}", "quiet")])]
    match report:
        case Donned():
            page += _donned(report.wearers)
        case Met():
            page += _faced(report.checks)
        case FollowedUp():
            page += _faced(report.attempts)
        case Changed():
            page += [line(change.summary, "note" if change.due else "plain", 1) for change in report.changes]
        case Told() if quote(report.text) not in report.summary or len(report.text) > limits.NAME:
            page += [line(text, indent=1) for text in report.text.split("\n")]
    return page + [line(f"! {note}", "note") for note in report.notes]


def log_page(entries: list[Entry]) -> Page:
    page: Page = []
    width = len(str(entries[-1].number)) if entries else 0
    for clock, then in groupby(entries, lambda entry: entry.clock):
        page.append(line(f"At {duration(clock)}" if clock else "At the start", "strong"))
        for entry in then:
            report = entry.report
            text = say(report.summary, "quiet" if entry.undone else _tone(report, "plain"))
            rolls = [roll for part in report.parts() for roll in part.rolls]
            rolled = f"  {count(len(rolls), 'roll')}{_typed(rolls)}" if len(rolls) > 6 else f"  dice {dice(rolls)}"
            mark = say("(undone) " if entry.undone else "", "note")
            number = say(f"#{entry.number:<{width}}  ", "quiet")
            page.append(Line([*number, *mark, *text, *say(rolled if rolls else "", "quiet")], 1))
    return page or [line("Nothing in the log matches.")]


def entry_page(entry: Entry) -> Page:
    undone = ", since undone" if entry.undone else ""
    return [line(f"{entry.command} at {duration(entry.clock)}{undone}", "quiet"), *report_page(entry.report)]


def working(terms: Sequence[Term]) -> str:
    """`disguise 78 + shadows 25 − rushed 2 = 101`."""
    if not terms:
        return ""
    first = f"{terms[0].label} {terms[0].value}"
    return first if len(terms) == 1 else f"{first} {_signed(terms[1:])} = {total(terms)}"


def dice(rolls: Sequence[Roll]) -> str:
    return " / ".join(map(str, rolls)) + _typed(rolls)


def wearing(wearer: str, persona: str) -> str:
    return wearer if persona == STRANGER else f"{wearer} as {quote(persona)}"


def _signed(terms: Iterable[Term]) -> str:
    return " ".join(
        f"{'−' if term.value < 0 else '+'} {term.label} {abs(term.value)}" if term.value else f"+ {term.label} 0"
        for term in terms
    )


def _typed(rolls: Sequence[Roll]) -> str:
    typed = sum(roll.typed for roll in rolls)
    return "" if not typed else " (typed)" if typed == len(rolls) else f" (first {typed} typed)"


def _tone(report: Report, otherwise: Tone = "strong") -> Tone:
    match report:
        case Met():
            return max((check.belief for check in report.checks), key=BELIEFS.index)
        case FollowedUp():
            return Belief.FOOLED if report.worked else Belief.SEEN_THROUGH
    return otherwise


def _donned(wearers: list[Disguised]) -> Page:
    if len(wearers) > 1:
        rows = [
            [
                say(one.wearer),
                say(one.impression or "", "strong"),
                say(working(one.terms)),
                say(dice(one.rolls)),
                say(one.summary),
            ]
            for one in wearers
        ]
        return [table(["Wearer", "Tell the player", "Working", "Dice", "Secret"], rows)]
    [one] = wearers
    return _labelled(
        ("Tell the player", one.impression or ""),
        ("Working", working(one.terms)),
        ("Dice", dice(one.rolls)),
        ("Secret" if one.rolls else "Result", one.summary),
    )


def _faced(everything: Sequence[Faced]) -> Page:
    layers: dict[tuple[str, str], list[Faced]] = {}
    for faced in everything:
        layers.setdefault((faced.wearer, faced.system), []).append(faced)
    several_games = len({system for _, system in layers}) > 1
    page: Page = []
    for (wearer, system), checks in layers.items():
        who = wearing(wearer, checks[0].persona) + (f" ({system})" if several_games else "")
        if len(everything) == 1:
            [one] = checks
            return _labelled(
                (who, working(one.wearer_terms)),
                (one.observer, working(one.observer_terms)),
                ("Dice", dice(one.rolls)),
                ("Result", _result(one)),
                ("Checks again", _reason(one)),
            )
        rolled = [check.wearer_terms for check in checks if check.wearer_terms]
        common = [term for term in rolled[0] if all(term in terms for terms in rolled)] if rolled else []
        reasons = {_reason(check) for check in checks if check.wearer_terms}
        shared_reason = reasons.pop() if len(reasons) == 1 else ""
        rows = [_row(check, common, shared_reason) for check in checks]
        page += [line(), Line([*say(who, "strong"), *say(f": {working(common)}" if common else "")])]
        page += _labelled(("Checks again", shared_reason))
        thrown = "Dice" + _typed([roll for check in checks for roll in check.rolls])
        page.append(table(["Observer", "Verdict", "Brings", "Wearer", thrown, "Result", "Checks again"], rows))
    return page


def _row(faced: Faced, common: list[Term], shared_reason: str) -> list[Phrase]:
    verdict = badge(faced.belief) if isinstance(faced, Checked) else []
    if isinstance(faced, Tried):
        verdict = say("worked", Belief.FOOLED) if faced.worked else say("failed", Belief.SEEN_THROUGH)
    return [
        say(faced.observer),
        verdict,
        say(working(faced.observer_terms)),
        say(_signed(term for term in faced.wearer_terms if term not in common)),
        say(" / ".join(map(str, faced.rolls)), "quiet"),
        say(_result(faced), "plain" if faced.wearer_terms or faced.observer_terms else "quiet"),
        say("" if shared_reason else _reason(faced), "quiet"),
    ]


def _result(faced: Faced) -> str:
    others = faced.speaks_for if isinstance(faced, Checked) else 0
    return faced.summary + (f", for {count(others, 'other')} too" if others else "")


def _reason(faced: Faced) -> str:
    return faced.reason or "" if isinstance(faced, Checked) and faced.reason not in ROUTINE else ""


def _labelled(*pairs: tuple[str, str]) -> Page:
    return [Line([*say(f"{label}: ", "quiet"), *say(text)], 1) for label, text in pairs if text]
