import pytest
from hypothesis import settings

from polyseme.lexicon.default import open_lexicon

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def lexicon():
    return open_lexicon()
