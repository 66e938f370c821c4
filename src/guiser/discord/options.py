"""A slash command's options: made from declared parameters, completed, and read back into arguments."""

import re
from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from guiser import Campaign
from guiser.campaign.declarations import Command, Parameter, Suggests
from guiser.campaign.dispatch import parameters_of, read_pairs
from guiser.discord.context import Context
from guiser.errors import Refusal
from guiser.rules.info import Info, Phase
from guiser.text import searchable
from guiser.wording.comma_lists import rejoined, split
from guiser.wording.suggestions import completions, suggestions

LONGEST = 100  # characters that Discord allows a description, or a choice
MOST_CHOICES = 25
_TYPES = {"switch": bool, "number": int}
_PAIR = re.compile(r"[^=,]+=[^\s,]*|[^,]+")  # a space after a value will do for a comma
_NEXT_NUMBERED = re.compile(r",\s*(?=\d+:\D)")  # as in "3: Shouts, then bells, 6: The watch"


class User(Struct, frozen=True):
    """What an option that picks a Discord user gives."""

    id: int
    name: str


class Option(Struct, frozen=True):
    name: str  # the argument that it gives
    about: str
    kind: type = str
    required: bool = False
    many: bool = False  # with commas between
    suggests: Suggests | Phase | None = None
    own: bool = False  # it completes the asking player's own characters


def options_of(declared: Command[..., Any], info: Info) -> list[Option]:
    """Discord wants the required ones first."""
    wanted = [parameter for parameter in parameters_of(declared) if parameter.arg.in_chat]
    useful = [parameter for parameter in wanted if info.impressions or parameter.arg.suggests != "impressions"]
    return sorted(map(_option, useful), key=lambda option: not option.required)


def _option(parameter: Parameter) -> Option:
    many = parameter.kind in ("list", "pairs")
    about = parameter.arg.about + (f" Each as {parameter.placeholder}." if parameter.kind == "pairs" else "")
    if many and len(longer := f"{about} Commas between several.") <= LONGEST:
        about = longer
    kind = _TYPES.get(parameter.kind, str)
    return Option(parameter.name, about, kind, parameter.needed, many, parameter.arg.suggests)


def complete(context: Context, user: int, option: Option, typed: str) -> list[str]:
    """Completes the last of a list. Every name is a secret, so a player is offered only their own characters."""
    before, _, last = typed.rpartition(",") if option.many else ("", "", typed)
    names: Iterable[str] = ()
    try:
        if option.own:
            names = context.seat_of(user).view().characters
        elif option.suggests and user in context.gms:
            names = completions(option.suggests, lambda: context.campaign, last.strip())
    except Refusal:
        return []
    matches = [name for name in names if searchable(last) in searchable(name)]
    matches.sort(key=lambda name: not searchable(name).startswith(searchable(last)))
    choices = (f"{before}, {name}" if before else name for name in matches)
    return [choice for choice in choices if len(choice) <= LONGEST][:MOST_CHOICES]


def arguments_from(campaign: Campaign, declared: Command[..., Any], given: dict[str, Any]) -> dict[str, Any]:
    parameters = {parameter.name: parameter for parameter in parameters_of(declared)}
    return {name: _read(campaign, parameters[name], value) for name, value in given.items()}


def _read(campaign: Campaign, parameter: Parameter, typed: Any) -> object:
    if parameter.kind == "pairs":
        words = _PAIR.findall(re.sub(r"\s*=\s*", "=", typed))
        return read_pairs(parameter, filter(None, map(str.strip, words)))
    if parameter.kind == "list" and parameter.arg.long:
        return _NEXT_NUMBERED.split(typed)
    if parameter.kind == "list":
        kind = parameter.arg.suggests
        names = suggestions(kind, lambda: campaign) if kind else []
        holders = suggestions("cast", lambda: campaign) if ":" in typed else []  # as in `Smith, John: wig`
        parts = split(typed, names + holders)
        return rejoined(campaign, parts) if kind == "observers" else parts
    return typed
