"""The lexicon's edges as adjacency lists."""

from typing import NamedTuple

import numpy as np

from polyseme.storage.columns import starts_of


class Graph(NamedTuple):
    """The edges from node i go to `targets[starts[i]:starts[i + 1]]`, in rising order."""

    starts: np.ndarray
    targets: np.ndarray


def adjacency(size: int, sources: np.ndarray, targets: np.ndarray) -> tuple[Graph, np.ndarray]:
    """The graph with each edge once and no loops, and for each edge given, its place there (-1 for a loop)."""
    proper = sources != targets
    pairs, inverse = np.unique(sources[proper].astype(np.int64) * size + targets[proper], return_inverse=True)
    places = np.full(len(sources), -1)
    places[proper] = inverse
    starts = starts_of(np.bincount(pairs // size, minlength=size))
    return Graph(starts, (pairs % size).astype(np.int32)), places


def undirected(size: int, sources: np.ndarray, targets: np.ndarray) -> tuple[Graph, np.ndarray]:
    """As `adjacency`, with the edges given followed by their reverses."""
    return adjacency(size, np.concatenate([sources, targets]), np.concatenate([targets, sources]))
