"""What the spelling of each of a language's words tells: how common it is, and which letters it pairs."""

from itertools import pairwise
from zlib import crc32

import numpy as np

from polyseme.lexicon.spelling import fold
from polyseme.lexicon.store import Lexicon
from polyseme.storage.bundle import Bundle
from polyseme.storage.columns import Arrays, gather
from polyseme.text.tables import without_accents

_WORDFREQ_CODES = {"hr": "sh", "tl": "fil"}


class Vocabulary:
    def __init__(self, lexicon: Lexicon, lang: str) -> None:
        arrays = lexicon.derived(f"vocabulary-{lang}-1", lambda: _build(lexicon, lang)).arrays
        self._lexicon, self._words = lexicon, arrays["words"]
        self.lang = lang
        self.zipf = arrays["zipf"]
        """The log10 of uses per billion words. A phrase has its rarest word's, and an unseen word has 0."""
        self.letters = arrays["letters"]
        self.phrase = arrays["phrase"]

    def entries(self) -> np.ndarray:
        """All those of the language."""
        return gather(self._lexicon.word_starts, self._words[:-1])[1]

    def places(self, words: np.ndarray) -> np.ndarray:
        """Where these words of the lexicon stand in the arrays. Those of another language get a blank last place."""
        places = np.searchsorted(self._words[:-1], words)
        return np.where(self._words[places] == words, places, len(self._words) - 1)


def letter_pairs(key: str) -> int:
    """The set of a word's letter pairs, hashed into 64 bits."""
    letters = f" {key if key.isascii() else without_accents(key)}"
    return sum({1 << crc32(f"{one}{other}".encode()) % 64 for one, other in pairwise(letters)})


def likeness(ones: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Dice's coefficient of two words' `letter_pairs`, which is high for cognates."""
    sizes = np.bitwise_count(ones) + np.bitwise_count(others)
    return np.bitwise_count(ones & others) * np.float32(2) / np.maximum(sizes, 1)


def _zipfs(lang: str) -> dict[str, float]:
    import wordfreq

    # Reading the list itself needs none of the segmenters that its look-up wants for Chinese and Japanese.
    path = wordfreq.available_languages("best").get(_WORDFREQ_CODES.get(lang, lang))
    zipfs: dict[str, float] = {}
    for centibels, bucket in enumerate(wordfreq.read_cBpack(path) if path else ()):
        zipf = wordfreq.cB_to_zipf(-centibels)
        for word in bucket:
            zipfs.setdefault(word if word.isascii() else fold(word, lang), zipf)
    return zipfs


def _build(lexicon: Lexicon, lang: str) -> Bundle:
    words, keys = zip(*lexicon.words(lang), (-1, ""), strict=True)
    zipfs = _zipfs(lang)
    parts = [key.replace("-", " ").replace("'", " ").split() or [key] for key in keys]
    rarest = [min(zipfs.get(part, 0.0) for part in phrase) for phrase in parts]
    arrays: Arrays = {
        "words": np.array(words, np.int32),
        "zipf": np.array(rarest, np.float32),
        "letters": np.array([letter_pairs(key) for key in keys], np.uint64),
        "phrase": np.array([len(phrase) > 1 for phrase in parts]),
    }
    return Bundle(arrays, {})
