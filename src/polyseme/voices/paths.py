"""Degree and PLength (Navigli and Ponzetto, section 3.3), from the simple paths between a sense and its context.

The context of a word is the senses of the sentence's other words. Paths are counted, never listed: one step
is taken back from the context for the whole sentence, and two forward from each sense.
"""

from collections.abc import Iterator

import numpy as np

from polyseme.lexicon.graph import Graph, adjacency, undirected
from polyseme.lexicon.store import Edge, Lexicon
from polyseme.model.edges import Mined, edges_by_kind
from polyseme.storage.bundle import Bundle
from polyseme.storage.kernels import kernel
from polyseme.text.batch import Batch

FOLLOWED = (Edge.POINTER, Edge.HYPERNYM, Edge.ADDED, Edge.DEFINITION, Mined.TAGGED_DEFINITION)
MAX_DEPTH = 3
DEGREE = MAX_DEPTH
"""The column of `count_paths` after those for the lengths."""


def path_graphs(lexicon: Lexicon, directed: bool, mined: Bundle | None = None) -> tuple[Graph, Graph]:
    """Pointers but domains, definition links and added edges: followed forwards, and backwards."""

    def build() -> Bundle:
        edges = edges_by_kind(lexicon, mined)
        sources, targets, _ = np.hstack([edges[kind.name] for kind in FOLLOWED if kind.name in edges])
        if not directed:
            return Bundle(undirected(len(lexicon), sources, targets)[0]._asdict(), {})
        back = adjacency(len(lexicon), targets, sources)[0]
        forth = adjacency(len(lexicon), sources, targets)[0]
        return Bundle(forth._asdict() | {"back_starts": back.starts, "back_targets": back.targets}, {})

    name = f"paths-{'directed' if directed else 'undirected'}-1{mined.checksum if mined else ''}"
    arrays = lexicon.derived(name, build).arrays
    forth = Graph(arrays["starts"], arrays["targets"])
    return forth, Graph(arrays["back_starts"], arrays["back_targets"]) if directed else forth


class Paths:
    def __init__(self, forth: Graph, back: Graph, depth: int = MAX_DEPTH) -> None:
        self._forth, self._back, self._depth = forth, back, depth

    def degree(self, batch: Batch) -> np.ndarray:
        """How many of a sense's edges begin a path to the context."""
        return self._counts(batch)[:, DEGREE].astype(np.float64)

    def plength(self, batch: Batch) -> np.ndarray:
        """The sum over a sense's paths of 1 / e^(length - 1)."""
        counts = self._counts(batch)
        return sum((counts[:, length - 1] * path_weight(length) for length in (2, 3)), counts[:, 0] * 1.0)

    def walk(self, path: tuple[int, ...], context: set[int], length: int) -> Iterator[tuple[int, ...]]:
        """List the simple paths of exactly this length that continue `path` to the context."""
        if length > self._depth:
            return
        starts, targets = self._forth
        following = targets[starts[path[-1]] : starts[path[-1] + 1]].tolist()
        if len(path) == length:
            yield from ((*path, node) for node in following if node in context and node not in path)
        else:
            for node in following:
                if node not in path:
                    yield from self.walk((*path, node), context, length)

    def _counts(self, batch: Batch) -> np.ndarray:
        return count_paths(
            *self._forth, *self._back, self._depth, batch.sentence_starts, batch.word_starts, batch.synset,
            batch.lemma_pos_id, batch.has_sense, batch.is_target & batch.has_sense & batch.ambiguous,
        )  # fmt: skip


def path_weight(length: int) -> float:
    return float(np.exp(1.0 - length))


@kernel
def _mark(
    synsets: np.ndarray,
    change: int,
    owners: np.ndarray,
    near: np.ndarray,
    starts: np.ndarray,
    back: np.ndarray,
) -> None:
    """Add a word's senses to the context, or take them out. `near` counts each node's edges into the context."""
    for synset in synsets:
        before = owners[synset] > 0
        owners[synset] += change
        if before != (owners[synset] > 0):
            for edge in range(starts[synset], starts[synset + 1]):
                near[back[edge]] += change


@kernel
def _has_edge(starts: np.ndarray, targets: np.ndarray, source: int, target: int) -> bool:
    row = targets[starts[source] : starts[source + 1]]
    at = np.searchsorted(row, target)
    return bool(at < len(row) and row[at] == target)


@kernel
def count_paths(
    starts: np.ndarray,
    targets: np.ndarray,
    back_starts: np.ndarray,
    back: np.ndarray,
    depth: int,
    sentence_starts: np.ndarray,
    word_starts: np.ndarray,
    synset: np.ndarray,
    kind: np.ndarray,
    has_sense: np.ndarray,
    scored: np.ndarray,
) -> np.ndarray:
    """For each candidate: its simple paths to the context of 1, 2 and 3 edges, and the edges that begin one."""
    counts = np.zeros((len(synset), MAX_DEPTH + 1), np.int64)
    owners = np.zeros(len(starts) - 1, np.int32)
    near = np.zeros(len(starts) - 1, np.int32)
    for sentence in range(len(sentence_starts) - 1):
        words = range(sentence_starts[sentence], sentence_starts[sentence + 1])
        for word in words:
            if has_sense[word]:
                _mark(synset[word_starts[word] : word_starts[word + 1]], 1, owners, near, back_starts, back)
        for word in words:
            if not scored[word]:
                continue
            for change in (-1, 1):
                for twin in words:  # A word is no context for itself, however often it stands here.
                    if has_sense[twin] and kind[twin] == kind[word]:
                        senses = synset[word_starts[twin] : word_starts[twin + 1]]
                        _mark(senses, change, owners, near, back_starts, back)
                if change == 1:
                    break
                for candidate in range(word_starts[word], word_starts[word + 1]):
                    # A simple path can't end where it began, so the sense leaves the context for its turn.
                    own, held = synset[candidate : candidate + 1], owners[synset[candidate]]
                    owners[own[0]] = min(held, 1)
                    _mark(own[: min(held, 1)], -1, owners, near, back_starts, back)
                    _search(starts, targets, depth, own[0], owners, near, counts[candidate])
                    _mark(own[: min(held, 1)], 1, owners, near, back_starts, back)
                    owners[own[0]] = held
        for word in words:
            if has_sense[word]:
                _mark(synset[word_starts[word] : word_starts[word + 1]], -1, owners, near, back_starts, back)
    return counts


@kernel
def _search(
    starts: np.ndarray,
    targets: np.ndarray,
    depth: int,
    sense: int,
    owners: np.ndarray,
    near: np.ndarray,
    counts: np.ndarray,
) -> None:
    for first in targets[starts[sense] : starts[sense + 1]]:
        in_context = owners[first] > 0
        two = near[first] if depth >= 2 else 0
        three = 0
        if depth >= 3:
            following = targets[starts[first] : starts[first + 1]]
            for second in following:
                three += near[second] if second != sense else 0
            if in_context:  # Take out the walks that return to `first`.
                for second in following:
                    three -= second != sense and _has_edge(starts, targets, second, first)
        counts[0] += in_context
        counts[1] += two
        counts[2] += three
        counts[DEGREE] += in_context + two + three > 0
