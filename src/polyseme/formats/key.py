"""Answer keys: `id answer` for each word that has a sense."""

from collections.abc import Iterator
from typing import Any

from polyseme.display.rows import Style, without_controls
from polyseme.formats.entry import Results, encode


def instance_id(target: str | None, document: Any, start: int, end: int) -> str:
    """The target's id, or else `DOCUMENT.START-END`. Spaces part a key's fields, so an id can't keep any."""
    return "_".join((target or f"{document}.{start}-{end}").split())


def write(results: Results, style: Style) -> Iterator[bytes]:
    spell = style.spell
    for number, (_, document) in enumerate(results, 1):
        name = number if document.id is None else document.id
        lines = [
            f"{instance_id(word.id, name, word.start, word.end)} {spell(sense) if spell else sense.id}\n"
            for word in document.words
            if (sense := word.sense)
        ]
        yield encode(without_controls("".join(lines)))
