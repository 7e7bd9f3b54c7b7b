"""The default ranking: a log-linear score for each pair of a sense and a translation, summed over the senses."""

from collections.abc import Mapping

import numpy as np

from polyseme.batch import Batch
from polyseme.fusion.learned import weigh
from polyseme.lexicon.store import Lexicon
from polyseme.translation.offers import Offers
from polyseme.translation.pairs import Pairs
from polyseme.translation.vocabulary import Vocabulary, likeness
from polyseme.voices.priors import Signals

LEAST_BELIEF = 1e-4
"""No sense is ruled out, so that a word whose chosen sense has no name in the language still gets one."""


def beliefs(batch: Batch, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each candidate, its probability, and that of all the senses of its lemma."""
    shares = batch.shares(batch.shares(scores) + LEAST_BELIEF)
    lemma = np.cumsum(np.diff(batch.word * np.int64(1 << 16) + batch.reading, prepend=-1) != 0)
    return shares, np.bincount(lemma, shares)[lemma]


def option_signals(lexicon: Lexicon, pairs: Pairs, source: Vocabulary, target: Vocabulary) -> Signals:
    """The evidence that a word and a translation belong together, whatever the sense."""
    batch, first = pairs.batch, pairs.option_pair
    named = np.maximum.accumulate(np.where(batch.entry >= 0, np.arange(len(batch.entry)), 0))
    named = np.maximum(named, batch.word_starts[batch.word])
    entry = batch.entry[named]
    ours = source.places(np.where(entry >= 0, lexicon.entry_word[entry], -1))[pairs.candidate[first]]
    theirs = np.minimum(pairs.place[first], len(target.zipf) - 1)
    alike = likeness(source.letters[ours], target.letters[theirs])
    gap = np.where(target.zipf[theirs] > 0, target.zipf[theirs] - source.zipf[ours], 0)
    in_table = pairs.share > 0
    return {
        "pair.senses": np.log1p(pairs.listed, dtype=np.float32),
        "pair.cognate": np.maximum(alike - 0.3, 0),
        "pair.same": alike == 1,
        "pair.commoner": np.maximum(gap, 0),
        "pair.rarer": np.maximum(-gap, 0),
        "table.listed": in_table,
        "table.share": np.log(np.where(in_table, pairs.share, 1)),
    }


def weighed_sum(
    pairs: Pairs, scores: np.ndarray, offers: Offers, signals: Signals, weights: Mapping[str, float]
) -> tuple[np.ndarray, np.ndarray]:
    """For each of `pairs.choices`, its odds, and the pair that spells it."""
    by_option = weigh(signals, {name: weights[name] for name in signals})
    by_pair = np.where(pairs.offer >= 0, offers.score[pairs.offer], weights["table.only"])
    by_sense, by_lemma = (each ** weights["sense.belief"] for each in beliefs(pairs.batch, scores))
    return pairs.totals(np.exp(by_pair + by_option[pairs.option]), by_sense, by_lemma)
