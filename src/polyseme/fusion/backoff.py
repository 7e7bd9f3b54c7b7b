"""Ranks each word's candidates, and decides what happens without evidence (Navigli and Ponzetto, 4.1)."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from polyseme.text.batch import Batch, Voice

EVIDENCE, BY_TYPE, BY_FREQUENCY, NO_EVIDENCE = range(4)


class Decision(NamedTuple):
    scores: np.ndarray
    order: np.ndarray
    """Candidates, with each word's best first."""
    basis: np.ndarray
    """For each word, what decided it."""


class Chooser:
    def __init__(
        self, ties: Voice | None, backoff: str | None, threshold: float, frequent: Voice, pool_input: bool
    ) -> None:
        """`ties` orders candidates of equal score; without it they keep the lexicon's order."""
        self._ties = ties
        self._backoff = backoff
        self._threshold = threshold if backoff == "threshold" else 0.0
        self._frequent = frequent
        self._pool_input = pool_input

    def __call__(self, batch: Batch, scores: np.ndarray) -> Decision:
        if self._backoff is None:
            return Decision(scores, self._ranked(batch, scores), np.full(len(batch), EVIDENCE))
        scores = np.where(batch.ambiguous[batch.word], batch.shares(scores), 1.0)
        basis = np.where(batch.top(scores) > self._threshold, EVIDENCE, NO_EVIDENCE)
        if self._backoff in ("type", "threshold"):
            votes = self._votes_by_type(batch, scores, basis == EVIDENCE)
            basis[batch.total(votes) > 0] = BY_TYPE
            scores = np.where(basis[batch.word] == BY_TYPE, batch.shares(votes), scores)
        if self._backoff in ("frequent", "threshold"):
            basis[basis == NO_EVIDENCE] = BY_FREQUENCY
            scores = np.where(basis[batch.word] == BY_FREQUENCY, self._frequent(batch), scores)
        return Decision(scores, self._ranked(batch, scores), basis)

    def _ranked(self, batch: Batch, scores: np.ndarray) -> np.ndarray:
        # Rounding makes a tie of sums that differ only by the order of their terms.
        keys = (-scores.round(12), batch.word)
        return np.lexsort((self._ties(batch), *keys) if self._ties else keys)

    def _votes_by_type(self, batch: Batch, scores: np.ndarray, decided: np.ndarray) -> np.ndarray:
        """For each undecided word's senses, how often the system gave them to that word elsewhere."""
        votes = np.zeros(len(scores))
        asked = batch.is_target & batch.has_sense
        if (decided | ~asked).all():
            return votes
        pool = (
            batch.lemma_pos_id
            if self._pool_input
            else batch.lemma_pos_id + batch.document * np.int64(len(batch))
        )
        chosen = batch.synset[self._ranked(batch, scores)[batch.word_starts[:-1]]]
        given: defaultdict[int, Counter[int]] = defaultdict(Counter)
        for kind, synset in zip(
            pool[asked & decided].tolist(), chosen[asked & decided].tolist(), strict=True
        ):
            given[kind][synset] += 1
        for word in np.flatnonzero(asked & ~decided).tolist():
            own = batch.candidates(word)
            votes[own] = [given[pool[word]][synset] for synset in batch.synset[own].tolist()]
        return votes
