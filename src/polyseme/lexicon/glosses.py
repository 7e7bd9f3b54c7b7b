"""Each synset's gloss in any language, as a bag of words.

An English gloss is the synset's words, definition and examples. Elsewhere it is the synset's own definition if
it has one, and the language's words for the synset and for the senses in its English definition. An *extended*
gloss adds the glosses one pointer away.
"""

import threading
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import regex
from scipy.sparse import csr_array, eye_array

from polyseme.lexicon.grammar import grammar_of
from polyseme.lexicon.morphy import base_forms
from polyseme.lexicon.spelling import fold
from polyseme.lexicon.store import Edge, Lexicon
from polyseme.storage.bundle import Bundle
from polyseme.storage.columns import Arrays, Index
from polyseme.storage.progress import progress

VERSION = 2
POINTERS = (Edge.POINTER, Edge.HYPERNYM, Edge.DOMAIN, Edge.ADDED)
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}ー"
_WORD = regex.compile(rf"([{_UNSPACED}]+)|([[\p{{L}}\p{{M}}]--[{_UNSPACED}]]{{2,}})", regex.V1)
_QUOTED = regex.compile(r'"[^"]*"?|«[^»]*»?|“[^”]*”?|„[^“”]*[“”]?')
"""Some wordnets quote an example inside a definition, and such examples are benchmarks' test sentences."""


class Splitter:
    """From a text to the words that a gloss keeps of it."""

    def __init__(self, lexicon: Lexicon, lang: str) -> None:
        self._lexicon, self._lang = lexicon, lang
        self._stopwords = grammar_of(lang).stopwords
        self._exceptions = lexicon.meta.get("exceptions") if lang == "en" else None
        self._base = lru_cache(maxsize=1 << 17)(self._uninflected)

    def __call__(self, text: str) -> list[str]:
        words = []
        for unspaced, word in _WORD.findall(fold(text, self._lang)):
            if unspaced:  # Pairs of characters stand in for words.
                words += [unspaced[at : at + 2] for at in range(max(len(unspaced) - 1, 1))]
            elif word not in self._stopwords:
                # Twice, so that `buildings` and `building` both end as `build`.
                words.append(self._base(self._base(word)) if self._exceptions else word)
        return words

    def _uninflected(self, word: str) -> str:
        bases = ((base, pos) for pos in "nv" for base in base_forms(word, pos, self._exceptions or {}))
        return next((b for b, pos in bases if len(b) > 2 and self._lexicon.lookup(b, "en", pos)), word)


class Language(NamedTuple):
    counts: csr_array
    """How often each synset's gloss has each word."""
    rarity: np.ndarray
    vocabulary: Index
    split: Splitter


def rarity(counts: csr_array) -> np.ndarray:
    """Each word's inverse document frequency among these glosses."""
    glosses = np.bincount(counts.indices, minlength=counts.shape[1])
    return np.log((1 + counts.shape[0]) / np.maximum(glosses, 1)).astype(np.float32)


