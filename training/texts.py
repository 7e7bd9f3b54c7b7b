"""Text besides SemCor: WordNet's English examples, which carry one label each, and Europarl, which has none."""

from collections.abc import Iterator, Mapping
from itertools import islice

from polyseme import Passage, Target
from polyseme.data import europarl as debates
from polyseme.lexicon.sources import corpora
from polyseme.lexicon.store import UPOS, Lexicon
from polyseme.storage.home import data_home
from polyseme.text.finder import Finder
from training.semcor import Labelled


def wordnet_examples(lexicon: Lexicon, one_in: int = 1) -> Iterator[Labelled]:
    """Each example in which a lemma of its synset is found."""
    finder = Finder(lexicon, "en")
    for synset, examples in islice(enumerate(lexicon.examples), 0, None, one_in):
        entries = (
            {int(lexicon.entry_word[e]): e for e in lexicon.entries_of(synset, "en")} if examples else {}
        )
        for text in examples.splitlines():
            words = (
                part for sentence in finder.find(text) for word in sentence for part in (word, *word.parts)
            )
            uses = ((word, entries[r.word]) for word in words for r in word.readings if r.word in entries)
            for word, entry in uses:
                target = Target(word.start, word.end, lexicon.lemma(entry), UPOS[lexicon.synset_pos[synset]])
                yield Labelled(Passage(text, synset, "en", (target,)), [{synset}])
                break


def europarl_files() -> Mapping[str, bytes]:
    return corpora(data_home(), [debates.PACKAGE])[debates.PACKAGE]


def europarl(lang: str, lines: int = 8) -> Iterator[Passage]:
    """Short runs of a language's debates, in order."""
    for sentences in debates.read_days(europarl_files(), lang, fewest_words=6):
        for at in range(0, len(sentences), lines):
            yield Passage("\n\n".join(sentences[at : at + lines]), lang=lang)
