"""From a word's readings to its candidate senses."""

import struct
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from polyseme.lexicon.store import POS, Lexicon
from polyseme.text.inventory import Inventory
from polyseme.text.mention import Match, Reading

CANDIDATE = np.dtype([(name, "<i4") for name in ("synset", "entry", "rank", "reading", "match", "guess")])
_pack = struct.Struct(f"<{len(CANDIDATE)}i").pack


class Row(NamedTuple):
    """One candidate, in the order of `CANDIDATE`."""

    synset: int
    entry: int = -1
    """-1 where the lexicon doesn't list this sense for the word."""
    rank: int = 0
    """Among the senses of its lemma and POS, from 0."""
    reading: int = 0
    match: int = Match.EXACT
    guess: int = 0
    """How it was guessed; 0 if it wasn't."""


class Choices(NamedTuple):
    """A word's candidates. `packed` holds the rows too, so that a batch is one `join` away."""

    rows: tuple[Row, ...]
    lemmas: tuple[str, ...]
    packed: bytes


def choices_of(candidates: Iterable[tuple[Row, str]]) -> Choices | None:
    """Keeps the first of each synset. None if there are no candidates."""
    distinct: dict[int, tuple[Row, str]] = {}
    for candidate in candidates:
        distinct.setdefault(candidate[0].synset, candidate)
    if not distinct:
        return None
    rows, lemmas = zip(*distinct.values(), strict=True)
    return Choices(rows, lemmas, b"".join([_pack(*row) for row in rows]))


class Candidates:
    def __init__(self, lexicon: Lexicon, lang: str, inventory: Inventory | None = None) -> None:
        self._lexicon = lexicon
        self._lang = lang
        self._inventory = inventory
        self._synset_pos = lexicon.synset_pos.data
        self._entry_synset = lexicon.entry_synset.data
        self.listed = lru_cache(maxsize=1 << 16)(self._listed)

    def from_inventory(self, lemma: str, pos: str, readings: tuple[Reading, ...]) -> Choices | None:
        """The inventory's senses of the lemma or, failing that, of the first reading that it has."""
        assert self._inventory
        for key in (lemma, *(self._lexicon.word_key(reading.word) for reading in readings)):
            if synsets := self._inventory.synsets(key, pos):
                return self.given(key, synsets)
        return None

    def given(self, lemma: str, synsets: Iterable[int]) -> Choices | None:
        """These synsets, with what the lexicon knows of each as a sense of the lemma."""
        lexicon = self._lexicon
        entries = {self._entry_synset[entry]: entry for entry in lexicon.lookup(lemma, self._lang)}
        ranked = sorted(synsets, key=lambda synset: entries.get(synset, len(self._entry_synset)))
        return choices_of((Row(s, entries.get(s, -1), rank), lemma) for rank, s in enumerate(ranked))

    def _listed(self, readings: tuple[Reading, ...]) -> Choices | None:
        lexicon = self._lexicon
        candidates = []
        for number, (word, allowed, match) in enumerate(readings):
            ranks = [0] * len(POS)
            for entry in lexicon.word_entries(word):
                synset = self._entry_synset[entry]
                pos = self._synset_pos[synset]
                if POS[pos] in allowed:
                    row = Row(synset, entry, ranks[pos], number, match, match == Match.HEAD)
                    candidates.append((row, lexicon.lemma(entry)))
                    ranks[pos] += 1
        return choices_of(candidates)
