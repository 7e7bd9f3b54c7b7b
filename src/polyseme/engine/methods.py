"""The recipes: the stages that each method runs, its voices, and how it joins them.

A recipe imports its own voices, so that no method waits for another's libraries to load.
"""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import xxhash

from polyseme.fusion.mixture import Mixture
from polyseme.lexicon.store import Lexicon
from polyseme.model.folder import Model, require_match
from polyseme.options import OWN_VOICE, Settings, one_of, within
from polyseme.text.batch import Batch, Features, Voice
from polyseme.voices.graph_features import GraphFeatures
from polyseme.voices.own import OwnVoice
from polyseme.voices.paths import MAX_DEPTH, Paths, path_graphs
from polyseme.voices.priors import Priors

if TYPE_CHECKING:
    from polyseme.engine.taught import Taught
    from polyseme.voices.context import Context

Stage = Callable[[Batch], Batch]


class PathEvidence(NamedTuple):
    """The first paper's graph measure, and the mixture of its rows."""

    paths: Paths
    mixture: Mixture


class Recipe(NamedTuple):
    score: Voice
    threshold: float = 0.0
    """The share of the evidence that a word's best sense needs under `--backoff threshold`."""
    stages: tuple[Stage, ...] = ()
    """What a batch passes through before it is scored."""
    paths: PathEvidence | None = None
    """For `degree` and `plength`."""
    context: "Context | None" = None
    """The encoder. A method that has one also gets names' candidates and multiwords' parts to choose from."""
    contributions: Callable[[Batch], Features] | None = None
    """For a learned method, what each voice adds to each candidate's log-odds."""
    weights: str | None = None
    """A checksum of the learned weights that it uses."""
    taught: "Taught | None" = None
    """For a learned method, what the user's labelled uses do to it. It is also `score`."""
    guess: bool = False
    """It has learned how far to trust candidates that no source lists."""


def priors(lexicon: Lexicon, model: Model, join: tuple[str, ...] | None = None) -> Priors:
    return Priors(lexicon, join, model.parameters("paths")["quality"])


def _random(lexicon: Lexicon, model: Model, settings: Settings) -> Recipe:
    settings.parameters({})

    def score(batch: Batch) -> np.ndarray:
        return batch.shares(np.ones(len(batch.synset)))

    return Recipe(score)


def _frequent(lexicon: Lexicon, model: Model, settings: Settings) -> Recipe:
    settings.parameters({})
    return Recipe(priors(lexicon, model, settings.join).frequent)


def path_measure(measure: str, lexicon: Lexicon, model: Model, settings: Settings) -> Recipe:
    tuned = model.parameters("paths")
    chosen = settings.parameters(tuned[measure] | {"sources": "weighed"})
    directed = one_of("direction", chosen["direction"], ("directed", "undirected")) == "directed"
    weighed = one_of("way to count sources", chosen["sources"], ("weighed", "equal")) == "weighed"
    paths = Paths(
        *path_graphs(lexicon, directed, model.edges),
        within("depth", chosen["depth"], 1, MAX_DEPTH, whole=True),
    )
    voice = paths.degree if measure == "degree" else paths.plength
    quality = tuned["quality"] if weighed else {}
    mixture = Mixture(lexicon, voice, settings.join, settings.fusion == "weighted", quality)
    return Recipe(mixture, within("threshold", chosen["threshold"], 0, 1), paths=PathEvidence(paths, mixture))


def _own(lexicon: Lexicon, model: Model, settings: Settings) -> Recipe:
    assert settings.voice
    settings.parameters({})
    voice, quality = OwnVoice(lexicon, settings.voice), model.parameters("paths")["quality"]
    return Recipe(Mixture(lexicon, voice, settings.join, settings.fusion == "weighted", quality))


def _by_glosses(lexicon: Lexicon, model: Model, settings: Settings) -> Recipe:
    from polyseme.engine import strategies

    kind = strategies.AntStrategy if settings.method == "ants" else strategies.LeskStrategy
    strategy = kind(lexicon, model, settings)
    return Recipe(strategy, strategy.threshold)


def _checksum(weights: object) -> str:
    return xxhash.xxh32_hexdigest(repr(weights).encode())


def _graph_features(
    lexicon: Lexicon, model: Model, settings: Settings, weights: Mapping[str, Any]
) -> GraphFeatures:
    mined = model.edges if "COLLOCATION" in weights["network"]["edges"] else None
    return GraphFeatures(lexicon, weights["network"], mined, settings.context == "document", settings.threads)


def _graph(lexicon: Lexicon, model: Model, settings: Settings) -> Recipe:
    from polyseme.engine.ensemble import Ensemble
    from polyseme.engine.taught import Taught

    settings.parameters({})
    weights = model.parameters("graph")
    graph = _graph_features(lexicon, model, settings, weights)
    ensemble = Ensemble(priors(lexicon, model, settings.join), graph, weights)
    taught = Taught(
        lexicon, ensemble, model.parameters("teaching")["graph"], _checksum([weights, settings.join])
    )
    return Recipe(
        taught, taught=taught, contributions=ensemble.contributions, weights=_checksum(weights), guess=True
    )


def _joint(lexicon: Lexicon, model: Model, settings: Settings) -> Recipe:
    from polyseme.engine.gate import keep_or_drop
    from polyseme.engine.joint import Joint
    from polyseme.engine.nearest import Nearest
    from polyseme.engine.taught import Taught
    from polyseme.voices.context import Context
    from polyseme.voices.examples import Examples

    settings.parameters({})
    context, weights = Context(lexicon, model, settings), model.parameters("fusion")
    require_match("The fusion weights", context.checksum, "model", weights["model"])
    prior = priors(lexicon, model, settings.join)
    examples = Examples(lexicon, context, weights["english examples"])
    joint = Joint(prior, _graph_features(lexicon, model, settings, weights), weights, examples)
    taught = Taught(
        lexicon,
        joint,
        model.parameters("teaching")["joint"],
        _checksum([weights, settings.join]),
        context,
        examples,
    )
    return Recipe(
        taught,
        stages=(
            context.encode,
            Nearest(prior, context),
            partial(keep_or_drop, prior, weights),
            taught.keep_or_drop,
        ),
        taught=taught,
        context=context,
        contributions=joint.contributions,
        weights=_checksum(weights),
        guess=True,
    )


RECIPES: dict[str, Callable[[Lexicon, Model, Settings], Recipe]] = {
    "random": _random,
    "frequent": _frequent,
    "degree": partial(path_measure, "degree"),
    "plength": partial(path_measure, "plength"),
    "lesk": _by_glosses,
    "ants": _by_glosses,
    "graph": _graph,
    "joint": _joint,
    "joint-large": _joint,
    OWN_VOICE: _own,
}
