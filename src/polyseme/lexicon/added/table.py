"""Reads Polyseme's own table: a header, then rows that each say something of one id."""

import re
from collections.abc import Iterator
from operator import itemgetter
from pathlib import Path

from polyseme.errors import InputError
from polyseme.lexicon.added.draft import DEFAULT_POS, Draft
from polyseme.storage.cells import MAX_ROW_CHARS, BadValue, count_of, rows
from polyseme.storage.decoding import read_lines

COLUMNS = ("id", "related", "pos", "lang", "lemma", "count", "definition", "example", "wordnet")
_HEADINGS = {column + plural: column for column in COLUMNS for plural in ("", "s")} | {
    "language": "lang",
    "part of speech": "pos",
}
_POS = {
    spelling: spellings[0]
    for spellings in (("n", "noun", "propn"), ("v", "verb"), ("a", "s", "adj", "adjective"), ("r", "adv", "adverb"))
    for spelling in spellings
}  # fmt: skip
_BETWEEN_IDS = re.compile(r"[,;]?\s+|\|")
_MAX_TITLE_LINES = 100


def read_table(path: Path, encoding: str | None, draft: Draft) -> None:
    lines = read_lines(path, encoding, limit=MAX_ROW_CHARS)
    start, delimiter, header = _find_header(lines, path, draft)
    columns, width = [_column(heading) for heading in header], len(header)
    for heading, column in zip(header, columns, strict=True):
        if column and columns.count(column) > 1:
            raise InputError(f"{path}, line {start}: two columns are named {column}. Merge them.")
        if heading.strip() and not column:
            draft.ignored[f"the column {heading.strip()!r}"] += 1
    # A column that the file lacks reads the blank cell after the last.
    pick = itemgetter(*(columns.index(column) if column in columns else width for column in COLUMNS))
    blanks = [""] * (width + 1)
    for number, row in rows(lines, delimiter, str(path), start + 1):
        if not row or row[0].startswith("# ") or row == header:
            continue
        try:
            if len(row) > width and "".join(row[width:]).strip():
                raise BadValue(
                    "the row has more cells than the header. Quote a cell that holds the separator."
                )
            _read_row(draft, *map(str.strip, pick(row + blanks)))
        except BadValue as error:
            raise InputError(f"{path}, line {number}: {error}") from None


def _read_row(draft: Draft, id: str, related: str, *details: str) -> None:
    detailed = any(details)
    if not (related or detailed):
        if id:
            draft.ignored["rows with nothing but an id"] += 1
        return
    if not id:
        raise BadValue("the row has no id. Give every row the id of its concept.")
    concept = draft.number(id)
    for other in _BETWEEN_IDS.split(related):
        if other:
            draft.add_edge(concept, draft.number(other))
    if detailed:
        _read_details(draft, concept, *details)


def _read_details(draft: Draft, concept: int, *details: str) -> None:
    pos, lang, lemmas, count, definition, example, wordnet = details
    if pos and pos.lower() not in _POS:
        raise BadValue(f"{pos[:30]!r} is no part of speech. Use noun, verb, adj or adv, or n, v, a or r.")
    if pos or definition:
        draft.define(concept, _POS.get(pos.lower(), DEFAULT_POS))
    if wordnet:
        draft.link(concept, wordnet)
    times = count_of(count) if count else 0
    if times and not lemmas:
        raise BadValue("the row has a count but no lemma. Give the lemma that was counted.")
    for lemma in lemmas.split("|"):
        draft.add_lemma(concept, lang, lemma, times)
    draft.add_definition(concept, lang, definition)
    draft.add_example(concept, lang, example)


def _find_header(lines: Iterator[str], path: Path, draft: Draft) -> tuple[int, str, list[str]]:
    """The first line that names `id` and another column. Whatever parts those two is the separator."""
    for number, line in zip(range(1, _MAX_TITLE_LINES + 1), lines, strict=False):
        for delimiter in "\t,;":
            if {"id"} < {_column(cell) for cell in line.split(delimiter)} - {None}:
                return number, delimiter, next(rows([line], delimiter, str(path), number))[1]
        if line.strip(" \t,;\r\n") and not line.startswith(("#", "sep=")):
            draft.ignored["lines above the header"] += 1
    raise InputError(
        f"{path} has no header. Its first row must name the columns, parted by tabs: id, and any of "
        f"{', '.join(COLUMNS[1:])}. For another kind of file, give --format."
    )


def _column(heading: str) -> str | None:
    return _HEADINGS.get(" ".join(heading.replace("_", " ").lower().split()).strip('#" \ufeff'))
