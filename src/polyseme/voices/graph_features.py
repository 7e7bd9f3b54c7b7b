"""The graph's voices for the learned methods: PageRank from the sentence and the document, and direct links."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import xxhash

from polyseme.lexicon.graph import Graph, undirected
from polyseme.lexicon.store import Edge, Lexicon
from polyseme.model.edges import Mined, edges_by_kind
from polyseme.storage.bundle import Bundle
from polyseme.storage.progress import progress
from polyseme.text.batch import Batch, Features
from polyseme.voices import pagerank
from polyseme.voices.links import Links, linked, links_of

SENTENCE_DOUBT = 3
DOCUMENT_DOUBT = 15
"""Unrelated words to count in, so that a short text's chance overlaps weigh less."""


def weighted_graph(
    size: int, edges: Mapping[str, np.ndarray], by_kind: Mapping[str, float]
) -> tuple[Graph, np.ndarray]:
    """Undirected. An edge's weight grows with the logarithm of how often it is listed."""
    kinds = [kind for kind in edges if by_kind[kind] > 0]
    sources, targets = np.hstack([edges[kind][:2] for kind in kinds])
    amounts = np.concatenate([edges[kind][2] * by_kind[kind] for kind in kinds])
    graph, places = undirected(size, sources, targets)
    return graph, np.log1p(np.bincount(places, np.tile(amounts, 2))).astype(np.float32)


class GraphFeatures:
    def __init__(
        self,
        lexicon: Lexicon,
        tuning: Mapping[str, Any],
        mined: Bundle | None,
        see_document: bool = True,
        threads: int = 1,
    ) -> None:
        def build() -> Bundle:
            with progress("Preparing the graph"):
                edges = edges_by_kind(lexicon, mined)
                graph, weights = weighted_graph(len(lexicon), edges, tuning["edges"])
                if lexicon.is_small_addition():
                    old = GraphFeatures(lexicon.default, tuning, mined, threads=threads)._profiles
                    touched = np.union1d(
                        edges[Edge.ADDED.name][:2], np.arange(len(lexicon.default), len(lexicon))
                    )
                    new = pagerank.profiles(graph, weights, tuning, only=touched)
                    profiles = pagerank.laid_over(old, new, touched, len(lexicon))
                else:
                    profiles = pagerank.profiles(graph, weights, tuning, threads)
            arrays = {f"profile_{name}": array for name, array in profiles._asdict().items()}
            arrays |= {f"link_{name}": array for name, array in links_of(graph, weights)._asdict().items()}
            # How many definitions use a sense is a count that even rare words have.
            used = edges[(Mined.TAGGED_DEFINITION if mined else Edge.DEFINITION).name][1]
            counts = {"degree": np.diff(graph.starts), "uses": np.bincount(used, minlength=len(lexicon))}
            return Bundle(arrays | {name: np.log1p(x).astype(np.float32) for name, x in counts.items()}, {})

        key = xxhash.xxh3_64_hexdigest(repr((tuning, mined and mined.checksum)).encode())
        if len(lexicon.arrays["edge_to"]) == len(lexicon.default.arrays["edge_to"]) and len(lexicon) == len(
            lexicon.default
        ):
            lexicon = lexicon.default
        arrays = lexicon.derived(f"network-3-{key}", build).arrays
        self._profiles = pagerank.Profiles(*(arrays[f"profile_{name}"] for name in pagerank.Profiles._fields))
        self._links = Links(*(arrays[f"link_{name}"] for name in Links._fields))
        self._degree, self._uses = arrays["degree"], arrays["uses"]
        self.see_document = see_document

    def features(self, batch: Batch, posterior: np.ndarray) -> Features:
        """`posterior` is how likely each candidate is without the graph."""
        posterior = batch.shares(
            np.sqrt(posterior)
        )  # The context's rarer senses say more than their odds suggest.
        overlap, others = pagerank.relatedness(self._profiles, batch, posterior, batch.sentence_starts)
        sentence = overlap / (others + SENTENCE_DOUBT)
        if self.see_document and not np.array_equal(batch.document_words, batch.sentence_starts):
            overlap, others = pagerank.relatedness(self._profiles, batch, posterior, batch.document_words)
        document = overlap / (others + DOCUMENT_DOUBT)
        near, far = linked(self._links, batch, posterior).T
        return {
            "pagerank.sentence": np.log1p(sentence * 1e3),
            "pagerank.sentence_root": np.sqrt(sentence * 1e2),
            "pagerank.document": np.log1p(document * 1e3),
            "pagerank.document_root": np.sqrt(document * 1e2),
            "links.near": np.log1p(near),
            "links.far": np.log1p(far),
            "links.degree": self._degree[batch.synset],
            "links.uses": self._uses[batch.synset],
        }
