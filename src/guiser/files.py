"""A file that a GM brings: a path, or bytes that came through a front end."""

from os import PathLike, fspath
from pathlib import Path

from msgspec import Struct

from guiser.errors import Refusal


class Upload(Struct, frozen=True):
    name: str
    data: bytes


File = str | PathLike[str] | Upload


def name_of(file: File) -> str:
    return file.name if isinstance(file, Upload) else fspath(file)


def read_bytes(file: File, limit: int) -> bytes:
    if isinstance(file, Upload):
        data = file.data
    else:
        try:
            with Path(file).open("rb") as opened:
                data = opened.read(limit + 1)
        except OSError as error:
            raise Refusal(f"{error.strerror}. Check the path.") from error
    if len(data) > limit:
        raise Refusal(f"It is past the limit of {limit / 1e6:g} MB. Check that it is the right file.")
    return data


def as_text(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Refusal(f"It is not UTF-8 text (line {line}). Save it as UTF-8.") from error