class Glosses:
    """Only the short glosses are stored. Extending those of a batch is one sparse product."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._languages: dict[str, Language] = {}
        self._lock = threading.Lock()

    def __getitem__(self, lang: str) -> Language:
        with self._lock:
            if lang not in self._languages:
                split = Splitter(self.lexicon, lang)
                bundle = self._stored(lang, split)
                counts = _unpacked(bundle.arrays, len(bundle.arrays["rarity"]))
                vocabulary = Index(bundle.arrays, "vocabulary")
                self._languages[lang] = Language(counts, bundle.arrays["rarity"], vocabulary, split)
            return self._languages[lang]

    def extended(self, lang: str, synsets: np.ndarray) -> csr_array:
        """A row of word counts for each synset."""
        return self._neighbourhoods[synsets] @ self[lang].counts

    def word(self, lang: str, lemma: str) -> int:
        """The column that counts a lemma, or the first word of it. -1 if no gloss has it."""
        words = self[lang].split(lemma)
        return self[lang].vocabulary.find(words[0]) if words else -1

    @cached_property
    def _neighbourhoods(self) -> csr_array:
        def build() -> Bundle:
            pointers = self._links(*POINTERS)
            near = pointers + pointers.T + eye_array(len(self.lexicon), dtype=np.int32)
            return Bundle(_packed(near.sign()), {})

        return _unpacked(self.lexicon.derived(f"neighbourhoods-{VERSION}", build).arrays, len(self.lexicon))

    def _stored(self, lang: str, split: Splitter) -> Bundle:
        return self.lexicon.derived(f"glosses-{lang}-{VERSION}", lambda: self._build(lang, split))

    def _links(self, *kinds: Edge) -> csr_array:
        return _tally(self.lexicon.edges(*kinds), (len(self.lexicon), len(self.lexicon)))

    def _build(self, lang: str, split: Splitter) -> Bundle:
        if lang == "en" and self.lexicon.is_small_addition():
            return self._laid_over(split)
        vocabulary: dict[str, int] = {}

        def numbered(texts: Iterator[tuple[int, str]]) -> np.ndarray:
            pairs = (
                (at, vocabulary.setdefault(w, len(vocabulary))) for at, text in texts for w in split(text)
            )
            return np.fromiter(pairs, np.dtype((np.int32, 2))).T

        with progress(f"Compiling the glosses of {lang!r}"):
            found = numbered(self._lemmas(lang)), numbered(self._definitions(lang))
            lemmas, definitions = (_tally(pairs, (len(self.lexicon), len(vocabulary))) for pairs in found)
            counts = lemmas + definitions
            if lang != "en":
                # Only forwards: the links that point at a sense would tell that it is its word's commonest.
                counts += self._links(Edge.DEFINITION) @ lemmas
        words = Index.pack("vocabulary", list(vocabulary))
        return Bundle(_packed(counts) | words | {"rarity": rarity(self._neighbourhoods @ counts)}, {})

    def _laid_over(self, split: Splitter) -> Bundle:
        """The default lexicon's English glosses, with the added words and concepts. Old words keep their rarity."""
        lexicon, default = self.lexicon, self.lexicon.default
        glosses, new = Glosses(default), dict[str, int]()
        old = glosses["en"]
        added = np.flatnonzero(
            lexicon.source_masks(slice(None)) & np.uint64((1 << len(default.sources)) - 1) == 0
        )
        english = (entry for entry in added.tolist() if lexicon.entry_lang(entry) == "en")
        texts = [(int(lexicon.entry_synset[entry]), lexicon.lemma(entry)) for entry in english]
        texts += [
            (at, f"{lexicon.definitions[at]} {lexicon.examples[at]}")
            for at in range(len(default), len(lexicon))
        ]

        def column(word: str) -> int:
            found = old.vocabulary.find(word)
            return found if found >= 0 else new.setdefault(word, len(old.rarity) + len(new))

        pairs = np.array(
            [(at, column(word)) for at, text in texts for word in split(text)], np.int32
        ).reshape(-1, 2)
        counts, shape = old.counts.copy(), (len(lexicon), len(old.rarity) + len(new))
        counts.resize(shape)
        more = _tally(pairs.T, shape)
        rarities = np.concatenate([old.rarity, rarity(more)[len(old.rarity) :]])
        words = Index.pack("vocabulary", list(new), glosses._stored("en", old.split).arrays)
        return Bundle(_packed(counts + more) | words | {"rarity": rarities}, {})

    def _lemmas(self, lang: str) -> Iterator[tuple[int, str]]:
        for word, key in self.lexicon.words(lang):
            for entry in self.lexicon.word_entries(word):
                yield int(self.lexicon.entry_synset[entry]), key

    def _definitions(self, lang: str) -> Iterator[tuple[int, str]]:
        if lang == "en":
            yield from enumerate(self.lexicon.definitions)
            yield from enumerate(self.lexicon.examples)
        for synset, definition in self.lexicon.native_definitions(lang):
            yield synset, _QUOTED.sub(" ", definition)


def _tally(pairs: Iterable[np.ndarray], shape: tuple[int, int]) -> csr_array:
    rows, columns = pairs
    return csr_array((np.ones(len(rows), np.int32), (rows, columns)), shape)


def _packed(matrix: csr_array) -> Arrays:
    matrix.sum_duplicates()
    return {name: getattr(matrix, name).astype(np.int32) for name in ("data", "indices", "indptr")}


def _unpacked(arrays: Mapping[str, np.ndarray], columns: int) -> csr_array:
    parts = arrays["data"], arrays["indices"], arrays["indptr"]
    return csr_array(parts, (len(arrays["indptr"]) - 1, columns))
