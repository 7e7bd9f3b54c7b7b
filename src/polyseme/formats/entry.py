"""What every reader yields, and what every writer is told."""

from collections.abc import Callable
from typing import Any, NamedTuple

from polyseme.document import Passage, Sense


class Entry(NamedTuple):
    passage: Passage
    line: int
    """Where it starts in its file, from 1."""
    original: Any = None
    """What the same format's writer needs to reproduce the input."""


class Style(NamedTuple):
    spell: Callable[[Sense], str] | None = None
    """How to write a sense's id. None writes the synset's own."""
    top: int = 0
    """How many candidates to show for each word."""
