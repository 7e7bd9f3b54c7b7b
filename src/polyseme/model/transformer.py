"""Runs a converted encoder over windows of pieces."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from polyseme.model.conversion import dequantise
from polyseme.model.sessions import session
from polyseme.storage.bundle import Bundle
from polyseme.storage.kernels import kernel

CALL_PIECES = {"cpu": 160, "cuda": 8192}
"""Short windows share a call up to this size: on a CPU, as much as stays in its cache."""


class Encoder:
    def __init__(self, graph: Bundle, arrays: Mapping[str, np.ndarray], device: str = "cpu") -> None:
        self._arrays = arrays
        self._session = session(graph, arrays, device)
        self._call_pieces = CALL_PIECES[device]

    def calls(self, windows: Sequence[np.ndarray]) -> Iterator[list[int]]:
        """Groups of windows of one length. With no padding, a window's result is the same in any group."""
        by_length = defaultdict(list)
        for number, window in enumerate(windows):
            by_length[len(window)].append(number)
        for length, numbers in sorted(by_length.items(), reverse=True):
            step = max(self._call_pieces // length, 1)
            yield from (numbers[at : at + step] for at in range(0, len(numbers), step))

    def states(self, windows: Sequence[np.ndarray]) -> np.ndarray:
        """The output layers' states, for windows of one length: [windows, pieces, layers × width]."""
        pieces = np.stack(windows)
        summed = dequantise(self._arrays, "pieces", pieces) + self._arrays["positions"][: pieces.shape[1]]
        return self._session.run(None, {"x": summed})[0]


@kernel
def mean_states(states: np.ndarray, window: np.ndarray, first: np.ndarray, end: np.ndarray) -> np.ndarray:
    """For each word, the mean over its pieces."""
    means = np.zeros((len(window), states.shape[2]), np.float32)
    for word in range(len(window)):
        mean, share = means[word], np.float32(1 / (end[word] - first[word]))
        for piece in range(first[word], end[word]):
            state = states[window[word], piece]
            for at in range(len(mean)):
                mean[at] += share * state[at]
    return means
