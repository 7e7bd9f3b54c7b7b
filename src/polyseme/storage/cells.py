"""Rows and numbers of delimited text, as people type them and as spreadsheets save them."""

import csv
import re
from collections.abc import Iterable, Iterator

from polyseme.errors import InputError

MAX_ROW_CHARS = 1_000_000
MAX_TITLE_LINES = 100
"""Above a table's header."""

# `"Hey Jude" is a song`: a spreadsheet would have doubled these quotes, so they were typed and are text.
_TYPED_QUOTES = re.compile(r'(?<![^\t])"[^"\t]+"[^"\t\r\n][^\t\r\n]*')
_COUNT = re.compile(
    r"\+?([0-9]{1,18}|[1-9][0-9]{0,2}([,.'’\s])[0-9]{3}(?:\2[0-9]{3}){0,4})(?:[.,]00?)?",
)
_EXPONENT = re.compile(r"[0-9](?:[.,][0-9]{1,18})?[eE]\+?[0-9]{1,2}")
_THOUSANDS_OR_DECIMALS = re.compile(r"\+?[0-9]{1,3}[.,]000")


class BadValue(InputError):
    """A value that can't be used. The reader adds the file and the line."""


def rows(lines: Iterable[str], delimiter: str, name: str, first: int = 1) -> Iterator[tuple[int, list[str]]]:
    """Each row's cells, with the number of the line on which it starts."""
    if delimiter == "\t":
        lines = (_TYPED_QUOTES.sub(_quoted, line) if '"' in line else line for line in lines)
    reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=True)
    number = first
    try:
        for row in reader:
            yield number, row
            number = first + reader.line_num
    except csv.Error as error:
        raise InputError(
            f"{name}, line {number}: the row can't be read ({error}). Close any cell that opens with a "
            'quotation mark, and write a mark inside it as "".'
        ) from error


def _quoted(cell: re.Match[str]) -> str:
    return '"' + cell[0].replace('"', '""') + '"'


def count_of(text: str) -> int:
    """Counts are whole, so `1,200` and `1.200` have one reading, and only `1,000` and its like have two."""
    if _EXPONENT.fullmatch(text):  # how a spreadsheet shows a large number
        return round(float(text.replace(",", ".")))
    match = _COUNT.fullmatch(text)
    if not match or _THOUSANDS_OR_DECIMALS.fullmatch(text):
        raise BadValue(
            f"the count {text[:30]!r} is not plainly a whole number. Write only digits, as in 1000."
        )
    return int(match[1].replace(match[2] or " ", ""))
