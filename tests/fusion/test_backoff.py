import numpy as np
import pytest
from toys import toy_batch, toy_lexicon

from polyseme.fusion.backoff import BY_FREQUENCY, BY_TYPE, EVIDENCE, NO_EVIDENCE, Chooser
from polyseme.voices.chance import chance

LEXICON = toy_lexicon(2, {("en", "a"): [0, 1]})
# Four uses of one word: strong evidence for sense 1, weak for sense 0, none; and none in another document.
BATCH = toy_batch(LEXICON, [["a"], ["a"], ["a"]], [["a"]])
SCORES = np.array([0, 5, 1.1, 1, 0, 0, 0, 0])


def decide(backoff, pool_input=False, scores=SCORES):
    chooser = Chooser(None, backoff, 0.6, lambda batch: 1.0 - batch.rank, pool_input)
    decision = chooser(BATCH, scores)
    chosen = BATCH.synset[decision.order[BATCH.word_starts[:-1]]]
    return [
        (None if basis == NO_EVIDENCE else sense, basis)
        for sense, basis in zip(chosen, decision.basis, strict=True)
    ]


@pytest.mark.parametrize(
    ("backoff", "expected"),
    [
        ("none", [(1, EVIDENCE), (0, EVIDENCE), (None, NO_EVIDENCE), (None, NO_EVIDENCE)]),
        ("frequent", [(1, EVIDENCE), (0, EVIDENCE), (0, BY_FREQUENCY), (0, BY_FREQUENCY)]),
        ("threshold", [(1, EVIDENCE), (1, BY_TYPE), (1, BY_TYPE), (0, BY_FREQUENCY)]),
    ],
)
def test_backoffs(backoff, expected):
    assert decide(backoff) == expected


def test_type_backoff_pools_within_a_document_unless_told_otherwise():
    scores = np.array([0, 5, 0, 0, 0, 0, 0, 0.0])
    assert decide("type", False, scores)[1:] == [(1, BY_TYPE), (1, BY_TYPE), (None, NO_EVIDENCE)]
    assert decide("type", True, scores)[3] == (1, BY_TYPE)


def test_ties_do_not_leak_the_first_sense():
    batch = toy_batch(LEXICON, [["a"] * 400])
    decision = Chooser(lambda batch: chance(batch, 0), "none", 0, None, False)(batch, np.ones(800))
    assert 160 < batch.rank[decision.order[batch.word_starts[:-1]]].sum() < 240
