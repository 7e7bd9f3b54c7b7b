"""What the pronouns around a verb say about its lemma."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache

from polyseme.lexicon.grammar import Grammar
from polyseme.lexicon.store import Lexicon
from polyseme.text.forms import Forms, Item
from polyseme.text.mention import FUNCTION_WORD, UNKNOWN_WORD, Match, Mention, Reading
from polyseme.text.morphology import restricted
from polyseme.text.token_filter import HYPHENS

_CLAUSE_REACH = 12
_PROCLITIC_REACH = 4


class Clitics:
    def __init__(self, lexicon: Lexicon, grammar: Grammar, forms: Forms) -> None:
        self._lexicon, self._grammar, self._forms = lexicon, grammar, forms
        self._with_reflexive = lru_cache(1 << 14)(self._reflexive_readings)

    def before_hyphens(self, text: str, items: Sequence[Item], words: list[Mention]) -> list[Mention]:
        """Portuguese `di-lo` and `dir-lhe-ei` are forms of `dizer`. `words` has a mention for each item."""
        grammar = self._grammar
        if not grammar.hyphen_clitics:
            return words

        def attached(index: int) -> bool:
            return index < len(items) and text[items[index - 1][1] : items[index][0]] in HYPHENS

        words = list(words)
        for index in range(1, len(items)):
            host = items[index - 1][2]
            if items[index][2].key not in grammar.hyphen_clitics or not attached(index) or host.auxiliary:
                continue
            ending = attached(index + 1) and items[index + 1][2].key in grammar.after_clitics
            if attached(index + 1) and not ending and items[index + 1][2].key not in grammar.hyphen_clitics:
                continue  # A compound such as `dia-a-dia`.
            if readings := self._forms.morphology.before_clitic(host.key):
                words[index - 1] = Mention(*items[index - 1][:2], self._forms.lemma(readings[0]), readings)
            if ending:
                words[index + 1] = Mention(
                    *items[index + 1][:2], items[index + 1][2].key, reason=FUNCTION_WORD
                )
        return words

    def with_reflexives(self, text: str, items: Sequence[Item], words: list[Mention]) -> list[Mention]:
        """A verb near a reflexive pronoun may also be the lexicon's `quejarse` or `sich vorstellen`."""
        pronouns = self._grammar.reflexive_pronouns
        starts = [start for start, _, form in items if form.key in pronouns] if pronouns else ()
        if not starts:
            return words
        words, offsets = list(words), [word.start for word in words]
        for start in starts:
            at = bisect_left(offsets, start)
            if at < len(words) and offsets[at] == start and not words[at].parts:
                for verb in self._verbs(text, words, at):
                    word = words[verb]
                    readings = word.readings
                    if (
                        self._grammar.proclitic
                        and verb == at + 1
                        and not word.parts
                        and not restricted(readings, "v")
                    ):
                        readings = (
                            self._forms.morphology.as_verb(self._forms.of(text[word.start : word.end]).key)
                            or readings
                        )
                    readings = self._with_reflexive(readings, self._grammar.proclitic)
                    if readings != word.readings:
                        words[verb] = word._replace(
                            readings=readings, lemma=self._forms.lemma(readings[0]), reason=""
                        )
        return words

    def _verbs(self, text: str, words: list[Mention], pronoun: int) -> list[int]:
        """The words that the pronoun may belong to."""
        found = []
        proclitic = self._grammar.proclitic
        for step in (1,) if proclitic else (1, -1):
            for at in range(
                pronoun + step, pronoun + step * (_PROCLITIC_REACH if proclitic else _CLAUSE_REACH), step
            ):
                if not 0 <= at < len(words):
                    break
                first, second = sorted((at, at - step))
                if text[words[first].end : words[second].start].strip(" \t\r\n-"):
                    break
                if words[at].reason in ("", UNKNOWN_WORD):
                    found.append(at)
                    if proclitic:
                        break
        return found

    def _reflexive_readings(self, readings: tuple[Reading, ...], only_verbs: bool) -> tuple[Reading, ...]:
        morphology, verbs = self._forms.morphology, restricted(readings, "v")
        lemmas = (pair for verb in verbs for pair in morphology.reflexive(self._lexicon.word_key(verb.word)))
        own = verbs if verbs and only_verbs else readings
        known = {reading.word for reading in own}
        return own + tuple(
            each for each in morphology.known(lemmas, Match.INFLECTED) if each.word not in known
        )
