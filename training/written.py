"""Our dictionary with some sentences held out, and those sentences as labelled texts.

Words are parted by a hash. A tenth are the dev set for rarer meanings, on which nothing is fitted.
"""

from collections.abc import Iterator
from typing import NamedTuple

import xxhash

from polyseme import Passage, Target
from polyseme.data.dictionary import Dictionary, MeaningRow, ModernSense, SenseRow, unbracketed
from polyseme.lexicon.store import Lexicon
from polyseme.lexicon.written import GRADE_SHARES

DEV, FITTED, WHOLE = "dev", "fitted", "whole"
"""The words of the first two lose a sentence of each sense."""
ENGLISH = (DEV, *[FITTED] * 2, *[WHOLE] * 7)
FOREIGN = (DEV, *[FITTED] * 5, *[WHOLE] * 4)


class Sentence(NamedTuple):
    passage: Passage
    """Its one target is the bracketed word."""
    lemma: str
    synsets: set[int]
    share: float
    """Of the word's uses that have its sense, in percent."""


def part_of(lang: str, word: str) -> str:
    parts = ENGLISH if lang == "en" else FOREIGN
    return parts[xxhash.xxh3_64_intdigest(word.lower().encode()) % len(parts)]


def _kept(lang: str, word: str, sentences: tuple[str, ...]) -> tuple[str, ...]:
    return sentences[:-1] if len(sentences) > 2 and part_of(lang, word) != WHOLE else sentences


class HeldOut(Dictionary):
    def senses(self) -> list[SenseRow]:
        return [row._replace(sentences=_kept("en", row.word, row.sentences)) for row in super().senses()]

    def modern(self) -> list[ModernSense]:
        return [row._replace(sentences=_kept("en", row.words[0], row.sentences)) for row in super().modern()]

    def examples(self, lang: str) -> list[MeaningRow]:
        return [row._replace(values=_kept(lang, row.lemma, row.values)) for row in super().examples(lang)]


def languages() -> list[str]:
    """Those other than English that have sentences."""
    return [lang for lang in Dictionary().languages() if Dictionary().examples(lang)]


def sentences(lexicon: Lexicon, lang: str, part: str) -> Iterator[Sentence]:
    """The held-out sentences of one part of the words."""
    for lemma, ids, share, own in _rows(lang):
        if part_of(lang, lemma) == part and len(own) > 2 and ids:
            text, spans = unbracketed(own[-1])
            synsets = {lexicon.synset_ids.find(id) for id in ids}
            yield Sentence(Passage(text, None, lang, (Target(*spans[0]),)), lemma, synsets, share)


def _rows(lang: str) -> Iterator[tuple[str, tuple[str, ...], float, tuple[str, ...]]]:
    dictionary = Dictionary()
    if lang == "en":
        yield from (
            (row.word, (row.synset,), GRADE_SHARES[row.grade], row.sentences) for row in dictionary.senses()
        )
        yield from (
            (row.words[0], (row.id,), GRADE_SHARES[row.grade], row.sentences) for row in dictionary.modern()
        )
        return
    synsets = {row[:3]: row.values for row in dictionary.synsets(lang)}
    shares = {(*e[:2], m.english): m.share for e in dictionary.entries(lang) for m in e.meanings}
    for row in dictionary.examples(lang):
        yield row.lemma, synsets.get(row[:3], ()), shares[row[:3]], row.values
