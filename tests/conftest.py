import os
from functools import cache

import pytest
from hypothesis import settings

from polyseme import Tagger
from polyseme.lexicon.default import open_lexicon

# A closed port, which proves that conda-forge takes over from GitHub.
os.environ.setdefault("POLYSEME_NLTK_MIRROR", "http://127.0.0.1:9")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def lexicon():
    return open_lexicon()


@pytest.fixture(scope="session")
def tagger_for():
    """`Tagger`, but each set of arguments is built once."""
    return cache(Tagger)
