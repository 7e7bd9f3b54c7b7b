from functools import cache

import pytest

from polyseme.text.finder import Finder


@pytest.fixture(scope="session")
def finder(lexicon):
    return cache(lambda lang: Finder(lexicon, lang))


@pytest.fixture(scope="session")
def words(finder):
    """The mentions of a text, by how each is written."""
    return lambda lang, text: {
        text[word.start : word.end]: word for sentence in finder(lang).find(text) for word in sentence
    }


@pytest.fixture(scope="session")
def lemmas(lexicon):
    """The folded lemmas of a mention's readings."""
    return lambda word: [lexicon.word_key(reading.word) for reading in word.readings]
