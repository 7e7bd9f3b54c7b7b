"""Fits the two rounds of an `Ensemble`, for English and for the other languages."""

from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from polyseme.engine.ensemble import Ensemble
from polyseme.engine.methods import Stage
from polyseme.fusion.loglinear import weigh_known
from polyseme.text.batch import Voice
from training import projection, written
from training.examples import Examples, dev_sets, examples, treebank_examples, written_examples
from training.fitting import FeatureSet, fit
from training.semcor import Labelled, SemCor, by_sentence, fragments
from training.written import DEV, FITTED

WRITTEN_WEIGHT = 3.0
ENGLISH_ONLY = ("frequency.sense", "frequency.unseen", "frequency.rank", "word.synonyms")


class Sample(NamedTuple):
    data: Examples
    weight: float
    hidden: tuple[str, ...] = ()
    """Features to take away, so that English can stand in for a language that lacks them."""


class Sources(NamedTuple):
    semcor: SemCor
    corpora: Path | None
    """Open corpora, of which the treebanks' dev parts and NTREX's first lines are fitted on."""
    gold: Path | None
    """Public sets, whose dev parts are only reported on."""


def raw_texts(semcor: SemCor) -> list[Labelled]:
    """Held-out SemCor, half as whole texts and half as single sentences."""
    texts = semcor.held_out()
    return [*texts[::2], *by_sentence(texts[1::2])]


def english_samples(semcor: SemCor, stages: Sequence[Stage] = ()) -> dict[str, Sample]:
    lexicon, one_in = semcor.lexicon, semcor.one_text_in
    return {
        "held out": Sample(examples(semcor.held_out(), lexicon, stages=stages), 1.0),
        "held out, raw": Sample(examples(raw_texts(semcor), lexicon, stages=stages, raw=True), 0.7),
        "held out, brief": Sample(
            examples(fragments(semcor.held_out(), 5), lexicon, stages=stages, raw=True), 1.0
        ),
        "written": Sample(written_examples(lexicon, "en", FITTED, stages, one_in), WRITTEN_WEIGHT),
        "written, dev": Sample(written_examples(lexicon, "en", DEV, stages, one_in), 0.0),
    }


def other_samples(
    sources: Sources, english: Mapping[str, Sample], voice: Voice, stages: Sequence[Stage] = ()
) -> dict[str, Sample]:
    """No running text has open labels outside English. So `voice` labels the English of parallel text, and English
    without its counts stands in too."""
    (semcor, corpora, gold), lexicon = sources, sources.semcor.lexicon
    samples = {
        f"{name}, as foreign": Sample(sample.data, 0.05, ENGLISH_ONLY)
        for name, sample in english.items()
        if "held" in name
    }
    for lang, (part, weight) in product(written.languages(), {FITTED: 2.0, DEV: 0.0}.items()):
        samples[f"{lang} {part}"] = Sample(
            written_examples(lexicon, lang, part, stages, semcor.one_text_in), weight
        )
    if corpora:
        senses = projection.english_senses(corpora, lexicon, stages, voice)
        for lang, data in projection.projected(corpora, lexicon, stages, senses):
            samples[f"{lang} projected"] = Sample(data, 1.0)
        for lang, data in treebank_examples(corpora, lexicon, stages):
            samples[f"{lang} treebank"] = Sample(data, 1.5)
    return samples | {f"XL-WSD {name}": Sample(data, 0.0) for name, data in dev_sets(gold, lexicon, stages)}


def is_rare(data: Examples) -> np.ndarray:
    """The labelled words whose right sense isn't their lemma's first."""
    batch = data.batch
    return (batch.total(data.right) > 0) & (batch.total(data.right & (batch.rank == 0)) == 0)


def fit_rounds(
    ensemble: Ensemble, samples: Mapping[str, Sample], rare_bonus: float = 0.0
) -> dict[str, dict[str, float]]:
    """A rare sense counts `1 + rare_bonus` times. A sample of weight 0 is only reported on."""
    computed = []
    for data, weight, hidden in samples.values():
        features = {name: x for name, x in ensemble.first_round(data.batch).items() if name not in hidden}
        computed.append(FeatureSet(data, features, weight * data.weights * (1 + rare_bonus * is_rare(data))))

    def fitted() -> dict[str, float]:
        weights = fit(computed, list(dict.fromkeys(name for each in computed for name in each.features)))
        return {name: weight for name, weight in weights.items() if weight}

    first = fitted()
    for data, features, _ in computed:
        features |= ensemble.second_round(data.batch, data.batch.softmax(weigh_known(features, first)))
    second = fitted()
    # The bonus and the written sentences bend the odds, so a temperature makes the scores probabilities again.
    plain = [
        FeatureSet(
            h.examples,
            {"all": weigh_known(h.features, second)},
            s.weight * s.data.weights * (name != "written"),
        )
        for h, (name, s) in zip(computed, samples.items(), strict=True)
    ]
    scale = fit(plain, ["all"])["all"]
    for name, (data, features, _) in zip(samples, computed, strict=True):
        final = weigh_known(features, second)
        print(
            f"{name}: {data.recall(weigh_known(features, first)):.2f} before the graph, "
            f"{data.recall(final):.2f} with it, "
            f"{data.recall(final, is_rare(data)):.1f} on rare senses, {data.recall(data.right * 1.0):.1f} at best",
            flush=True,
        )
    return {"prior": first, "all": {name: round(scale * weight, 3) for name, weight in second.items()}}
