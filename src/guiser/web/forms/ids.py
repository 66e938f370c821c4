"""Pages hold people by id, so that what the GM has ticked, chosen or opened goes with whoever is renamed.

Commands take names. An id is turned into today's name here, just before the command runs.
"""

import re
from collections.abc import Callable
from typing import TypeVar

from guiser import Campaign
from guiser.campaign.queries.cast import Named
from guiser.errors import Refusal
from guiser.web.forms.fields import SEEN, Fields, text
from guiser.wording.suggestions import PHASES

T = TypeVar("T")

# No name holds a no-break space, so nobody's name is ever taken for an id.
_PREFIX = "id\N{NO-BREAK SPACE}"
_ID = re.compile(rf"\A{_PREFIX}([1-9][0-9]{{0,14}})(?=\Z|: )")  # by itself, or as the holder of a modifier


def held(identity: int) -> str:
    """As a form holds it."""
    return f"{_PREFIX}{identity}"


class Ids:
    """For a template: what to put in a form for a name. A name that is nobody's stays as it is."""

    def __init__(self, named: Named) -> None:
        self.cast = _finder(named.cast)
        self.persona = _finder(named.personas)
        self.player = _finder(named.players)
        self.counter = _finder(named.counters)

    def audience(self, name: str) -> str:
        """A player, or else a group."""
        return self.cast(self.player(name))

    def anyone(self, name: str) -> str:
        """In the order in which a card looks for them."""
        return self.player(self.persona(self.cast(name)))

    def modifier(self, typed: str) -> str:
        """One that is someone's own, such as `Ann: +2 wig`, holds their id."""
        whose, colon, modifier = typed.rpartition(": ")
        return self.cast(whose) + colon + modifier

    def suggested(self, kind: str | None, name: str) -> str:
        """For an argument, by what it suggests."""
        finders = {"personas": self.persona, "players": self.player, "audiences": self.audience}
        finders |= dict.fromkeys(["cast", "observers"], self.cast)
        finders |= dict.fromkeys(["cast or players", "anything"], self.anyone)
        finders |= dict.fromkeys(PHASES, self.modifier)
        return finders.get(kind or "", str)(name)


def _finder(names: dict[int, str]) -> Callable[[str], str]:
    ids = {name: identity for identity, name in names.items()}
    return lambda name: held(ids[name]) if name in ids else name


def with_names(campaign: Campaign, fields: Fields) -> Fields:
    """The fields with today's name for each id.

    A text box that was filled in for the GM shows a name. A hidden `id:FIELD:NAME` beside it says who that was.
    """
    behind = {tuple(field.split(":", 2)[1:]): value for field, value in fields if field.startswith("id:")}
    meant = [(field, behind.get((field, value), value) if isinstance(value, str) else value) for field, value in fields]
    meant = [(field, value) for field, value in meant if not field.startswith("id:")]
    ids = {int(match[1]) for _, value in meant if isinstance(value, str) and (match := _ID.match(value))}
    names = _names_of(campaign, ids) if ids else {}

    def named(value: str) -> str:
        return _ID.sub(lambda match: names[int(match[1])], value)

    return [(field, named(value) if isinstance(value, str) else value) for field, value in meant]


def _names_of(campaign: Campaign, ids: set[int]) -> dict[int, str]:
    named = campaign.names(list(ids))
    names = named.cast | named.personas | named.players | named.counters
    if not ids <= names.keys():
        raise Refusal("Someone whom you chose is no longer in the campaign. Choose again.")
    return names


def run_by_name(campaign: Campaign, fields: Fields, command: Callable[[Campaign, Fields], T]) -> T:
    """If anything is logged after the names were read, they may mean other people, and are read again.

    So is a preview that the command is held to.
    """
    while True:
        latest = campaign.log(1)[0].number
        named = with_names(campaign, fields)
        is_held = named != fields or text(fields, SEEN)
        try:
            return command(campaign.straight_after(latest) if is_held else campaign, named)
        except Refusal:
            if not is_held or campaign.log(1)[0].number == latest:
                raise


def ask_by_name(campaign: Campaign, fields: Fields, question: Callable[[Fields], T]) -> T:
    """As `run_by_name`, for what changes nothing. A rename must not make someone seem to have left."""
    return run_by_name(campaign, fields, lambda _, named: question(named))
