"""Late fusion (Tchechmedjiev, Goulian and Schwab, 5.2). A vote is PMixture over rows that each cover one sense."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from polyseme.fusion.mixture import pmixture
from polyseme.text.batch import Batch


class Ballots(NamedTuple):
    """By voter and word."""

    choice: np.ndarray
    """The candidate chosen."""
    strength: np.ndarray
    """Its score, such as its nest's energy. 0 where the voter abstains."""

    @staticmethod
    def of(voters: Sequence["Ballots"]) -> "Ballots":
        return Ballots(*(np.concatenate(parts) for parts in zip(*voters, strict=True)))


def ballot(batch: Batch, scores: np.ndarray, ties: np.ndarray) -> Ballots:
    """One voter's best sense for each word. Among equals, that with the highest of `ties`, which is below 1."""
    strength = batch.top(scores)
    draws = np.where(scores == strength[batch.word], ties, -1.0)
    winners = np.where(draws == batch.top(draws)[batch.word], np.arange(len(scores)), -1)
    return Ballots(batch.top(winners)[None].astype(np.int32), strength[None])


def vote(batch: Batch, ballots: Ballots, weights: np.ndarray | float = 1.0) -> np.ndarray:
    """For each candidate, the total weight of the ballots cast for it."""
    cast = ((ballots.strength > 0) * np.asarray(weights, np.float64)).ravel()
    totals = np.zeros(len(batch.synset))
    pmixture(np.ones(len(totals)), cast, np.arange(len(cast) + 1), ballots.choice.ravel(), totals)
    return totals
