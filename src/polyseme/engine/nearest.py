"""The stage that adds candidates: the common senses whose vectors are nearest to a word's embedding."""

from functools import cached_property

import numpy as np

from polyseme.lexicon.store import POS
from polyseme.model.conversion import linear
from polyseme.model.loading import GRAPHS
from polyseme.model.sessions import Session, session
from polyseme.storage.bundle import Bundle
from polyseme.storage.columns import starts_of
from polyseme.storage.kernels import kernel
from polyseme.text.analysis import LETTERS
from polyseme.text.batch import Batch
from polyseme.text.candidates import CANDIDATE, Guess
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

    def __call__(self, batch: Batch) -> Batch:
        """An encoded batch with the nearest senses after each word's own candidates."""
        if not any(analysis.guessing for analysis in batch.analyses):
            return batch
        words = np.array(
            [w for w in np.flatnonzero(self._wanting(batch)).tolist() if _open(batch, w)], np.int64
        )
        pool, search = self._search
        pos = self._priors.lexicon.synset_pos[pool]
        given = np.array(
            [POS.find(LETTERS.get(batch.slots[w].mention.pos or "", "?")) for w in words.tolist()]
        )
        rows = np.zeros((len(words), KEPT), CANDIDATE)
        rows["entry"], rows["rank"], rows["guess"] = -1, np.arange(KEPT), Guess.NEAREST
        for start in range(0, len(words), BLOCK_WORDS):
            block = slice(start, start + BLOCK_WORDS)
            (scores,) = search.run(None, {"x": batch.embeddings[words[block], :-1].astype(np.float32)})
            rows["synset"][block] = pool[_best(scores, pos, given[block])]
        size, words, found = np.int64(len(self._priors.lexicon)), np.repeat(words, KEPT), rows.ravel()
        new = ~np.isin(words * size + found["synset"], batch.word * size + batch.synset)
        words, found = words[new], found[new]
        starts = starts_of(np.bincount(words, minlength=len(batch)))
        return batch.with_candidates(
            words, found, self._context.fit(batch.embeddings, starts, found["synset"].copy())
        )

    def _wanting(self, batch: Batch) -> np.ndarray:
        """Where the lexicon isn't thin, a guess hardly ever beats a candidate that fits well.

        Nor does it where our dictionary has written the word's meanings.
        """
        unwritten = batch.is_target & (batch.total(self._priors.shares(batch)) == 0)
        if self._priors.lexicon.is_thin(batch.lang):
            return unwritten
        return unwritten & (batch.total(batch.fit >= GOOD_FIT) == 0)

    @cached_property
    def _search(self) -> tuple[np.ndarray, Session]:
        priors, context = self._priors, self._context

        def build() -> Bundle:
            from polyseme.model.onnx_graphs import linear_graph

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
    slot = batch.slots[word]
    return not (slot.pinned or slot.split or slot.mention.reason in (FUNCTION_WORD, NAME))


@kernel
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
