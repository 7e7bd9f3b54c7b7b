"""What the encoder says of a translation, without a second pass: how well its own meanings suit the context."""

from typing import TYPE_CHECKING

import numpy as np

from polyseme.storage.bundle import Bundle
from polyseme.storage.columns import gather, rows_of, starts_of
from polyseme.text.batch import Features
from polyseme.translation.embeddings import Embeddings
from polyseme.translation.offers import meaning_shares
from polyseme.translation.pairs import Pairs
from polyseme.translation.vocabulary import Vocabulary
from polyseme.voices.priors import Priors

if TYPE_CHECKING:
    from polyseme.voices.context import Context

MOST_MEANINGS = 8
WORST_FIT = -12.0


class Fit:
    def __init__(self, priors: Priors, context: "Context", vocabulary: Vocabulary) -> None:
        def build() -> Bundle:
            entries = vocabulary.entries()
            place, share = vocabulary.places(lexicon.entry_word[entries]), meaning_shares(priors, entries)
            order = np.lexsort((-share, place))
            order = order[np.arange(len(order)) - np.searchsorted(place[order], place[order]) < MOST_MEANINGS]
            starts = starts_of(np.bincount(place[order], minlength=len(vocabulary.zipf)))
            synsets = lexicon.entry_synset[entries[order]]
            return Bundle({"starts": starts, "synset": synsets, "share": share[order].astype(np.float32)}, {})

        lexicon, self._context = priors.lexicon, context
        self._embeddings = Embeddings(context.encoder, context.tokenizer.cut)
        self._meanings = lexicon.derived(f"meanings-{vocabulary.lang}-2", build).arrays

    def features(self, pairs: Pairs) -> Features:
        """For each of `pairs.choices`, measured from the best fit among the source word's own senses."""
        batch, meanings = pairs.batch, self._meanings
        choice_starts, options = pairs.choices
        place = np.minimum(pairs.place[pairs.option_pair], len(meanings["starts"]) - 2)
        starts, rows = gather(meanings["starts"], place[options])
        fit = self._context.fit(
            batch.embeddings[pairs.words], starts[choice_starts], meanings["synset"][rows]
        )
        own = batch.top(batch.fit)[pairs.words]
        choice = rows_of(starts)
        fit = np.maximum(fit - own[rows_of(choice_starts)][choice], WORST_FIT)
        share, known = meanings["share"][rows], np.diff(starts) > 0
        mixed = np.bincount(choice, share * np.exp(fit), len(options))
        return {
            "context.likeliest": np.log(np.where(known, mixed, 1)),
            "context.typical": np.bincount(choice, share * fit, len(options)),
            "pair.embedding": self._closeness(pairs)[options],
        }

    def _closeness(self, pairs: Pairs) -> np.ndarray:
        """For each option, to the lemma that it translates."""
        batch, numbers = pairs.batch, dict[str, int]()
        candidates, which = np.unique(pairs.candidate[pairs.option_pair], return_inverse=True)
        words, ours = batch.word[candidates], []
        for word, sense in zip(words.tolist(), (candidates - batch.word_starts[words]).tolist(), strict=True):
            ours.append(numbers.setdefault(batch.lemmas(word)[sense], len(numbers)))
        texts, theirs = pairs.spell(pairs.option_pair)
        return self._embeddings.cosines(list(numbers), texts, np.array(ours, np.int64)[which], theirs)
