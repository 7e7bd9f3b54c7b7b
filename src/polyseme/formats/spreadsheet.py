"""CSV and TSV with a column of text, as spreadsheets save them. A row is a document."""

import csv
from collections.abc import Iterator
from itertools import chain, islice

from polyseme.document import Passage
from polyseme.errors import InputError
from polyseme.formats.entry import Entry
from polyseme.formats.jsonl import OWN_FIELDS
from polyseme.limits import MAX_DOCUMENT_CHARS
from polyseme.storage.cells import MAX_TITLE_LINES, rows
from polyseme.storage.decoding import BOM, Source, read_lines


def salvage(
    source: Source, encoding: str | None, name: str, column: str | None = None
) -> Iterator[Entry | InputError]:
    """The columns `id` and `lang` are as in JSON Lines. Without an `id`, rows are numbered from 1."""
    lines = read_lines(source, encoding, name, limit=MAX_DOCUMENT_CHARS)
    opening = list(islice(lines, MAX_TITLE_LINES))
    if not "".join(opening).strip():
        return
    wanted = _key(column or "text")
    start, delimiter, header = _header(opening, wanted, name)
    keys = list(map(_key, header))
    if keys.count(wanted) > 1:
        raise InputError(f"{name}, line {start + 1}: two columns are named {wanted!r}. Rename one.")
    own = {"text": keys.index(wanted)} | {
        key: keys.index(key) for key in ("id", "lang") if key in keys and key != wanted
    }
    passed = _passed_columns(header, set(own.values()))
    csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT_CHARS))
    count = 0
    try:
        for number, row in rows(chain(opening[start + 1 :], lines), delimiter, name, start + 2):
            if not "".join(row).strip() or row == header:
                continue
            count += 1
            if "".join(row[len(header) :]).strip():
                yield InputError(
                    f"{name}, line {number}: the row has more cells than the header. Quote a cell that holds the "
                    "separator."
                )
                continue
            row += [""] * (len(header) - len(row))
            text, id, lang = (row[own[key]] if key in own else "" for key in ("text", "id", "lang"))
            extra = {heading: row[at] for heading, at in passed.items()}
            yield Entry(Passage(text, id.strip() or count, lang.strip() or None, extra=extra), number)
    except InputError as error:
        yield error


def _key(heading: str) -> str:
    return " ".join(heading.strip(f' "{BOM}').casefold().split())


def _header(lines: list[str], wanted: str, name: str) -> tuple[int, str, list[str]]:
    """The first line that names the column, and the separator that gives it most cells."""
    for start, line in enumerate(lines):
        # A header of one cell shows no separator, and a tab is the one that its texts won't hold.
        splits = [
            (delimiter, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []))
            for delimiter in "\t,;|"
        ]
        if found := [split for split in splits if wanted in map(_key, split[1])]:
            return start, *max(found, key=lambda split: len(split[1]))
    first = next(line for line in lines if line.strip()).strip()
    raise InputError(
        f"{name} has no column {wanted!r}. Name the one to tag with --column. Its first row is {first[:200]!r}."
    )


def _passed_columns(header: list[str], own: set[int]) -> dict[str, int]:
    """The other columns, under names that are distinct and aren't those of a result's fields."""
    passed: dict[str, int] = {}
    for at, heading in enumerate(map(str.strip, header)):
        if at not in own and heading:
            heading = f"input_{heading}" if heading in OWN_FIELDS or heading == "targets" else heading
            passed[f"{heading}_{at + 1}" if heading in passed else heading] = at
    return passed
