"""A command's arguments as a type, for wherever they arrive as data rather than from Python."""

from collections.abc import Callable, Mapping
from inspect import signature
from typing import Any, get_type_hints

import msgspec
from msgspec import Struct

from guiser.errors import Refusal

_CALLED = {"what": "event", "text": "message", "whom": "character or persona"}


def arguments_of(command: Callable[..., object], **retyped: object) -> type[Struct]:
    hints, (_, *parameters) = get_type_hints(command) | retyped, signature(command).parameters.values()
    fields: list[Any] = [
        (one.name, hints[one.name], *([] if one.default is one.empty else [one.default])) for one in parameters
    ]
    name = command.__name__.title().replace("_", "") + "Arguments"
    return msgspec.defstruct(name, fields, kw_only=True, forbid_unknown_fields=True)


def read_arguments(given: Mapping[str, Any], kind: type[Struct]) -> dict[str, Any]:
    for field in msgspec.structs.fields(kind):
        if field.required and field.name not in given:
            raise Refusal(f"The {_CALLED.get(field.name, field.name.replace('_', ' '))} must be given.", field.name)
    try:
        return msgspec.structs.asdict(msgspec.convert(given, kind, strict=False))
    except msgspec.ValidationError as error:
        problem, _, where = str(error).partition(" - at `$.")
        field_name = where.rstrip("`").partition("[")[0]
        raise Refusal(f"{field_name}{where and ': '}{problem}. Check what was sent.", field_name) from error
