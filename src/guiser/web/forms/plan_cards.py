"""From the fields of the planner's cards to a plan's script."""

from typing import Any
from urllib.parse import parse_qsl

import msgspec
from msgspec import Struct

from guiser.campaign.model.plans import Script, ScriptDisguise, ScriptScene
from guiser.campaign.plans.written import PlanDisguise, PlanScene
from guiser.campaign.queries.plans import Listed
from guiser.errors import Refusal
from guiser.text import fold
from guiser.web.forms.fields import Fields, arguments, texts


def read_cards(fields: Fields) -> Script:
    """Each card arrives as one field, which holds its own fields as a query string."""
    party = [_card(row, ScriptDisguise) for row in texts(fields, "party")]
    scenes = [_card(row, ScriptScene) for row in texts(fields, "scene")]
    return _script(party, scenes)


def read_browser_plan(fields: Fields, roster: list[Listed]) -> tuple[Script, list[str]]:
    """A plan as a browser used to keep it, by name. With it come the names that are no longer anyone's."""
    ids = {fold(who.name): who.id for who in roster}
    party = [_card(row, PlanDisguise) for row in texts(fields, "party")]
    scenes = [_card(row, PlanScene) for row in texts(fields, "scene")]
    named = [card["wearer"] for card in party if "wearer" in card]
    for card in party:
        card["wearer"] = ids.get(fold(card.get("wearer", "")))
    for card in scenes:
        observers = card.get("observers", [])
        named += observers
        card["observers"] = [ids[fold(name)] for name in observers if fold(name) in ids]
    return _script(party, scenes), [name for name in dict.fromkeys(named) if fold(name) not in ids]


def _script(party: list[dict[str, Any]], scenes: list[dict[str, Any]]) -> Script:
    try:
        return msgspec.convert({"party": party, "scenes": scenes}, Script, strict=False)
    except msgspec.ValidationError as error:
        raise Refusal("That plan cannot be read. Reload the page.") from error


def _card(row: str, kind: type[Struct]) -> dict[str, Any]:
    return arguments([(name, " ".join(value.split())) for name, value in parse_qsl(row)], kind)
