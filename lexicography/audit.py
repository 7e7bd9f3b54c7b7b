"""Seeded samples of the dictionary, for a reader who didn't write them to judge."""

from collections.abc import Iterator
from random import Random

from polyseme.data.dictionary import Dictionary
from polyseme.lexicon.store import Lexicon

SIZES = {"examples": 200, "alignments": 50}
QUESTIONS = {
    "examples": "Is the sentence natural, and does its [word] have the sense that is defined?",
    "alignments": "Does the word have the sense that is defined, in ordinary use of its language?",
}


def sample(dictionary: Dictionary, lexicon: Lexicon, kind: str, lang: str, seed: int = 0) -> Iterator[str]:
    def definition(id: str) -> str:
        synset = lexicon.synset_ids.find(id)
        words = [lexicon.lemma(entry) for entry in lexicon.entries_of(synset, "en")]
        return f"{{{', '.join(words[:3])}}} {lexicon.definitions[synset]}"

    if kind == "alignments":
        items = [(f"{row.lemma} {row.pos}", id) for row in dictionary.synsets(lang) for id in row.values[:1]]
    elif lang == "en":
        items = [(sentence, row.synset) for row in dictionary.senses() for sentence in row.sentences]
    else:
        best = {row[:3]: row.values[0] for row in dictionary.synsets(lang) if row.values}
        rows = (row for row in dictionary.examples(lang) if row[:3] in best)
        items = [(sentence, best[row[:3]]) for row in rows for sentence in row.values]
    yield f"# {lang}: {QUESTIONS[kind]}"
    for number, (shown, id) in enumerate(Random(seed).sample(items, min(SIZES[kind], len(items))), 1):
        yield f"{lang}{number}\t{shown}\t{definition(id)}"
