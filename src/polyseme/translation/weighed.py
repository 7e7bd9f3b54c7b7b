"""The default ranking: a log-linear score for each pair of a sense and a translation, summed over the senses."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from polyseme.fusion.learned import language_group
from polyseme.lexicon.store import POS, Lexicon
from polyseme.translation.fit import Fit
from polyseme.translation.offers import offers_of, weigh_known
from polyseme.translation.pairs import Pairs
from polyseme.translation.vocabulary import Vocabulary, likeness
from polyseme.voices.priors import Priors, Signals

if TYPE_CHECKING:
    from polyseme.voices.context import Context

LEAST_BELIEF = 1e-4
"""No sense is ruled out, so that a word whose chosen sense has no name in the language still gets one."""
LEAST_ODDS = 0.005
"""Against the best translation's. A short list is better than one that is padded with other senses' words."""


def beliefs(pairs: Pairs, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each candidate, its probability and, for a table's own pairs, that of all the senses of its lemma."""
    batch = pairs.batch
    shares = batch.shares(scores) + LEAST_BELIEF
    if not pairs.table:
        return shares, shares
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
    commoner, rarer = np.maximum(gap, 0), np.maximum(-gap, 0)
    # A noun's lemma is most of its uses in any language, so there the frequencies compare best.
    noun = lexicon.synset_pos[batch.synset[pairs.candidate[first]]] == POS.index("n")
    signals = {
        "pair.ways": np.log(np.bincount(pairs.option)),
        "pair.length": np.log1p(np.bitwise_count(target.letters[theirs]), dtype=np.float32),
        "pair.senses": np.log1p(pairs.listed, dtype=np.float32),
        "pair.cognate": np.maximum(alike - 0.3, 0),
        "pair.same": alike == 1,
        "pair.commoner": commoner,
        "pair.rarer": rarer,
        "pair.commoner noun": commoner * noun,
        "pair.rarer noun": rarer * noun,
    }
    if not pairs.table:
        return signals
    share, lowest = pairs.shares
    return signals | {
        "table.listed": share > 0,
        # What a table leaves out is rarer than all that it lists, which says little if it lists only the top few.
        "table.share": np.log(np.maximum(share, lowest)),
        # Where a word has one translation, or a few equal ones, the table is a glossary.
        "table.glossary": (share > 0) * lowest,
        "table.first": share == 1,
        "table.unknown": pairs.place[first] >= len(target.zipf),
    }


def weights_name(to: str, has_context: bool, has_table: bool) -> str:
    """The other evidence counts for less where there is an encoder or a table, so each case has its own weights."""
    return "+".join([language_group(to), *["context"] * has_context, *["table"] * has_table])


class Weighed:
    def __init__(
        self, priors: Priors, context: "Context | None", target: Vocabulary, weights: Mapping[str, float]
    ) -> None:
        self._weights = weights
        self.offers = offers_of(priors, target, weights)
        self._fit = Fit(priors, context, target) if context else None

    def __call__(self, pairs: Pairs, scores: np.ndarray, signals: Signals) -> tuple[np.ndarray, np.ndarray]:
        """For each of `pairs.choices`, its odds, and the pair that spells it. `signals` are `option_signals`."""
        weights = self._weights
        by_pair = np.full(len(pairs.offer), weights.get("table.only", 0.0))
        by_pair[pairs.offer >= 0] = self.offers.score[pairs.offer[pairs.offer >= 0]]
        by_sense, by_lemma = beliefs(pairs, scores)
        odds, spelled = pairs.totals(
            np.exp(by_pair + weigh_known(signals, weights)[pairs.option]), by_sense, by_lemma
        )
        if self._fit:
            odds *= np.exp(weigh_known(self._fit.signals(pairs), weights))
        return odds, spelled
