"""Cuts a text into the encoder's pieces, with their offsets, and the pieces into windows."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from polyseme.model.vocabulary import splitter

WINDOW = 96
"""Whole sentences are put together up to this many pieces."""
MAX_WINDOW = 192
"""A longer sentence is cut into even parts."""
SECTION_BREAK = 3
"""This many line ends, or two blank lines, part texts that would only confuse each other."""
LONGEST_CACHED = 32

Pieces = tuple[tuple[int, int, int], ...]
"""Each piece, with its start and end."""

_BROKEN = re.compile(r"(?<=[^\W\d]-)(?:\r\n?|\n)(?=[^\W\d])")
"""A line's end inside a hyphenated word."""
_RUN = re.compile(rf"[^\s_\ud800-\udfff]{{1,1000}}(?:{_BROKEN.pattern}[^\s_\ud800-\udfff]{{1,100}})?")
_AS_TYPED = {"``": '"', "''": '"', "-LRB-": "(", "-RRB-": ")"}


class Layout(NamedTuple):
    pieces: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    """Each piece's offsets in the text."""
    window_starts: np.ndarray
    """Offsets into `pieces`."""
    boundaries: np.ndarray
    """The special pieces that open and close each window."""

    def locate(self, starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For spans of the text: their window, and their range of pieces in it, counting the opening piece as 0."""
        first = np.minimum(np.searchsorted(self.ends, starts, "right"), len(self.pieces) - 1)
        window = np.searchsorted(self.window_starts, first, "right") - 1
        end = np.clip(np.searchsorted(self.starts, ends), first + 1, self.window_starts[window + 1])
        return window, first - self.window_starts[window] + 1, end - self.window_starts[window] + 1

    def windows(self) -> list[np.ndarray]:
        bounds, (opening, closing) = pairwise(self.window_starts.tolist()), self.boundaries[:, None]
        return [np.concatenate((opening, self.pieces[start:end], closing)) for start, end in bounds]


class Tokenizer:
    def __init__(self, vocabulary: Mapping[str, np.ndarray]) -> None:
        """`vocabulary` has the arrays of `packed_vocabulary`."""
        self._split, self._boundaries = splitter(vocabulary), vocabulary["boundaries"]
        self._cached = lru_cache(maxsize=1 << 16)(self._cut)

    def cut(self, run: str) -> Pieces:
        """The pieces of characters with no space among them."""
        return self._cached(run) if len(run) <= LONGEST_CACHED else self._cut(run)

    def layout(self, text: str, sentence_offsets: Sequence[int] = (), apart: bool = False) -> Layout:
        """`sentence_offsets` are where sentences begin. With `apart`, no window holds two."""
        rows: list[tuple[int, int, int]] = []
        for run in _RUN.finditer(text):
            at = run.start()
            rows += [(piece, at + start, at + end) for piece, start, end in self.cut(run.group())]
        pieces, starts, ends = np.array(rows or [(self._boundaries[1], 0, len(text))], np.int64).T
        bounds = np.unique([0, *np.searchsorted(ends, sentence_offsets[1:], "right"), len(pieces)]).tolist()
        windows = [0]
        for start, end in pairwise(bounds):
            section = text.count("\n", ends[start - 1], starts[start]) >= SECTION_BREAK
            if start > windows[-1] and (apart or section or end - windows[-1] > WINDOW):
                windows.append(start)
            parts = -((start - end) // MAX_WINDOW)
            windows += [start + (end - start) * part // parts for part in range(1, parts)]
        return Layout(pieces, starts, ends, np.array([*windows, len(pieces)]), self._boundaries)

    def _cut(self, run: str) -> Pieces:
        # Capitals break a word into pieces that say little; a short word in capitals is more often an acronym.
        typed = run.lower() if len(run) > 4 and run.isupper() else _AS_TYPED.get(run, run)
        typed = re.sub(r"-\s+", "", typed)
        pieces = self._split(typed)
        if len(typed) != len(run):
            return tuple((piece, 0, len(run)) for piece, _ in pieces)
        # A lone space, and all but the last of the pieces that one character is normalised to, have no width.
        return tuple((piece, start, max(end, start + 1)) for piece, (start, end) in pieces)
