"""How close two words are in the encoder's table of pieces, which pretraining shares between languages."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain

import numpy as np

from polyseme.model.conversion import dequantise
from polyseme.storage.columns import starts_of
from polyseme.storage.kernels import kernel

_SAMPLE_STEP = 50


class Embeddings:
    def __init__(
        self, encoder: Mapping[str, np.ndarray], cut: Callable[[str], Iterable[Sequence[int]]]
    ) -> None:
        self._table, self._scale = encoder["pieces"], encoder["pieces.scale"]
        # All pieces share a direction, which would make every two words look close.
        self._centre = dequantise(encoder, "pieces", slice(None, None, _SAMPLE_STEP)).mean(axis=0)
        self._pieces = lru_cache(1 << 17)(
            lambda text: [piece[0] for run in text.split() for piece in cut(run)]
        )

    def cosines(
        self, ours: Sequence[str], theirs: Sequence[str], one: np.ndarray, other: np.ndarray
    ) -> np.ndarray:
        """Between `ours[one[i]]` and `theirs[other[i]]`, for each i."""
        return _products(self._vectors(ours), self._vectors(theirs), one, other)

    def _vectors(self, texts: Sequence[str]) -> np.ndarray:
        pieces = list(map(self._pieces, texts))
        flat = np.fromiter(chain.from_iterable(pieces), np.int64)
        return _unit_sums(starts_of(list(map(len, pieces))), flat, self._table, self._scale, self._centre)


@kernel(fastmath=True)
def _unit_sums(
    starts: np.ndarray, pieces: np.ndarray, table: np.ndarray, scale: np.ndarray, centre: np.ndarray
) -> np.ndarray:
    vectors = np.zeros((len(starts) - 1, len(centre)), np.float32)
    for word in range(len(vectors)):
        vector = vectors[word]
        for piece in pieces[starts[word] : starts[word + 1]]:
            for at in range(len(vector)):
                vector[at] += np.float32(table[piece, at]) * scale[piece] - centre[at]
        vector /= np.float32(np.sqrt(_product(vector, vector)) + 1e-9)
    return vectors


@kernel
def _products(ours: np.ndarray, theirs: np.ndarray, one: np.ndarray, other: np.ndarray) -> np.ndarray:
    products = np.empty(len(one), np.float32)
    for pair in range(len(one)):
        products[pair] = _product(ours[one[pair]], theirs[other[pair]])
    return products


@kernel(fastmath=True)
def _product(one: np.ndarray, other: np.ndarray) -> np.float32:
    total = np.float32(0)
    for at in range(len(one)):
        total += one[at] * other[at]
    return total
