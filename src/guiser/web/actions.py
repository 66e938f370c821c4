"""Running the GM's forms. Each function takes a campaign and a form's fields."""

from collections.abc import Callable
from hashlib import sha256
from typing import Any

from guiser import Campaign
from guiser.campaign.declarations import Command
from guiser.campaign.declarations.command import read_arguments
from guiser.campaign.forecast.odds import Odds
from guiser.campaign.forecast.table import OddsTable
from guiser.campaign.missing_stats import answered, lacking
from guiser.campaign.reports import Report
from guiser.dice.called import as_totals
from guiser.errors import MissingStat, Refusal
from guiser.files import Upload
from guiser.rules import System
from guiser.web.forms import amendments, counters
from guiser.web.forms.commands import METHODS, arguments_for, call, offered
from guiser.web.forms.fields import SEEN, Fields, arguments, text
from guiser.web.forms.questions import StatWanted, stats_given, with_newcomers
from guiser.web.pages import cast, imports, places, rules
from guiser.web.pages.render import news, render
from guiser.wording.answers import answer_page
from guiser.wording.comma_lists import rejoined
from guiser.wording.odds import table_page
from guiser.wording.rules import rules_page

Arguments = dict[str, Any]

TABLE_COLUMNS = 12

# The forms that choose for themselves what to run, and how to word it.
OWN_FORMS = cast.FORMS | rules.FORMS | imports.FORMS | places.FORMS


def odds(campaign: Campaign, fields: Fields) -> str:
    """Those of the meeting or the lie that a dialog describes, once it names both sides."""
    if text(fields, "observer"):
        fields = [*fields, ("observers", text(fields, "observer"))] if text(fields, "skill") else []
    given = _arguments(campaign, "odds", fields)
    if not (given.get("wearer") and given.get("observers")):
        return ""
    answer: Odds = _call(campaign, METHODS["odds"], given | {"as_they_come": True}, fields)
    return render("odds.html", odds=answer)


def preview(campaign: Campaign, name: str, fields: Fields) -> str | None:
    """What a form would do, or None if its command cannot be previewed."""
    if name not in METHODS or not METHODS[name].previews:
        return None
    given = _arguments(campaign, name, fields)
    asked = _mark(campaign.log(1)[0].number, given)
    shown = render("would.html", report=call(campaign, name, given | {"preview": True}))
    return f'{shown}<input type="hidden" name="{SEEN}" value="{asked} {_mark(shown)}">'


def _was_previewed(campaign: Campaign, name: str, given: Arguments, fields: Fields) -> bool:
    """Either nothing has changed since the preview that the form brings back, or it still reads the same."""
    marks = text(fields, SEEN).split()
    if _mark(campaign.log(1)[0].number, given) in marks:
        return True
    report = call(campaign, name, given | {"preview": True})
    is_a_repeat = bool(report.number)  # it was done, and its answer was lost on the way
    return is_a_repeat or _mark(render("would.html", report=report)) in marks


def _mark(*parts: object) -> str:
    return sha256(repr(parts).encode()).hexdigest()


def ask(campaign: Campaign, name: str, fields: Fields) -> str | None:
    """The answer to a form that changes nothing, or None if there is no such question."""
    if name not in METHODS or METHODS[name].changes or not METHODS[name].section:
        return None
    declared = METHODS[name]
    given = _arguments(campaign, name, fields)
    takes_a_file = [parameter.name for parameter in declared.parameters if parameter.arg.suggests == "files"]
    files = {field: given[field] for field in takes_a_file if isinstance(given.get(field), Upload)}
    # The API takes a plan as a table, so an empty one stands in for the file while the rest is checked.
    checked = read_arguments(given | {field: {} for field in files}, arguments_for(name))
    answer = getattr(campaign, name)(**checked | files)
    if isinstance(answer, System):
        return render("answer.html", page=rules_page(answer))
    if isinstance(answer, OddsTable):
        return render("answer.html", page=table_page(answer, TABLE_COLUMNS))
    return render("answer.html", page=answer_page(campaign, declared, answer))


def command(campaign: Campaign, name: str, fields: Fields) -> dict[str, object] | None:
    """What the form shows once its command has run, or None if there is no such command."""
    if name in OWN_FORMS:
        return OWN_FORMS[name](campaign, fields)
    if name not in METHODS or not METHODS[name].changes:
        return None
    declared = METHODS[name]
    given = _arguments(campaign, name, fields)
    if declared.previews and not _was_previewed(campaign, name, given, fields):
        raise Refusal("You had not been shown what this would now do, so nothing was done. Look, and press again.")
    report: Report = _call(campaign, declared, given, fields)
    return news(report)


def _call(campaign: Campaign, declared: Command[..., Any], given: Arguments, fields: Fields) -> Any:
    """With whatever was typed for a stat that was missing. If another is, the form is told whom to ask about."""
    filled, arguments = answered(campaign, declared, given, stats_given(campaign, fields))
    try:
        return call(filled, *offered(declared.method, arguments, fields if declared.changes else []))
    except MissingStat as missing:
        wanted = lacking(campaign, declared, given, missing)
        if wanted:
            raise StatWanted(campaign, missing, wanted) from missing
        raise


def _arguments(campaign: Campaign, name: str, fields: Fields) -> Arguments:
    given = arguments(fields, arguments_for(name))
    if "observers" in given:
        given["observers"] = rejoined(campaign, given["observers"])
    given = with_newcomers(campaign, METHODS[name], given, fields)
    if "dice" in given and text(fields, "total"):
        given["dice"] = as_totals(given["dice"])
    reading = READINGS.get(text(fields, "reading"))
    return reading(campaign, given, fields) if reading else given


def _event_and_amount(campaign: Campaign, given: Arguments, fields: Fields) -> Arguments:
    amount = text(fields, "amount")
    return given | {"what": f"{given['what']}={amount}"} if amount and "what" in given else given


def _as_last_worn(campaign: Campaign, given: Arguments, fields: Fields) -> Arguments:
    return campaign.as_last_worn(given["wearer"], given["persona"]) | given if "wearer" in given else given


# A form whose fields are not simply its command's arguments names one of these in its `reading` field.
READINGS: dict[str, Callable[[Campaign, Arguments, Fields], Arguments]] = {
    "as last worn": _as_last_worn,
    "event and amount": _event_and_amount,
    "whole counter": counters.differences,
    "whole entry": amendments.differences,
}
