"""Text besides SemCor: WordNet's English examples, which carry one label each, and Europarl, which has none."""

from collections.abc import Iterator

from benchmarks.texts import europarl_days
from polyseme import Passage, Target
from polyseme.lexicon.store import UPOS, Lexicon
from polyseme.text.finder import Finder
from training.semcor import Labelled


def wordnet_examples(lexicon: Lexicon) -> Iterator[Labelled]:
    """Each example in which a lemma of its synset is found."""
    finder = Finder(lexicon, "en")
    for synset, examples in enumerate(lexicon.examples):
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


def europarl(lang: str, lines: int = 8) -> Iterator[Passage]:
    """Short runs of a language's debates, in order."""
    for sentences in europarl_days(lang, fewest_words=6):
        for at in range(0, len(sentences), lines):
            yield Passage("\n\n".join(sentences[at : at + lines]), lang=lang)
