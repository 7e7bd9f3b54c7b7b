"""Joining words into the lexicon's multiwords, whether they stand together or apart."""

from collections.abc import Sequence
from functools import lru_cache

from polyseme.lexicon.grammar import Grammar
from polyseme.lexicon.spelling import fold
from polyseme.lexicon.store import POS, Lexicon
from polyseme.text.forms import Form, Forms, Item
from polyseme.text.mention import FUNCTION_WORD, Match, Mention, Reading
from polyseme.text.splitting import LINE_END_HYPHEN
from polyseme.text.tables import Tables
from polyseme.text.token_filter import HYPHENS

_LONGEST_OBJECT = 3
_CLAUSE_REACH = 25


class Multiwords:
    def __init__(self, lexicon: Lexicon, grammar: Grammar, tables: Tables, forms: Forms) -> None:
        self._lexicon, self._grammar, self._tables, self._forms = lexicon, grammar, tables, forms
        self._known = forms.morphology.known
        self._lemma = lru_cache(1 << 14)(forms.lemma)

    def join(self, text: str, items: Sequence[Item], words: list[Mention]) -> list[Mention]:
        """`words`, which has one mention for each item, with the longest multiwords from left to right."""
        joined: dict[int, Mention | None] = {}
        free = 0
        for index in range(len(items) - 1):
            _, end, form = items[index]
            start, _, following = items[index + 1]
            if index < free or (form.followers.isdisjoint(following.keys) and text[end:start] not in HYPHENS):
                continue
            if found := self._longest(text, items, words, index):
                free, multiword = found
                joined |= dict.fromkeys(range(index, free))
                joined[index] = multiword
        if particles := self._grammar.particles:
            for index, (_, _, form) in enumerate(items):
                if form.key in particles and index not in joined:
                    self._join_particle(text, items, words, index, joined)
        if not joined:
            return words
        return [mention for index, word in enumerate(words) if (mention := joined.get(index, word))]

    def _longest(
        self, text: str, items: Sequence[Item], words: list[Mention], first: int
    ) -> tuple[int, Mention] | None:
        """The longest unbroken multiword that starts at an item, after the index at which it ends."""
        form = items[first][2]
        starts, written = list(form.keys), form.key
        tight, dotted = True, False
        best: tuple[int, tuple[Reading, ...]] | None = None
        for last in range(first + 1, len(items)):
            gap = text[items[last - 1][1] : items[last][0]]
            gap = "-" if len(gap) > 1 and LINE_END_HYPHEN.fullmatch(gap) else gap
            if gap.strip() not in ("", ".") and gap not in HYPHENS:
                break
            dotted = dotted or "." in gap
            tight = tight and (not gap or gap in HYPHENS)
            form = items[last][2]
            written += " " + form.key
            followers = self._forms.followers
            starts = [f"{start} {key}" for start in starts for key in form.keys if key in followers(start)]
            lemmas = [(key, start == written) for start in starts for key in self._tables.phrases[start]]
            if dotted:
                lemmas = [pair for pair in lemmas if "." in pair[0]]
            readings = (
                self._readings(text, items, words, range(first, last + 1), lemmas, tight) if lemmas else ()
            )
            if not readings and gap in HYPHENS and last == first + 1:
                # `co-operation` is filed as `cooperation`.
                closed = written.replace(" ", "")
                if form.reason != FUNCTION_WORD:
                    morphology = self._forms.morphology
                    readings = morphology.regular(closed, morphology.lemmas(closed))
                    readings = readings or self._by_head(text, words[first], words[last])
            if any(key in self._grammar.function for key, exact in lemmas if exact):
                best = last, ()
            elif readings:
                best = last, readings
            if not starts:
                break
        if best is None:
            return None
        last, readings = best
        parts = tuple(words[first : last + 1])
        start, end = parts[0].start, parts[-1].end
        if not readings:
            return last + 1, Mention(start, end, fold(text[start:end], self._grammar.lang), (), FUNCTION_WORD)
        lemma = self._lemma(readings[0], first > 0 and items[first][2].capital)
        return last + 1, Mention(start, end, lemma, readings, "", (), parts)

    def _by_head(self, text: str, modifier: Mention, head: Mention) -> tuple[Reading, ...]:
        """Outside English, `FN-ledelsen` is one word. A modifier with a sense stays a word of its own."""
        if (
            self._grammar.inflection != "dictionary"
            or not modifier.reason
            or modifier.reason == FUNCTION_WORD
        ):
            return ()
        front = text[modifier.start : head.start]
        return tuple(
            each._replace(match=Match.HEAD, lemma=front + self._lemma(each)) for each in head.readings
        )

    def _readings(
        self,
        text: str,
        items: Sequence[Item],
        words: list[Mention],
        span: range,
        lemmas: list[tuple[str, bool]],
        tight: bool,
    ) -> tuple[Reading, ...]:
        """Those of `lemmas` that the words are likely to mean. `tight` words have no spaces between them."""
        forms = [items[index][2] for index in span]
        closed = [form.reason == FUNCTION_WORD for form in forms]
        if tight and all(closed) and any(form.key.endswith("'") for form in forms):
            return ()
        likely = POS if tight else self._likely(items, words, span)
        readings: dict[int, Reading] = {}
        for lemma, exact in lemmas:
            allowed = likely if exact else self._inflectable(lemma, forms)
            allowed = "".join(pos for pos in allowed if pos in likely)
            if not tight and any(closed) and " " not in lemma:
                continue
            if not tight and (all(closed) or lemma in self._grammar.accidental):
                # `at all` and `as well` are adverbs where they close a clause, and accidents elsewhere.
                adverb = exact and forms[-1].key not in self._grammar.objects
                allowed = "r" if adverb and _closes_clause(text, items, span[-1]) else ""
            for reading in self._known([(lemma, allowed)], Match.EXACT if exact else Match.INFLECTED):
                readings.setdefault(reading.word, reading)
        return tuple(readings.values())

    def _likely(self, items: Sequence[Item], words: list[Mention], span: range) -> str:
        """The parts of speech that a multiword can have, by its first word and the one before."""
        form, word = items[span[0]][2], words[span[0]]
        if form.auxiliary:
            return "" if word.reason else POS
        if form.key in self._grammar.determiners:
            # `the city` is seldom the lexicon's `the City`.
            return POS if all(items[index][2].capital for index in span[1:]) else "ar"
        if span[-1] + 1 < len(items) and items[span[-1]][2].key.endswith("ed"):
            # Before an object, `snow covered` is a subject and its verb.
            following = items[span[-1] + 1][2].key
            if following in self._grammar.objects or following in self._grammar.determiners:
                return "nvr"
        if form.key in self._grammar.function and span[0]:
            # An adjective like `in stock` follows a noun or a copula, and not a verb like `paid`.
            before = items[span[0] - 1][2]
            if "v" in before.pos and "n" not in before.pos and not before.auxiliary:
                return "nvr"
        return POS

    def _inflectable(self, lemma: str, forms: list[Form]) -> str:
        """The parts of speech that a multiword can have when it isn't written as its lemma."""
        if self._grammar.inflection != "morphy":
            return "nva"
        first, last, ends_closed = forms[0].key, forms[-1], forms[-1].reason == FUNCTION_WORD
        if lemma.replace("-", " ").partition(" ")[0] == first:
            # `cloud covered` is no form of the noun `cloud cover`.
            noun = "" if last.key.endswith(("ed", "ing")) else "n"
            return noun + "v" * ("-" in lemma)
        if not first.endswith(("s", "men", "ren")):
            return "v" if ends_closed else "va"
        # A noun is inflected inside only before its complement: `attorneys general`, but not `prices increase`.
        return "nv" if "a" in last.pos or any(form.reason == FUNCTION_WORD for form in forms[1:]) else "v"

    def _join_particle(
        self,
        text: str,
        items: Sequence[Item],
        words: list[Mention],
        particle: int,
        joined: dict[int, Mention | None],
    ) -> None:
        grammar = self._grammar
        key = items[particle][2].key
        final = _closes_clause(text, items, particle)
        if grammar.verb_last and not final:
            following = items[particle + 1][2].key
            if following not in grammar.coordinators or f"{key} {following}" in grammar.accidental:
                return
        reach = _CLAUSE_REACH if grammar.verb_last else _LONGEST_OBJECT + 1
        for verb in range(particle - 1, max(particle - 1 - reach, -1), -1):
            if _closes_clause(text, items, verb) and not self._goes_on(text, items, verb, particle):
                return
            form = items[verb][2]
            if (
                verb in joined
                or (verb > 1 and self._ends_inner_clause(text, items, verb, particle))
                or form.key in grammar.function
                or (form.capital and verb)
            ):
                continue
            if verb and items[verb - 1][2].key in grammar.determiners and not grammar.verb_last:
                continue
            if grammar.verb_last:
                lemmas = [key + each for each in form.keys] + [f"{key} {each}" for each in form.keys]
                lemmas += [each for lemma in lemmas for each, _ in self._forms.morphology.reflexive(lemma)]
            elif self._is_object(items[verb + 1 : particle], key, final):
                lemmas = [f"{each} {key}" for each in form.keys]
            else:
                continue
            wanted = ((lemma, "v") for lemma in lemmas if lemma not in grammar.accidental)
            if not form.auxiliary and (readings := self._known(wanted, Match.INFLECTED)):
                parts = (words[verb], words[particle])
                spans = tuple((part.start, part.end) for part in parts)
                joined[verb] = Mention(*spans[0], self._lemma(readings[0]), readings, "", spans, parts)
                joined[particle] = None
                return

    def _goes_on(self, text: str, items: Sequence[Item], index: int, particle: int) -> bool:
        """Whether the particle's clause began before the comma after `index`, since it has had no verb yet."""
        if not self._grammar.verb_last or text[items[index][1] : items[index + 1][0]].strip() != ",":
            return False
        return not any(
            (form.auxiliary or form.pos == "v") and not self._ends_inner_clause(text, items, at, particle)
            for at, (_, _, form) in enumerate(items[index + 1 : particle], index + 1)
        )

    def _ends_inner_clause(self, text: str, items: Sequence[Item], index: int, particle: int) -> bool:
        """Whether a word is the verb of a clause between commas, as in `…, die oben wohnen, …`."""
        if not self._grammar.verb_last or not _closes_clause(text, items, index):
            return False
        first = next((at + 1 for at in range(index - 1, -1, -1) if _closes_clause(text, items, at)), 0)
        return 0 < first < index < particle and items[first][2].key in self._grammar.function

    def _is_object(self, between: Sequence[Item], particle: str, final: bool) -> bool:
        """Whether an English verb's object parts it from the particle, which is then no preposition."""
        forms = [form for _, _, form in between]
        if not forms or not (final or particle in self._grammar.sure_particles):
            return False
        if len(forms) == 1 and forms[0].key in self._grammar.objects:
            return True
        if forms[0].key in self._grammar.determiners or forms[0].key in self._grammar.objects:
            return len(forms) > 1 and "n" in forms[-1].pos and not any(form.reason for form in forms[1:])
        if len(forms) > 1 or forms[0].reason == FUNCTION_WORD:
            return False
        # A gerund or a bare noun, as in `gave smoking up`, but not the adverb of `went straight up`.
        sure = particle in self._grammar.sure_particles and "n" in forms[0].pos and "r" not in forms[0].pos
        return forms[0].capital or (sure and (final or forms[0].key.endswith("ing")))


def _closes_clause(text: str, items: Sequence[Item], index: int) -> bool:
    if index + 1 == len(items):
        return True
    gap = text[items[index][1] : items[index + 1][0]]
    return bool(gap.strip()) and gap not in HYPHENS
