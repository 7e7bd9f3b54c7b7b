"""Direct edges between the senses of one sentence's words."""

from typing import NamedTuple

import numpy as np

from polyseme.lexicon.graph import Graph
from polyseme.storage.columns import rows_of, starts_of
from polyseme.storage.kernels import kernel
from polyseme.text.batch import Batch

NEAR = 2
"""How many content words away a neighbour may stand to count as a collocate."""


class Links(NamedTuple):
    """Each edge once, at its end of lower degree, so that a hub's thousands are never gone through."""

    starts: np.ndarray
    targets: np.ndarray
    weights: np.ndarray


def links_of(graph: Graph, weights: np.ndarray) -> Links:
    """Of an undirected graph."""
    degree, sources = np.diff(graph.starts), rows_of(graph.starts)
    place = np.argsort(np.argsort(degree, kind="stable"))
    kept = place[sources] < place[graph.targets]
    starts = starts_of(np.bincount(sources[kept], minlength=len(degree)))
    return Links(starts.astype(np.uint32), graph.targets[kept].astype(np.uint32), weights[kept])


def linked(links: Links, batch: Batch, posterior: np.ndarray) -> np.ndarray:
    """For each candidate, the weight of its edges to the senses of near words, and of the sentence's others."""
    return _linked(
        *links, batch.sentence_starts, batch.word_starts, batch.word, batch.synset, np.sqrt(posterior),
        batch.lemma_pos_id, batch.has_sense,
    )  # fmt: skip


@kernel
def _linked(
    starts: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
    sentence_starts: np.ndarray,
    word_starts: np.ndarray,
    word_of: np.ndarray,
    synset: np.ndarray,
    strength: np.ndarray,
    kind: np.ndarray,
    has_sense: np.ndarray,
) -> np.ndarray:
    links = np.zeros((len(synset), 2))
    # The sentence's candidates, chained by synset, so that one pass over a sense's edges finds them.
    last = np.full(len(starts) - 1, -1, np.int32)
    previous = np.empty(len(synset), np.int32)
    place = np.cumsum(has_sense)
    for sentence in range(len(sentence_starts) - 1):
        first, end = word_starts[sentence_starts[sentence]], word_starts[sentence_starts[sentence + 1]]
        for candidate in range(first, end):
            if has_sense[word_of[candidate]]:
                previous[candidate], last[synset[candidate]] = last[synset[candidate]], candidate
        for candidate in range(first, end):
            word = word_of[candidate]
            if has_sense[word]:
                for edge in range(starts[synset[candidate]], starts[synset[candidate] + 1]):
                    other = last[targets[edge]]
                    while other >= 0:
                        if kind[word_of[other]] != kind[word]:
                            far = int(abs(place[word_of[other]] - place[word]) > NEAR)
                            links[candidate, far] += weights[edge] * strength[other]
                            links[other, far] += weights[edge] * strength[candidate]
                        other = previous[other]
        last[synset[first:end]] = -1
    return links
