"""The default ranking: a log-linear score for each pair of a sense and a translation, summed over the senses."""

from collections.abc import Mapping
from functools import lru_cache, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from polyseme.fusion.backoff import Decision
from polyseme.fusion.loglinear import language_group, weigh_known
from polyseme.lexicon.store import POS, Lexicon
from polyseme.storage.columns import rows_of
from polyseme.text.batch import Features
from polyseme.text.candidates import Guess
from polyseme.translation.fit import Fit
from polyseme.translation.offers import offers_of
from polyseme.translation.pairs import Pairs
from polyseme.translation.vocabulary import Vocabulary, likeness
from polyseme.voices.priors import Priors

if TYPE_CHECKING:
    from polyseme.voices.context import Context

LIKELY = 0.15
"""The score from which a sense other than the chosen one still has its words listed."""
LEAST_ODDS = 0.005
"""Against the best translation's. A short list is better than a padded one."""


def posteriors(pairs: Pairs, shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each candidate, its share and, for a table's own pairs, that of all the senses of its lemma."""
    if not pairs.table:
        return shares, shares
    batch = pairs.batch
    lemma = np.cumsum(np.diff(batch.word * np.int64(1 << 16) + batch.reading, prepend=-1) != 0)
    return shares, np.bincount(lemma, shares)[lemma]


def option_features(lexicon: Lexicon, pairs: Pairs, source: Vocabulary, target: Vocabulary) -> Features:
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
    features = {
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
        return features
    share, lowest = pairs.shares
    return features | {
        "table.listed": share > 0,
        # What a table leaves out is rarer than all that it lists, which says little if it lists only the top few.
        "table.share": np.log(np.maximum(share, lowest)),
        # Where a word has one translation, or a few equal ones, the table is a glossary.
        "table.glossary": (share > 0) * lowest,
        "table.first": share == 1,
        "table.unknown": pairs.place[first] >= len(target.zipf),
    }


def _is_usual(lexicon: Lexicon, pairs: Pairs) -> np.ndarray:
    """Whether our dictionary gives one word of the pair as the other's translation, for this sense."""
    ours, theirs = pairs.batch.entry[pairs.candidate], np.maximum(pairs.spelling, 0)
    word, english = lexicon.entry_word, lexicon.entry_english
    return pairs.own & (ours >= 0) & ((english[ours] == word[theirs]) | (english[theirs] == word[ours]))


def weights_name(to: str, has_context: bool, has_table: bool) -> str:
    """The other evidence counts for less where there is an encoder or a table, so each case has its own weights."""
    return "+".join([language_group(to), *["context"] * has_context, *["table"] * has_table])


class PairFeatures(NamedTuple):
    """The features of pairs of a sense and a translation, each at the level at which it varies."""

    by_pair: Features
    by_option: Features
    by_choice: Features
    """For each of `Pairs.choices`. Only a method with an encoder has any."""


class TranslationFeatures:
    """For one target language. Training and tagging both get their features here."""

    def __init__(self, priors: Priors, context: "Context | None", target: Vocabulary) -> None:
        self.priors, self.target = priors, target
        self._source = lru_cache(64)(partial(Vocabulary, priors.lexicon))
        self._fit = Fit(priors, context, target) if context else None

    def __call__(self, pairs: Pairs, by_offer: Features) -> PairFeatures:
        """`by_offer` are the features that hold before any text is seen, or their weighted sum."""
        offered = pairs.offer >= 0
        by_pair = {"table.only": ~offered}
        for name, values in by_offer.items():
            by_pair[name] = np.zeros(len(offered), np.float32)
            by_pair[name][offered] = values[pairs.offer[offered]]
        by_pair["pair.usual"] = _is_usual(self.priors.lexicon, pairs)
        by_option = option_features(self.priors.lexicon, pairs, self._source(pairs.batch.lang), self.target)
        return PairFeatures(by_pair, by_option, self._fit.features(pairs) if self._fit else {})


class Weighed:
    def __init__(self, features: TranslationFeatures, weights: Mapping[str, float]) -> None:
        self._features, self._weights = features, {**weights, "offer": 1.0}
        self.offers = offers_of(features.priors, features.target, weights)

    def __call__(self, pairs: Pairs, decision: Decision) -> tuple[np.ndarray, np.ndarray]:
        """For each of `pairs.choices`, its score, and the pair that spells it.

        The highest is a word for the chosen sense. The others are its synonyms, or words of other likely senses.
        """
        batch, (starts, _) = pairs.batch, pairs.choices
        by_pair, by_option, by_choice = (
            weigh_known(features, self._weights)
            for features in self._features(pairs, {"offer": self.offers.score})
        )
        pair_odds, word = np.exp(by_pair + by_option[pairs.option]), rows_of(starts)
        shares = batch.shares(decision.scores + 1e-9)
        chosen = np.zeros(len(shares), bool)
        chosen[decision.order[batch.word_starts[:-1]]] = True
        likely = shares * (chosen | ((shares >= LIKELY) & (batch.guess <= Guess.HEAD)))
        by_chosen, spelled = pairs.totals(pair_odds, *posteriors(pairs, shares * chosen))
        by_others, other = pairs.totals(pair_odds * pairs.own, likely * ~chosen, 0 * shares)

        odds = (by_chosen + by_others) * np.exp(by_choice)
        scores = (
            odds / np.maximum(np.bincount(word, odds), 1e-300)[word] * batch.total(likely)[pairs.words][word]
        )
        first = np.zeros(len(starts))
        np.maximum.at(first, word, scores * (by_chosen > 0))
        # No other sense's word may come before the first, nor stand alone where the chosen sense has none.
        scores = np.where(by_chosen > 0, scores, np.minimum(scores, first[word] * 0.999))
        return scores, np.where(by_chosen > 0, spelled, other)
