"""Extended Lesk with no ants: a sense scores its total overlap with the senses of the words around it."""

from collections.abc import Sequence

import numpy as np

from polyseme.lexicon.glosses import Glosses
from polyseme.storage.kernels import kernel
from polyseme.text.batch import Batch, Features
from polyseme.voices.overlap import Bags, joined_glosses

ONE = 1 << 20
"""The window's tally is in fixed point, so that a word which leaves it leaves no rounding error behind."""
NEAR = 2
"""A second, narrow window tells apart two uses of a word in one sentence."""


class Lesk:
    def __init__(
        self,
        glosses: Glosses,
        window: int = 10,
        rarity: float = 0.0,
        shared: bool = False,
        see_document: bool = True,
    ) -> None:
        """`window` counts words with senses on each side. With `shared`, a neighbour's senses share one vote."""
        self._glosses = glosses
        self._window, self._rarity, self._shared = window, rarity, shared
        self._see_document = see_document

    def __call__(self, batch: Batch) -> np.ndarray:
        """With the glosses of the text's own language."""
        return self.joined(batch, (batch.lang,))

    def joined(self, batch: Batch, languages: Sequence[str], cap: int | None = None) -> np.ndarray:
        synsets, rows = np.unique(batch.synset, return_inverse=True)
        return self._overlaps(
            batch, joined_glosses(self._glosses, languages, synsets, cap), rows, self._window
        )

    def features(self, batch: Batch) -> Features:
        """For a learned fusion, which discounts long glosses. The English ones serve every language."""
        synsets, rows = np.unique(batch.synset, return_inverse=True)
        bags = joined_glosses(self._glosses, ("en",), synsets)
        return {
            "lesk.overlap": np.log1p(self._overlaps(batch, bags, rows, self._window)),
            "lesk.near": np.log1p(self._overlaps(batch, bags, rows, NEAR)),
            "lesk.length": np.log1p(np.diff(bags.starts))[rows],
        }

    def _overlaps(self, batch: Batch, bags: Bags, rows: np.ndarray, window: int) -> np.ndarray:
        senses = np.diff(batch.word_starts) if self._shared else np.ones(len(batch), np.int64)
        return _window_overlaps(
            bags, bags.rarity.astype(np.float64) ** self._rarity / ONE, rows, batch.word_starts,
            batch.document_words if self._see_document else batch.sentence_starts,
            batch.has_sense * (ONE // senses), batch.lemma_pos_id, batch.needs_scoring, window,
        )  # fmt: skip


@kernel
def _add(tally: np.ndarray, bags: Bags, rows: np.ndarray, amount: int) -> None:
    for row in rows:
        for place in range(bags.starts[row], bags.starts[row + 1]):
            tally[bags.items[place]] += amount


@kernel
def _window_overlaps(
    bags: Bags,
    weights: np.ndarray,
    rows: np.ndarray,
    word_starts: np.ndarray,
    context_starts: np.ndarray,
    strength: np.ndarray,
    kind: np.ndarray,
    scored: np.ndarray,
    window: int,
) -> np.ndarray:
    """No two senses are ever compared: a sliding tally says how many of the window's bags hold each item."""
    scores, tally = np.zeros(len(rows)), np.zeros(len(weights), np.int64)

    def slide(word: int, sign: int) -> None:
        if strength[word]:
            _add(tally, bags, rows[word_starts[word] : word_starts[word + 1]], sign * strength[word])

    for context in range(len(context_starts) - 1):
        first, end = context_starts[context], context_starts[context + 1]
        for word in range(first - window, end + window + 1):
            if word + window < end:
                slide(word + window, 1)
            if word - window > first:
                slide(word - window - 1, -1)
            if first <= word < end and scored[word]:
                # The word itself, here or nearby, would only measure the length of its own glosses.
                near = range(max(first, word - window), min(end, word + window + 1))
                kin = [other for other in near if kind[other] == kind[word]]
                for other in kin:
                    slide(other, -1)
                for candidate in range(word_starts[word], word_starts[word + 1]):
                    total = 0.0
                    for place in range(bags.starts[rows[candidate]], bags.starts[rows[candidate] + 1]):
                        total += weights[bags.items[place]] * tally[bags.items[place]]
                    scores[candidate] = total
                for other in kin:
                    slide(other, 1)
    return scores
