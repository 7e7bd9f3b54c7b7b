"""The compiled lexicon: a read-only view of memory-mapped arrays.

A *synset* is a concept, a *word* is one language's folded lemma, and an *entry* says that a word can mean a
synset. All three are numbered from 0. WordNet's synsets come first, in the order of their ILIs.
"""

from collections.abc import Callable, Iterator
from copy import copy
from enum import IntEnum
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from polyseme.errors import OptionError
from polyseme.lexicon.languages import MAIN_LANGUAGES, language_code
from polyseme.lexicon.spelling import fold
from polyseme.lexicon.uses import Uses
from polyseme.storage import bundle
from polyseme.storage.bundle import Bundle
from polyseme.storage.columns import Index, Strings
from polyseme.word import Sense

FORMAT = 3
SMALL_ADDITION = 20_000
"""Entries, and edges."""
POS = "nvar"
UPOS = ("NOUN", "VERB", "ADJ", "ADV")


class Edge(IntEnum):
    POINTER = 0
    HYPERNYM = 1
    DOMAIN = 2
    """WordNet's topic, region and usage pointers."""
    DEFINITION = 3
    """From a synset to the commonest sense of a word in its definition."""
    SEMCOR = 4
    """Between senses that stand close together in SemCor."""
    ADDED = 5


class Source(NamedTuple):
    name: str
    title: str
    url: str
    licence: str
    citation: str


