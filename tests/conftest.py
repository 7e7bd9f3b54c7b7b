import os
from functools import cache

import pytest
from hypothesis import settings

from polyseme import Tagger
from polyseme.lexicon.default import open_lexicon
from polyseme.storage.home import data_home

# A closed port, which proves that conda-forge takes over from GitHub.
os.environ.setdefault("POLYSEME_NLTK_MIRROR", "http://127.0.0.1:9")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def lexicon():
    return open_lexicon()


@pytest.fixture(scope="session")
def new_home(tagger_for, tmp_path_factory):
    """Makes a data folder with no added lexicons, which shares what has been built from the default one."""
    tagger_for("en", "joint").tag("The bank lent money.")

    def new_home():
        home = tmp_path_factory.mktemp("home")
        (home / "cache").mkdir()
        for built in (data_home() / "cache").iterdir():
            if built.name != "combined":
                (home / "cache" / built.name).symlink_to(built)
        return home

    return new_home


@pytest.fixture(scope="session")
def tagger_for():
    """`Tagger`, but each set of arguments is built once."""
    return cache(Tagger)
