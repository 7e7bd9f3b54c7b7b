"""Floors on held-out SemCor, about a point under the shipped models' scores, so that a silent loss fails."""

import pytest

from polyseme import Passage, Tagger
from training.cache import Cache
from training.semcor import SemCor


@pytest.fixture(scope="module")
def semcor(tmp_path_factory):
    return SemCor(Cache(tmp_path_factory.mktemp("semcor")))


@pytest.mark.parametrize(
    ("method", "raw", "floor"),
    [("graph", False, 73.7), ("graph", True, 62.0), ("joint", False, 79.8), ("joint", True, 73.4)],
)
def test_recall_on_held_out_semcor(semcor, monkeypatch, method, raw, floor):
    lexicon = semcor.lexicon  # The default one has these texts' counts and edges.
    monkeypatch.setattr("polyseme.tagger.open_lexicon", lambda *_, **__: lexicon)
    tagger = Tagger("en", method)
    right = []
    for passage, gold, _ in semcor.held_out()[::3]:
        words = tagger.tag(Passage(passage.text) if raw else passage).words
        given = {
            (word.start, word.end): lexicon.synset_ids.find(word.sense.id) for word in words if word.sense
        }
        right += [
            given.get(target[:2]) in synsets for target, synsets in zip(passage.targets, gold, strict=True)
        ]
    assert len(right) > 8000
    assert 100 * sum(right) / len(right) >= floor
