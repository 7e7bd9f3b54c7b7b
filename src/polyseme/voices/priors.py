"""Voices that need no context: how common a sense is, and how well its word is attested."""

from collections.abc import Mapping

import numpy as np
import xxhash

from polyseme.lexicon.quality import entry_quality, joined_mask
from polyseme.lexicon.store import POS, Lexicon
from polyseme.lexicon.written import SOURCE
from polyseme.storage.bundle import Bundle
from polyseme.storage.columns import distinct
from polyseme.text.batch import Batch, Features
from polyseme.text.mention import Match

LEAST_SHARE = 0.3


class Priors:
    def __init__(self, lexicon: Lexicon, join: tuple[str, ...] | None, quality: Mapping[str, float]) -> None:
        self.lexicon = lexicon
        self._by_language: dict[str, np.ndarray] = {}

        def build() -> Bundle:
            entries = np.flatnonzero(joined_mask(lexicon, join)[lexicon.word_lang[lexicon.entry_word]])
            synsets, size = lexicon.entry_synset[entries], len(lexicon)
            pairs = distinct(lexicon.word_lang[lexicon.entry_word[entries]] * np.int64(size) + synsets)
            totals = {
                "count": np.bincount(lexicon.entry_synset, lexicon.entry_count, size),
                "languages": np.bincount(pairs % size, minlength=size),
                "words": np.bincount(synsets, entry_quality(lexicon, entries, quality), size),
            }
            return Bundle({name: np.log1p(total).astype(np.float32) for name, total in totals.items()}, {})

        self.key = xxhash.xxh3_64_hexdigest(repr((join, sorted(quality.items()))).encode())
        """Names the settings, for what is derived from these priors."""
        self._totals = lexicon.derived(f"priors-1-{self.key}", build).arrays
        self._wiktionary, self._ours = (
            np.uint64(sum(1 << at for at, s in enumerate(lexicon.sources) if s.name == name))
            for name in ("wikt", SOURCE.name)
        )

    def frequent(self, batch: Batch) -> np.ndarray:
        """Each sense's share of its word's smoothed counts, with WordNet's order deciding ties.

        Outside English, where words have no counts, our dictionary's shares stand in, or else the synsets' counts.
        """
        counts = self.counts(batch)
        if batch.lang == "en":
            return batch.shares(counts + 0.5 / (1 + batch.rank) / (1 + batch.reading))
        borrowed = (
            np.expm1(self._totals["count"][batch.synset]) + 0.1 * self._totals["languages"][batch.synset]
        )
        for own in (self.shares(batch), counts):
            borrowed = np.where(batch.total(own)[batch.word] > 0, own, borrowed)
        return batch.shares(borrowed + 0.01)

    def commonness(self) -> np.ndarray:
        """For every synset, a log prior that holds in any language."""
        return 0.4 * self._totals["count"] + 0.4 * self._totals["languages"]

    def features(self, batch: Batch) -> Features:
        lexicon, synset, listed = self.lexicon, batch.synset, batch.entry >= 0
        counts = self.counts(batch)
        sources = np.where(listed, lexicon.source_masks(batch.entry), np.uint64(0))
        pos, shares = lexicon.synset_pos[synset], self.shares(batch)
        # A sense that the word's written entry leaves out counts as a rare one.
        is_written = batch.total(shares)[batch.word] > 0
        features = {
            "frequency.sense": np.log1p(counts),
            "frequency.unseen": counts == 0,
            "frequency.synset": self._totals["count"][synset],
            "frequency.share": is_written * np.log(shares + LEAST_SHARE),
            "frequency.unwritten": is_written & (shares == 0),
            "frequency.rank": np.log1p(batch.rank),
            "languages.count": self._totals["languages"][synset],
            "languages.words": self._totals["words"][synset],
            "word.synonyms": self._synonyms(batch),
            "word.unlisted": ~listed,
            "word.wiktionary": sources & self._wiktionary > 0,
            "word.wordnet": sources & ~(self._wiktionary | self._ours) > 0,
            "word.reading": np.log1p(batch.reading),
            "word.inflected": batch.match == Match.INFLECTED,
            "word.usual": batch.usual > 0,
            "word.loose": batch.match >= Match.LOOSE,
        }
        if (added := synset >= lexicon.wordnet_size).any():
            features |= _neutral(features, batch, added, counts > 0, shares > 0)
        return features | {f"word.{letter}": pos == POS.index(letter) for letter in "var"}

    def counts(self, batch: Batch) -> np.ndarray:
        """How often each candidate was seen as a sense of its word."""
        return np.where(batch.entry >= 0, self.lexicon.entry_count[batch.entry], 0)

    def shares(self, batch: Batch) -> np.ndarray:
        """Each candidate's percentage of its word's uses by our dictionary, or 0."""
        return np.where(batch.entry >= 0, self.lexicon.entry_share[batch.entry], 0)

    def _synonyms(self, batch: Batch) -> np.ndarray:
        """The more words a language has for a synset, the less often it is this one."""
        lexicon = self.lexicon

        def build() -> Bundle:
            own = lexicon.word_lang[lexicon.entry_word] == lexicon.languages.index(batch.lang)
            words = np.bincount(lexicon.entry_synset[own], minlength=len(lexicon))
            return Bundle({"words": np.log(np.maximum(words, 1)).astype(np.float32)}, {})

        if batch.lang not in self._by_language:
            self._by_language[batch.lang] = lexicon.derived(f"synonyms-{batch.lang}-1", build).arrays["words"]
        return self._by_language[batch.lang][batch.synset]


def _neutral(
    features: Features, batch: Batch, added: np.ndarray, counted: np.ndarray, written: np.ndarray
) -> Features:
    """Where a modern or an added concept lacks counts or translations, the mean over its word's WordNet senses.

    Nobody counted or translated it, so their absence is no sign that it is rare.
    """
    peers = ~added & (batch.guess == 0)
    sizes = batch.total(peers)[batch.word]
    neutral = {}
    for name, values in features.items():
        voice = name.partition(".")[0]
        if voice in ("frequency", "languages"):
            mean = batch.total(values * peers)[batch.word] / np.maximum(sizes, 1)
            lacking = ~counted if voice == "frequency" else values < mean
            lacking = ~written if name in ("frequency.share", "frequency.unwritten") else lacking
            neutral[name] = np.where(added & lacking & (sizes > 0), mean, values)
    return neutral
