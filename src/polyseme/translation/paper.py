"""The two rankings of Navigli and Ponzetto, section 4.2: the chosen synset's words, most frequent first."""

import numpy as np

from polyseme.fusion.backoff import NO_EVIDENCE, Decision
from polyseme.lexicon.store import Lexicon
from polyseme.storage.columns import rows_of
from polyseme.text.batch import Batch
from polyseme.translation.pairs import Pairs

_TIE_BREAK = 1e-4


def chosen_senses(batch: Batch, decision: Decision) -> np.ndarray:
    """Marks each word's best sense. A word that is connected to nothing, or whose best senses tie, has none."""
    scores = decision.scores.round(12)
    best = scores == batch.top(scores)[batch.word]
    return best & ((batch.total(best) == 1) & (decision.basis != NO_EVIDENCE))[batch.word]


def synset_counts(lexicon: Lexicon, pairs: Pairs) -> np.ndarray:
    """For each option, the number of the word's synsets in which it occurs. Of equals, the one in most others leads.

    Counting all the lexicon's synsets first would put the vaguest word ahead.
    """
    word = lexicon.entry_word[np.maximum(pairs.spelling[pairs.option_pair], 0)]
    return pairs.listed + _TIE_BREAK * (lexicon.word_starts[word + 1] - lexicon.word_starts[word])


def alignment_counts(lexicon: Lexicon, pairs: Pairs) -> np.ndarray:
    """For each option, its alignments with the word. Those never aligned follow, by their number of synsets."""
    return pairs.shares[0] + 1e-10 * synset_counts(lexicon, pairs)


def most_frequent(pairs: Pairs, decision: Decision, frequency: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each of `pairs.choices`, its frequency if it may be returned or else 0, and the pair that spells it.

    A word without a chosen synset, or whose synset has no word in the language, takes the words of all its
    senses. Only if those have none either does it take the table's.
    """
    batch = pairs.batch
    starts, options = pairs.choices
    word, own = rows_of(starts), pairs.own.astype(np.float64)
    nothing, everything = np.zeros(len(batch.synset)), np.ones(len(batch.synset))
    allowed, spelled = np.zeros(len(options), bool), np.zeros(len(options), np.int64)
    for pair_odds, by_sense, by_lemma in (
        (own, chosen_senses(batch, decision).astype(np.float64), nothing),
        (own, everything, nothing),
        (np.ones(len(own)), nothing, everything),
    ):
        totals, strongest = pairs.totals(pair_odds, by_sense, by_lemma)
        taken = (totals > 0) & (np.bincount(word[allowed], minlength=len(starts))[word] == 0)
        allowed[taken], spelled[taken] = True, strongest[taken]
    return frequency[options] * allowed, spelled
