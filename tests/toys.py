"""Miniature lexicons and batches."""

from polyseme import Passage
from polyseme.lexicon.builder import Builder
from polyseme.lexicon.store import Edge, Lexicon, Source
from polyseme.text.analysis import Analysis, Slot
from polyseme.text.batch import Batch
from polyseme.text.candidates import Candidates
from polyseme.text.mention import Mention, Reading


def toy_lexicon(size, words, edges=()):
    """Synsets `s0`, `s1` and so on. `words` maps (language, lemma) to synset numbers."""
    builder = Builder()
    for number in range(size):
        builder.add_synset(f"s{number}", "n", "", f"concept {number}")
    source = builder.add_source(Source("toy", "Toy", "", "", ""))
    for (lang, lemma), synsets in words.items():
        for synset in synsets:
            builder.add_entry(lang, lemma, synset, source)
    builder.add_edges(Edge.POINTER, list(edges))
    return Lexicon(builder.finish())


def toy_batch(lexicon, *documents):
    """Each document is a list of sentences, and each sentence a list of English lemmas."""
    candidates = Candidates(lexicon, "en")

    def slot(place, lemma):
        readings = (Reading(lexicon.find_word("en", lemma)),)
        return Slot(Mention(place, place + 1, lemma, readings), candidates.listed(readings))

    return Batch(
        [
            Analysis(Passage(str(sentences)), "en", [[slot(*w) for w in enumerate(s)] for s in sentences])
            for sentences in documents
        ]
    )
