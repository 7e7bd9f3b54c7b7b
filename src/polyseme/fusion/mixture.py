"""Algorithm 1 and PMixture (Navigli and Ponzetto, sections 3.2, 3.4 and 3.5).

The paths from a sense to the context don't depend on which translation named it. So the voice runs once, and
a translation's row of LScore is the voice's scores for the senses that the translation covers.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from polyseme.lexicon.quality import entry_quality, joined_mask
from polyseme.lexicon.store import Lexicon
from polyseme.storage.columns import gather, rows_of, starts_of
from polyseme.storage.kernels import kernel
from polyseme.text.batch import Batch, Voice


class Translations(NamedTuple):
    """The set T of each distinct word of a batch, without the word itself."""

    starts: np.ndarray
    """Offsets of each `Batch.candidate_set_id`'s translations."""
    word: np.ndarray
    """Each translation's word in the lexicon."""
    weight: np.ndarray
    cover_starts: np.ndarray
    covered: np.ndarray
    """The places, among its word's candidates, of the senses that each translation covers."""


def coverage_weight(coverage: np.ndarray) -> np.ndarray:
    return 1 + np.log2(coverage)


@kernel
def pmixture(
    scores: np.ndarray, weights: np.ndarray, cover_starts: np.ndarray, covered: np.ndarray, mixed: np.ndarray
) -> None:
    """Add to `mixed` each row of LScore, normalised to sum to its weight."""
    for row in range(len(weights)):
        total = 0.0
        for cell in range(cover_starts[row], cover_starts[row + 1]):
            total += scores[covered[cell]]
        if total > 0:
            for cell in range(cover_starts[row], cover_starts[row + 1]):
                mixed[covered[cell]] += weights[row] * scores[covered[cell]] / total


@kernel
def _mix_words(
    scores: np.ndarray,
    word_starts: np.ndarray,
    word_table: np.ndarray,
    starts: np.ndarray,
    weights: np.ndarray,
    cover_starts: np.ndarray,
    covered: np.ndarray,
) -> np.ndarray:
    mixed = np.zeros(len(scores))
    for word, table in enumerate(word_table):
        own, first, last = slice(word_starts[word], word_starts[word + 1]), starts[table], starts[table + 1]
        pmixture(scores[own], weights[first:last], cover_starts[first : last + 1], covered, mixed[own])
    return mixed


def with_own_share(batch: Batch, scores: np.ndarray, mixed: np.ndarray, added: np.ndarray) -> np.ndarray:
    """Raise each added concept to the share that it has without translations.

    The default lexicon's hundreds of translations know nothing of it, and would always outvote it.
    """
    own = batch.shares(scores)
    raised = added & (own > batch.shares(mixed))
    rest = (1 - batch.total(own * raised))[batch.word] * batch.shares(mixed * ~raised)
    kept = np.where(raised, own, rest) * batch.total(mixed)[batch.word]
    return np.where(batch.total(raised)[batch.word] > 0, kept, mixed)


class Mixture:
    def __init__(
        self,
        lexicon: Lexicon,
        voice: Voice,
        join: tuple[str, ...] | None,
        by_coverage: bool,
        quality: Mapping[str, float],
    ) -> None:
        self.voice = voice
        self._lexicon = lexicon
        self._joined = joined_mask(lexicon, join)
        self._by_coverage = by_coverage
        self._quality = quality

    def __call__(self, batch: Batch) -> np.ndarray:
        scores = self.voice(batch)
        starts, _, *rows = self.translations(batch)
        others = _mix_words(scores, batch.word_starts, batch.candidate_set_id, starts, *rows)
        mixed = self.own_weights(batch)[batch.word] * batch.shares(scores) + others
        added = batch.synset >= self._lexicon.wordnet_size
        return with_own_share(batch, scores, mixed, added) if added.any() else mixed

    def own_weights(self, batch: Batch) -> np.ndarray:
        """The word itself is the first term of T, and covers all its senses."""
        return coverage_weight(np.diff(batch.word_starts)) if self._by_coverage else np.ones(len(batch))

    def translations(self, batch: Batch) -> Translations:
        """Lines 2 to 4 of Algorithm 1. Other words of the text's own language are no translations."""
        lexicon = self._lexicon
        joined = self._joined.copy()
        joined[lexicon.languages.index(batch.lang)] = False
        scored = np.flatnonzero(batch.needs_scoring & joined.any())
        tables, first = np.unique(batch.candidate_set_id[scored], return_index=True)
        sense_starts, candidates = gather(batch.word_starts, scored[first])
        entry_starts, places = gather(lexicon.synset_starts, batch.synset[candidates])
        entries = lexicon.synset_entries[places]
        words = lexicon.entry_word[entries]
        kept = joined[lexicon.word_lang[words]]
        sense = rows_of(entry_starts)[kept]
        owner = rows_of(sense_starts)[sense]
        pairs = tables[owner] * len(lexicon.word_lang) + words[kept]
        order = np.argsort(pairs, kind="stable")
        pairs = pairs[order]
        cover_starts = np.flatnonzero(np.diff(pairs, prepend=-1, append=-1))
        table, word = np.divmod(pairs[cover_starts[:-1]], len(lexicon.word_lang))
        weight = np.ones(len(word))
        if self._by_coverage and len(word):
            coverage = np.diff(cover_starts)
            quality = entry_quality(lexicon, entries[kept][order], self._quality)
            weight = coverage_weight(coverage) * np.add.reduceat(quality, cover_starts[:-1]) / coverage
        starts = starts_of(np.bincount(table, minlength=batch.candidate_set_id.max() + 1))
        return Translations(starts, word, weight, cover_starts, (sense - sense_starts[owner])[order])
