"""A log-linear fusion, with one set of learned weights for English and one for the other languages."""

from collections.abc import Mapping

import numpy as np

from polyseme.text.batch import Features


def weigh(features: Features, weights: Mapping[str, float]) -> np.ndarray:
    return sum((weight * features[name].astype(np.float64) for name, weight in weights.items()), np.zeros(1))


def weigh_known(features: Features, weights: Mapping[str, float]) -> np.ndarray:
    """A feature without a weight, such as one that tuning never saw vary, counts for nothing, as does an absent one."""
    return weigh(features, {name: weights[name] for name in features if name in weights})


def language_group(lang: str) -> str:
    """Only English has sense counts from a corpus, so it needs weights of its own."""
    return "en" if lang == "en" else "other"
