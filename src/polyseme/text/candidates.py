"""From a word's readings to its candidate senses."""

import struct
from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from polyseme.lexicon.grammar import grammar_of
from polyseme.lexicon.pivots import Pivots
from polyseme.lexicon.store import POS, Lexicon
from polyseme.text.inventory import Inventory
from polyseme.text.lemmatiser import Lemmatiser
from polyseme.text.mention import Match, Reading

CANDIDATE = np.dtype(
    [(name, "<i4") for name in ("synset", "entry", "rank", "reading", "match", "guess", "support", "usual")]
)
_pack = struct.Struct(f"<{CANDIDATE.itemsize // 4}i").pack


MOST_PIVOTED = {"thin": 8, "full": 2}
"""Where a lexicon has most senses already, more guesses cost both time and accuracy."""
SHORTEST_LOAN = 5
_CAPITAL_IN_ENGLISH = ("noun.time", "noun.communication")
"""Days, months and languages."""


class Guess(IntEnum):
    """Where a candidate comes from that no source lists for the word."""

    NONE = 0
    HEAD = 1
    """It is a sense of the compound's head."""
    PIVOT = 2
    """Other languages use one word for it and for a listed sense."""
    LOAN = 3
    """It is a sense of the English word of the same spelling."""
    NEAREST = 4
    """Its vector is among the nearest to the word's embedding."""


class Row(NamedTuple):
    """One candidate, in the order of `CANDIDATE`."""

    synset: int
    entry: int = -1
    """-1 where the lexicon doesn't list this sense for the word."""
    rank: int = 0
    """Among the senses of its lemma and POS, from 0."""
    reading: int = 0
    match: int = Match.EXACT
    guess: int = Guess.NONE
    support: int = 0
    """For a pivoted guess, about how many languages support it."""
    usual: int = 0


class CandidateSet(NamedTuple):
    """A word's candidates. `packed` holds the rows too, so that a batch is one `join` away."""

    rows: tuple[Row, ...]
    lemmas: tuple[str, ...]
    packed: bytes


NO_CANDIDATES = CandidateSet((), (), b"")
"""For a word that only the encoder can find candidates for."""


def candidate_set(candidates: Iterable[tuple[Row, str]]) -> CandidateSet | None:
    """Keeps the first of each synset. None if there are no candidates."""
    distinct: dict[int, tuple[Row, str]] = {}
    for candidate in candidates:
        distinct.setdefault(candidate[0].synset, candidate)
    if not distinct:
        return None
    rows, lemmas = zip(*distinct.values(), strict=True)
    return CandidateSet(rows, lemmas, b"".join([_pack(*row) for row in rows]))


