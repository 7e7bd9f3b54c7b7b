"""Counts aligned words by their lemmas, as the tagger would find them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate

from polyseme.document import Token
from polyseme.lexicon.grammar import grammar_of
from polyseme.lexicon.store import Lexicon
from polyseme.text.finder import Finder
from polyseme.text.lemmatiser import Lemmatiser
from polyseme.text.mention import NAME, UNKNOWN_WORD, Match, Mention, Reading
from polyseme.translation.pharaoh import AlignedSentence

Count = tuple[str, str, int]
"""A word, a translation and a count."""
LONGEST_PHRASE = 3


class _Sentence:
    def __init__(self, finder: Finder, words: list[str], multiwords: bool) -> None:
        self.text = " ".join(words)
        starts = accumulate((len(word) + 1 for word in words), initial=0)
        self.tokens = tuple(
            Token(start, start + len(word)) for start, word in zip(starts, words, strict=False)
        )
        self._places = {token.start: place for place, token in enumerate(self.tokens)}
        found = finder.find_in_tokens(self.text, (self.tokens,), multiwords)
        mentions = (each for sentence in found for mention in sentence for each in (mention, *mention.parts))
        self.content = [mention for mention in mentions if mention.reason in ("", NAME, UNKNOWN_WORD)]

    def places(self, mention: Mention) -> Iterator[int]:
        for start, end in mention.spans or [mention[:2]]:
            first = self._places[start]
            yield from range(first, first + self.text.count(" ", start, end) + 1)


def count_lemmas(
    sentences: Iterable[AlignedSentence], lexicon: Lexicon, lang: str, to: str
) -> Iterator[Count]:
    """Function words are left out, and so are source words that the lexicon lacks, which never get a sense."""
    source_finder, target_finder = Finder(lexicon, lang), Finder(lexicon, to)
    forms: Counter[tuple[tuple[Reading, ...], str]] = Counter()
    for sentence in sentences:
        source = _Sentence(source_finder, sentence.source, multiwords=True)
        target = _Sentence(target_finder, sentence.target, multiwords=False)
        content = {place for mention in target.content for place in target.places(mention)}
        linked = defaultdict(set)
        for ours, theirs in sentence.links:
            linked[ours].add(theirs)
        for mention in source.content:
            places = {theirs for ours in source.places(mention) for theirs in linked[ours]}
            first, last = min(places & content, default=0), max(places & content, default=-1)
            whole = 0 <= last - first < LONGEST_PHRASE and places.issuperset(range(first, last))
            if whole and (readings := _sure(mention.readings)):
                forms[readings, target.text[target.tokens[first].start : target.tokens[last].end]] += 1

    readings_of = lru_cache(None)(
        lambda form: _sure(target_finder.mention(form, 0, len(form), None, None).readings)
    )
    lemmatise = Lemmatiser(lexicon, grammar_of(to).dictionary)
    for (readings, form), count in forms.items():
        word, translation = _likeliest(lexicon, readings, readings_of(form))
        yield word, translation or (" " not in form and lemmatise(form)) or form, count


def _sure(readings: tuple[Reading, ...]) -> tuple[Reading, ...]:
    """`Zentralbank` is not to be counted as `Bank`."""
    return tuple(reading for reading in readings if reading.match != Match.HEAD)


def _likeliest(lexicon: Lexicon, ours: tuple[Reading, ...], theirs: tuple[Reading, ...]) -> tuple[str, str]:
    """Two lemmas that share a synset, if any do: `saw` aligned with `Säge` is no form of `see`."""
    sources, targets = ([e for r in side for e in lexicon.word_entries(r.word)] for side in (ours, theirs))
    named = {lexicon.entry_synset[entry]: entry for entry in reversed(targets)}
    for entry in sources:
        if lexicon.entry_synset[entry] in named:
            return lexicon.lemma(entry), lexicon.lemma(named[lexicon.entry_synset[entry]])
    return lexicon.lemma(sources[0]), lexicon.lemma(targets[0]) if targets else ""
