"""CSV and its kin. The separator is whichever makes the most of the header."""

import csv
import io
from collections.abc import Iterator
from itertools import islice

from guiser import limits
from guiser.errors import Refusal
from guiser.importers.sheets import Row, is_header

SEPARATORS = "\t,;|"


def rows(text: str) -> Iterator[Row]:
    def width(separator: str) -> int:
        lines = islice(io.StringIO(text, newline=None), limits.TITLE_ROWS)
        split = (next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True), []) for line in lines)
        return next((len(cells) for cells in split if is_header(cells)), 0)

    if "\0" in text:
        raise Refusal("It is not UTF-8 text. Save it as UTF-8.")
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=max(SEPARATORS, key=width), skipinitialspace=True)
    for number in range(1, len(text) + 2):
        try:
            cells = next(reader, None)
        except csv.Error as error:
            raise Refusal(f"row {number}: {error}. Look for a quotation mark that is not closed.") from error
        if cells is None:
            return
        yield Row(number, cells, ragged=True)