class Candidates:
    def __init__(
        self,
        lexicon: Lexicon,
        lang: str,
        inventory: Inventory | None = None,
        guess: bool = False,
        wordnet_only: bool = False,
    ) -> None:
        """With `guess`, the senses that the lexicon lists are joined by likely ones that it doesn't."""
        self._pivots = Pivots(lexicon) if guess else None
        self._most_pivoted = MOST_PIVOTED["thin" if guess and lexicon.is_thin(lang) else "full"]
        self._lexicon = lexicon
        self._lang = lang
        self._left_out = lexicon.modern if wordnet_only else range(0)
        self._inventory = inventory
        grammar = grammar_of(lang)
        self._lemmatise, self._capital_nouns = Lemmatiser(lexicon, grammar.dictionary), grammar.capital_nouns
        self._synset_pos = lexicon.synset_pos.data
        self._entry_synset = lexicon.entry_synset.data
        self._entry_share = lexicon.entry_share.data
        self.listed = lru_cache(maxsize=1 << 16)(self._listed)

    def from_inventory(self, lemma: str, pos: str, readings: tuple[Reading, ...]) -> CandidateSet | None:
        """The inventory's senses of the lemma or, failing that, of the first reading that it has."""
        assert self._inventory
        for key in (lemma, *(self._lexicon.word_key(reading.word) for reading in readings)):
            if synsets := self._inventory.synsets(key, pos):
                return self.given(key, synsets)
        return None

    def given(self, lemma: str, synsets: Iterable[int]) -> CandidateSet | None:
        """These synsets, with what the lexicon knows of each as a sense of the lemma."""
        lexicon = self._lexicon
        entries = {self._entry_synset[entry]: entry for entry in lexicon.lookup(lemma, self._lang)}
        ranked = sorted(synsets, key=lambda synset: entries.get(synset, len(self._entry_synset)))
        return candidate_set((Row(s, entries.get(s, -1), rank), lemma) for rank, s in enumerate(ranked))

    def _listed(self, readings: tuple[Reading, ...]) -> CandidateSet | None:
        lexicon = self._lexicon
        candidates = []
        for number, (word, allowed, match, lemma, usual) in enumerate(readings):
            ranks, key = [0] * len(POS), lexicon.word_key(word)
            guess = Guess.HEAD if match == Match.HEAD else Guess.NONE
            for entry in lexicon.word_entries(word):
                synset = self._entry_synset[entry]
                pos = self._synset_pos[synset]
                if POS[pos] in allowed and synset not in self._left_out:
                    row = Row(synset, entry, ranks[pos], number, match, guess, 0, usual)
                    candidates.append((row, lemma or self._spelled(entry, key)))
                    ranks[pos] += 1
        # Our own entries list all of a word's meanings, so only other words are guessed for.
        written = any(self._entry_share[row.entry] for row, _ in candidates)
        return candidate_set(
            [*candidates, *self._pivoted(candidates)] if self._pivots and not written else candidates
        )

    def _spelled(self, entry: int, key: str) -> str:
        """Sources other than WordNet capitalise at random: `Lundi`, or German nouns without their capital."""
        lexicon, synset = self._lexicon, self._entry_synset[entry]
        lemma, is_noun = lexicon.lemma(entry, key), POS[self._synset_pos[synset]] == "n"
        if (
            self._lang == "en"
            or synset >= lexicon.wordnet_size
            or not (lemma.isalpha() and lemma[1:].islower())
        ):
            return lemma
        lower = lemma.lower()
        if self._capital_nouns and is_noun:
            # A numeral is filed as a noun, since WordNet's are.
            numeral = lexicon.supersenses[lexicon.synset_supersense[synset]] == "noun.quantity" and any(
                lexicon.lemma(other).isdecimal() for other in lexicon.entries_of(synset, "en")
            )
            if numeral and self._lemmatise.get(lower) == lower:
                return lower
            return lemma.capitalize() if lemma.capitalize() in self._lemmatise else lemma
        if lemma != lower and self._lemmatise.get(lower) == lower and not (is_noun and self._is_name(synset)):
            return lower
        return lemma

    def _is_name(self, synset: int) -> bool:
        lexicon = self._lexicon
        capital = lexicon.lemma(int(lexicon.arrays["synset_head"][synset]))[0].isupper()
        return capital and lexicon.supersenses[lexicon.synset_supersense[synset]] not in _CAPITAL_IN_ENGLISH

    def _pivoted(self, listed: list[tuple[Row, str]]) -> list[tuple[Row, str]]:
        assert self._pivots
        found = self._pivots.best([row.synset for row, _ in listed], self._most_pivoted)
        return [
            (Row(synset, -1, 0, row.reading, row.match, Guess.PIVOT, support), lemma)
            for synset, support, place in found
            for row, lemma in [listed[place]]
            if synset not in self._left_out
        ]

    def borrowed(self, lemma: str, pos: str) -> CandidateSet | None:
        """For a word that the lexicon lacks, the English noun or adjective that is spelled the same."""
        allowed = "".join(letter for letter in pos if letter in "na") if len(lemma) >= SHORTEST_LOAN else ""
        entries = self._lexicon.lookup(lemma, "en", allowed)
        return candidate_set(
            (Row(self._entry_synset[e], rank=n, guess=Guess.LOAN), lemma)
            for n, e in enumerate(entries)
            if self._entry_synset[e] not in self._left_out
        )
