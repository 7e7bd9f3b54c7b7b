"""Documents from the blocks of prose that a marked-up file holds."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from polyseme.document import Passage
from polyseme.errors import InputError
from polyseme.formats.entry import Entry
from polyseme.limits import MAX_DOCUMENT_CHARS, document_too_long
from polyseme.storage.decoding import joined


class Block(NamedTuple):
    """A paragraph, a heading, an item of a list, a cell or a subtitle."""

    text: str
    line: int
    extra: Mapping[str, Any] = {}


def documents(blocks: Iterable[Block], name: str, split: str) -> Iterator[Entry | InputError]:
    """Numbered from 1. `split` is as for plain text."""
    if split == "file":
        text = joined(
            (f"{block.text}\n\n" for block in blocks), MAX_DOCUMENT_CHARS, name, "Leave out --split file."
        )
        blocks = [Block(text.rstrip(), 1)] if text else []
    elif split == "line":
        blocks = (block._replace(text=line) for block in blocks for line in block.text.split("\n") if line)
    for number, (text, line, extra) in enumerate(blocks, 1):
        too_long = len(text) > MAX_DOCUMENT_CHARS
        yield (
            document_too_long(f"{name}, line {line}")
            if too_long
            else Entry(Passage(text, number, extra=extra), line)
        )
