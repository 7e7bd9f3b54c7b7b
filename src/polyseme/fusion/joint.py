"""The ensemble with the context voice, which also settles which words have a sense at all."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from polyseme.batch import Batch
from polyseme.fusion.learned import Ensemble, language_group, weigh
from polyseme.text.mention import FUNCTION_WORD, NAME
from polyseme.voices.context import Context, context_signals
from polyseme.voices.nearest import Nearest
from polyseme.voices.network import Network
from polyseme.voices.priors import Priors, Signals


class Joint(Ensemble):
    def __init__(
        self, priors: Priors, network: Network, weights: Mapping[str, Any], context: Context
    ) -> None:
        super().__init__(priors, network, weights)
        self.context = context
        self._nearest = Nearest(priors, context)

    def prepare(self, batch: Batch) -> Batch:
        """The batch once the encoder has read it and, for a thin lexicon, added the senses that it finds nearest."""
        vectors = self.context.read(batch)
        if any(analysis.guessing for analysis in batch.analyses):
            batch = self._nearest.widened(batch, vectors)
        batch.vectors = vectors
        return batch

    def first_round(self, batch: Batch) -> Signals:
        assert batch.vectors is not None
        fit = self.context.fit(batch.vectors, batch.word_starts, batch.synset)
        signals = super().first_round(batch)
        odds = weigh(gate_signals(batch, fit, signals), self.weights[language_group(batch.lang)]["gate"])
        batch.settle(np.where(undecided(batch), odds > 0, batch.presumed))
        pos = self.priors.lexicon.synset_pos[batch.synset]
        signals["context.pos"] = pos_log_odds(batch.vectors, self._pos_reader)[batch.word, pos]
        return signals | context_signals(batch, fit, self.network.see_document)

    @cached_property
    def _pos_reader(self) -> np.ndarray:
        return np.array(self.weights["pos"], np.float32)

    def second_round(self, batch: Batch, belief: np.ndarray) -> Signals:
        return super().second_round(batch, belief) | self.context.company(batch)


def pos_log_odds(vectors: np.ndarray, reader: np.ndarray) -> np.ndarray:
    """For each word and POS. Related senses of a noun and its verb have close vectors, so their fit isn't enough."""
    # Unlike a matrix product, this gives a row the same sum in a batch of any size.
    return np.einsum("wd,pd->wp", vectors, reader[:, :-1], dtype=np.float32) + reader[:, -1]


def undecided(batch: Batch) -> np.ndarray:
    """The words that the context may find to have no sense: not targets, nor those whose POS the caller gave."""
    open_words = [slot.target < 0 and slot.mention.pos in (None, "PROPN") for slot in batch.slots]
    # Only English has labels to learn from. Elsewhere the rules know multiwords and auxiliaries better.
    ruled = [
        batch.lang != "en" and (slot.split or slot.mention.reason == FUNCTION_WORD) for slot in batch.slots
    ]
    return np.array(open_words) & ~np.array(ruled) & batch.wanted


def gate_signals(batch: Batch, fit: np.ndarray, priors: Signals) -> Signals:
    """For each word, the evidence that it is meant: no name, no function word and no accidental multiword."""
    assert batch.vectors is not None
    reasons = np.array([slot.mention.reason for slot in batch.slots])
    multiword = np.array([slot.split for slot in batch.slots])
    odds, best = batch.vectors[:, -1].astype(np.float64), batch.top(fit)
    # A multiword's rival is the best sense of any of its parts.
    rival = np.zeros(len(batch))
    parts = np.flatnonzero(batch.multiword >= 0)
    np.maximum.at(rival, batch.multiword[parts], best[parts])
    kinds = {
        "multiword": multiword,
        "name": ~multiword & (reasons == NAME),
        "function": ~multiword & (reasons == FUNCTION_WORD),
        "plain": ~multiword & batch.presumed,
    }
    evidence = {"bias": 1.0, "odds": odds, "fit": best}
    signals = {
        f"{kind}.{name}": is_kind * x for kind, is_kind in kinds.items() for name, x in evidence.items()
    }
    return signals | {
        "multiword.rival": multiword * rival,
        "multiword.verb": multiword * batch.top(priors["word.v"]),
        "multiword.count": multiword * batch.top(priors["frequency.sense"]),
    }
