"""Finding the words of a text, each with the words of the lexicon that it may be."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TypeVar

import regex

from polyseme.document import Token
from polyseme.lexicon.grammar import grammar_of
from polyseme.lexicon.spelling import fold
from polyseme.lexicon.store import POS, Lexicon
from polyseme.text.clitics import Clitics
from polyseme.text.forms import Form, Forms, Item
from polyseme.text.mention import FUNCTION_WORD, NAME, NUMBER, UNKNOWN_WORD, URL, Match, Mention, Reading
from polyseme.text.morphology import restricted
from polyseme.text.multiwords import Multiwords
from polyseme.text.splitting import (
    LINE_END_HYPHEN,
    LONGEST_SENTENCE,
    LONGEST_WORD,
    UNSPACED,
    sentence_ends,
    word_pattern,
)
from polyseme.text.tables import Tables, without_accents
from polyseme.text.token_filter import TokenFilter
from polyseme.text.unspaced import Segmenter

T = TypeVar("T")

_UNSPACED = regex.compile(UNSPACED)
_OPEN = {"NOUN": "n", "PROPN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
_CLOSED = frozenset(["ADP", "AUX", "CCONJ", "CONJ", "DET", "INTJ", "PART", "PRON", "PRT", "SCONJ"])
_DECISIVE = _CLOSED | {"NUM", *_OPEN} - {"PROPN"}
_NO_WORD = frozenset([".", "PUNCT", "SPACE"])


class Finder:
    """For one language, given as the lexicon's code. Threads can share it."""

    def __init__(self, lexicon: Lexicon, lang: str) -> None:
        self.lang = lang
        self._lexicon = lexicon
        self._grammar = grammar = grammar_of(lang)
        self._tables = tables = Tables(lexicon, grammar)
        self._pattern = word_pattern(grammar)
        self._forms = Forms(lexicon, grammar, tables)
        self._segmenter = Segmenter(grammar, tables, self._forms) if grammar.segmenter else None
        self._token_filter = TokenFilter(lexicon, grammar, self._forms.lemmatise)
        self._multiwords = Multiwords(lexicon, grammar, tables, self._forms)
        self._clitics = Clitics(lexicon, grammar, self._forms)
        self._lemma_readings = lru_cache(1 << 16)(self._look_up_lemma)

    def find(self, text: str) -> list[list[Mention]]:
        """The words of each sentence, without punctuation."""
        return [
            self._joined(text, items, self._token_filter.mentions(text, items))
            for sentence in self._sentences(text)
            for items in _capped(sentence)
        ]

    def find_in_tokens(
        self, text: str, sentences: tuple[tuple[Token, ...], ...], multiwords: bool
    ) -> list[list[Mention]]:
        """The same for text that is already split. A token's lemma and part of speech are respected."""
        found = []
        for sentence in sentences:
            for tokens in _capped([token for token in sentence if _is_word(text, token)]):
                if not multiwords and all(token.lemma and token.pos in _DECISIVE for token in tokens):
                    # The written forms, which take most of the time, have nothing to add.
                    found.append([self._as_tagged(text, token) for token in tokens])
                    continue
                items = [(token.start, token.end, self._token_form(text, token)) for token in tokens]
                words = self._token_filter.mentions(text, items)
                words = [self._as_given(text, *pair) for pair in zip(tokens, words, strict=True)]
                if multiwords:
                    words = [w for word in self._joined(text, items, words) for w in _fitting(word)]
                    words.sort(key=lambda word: word.start)
                found.append(words)
        return found

    def mention(self, text: str, start: int, end: int, lemma: str | None, pos: str | None) -> Mention:
        """A span that the caller asks for, which is therefore presumed neither a function word nor a name."""
        pos = None if pos == "X" else pos
        allowed = "v" if pos == "AUX" else _OPEN.get(pos or "", POS)
        written = text[start:end]
        readings = self._of_lemma(lemma, allowed) if lemma else ()
        readings = readings or restricted(self._of_span(written), allowed)
        if lemma and not readings:
            readings = restricted(self._of_span(lemma), allowed)
        if not readings:
            reason = self._forms.of(written).reason if written else ""
            reason = reason if reason in (URL, NUMBER) else UNKNOWN_WORD
            return Mention(start, end, lemma or written, reason=reason, pos=pos)
        return Mention(start, end, lemma or self._forms.lemma(readings[0]), readings, pos=pos)

    def keys(self, written: str, mention: Mention | None = None) -> set[str]:
        """The folded lemmas that a written word may have, whether or not the lexicon has them."""
        form = self._forms.of(written)
        readings = (mention or form).readings
        lemmas = ((mention or form).lemma, *(reading.lemma for reading in readings if reading.lemma))
        listed = (self._lexicon.word_key(reading.word) for reading in readings if reading.match != Match.HEAD)
        return {*form.keys, *listed, *(fold(lemma, self.lang) for lemma in lemmas)}

    def is_real_word(self, written: str) -> bool:
        """For a word that the lexicon lacks: whether the language's dictionary of forms has it."""
        return self._tables.is_other_word(fold(written, self.lang)) or written in self._forms.lemmatise

    def _joined(self, text: str, items: list[Item], words: list[Mention]) -> list[Mention]:
        words = self._clitics.before_hyphens(text, items, words)
        return self._clitics.with_reflexives(text, items, self._multiwords.join(text, items, words))

    def _sentences(self, text: str) -> Iterator[list[Item]]:
        ends = sentence_ends(text, self.lang)
        end = 0
        sentence: list[Item] = []
        for item in self._items(text):
            if item[0] >= end:
                end = next(each for each in ends if each > item[0])
                # A full stop after `Mr` ends nothing.
                if not (sentence and self._is_abbreviated_title(text, sentence[-1], item)):
                    yield sentence
                    sentence = []
            sentence.append(item)
        yield sentence

    def _is_abbreviated_title(self, text: str, last: Item, following: Item) -> bool:
        key = last[2].key
        return len(key) <= 3 and key in self._grammar.titles and text[last[1] : following[0]] == ". "

    def _items(self, text: str) -> Iterator[Item]:
        form, hyphenated = self._forms.of, bool(LINE_END_HYPHEN.search(text))
        matches = self._pattern.finditer(text)
        for match in matches:
            if match.lastgroup == "markup":
                continue
            start, end = match.span()
            if self._segmenter and _UNSPACED.match(match[0]):
                yield from self._segmenter.items(match[0], start)
                continue
            if hyphenated and self._continuation(text, match):
                end = next(matches).end()
            yield start, end, form(text[start:end])

    def _continuation(self, text: str, first: regex.Match[str]) -> bool:
        """Whether a hyphen at the end of the line parts one word, as in `ten-ant`, and not two, as in `well-known`."""
        gap = LINE_END_HYPHEN.match(text, first.end() - first[0].endswith("\u00ad"))
        second = (
            gap and first[0][-1:].replace("\u00ad", "a").isalpha() and self._pattern.match(text, gap.end())
        )
        if not second or not second[0][0].isalpha() or second[0][0].isupper() != first[0][-2:].isupper():
            return False

        def is_word(written: str) -> bool:
            form = self._forms.of(written)
            listed = form.reason == FUNCTION_WORD or any(each.match < Match.LOOSE for each in form.readings)
            return listed or self.is_real_word(written)

        if self._lexicon.find_word(self.lang, fold(f"{first[0]}-{second[0]}", self.lang)) >= 0:
            return False
        return is_word(first[0] + second[0]) or not (is_word(first[0]) and is_word(second[0]))

    def _whole(self, written: str) -> Form:
        """A token as one word, though `find` might have made several of it."""
        form = self._forms.of(written)
        if form.readings or form.reason != UNKNOWN_WORD or len(written) > LONGEST_WORD:
            return form
        words = [word for sentence in self.find(written) for word in sentence]
        content = [word for word in words if word.reason != FUNCTION_WORD]
        if not content:
            return replace(form, reason=FUNCTION_WORD, plain=True) if words else form
        readings = content[-1].readings
        if len(content) > 1:
            lemma = written[: content[-1].start] + content[-1].lemma
            readings = tuple(reading._replace(match=Match.HEAD, lemma=lemma) for reading in readings)
        if not readings:
            return form
        return replace(form, lemma=self._forms.lemma(readings[0]), readings=readings, reason="", proper=True)

    def _token_form(self, text: str, token: Token) -> Form:
        form = self._whole(text[token.start : token.end])
        if not token.lemma or (key := fold(token.lemma, self.lang)) in form.keys:
            return form
        return replace(form, keys=(*form.keys, key), followers=form.followers | self._forms.followers(key))

    def _as_tagged(self, text: str, token: Token) -> Mention:
        """For a token with a lemma and one of the `_DECISIVE` tags."""
        start, end, lemma, pos = token
        if pos in _OPEN:
            readings = self._of_lemma(str(lemma), _OPEN[pos])
            return Mention(start, end, str(lemma), readings, "" if readings else UNKNOWN_WORD, (), (), pos)
        return Mention(start, end, str(lemma), reason=NUMBER if pos == "NUM" else FUNCTION_WORD, pos=pos)

    def _as_given(self, text: str, token: Token, word: Mention) -> Mention:
        start, end, lemma, pos = token
        if pos in _CLOSED or pos == "NUM":
            return self._as_tagged(text, token._replace(lemma=lemma or word.lemma))
        if word.reason == URL:
            return word._replace(pos=None if pos == "X" else pos)
        if pos in _OPEN:
            given = self.mention(text, start, end, lemma, pos)
            if pos == "PROPN" and (word.reason == NAME or not self._forms.is_proper(given.readings)):
                return given._replace(reason=NAME)
            return given
        word = word._replace(pos=None if pos == "X" else pos)
        if not lemma:
            return word
        if word.reason == FUNCTION_WORD and not word.readings:
            return word._replace(lemma=lemma)
        readings = self._of_lemma(lemma, POS) or word.readings
        reason = "" if readings and word.reason == UNKNOWN_WORD else word.reason
        return word._replace(lemma=lemma, readings=readings, reason=reason)

    def _of_lemma(self, lemma: str, allowed: str) -> tuple[Reading, ...]:
        return self._lemma_readings(lemma, allowed) if len(lemma) <= LONGEST_WORD else ()

    def _look_up_lemma(self, lemma: str, allowed: str) -> tuple[Reading, ...]:
        key = fold(lemma, self.lang)
        spaced = key.replace("-", " ")
        closed = spaced.replace(" ", "")
        for each in (
            key,
            spaced,
            key.replace(" ", "-"),
            closed,
            key + ".",
            key.rstrip("."),
            without_accents(key),
        ):
            if readings := self._forms.morphology.known([(each, allowed)], Match.EXACT):
                return readings
        return ()

    def _of_span(self, written: str) -> tuple[Reading, ...]:
        if not written or len(written) > LONGEST_WORD:
            return ()
        morphology = self._forms.morphology
        key = fold(written, self.lang)
        readings = morphology.regular(key, morphology.lemmas(key))
        return readings or self._whole(written.replace("_", " ")).readings


def _capped(words: list[T]) -> Iterator[list[T]]:
    return (words[start : start + LONGEST_SENTENCE] for start in range(0, len(words), LONGEST_SENTENCE))


def _is_word(text: str, token: Token) -> bool:
    if token.pos in _OPEN and token.lemma:
        return token.end > token.start
    return token.pos not in _NO_WORD and any(map(str.isalnum, text[token.start : token.end]))


def _fitting(word: Mention) -> Sequence[Mention]:
    """A multiword, or its parts where the caller's tags rule it out: a verb needs a verb, a noun a noun."""
    tags = {part.pos for part in word.parts}
    if not tags or None in tags or not word.readings:
        return [word]
    allowed = "ar" + "v" * (word.parts[0].pos in ("VERB", "PRON")) + "n" * bool(tags & {"NOUN", "PROPN"})
    readings = restricted(word.readings, allowed)
    return [word._replace(readings=readings)] if readings else word.parts
