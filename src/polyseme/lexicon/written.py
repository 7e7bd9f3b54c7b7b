"""Adds our own dictionary to the default lexicon: modern senses, entries with their shares, and examples."""

from collections.abc import Callable, Sequence

from polyseme.data.dictionary import NOT_MEANT, Dictionary, ModernSense
from polyseme.lexicon.builder import Builder, Written
from polyseme.lexicon.store import Edge, Source

SOURCE = Source(
    "polyseme",
    "Polyseme's own dictionary (model-written)",
    "",
    "CC BY-SA 4.0",
    "The Polyseme dictionary: model-written entries, modern senses and example sentences.",
)
GRADE_SHARES = (0.1, 0.6, 4.0, 18.0, 60.0)
"""About what percentage of an English word's uses each grade stands for."""
SYNONYM_GRADE = 2
"""A modern sense is graded for its first word only."""


def add_english(
    builder: Builder, dictionary: Dictionary, supersenses: Sequence[str], linked: Callable[[str], list[int]]
) -> int:
    """`supersenses` go by WordNet's synsets, and `linked` finds those of a definition. Returns our source."""
    source = builder.add_source(SOURCE)
    rows, commonest = dictionary.senses(), dict[tuple[str, str, str], int]()
    for row in sorted(rows, key=lambda row: -row.grade):
        synset = builder.find_synset(row.synset)
        meaning = commonest.setdefault((row.word, row.synset[-1], row.meaning), synset)
        builder.add_written(
            "en", row.word, synset, Written(GRADE_SHARES[row.grade], row.sentences, (), meaning)
        )
    for multiword, synset_id, sentences in dictionary.multiwords():
        if synset_id != NOT_MEANT:
            builder.add_written("en", multiword, builder.find_synset(synset_id), Written(0, sentences))
    for sense in dictionary.modern():
        if (hypernym := builder.find_synset(sense.hypernym)) >= 0:
            synset = _add_modern(builder, sense, supersenses[hypernym], source)
            builder.add_edges(Edge.HYPERNYM, [(synset, hypernym)])
            builder.add_edges(Edge.DEFINITION, [(synset, other) for other in linked(sense.definition)])
    return source


def _add_modern(builder: Builder, sense: ModernSense, supersense: str, source: int) -> int:
    synset = builder.add_synset(sense.id, sense.pos, supersense, sense.definition)
    for place, word in enumerate(sense.words):
        written = (
            Written(GRADE_SHARES[SYNONYM_GRADE], ())
            if place
            else Written(GRADE_SHARES[sense.grade], sense.sentences)
        )
        builder.add_entry("en", word, synset, source, written=written)
    return synset


def add_entries(builder: Builder, dictionary: Dictionary, lang: str, source: int) -> None:
    """A meaning's share is divided among its synsets, and the one that fits best gets most."""
    synsets, examples = (
        {row[:3]: row.values for row in rows}
        for rows in (dictionary.synsets(lang), dictionary.examples(lang))
    )
    for lemma, pos, meanings in dictionary.entries(lang):
        for english, _, share in meanings:
            found = [at for at in map(builder.find_synset, synsets.get((lemma, pos, english), ())) if at >= 0]
            weights = [0.5**place for place in range(len(found))]
            for synset, weight in zip(found, weights, strict=True):
                sentences = examples.get((lemma, pos, english), ())
                written = Written(share * weight / sum(weights), sentences, english.split("/"), found[0])
                builder.add_entry(lang, lemma, synset, source, written=written)
    for id, words in dictionary.modern_words(lang).items():
        for word in words if builder.find_synset(id) >= 0 else ():
            builder.add_entry(lang, word, builder.find_synset(id), source)
