"""CSV and TSV with a row for each word. No cell can become a formula in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterator
from typing import Any

from polyseme.display.rows import Style, printable
from polyseme.formats.entry import Results, encode
from polyseme.formats.jsonl import dumps
from polyseme.formats.records import word_records

COLUMNS = (
    "id", "lang", "text", "start", "end", "lemma", "pos", "synset", "score", "source", "ili", "definition",
    "supersense", "sensekey", "hypernym", "answer", "guessed", "target", "spans", "translations",
    "translation_scores", "candidates", "meaning", "meaning_score",
)  # fmt: skip
_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_AFTER_SEMICOLON = re.compile(r"(?<=;)(?=[ \"]*[=+@-])")


def write(results: Results, style: Style, delimiter: str = ",") -> Iterator[bytes]:
    """The first document's other fields become further columns."""
    passed: list[str] | None = None
    columns = (*COLUMNS, "sentence") if style.sentences else COLUMNS
    for number, (_, document) in enumerate(results, 1):
        rows: list[list[Any]] = []
        if passed is None:
            passed = [field for field in document.extra if field != "targets"]
            rows.append(
                [*columns, *(cell(f"input_{field}" if field in columns else field) for field in passed)]
            )
        shared = [cell(document.extra.get(field)) for field in passed]
        for word in word_records(document, style):
            word.update(
                id=number if document.id is None else document.id,
                translations="; ".join(word.get("translations", ())),
                translation_scores="; ".join(f"{score:.4f}" for score in word.get("translation_scores", ())),
                candidates="; ".join(f"{c['synset']} {c['score']:.4f}" for c in word.get("candidates", ())),
            )
            rows.append([*(cell(word.get(column)) for column in columns), *shared])
        text = io.StringIO()
        csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
        yield encode(text.getvalue())


def cell(value: Any) -> Any:
    if value is None or type(value) in (int, float):
        return value
    text = printable(value if isinstance(value, str) else dumps(value).decode())
    if text.lstrip().startswith(_FORMULA_STARTS):
        text = f"'{text}"
    # A spreadsheet that is set to semicolons starts a new cell after one.
    return _AFTER_SEMICOLON.sub("'", text) if ";" in text else text
