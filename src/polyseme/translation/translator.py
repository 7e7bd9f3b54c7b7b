"""Ranks the translations of a batch's words."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from polyseme.engine.results import Translated
from polyseme.fusion.backoff import Decision
from polyseme.storage.columns import rows_of
from polyseme.storage.kernels import kernel
from polyseme.text.batch import Batch
from polyseme.translation import paper
from polyseme.translation.aligned import Aligned
from polyseme.translation.frequencies import Frequencies
from polyseme.translation.pairs import Pairs
from polyseme.translation.vocabulary import Vocabulary
from polyseme.translation.weighed import LEAST_ODDS, TranslationFeatures, Weighed, weights_name
from polyseme.voices.priors import Priors

if TYPE_CHECKING:
    from polyseme.voices.context import Context


class Translator:
    """Into one language. Threads can share it."""

    def __init__(
        self,
        priors: Priors,
        context: "Context | None",
        to: str,
        frequencies: Frequencies | None,
        parameters: Mapping[str, Mapping[str, float]],
    ) -> None:
        self._lexicon = lexicon = priors.lexicon
        target = Vocabulary(lexicon, to)
        weights = parameters[weights_name(to, context is not None, frequencies is not None)]
        self._weighed = Weighed(TranslationFeatures(priors, context, target), weights)
        self._aligned = lru_cache(8)(
            lambda lang: Aligned(frequencies, lexicon, target, lang) if frequencies else None
        )
        self._lemma = lru_cache(1 << 17)(lexicon.lemma)

    def __call__(self, batch: Batch, decision: Decision, ranking: str, limit: int) -> list[Translated]:
        """The translations of each word of the batch, with their scores."""
        pairs = Pairs(batch, self._weighed.offers, self._aligned(batch.lang), self._lemma)
        if ranking == "weighed":
            odds, spelled = self._weighed(pairs, decision)
        else:
            frequency = paper.synset_counts if ranking == "synsets" else paper.alignment_counts
            odds, spelled = paper.most_frequent(pairs, decision, frequency(self._lexicon, pairs))
            owner = rows_of(pairs.choices[0])
            odds = odds / np.maximum(np.bincount(owner, odds), 1e-300)[owner]
        starts, best = best_of_rows(
            pairs.choices[0], odds, limit, LEAST_ODDS if ranking == "weighed" else 0.0
        )
        texts, which = pairs.spell(spelled[best])
        listed = tuple(np.array(texts, object)[which].tolist())
        scores = tuple(odds[best].tolist())
        translations: list[Translated] = [((), ())] * len(batch)
        for word, (start, end) in zip(pairs.words.tolist(), pairwise(starts.tolist()), strict=True):
            translations[word] = listed[start:end], scores[start:end]
        return translations


@kernel
def best_of_rows(
    starts: np.ndarray, odds: np.ndarray, limit: int, least: float
) -> tuple[np.ndarray, np.ndarray]:
    """Offsets and places of each row's highest odds, in order, above `least` times its first. Ties keep their order."""
    kept, best = np.zeros(len(starts), np.int64), np.empty(len(odds), np.int64)
    for row in range(len(starts) - 1):
        first = end = kept[row]
        for choice in range(starts[row], starts[row + 1]):
            full = end - first == limit
            if odds[choice] > (odds[best[end - 1]] if full else 0):
                end += not full
                at = end - 1
                while at > first and odds[best[at - 1]] < odds[choice]:
                    best[at] = best[at - 1]
                    at -= 1
                best[at] = choice
        while end > first and odds[best[end - 1]] < least * odds[best[first]]:
            end -= 1
        kept[row + 1] = end
    return kept, best[: kept[-1]]
