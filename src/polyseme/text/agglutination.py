"""The lemmas of a word that is a stem and a chain of suffixes, as in Korean, Turkish and Hungarian."""

import re
from collections.abc import Iterator
from functools import partial
from unicodedata import normalize

from polyseme.lexicon.grammar import Grammar, Rule

_MOST_SUFFIXES = 6
_LONGEST_CHAIN = 24


class Agglutination:
    def __init__(self, grammar: Grammar) -> None:
        self._spelled = spelled = partial(normalize, "NFD" if grammar.jamo else "NFC")
        self._shortest_stem = grammar.shortest_stem

        def kind(chain: str, stems: tuple[Rule, ...]) -> tuple[re.Pattern[str], list[Rule]]:
            # A class or an option of whole syllables must stay one when they are taken apart.
            morphs = re.sub(
                r"\[([가-힣]+)\]", lambda match: f"(?:{'|'.join(match[1])})", "|".join(chain.split())
            )
            morphs = re.sub(r"([가-힣])\?", r"(?:\1)?", morphs)
            rules = [Rule(spelled(rule.affix), spelled(rule.replacement), rule.pos) for rule in stems]
            return re.compile(f"(?:{spelled(morphs)}){{0,{_MOST_SUFFIXES}}}"), rules

        pairs = ((grammar.noun_chain, grammar.noun_stems), (grammar.verb_chain, grammar.verb_stems))
        self._kinds = [kind(*pair) for pair in pairs if pair[0]]

    def __call__(self, key: str) -> Iterator[list[tuple[str, str]]]:
        """For each stem, from the longest down, the lemmas that it may have with their parts of speech."""
        word = self._spelled(key) if self._kinds else ""
        for cut in range(len(word), max(self._shortest_stem, len(word) - _LONGEST_CHAIN) - 1, -1):
            stem = word[:cut]
            lemmas = [
                (normalize("NFC", stem.removesuffix(rule.affix) + rule.replacement), rule.pos)
                for chain, rules in self._kinds
                if chain.fullmatch(word, cut)
                for rule in rules
                if stem.endswith(rule.affix) and len(stem) > len(rule.affix)
            ]
            if lemmas := [pair for pair in lemmas if pair[0] != key]:
                yield lemmas
