"""The edges that an added lexicon brings: those that it lists, and links from its definitions."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from itertools import chain

import numpy as np

from polyseme.lexicon import links
from polyseme.lexicon.grammar import grammar_of
from polyseme.lexicon.morphy import Exceptions, base_forms
from polyseme.lexicon.spelling import fold
from polyseme.lexicon.store import POS, Edge, Lexicon

_WORD = re.compile(r"[^\W\d_]{3,}")


def pair_codes(ends: np.ndarray) -> np.ndarray:
    """One number for each pair, whichever way round it is."""
    return np.minimum(*ends.T).astype(np.int64) << 31 | np.maximum(*ends.T)


def among_pointers(base: Lexicon, codes: np.ndarray) -> np.ndarray:
    """Which of these distinct pairs WordNet joins already."""
    pointers = np.column_stack(base.edges(Edge.POINTER, Edge.HYPERNYM, Edge.DOMAIN))
    return np.isin(codes, np.unique(pair_codes(pointers)), assume_unique=True)


def fresh_edges(base: Lexicon, ends: np.ndarray) -> np.ndarray:
    """Each pair that WordNet lacks, once in each direction as its own pointers are."""
    codes, first = np.unique(pair_codes(ends), return_index=True)
    ends = ends[first[~among_pointers(base, codes)]]
    return np.concatenate([ends, ends[:, ::-1]])


def definition_links(lexicon: Lexicon, definitions: Iterable[tuple[int, str, str]]) -> np.ndarray:
    """From each (synset, language, definition) to the commonest sense of each of the definition's words."""
    linker = cache(lambda lang: _english_linker(lexicon) if lang == "en" else _other_linker(lexicon, lang))
    pairs = ((synset, to) for synset, lang, text in definitions for to in linker(lang)(text) if to != synset)
    return np.fromiter(pairs, np.dtype((np.int32, 2)))


def _english_linker(lexicon: Lexicon) -> Callable[[str], list[int]]:
    def commonest(lemma: str, pos: str) -> tuple[int, int] | None:
        entries = lexicon.lookup(lemma, "en", pos)
        return (
            (int(lexicon.entry_count[entries].sum()), lexicon.entry_synset[entries[0]]) if entries else None
        )

    exceptions = lexicon.meta.get("exceptions") or {pos: {} for pos in POS}
    return links.definition_linker(
        commonest, exceptions, grammar_of("en").stopwords, _pairs(lexicon, exceptions)
    )


def _pairs(lexicon: Lexicon, exceptions: Exceptions) -> Callable[[str, str], bool]:
    """Whether two words may be a form of one English lemma. A million definitions have millions of pairs."""
    keys = chain((key for _, key in lexicon.words("en")), *exceptions.values())
    pairs = {key for key in keys if key.count(" ") == 1}

    @cache
    def endings(second: str) -> set[str]:
        return {f" {second}"}.union(*(base_forms(f" {second}", pos, exceptions) for pos in POS))

    return lambda first, second: not pairs.isdisjoint(map(first.__add__, endings(second)))


def _other_linker(lexicon: Lexicon, lang: str) -> Callable[[str], list[int]]:
    """Other languages' senses are in no order, so the synsets' counts in any language choose among them."""
    stopwords = grammar_of(lang).stopwords

    def times(synset: int) -> int:
        return int(lexicon.entry_count[lexicon.entries_of(synset)].sum())

    @cache
    def link(key: str) -> int:
        entries = lexicon.word_entries(-1 if key in stopwords else lexicon.find_word(lang, key))
        return max((int(lexicon.entry_synset[entry]) for entry in entries), key=times, default=-1)

    return lambda text: [to for to in dict.fromkeys(map(link, _WORD.findall(fold(text, lang)))) if to >= 0]
