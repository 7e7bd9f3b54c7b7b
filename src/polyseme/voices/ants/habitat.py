"""The ant colony's state, as flat arrays. docs/ant-colony.md explains each of the rules' parameters."""

from typing import NamedTuple

import numpy as np

NOWHERE = -1
ANT = np.dtype(
    [
        ("load", "f8"), ("mother", "i4"), ("node", "i4"), ("previous", "i4"), ("language", "i2"),
        ("returning", "?"),
    ],
    align=True,
)  # fmt: skip


class Rules(NamedTuple):
    cycles: int
    life: int
    energy: float
    nest_energy: float
    bite: float
    load: float
    deposit: float
    evaporation: float
    odour_slots: int
    odour_deposit: float
    scent: float
    bridges: int
    reluctance: float
    following: float
    gift: float
    upkeep: float
    favour: float
    roaming: float


class Habitat(NamedTuple):
    """What runs share. Nodes are numbered nests first, then words, sentences and the text."""

    parent: np.ndarray
    child_starts: np.ndarray
    kind: np.ndarray
    """For each nest, its word's `Batch.lemma_pos_id`."""
    gloss: np.ndarray
    """For each nest, its row of `similarity`."""
    similarity: np.ndarray
    """By language and two glosses. Its mean is about 1."""
    appeal: np.ndarray
    """By language and nest. A word's appeals sum to 1."""
    scent: np.ndarray
    """By language, nest and plain node: how much the nests below that node attract the nest's ants."""


class Colony(NamedTuple):
    """What a run changes."""

    energy: np.ndarray
    pheromone: np.ndarray
    """On the edge from each node to its parent."""
    odour: np.ndarray
    """For each node, the glosses that ants have left in its slots."""
    bridge_end: np.ndarray
    bridge_pheromone: np.ndarray
    """By nest and slot. 0 where there is no bridge."""
    befriended: np.ndarray
    """Whether a node ever had a bridge."""
    ants: np.ndarray
    """By word and cycle of birth, modulo the life: an ant dies when its place is needed again."""
    random: np.ndarray
    weights: np.ndarray
    """Room for the weights of one choice."""


def found(habitat: Habitat, rules: Rules, seed: int) -> Colony:
    nodes, nests = len(habitat.parent), len(habitat.gloss)
    ants = np.zeros((habitat.parent[nests - 1] + 1 - nests, rules.life), ANT)
    ants["mother"] = NOWHERE
    return Colony(
        np.where(np.arange(nodes) < nests, rules.nest_energy, rules.energy),
        np.zeros(nodes),
        np.full((nodes, rules.odour_slots), NOWHERE, np.int32),
        np.zeros((nests, rules.bridges), np.int32),
        np.zeros((nests, rules.bridges)),
        np.zeros(nodes, bool),
        ants,
        np.array([seed], np.uint64),
        np.zeros(nodes + rules.bridges),
    )
