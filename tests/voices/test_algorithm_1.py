"""The kernels against Algorithm 1 read literally: one graph for each translation, from paths listed one by one."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from toys import toy_batch, toy_lexicon

from polyseme.fusion.mixture import Mixture, coverage_weight, pmixture
from polyseme.voices.paths import Paths, path_graphs

SIZE = 9
nodes = st.integers(0, SIZE - 1)
senses = st.lists(nodes, min_size=1, max_size=4, unique=True)


def create_graph(term_senses, context, edges, depth):
    """All simple paths from the term's senses to the context's."""
    paths, frontier = [], [(sense,) for sense in term_senses]
    for _ in range(depth):
        frontier = [(*path, b) for path in frontier for a, b in edges if a == path[-1] and b not in path]
        paths += [path for path in frontier if path[-1] in context]
    return paths


def degree(graph, sense):
    return len({path[:2] for path in graph if path[0] == sense})


def plength(graph, sense):
    return sum(1 / math.e ** (len(path) - 1 - 1) for path in graph if path[0] == sense)


def algorithm_1(words, edges, sentence, target, measure, depth, join, weighted):
    synsets = words["en", target]
    terms = [("en", target)] + [t for t in words if t[0] in join and set(words[t]) & set(synsets)]
    context = {sense for word in sentence if word != target for sense in words["en", word]}
    score = [0.0] * len(synsets)
    for term in terms:
        graph = create_graph(words[term], context, edges, depth)
        row = [measure(graph, sense) if sense in words[term] else 0 for sense in synsets]
        weight = 1 + math.log2(len(set(words[term]) & set(synsets))) if weighted else 1
        for j, cell in enumerate(row):
            score[j] += weight * cell / sum(row) if cell else 0
    return score


@settings(max_examples=300)
@given(
    english=st.lists(senses, min_size=4, max_size=4),
    foreign=st.dictionaries(st.tuples(st.sampled_from(["de", "fr"]), st.sampled_from("xyz")), senses),
    edges=st.sets(st.tuples(nodes, nodes), max_size=30),
    sentences=st.lists(st.lists(st.sampled_from("abcd"), min_size=1, max_size=5), min_size=1, max_size=3),
    measure=st.sampled_from([degree, plength]),
    depth=st.integers(1, 3),
    directed=st.booleans(),
    join=st.sampled_from([(), ("de",), ("de", "fr")]),
    weighted=st.booleans(),
)
def test_kernels_agree_with_the_oracle(
    english, foreign, edges, sentences, measure, depth, directed, join, weighted
):
    words = {("en", lemma): synsets for lemma, synsets in zip("abcd", english, strict=True)} | foreign
    lexicon = toy_lexicon(SIZE, words, edges)
    voice = getattr(Paths(*path_graphs(lexicon, directed), depth), measure.__name__)
    batch = toy_batch(lexicon, sentences)
    scores = Mixture(lexicon, voice, join, weighted, {})(batch)

    followed = edges if directed else edges | {(b, a) for a, b in edges}
    targets = [(sentence, word) for sentence in sentences for word in sentence]
    for number, (sentence, word) in enumerate(targets):
        if len(words["en", word]) > 1:
            expected = algorithm_1(words, followed, sentence, word, measure, depth, join, weighted)
            assert scores[batch.candidates(number)] == pytest.approx(expected)


@given(edges=st.sets(st.tuples(nodes, nodes), max_size=30), context=st.sets(nodes), sense=nodes)
def test_listed_paths_are_the_oracles(edges, context, sense):
    paths = Paths(*path_graphs(toy_lexicon(SIZE, {("en", "a"): [0]}, edges), True))
    listed = [path for length in (1, 2, 3) for path in paths.walk((sense,), context, length)]
    assert sorted(listed) == sorted(create_graph([sense], context, edges, 3))


@pytest.mark.parametrize(
    ("weights", "expected"),
    [(np.ones(3), [2.067, 0.4, 0.533]), (coverage_weight(np.array([10, 2, 1])), [4.062, 1.729, 1.531])],
)
def test_the_papers_worked_example(weights, expected):
    # The degrees of bank's senses 2, 8 and 9. English covers all three, Spanish 2 and 9, German only 2.
    degrees, mixed = np.array([2.0, 2.0, 1.0]), np.zeros(3)
    pmixture(degrees, weights, np.array([0, 3, 5, 6]), np.array([0, 1, 2, 0, 2, 0]), mixed)
    assert mixed == pytest.approx(expected, abs=1e-3)
