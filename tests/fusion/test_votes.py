import numpy as np
import pytest
from toys import toy_batch, toy_lexicon

from polyseme import Tagger
from polyseme.engine.strategies import ballot_weights
from polyseme.fusion.votes import Ballots, ballot, vote
from polyseme.options import ACCEPTS

BATCH = toy_batch(toy_lexicon(5, {("en", "a"): [0, 1, 2], ("en", "b"): [3, 4]}), [["a", "b"]])
ENERGIES = np.array([[5, 1, 1, 0, 0], [4, 2, 3, 1, 2], [1, 20, 2, 7, 7]], float)
TIES = np.array([0.1, 0.2, 0.3, 0.9, 0.4])
TEXT = "The bank lent money for the mortgage, and the interest rose."


@pytest.mark.parametrize(
    ("fusion", "lang", "totals"),
    [
        ("majority", "fr", [2, 1, 0, 1, 1]),
        ("weighted", "fr", [9, 20, 0, 7, 2]),
        ("pos", "fr", [4, 2, 0, 3, 3]),
        ("pos", "xx", [2, 1, 0, 0.5, 0.5]),
    ],
)
def test_votes_add_up_and_a_run_without_evidence_abstains(fusion, lang, totals):
    by_pos = {"fr": {"n": 2, "v": 3, "a": 0, "r": 0}, "other": {"n": 1, "v": 0.5, "a": 0, "r": 0}}
    ballots = Ballots.of([ballot(BATCH, energy, TIES) for energy in ENERGIES])
    weights = ballot_weights(fusion, ballots, np.array([0, 0, 0, 1, 1]), lang, by_pos)
    assert vote(BATCH, ballots, weights).tolist() == totals


def scores(method, **arguments):
    words = Tagger("en", method, **arguments).tag(TEXT).words
    return [{candidate.sense.id: candidate.score for candidate in word.candidates} for word in words]


@pytest.mark.parametrize("method", ["ants", "lesk"])
def test_each_fusion_is_another_method(lexicon, method):
    results = [scores(method, join="fr,de", fusion=f, params={"cap": 20}) for f in ACCEPTS[method].fusions]
    assert len(set(map(repr, results))) == len(results)


def test_with_one_language_the_colony_is_the_same_in_three_fusions(lexicon):
    assert scores("ants") == scores("ants", fusion="early") == scores("ants", fusion="mixed")


def test_each_language_casts_an_equal_share_of_the_votes(lexicon):
    english, french = (
        scores("ants", runs=3),
        scores("ants", runs=3, join="fr", params={"own_glosses": "skip"}),
    )
    assert english != french
    both = scores("ants", runs=5, join="fr")
    bank = 1
    assert both[bank] == pytest.approx({s: (english[bank][s] + french[bank][s]) / 2 for s in both[bank]})
