"""How far a score could move by chance, and whether two systems differ. Instances are the unit.

Instances with the same outcome are interchangeable, so each draw is of counts of the few distinct outcomes,
which is exact and takes no longer for a larger test set.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np

from polyseme.evaluation.scoring import Key, credit

SAMPLES = 10_000
_PERCENTILES = (2.5, 97.5)


class Comparison(NamedTuple):
    difference: float
    """The second system's F1 less the first's."""
    interval: tuple[float, float]
    p_value: float
    first_better: int
    second_better: int
    """On how many instances it earned more."""


def bootstrap_interval(gold: Key, answers: Key, samples: int = SAMPLES, seed: int = 0) -> tuple[float, float]:
    """The 95% percentile interval of F1."""
    if not gold:
        return 0.0, 0.0
    outcomes, counts = _outcomes(gold, answers)
    return _interval(
        _f1(_resampled(counts, samples, np.random.default_rng(seed)) @ outcomes[:, 0], len(gold))
    )


def paired_test(gold: Key, first: Key, second: Key, samples: int = SAMPLES, seed: int = 0) -> Comparison:
    """A two-sided randomisation test of F1, with a paired bootstrap interval of the difference.

    If the systems were alike, swapping their answers to an instance wouldn't matter. The p-value is the share
    of random swaps that part them at least as far as they are, counting the observed one.
    """
    if not gold:
        return Comparison(0.0, (0.0, 0.0), 1.0, 0, 0)
    outcomes, counts = _outcomes(gold, first, second)
    ones, others = outcomes[:, 0], outcomes[:, 1]
    random = np.random.default_rng(seed)

    def gap(kept: np.ndarray, swapped: np.ndarray) -> np.ndarray:
        return _f1(kept @ others + swapped @ ones, len(gold)) - _f1(kept @ ones + swapped @ others, len(gold))

    none = np.zeros_like(counts)
    observed = float(gap(counts, none))
    swaps = random.binomial(counts, 0.5, (samples, len(counts)))
    # The allowance keeps rounding from breaking ties.
    as_far = int(np.count_nonzero(np.abs(gap(counts - swaps, swaps)) >= abs(observed) - 1e-9))
    return Comparison(
        observed,
        _interval(gap(_resampled(counts, samples, random), none)),
        (as_far + 1) / (samples + 1),
        int(counts[ones[:, 0] > others[:, 0]].sum()),
        int(counts[others[:, 0] > ones[:, 0]].sum()),
    )


def _outcomes(gold: Key, *systems: Key) -> tuple[np.ndarray, np.ndarray]:
    """The distinct outcomes, as [outcome, system, (credit, answered)], and how many instances have each."""
    tally = Counter(
        tuple((credit(senses, answers.get(instance, ())), bool(answers.get(instance))) for answers in systems)
        for instance, senses in gold.items()
    )
    outcomes, counts = zip(*sorted(tally.items()), strict=True)
    return np.array(outcomes, float), np.array(counts)


def _resampled(counts: np.ndarray, samples: int, random: np.random.Generator) -> np.ndarray:
    return random.multinomial(counts.sum(), counts / counts.sum(), samples)


def _f1(totals: np.ndarray, instances: int) -> np.ndarray:
    return 200 * totals[..., 0] / (totals[..., 1] + instances)


def _interval(values: np.ndarray) -> tuple[float, float]:
    low, high = np.percentile(values, _PERCENTILES)
    return float(low), float(high)
