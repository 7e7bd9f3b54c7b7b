"""Collects concepts, entries and edges, and lays them out as a store, on top of an existing one or of none."""

from array import array
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from polyseme.errors import OptionError
from polyseme.lexicon.spelling import fold
from polyseme.lexicon.store import FORMAT, POS, Edge, Lexicon, Source
from polyseme.storage.bundle import Bundle
from polyseme.storage.columns import Arrays, Index, Strings, distinct, group

MAX_SOURCES = 64
"""An entry's sources are the bits of one integer."""

_COLUMNS = {
    "synset_pos": "B", "synset_supersense": "I", "word_lang": "H",
    "entry_word": "i", "entry_synset": "i", "entry_count": "i", "entry_spelling": "i", "entry_sensekey": "i",
    "entry_share": "f", "entry_examples": "i", "entry_english": "i", "entry_meaning": "i",
    "native_lang": "H", "native_synset": "i",
    "edge_from": "i", "edge_to": "i", "edge_kind": "B",
}  # fmt: skip
_TEXTS = ("definitions", "examples", "spellings", "sensekeys", "native_definitions", "written_examples")


class Written(NamedTuple):
    """What our own dictionary says of an entry."""

    share: float = 0.0
    """Of the word's uses, in percent."""
    sentences: Sequence[str] = ()
    english: Sequence[str] = ()
    """Its English translations, the usual one first."""
    meaning: int = -1
    """The synset that stands for its dictionary-level meaning."""


_UNWRITTEN = Written()


class Builder:
    def __init__(self, base: Lexicon | None = None) -> None:
        self._base = base
        self._old = base.arrays if base else {}
        self._columns: dict[str, array[Any]] = {name: array(code) for name, code in _COLUMNS.items()}
        self._texts: dict[str, list[str]] = {name: [] for name in _TEXTS}
        self._first_text = {name: len(Strings(self._old, name)) if base else 0 for name in _TEXTS}
        self._masks = array("Q")
        self._synsets: dict[str, int] = {}
        self._words: dict[str, int] = {}
        self._english: set[tuple[int, int]] = set()
        self._first_word = len(base.word_lang) if base else 0
        self._languages = _numbered(base.languages if base else ())
        self._supersenses = _numbered(base.supersenses if base else ("",))
        self._sources = list(base.sources) if base else []

    def add_source(self, source: Source) -> int:
        if len(self._sources) == MAX_SOURCES:
            raise OptionError(f"A lexicon holds at most {MAX_SOURCES} sources. Name fewer lexicons at once.")
        self._sources.append(source)
        return len(self._sources) - 1

    def find_synset(self, synset_id: str) -> int:
        return self._synsets.get(synset_id, self._base.synset_ids.find(synset_id) if self._base else -1)

    def add_synset(
        self, synset_id: str, pos: str, supersense: str, definition: str, examples: str = ""
    ) -> int:
        synset = self._synsets[synset_id] = len(self._base or ()) + len(self._synsets)
        self._columns["synset_pos"].append(POS.index(pos))
        self._columns["synset_supersense"].append(_number(self._supersenses, supersense))
        self._texts["definitions"].append(definition)
        self._texts["examples"].append(examples)
        return synset

    def add_entry(
        self,
        lang: str,
        lemma: str,
        synset: int,
        source: int | None,
        count: int = 0,
        sensekey: str = "",
        written: Written = _UNWRITTEN,
    ) -> None:
        """Of a word's senses, those added first rank first. A repeated entry adds its source and count."""
        key = fold(lemma, lang)
        if not key:
            return
        word = self._words.get(f"{lang} {key}", -1)
        if word < 0 and self._base:
            word = self._base.find_word(lang, key)
        columns = self._columns
        if word < 0:
            word = self._words[f"{lang} {key}"] = self._first_word + len(self._words)
            columns["word_lang"].append(_number(self._languages, lang))
        columns["entry_word"].append(word)
        columns["entry_synset"].append(synset)
        columns["entry_count"].append(count)
        columns["entry_spelling"].append(self._add_text("spellings", lemma) if lemma != key else -1)
        columns["entry_sensekey"].append(self._add_text("sensekeys", sensekey) if sensekey else -1)
        share, sentences, english, meaning = written
        columns["entry_meaning"].append(meaning)
        columns["entry_share"].append(share)
        columns["entry_examples"].append(
            self._add_text("written_examples", "\n".join(sentences)) if sentences else -1
        )
        columns["entry_english"].append(self._usual(english, synset) if english else -1)
        if lang == "en":
            self._english.add((word, synset))
        self._masks.append(0 if source is None else 1 << source)

    def add_written(self, lang: str, lemma: str, synset: int, written: Written) -> None:
        """For an entry that another source lists."""
        self.add_entry(lang, lemma, synset, None, written=written)

    def _usual(self, english: Sequence[str], synset: int) -> int:
        """The first of these English words that has the synset, or -1."""
        words = (self._words.get(f"en {fold(word, 'en')}", -1) for word in english)
        return next((word for word in words if (word, synset) in self._english), -1)

    def add_definition(self, lang: str, synset: int, text: str) -> None:
        self._columns["native_lang"].append(_number(self._languages, lang))
        self._columns["native_synset"].append(synset)
        self._texts["native_definitions"].append(text)

    def add_edges(self, kind: Edge, pairs: np.ndarray | Sequence[tuple[int, int]]) -> None:
        ends = np.asarray(pairs, np.int32).reshape(-1, 2)
        ends = ends[ends[:, 0] != ends[:, 1]]
        self._columns["edge_from"].frombytes(ends[:, 0].tobytes())
        self._columns["edge_to"].frombytes(ends[:, 1].tobytes())
        self._columns["edge_kind"].frombytes(bytes([kind]) * len(ends))

    def finish(self) -> Bundle:
        old = self._old
        arrays = dict(old)
        for name, column in self._columns.items():
            arrays[name] = np.concatenate([old[name], column]) if old else np.asarray(column)
        for name, texts in self._texts.items():
            arrays |= Strings.pack(name, texts, old)
        arrays |= Index.pack("synset_ids", list(self._synsets), old)
        arrays |= Index.pack("words", list(self._words), old)
        masks = np.asarray(self._masks)
        if self._base:
            masks = np.concatenate([self._base.source_masks(slice(None)), masks])
        arrays |= _merged_entries(arrays, masks)
        meta = {"wordnet_size": len(self._synsets)} | dict(self._base.meta if self._base else {})
        return Bundle(
            arrays,
            meta
            | {
                "format": FORMAT,
                "languages": list(self._languages),
                "supersenses": list(self._supersenses),
                "sources": self._sources,
                "coverage": _coverage(arrays, list(self._languages)),
            },
        )

    def _add_text(self, name: str, text: str) -> int:
        texts = self._texts[name]
        texts.append(text)
        return self._first_text[name] + len(texts) - 1


