"""A frequency table in the lexicon's terms, for one pair of languages."""

from collections import Counter, defaultdict
from functools import lru_cache

import numpy as np

from polyseme.lexicon.spelling import fold
from polyseme.lexicon.store import Lexicon
from polyseme.translation.frequencies import Frequencies
from polyseme.translation.vocabulary import Vocabulary

ALIGNED = np.dtype([("place", "<i4"), ("text", "<i4"), ("share", "<f4"), ("rank", "<i4")])
"""`place` is in the vocabulary, or beyond its end for a word that the lexicon lacks. `text` is in `Aligned.texts`."""


class Aligned:
    def __init__(
        self, frequencies: Frequencies, lexicon: Lexicon, vocabulary: Vocabulary, lang: str, to: str
    ) -> None:
        self._lexicon, self._vocabulary, self._lang, self._to = lexicon, vocabulary, lang, to
        self._counts: defaultdict[str, Counter[int]] = defaultdict(Counter)
        numbers: dict[str, int] = {}
        self.texts: list[str] = []
        """Each distinct translation, as the table first spells it."""
        for word, translation, count in frequencies:
            number = numbers.setdefault(fold(translation, to), len(numbers))
            if number == len(self.texts):
                self.texts.append(translation)
            self._counts[fold(word, lang)][number] += count
        self.words = np.array([lexicon.find_word(to, key) for key in numbers], np.int64)
        """For each of `texts`, its word in the lexicon, or -1."""
        beyond = len(vocabulary.zipf) + np.arange(len(numbers))
        self._places = np.where(self.words >= 0, vocabulary.places(self.words), beyond).tolist()
        self.of = lru_cache(1 << 16)(self._of)

    def _of(self, lemma: str) -> bytes:
        """A word's rows of `ALIGNED`, commonest first."""
        counts = self._counts.get(fold(lemma, self._lang))
        if not counts:
            return b""
        most = max(counts.values())
        rows = [(self._places[t], t, n / most, rank) for rank, (t, n) in enumerate(counts.most_common())]
        return np.array(rows, ALIGNED).tobytes()
