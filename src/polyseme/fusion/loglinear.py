"""A log-linear fusion, with one set of learned weights for English and one for the other languages."""

from collections.abc import Mapping

import numpy as np

from polyseme.text.batch import Features


def weigh(features: Features, weights: Mapping[str, float]) -> np.ndarray:
    return sum((weight * features[name].astype(np.float64) for name, weight in weights.items()), np.zeros(1))


def language_group(lang: str) -> str:
    """Only English has sense counts from a corpus, so it needs weights of its own."""
    return "en" if lang == "en" else "other"
