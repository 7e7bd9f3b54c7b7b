from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from toys import toy_lexicon

from polyseme.lexicon.pivots import LEAST_SUPPORT, Pivots, pivots
from polyseme.model.edges import MOST_TIMES, MinedEdges, pack, unpack
from polyseme.model.folder import wordnet_digest
from polyseme.storage.bundle import Bundle
from polyseme.text.candidates import Candidates, Guess
from polyseme.text.mention import Reading

WORDS = {
    ("de", "Zug"): [0],
    ("en", "train"): [0, 1],
    ("fr", "train"): [0, 1, 2],
    ("it", "treno"): [0, 1],
    ("en", "modem"): [3],
}


def test_senses_that_other_languages_join_are_guessed():
    lexicon = toy_lexicon(4, WORDS)
    readings = (Reading(lexicon.find_word("de", "zug")),)
    guessed = Candidates(lexicon, "de", guess=True).listed(readings)
    # Sense 2 has only one language for it, and English counts six times.
    assert [(row.synset, row.guess, row.support) for row in guessed.rows] == [
        (0, Guess.NONE, 0),
        (1, Guess.PIVOT, 8),
    ]
    assert len(Candidates(lexicon, "de").listed(readings).rows) == 1


@given(st.lists(st.integers(0, 5), max_size=4), st.integers(1, 4))
def test_the_best_pivots_have_the_most_support_in_all(synsets, most):
    lexicon = toy_lexicon(6, WORDS | {("en", "set"): [1, 2, 3, 4], ("en", "lot"): [2, 4, 5]})
    totals, firsts = Counter(), {}
    for place, (partners, supports) in enumerate(
        zip(*(table[synsets] for table in pivots(lexicon)), strict=True)
    ):
        for partner, support in zip(partners.tolist(), supports.tolist(), strict=True):
            if support >= LEAST_SUPPORT and partner not in synsets:
                totals[partner] += support
                firsts.setdefault(partner, place)
    expected = [[partner, round(total), firsts[partner]] for partner, total in totals.most_common(most)]
    assert Pivots(lexicon).best(synsets, most) == expected


def test_a_loanword_borrows_the_english_senses():
    candidates = Candidates(toy_lexicon(4, WORDS), "de", guess=True)
    assert [(row.synset, row.guess) for row in candidates.borrowed("Modem", "nvar").rows] == [(3, Guess.LOAN)]
    assert candidates.borrowed("Modem", "v") is None


@given(
    st.sets(
        st.tuples(st.integers(0, 3), st.integers(0, 117_658), st.integers(0, 2), st.integers(1, 99)),
        min_size=1,
    )
)
def test_mined_edges_survive_packing(edges):
    lexicon = toy_lexicon(4, WORDS)
    packed = pack(MinedEdges(*np.array(list(edges)).T), len(lexicon))
    unpacked = unpack(Bundle(packed, {"wordnet": wordnet_digest(lexicon)}), lexicon)
    assert sorted(zip(*unpacked, strict=True)) == sorted(
        (*edge[:3], min(edge[3], MOST_TIMES)) for edge in edges
    )
