"""Which synsets tend to share a word. A word that has one of them in a thin lexicon may well mean the others."""

import numpy as np

from polyseme.lexicon.store import Lexicon
from polyseme.storage.bundle import Bundle
from polyseme.storage.kernels import kernel

KEPT = 12
ENGLISH_WEIGHT = 6.0
"""English lists every sense of its words, and does so with few errors."""
MOST_SENSES = 60
LEAST_SUPPORT = 2.0


class Pivots:
    def __init__(self, lexicon: Lexicon) -> None:
        self._partners, self._support = pivots(lexicon)

    def best(self, synsets: list[int], most: int) -> list[list[int]]:
        """The other synsets that these support most: each with its support, and the place of its first supporter."""
        return _best(self._partners, self._support, np.array(synsets, np.int32), most).tolist()


@kernel
def _best(partners: np.ndarray, support: np.ndarray, synsets: np.ndarray, most: int) -> np.ndarray:
    found = np.empty((len(synsets) * KEPT, 3), np.int64)
    totals, count = np.zeros(len(found)), 0
    for place, synset in enumerate(synsets):
        for column in range(KEPT):
            partner, at = partners[synset, column], 0
            if support[synset, column] < LEAST_SUPPORT or partner in synsets:
                continue
            while at < count and found[at, 0] != partner:
                at += 1
            if at == count:
                found[at, 0], found[at, 2] = partner, place
                count += 1
            totals[at] += support[synset, column]
            found[at, 1] = round(totals[at])
    return found[np.argsort(-totals[:count], kind="mergesort")[:most]]


def pivots(lexicon: Lexicon) -> tuple[np.ndarray, np.ndarray]:
    """For each synset, its `KEPT` likeliest partners of the same POS (-1 where there are fewer), and their support."""

    def build() -> Bundle:
        entry_lang = lexicon.word_lang[lexicon.entry_word]
        _, group, synonyms = np.unique(
            lexicon.entry_synset * np.int64(len(lexicon.languages)) + entry_lang,
            return_inverse=True,
            return_counts=True,
        )
        english = entry_lang == lexicon.languages.index("en")
        weight = np.where(english, ENGLISH_WEIGHT, 1.0) / np.sqrt(synonyms[group])
        partners, support = _partners(
            lexicon.synset_starts, lexicon.synset_entries, lexicon.entry_word, lexicon.word_starts,
            lexicon.entry_synset, lexicon.synset_pos, weight,
        )  # fmt: skip
        return Bundle({"partners": partners, "support": support.astype(np.float32)}, {})

    arrays = lexicon.derived("pivots-2", build).arrays
    return arrays["partners"], arrays["support"]


@kernel
def _partners(
    synset_starts: np.ndarray,
    synset_entries: np.ndarray,
    entry_word: np.ndarray,
    word_starts: np.ndarray,
    entry_synset: np.ndarray,
    pos: np.ndarray,
    weight: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    partners, support = np.full((len(pos), KEPT), -1, np.int32), np.zeros((len(pos), KEPT))
    shared, touched = np.zeros(len(pos)), np.empty(len(pos), np.int32)
    for synset in range(len(pos)):
        count = 0
        for entry in synset_entries[synset_starts[synset] : synset_starts[synset + 1]]:
            senses = range(word_starts[entry_word[entry]], word_starts[entry_word[entry] + 1])
            for sibling in senses if len(senses) <= MOST_SENSES else range(0):
                other = entry_synset[sibling]
                if other != synset and pos[other] == pos[synset]:
                    if shared[other] == 0:
                        touched[count] = other
                        count += 1
                    shared[other] += np.sqrt(weight[entry] * weight[sibling])
        for place in range(min(count, KEPT)):
            best = touched[np.argmax(shared[touched[:count]])]
            partners[synset, place], support[synset, place] = best, shared[best]
            shared[best] = 0
        shared[touched[:count]] = 0
    return partners, support
