"""A fast personalised PageRank.

Each synset has a *profile*, worked out once: the heaviest nodes of the walk that restarts from it. On an
undirected graph, the chance of walking from the context to a sense is the overlap of their profiles, once each
node is divided by its degree. So a word costs a few hundred additions, where iterating costs millions.
"""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

import numpy as np

from polyseme.lexicon.graph import Graph
from polyseme.storage.columns import rows_of, starts_of
from polyseme.storage.kernels import kernel
from polyseme.text.batch import Batch

SCALE = 1 << 15
"""Profiles and posteriors are fixed-point, so that sums are exact and don't depend on what came before."""
PARTS = 64
"""The profiles are worked out in this many parts, which threads share."""


class Profiles(NamedTuple):
    """All unsigned, which spares the kernels a test for a negative index at every step."""

    starts: np.ndarray
    nodes: np.ndarray
    weights: np.ndarray


@kernel
def push(
    starts: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
    strength: np.ndarray,
    source: int,
    damping: float,
    tolerance: float,
    rank: np.ndarray,
    residue: np.ndarray,
    touched: np.ndarray,
    queue: np.ndarray,
) -> int:
    """Andersen, Chung and Lang's forward push. Adds to `rank`; returns how many of `touched` it wrote.

    A node passes its residue on only while that exceeds `tolerance` for each of its edges.
    """
    residue[source], touched[0], queue[0] = 1.0, source, source
    seen, head, tail = 1, 0, 1
    while head < tail:
        node = queue[head % len(queue)]
        head += 1
        mass = residue[node]
        rank[node] += (1 - damping) * mass
        residue[node] = 0.0
        flow = damping * mass / max(strength[node], 1e-12)
        for edge in range(starts[node], starts[node + 1]):
            other = targets[edge]
            before = residue[other]
            if before == 0 and rank[other] == 0:
                touched[seen] = other
                seen += 1
            residue[other] += flow * weights[edge]
            if before <= tolerance * (starts[other + 1] - starts[other]) < residue[other]:
                queue[tail % len(queue)] = other
                tail += 1
    for node in touched[:seen]:
        rank[node] += (1 - damping) * residue[node]
        residue[node] = 0.0
    return seen