class Lexicon:
    """`polyseme.lexicon.default.open_lexicon` gives one."""

    def __init__(self, store: Bundle, cache: Path | None = None, default: "Lexicon | None" = None) -> None:
        self.arrays = arrays = store.arrays
        self.meta = store.meta
        self.fingerprint = store.checksum
        self._cache = cache
        self.default: Lexicon = default or self
        """Without the added lexicons. What they don't affect is derived from this, and so only once."""

        self.uses = Uses()

        self.languages: tuple[str, ...] = tuple(store.meta["languages"])
        self.sources = tuple(Source(*source) for source in store.meta["sources"])
        self.supersenses: tuple[str, ...] = tuple(store.meta["supersenses"])
        self.wordnet_size: int = store.meta["wordnet_size"]
        """How many synsets are WordNet's."""
        self._modern_hypernym = arrays.get("modern_hypernym", np.zeros(0, np.int32))
        self.modern = range(self.wordnet_size, self.wordnet_size + len(self._modern_hypernym))
        """Our own senses. Those after them come from added lexicons."""

        self.synset_ids = Index(arrays, "synset_ids")
        self.synset_pos = arrays["synset_pos"]
        """Positions in `POS`."""
        self.synset_supersense = arrays["synset_supersense"]
        self.definitions = Strings(arrays, "definitions")
        self.examples = Strings(arrays, "examples")
        """English only, one to a line."""

        self._words = Index(arrays, "words")
        self.word_lang = arrays["word_lang"]
        """Positions in `languages`."""
        self.word_starts = arrays["word_starts"]
        """A word's entries are `word_starts[word]:word_starts[word + 1]`; English ones are in sense order."""

        self.entry_word = arrays["entry_word"]
        self.entry_synset = arrays["entry_synset"]
        self.entry_count = arrays["entry_count"]
        self.entry_share = arrays["entry_share"]
        """The percentage of its word's uses that our dictionary gives the entry, or 0."""
        self.entry_english = arrays["entry_english"]
        """The English word that our dictionary gives as its translation, or -1."""
        self.entry_meaning = arrays["entry_meaning"]
        """The synset that stands for its dictionary-level meaning, or -1 if it is one by itself."""
        self.entry_examples = arrays["entry_examples"]
        """The number of its set of examples, which added lexicons don't change, or -1."""
        self.synset_starts = arrays["synset_starts"]
        self.synset_entries = arrays["synset_entries"]
        """A synset's entries are `synset_entries[synset_starts[synset]:synset_starts[synset + 1]]`."""
        self._spellings = Strings(arrays, "spellings")
        self._sensekeys = Strings(arrays, "sensekeys")

        # A memoryview gives single numbers several times faster than an array does.
        self._word_starts, self._supersense = self.word_starts.data, self.synset_supersense.data
        self._spelling, self._sensekey = arrays["entry_spelling"].data, arrays["entry_sensekey"].data
        self._meaning = self.entry_meaning.data
        self.sense = lru_cache(maxsize=1 << 16)(self._sense)

    def __len__(self) -> int:
        return len(self.synset_pos)

    def language(self, tag: str) -> str:
        """This lexicon's code for a language."""
        code = language_code(tag)
        if code is None or code not in self.languages:
            raise OptionError(
                f"The lexicon has no language {tag!r}. Give a code such as {', '.join(MAIN_LANGUAGES)}; "
                "`polyseme lexicon` lists them all."
            )
        return code

    def find_word(self, lang: str, key: str) -> int:
        """The word with this folded spelling, or -1."""
        return self._words.find(f"{lang} {key}")

    def word_key(self, word: int) -> str:
        return self._words[word].partition(" ")[2]

    def words(self, lang: str) -> Iterator[tuple[int, str]]:
        """Every word of a language, with its folded spelling."""
        for word in np.flatnonzero(self.word_lang == self.languages.index(lang)).tolist():
            yield word, self.word_key(word)

    def word_entries(self, word: int) -> range:
        return range(self._word_starts[word], self._word_starts[word + 1]) if word >= 0 else range(0)

    def lookup(self, lemma: str, lang: str, pos: str = POS) -> list[int]:
        """The entries of a lemma in any spelling, with one of the parts of speech in `pos`."""
        entries = self.word_entries(self.find_word(lang, fold(lemma, lang)))
        return [entry for entry in entries if POS[self.synset_pos[self.entry_synset[entry]]] in pos]

    def entries_of(self, synset: int, lang: str | None = None) -> list[int]:
        entries = self.synset_entries[self.synset_starts[synset] : self.synset_starts[synset + 1]]
        if lang is not None:
            entries = entries[self.word_lang[self.entry_word[entries]] == self.languages.index(lang)]
        return entries.tolist()

    def lemma(self, entry: int, key: str = "") -> str:
        """As its language writes it: `Straße`, not `strasse`. Giving its word's `key` saves a look-up."""
        spelling = self._spelling[entry]
        return self._spellings[spelling] if spelling >= 0 else key or self.word_key(self.entry_word[entry])

    def entry_lang(self, entry: int) -> str:
        return self.languages[self.word_lang[self.entry_word[entry]]]

    def sensekey(self, entry: int) -> str | None:
        key = self._sensekey[entry]
        return self._sensekeys[key] if key >= 0 else None

    def written_examples(self, entry: int) -> list[str]:
        """Our dictionary's sentences for an entry, each with the word in [brackets]."""
        row = self.entry_examples[entry]
        return Strings(self.arrays, "written_examples")[row].split("\n") if row >= 0 else []

    def in_wordnet(self, synset: int) -> int:
        """The WordNet hypernym of one of our modern senses. Any other synset stands for itself."""
        return int(self._modern_hypernym[synset - self.modern.start]) if synset in self.modern else synset

    def source_masks(self, entries: np.ndarray | slice) -> np.ndarray:
        """For each entry, a bit for each of `sources` that lists it."""
        return self.arrays["source_sets"][self.arrays["entry_sources"][entries]]

    def sources_of(self, entry: int) -> list[Source]:
        mask = int(self.source_masks(np.array([entry]))[0])
        return [source for bit, source in enumerate(self.sources) if mask >> bit & 1]

    def native_definitions(self, lang: str) -> Iterator[tuple[int, str]]:
        """Synsets with their definitions in a language other than English."""
        texts = Strings(self.arrays, "native_definitions")
        for row in np.flatnonzero(self.arrays["native_lang"] == self.languages.index(lang)).tolist():
            yield int(self.arrays["native_synset"][row]), texts[row]

    def edges(self, *kinds: Edge) -> tuple[np.ndarray, np.ndarray]:
        """Where each edge of these kinds starts and ends."""
        chosen = np.isin(self.arrays["edge_kind"], kinds)
        return self.arrays["edge_from"][chosen], self.arrays["edge_to"][chosen]

    def coverage(self) -> dict[str, tuple[int, int]]:
        """For each language, how many synsets have a word in it, and how many words it has."""
        return {lang: (synsets, words) for lang, (synsets, words) in self.meta["coverage"].items()}

    def is_thin(self, lang: str) -> bool:
        """Whether the language has words for less than a quarter of WordNet's synsets."""
        return self.meta["coverage"].get(lang, (0, 0))[0] < self.wordnet_size / 4

    def for_words(self, lang: str) -> "Lexicon":
        """The lexicon from which to derive what depends only on one language's words."""
        return self if lang in self.meta.get("added_languages", ()) else self.default

    def derived(self, name: str, build: Callable[[], Bundle]) -> Bundle:
        """Arrays worked out from this lexicon, built once and kept on disk. `name` carries their version."""
        return bundle.derived(self._cache, name, build)

    def with_uses(self, uses: Uses, fingerprint: str) -> "Lexicon":
        other = copy(self)
        other.uses, other.fingerprint = uses, fingerprint
        return other

    def is_small_addition(self) -> bool:
        """Whether lexicons add so little that it is laid over the default one's graph and glosses."""
        sizes = (
            len(self.arrays[name]) - len(self.default.arrays[name]) for name in ("entry_word", "edge_from")
        )
        return self.arrays is not self.default.arrays and max(sizes) <= SMALL_ADDITION

    def meaning(self, synset: int, entry: int) -> int:
        """The synset that stands for a candidate's dictionary-level meaning."""
        return meaning if entry >= 0 and (meaning := self._meaning[entry]) >= 0 else synset

    def _sense(self, synset: int, entry: int = -1) -> Sense:
        hypernym = self.in_wordnet(synset)
        return Sense(
            self.synset_ids[synset],
            f"i{synset + 1}" if synset < self.wordnet_size else None,
            self.definitions[synset],
            self.supersenses[self._supersense[synset]] or None,
            self.sensekey(entry) if entry >= 0 else None,
            *((self.synset_ids[hypernym], f"i{hypernym + 1}") if hypernym != synset else ()),
        )
