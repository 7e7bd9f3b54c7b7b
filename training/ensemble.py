"""Fits the two rounds of an `Ensemble`, for English and for the other languages."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from polyseme.engine.ensemble import Ensemble
from polyseme.engine.methods import Stage
from polyseme.fusion.loglinear import weigh
from training.examples import Examples, examples
from training.fitting import FeatureSet, fit
from training.semcor import Labelled, SemCor, by_sentence


class Sample(NamedTuple):
    data: Examples
    weight: float
    hidden: tuple[str, ...] = ()
    """Features to take away, so that English can stand in for a language that lacks them."""


def raw_texts(semcor: SemCor) -> list[Labelled]:
    """Held-out SemCor, half as whole texts and half as single sentences."""
    texts = semcor.held_out()
    return [*texts[::2], *by_sentence(texts[1::2])]


def english_samples(semcor: SemCor, stages: Sequence[Stage] = ()) -> dict[str, Sample]:
    return {
        "held out": Sample(examples(semcor.held_out(), semcor.lexicon, stages=stages), 1.0),
        "held out, raw": Sample(examples(raw_texts(semcor), semcor.lexicon, stages=stages, raw=True), 0.7),
    }


def is_rare(data: Examples) -> np.ndarray:
    """The labelled words whose right sense isn't their lemma's first."""
    batch = data.batch
    return (batch.total(data.right) > 0) & (batch.total(data.right & (batch.rank == 0)) == 0)


def fit_rounds(
    ensemble: Ensemble, samples: Mapping[str, Sample], rare_bonus: float = 0.0
) -> dict[str, dict[str, float]]:
    """A rare sense counts `1 + rare_bonus` times."""
    computed = []
    for data, weight, hidden in samples.values():
        features = {name: x for name, x in ensemble.first_round(data.batch).items() if name not in hidden}
        computed.append(FeatureSet(data, features, weight * (1 + rare_bonus * is_rare(data))))

    def fitted() -> dict[str, float]:
        weights = fit(computed, list(computed[0].features))
        return {name: weight for name, weight in weights.items() if weight}

    def logits(features: Mapping[str, np.ndarray], weights: Mapping[str, float]) -> np.ndarray:
        return weigh(dict(features), {name: weight for name, weight in weights.items() if name in features})

    first = fitted()
    for data, features, _ in computed:
        features |= ensemble.second_round(data.batch, data.batch.softmax(logits(features, first)))
    second = fitted()
    # The bonus bends the odds, so a temperature makes the scores probabilities again.
    plain = [
        FeatureSet(h.examples, {"all": logits(h.features, second)}, s.weight)
        for h, s in zip(computed, samples.values(), strict=True)
    ]
    scale = fit(plain, ["all"])["all"]
    for name, (data, features, _) in zip(samples, computed, strict=True):
        final = logits(features, second)
        print(
            f"{name}: {data.recall(logits(features, first)):.2f} before the graph, {data.recall(final):.2f} with it, "
            f"{data.recall(final, is_rare(data)):.1f} on rare senses, {data.recall(data.right * 1.0):.1f} at best",
            flush=True,
        )
    return {"prior": first, "all": {name: round(scale * weight, 3) for name, weight in second.items()}}
