"""What every reader yields, and what every writer is given."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from polyseme.document import Document, Passage


class Entry(NamedTuple):
    passage: Passage
    line: int
    """Where it starts in its file, from 1."""
    original: Any = None
    """What the same format's writer needs to reproduce the input."""


Results = Iterable[tuple[Entry, Document]]


def encode(text: str) -> bytes:
    """UTF-8, in which a lone surrogate can only be written as an escape."""
    return text.encode("utf-8", "backslashreplace")
