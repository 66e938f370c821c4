"""The game maker's fields: read from a game's file, and written back into it."""

from contextlib import suppress
from functools import partial
from typing import get_args

from msgspec import Struct

from guiser import systems
from guiser.errors import Refusal
from guiser.rules import game_changes
from guiser.rules.beliefs import BELIEFS, DETECTED
from guiser.rules.file_game import Rolled
from guiser.rules.formulas.parser import BadFormula
from guiser.rules.game_changes import LIE, Part, entries, name_of
from guiser.rules.game_file import WrittenCheck, WrittenOutcome
from guiser.rules.game_info import Raw
from guiser.text import choose, slug
from guiser.tomlfile import read_table
from guiser.web.forms.fields import Fields, as_typed, text, unticked

AGAIN = "again"
BURNS = " burns"
RESULTS = {  # what an outcome can be, with its label
    **{str(belief): belief.replace("-", " ") for belief in BELIEFS},
    **{belief + BURNS: f"{belief.replace('-', ' ')}, and it burns" for belief in BELIEFS if belief in DETECTED},
    AGAIN: "both roll again",
}
# What the fields hold in a game that has no dice, until the GM says when they are rolled.
FIRST_DICE = WrittenCheck(
    "never",
    "2d6 + guile",
    "2d6 + eye",
    (WrittenOutcome("wearer > observer", "fooled"), WrittenOutcome(belief="seen-through")),
)


class OutcomeRow(Struct, frozen=True):
    when: str = ""  # a row with none is ignored, unless it is the last
    result: str = "fooled"
    name: str = ""


class Draft(Struct, frozen=True):
    title: str
    rolled: str
    wearer: str
    observer: str
    outcomes: list[OutcomeRow]
    facts: list[tuple[str, str]]
    unticked: list[str] = []  # the keys of `extras` that are left out

    def rows_in_use(self) -> list[int]:
        last = len(self.outcomes) - 1
        return [row for row, outcome in enumerate(self.outcomes) if outcome.when.strip() or row == last]


class Extra(Struct, frozen=True):
    """Something more in the file, which the GM may leave out."""

    part: Part
    label: str
    about: str


class Spot(Struct, frozen=True):
    """A control, and a column in it."""

    name: str
    row: int = 0
    column: int = 0


def in_the_form(fields: Fields) -> Draft:
    column = partial(as_typed, fields)  # so that a mistake's column is the one in the box
    return Draft(
        title=text(fields, "title"),
        rolled=text(fields, "rolled"),
        wearer="".join(column("wearer")),
        observer="".join(column("observer")),
        outcomes=[OutcomeRow(*row) for row in zip(column("when"), column("result"), column("called"), strict=False)],
        facts=list(zip(column("fact"), column("means"), strict=False)),
        unticked=unticked(fields, "keep"),
    )


def in_the_file(raw: Raw) -> Draft:
    """It is refused if the fields could not hold what the file says. They can hold a mistake in a formula."""
    check = read_table(raw["check"], WrittenCheck) if "check" in raw else FIRST_DICE
    rolled = choose("way to roll", check.rolled, get_args(Rolled))
    if rolled == "never" and check.wearer is None:
        check = FIRST_DICE
    if [outcome.when is None for outcome in check.outcomes] != [False] * (len(check.outcomes) - 1) + [True]:
        raise Refusal("The last outcome, and no other, must have no when.")
    return Draft(
        title=_one_line(raw.get("title", "")).strip(),
        rolled=rolled,
        wearer=_one_line(check.wearer),
        observer=_one_line(check.observer),
        outcomes=[OutcomeRow(_one_line(one.when), _result(one), _one_line(one.name)) for one in check.outcomes],
        facts=[(name, _one_line(means)) for name, means in check.facts.items()],
    )


def _one_line(value: object) -> str:
    return "" if value is None else str(value).replace("\n", " ")


def _result(outcome: WrittenOutcome) -> str:
    result = (AGAIN if outcome.again else "") + slug(outcome.belief) + (BURNS if outcome.burns else "")
    if result not in RESULTS:
        raise Refusal("No outcome is like that.")
    return result


def extras(raw: Raw) -> dict[str, Extra]:
    found = [Extra(LIE, "its own check for a lie", "")] if isinstance(raw.get("lie"), dict) else []
    for key in ("modifiers", "traits", "rulings", "values"):
        with suppress(Refusal):  # reading the game says what is wrong
            for entry in entries(raw, key):
                label = str(entry.get("name", "")).replace("-", " ")
                found.append(Extra((key, name_of(entry)), label, str(entry.get("about", ""))))
    return {":".join(extra.part): extra for extra in found}


def applied(draft: Draft, raw: Raw) -> tuple[Raw, list[str]]:
    """The file with these fields in it, and what they have made meaningless."""
    was = in_the_file(raw)
    new = dict(raw)
    if draft.title != was.title:
        new["title"] = draft.title
        if str(raw.get("id")) in systems.BUILT_IN:  # it is no longer that game
            new = {key: value for key, value in new.items() if key not in ("id", "known-as")}
    has_new_check = _as_check(draft) != _as_check(was) and ("check" in raw or draft.rolled != "never")
    if has_new_check:
        new["check"] = _as_check(draft)
    has_new_dice = (draft.rolled, draft.wearer, draft.observer) != (was.rolled, was.wearer, was.observer)
    if has_new_dice and raw.get("about") in [game.info.about for game in systems.in_files()]:
        del new["about"]  # it describes the old ones
    unwanted = [extra.part for key, extra in extras(raw).items() if key in draft.unticked]
    if has_new_check or unwanted:
        with suppress(Refusal):  # reading the game says what is wrong
            new = game_changes.without(new, unwanted)
            tidy = game_changes.tidied(raw, new)
            return tidy, game_changes.left_out(new, tidy)
    return new, []


def _as_check(draft: Draft) -> Raw:
    check: Raw = {"rolled": draft.rolled, "wearer": draft.wearer}
    if draft.observer.strip():
        check["observer"] = draft.observer
    check["outcomes"] = [_as_outcome(draft.outcomes[row]) for row in draft.rows_in_use()]
    facts = {name.strip(): means for name, means in draft.facts if (name + means).strip()}
    return check | ({"facts": facts} if facts else {})


def _as_outcome(outcome: OutcomeRow) -> Raw:
    again = outcome.result == AGAIN
    keys = {
        "when": outcome.when,
        "name": outcome.name.strip(),
        "belief": "" if again else outcome.result.removesuffix(BURNS),
        "burns": outcome.result.endswith(BURNS),
        "again": again,
    }
    return {key: value for key, value in keys.items() if value}


def spot_of(refusal: Refusal, draft: Draft) -> Spot | None:
    """Where a mistake is among the fields, if it is."""
    column = refusal.column if isinstance(refusal, BadFormula) else 0
    match refusal.path:
        case ("title",):
            return Spot("title")
        case ("check", "wearer" | "observer" as side):
            return Spot(side, 0, column)
        case ("check", "outcomes", int(index), str(key)):
            name = {"when": "when", "name": "called"}.get(key, "result")
            return Spot(name, draft.rows_in_use()[index], column)
        case ("check", "outcomes"):
            return Spot("result", len(draft.outcomes) - 1)
        case ("check", "facts", *key):
            rows = (row for row, fact in enumerate(draft.facts) if [slug(fact[0])] == key and "".join(fact).strip())
            row = next(rows, len(draft.facts) - 1)
            is_named = draft.facts[row][0].strip().replace("-", "_").isidentifier()
            return Spot("means", row, column) if column and is_named else Spot("fact", row)
    return None
