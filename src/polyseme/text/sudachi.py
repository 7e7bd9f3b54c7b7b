"""Japanese words by Sudachi, the `ja` extra, whose short units are joined into the lexicon's words."""

import threading
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.util import find_spec
from typing import NamedTuple

from polyseme.lexicon.grammar import Grammar
from polyseme.lexicon.spelling import fold
from polyseme.lexicon.store import POS
from polyseme.text.forms import Form, Forms
from polyseme.text.mention import FUNCTION_WORD, NAME, NUMBER, UNKNOWN_WORD, Match, Reading

_OPEN = {
    "名詞": "n",
    "動詞": "v",
    "形容詞": "a",
    "形状詞": "a",
    "副詞": "r",
    "連体詞": "a",
    "接頭辞": "",
    "接尾辞": "n",
}
_LINKS = ("て", "で", "ば", "たり")
_CAUSATIVES = {f"{stem}す": plain for stem, plain in zip("かがたなばまらわ", "くぐつぬぶむるう", strict=True)}
"""Sudachi has the short causative, such as `待たす`, as a verb of its own."""
_MOST_UNITS = 4


class Unit(NamedTuple):
    surface: str
    lemma: str
    standard: str
    """The lemma in its standard spelling, which is often in kanji."""
    tags: tuple[str, ...]


@cache
def is_installed() -> bool:
    return bool(find_spec("sudachipy") and find_spec("sudachidict_small"))


class Analyser:
    def __init__(self, grammar: Grammar, forms: Forms) -> None:
        from sudachipy import Dictionary

        self._grammar, self._forms = grammar, forms
        self._dictionary, self._local = Dictionary(dict="small"), threading.local()
        self._readings = lru_cache(1 << 16)(self._look_up)
        self._form = lru_cache(1 << 16)(self._form_of)

    def __call__(self, run: str) -> Iterator[tuple[int, Form]]:
        """Each word's length and form. A verb or an adjective includes its endings."""
        if not hasattr(self._local, "tokenizer"):  # One serves one thread.
            self._local.tokenizer = self._dictionary.tokenizer()
        units = [
            Unit(unit.surface(), unit.dictionary_form(), unit.normalized_form(), unit.part_of_speech()[:3])
            for unit in self._local.tokenizer.tokenize(run)
        ]
        at = 0
        while at < len(units):
            end = self._longest(units, at)
            word, last = tuple(units[at:end]), units[end - 1].tags
            verbal = (
                last[0] == "名詞"
                and "サ変" in last[2]
                and end < len(units)
                and units[end].standard in ("為る", "出来る")
            )
            end += verbal
            if verbal or last[0] in ("動詞", "形容詞"):
                while end < len(units) and _is_ending(units[end]):
                    end += 1
            governed = at > 0 and units[at - 1].surface in _LINKS[:2] + ("は",) * (
                units[at - 2].surface == "で"
            )
            if size := sum(len(unit.surface) for unit in units[at:end]):
                yield size, self._form(word, verbal, governed and last[1] == "非自立可能")
            at = end

    def _longest(self, units: list[Unit], first: int) -> int:
        """Where the longest run of units ends that is one word of the lexicon."""
        for end in range(min(first + _MOST_UNITS, len(units)), first + 1, -1):
            run = units[first:end]
            written = "".join(unit.surface for unit in run)
            if written in self._grammar.function and run[0].tags[0] not in ("動詞", "助動詞"):
                return end
            if (
                all(unit.tags[0] in _OPEN for unit in run)
                and run[-1].standard != "為る"
                and self._readings(tuple(run), False)
            ):
                return end
        return first + 1

    def _look_up(self, units: tuple[Unit, ...], verbal: bool) -> tuple[Reading, ...]:
        known, last = self._forms.morphology.known, units[-1]
        front = "".join(unit.surface for unit in units[:-1])
        lemmas = [fold(front + lemma, "ja") for lemma in dict.fromkeys((last.lemma, last.standard))]
        if last.tags[0] == "動詞" and not known([(lemma, "v") for lemma in lemmas], Match.EXACT):
            lemmas += [lemma[:-2] + _CAUSATIVES[lemma[-2:]] for lemma in lemmas if lemma[-2:] in _CAUSATIVES]
        match = Match.EXACT if last.surface == last.lemma and not verbal else Match.INFLECTED
        if verbal:
            return known(
                [(lemma + ending, "v") for lemma in lemmas for ending in ("する", "")], match
            ) or known([(lemma, POS) for lemma in lemmas], match)
        # The wordnet files many adverbs and adjectives under what Sudachi calls a noun.
        allowed = {"v": "v", "n": "nar"}.get(_OPEN.get(last.tags[0], ""), "ar")
        return known([(lemma, allowed) for lemma in lemmas], match) or known(
            [(lemma, POS) for lemma in lemmas], match
        )

    def _form_of(self, units: tuple[Unit, ...], verbal: bool, auxiliary: bool) -> Form:
        last = units[-1]
        lemma = "".join(unit.surface for unit in units[:-1]) + last.lemma
        form = Form(key := fold(lemma, "ja"), lemma, keys=(key,))
        closed = not _OPEN.get(last.tags[0]) or last.tags[1] == "助動詞語幹" or key in self._grammar.function
        if auxiliary or closed or key in self._grammar.doubtful:
            form.reason = FUNCTION_WORD
        elif last.tags[1] == "数詞":
            form.reason = NUMBER
        elif last.tags[2] == "人名" and len(units) == 1:
            form.reason = NAME
        else:
            form.readings = self._readings(units, verbal)
            form.reason = "" if form.readings else NAME if last.tags[1] == "固有名詞" else UNKNOWN_WORD
            form.pos = "".join(pos for pos in POS if any(pos in reading.pos for reading in form.readings))
        return form


def _is_ending(unit: Unit) -> bool:
    if unit.tags[0] == "助動詞":
        return unit.lemma not in ("だ", "です", "らしい", "べし") or unit.standard == "た"
    return unit.tags[1] == "接続助詞" and unit.surface in _LINKS
