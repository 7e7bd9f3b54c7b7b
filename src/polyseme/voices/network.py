"""The graph's voices for the learned methods: PageRank from the sentence and the document, and direct links."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import xxhash
from numba import njit

from polyseme.batch import Batch
from polyseme.lexicon.bundle import Bundle
from polyseme.lexicon.graph import Graph, undirected
from polyseme.lexicon.mined import Mined, unpack
from polyseme.lexicon.store import Edge, Lexicon
from polyseme.progress import progress
from polyseme.voices import pagerank
from polyseme.voices.priors import Signals
from polyseme.weights import shipped

NEAR = 2
"""How many content words away a neighbour may stand to count as a collocate."""
SENTENCE_DOUBT = 3
DOCUMENT_DOUBT = 15


def weighted_graph(
    lexicon: Lexicon, by_kind: Mapping[str, float], mined: Bundle | None
) -> tuple[Graph, np.ndarray]:
    """All edges, undirected. An edge's weight grows with the logarithm of how often it is listed."""
    kinds = np.array([by_kind[kind.name] for kind in Edge])[lexicon.arrays["edge_kind"]]
    columns = [lexicon.arrays["edge_from"], lexicon.arrays["edge_to"], kinds]
    if mined:
        found = unpack(mined, lexicon)
        more = (
            found.sources,
            found.targets,
            np.array([by_kind[kind.name] for kind in Mined])[found.kinds] * found.times,
        )
        # WordNet's definitions have tagged links. Only added concepts keep those to commonest senses.
        kinds[(lexicon.arrays["edge_kind"] == Edge.DEFINITION) & (columns[0] < lexicon.wordnet_size)] = 0
        columns = [np.concatenate(pair) for pair in zip(columns, more, strict=True)]
    sources, targets, amounts = (column[columns[2] > 0] for column in columns)
    graph, places = undirected(len(lexicon), sources, targets)
    return graph, np.log1p(np.bincount(places, np.tile(amounts, 2))).astype(np.float32)


def _uses(lexicon: Lexicon, mined: Bundle | None) -> np.ndarray:
    """The logarithm of how many definitions use each sense: a count that even rare words have."""
    found = unpack(mined, lexicon) if mined else None
    used = (
        found.targets[found.kinds == Mined.TAGGED_DEFINITION] if found else lexicon.edges(Edge.DEFINITION)[1]
    )
    return np.log1p(np.bincount(used, minlength=len(lexicon))).astype(np.float32)


class Network:
    def __init__(self, lexicon: Lexicon, tuning: Mapping[str, Any], see_document: bool = True) -> None:
        mined = shipped("edges") if Mined.COLLOCATION.name in tuning["edges"] else None

        def build() -> Bundle:
            with progress("Preparing the graph"):
                graph, weights = weighted_graph(lexicon, tuning["edges"], mined)
                profiles = pagerank.profiles(graph, weights, tuning)
            arrays = {f"profile_{name}": array for name, array in profiles._asdict().items()}
            return Bundle(arrays | graph._asdict() | {"weights": weights, "uses": _uses(lexicon, mined)}, {})

        key = xxhash.xxh3_64_hexdigest(repr((tuning, mined and mined.checksum)).encode())
        arrays = lexicon.derived(f"network-2-{key}", build).arrays
        self.graph, self._weights = Graph(arrays["starts"], arrays["targets"]), arrays["weights"]
        self._profiles = pagerank.Profiles(*(arrays[f"profile_{name}"] for name in pagerank.Profiles._fields))
        self._uses = arrays["uses"]
        self.see_document = see_document

    def signals(self, batch: Batch, belief: np.ndarray) -> Signals:
        """`belief` is how likely each candidate is before the graph is heard."""
        belief = batch.shares(np.sqrt(belief))  # The context's rarer senses say more than their odds suggest.
        sentence = pagerank.relatedness(self._profiles, batch, belief, batch.sentence_starts, SENTENCE_DOUBT)
        wider = batch.document_words if self.see_document else batch.sentence_starts
        document = pagerank.relatedness(self._profiles, batch, belief, wider, DOCUMENT_DOUBT)
        links = _links(
            *self.graph, self._weights, batch.sentence_starts, batch.word_starts, batch.synset, belief,
            batch.word_kind, batch.meant, batch.wanted & batch.ambiguous,
        )  # fmt: skip
        degree = self.graph.starts[batch.synset + 1] - self.graph.starts[batch.synset]
        return {
            "pagerank.sentence": np.log1p(sentence * 1e3),
            "pagerank.sentence_root": np.sqrt(sentence * 1e2),
            "pagerank.document": np.log1p(document * 1e3),
            "pagerank.document_root": np.sqrt(document * 1e2),
            "links.near": np.log1p(links[:, 0]),
            "links.far": np.log1p(links[:, 1]),
            "links.degree": np.log1p(degree),
            "links.uses": self._uses[batch.synset],
        }


@njit(cache=True, nogil=True)
def _links(
    starts: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
    sentence_starts: np.ndarray,
    word_starts: np.ndarray,
    synset: np.ndarray,
    belief: np.ndarray,
    kind: np.ndarray,
    meant: np.ndarray,
    scored: np.ndarray,
) -> np.ndarray:
    """For each candidate, the weight of its edges to the senses of near words, and of the sentence's others."""
    links = np.zeros((len(synset), 2))
    # The sentence's candidates, chained by synset, so that one pass over a sense's edges finds them.
    last = np.full(len(starts) - 1, -1, np.int32)
    previous = np.empty(len(synset), np.int32)
    owner = np.empty(len(synset), np.int32)
    place = np.cumsum(meant)
    for sentence in range(len(sentence_starts) - 1):
        first, end = sentence_starts[sentence], sentence_starts[sentence + 1]
        for word in range(first, end):
            for candidate in range(word_starts[word], word_starts[word + 1] if meant[word] else 0):
                previous[candidate], owner[candidate] = last[synset[candidate]], word
                last[synset[candidate]] = candidate
        for word in range(first, end):
            for candidate in range(word_starts[word], word_starts[word + 1] if scored[word] else 0):
                for edge in range(starts[synset[candidate]], starts[synset[candidate] + 1]):
                    other = last[targets[edge]]
                    while other >= 0:
                        if kind[owner[other]] != kind[word]:
                            far = abs(place[owner[other]] - place[word]) > NEAR
                            links[candidate, int(far)] += weights[edge] * np.sqrt(belief[other])
                        other = previous[other]
        last[synset[word_starts[first] : word_starts[end]]] = -1
    return links
