"""Finds a lemma's uses. Only the passages that may have it are tagged."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import groupby
from typing import NamedTuple

import numpy as np
import regex

from polyseme.document import Document, Passage
from polyseme.lexicon.grammar import grammar_of
from polyseme.lexicon.spelling import fold
from polyseme.tagger import Tagger
from polyseme.text.finder import Finder
from polyseme.text.mention import FUNCTION_WORD, NAME
from polyseme.text.splitting import LINE_END_HYPHEN, sentence_ends
from polyseme.word import Word

PIECE_CHARS = 2000
"""A longer passage is tagged in pieces of whole sentences."""
REACH = 80
"""Characters shown on each side."""
LEAST_MISFIT = 2.5
"""Log-odds from which a use fits no listed sense. The classifier was fitted with half of its uses so."""
_LONGEST_AFFIX = 8
_LETTERS = regex.compile(r"[\p{L}\p{M}\p{Nd}\u00ad]+")


class Place(NamedTuple):
    corpus: int
    """0, or 1 for the one that is compared."""
    file: str
    line: int
    """Where its document starts."""


class Use(NamedTuple):
    place: Place
    left: str
    word: Word
    right: str
    fits: bool
    """Whether a listed sense does."""
    state: np.ndarray | None
    """For one that fits none, what it is clustered by."""


class Filter:
    """Whether a text may hold a lemma. Each distinct run of characters is analysed once."""

    def __init__(self, tagger: Tagger, lemma: str, lang: str) -> None:
        self._finder, self._grammar = Finder(tagger.lexicon, lang), grammar_of(lang)
        self.key = fold(lemma, lang)
        parts = _LETTERS.findall(self.key)
        self._part = max(
            [part for part in parts if part not in self._grammar.function] or parts or [""], key=len
        )
        self._seen: set[str] = set()
        self._forms: set[str] = set()
        self._is_form = cache(self._analyse)

    def __call__(self, text: str) -> bool:
        if self._grammar.segmenter:
            words = (
                part
                for sentence in self._finder.find(text)
                for word in sentence
                for part in (word, *word.parts)
            )
            return any(self.key in self._finder.keys(text[word.start : word.end], word) for word in words)
        runs = set(text.split())
        if "\n" in text:
            runs.update(LINE_END_HYPHEN.sub("", text).split())
        if new := runs - self._seen:
            self._seen |= new
            self._forms.update(run for run in new if any(map(self._is_form, _LETTERS.findall(run))))
        return not self._forms.isdisjoint(runs)

    def _analyse(self, written: str) -> bool:
        keys, grammar = self._finder.keys(written), self._grammar
        # A separable or reflexive verb is written without its particle or pronoun.
        apart = (grammar.verb_last or grammar.reflexives) and any(
            len(key) > 2 and key[:-1] in self._part and len(self._part) - len(key) <= _LONGEST_AFFIX
            for key in keys
        )
        return bool(self._part in keys or self.key in keys or apart)


class Search:
    def __init__(self, tagger: Tagger, lemma: str) -> None:
        self._tagger = tagger.with_top(None)
        self._filter = cache(lambda lang: Filter(tagger, lemma, tagger.lexicon.language(lang)))

    def __call__(self, passages: Iterable[tuple[Place, Passage]]) -> Iterator[Use]:
        """Each passage has its `lang`."""
        places: deque[Place] = deque()

        def wanted() -> Iterator[Passage]:
            for place, passage in passages:
                if (has_it := self._filter(passage.lang))(passage.text):
                    for piece in _pieces(passage):
                        if piece.text is passage.text or has_it(piece.text):
                            places.append(place)
                            yield piece

        for document in self._tagger.tag_many(wanted()):
            yield from self._uses(places.popleft(), document)

    def _uses(self, place: Place, document: Document) -> Iterator[Use]:
        key, lang, text = (
            self._filter(document.lang).key,
            self._tagger.lexicon.language(str(document.lang)),
            document.text,
        )
        words = [word for word in document.words if fold(word.lemma, lang) == key]
        context = self._tagger.pipeline.recipe.context
        encoded = context.read_words(document, words) if context and words else None
        for at, word in enumerate(words):
            fits = bool(word.sense) or word.source in (NAME, FUNCTION_WORD)
            if encoded and word.sense:
                fits = self._misfit(word, lang, encoded.embeddings[at], encoded.states[at]) < LEAST_MISFIT
            state = encoded.states[at] if encoded and not fits else None
            left, right = text[max(word.start - REACH, 0) : word.start], text[word.end : word.end + REACH]
            yield Use(place, left, word._replace(candidates=word.candidates[:10]), right, fits, state)

    def _misfit(self, word: Word, lang: str, embedding: np.ndarray, state: np.ndarray) -> float:
        lexicon, taught = self._tagger.lexicon, self._tagger.pipeline.recipe.taught
        assert taught
        fits = self._tagger.sense_vectors(each.sense for each in word.candidates) @ embedding[:-1].astype(
            np.float32
        )
        return taught.misfit(lang, state, np.array(lexicon.lookup(word.lemma, lang), np.int64), fits)


def _pieces(passage: Passage) -> Iterator[Passage]:
    text = passage.text
    if len(text) <= PIECE_CHARS or passage.sentences:
        yield replace(passage, targets=None)
        return
    start = 0
    for _, ends in groupby(sentence_ends(text, str(passage.lang)), lambda end: end // PIECE_CHARS):
        *_, end = ends
        yield Passage(text[start:end], passage.id, passage.lang)
        start = end
