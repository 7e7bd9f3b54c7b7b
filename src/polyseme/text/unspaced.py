"""Cutting a run of Chinese, Japanese or Thai letters into the lexicon's words."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import accumulate, pairwise

import regex

from polyseme.lexicon.grammar import Grammar
from polyseme.lexicon.spelling import fold
from polyseme.text import japanese, sudachi
from polyseme.text.forms import Form, Forms, Item
from polyseme.text.mention import FUNCTION_WORD
from polyseme.text.splitting import FURIGANA
from polyseme.text.tables import Tables

_NOTHING, _BEGINNING, _WORD = range(3)
_LONGEST = 24
_UNIT = regex.compile(r"[\p{Katakana}ーｰﾞﾟ]++|\X")
_HIRAGANA = regex.compile(r"\p{Hiragana}+")

# Costs of a step through the lattice. Short words in kana are so many that most matches are accidents.
_FUNCTION, _CONTENT, _SHORT_KANA, _UNKNOWN = 8, 10, 19, 25


class Segmenter:
    def __init__(self, grammar: Grammar, tables: Tables, forms: Forms) -> None:
        self._grammar, self._tables, self._forms = grammar, tables, forms
        self._state_of_key = lru_cache(1 << 17)(self._look_up)
        self._state = lru_cache(1 << 16)(lambda written: self._look_up(self._key(written)))
        self._pieces = lru_cache(1 << 14)(self._divide)
        analysed = grammar.inflection == "japanese" and sudachi.is_installed()
        self._analyser = sudachi.Analyser(grammar, forms) if analysed else None
        self._cost = lru_cache(1 << 15)(self._cost_of)

    def items(self, run: str, offset: int) -> Iterator[Item]:
        # Readings in brackets stay inside their word's span, but are no part of its spelling.
        readings = [match.span() for match in FURIGANA.finditer(run)]
        places = (
            [at for at in range(len(run) + 1) if not any(a <= at < b for a, b in readings)]
            if readings
            else None
        )
        start = 0
        for size, form in self._forms_of(FURIGANA.sub("", run) if readings else run):
            end = start + size
            yield (
                (offset + places[start], offset + places[end], form)
                if places
                else (offset + start, offset + end, form)
            )
            start = end

    def _forms_of(self, run: str) -> Iterator[tuple[int, Form]]:
        """Each word's length and form."""
        if self._analyser:
            return self._analyser(run)
        # Most runs are spelled as the lexicon files them, and then so are their many parts.
        state = self._state_of_key if self._key(run) == run else self._state
        cut = self._by_lattice if self._grammar.segmenter == "lattice" else self._by_icu
        return ((len(word), self._forms.of(word)) for word in cut(run, state))

    def _key(self, written: str) -> str:
        return self._forms.morphology.standard(fold(written, self._grammar.lang))

    def _look_up(self, key: str) -> int:
        marks = self._tables.beginnings[key]
        return _NOTHING if not marks else _WORD if marks[0] else _BEGINNING

    def _by_icu(self, run: str, state: Callable[[str], int]) -> Iterator[str]:
        """ICU's segments, joined or divided where its dictionary and the lexicon disagree."""
        from icu4py.breakers import WordBreaker

        # Its own offsets count UTF-16 units, so only the segments' lengths are used.
        segments = list(WordBreaker(run, self._grammar.lang))
        index = 0
        while index < len(segments):
            word = joined = segments[index]
            index += 1
            for last in range(index, min(index + _LONGEST, len(segments))):
                if not (found := state(joined := joined + segments[last])):
                    break
                if found == _WORD:
                    word, index = joined, last + 1
            if state(word) == _WORD or len(word) > _LONGEST:
                yield word
            else:
                yield from self._pieces(word)

    def _divide(self, word: str) -> tuple[str, ...]:
        """Two known words that make up an unknown one. Two single characters seldom keep their meanings."""
        for cut in reversed(list(accumulate(map(len, _UNIT.findall(word))))[:-1]):
            halves = word[:cut], word[cut:]
            if all(self._state(half) == _WORD for half in halves) and (
                len(word) > 2 or self._is_phrase(*map(self._forms.of, halves))
            ):
                return halves
        return (word,)

    @staticmethod
    def _is_phrase(first: Form, second: Form) -> bool:
        return FUNCTION_WORD in (first.reason, second.reason) or ("v" in first.pos and "n" in second.pos)

    def _cost_of(self, word: str) -> tuple[int, str]:
        """A known word's cost, and whether it is a "stem" or a "noun" that can become a verb."""
        key = fold(word, "ja")
        if key in self._grammar.function:
            return _FUNCTION, "stem" if key in self._tables.lemmas and len(key) > 1 else ""
        kind = "stem" if key in self._tables.lemmas else "noun" if len(key) > 1 else ""
        if len(key) <= 2 and _HIRAGANA.fullmatch(key) and self._forms.of(word).reason != FUNCTION_WORD:
            return _SHORT_KANA, kind
        return _CONTENT, kind

    def _by_lattice(self, run: str, state: Callable[[str], int]) -> list[str]:
        """The cheapest way to cover the run with words, inflected words and unknown characters."""
        size = len(run)
        edges = [0, *accumulate(map(len, _UNIT.findall(run)))]
        best: list[tuple[int, int, bool] | None] = [None] * (size + 1)
        best[0] = (0, 0, False)
        for start, unit_end in pairwise(edges):
            if (reached := best[start]) is None:
                continue
            steps = [(unit_end, _UNKNOWN)]
            end = unit_end
            while end <= size and end - start <= _LONGEST and (found := state(word := run[start:end])):
                if found == _WORD:
                    cost, kind = self._cost(word)
                    steps.append((end, cost))
                    inflected = japanese.end_of_inflection(run, end, kind == "stem") if kind else end
                    if inflected > end and self._forms.of(run[start:inflected]).readings:
                        steps.append((inflected, cost if len(word) > 1 else cost + 1))
                end += 1
            for end, cost in steps:
                total, rival = reached[0] + cost, best[end]
                if rival is None or total < rival[0]:
                    best[end] = (total, start, cost == _UNKNOWN)
        cuts, was_unknown = [size], False
        while cuts[-1] and (step := best[cuts[-1]]):
            # Unknown characters in a row are one unknown word.
            _, start, unknown = step
            if unknown and was_unknown:
                cuts.pop()
            cuts.append(start)
            was_unknown = unknown
        return [run[start:end] for end, start in pairwise(cuts)][::-1]
