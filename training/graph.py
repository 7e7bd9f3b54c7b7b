"""Fits the `graph` method's fusion: for English on held-out SemCor, and for the rest on the dev sets too."""

from pathlib import Path
from typing import Any

from polyseme.engine.ensemble import Ensemble
from polyseme.engine.methods import priors
from polyseme.model.folder import Model
from polyseme.voices.graph_features import GraphFeatures
from training.ensemble import Sample, english_samples, fit_rounds
from training.examples import dev_sets, examples
from training.semcor import SemCor, word_by_word

LISTED = {"POINTER": 1, "HYPERNYM": 1, "DOMAIN": 1, "DEFINITION": 1, "SEMCOR": 1, "ADDED": 2}
UNMINED = {"damping": 0.85, "tolerance": 0.0003, "size": 64, "edges": LISTED}
"""The network of the first `joint`, which then mines the other edges."""
MINED = {"TAGGED_DEFINITION": 1, "TAGGED_EXAMPLE": 1, "COLLOCATION": 0.5}
NETWORK = {"damping": 0.85, "tolerance": 0.0001, "size": 128, "edges": LISTED | MINED}
TRANSLATED = ("de", "es", "fr", "it", "nl", "pt", "ru", "sv")


def other_samples(semcor: SemCor, gold: Path | None) -> dict[str, Sample]:
    """The dev sets are small and nearly all nouns, so SemCor translated word by word fills in."""
    samples = {name: Sample(data, 1.0) for name, data in dev_sets(gold, semcor.lexicon)}
    translated = list(word_by_word(semcor.held_out(), semcor.lexicon, TRANSLATED))
    for lang in TRANSLATED:
        texts = [text for text in translated if text.passage.lang == lang]
        samples[f"{lang} word by word"] = Sample(examples(texts, semcor.lexicon), 0.1)
    return samples


def tune(model: Model, semcor: SemCor, gold: Path | None) -> dict[str, Any]:
    ensemble = Ensemble(
        priors(semcor.lexicon, model), GraphFeatures(semcor.lexicon, NETWORK, model.edges), {}
    )
    english, other = (fit_rounds(ensemble, s) for s in (english_samples(semcor), other_samples(semcor, gold)))
    return {"network": NETWORK, "en": english, "other": other}
