"""What a command did: the verdict first, then the working."""

from itertools import groupby

from msgspec.structs import replace

from guiser import limits
from guiser.campaign import reports
from guiser.campaign.declarations.catalogue import word_for
from guiser.campaign.model.timeline import FIRST
from guiser.campaign.reports import Amended, Disguised, Entry, Marked, Report, Told
from guiser.gametime import duration
from guiser.rules import Belief
from guiser.rules.beliefs import BELIEFS
from guiser.text import count, listed, quote
from guiser.wording.amendments import consequences_page, flips_page, outdated_page, reads_now
from guiser.wording.checks import checks_page, meeting_page, wanted_in_full
from guiser.wording.counters import reached, ticks_page
from guiser.wording.imports import imported_page
from guiser.wording.page import (
    Page,
    Rows,
    TextLine,
    TextSpan,
    Tone,
    flagged,
    heading,
    indented,
    labelled,
    line,
    numbered,
    say,
    table,
)
from guiser.wording.phrases import dice, typed_mark, wearing, working

MOST_ROLLS = 6  # whose faces a line of the log shows


def report_page(report: Report, *, whole: bool = False) -> Page:
    ticks = ticks_page(report.ticks, whole=whole)
    return [headline(report), *ticks, *working_page(report, whole=whole), *flagged(report.notes)]


def headline(report: Report) -> TextLine:
    return TextLine(say(report.summary, _tone(report)) + numbered(report.number))


def working_page(report: Report, *, whole: bool = False) -> Page:
    page: Page = []
    match report:
        case reports.Donned():
            page += _donned(report.wearers)
        case reports.Met():
            page += wanted_in_full(report.wanted) + _dressed(report.dressed) + meeting_page(report, whole=whole)
        case reports.FollowedUp():
            page += checks_page(report.attempts, report.number, whole=whole)
        case reports.Imported():
            page += imported_page(report, whole=whole)
        case reports.Changed():
            page += [line(change.summary, "note" if change.due else "plain", 1) for change in report.changes]
        case reports.Amended():
            page += _amended(report, whole=whole)
        case reports.Reversed():
            page += flips_page(report, whole=whole) + outdated_page(report.outdated)
        case reports.Told() if not _summary_quotes_it(report):
            page += indented(report.text)
            page += [] if report.now is None else reads_now(report.now)
    return page


def _summary_quotes_it(told: Told) -> bool:
    return not told.revealed and len(told.text) <= limits.NAME and quote(told.text) in told.summary


def log_page(entries: list[Entry]) -> Page:
    page: Page = []
    width = len(str(entries[-1].number)) if entries else 0
    for when, then in groupby(entries, moment):
        page.append(line(when, "strong"))
        page += [_log_line(entry, width) for entry in then]
    return page or [line("Nothing in the log matches.")]


def earlier_tip(entries: list[Entry], most: int) -> Page:
    """For a front end that shows only so many unless it is asked."""
    if len(entries) < most or entries[0].number == FIRST:
        return []
    lead = f"Those are the latest {most}."
    tip = TextSpan(f"{lead} Add --all for any before them.", "quiet", in_chat=f"{lead} Add last:N for any before them.")
    return [TextLine([tip])]


def _log_line(entry: Entry, width: int) -> TextLine:
    report = entry.report
    if isinstance(report, Marked) and not entry.undone:
        return TextLine(say(f"── {report.summary} ──", "strong") + numbered(entry.number))
    number = say(f"#{entry.number:<{width}}  ", "quiet")
    mark = say(f"({_fate(entry)}) " if _fate(entry) else "", "note")
    text = say(" ".join([report.summary, *reached(report.ticks)]), "quiet" if entry.undone else _tone(report, "plain"))
    rolls = [roll for part in report.parts() for roll in part.rolls]
    rolled = f"  {count(len(rolls), 'roll')}{typed_mark(rolls)}" if len(rolls) > MOST_ROLLS else f"  dice {dice(rolls)}"
    return TextLine([*number, *mark, *text, *say(rolled if rolls else "", "quiet")], 1)


def entry_page(entry: Entry) -> Page:
    since = f", since {_fate(entry)}" if _fate(entry) else ""
    page: Page = [line(f"{word_for(entry.command)} at {entry.when}{since}", "quiet")]
    page += report_page(entry.report, whole=True)
    for version in reversed(entry.earlier):
        if version.report != entry.report:
            page += heading(f"As it was before #{version.replaced_by}")
            page += report_page(version.report, whole=True)
    return page


def moment(entry: Entry) -> str:
    return entry.time or (f"At {duration(entry.clock)}" if entry.clock else "At the start")


def _fate(entry: Entry) -> str:
    if entry.dropped:
        return f"dropped by #{entry.revised}"
    if entry.undone:
        return "undone"
    return f"revised by #{entry.revised}" if entry.revised else ""


def _amended(report: Amended, *, whole: bool) -> Page:
    page = flips_page(report, whole=whole) + outdated_page(report.outdated, preview=not report.number)
    if report.result:
        page += heading(f"#{report.target} {'now reads' if report.number else 'would read'}")
        page += report_page(replace(report.result, number=report.target if report.number else 0), whole=whole)
    return page + consequences_page(report, whole=whole)


def _tone(report: Report, otherwise: Tone = "strong") -> Tone:
    match report:
        case reports.Met() if report.wanted:  # fooled or not, it is bad news
            return Belief.SEEN_THROUGH
        case reports.Met():
            return max((check.belief for check in report.pairs()), key=BELIEFS.index, default=otherwise)
        case reports.FollowedUp():
            return Belief.FOOLED if report.worked else Belief.SEEN_THROUGH
    return otherwise


def _dressed(wearers: list[Disguised]) -> Page:
    """What was put on first, before a meeting."""
    if not wearers:
        return []
    who = listed(dict.fromkeys(wearing(part.wearer, part.persona) for part in wearers))
    return [line(f"Dressed first: {who}", "strong"), *_donned(wearers), line("The meeting", "strong")]


def _donned(wearers: list[Disguised]) -> Page:
    if len(wearers) > 1:
        rows: Rows = [
            [part.wearer, say(part.impression or "", "strong"), working(part.terms), dice(part.rolls), part.summary]
            for part in wearers
        ]
        return table(["Wearer", "Tell the player", "Working", "Dice", "Secret"], rows)
    [part] = wearers
    return labelled(
        ("Tell the player", part.impression or ""),
        ("Working", working(part.terms)),
        ("Dice", dice(part.rolls)),
        ("Secret" if part.rolls else "Result", part.summary),
    )
