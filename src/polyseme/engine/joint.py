"""What the methods with an encoder add to the ensemble: the features of the context and examples voices."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from polyseme.engine.ensemble import Ensemble
from polyseme.storage.columns import rows_of
from polyseme.text.batch import Batch, Features
from polyseme.voices.context import context_features
from polyseme.voices.examples import Examples
from polyseme.voices.graph_features import GraphFeatures
from polyseme.voices.priors import Priors

BY_BREVITY = ("frequency.synset", "frequency.share", "languages.count", "context.fit", "examples.gap")


class Joint(Ensemble):
    """Scores a batch that has been encoded."""

    def __init__(
        self, priors: Priors, graph: GraphFeatures, weights: Mapping[str, Any], examples: Examples
    ) -> None:
        super().__init__(priors, graph, weights)
        self._examples = examples

    def first_round(self, batch: Batch) -> Features:
        pos = self.priors.lexicon.synset_pos[batch.synset]
        by_pos = {"context.pos": pos_log_odds(batch.embeddings, self._pos_weights)[batch.word, pos]}
        features = (
            super().first_round(batch) | by_pos | context_features(batch) | self._examples.features(batch)
        )
        # In a heading or a query the encoder has little to go by, and how common a sense is counts for more.
        text = batch.document if self.graph.see_document else rows_of(batch.sentence_starts)
        brevity = 1 / np.maximum(np.bincount(text, batch.has_sense), 1)[text][batch.word]
        return features | {f"{name} if brief": features[name] * brevity for name in BY_BREVITY}

    @cached_property
    def _pos_weights(self) -> np.ndarray:
        return np.array(self.weights["pos"], np.float32)


def pos_log_odds(embeddings: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each word and POS. Related senses of a noun and its verb have close vectors, so their fit isn't enough."""
    # Unlike a matrix product, this gives a row the same sum in a batch of any size.
    return np.einsum("wd,pd->wp", embeddings, weights[:, :-1], dtype=np.float32) + weights[:, -1]
