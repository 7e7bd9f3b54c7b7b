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
    def __init__(self, frequencies: Frequencies, lexicon: Lexicon, target: Vocabulary, lang: str) -> None:
        self._lang = lang
        self._counts: defaultdict[str, Counter[int]] = defaultdict(Counter)
        self.texts: list[str] = []
        """Each distinct translation."""
        numbers: dict[str, int] = {}
        words = []
        for word, translation, count in frequencies:
            if (key := fold(translation, target.lang)) not in numbers:
                numbers[key] = len(numbers)
                words.append(lexicon.find_word(target.lang, key))
                # A table may have a capital from a word's place in a name or a sentence.
                known = [lexicon.lemma(entry) for entry in lexicon.word_entries(words[-1])]
                self.texts.append(known[0] if known and translation not in known else translation)
            self._counts[fold(word, lang)][numbers[key]] += count
        found, beyond = np.array(words, np.int32), len(target.zipf) + np.arange(len(words))
        self._places = np.where(found >= 0, target.places(found), beyond).tolist()
        self.of = lru_cache(1 << 16)(self._of)

    def _of(self, lemma: str) -> bytes:
        """A word's rows of `ALIGNED`, commonest first."""
        counts = self._counts.get(fold(lemma, self._lang))
        if not counts:
            return b""
        most = max(counts.values())
        rows = [(self._places[t], t, n / most, rank) for rank, (t, n) in enumerate(counts.most_common())]
        return np.array(rows, ALIGNED).tobytes()
