import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from toys import toy_batch, toy_lexicon

from polyseme.lexicon.graph import undirected
from polyseme.storage.columns import rows_of
from polyseme.voices.links import NEAR, linked, links_of

SIZE = 7
LEXICON = toy_lexicon(
    SIZE, {("en", "a"): [0, 1, 2], ("en", "b"): [2, 3], ("en", "c"): [4], ("en", "d"): [5, 6]}
)
nodes = st.integers(0, SIZE - 1)


@given(
    edges=st.lists(st.tuples(nodes, nodes).filter(lambda e: e[0] != e[1]), min_size=1, max_size=15),
    sentences=st.lists(st.lists(st.sampled_from("abcd"), min_size=1, max_size=6), min_size=1, max_size=3),
)
def test_links_match_comparing_every_pair(edges, sentences):
    graph, places = undirected(SIZE, *np.array(edges).T)
    table = np.zeros((SIZE, SIZE))
    for one, other in edges:
        table[one, other] += 1
        table[other, one] += 1
    batch = toy_batch(LEXICON, sentences)
    posterior = batch.shares(batch.synset + 1.0)
    sentence, kind = rows_of(batch.sentence_starts), batch.lemma_pos_id

    expected = np.zeros((len(posterior), 2))
    for one, word in enumerate(batch.word):
        for other, near in enumerate(batch.word):
            if sentence[word] == sentence[near] and kind[word] != kind[near]:
                weight = table[batch.synset[one], batch.synset[other]]
                expected[one, int(abs(word - near) > NEAR)] += weight * posterior[other] ** 0.5
    links = links_of(graph, np.bincount(places).astype(np.float32))
    assert linked(links, batch, posterior) == pytest.approx(expected)
