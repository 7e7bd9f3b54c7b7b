"""From spans of text to vectors in the senses' space."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from polyseme.model.loading import Loaded
from polyseme.model.sessions import session
from polyseme.model.tokenizer import Layout
from polyseme.model.transformer import Encoder, mean_states
from polyseme.storage import interruption
from polyseme.storage.columns import gather, group, rows_of

Spans = tuple[Layout, np.ndarray]
"""A text's layout, and a row of start and end for each of its words."""


REACH = 12
"""Pieces on each side of a word that count towards its state."""
STATE_LENGTH = 400
"""Of a state as a vector. Few of its numbers then leave int8's range."""


class Encoded(NamedTuple):
    """A row for each word."""

    embeddings: np.ndarray
    """Its vector in the senses' space, followed by the log-odds that it has a sense, as float16."""
    states: np.ndarray
    """The last layer's reading of it and its neighbours, as int8. The head drops much of the topic, so two uses
    of one word are better compared by these."""


def cosines(states: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Of states, row by row or broadcast. The sums are of integers, and so the same in any batch."""
    return np.einsum("...d,...d->...", states, others, dtype=np.int32) / STATE_LENGTH**2


def as_states(vectors: np.ndarray) -> np.ndarray:
    lengths = np.sqrt(np.einsum("wd,wd->w", vectors, vectors, dtype=np.float64))[:, None]
    return np.rint(vectors * STATE_LENGTH / np.maximum(lengths, 1e-9)).clip(-127, 127).astype(np.int8)


class WordEncoder:
    def __init__(self, encoder: Loaded, head: Loaded, device: str, threads: int) -> None:
        self._encoder = Encoder(*encoder, device)
        self._head = session(*head, device)
        self._width = len(head.arrays["head.out.bias"])
        self._threads = threads
        last = slice(-encoder.arrays["positions"].shape[1], None)
        self._mean, self._gain = head.arrays["head.mean"][last], head.arrays["head.gain"][last]

    def __call__(self, texts: Iterable[Spans], is_target: np.ndarray | None = None) -> Encoded:
        """A window with no target isn't run, and its words get zeros."""
        windows: list[np.ndarray] = []
        located = []
        for layout, spans in texts:
            window, first, end = layout.locate(*spans.T)
            located.append((window + len(windows), first, end))
            windows += layout.windows()
        window, first, end = map(np.concatenate, zip(*located, strict=True))
        word_starts, by_window = group(window, len(windows))
        needed = np.unique(window if is_target is None else window[is_target])
        outputs = np.zeros((len(window), self._width), np.float16)
        kept, width = np.zeros((len(window), len(self._mean)), np.int8), len(self._mean)

        check = interruption.checker()

        def run(call: list[int]) -> None:
            check()
            states = self._encoder.states([windows[number] for number in needed[call]])
            starts, places = gather(word_starts, needed[call])
            words = by_window[places]
            means = mean_states(states, rows_of(starts), first[words], end[words])
            outputs[words] = self._head.run(None, {"x": means})[0]
            reach = np.maximum(first[words] - REACH, 0), np.minimum(end[words] + REACH, states.shape[1])
            around = mean_states(np.ascontiguousarray(states[:, :, -width:]), rows_of(starts), *reach)
            kept[words] = as_states((means[:, -width:] + around - 2 * self._mean) * self._gain)

        _each(run, list(self._encoder.calls([windows[number] for number in needed])), self._threads)
        return Encoded(outputs, kept)


def _each(function: Callable[[list[int]], None], calls: Sequence[list[int]], threads: int) -> None:
    if min(threads, len(calls)) <= 1:
        for call in calls:
            function(call)
    else:
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(function, calls))
