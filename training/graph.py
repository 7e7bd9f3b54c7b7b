"""Fits the `graph` method's fusion."""

from typing import Any

from polyseme.engine.ensemble import Ensemble
from polyseme.engine.methods import priors
from polyseme.model.folder import Model
from polyseme.voices.graph_features import GraphFeatures
from training.ensemble import Sample, Sources, english_samples, fit_rounds, other_samples
from training.examples import examples
from training.semcor import SemCor, word_by_word

LISTED = {"POINTER": 1, "HYPERNYM": 1, "DOMAIN": 1, "DEFINITION": 1, "SEMCOR": 1, "ADDED": 2}
UNMINED = {"damping": 0.85, "tolerance": 0.0003, "size": 64, "edges": LISTED}
"""The network of the first `joint`, which then mines the other edges."""
MINED = {"TAGGED_DEFINITION": 1, "TAGGED_EXAMPLE": 1, "COLLOCATION": 0.5}
NETWORK = {"damping": 0.85, "tolerance": 0.0001, "size": 128, "edges": LISTED | MINED}
TRANSLATED = ("de", "es", "fr", "it", "nl", "pt", "ru", "sv")


def word_by_word_samples(semcor: SemCor) -> dict[str, Sample]:
    translated = list(word_by_word(semcor.held_out(), semcor.lexicon, TRANSLATED))
    return {
        f"{lang} word by word": Sample(
            examples([t for t in translated if t.passage.lang == lang], semcor.lexicon), 0.1
        )
        for lang in TRANSLATED
    }


def tune(model: Model, sources: Sources) -> dict[str, Any]:
    semcor, lexicon = sources.semcor, sources.semcor.lexicon
    weights: dict[str, Any] = {"network": NETWORK}
    ensemble = Ensemble(priors(lexicon, model), GraphFeatures(lexicon, NETWORK, model.edges), weights)
    english = {name: sample for name, sample in english_samples(semcor).items() if "brief" not in name}
    # Without an encoder, rarer senses are found only at a high cost in common ones.
    english["written"] = english["written"]._replace(weight=0.5)
    weights["en"] = fit_rounds(ensemble, english)
    weights["other"] = fit_rounds(
        ensemble, other_samples(sources, english, ensemble) | word_by_word_samples(semcor)
    )
    return weights
