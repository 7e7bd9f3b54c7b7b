"""Finds the word that a span of the text points at."""

from bisect import bisect_left
from collections.abc import Sequence

from polyseme.text.mention import Mention

_REACH = 40
"""No multiword has more parts."""


class SpanIndex:
    def __init__(self, mentions: Sequence[Mention]) -> None:
        """The mentions may include both a multiword and its parts."""
        self._mentions = mentions
        self._parts = sorted(
            (*span, at) for at, mention in enumerate(mentions) for span in mention.spans or [mention[:2]]
        )
        self._starts = [start for start, _, _ in self._parts]

    def holding(self, start: int, end: int) -> list[int]:
        """The mentions that hold all the words that the span touches, a multiword before its part."""
        last = bisect_left(self._starts, end)
        touched = [part for part in self._parts[max(last - _REACH, 0) : last] if part[1] > start]
        words = [(a, b) for a, b, at in touched if not self._mentions[at].parts or self._mentions[at].spans]
        words = words or [(a, b) for a, b, _ in touched]

        def holds(mention: Mention) -> bool:
            own = mention.spans or [mention[:2]]
            # A span from a split multiword's first part to its last takes in the words between them.
            edges = [min(words), max(words)] if mention.spans else words
            return all(any(first <= a and b <= final for first, final in own) for a, b in edges)

        return sorted({at for _, _, at in touched if holds(self._mentions[at])})
