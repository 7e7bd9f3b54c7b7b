"""Reads Polyseme's own table: a header, then rows that each say something of one id."""

import csv
import re
from collections.abc import Callable
from itertools import chain, count, islice
from operator import itemgetter
from pathlib import Path

from polyseme.errors import InputError
from polyseme.lexicon.added.draft import DEFAULT_POS, Draft
from polyseme.storage.cells import MAX_ROW_CHARS, MAX_TITLE_LINES, BadValue, count_of, rows
from polyseme.storage.decoding import read_lines

COLUMNS = ("id", "related", "pos", "lang", "lemma", "count", "definition", "example", "wordnet")
_HEADINGS = (
    {column + plural: column for column in COLUMNS for plural in ("", "s")}
    | {
        "language": "lang",
        "part of speech": "pos",
    }
    | dict.fromkeys(("term", "terms", "word", "words", "headword"), "lemma")
)
_HEADINGS |= dict.fromkeys(("meaning", "description", "gloss", "explanation"), "definition")
_POS = {
    spelling: spellings[0]
    for spellings in (("n", "noun", "propn"), ("v", "verb"), ("a", "s", "adj", "adjective"), ("r", "adv", "adverb"))
    for spelling in spellings
}  # fmt: skip
_BETWEEN_IDS = re.compile(r"[,;]?\s+|\|")
_NO_ID = re.compile(r"[^\w.:-]+")


def read_table(
    path: Path, encoding: str | None, draft: Draft, name: str, identify: Callable[[str], str | None]
) -> None:
    """A table with no `id` is a glossary: each row is a new concept, whose id is made of `name` and its term."""
    lines = read_lines(path, encoding, limit=MAX_ROW_CHARS)
    opening = list(islice(lines, MAX_TITLE_LINES))
    start, delimiter, header = _find_header(opening, path, draft)
    lines = chain(opening[start:], lines)
    columns, width = [_column(heading) for heading in header], len(header)
    for heading, column in zip(header, columns, strict=True):
        if column and columns.count(column) > 1:
            raise InputError(f"{path}, line {start}: two columns are named {column}. Merge them.")
        if heading.strip() and not column:
            draft.ignored[f"the column {heading.strip()!r}"] += 1
    is_glossary = "id" not in columns
    if is_glossary and "lang" not in columns and not draft.lang:
        draft.lang = identify(" ".join(opening[start:])) or ""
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
            id, *cells = map(str.strip, pick(row + blanks))
            _read_row(draft, _new_id(draft, name, cells[3]) if is_glossary and any(cells) else id, *cells)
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
    pos, lang, lemmas, counted, definition, example, wordnet = details
    if pos and pos.lower() not in _POS:
        raise BadValue(f"{pos[:30]!r} is no part of speech. Use noun, verb, adj or adv, or n, v, a or r.")
    if pos or definition:
        draft.define(concept, _POS.get(pos.lower(), DEFAULT_POS))
    if wordnet:
        draft.link(concept, wordnet)
    times = count_of(counted) if counted else 0
    if times and not lemmas:
        raise BadValue("the row has a count but no lemma. Give the lemma that was counted.")
    for lemma in lemmas.split("|"):
        draft.add_lemma(concept, lang, lemma, times)
    draft.add_definition(concept, lang, definition)
    draft.add_example(concept, lang, example)


def _new_id(draft: Draft, name: str, term: str) -> str:
    if not term:
        raise BadValue("the row has no term. Give every definition its term.")
    id = f"{name}:{_NO_ID.sub('_', term.partition('|')[0].strip().lower())[:100]}"
    return next(
        each for each in chain([id], (f"{id}-{number}" for number in count(2))) if each not in draft.ids
    )


def _find_header(lines: list[str], path: Path, draft: Draft) -> tuple[int, str, list[str]]:
    """The number of the first line that names `id` and another column, or a term and a definition.

    Whatever parts those two is the separator. Two columns with no header are terms and their definitions.
    """
    filled = [
        (n, line)
        for n, line in enumerate(lines, 1)
        if line.strip(" \t,;\r\n") and not line.startswith("sep=")
    ]
    for place, (number, line) in enumerate(filled):
        for delimiter in "\t,;":
            named = {_column(cell) for cell in line.split(delimiter)} - {None}
            if {"id"} < named or {"lemma", "definition"} <= named:
                if above := sum(not text.startswith("#") for _, text in filled[:place]):
                    draft.ignored["lines above the header"] += above
                return number, delimiter, next(rows([line], delimiter, str(path), number))[1]
    for delimiter in "\t;," if filled else "":
        cells = list(
            csv.reader((line for _, line in filled if not line.startswith("# ")), delimiter=delimiter)
        )
        if (
            cells
            and all(len(row) == 2 for row in cells)
            and sum(" " in row[1].strip() for row in cells) > len(cells) / 2
        ):
            return filled[0][0] - 1, delimiter, ["lemma", "definition"]
    raise InputError(
        f"{path} has no header. Its first row must name the columns: term and definition, or id and any of "
        f"{', '.join(COLUMNS[1:])}. For another kind of file, give --format."
    )


def _column(heading: str) -> str | None:
    return _HEADINGS.get(" ".join(heading.replace("_", " ").lower().split()).strip('#" \ufeff'))