def with_edges(store: Bundle, kind: Edge, ends: np.ndarray) -> Bundle:
    """For edges that are worked out from a finished store."""
    more = {"edge_from": ends[:, 0], "edge_to": ends[:, 1], "edge_kind": np.full(len(ends), kind, np.uint8)}
    joined = {name: np.concatenate([store.arrays[name], column]) for name, column in more.items()}
    return Bundle({**store.arrays, **joined}, store.meta)


def _numbered(names: Sequence[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(names)}


def _number(numbers: dict[str, int], name: str) -> int:
    return numbers.setdefault(name, len(numbers))


def _merged_entries(arrays: Arrays, masks: np.ndarray) -> Arrays:
    """One entry for each word and synset, grouped by word, with the index from synsets to entries."""
    synsets, words = len(arrays["synset_pos"]), len(arrays["word_lang"])
    pairs = arrays["entry_word"].astype(np.int64) * synsets + arrays["entry_synset"]
    _, first, merged = np.unique(pairs, return_index=True, return_inverse=True)
    all_masks = np.zeros(len(first), np.uint64)
    np.bitwise_or.at(all_masks, merged, masks)
    counts = np.minimum(np.bincount(merged, arrays["entry_count"], len(first)), np.iinfo(np.int32).max)

    order = np.lexsort((first, arrays["entry_word"][first]))
    kept = first[order]
    result = {
        name: column[kept]
        for name, column in arrays.items()
        if name.startswith("entry_") and name in _COLUMNS
    }
    result["entry_share"] = np.bincount(merged, arrays["entry_share"], len(first))[order].astype(np.float32)
    for name in ("entry_examples", "entry_english", "entry_meaning"):
        rows = np.flatnonzero(arrays[name] >= 0)[::-1]
        firsts = np.full(len(first), -1, np.int32)
        firsts[merged[rows]] = arrays[name][rows]
        result[name] = firsts[order]
    result["entry_count"] = counts[order].astype(np.int32)
    result["source_sets"], sets = np.unique(all_masks[order], return_inverse=True)
    result["entry_sources"] = sets.astype(np.min_scalar_type(len(result["source_sets"])))
    result["word_starts"] = group(result["entry_word"], words)[0].astype(np.int32)
    result["synset_starts"], result["synset_entries"] = group(result["entry_synset"], synsets)
    if "synset_head" in arrays:  # The merge renumbers entries.
        renumbered = np.argsort(order)[merged]
        heads = arrays["synset_head"]
        added = synsets - len(heads)
        result["synset_head"] = np.pad(renumbered[heads], (0, added), constant_values=-1).astype(np.int32)
        result["synset_satellite"] = np.pad(arrays["synset_satellite"], (0, added))
    return result


def _coverage(arrays: Arrays, languages: list[str]) -> dict[str, tuple[int, int]]:
    entry_lang = arrays["word_lang"][arrays["entry_word"]]
    covered = distinct(arrays["entry_synset"].astype(np.int64) * len(languages) + entry_lang)
    synsets = np.bincount(covered % len(languages), minlength=len(languages)).tolist()
    words = np.bincount(arrays["word_lang"], minlength=len(languages)).tolist()
    return dict(zip(languages, zip(synsets, words, strict=True), strict=True))
