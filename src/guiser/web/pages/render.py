"""Templates. Jinja escapes whatever goes into them."""

import sys
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from itertools import chain
from operator import contains
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from guiser import limits, systems
from guiser.campaign.dispatch import is_press, revives
from guiser.campaign.meeting.recognition import warnings
from guiser.campaign.model.timeline import FIRST
from guiser.campaign.reports import Amended, Changed, Entry, Met, Report, Reversed
from guiser.gametime import duration
from guiser.rules import STRANGER
from guiser.rules.beliefs import BELIEFS
from guiser.rules.info import FAMILIARITY
from guiser.text import PLAIN_LETTERS, fold, listed, searchable
from guiser.web.forms import commands, refusals
from guiser.web.forms.modifiers import as_chips
from guiser.wording import cast, counters, hints, imports, odds, page, plans, players, reports, rules, rumours, status
from guiser.wording.amendments import no_longer_holds
from guiser.wording.checks import wanted_in_full
from guiser.wording.comma_lists import as_list
from guiser.wording.phrases import roll_call

NOTHING_CHANGED = "Nothing was changed."

_OPTION = '<option value="{value}">{name}</option>'
_SUGGESTION = '<option value="{name}"{label}></option>'


def is_meeting(report: Report) -> bool:
    """A push reports as a meeting does, but cannot be held again."""
    return isinstance(report, Met) and all(check.reason != "pushed" for check in report.checks)


def _undoable(entry: Entry) -> bool:
    return not (entry.undone or entry.number == FIRST or isinstance(entry.report, Reversed))


def _amendable(entry: Entry) -> bool:
    """One that is too old says so in its form."""
    return _undoable(entry) and not isinstance(entry.report, Amended)


def _options(names: Iterable[str], value: Callable[[str], str] | None = None, option: str = _OPTION) -> Markup:
    return _options_of(tuple((name, value(name) if value else name) for name in names), option)


@lru_cache(maxsize=32)
def _options_of(choices: tuple[tuple[str, str], ...], option: str) -> Markup:
    """The board's forms list a large cast several times over, and it seldom changes."""
    return Markup().join(Markup(option).format(name=name, value=value, label=_label(name)) for name, value in choices)


@lru_cache(maxsize=4096)
def _label(name: str) -> str:
    """A browser narrows its own suggestions by their names and labels, and would miss Søren for "soren"."""
    plain = searchable(name)
    return "" if plain == fold(name) else Markup(' label="{} ({})"').format(name, plain)


templates = Environment(
    loader=FileSystemLoader(Path(__file__).parents[1] / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.filters |= {
    "percent": odds.percent,
    "duration": duration,
    "listed": listed,
    "as_list": as_list,
    "roll_call": roll_call,
    "flatten": chain.from_iterable,
    "zip": zip,
    "as_chips": as_chips,
    "prefixed": lambda text, prefix: prefix + text,
    "options": _options,
    "suggestions": partial(_options, option=_SUGGESTION),
    "plain_label": _label,
    "warnings": warnings,
    "wanted_in_full": wanted_in_full,
    "fields": commands.as_fields,
}
templates.tests |= {
    "contains": contains,
    "meeting": is_meeting,
    "taking_totals": lambda game, role="wearer": game.takes_totals(role),
    "undoable": _undoable,
    "amendable": _amendable,
    "redo": revives,
    "press": is_press,
}
templates.globals |= {
    "BELIEFS": BELIEFS,
    "FAMILIARITY": FAMILIARITY,
    "FOR_ANY_GAME": systems.FOR_ANY_GAME,
    "ICONS": page.ICONS,
    "IN_A_TAB": sys.platform == "emscripten",  # the browser edition, which no phone can reach
    "LARGEST_IMPORT": limits.IMPORT_BYTES,
    "MASK_ICON": page.MASK_ICON,
    "PLAIN_LETTERS": PLAIN_LETTERS,
    "STRANGER": STRANGER,
    "commands": commands,
    "game_titles": systems.titles,
    "next_steps": refusals.next_steps,
    "words": {
        "counters": counters,
        "hints": hints,
        "imports": imports,
        "odds": odds,
        "page": page,
        "people": players,
        "plans": plans,
        "reports": reports,
        "rules": rules,
        "status": status,
        "wardrobe": cast,
        "word": rumours,
    },
}


def render(template: str | list[str], **values: Any) -> str:
    """Of several templates, the first that exists."""
    return templates.select_template([template] if isinstance(template, str) else template).render(values)


def news(report: Report) -> dict[str, object]:
    changes = [change.summary for change in report.changes] if isinstance(report, Changed) else []
    outdated = report.outdated if isinstance(report, Amended | Reversed) else []
    return {
        "summary": report.summary,
        "notes": [*counters.reached(report.ticks), *map(no_longer_holds, outdated), *changes, *report.notes],
        "number": report.number,
    }


def remark(summary: str) -> dict[str, object]:
    """In place of the news, from a form that made no entry."""
    return {"summary": summary, "notes": []}
