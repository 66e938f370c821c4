"""From a form's fields to a command's arguments, by the command's own signature.

A field is named after its argument. `mods:documents` gives the value of one entry, and `mods,` a comma-separated list.
"""

from collections.abc import Iterable, Mapping
from typing import Any, get_origin

import msgspec
from msgspec import Struct

from guiser.errors import Refusal
from guiser.files import Upload
from guiser.text import Names, quote
from guiser.wording.comma_lists import split

Fields = list[tuple[str, str | Upload]]

SEEN = "previewed"  # the field that marks which preview was on show


def as_typed(fields: Fields, name: str) -> list[str]:
    """Each value of that name, even if it is blank, and with its spaces."""
    return [value for field, value in fields if field == name and isinstance(value, str)]


def text(fields: Fields, name: str) -> str:
    return next((value.strip() for field, value in fields if field == name and isinstance(value, str)), "")


def texts(fields: Fields, name: str) -> list[str]:
    """Each value given for a list, whether ticked or typed with commas between."""
    ticked = [value for value in as_typed(fields, name) if value.strip()]
    return ticked + [part for value in as_typed(fields, f"{name},") if value.strip() for part in split(value)]


def whose(fields: Fields, what: str, typed: str) -> str:
    """`NAME: TYPED`, if the field `whose:WHAT` says that it is one character's alone."""
    name = text(fields, f"whose:{what}")
    return f"{name}: {typed}" if name and ": " not in typed else typed


def arguments(fields: Iterable[tuple[str, str | Upload]], kind: type[Struct]) -> dict[str, Any]:
    """Fields that are empty, or that the command does not take, are left out."""
    types = {field.name: field.type for field in msgspec.structs.fields(kind)}
    given: dict[str, Any] = {}
    for field, value in fields:
        name, _, entry = field.removesuffix(",").partition(":")
        if name not in types or not (value.name if isinstance(value, Upload) else value.strip()):
            continue
        values: list[Any] = [value]
        if isinstance(value, str) and field.endswith(","):
            values = split(value)
        elif entry:
            values = [f"{entry}={value}"]
        if is_mapping(types[name]):
            given.setdefault(name, {}).update(_pair(typed, name) for typed in values)
        elif is_list(types[name]):
            given.setdefault(name, []).extend(values)
        else:
            given[name] = values[0]
    return given


def is_list(kind: Any) -> bool:
    return kind == Names or get_origin(kind) in (tuple, list)


def is_mapping(kind: Any) -> bool:
    return any(get_origin(one) is Mapping for one in (kind, *getattr(kind, "__args__", ())[:1]))


def _pair(typed: str, field: str) -> tuple[str, str]:
    key, between, value = typed.partition("=") if "=" in typed else typed.strip().rpartition(" ")
    if not between:
        raise Refusal(f"{quote(typed)} needs a value. Type that after it.", field)
    return key.strip(), value


# A form may show values that others can change too. Beside each is a hidden `was:NAME`, with the value that was shown.
# Only what differs is sent on, so a Save never puts back what was changed elsewhere in the meantime.

WAS = "was:"


def edited(fields: Fields, name: str) -> str | None:
    """The field's new value, or None if it was left alone."""
    value = text(fields, name)
    return None if value == text(fields, WAS + name) else value


def edited_entries(fields: Fields, table: str) -> dict[str, str]:
    """The same for each `table:KEY`, by key."""
    prefix = f"{table}:"
    values = {name: edited(fields, name) for name, _ in fields if name.startswith(prefix)}
    return {name.removeprefix(prefix): value for name, value in values.items() if value is not None}


def ticked(fields: Fields, name: str) -> list[str]:
    return _only_in(fields, name, WAS + name)


def unticked(fields: Fields, name: str) -> list[str]:
    return _only_in(fields, WAS + name, name)


def _only_in(fields: Fields, name: str, other: str) -> list[str]:
    others = set(as_typed(fields, other))
    return [value for value in as_typed(fields, name) if value not in others]
