"""What the encoder says of a translation, without a second pass: how well its own meanings suit the context."""

from typing import TYPE_CHECKING

import numpy as np

from polyseme.lexicon.bundle import Bundle
from polyseme.lexicon.columns import gather, rows_of, starts_of
from polyseme.translation.embeddings import Embeddings
from polyseme.translation.offers import meaning_shares
from polyseme.translation.pairs import Pairs
from polyseme.translation.vocabulary import Vocabulary
from polyseme.voices.priors import Priors, Signals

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
        self._embeddings = Embeddings(context.encoder, context.cutter.cut)
        self._meanings = lexicon.derived(f"meanings-{vocabulary.lang}-1", build).arrays

    def signals(self, pairs: Pairs) -> Signals:
        """For each of `pairs.choices`, measured from the best fit among the source word's own senses."""
        batch, meanings = pairs.batch, self._meanings
        assert batch.vectors is not None
        choice_starts, options = pairs.choices
        place = np.minimum(pairs.place[pairs.option_pair], len(meanings["starts"]) - 2)
        starts, rows = gather(meanings["starts"], place[options])
        fit = self._context.fit(batch.vectors[pairs.words], starts[choice_starts], meanings["synset"][rows])
        own = batch.top(self._context.fit(batch.vectors, batch.word_starts, batch.synset))[pairs.words]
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
            choices = batch.slots[word].choices
            assert choices
            ours.append(numbers.setdefault(choices.lemmas[sense], len(numbers)))
        texts, theirs = pairs.spell(pairs.option_pair)
        return self._embeddings.cosines(list(numbers), texts, np.array(ours, np.int64)[which], theirs)
