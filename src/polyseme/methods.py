"""The recipes: which voices each method hears, and how it joins them.

A recipe imports its own voices, so that no method waits for another's libraries to load.
"""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import xxhash

from polyseme.batch import Batch, Voice
from polyseme.fusion.mixture import Mixture
from polyseme.lexicon.store import Lexicon
from polyseme.options import Settings, one_of, within
from polyseme.voices.network import Network
from polyseme.voices.paths import MAX_DEPTH, Paths, path_graphs
from polyseme.voices.priors import Priors
from polyseme.weights import parameters, require_match, shipped


class Recipe(NamedTuple):
    score: Voice
    threshold: float = 0.0
    """The share of the evidence that a word's best sense needs under `--backoff threshold`."""
    paths: Paths | None = None
    weights: str | None = None
    """A checksum of the learned weights that it uses."""
    guess: bool = False
    """It has learned how far to trust candidates that no source lists."""
    prepare: Callable[[Batch], Batch] | None = None
    """An encoder's pass over the batch. A method that has one gets each word's alternatives too."""


def priors(lexicon: Lexicon, settings: Settings) -> Priors:
    return Priors(lexicon, settings.join, parameters("paths")["quality"])


def _random(lexicon: Lexicon, settings: Settings) -> Recipe:
    settings.parameters({})

    def score(batch: Batch) -> np.ndarray:
        return batch.shares(np.ones(len(batch.synset)))

    return Recipe(score)


def _frequent(lexicon: Lexicon, settings: Settings) -> Recipe:
    settings.parameters({})
    return Recipe(priors(lexicon, settings).frequent)


def path_measure(measure: str, lexicon: Lexicon, settings: Settings) -> Recipe:
    tuned = parameters("paths")
    chosen = settings.parameters(tuned[measure] | {"sources": "weighed"})
    directed = one_of("direction", chosen["direction"], ("directed", "undirected")) == "directed"
    weighed = one_of("way to count sources", chosen["sources"], ("weighed", "equal")) == "weighed"
    paths = Paths(
        *path_graphs(lexicon, directed, shipped("edges")),
        within("depth", chosen["depth"], 1, MAX_DEPTH, whole=True),
    )
    voice = paths.degree if measure == "degree" else paths.plength
    quality = tuned["quality"] if weighed else {}
    mixture = Mixture(lexicon, voice, settings.join, settings.fusion == "weighted", quality)
    return Recipe(mixture, within("threshold", chosen["threshold"], 0, 1), paths)


def _by_glosses(lexicon: Lexicon, settings: Settings) -> Recipe:
    from polyseme.fusion import strategies

    kind = strategies.AntStrategy if settings.method == "ants" else strategies.LeskStrategy
    strategy = kind(lexicon, settings)
    return Recipe(strategy, strategy.threshold)


def _checksum(weights: Mapping[str, Any]) -> str:
    return xxhash.xxh32_hexdigest(repr(weights).encode())


def _graph(lexicon: Lexicon, settings: Settings) -> Recipe:
    from polyseme.fusion.learned import Ensemble

    settings.parameters({})
    weights = parameters("graph")
    network = Network(lexicon, weights["network"], settings.context == "document", settings.threads)
    return Recipe(
        Ensemble(priors(lexicon, settings), network, weights), weights=_checksum(weights), guess=True
    )


def _joint(lexicon: Lexicon, settings: Settings) -> Recipe:
    from polyseme.fusion.joint import Joint
    from polyseme.voices.context import Context

    settings.parameters({})
    context, weights = Context(lexicon, settings), parameters(settings.method)
    require_match(f"The fusion weights of {settings.method}", context.checksum, "model", weights["model"])
    network = Network(lexicon, weights["network"], settings.context == "document", settings.threads)
    joint = Joint(priors(lexicon, settings), network, weights, context)
    return Recipe(joint, weights=_checksum(weights), guess=True, prepare=joint.prepare)


RECIPES: dict[str, Callable[[Lexicon, Settings], Recipe]] = {
    "random": _random,
    "frequent": _frequent,
    "degree": partial(path_measure, "degree"),
    "plength": partial(path_measure, "plength"),
    "lesk": _by_glosses,
    "ants": _by_glosses,
    "graph": _graph,
    "joint": _joint,
    "joint-large": _joint,
}
