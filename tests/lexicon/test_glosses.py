import numpy as np
import pytest

from polyseme.lexicon.builder import Builder
from polyseme.lexicon.glosses import Glosses, Splitter
from polyseme.lexicon.store import Edge, Lexicon, Source

DOG, ANIMAL, TAIL, LEASH, ROBOT = range(5)


@pytest.fixture(scope="module")
def glosses():
    """Four concepts, and a fifth from an added lexicon."""
    builder = Builder()
    source = builder.add_source(Source("toy", "Toy", "", "", ""))
    rows = [
        ("dog", "chien", "wags tail", "good dog"),
        ("animal", "bête", "living thing", ""),
        ("tail", "queue", "hind part", ""),
        ("leash", "laisse", "strap", ""),
    ]
    for synset, (english, french, definition, example) in enumerate(rows):
        builder.add_synset(english, "n", "", definition, example)
        builder.add_entry("en", english, synset, source)
        builder.add_entry("fr", french, synset, source)
    builder.add_definition("fr", DOG, 'aboie; "exemple caché"')
    builder.add_edges(Edge.HYPERNYM, [(DOG, ANIMAL)])
    builder.add_edges(Edge.DEFINITION, [(DOG, TAIL)])
    builder.add_edges(Edge.SEMCOR, [(DOG, LEASH)])
    added = Builder(Lexicon(builder.finish()))
    added.add_synset("robot", "n", "", "machine")
    added.add_entry("de", "Roboter", ROBOT, source)
    added.add_edges(Edge.ADDED, [(ROBOT, LEASH)])
    return Glosses(Lexicon(added.finish()))


@pytest.mark.parametrize(
    ("lang", "synset", "words"),
    [
        ("en", DOG, "dog wags tail good dog animal living thing"),
        ("en", TAIL, "tail hind part"),
        ("fr", DOG, "chien aboie queue bête"),
        ("fr", ANIMAL, "bête chien aboie queue"),
        ("fr", TAIL, "queue"),
        ("en", ROBOT, "machine leash strap"),
        ("de", LEASH, "roboter"),
        ("de", DOG, ""),
    ],
)
def test_what_an_extended_gloss_holds(glosses, lang, synset, words):
    (counts,) = glosses.extended(lang, np.array([synset])).toarray()
    assert sorted(np.repeat(list(glosses[lang].vocabulary), counts)) == sorted(words.split())


@pytest.mark.parametrize(
    ("lang", "text", "words"),
    [
        ("en", "The geese were flying over buildings", "goose fly build"),
        ("fr", "l’Œil de la pomme", "oeil pomme"),
        ("ja", "自動車、犬", "自動 動車 犬"),
    ],
)
def test_splitting(lexicon, lang, text, words):
    assert Splitter(lexicon, lang)(text) == words.split()
