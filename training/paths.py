"""Tunes the first paper's method on held-out SemCor: each source's quality, and the back-off's threshold."""

import numpy as np
from scipy.optimize import minimize

from polyseme.fusion.backoff import Chooser
from polyseme.fusion.mixture import Mixture
from polyseme.lexicon.store import Lexicon
from polyseme.storage.bundle import Bundle
from polyseme.voices.chance import chance
from polyseme.voices.paths import Paths, path_graphs
from polyseme.voices.priors import Priors
from training.examples import Examples, examples
from training.semcor import SemCor

LOWEST_QUALITY = 0.02
"""So that a source still counts when it is the only one joined."""


def source_qualities(lexicon: Lexicon, held_out: Examples, scores: np.ndarray) -> dict[str, float]:
    """The mixture is all but linear in the qualities, so each source's part is worked out once."""
    batch, names = held_out.batch, [source.name for source in lexicon.sources]

    def mixed(only: str) -> np.ndarray:
        return Mixture(lexicon, lambda _: scores, None, True, {name: name == only for name in names})(batch)

    own = mixed("")
    parts = np.column_stack([mixed(name) - own for name in names])
    words = batch.total(held_out.right & (scores > 0)) > 0
    words &= batch.ambiguous

    def loss(theta: np.ndarray) -> float:
        odds = (own + parts @ theta[1:]) ** theta[0]
        return float(np.log(batch.total(odds)[words] / batch.total(odds * held_out.right)[words]).mean())

    bounds = [(0.5, 4)] + [(LOWEST_QUALITY, 1)] * len(names)
    theta = minimize(loss, np.full(len(bounds), 0.7), bounds=bounds, options={"maxiter": 30}).x
    return {
        name: round(q, 2)
        for name, q, used in zip(names, theta[1:], (parts != 0).sum(axis=0), strict=True)
        if used
    }


def tune(semcor: SemCor, mined: Bundle | None) -> dict[str, object]:
    """The first `joint` needs the qualities before it can mine any edges."""
    lexicon = semcor.lexicon
    held_out = examples(semcor.held_out(), lexicon)
    batch = held_out.batch
    paths = Paths(*path_graphs(lexicon, True, mined))
    quality = source_qualities(lexicon, held_out, paths.plength(batch))
    frequent = Priors(lexicon, None, quality).frequent
    tuned: dict[str, object] = {"quality": quality}
    for name, voice in (("degree", paths.degree), ("plength", paths.plength)):
        scores = Mixture(lexicon, voice, None, True, quality)(batch)
        recalls = {}
        for threshold in np.arange(0, 1, 0.05).round(2).tolist():
            choose = Chooser(
                lambda batch: chance(batch, 0), "threshold", threshold, frequent, pool_input=False
            )
            best = choose(batch, scores).order[batch.word_starts[:-1]]
            recalls[threshold] = 100 * held_out.right[best].sum() / held_out.size
        threshold = max(recalls, key=lambda threshold: recalls[threshold])
        print(
            f"{name}: {held_out.recall(scores):.1f} alone, {recalls[threshold]:.1f} with threshold {threshold}"
        )
        tuned[name] = {"depth": 3, "direction": "directed", "threshold": threshold}
    return tuned
