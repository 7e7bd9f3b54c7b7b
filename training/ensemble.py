"""Fits the two rounds of an `Ensemble`, for English and for the other languages."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from polyseme.batch import Batch
from polyseme.fusion.learned import Ensemble, weigh
from training.examples import Examples, examples
from training.fitting import Heard, fit
from training.semcor import Labelled, SemCor, by_sentence


class Sample(NamedTuple):
    data: Examples
    weight: float
    hidden: tuple[str, ...] = ()
    """Signals to take away, so that English can stand in for a language that lacks them."""


def raw_texts(semcor: SemCor) -> list[Labelled]:
    """Held-out SemCor, half as whole texts and half as single sentences."""
    texts = semcor.held_out()
    return [*texts[::2], *by_sentence(texts[1::2])]


def english_samples(semcor: SemCor, prepare: Callable[[Batch], Batch] | None = None) -> dict[str, Sample]:
    return {
        "held out": Sample(examples(semcor.held_out(), semcor.lexicon, prepare=prepare), 1.0),
        "held out, raw": Sample(examples(raw_texts(semcor), semcor.lexicon, prepare=prepare, raw=True), 0.7),
    }


def is_rare(data: Examples) -> np.ndarray:
    """The labelled words whose right sense isn't their lemma's first."""
    batch = data.batch
    return (batch.total(data.right) > 0) & (batch.total(data.right & (batch.rank == 0)) == 0)


def fit_rounds(
    ensemble: Ensemble, samples: Mapping[str, Sample], rare_bonus: float = 0.0
) -> dict[str, dict[str, float]]:
    """A rare sense counts `1 + rare_bonus` times."""
    heard = []
    for data, weight, hidden in samples.values():
        signals = {name: x for name, x in ensemble.first_round(data.batch).items() if name not in hidden}
        heard.append(Heard(data, signals, weight * (1 + rare_bonus * is_rare(data))))

    def fitted() -> dict[str, float]:
        weights = fit(heard, list(heard[0].signals))
        return {name: weight for name, weight in weights.items() if weight}

    def logits(signals: Mapping[str, np.ndarray], weights: Mapping[str, float]) -> np.ndarray:
        return weigh(dict(signals), {name: weight for name, weight in weights.items() if name in signals})

    first = fitted()
    for data, signals, _ in heard:
        signals |= ensemble.second_round(data.batch, data.batch.softmax(logits(signals, first)))
    second = fitted()
    # The bonus bends the odds, so a temperature makes the scores probabilities again.
    plain = [
        Heard(h.examples, {"all": logits(h.signals, second)}, s.weight)
        for h, s in zip(heard, samples.values(), strict=True)
    ]
    scale = fit(plain, ["all"])["all"]
    for name, (data, signals, _) in zip(samples, heard, strict=True):
        final = logits(signals, second)
        print(
            f"{name}: {data.recall(logits(signals, first)):.2f} before the graph, {data.recall(final):.2f} with it, "
            f"{data.recall(final, is_rare(data)):.1f} on rare senses, {data.recall(data.right * 1.0):.1f} at best",
            flush=True,
        )
    return {"prior": first, "all": {name: round(scale * weight, 3) for name, weight in second.items()}}
