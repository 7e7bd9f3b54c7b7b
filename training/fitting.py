"""Fits a log-linear fusion by maximum likelihood."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from polyseme.storage.columns import rows_of, starts_of
from polyseme.text.batch import Features
from training.examples import Examples


class FeatureSet(NamedTuple):
    examples: Examples
    features: Features
    weight: float | np.ndarray = 1.0
    """Of each word."""


def fit(sets: Iterable[FeatureSet], names: Sequence[str], ridge: float = 2.0) -> dict[str, float]:
    tables, right, sizes, weights = [], [], [], []
    for (batch, correct, *_), features, weight in sets:
        words = (batch.total(correct) > 0) & batch.needs_scoring & (np.asarray(weight) > 0)
        kept = words[batch.word]
        tables.append(
            np.column_stack([features.get(name, 0 * kept)[kept] for name in names]).astype(np.float64)
        )
        right.append(correct[kept])
        sizes.append(np.diff(batch.word_starts)[words])
        weights.append(np.broadcast_to(weight, len(batch))[words])
    table, correct, weight = np.concatenate(tables), np.concatenate(right), np.concatenate(weights)
    theta = likeliest(table, correct, starts_of(np.concatenate(sizes)), weight, ridge)
    return dict(zip(names, theta.round(3).tolist(), strict=True))


def logistic(table: np.ndarray, truth: np.ndarray, cost: np.ndarray, ridge: float) -> np.ndarray:
    """The weights of a logistic regression on `table`'s columns."""

    def loss(theta: np.ndarray) -> tuple[float, np.ndarray]:
        odds = table @ theta
        slope = (cost * (expit(odds) - truth)) @ table + 2 * ridge * theta
        return cost @ (np.logaddexp(0, odds) - truth * odds) + ridge * theta @ theta, slope

    return minimize(loss, np.zeros(table.shape[1]), jac=True, method="L-BFGS-B").x


def likeliest(
    table: np.ndarray,
    correct: np.ndarray,
    starts: np.ndarray,
    weight: np.ndarray,
    ridge: float,
    offset: float | np.ndarray = 0.0,
) -> np.ndarray:
    """The weights of `table`'s columns that give each word's correct rows the highest probability together."""
    word = rows_of(starts)

    def loss(theta: np.ndarray) -> tuple[float, np.ndarray]:
        logits = table @ theta + offset
        odds = np.exp(logits - np.maximum.reduceat(logits, starts[:-1])[word])
        total, good = np.bincount(word, odds), np.bincount(word, odds * correct) + 1e-300
        slope = weight[word] * odds * (1 / total[word] - correct / good[word])
        return weight @ np.log(total / good) + ridge * theta @ theta, slope @ table + 2 * ridge * theta

    return minimize(loss, np.zeros(table.shape[1]), jac=True, method="L-BFGS-B", options={"ftol": 1e-7}).x
