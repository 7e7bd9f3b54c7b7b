"""Edges that WordNet doesn't list: from definitions to their words, and between neighbours in tagged text."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache

from polyseme.lexicon.morphy import Exceptions, base_forms

WORD = re.compile(r"[a-z][a-z'-]*[a-z]")
NEIGHBOURHOOD = 2
"""How many tagged words apart two senses may stand to be linked."""

Commonest = Callable[[str, str], tuple[int, int] | None]
"""From an English lemma and POS to that lemma's total count and its first synset."""


def definition_linker(
    commonest: Commonest,
    exceptions: Exceptions,
    stopwords: Collection[str],
    may_join: Callable[[str, str], bool] = lambda first, second: True,
) -> Callable[[str], list[int]]:
    """A function from an English definition to the commonest sense of each of its words.

    `may_join` can rule out that two words are one lemma, which saves looking up and remembering the pair.
    """

    @cache
    def link(form: str) -> int:
        lemmas = ((lemma, pos) for pos in "nvar" for lemma in (form, *base_forms(form, pos, exceptions)))
        found = [sense for lemma, pos in lemmas if (sense := commonest(lemma, pos))]
        return max(found, key=lambda sense: sense[0])[1] if found else -1

    def links(definition: str) -> list[int]:
        words = WORD.findall(definition.lower())
        synsets = []
        while words:
            word = words.pop(0).removesuffix("'s")
            if word in stopwords:
                continue
            paired = words and words[0] not in stopwords and may_join(word, words[0])
            if paired and link(f"{word} {words[0]}") >= 0:
                word = f"{word} {words.pop(0)}"
            if link(word) >= 0:
                synsets.append(link(word))
        return list(dict.fromkeys(synsets))

    return links


def neighbours(sentences: Iterable[Sequence[int]]) -> Iterator[tuple[int, int]]:
    for senses in sentences:
        for distance in range(1, NEIGHBOURHOOD + 1):
            yield from zip(senses, senses[distance:], strict=False)


def first_senses(senses: Iterable[tuple[str, str, int, int]]) -> Mapping[tuple[str, str], tuple[int, int]]:
    """The table behind `Commonest`, from (lemma, POS, synset, count) in sense order."""
    table: dict[tuple[str, str], tuple[int, int]] = {}
    for lemma, pos, synset, count in senses:
        total, first = table.get((lemma, pos), (0, synset))
        table[lemma, pos] = total + count, first
    return table
