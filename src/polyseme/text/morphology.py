"""From a folded word form to the words of the lexicon that it may be."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import islice

from polyseme.lexicon.grammar import Grammar, Rule
from polyseme.lexicon.morphy import base_forms
from polyseme.lexicon.store import POS, Lexicon
from polyseme.text import japanese
from polyseme.text.agglutination import Agglutination
from polyseme.text.mention import Match, Reading
from polyseme.text.tables import Tables, parts_of_speech, without_accents

Lemmas = Iterable[tuple[str, str]]
"""Folded lemmas, each with the parts of speech that it may have."""

_SHORTEST_GUESS = 4
_SHORTEST_MODIFIER = 3
_SHORTEST_HEAD = 3
_MOST_GUESSES = 3
_ELONGATED = re.compile(r"([^\W\d])\1{2,}")


class Endings:
    """Rules indexed by the ending that they replace."""

    def __init__(self, rules: Iterable[Rule], shortest_stem: int) -> None:
        self._rules: defaultdict[str, list[Rule]] = defaultdict(list)
        for rule in rules:
            self._rules[rule.affix].append(rule)
        self._lengths = sorted({len(affix) for affix in self._rules})
        self._shortest_stem = shortest_stem

    def undo(self, key: str) -> Iterator[tuple[str, str]]:
        """Shortest ending first."""
        for length in self._lengths:
            if (cut := len(key) - length) < self._shortest_stem:
                return
            for rule in self._rules.get(key[cut:], ()):
                yield key[:cut] + rule.replacement, rule.pos


class Morphology:
    def __init__(self, lexicon: Lexicon, grammar: Grammar, tables: Tables) -> None:
        self._lexicon, self._grammar, self._tables = lexicon, grammar, tables
        self._endings = Endings(grammar.endings, grammar.shortest_stem)
        self._suffixes = Endings(grammar.suffixes, grammar.shortest_stem)
        self._enclitics = Endings(grammar.enclitics, 2)
        self._guesses = Endings(tables.guesses, _SHORTEST_GUESS)
        self._agglutination = Agglutination(grammar)
        self._listed: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
        for rule in grammar.irregular:
            self._listed[rule.affix].append((rule.replacement, rule.pos))
        self._hosts = {rule.affix: rule.replacement for rule in grammar.hosts}
        self._irregular = lexicon.meta.get(f"exceptions_{grammar.lang}", {})
        self._simplified = tables.simplified
        self.pos_of = lru_cache(1 << 16)(lambda word: parts_of_speech(lexicon, word))

    def lemmas(self, key: str) -> list[tuple[str, str]]:
        """What `key` may be an inflection of, whether or not the lexicon has it."""
        if self._grammar.inflection == "morphy":
            exceptions = self._lexicon.meta["exceptions"]
            return [(base, pos) for pos in POS for base in base_forms(key, pos, exceptions) if base != key]
        if self._grammar.inflection == "japanese":
            return self._japanese_lemmas(key)
        listed = [*self._tables.lemmas[key], *self._irregular.get(key, ())]
        if (standard := self.standard(key)) != key:
            listed.append(standard)
        lemmas = [*((lemma, POS) for lemma in listed), *self._listed.get(key, ()), *self._endings.undo(key)]
        if self._hosts:
            hosts = (without_accents(host) for host, _ in self._enclitics.undo(key))
            lemmas += [(self._hosts[host], "v") for host in hosts if host in self._hosts]
        if not listed or self._grammar.root_lemmas:
            lemmas += self._agglutinated(key)
        # The lexicon has some verbs only with their pronoun: `se souvenir`, `arrepentirse`.
        for lemma in [key, *listed] if self._grammar.reflexives else ():
            if not self.known([(lemma, "v")], Match.EXACT):
                lemmas += self.reflexive(lemma)
        return lemmas

    def reflexive(self, verb: str) -> list[tuple[str, str]]:
        """How the lexicon would write a verb with its reflexive pronoun."""
        return [(form.replace("*<", verb[:-1]).replace("*", verb), "v") for form in self._grammar.reflexives]

    def as_verb(self, key: str) -> tuple[Reading, ...]:
        """For a form that must be a verb, though the dictionary has it only as another word: `se queja`."""
        longer = dict.fromkeys(key + rule.replacement for rule in self._tables.guesses)
        lemmas = [*longer, *(lemma for lemma, _ in self._guesses.undo(key))]
        verbs = (pair for lemma in lemmas for pair in ((lemma, "v"), *self.reflexive(lemma)))
        return self.known(verbs, Match.LOOSE)[:_MOST_GUESSES]

    def before_clitic(self, key: str) -> tuple[Reading, ...]:
        """The verbs that a form can be when a hyphen and a pronoun follow it."""
        if key in self._hosts:
            return self.known([(self._hosts[key], "v")], Match.INFLECTED)
        ends = (key.removesuffix(end) + lemma for end, lemma in self._hosts.items() if key.endswith(end))
        return self.known(
            (pair for form in (key, *ends) for pair in self._with_lemmas(form, "v")), Match.INFLECTED
        )

    def stems(self, key: str) -> list[str]:
        """The nouns and pronouns that `key` may be with suffixes, shortest first, whether or not they are words."""
        return [lemma for lemmas in self._agglutination(key) for lemma, pos in lemmas if "n" in pos][::-1]

    def _agglutinated(self, key: str) -> list[tuple[str, str]]:
        """The lemmas of the two longest stems that the lexicon has."""
        known = (
            [pair for pair in lemmas if self.known([pair], Match.INFLECTED)]
            for lemmas in self._agglutination(key)
        )
        return [pair for lemmas in islice(filter(None, known), 2) for pair in lemmas]

    def standard(self, key: str) -> str:
        """In the lexicon's script: Chinese in simplified characters."""
        return key.translate(self._simplified) if self._simplified else key

    def known(self, lemmas: Lemmas, match: Match) -> tuple[Reading, ...]:
        """Those that the lexicon has with a fitting part of speech."""
        found: dict[int, str] = {}
        for lemma, allowed in lemmas:
            if (word := self._lexicon.find_word(self._grammar.lang, lemma)) >= 0:
                allowed += found.get(word, "")
                if pos := "".join(letter for letter in self.pos_of(word) if letter in allowed):
                    found[word] = pos
        return tuple(Reading(word, pos, match) for word, pos in found.items())

    def regular(self, key: str, lemmas: list[tuple[str, str]]) -> tuple[Reading, ...]:
        """The readings of `key` as it stands, and as an inflection of `lemmas`."""
        exact = self.known([(key, POS)], Match.EXACT)
        readings = exact + self.known((pair for pair in lemmas if pair[0] != key), Match.INFLECTED)
        if self._grammar.unvocalised and not exact:
            # Without vowel marks most forms have several analyses, and the dictionary lists one.
            stems = [pair for pair in self._stems(key) if self.known([pair], Match.INFLECTED)]
            longest = [pair for pair in stems if len(pair[0]) == len(stems[0][0])]
            readings = self.known([*longest, *lemmas], Match.INFLECTED)
        return tuple(sorted(readings, key=self._count, reverse=True)) if len(readings) > 1 else readings

    def guessed(self, key: str) -> tuple[Reading, ...]:
        """For a word with no regular reading: the first means that finds any, safest first."""
        if self._grammar.segmenter or self._grammar.tonal:
            return ()
        for length in (2, 1) if _ELONGATED.search(key) and len(set(key)) > 1 else ():
            shortened = _ELONGATED.sub(r"\1" * length, key)
            if readings := self.known(self._with_lemmas(shortened), Match.LOOSE):
                return readings
        # A word in its own right is no misspelling of another: `fordern` is not `fördern`.
        means: list[Callable[[str], Lemmas]] = [self._without_affixes, self._agglutinated, self._derived]
        if not self._tables.is_other_word(key):
            means = [self._respelled, *means, self._guesses.undo]
        for lemmas in means:
            if readings := self.known(lemmas(key), Match.LOOSE):
                return readings[:_MOST_GUESSES]
        return self._head(key)

    def _japanese_lemmas(self, key: str) -> list[tuple[str, str]]:
        lemmas = [(lemma, "va") for lemma in self._tables.lemmas[key]]
        for stem, is_noun in japanese.without_endings(key):
            if is_noun:
                lemmas += [(stem + "する", "v"), (stem, "v")]
            else:
                lemmas += [(lemma, "va") for lemma in self._tables.lemmas[stem]]
        return lemmas

    def _count(self, reading: Reading) -> int:
        lexicon = self._lexicon
        return sum(
            int(lexicon.entry_count[entry])
            for entry in lexicon.word_entries(reading.word)
            if POS[lexicon.synset_pos[lexicon.entry_synset[entry]]] in reading.pos
        )

    def _with_lemmas(self, key: str, pos: str = POS) -> Lemmas:
        yield key, pos
        for lemma, allowed in self.lemmas(key):
            yield lemma, "".join(letter for letter in allowed if letter in pos)

    def _respelled(self, key: str) -> Lemmas:
        plain = key if key.isascii() else without_accents(key)
        if plain == key or self._grammar.optional_accents:
            # Only where an accent can't change the word is a written one ignored: `año` is not `ano`.
            for lemma, pos in self._with_lemmas(plain):
                yield lemma, pos
                yield from ((spelling, pos) for spelling in self._tables.accented[lemma])
        if "." in key:
            yield key.replace(".", ""), POS
        if "'" in key and self._grammar.apostrophe != "clitic":
            yield key.replace("'", ""), POS
            yield from self._with_lemmas(key.partition("'")[0], "n")

    def _stems(self, key: str) -> list[tuple[str, str]]:
        """What is left by each way of taking affixes off, longest first."""
        grammar = self._grammar
        fronts = [(key, POS)] + [
            (rule.replacement + key[len(rule.affix) :], rule.pos)
            for rule in grammar.prefixes
            if key.startswith(rule.affix) and len(key) - len(rule.affix) >= grammar.shortest_stem
        ]
        hosts = list(fronts)
        for front, allowed in fronts:
            for host, pos in self._enclitics.undo(front):
                # A pronoun on the end shifts the written accent: `dándole`.
                for spelling in dict.fromkeys((host, without_accents(host) if pos == "v" else host)):
                    hosts.append((spelling, _both(pos, allowed)))
        stems = [(s, _both(pos, allowed)) for host, allowed in hosts for s, pos in self._suffixes.undo(host)]
        return sorted(hosts[1:] + stems, key=lambda pair: -len(pair[0]))

    def _without_affixes(self, key: str) -> Lemmas:
        """The readings that take off the fewest letters."""
        length = 0
        for stem, pos in self._stems(key):
            if len(stem) < length:
                return
            if self.known(lemmas := list(self._with_lemmas(stem, pos)), Match.LOOSE):
                length = len(stem)
                yield from lemmas

    def _derived(self, key: str) -> Lemmas:
        """Where a stem is unknown but for a derivational suffix: Korean `공부했다` is the noun `공부`."""
        stems = (
            (lemma for lemmas in self._agglutination(key) for lemma, _ in lemmas)
            if self._grammar.jamo
            else ()
        )
        return (pair for stem in stems for pair in self._suffixes.undo(stem))

    def _head(self, key: str) -> tuple[Reading, ...]:
        """The longest ending that is a word, where what comes before it is made of words too."""
        if self._grammar.links:
            for cut in range(_SHORTEST_MODIFIER, len(key) - _SHORTEST_HEAD + 1):
                head = key[cut:]
                if head in self._grammar.function or head in self._grammar.bound:
                    continue
                readings = self.known(self._with_lemmas(head, "nva"), Match.HEAD)
                if readings and self._modifies(key[:cut]):
                    return readings
        return ()

    def _modifies(self, front: str, depth: int = 2) -> bool:
        for link in self._grammar.links:
            stem = front.removesuffix(link)
            if front.endswith(link) and len(stem) >= _SHORTEST_MODIFIER:
                spellings = [
                    *self._with_lemmas(stem),
                    (stem + "e", "n"),
                    (stem + "en", "v"),
                    (stem + "a", POS),
                ]
                if self.known(spellings, Match.HEAD):
                    return True
        cuts = range(_SHORTEST_GUESS, len(front) - _SHORTEST_MODIFIER) if depth > 1 else ()
        return any(self._modifies(front[cut:], 1) and self._modifies(front[:cut], 1) for cut in cuts)


def restricted(readings: Iterable[Reading], allowed: str) -> tuple[Reading, ...]:
    """The readings as far as they have one of these parts of speech."""
    narrowed = (reading._replace(pos=_both(reading.pos, allowed)) for reading in readings)
    return tuple(reading for reading in narrowed if reading.pos)


def _both(first: str, second: str) -> str:
    return "".join(letter for letter in first if letter in second)
