"""The stage that keeps or drops words: it tells names, function words and accidental multiwords by their context."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from polyseme.fusion.loglinear import language_group, weigh
from polyseme.lexicon.store import POS
from polyseme.text.batch import Batch, Features
from polyseme.text.mention import FUNCTION_WORD, NAME
from polyseme.voices.priors import Priors


def keep_or_drop(priors: Priors, weights: Mapping[str, Any], batch: Batch) -> Batch:
    odds = weigh(gate_features(priors, batch), weights[language_group(batch.lang)]["gate"])
    return batch.with_kept_words(np.where(undecided(batch), odds > 0, batch.kept_by_rule))


def undecided(batch: Batch) -> np.ndarray:
    """The words that the context may find to have no sense: not targets, nor those whose POS the caller gave."""
    open_words = [slot.target < 0 and slot.mention.pos in (None, "PROPN") for slot in batch.slots]
    # Only English has labels to learn from. Elsewhere the rules know multiwords and auxiliaries better.
    ruled = [
        batch.lang != "en" and (slot.split or slot.mention.reason == FUNCTION_WORD) for slot in batch.slots
    ]
    return np.array(open_words) & ~np.array(ruled) & batch.is_target


def gate_features(priors: Priors, batch: Batch) -> Features:
    """For each word of an encoded batch, the evidence that it has a sense."""
    reasons = np.array([slot.mention.reason for slot in batch.slots])
    multiword = np.array([slot.split for slot in batch.slots])
    odds, best = batch.embeddings[:, -1].astype(np.float64), batch.top(batch.fit)
    # A multiword's rival is the best sense of any of its parts.
    rival = np.zeros(len(batch))
    parts = np.flatnonzero(batch.multiword >= 0)
    np.maximum.at(rival, batch.multiword[parts], best[parts])
    kinds = {
        "multiword": multiword,
        "name": ~multiword & (reasons == NAME),
        "function": ~multiword & (reasons == FUNCTION_WORD),
        "plain": ~multiword & batch.kept_by_rule,
    }
    evidence = {"bias": 1.0, "odds": odds, "fit": best}
    features = {
        f"{kind}.{name}": is_kind * x for kind, is_kind in kinds.items() for name, x in evidence.items()
    }
    return features | {
        "multiword.rival": multiword * rival,
        "multiword.verb": multiword * batch.top(priors.lexicon.synset_pos[batch.synset] == POS.index("v")),
        "multiword.count": multiword * batch.top(np.log1p(priors.counts(batch))),
    }
