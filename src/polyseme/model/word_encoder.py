"""From spans of text to vectors in the senses' space."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from polyseme.model.loading import Loaded
from polyseme.model.sessions import session
from polyseme.model.tokenizer import Layout
from polyseme.model.transformer import Encoder, mean_states
from polyseme.storage.columns import gather, group, rows_of

Spans = tuple[Layout, np.ndarray]
"""A text's layout, and a row of start and end for each of its words."""


class WordEncoder:
    def __init__(self, encoder: Loaded, head: Loaded, device: str, threads: int) -> None:
        self._encoder = Encoder(*encoder, device)
        self._head = session(*head, device)
        self._width = len(head.arrays["head.out.bias"])
        self._threads = threads

    def __call__(self, texts: Iterable[Spans], is_target: np.ndarray | None = None) -> np.ndarray:
        """For each word, its vector followed by the log-odds that it has a sense, as float16.

        A window with no target isn't run, and its words get zeros.
        """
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

        def run(call: list[int]) -> None:
            states = self._encoder.states([windows[number] for number in needed[call]])
            starts, places = gather(word_starts, needed[call])
            words = by_window[places]
            means = mean_states(states, rows_of(starts), first[words], end[words])
            outputs[words] = self._head.run(None, {"x": means})[0]

        _each(run, list(self._encoder.calls([windows[number] for number in needed])), self._threads)
        return outputs


def _each(function: Callable[[list[int]], None], calls: Sequence[list[int]], threads: int) -> None:
    if min(threads, len(calls)) <= 1:
        for call in calls:
            function(call)
    else:
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(function, calls))
