"""Section 4.2 of Navigli and Ponzetto, on a lexicon small enough to count by eye."""

from functools import cache

import numpy as np
import pytest
from toys import toy_batch, toy_lexicon

from polyseme import Frequencies
from polyseme.engine.methods import priors
from polyseme.fusion.backoff import Chooser
from polyseme.model.folder import SHIPPED, Model
from polyseme.translation.translator import Translator, best_of_rows

WORDS = {
    # Galician has no list of word frequencies to load.
    ("en", "bank"): [0, 1, 2],
    ("en", "lonely"): [7],
    ("en", "wing"): [8, 9],
    ("gl", "cousa"): [8, 10, 11],
    ("gl", "á"): [8, 9],
    ("gl", "banca"): [0],
    ("gl", "banco"): [0, 3, 4],
    ("gl", "ribera"): [1, 5],
    ("gl", "orilla"): [1, 3, 4, 5],
}
ALIGNED = Frequencies(
    [
        ("bank", "Cisjordania", 90),
        ("bank", "banca", 9),
        ("bank", "ribera", 5),
        ("bank", "Banco", 2),
        ("lonely", "solo", 1),
    ]
)


LEXICON = toy_lexicon(12, WORDS)


@cache
def translator(table):
    model = Model.load(SHIPPED / "joint")
    return Translator(priors(LEXICON, model), None, "gl", table, model.parameters("translation"))


def translated(scores, ranking, table=None, word="bank", limit=9):
    batch = toy_batch(LEXICON, [[word]])
    decision = Chooser(None, "none", 0.0, None, False)(batch, np.array(scores, float))
    return translator(table)(batch, decision, ranking, limit)[0][0]


@pytest.mark.parametrize(
    ("scores", "by_synsets", "by_alignments"),
    [
        ((5, 1, 0), "banco banca", "banca banco"),
        ((1, 5, 0), "orilla ribera", "ribera orilla"),
        ((0, 0, 0), "orilla banco ribera banca", "banca ribera banco orilla"),  # connected to nothing
        ((3, 1, 3), "orilla banco ribera banca", "banca ribera banco orilla"),  # a tie
        (
            (1, 0, 5),
            "orilla banco ribera banca",
            "banca ribera banco orilla",
        ),  # no word for the chosen sense
    ],
)
def test_the_most_frequent_word_of_the_chosen_synset_leads(scores, by_synsets, by_alignments):
    assert " ".join(translated(scores, "synsets")) == by_synsets
    assert " ".join(translated(scores, "alignments", ALIGNED)) == by_alignments


def test_the_words_own_synsets_count_before_the_others():
    assert translated((5, 0), "synsets", word="wing") == ("á", "cousa")


def test_only_a_word_without_any_translation_takes_the_tables():
    assert translated([1], "synsets", word="lonely") == ()
    assert translated([1], "alignments", ALIGNED, word="lonely") == ("solo",)


def test_the_limit_keeps_the_head_of_the_list():
    whole = translated((0, 0, 0), "synsets")
    assert [translated((0, 0, 0), "synsets", limit=limit) for limit in (1, 2, 3)] == [
        whole[:n] for n in (1, 2, 3)
    ]


def test_the_weighed_ranking_names_only_the_chosen_sense():
    assert set(translated((99, 0, 0), "weighed")[:2]) == {"banco", "banca"}
    assert set(translated((0, 99, 0), "weighed")[:2]) == {"orilla", "ribera"}
    assert translated((0, 0, 99), "weighed") == ()


def test_each_row_keeps_its_best_few_without_a_feeble_tail():
    odds = np.array([1, 3, 3, 2, 0, 0.01, 9, 0])
    starts, best = best_of_rows(np.array([0, 4, 4, 7, 8]), odds, 3, 0.1)
    assert (starts.tolist(), best.tolist()) == ([0, 3, 3, 4, 4], [1, 2, 3, 6])
