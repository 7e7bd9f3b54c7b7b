"""A flat record for each word, for tables and data frames."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import Any

from polyseme.display.rows import Style
from polyseme.document import Document
from polyseme.formats.jsonl import to_record
from polyseme.text.splitting import sentence_ends

REACH = 1000
"""Characters of a sentence on each side of its word. Text that never ends one would be repeated whole in each row."""


def rows(documents: Iterable[Document], top: int = 0) -> Iterator[dict[str, Any]]:
    """A dict for each word, with its document's `id` and `lang` and its `sentence`: `pandas.DataFrame(rows(...))`."""
    for document in documents:
        yield from word_records(document, Style(None, top, sentences=True))


def word_records(document: Document, style: Style) -> Iterator[dict[str, Any]]:
    text = document.text
    ends = [0, *sentence_ends(text, document.lang or "en")] if style.sentences else []
    for word in to_record(document, style.top, style.spell)["words"]:
        own = {
            "lang": word.pop("lang", document.lang),
            "target": word.pop("id", None),
            "guessed": "guessed" in word,
        }
        if ends:
            after = bisect_right(ends, word["start"])
            own["sentence"] = text[
                max(ends[after - 1], word["start"] - REACH) : min(ends[after], word["end"] + REACH)
            ].strip()
        yield {"id": document.id} | word | own
