import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from toys import toy_batch, toy_lexicon

from polyseme.lexicon.graph import undirected
from polyseme.voices.pagerank import profiles, relatedness

SIZE = 8
nodes = st.integers(0, SIZE - 1)
TUNING = {"damping": 0.8, "tolerance": 1e-9, "size": SIZE}


def ring_with(chords):
    ends = np.array([(node, (node + 1) % SIZE) for node in range(SIZE)] + list(chords))
    graph, _ = undirected(SIZE, ends[:, 0], ends[:, 1])
    return graph, np.ones(len(graph.targets), np.float32)


def exact_profiles(graph):
    """Personalised PageRank by solving its linear system."""
    links = np.zeros((SIZE, SIZE))
    links[np.repeat(np.arange(SIZE), np.diff(graph.starts)), graph.targets] = 1
    degree = links.sum(axis=1)
    heights = np.linalg.inv(np.eye(SIZE) - TUNING["damping"] * links / degree[:, None]) / np.sqrt(degree)
    return heights / np.linalg.norm(heights, axis=1, keepdims=True)


@given(chords=st.lists(st.tuples(nodes, nodes), max_size=10), senses=st.permutations(range(SIZE)))
def test_relatedness_is_the_overlap_of_exact_pageranks(chords, senses):
    graph, weights = ring_with(chords)
    words = {("en", "a"): senses[:3], ("en", "b"): senses[3:5], ("en", "c"): senses[5:6]}
    batch = toy_batch(toy_lexicon(SIZE, words), [["a", "b", "c"], ["a", "a"]])
    posterior = batch.shares(np.ones(len(batch.synset)))
    scores = np.divide(
        *relatedness(profiles(graph, weights, TUNING), batch, posterior, batch.sentence_starts)
    )

    exact = exact_profiles(graph)
    context = (exact[senses[3:5]].mean(axis=0) + exact[senses[5]]) / 2
    assert scores[batch.candidates(0)] == pytest.approx(exact[senses[:3]] @ context, abs=1e-3)
    assert not scores[batch.candidates(3)].any(), "a word is no context for itself"


def test_a_profile_keeps_its_heaviest_nodes():
    kept = profiles(*ring_with([]), TUNING | {"size": 3})
    assert set(kept.nodes[kept.starts[4] : kept.starts[5]]) == {3, 4, 5}