@kernel
def _profiles(
    starts: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
    strength: np.ndarray,
    damping: float,
    tolerance: float,
    size: int,
    sources: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The lengths of these nodes' profiles, and the profiles end to end."""
    count = len(starts) - 1
    rank, residue = np.zeros(count), np.zeros(count)
    touched, queue = np.empty(count, np.uint32), np.empty(count, np.uint32)
    lengths, end = np.zeros(len(sources), np.int64), 0
    nodes, values = np.empty(len(sources) * size, np.uint32), np.empty(len(sources) * size, np.uint16)
    damped = 1 / np.sqrt(np.maximum(strength, 1.0))
    for row, source in enumerate(sources):
        seen = push(
            starts, targets, weights, strength, source, damping, tolerance, rank, residue, touched, queue
        )
        reached = touched[:seen]
        heights = rank[reached] * damped[reached]
        rank[reached] = 0.0
        floor = np.partition(heights, seen - size)[seen - size] if seen > size else 0.0
        norm = np.sqrt(np.sum(heights * heights))
        for level in range(2):  # Those above the floor go in first, and ties fill what is left.
            for at in range(seen):
                if (heights[at] == floor if level else heights[at] > floor) and lengths[row] < size:
                    nodes[end], values[end] = reached[at], np.uint16(heights[at] / norm * SCALE)
                    lengths[row] += 1
                    end += 1
    return lengths, nodes[:end], values[:end]


def profiles(
    graph: Graph,
    weights: np.ndarray,
    tuning: Mapping[str, float],
    threads: int = 1,
    only: np.ndarray | None = None,
) -> Profiles:
    """Each synset's profile, or that of each in `only`, as a unit vector."""
    count = len(graph.starts) - 1
    strength = np.bincount(rows_of(graph.starts), weights, count)
    starts, targets = (column.astype(np.uint32) for column in graph)
    rules = tuning["damping"], tuning["tolerance"], int(tuning["size"])
    with ThreadPoolExecutor(threads) as pool:
        found = pool.map(
            partial(_profiles, starts, targets, weights, strength, *rules),
            np.array_split(np.arange(count), PARTS) if only is None else [only],
        )
        lengths, nodes, values = map(np.concatenate, zip(*found, strict=True))
    return Profiles(starts_of(lengths).astype(np.uint32), nodes, values)


def laid_over(old: Profiles, new: Profiles, synsets: np.ndarray, count: int) -> Profiles:
    """`count` profiles: the `new` ones for `synsets`, and the `old` for the rest."""
    rows = np.arange(count)
    rows[synsets] = len(old.starts) - 1 + np.arange(len(synsets))
    bounds = np.concatenate([old.starts[:-1], old.starts[-1] + new.starts]).astype(np.int64)
    runs = np.split(rows, np.flatnonzero(np.diff(rows) != 1) + 1)
    pieces = [slice(bounds[run[0]], bounds[run[-1] + 1]) for run in runs]
    joined = (np.concatenate(pair) for pair in zip(old[1:], new[1:], strict=True))
    nodes, weights = (np.concatenate([column[piece] for piece in pieces]) for column in joined)
    return Profiles(starts_of(np.diff(bounds)[rows]).astype(np.uint32), nodes, weights)


def relatedness(
    profile: Profiles, batch: Batch, posterior: np.ndarray, groups: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each candidate's overlap with the other words of its group, and how many those are.

    `groups` holds offsets of words: sentences or documents. Senses count as far as they are believed. Every
    occurrence of a word is left out of its own context, and a word that stands in a group n times counts as much
    as the square root of n different ones.
    """
    group = rows_of(groups)
    words = np.flatnonzero(batch.has_sense)
    _, run, repeats = np.unique(
        group[words] * np.int64(len(batch)) + batch.lemma_pos_id[words],
        return_inverse=True,
        return_counts=True,
    )
    share = np.zeros(len(batch))
    share[words] = repeats[run] ** -0.5
    mass = np.rint(posterior * share[batch.word] * SCALE).astype(np.int64)
    mass[posterior < 0.02] = 0
    order = words[np.argsort(run, kind="stable")]
    run_starts = np.concatenate([[0], np.cumsum(repeats)])
    group_runs = np.searchsorted(group[order[run_starts[:-1]]], np.arange(len(groups)))
    overlap = _overlaps(
        *profile, group_runs, run_starts, order, batch.word_starts, batch.synset, mass, batch.needs_scoring
    )
    others = np.maximum(np.bincount(group, share, len(groups) - 1)[group] - 1, 1)
    return overlap / SCALE**3, others[batch.word]


@kernel
def _spread(
    starts: np.ndarray,
    nodes: np.ndarray,
    weights: np.ndarray,
    words: np.ndarray,
    word_starts: np.ndarray,
    synset: np.ndarray,
    mass: np.ndarray,
    sign: int,
    context: np.ndarray,
) -> None:
    for word in words:
        for candidate in range(word_starts[word], word_starts[word + 1]):
            if mass[candidate]:
                amount = sign * mass[candidate]
                for at in range(starts[synset[candidate]], starts[synset[candidate] + 1]):
                    context[nodes[at]] += amount * weights[at]


@kernel
def _overlaps(
    starts: np.ndarray,
    nodes: np.ndarray,
    weights: np.ndarray,
    group_runs: np.ndarray,
    run_starts: np.ndarray,
    order: np.ndarray,
    word_starts: np.ndarray,
    synset: np.ndarray,
    mass: np.ndarray,
    scored: np.ndarray,
) -> np.ndarray:
    """A run is all occurrences of one word in one group; `order` lists words run by run."""
    overlap = np.zeros(len(synset))
    context = np.zeros(len(starts) - 1, np.int64)
    for group in range(len(group_runs) - 1):
        everyone = order[run_starts[group_runs[group]] : run_starts[group_runs[group + 1]]]
        _spread(starts, nodes, weights, everyone, word_starts, synset, mass, 1, context)
        for run in range(group_runs[group], group_runs[group + 1]):
            words = order[run_starts[run] : run_starts[run + 1]]
            if not scored[words].any():
                continue
            _spread(starts, nodes, weights, words, word_starts, synset, mass, -1, context)
            for word in words[scored[words]]:
                for candidate in range(word_starts[word], word_starts[word + 1]):
                    total = 0  # Profiles are unit vectors, so this is at most the group's mass times SCALE squared.
                    for at in range(starts[synset[candidate]], starts[synset[candidate] + 1]):
                        total += context[nodes[at]] * weights[at]
                    overlap[candidate] = total
            _spread(starts, nodes, weights, words, word_starts, synset, mass, 1, context)
        _spread(starts, nodes, weights, everyone, word_starts, synset, mass, -1, context)
    return overlap
