"""More candidates from the encoder: the common senses whose vectors are nearest to a word's."""

from functools import cached_property

import numpy as np
import onnxruntime
from numba import njit

from polyseme.batch import Batch
from polyseme.encoder.conversion import linear
from polyseme.encoder.loading import GRAPHS
from polyseme.encoder.sessions import session
from polyseme.lexicon.bundle import Bundle
from polyseme.lexicon.store import POS
from polyseme.text.analysis import LETTERS, Slot
from polyseme.text.candidates import Guess, Row, extended
from polyseme.text.mention import FUNCTION_WORD, NAME
from polyseme.voices.context import Context
from polyseme.voices.priors import Priors

POOL = 32_768
"""The commonest synsets are searched. A rarer one is seldom meant by a word that no wordnet lists for it."""
KEPT = 4
GOOD_FIT = 58
BLOCK_WORDS = 32
STRETCH = 128
"""Divides `POOL`."""


class Nearest:
    def __init__(self, priors: Priors, context: Context) -> None:
        self._priors, self._context = priors, context

    def widened(self, batch: Batch, vectors: np.ndarray) -> Batch:
        """The same words, each with the nearest senses after its own candidates."""
        words = [
            word for word in np.flatnonzero(self._wanting(batch, vectors)).tolist() if _open(batch, word)
        ]
        pool, search = self._search
        pos = self._priors.lexicon.synset_pos[pool]
        replaced: dict[int, Slot] = {}
        for start in range(0, len(words), BLOCK_WORDS):
            block = words[start : start + BLOCK_WORDS]
            (scores,) = search.run(None, {"x": vectors[block, :-1].astype(np.float32)})
            slots = [batch.slots[word] for word in block]
            wanted_pos = np.array([POS.find(LETTERS.get(slot.mention.pos or "", "?")) for slot in slots])
            for slot, synsets in zip(slots, pool[_best(scores, pos, wanted_pos)].tolist(), strict=True):
                assert slot.choices
                rows = [Row(synset, rank=rank, guess=Guess.NEAREST) for rank, synset in enumerate(synsets)]
                replaced[id(slot)] = slot._replace(choices=extended(slot.choices, rows, slot.mention.lemma))
        return Batch(
            [
                analysis._replace(
                    sentences=[[replaced.get(id(s), s) for s in slots] for slots in analysis.sentences]
                )
                for analysis in batch.analyses
            ]
        )

    def _wanting(self, batch: Batch, vectors: np.ndarray) -> np.ndarray:
        """Where the lexicon isn't thin, a guess hardly ever beats a candidate that fits well."""
        if self._priors.lexicon.is_thin(batch.lang):
            return batch.wanted
        fit = self._context.fit(vectors, batch.word_starts, batch.synset)
        return batch.wanted & (batch.total(fit >= GOOD_FIT) == 0)

    @cached_property
    def _search(self) -> tuple[np.ndarray, onnxruntime.InferenceSession]:
        priors, context = self._priors, self._context

        def build() -> Bundle:
            from polyseme.encoder.graphs import linear_graph

            commonness = priors.commonness()[: priors.lexicon.wordnet_size]
            pool = np.sort(np.argsort(-commonness, kind="stable")[:POOL])
            table = linear("table", context.sense_vectors(pool), commonness[pool])
            graph = linear_graph(table, "table")
            return Bundle({"pool": pool, **table, **graph.arrays}, graph.meta)

        kept = priors.lexicon.derived(
            f"nearest-{GRAPHS}-{POOL}-{priors.key}-{context.senses_checksum}", build
        )
        return kept.arrays["pool"], session(kept, kept.arrays)


def _open(batch: Batch, word: int) -> bool:
    """A pinned sense has no rivals, and a multiword's vector is that of its parts."""
    slot, targets = batch.slots[word], batch.analyses[batch.document[word]].passage.targets
    return not (
        targets[slot.target].synset if targets else slot.split or slot.mention.reason in (FUNCTION_WORD, NAME)
    )


@njit(cache=True, nogil=True)
def _best(scores: np.ndarray, pos: np.ndarray, wanted_pos: np.ndarray) -> np.ndarray:
    """The columns of each row's `KEPT` highest scores, among those of its POS if that is given."""
    best = np.zeros((len(scores), KEPT), np.int64)
    for word in range(len(scores)):
        row = scores[word]
        heights, lowest = np.full(KEPT, -np.inf, np.float32), np.float32(-np.inf)
        for stretch in range(len(row) // STRETCH):
            own, above = row[stretch * STRETCH :], 0
            for at in range(STRETCH):  # With no branch this is vectorised, and most stretches end here.
                above += own[at] > lowest
            for column in range(stretch * STRETCH, (stretch + 1) * STRETCH if above else 0):
                if row[column] > lowest and (wanted_pos[word] < 0 or pos[column] == wanted_pos[word]):
                    place = KEPT - 1
                    while place and heights[place - 1] < row[column]:
                        heights[place], best[word, place] = heights[place - 1], best[word, place - 1]
                        place -= 1
                    heights[place], best[word, place] = row[column], column
                    lowest = heights[-1]
    return best
