"""Edges that our own context voice found. `training/mining.py` makes them."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from polyseme.lexicon.store import Edge, Lexicon
from polyseme.model.folder import require_match, wordnet_digest
from polyseme.storage.bundle import Bundle
from polyseme.storage.columns import Arrays, rows_of, starts_of

MOST_TIMES = 31


class Mined(IntEnum):
    TAGGED_DEFINITION = 0
    """From a synset to the sense of a word in its definition."""
    TAGGED_EXAMPLE = 1
    """From a synset to the sense of a word in one of its examples."""
    COLLOCATION = 2
    """Between senses that stand close together in running text."""


class MinedEdges(NamedTuple):
    sources: np.ndarray
    targets: np.ndarray
    kinds: np.ndarray
    times: np.ndarray


def pack(edges: MinedEdges, size: int) -> Arrays:
    """Three bytes an edge: 17 bits of target, 2 of kind and 5 of count."""
    order = np.lexsort((edges.targets, edges.kinds, edges.sources))
    codes = (edges.targets | edges.kinds << 17 | np.minimum(edges.times, MOST_TIMES) << 19)[order]
    starts = starts_of(np.bincount(edges.sources, minlength=size)).astype(np.uint32)
    return {"starts": starts, "low": codes.astype(np.uint16), "high": (codes >> 16).astype(np.uint8)}


def edges_by_kind(lexicon: Lexicon, mined: Bundle | None) -> dict[str, np.ndarray]:
    """By the name of an `Edge` or a `Mined`, three rows: sources, targets, and how often each edge was found.

    With `mined`, WordNet's definitions link to their words' tagged senses, and only added concepts keep their
    links to commonest senses.
    """
    edges = {}
    for kind in Edge:
        sources, targets = lexicon.edges(kind)
        edges[kind.name] = np.array([sources, targets, np.ones_like(sources)])
    if mined:
        found, defining = unpack(mined, lexicon), edges[Edge.DEFINITION.name]
        edges[Edge.DEFINITION.name] = defining[:, defining[0] >= lexicon.wordnet_size]
        rows = np.array([found.sources, found.targets, found.times])
        edges |= {kind.name: rows[:, found.kinds == kind] for kind in Mined}
    return edges


def unpack(packed: Bundle, lexicon: Lexicon) -> MinedEdges:
    require_match("The mined edges", wordnet_digest(lexicon), "lexicon", packed.meta["wordnet"])
    starts, low, high = (packed.arrays[name].astype(np.int32) for name in ("starts", "low", "high"))
    codes = low | high << 16
    return MinedEdges(rows_of(starts), codes & (1 << 17) - 1, codes >> 17 & 3, codes >> 19)
