"""Every pairing of a sense with a translation, worked out once for each distinct word of a batch."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from numba import njit

from polyseme.batch import Batch
from polyseme.lexicon.columns import gather, group, rows_of, starts_of
from polyseme.translation.aligned import ALIGNED, Aligned
from polyseme.translation.offers import Offers

MOST_UNLISTED = 10
"""How many of a word's commonest translations in a frequency table are offered whatever the sense."""


class Pairs:
    """Three levels: a *kind* is a set of candidates, as in `Batch.word_table`; it has *options*, which are its
    distinct translations; and each option has one or more *pairs*."""

    def __init__(
        self, batch: Batch, offers: Offers, aligned: Aligned | None, lemma: Callable[[int], str]
    ) -> None:
        """`lemma` spells an entry of the lexicon."""
        self.batch, self._lemma, self._unlisted = batch, lemma, aligned.texts if aligned else []
        self.words = np.flatnonzero(batch.wanted & batch.meant)
        """The batch's words to translate."""
        _, first, self.word_kind = np.unique(batch.word_table[self.words], True, True)
        self._examples = self.words[first]
        sense_starts, candidates = gather(batch.word_starts, self._examples)
        pair_starts, offer = gather(offers.starts, batch.synset[candidates])
        sense = rows_of(pair_starts)
        kind, candidate, place = rows_of(sense_starts)[sense], candidates[sense], offers.place[offer]

        table, table_kind, table_candidate = self._table(aligned)
        more = np.flatnonzero(table["rank"] < MOST_UNLISTED)
        self.kind = np.concatenate([kind, table_kind[more]])
        self.candidate = np.concatenate([candidate, table_candidate[more]])
        """A candidate of the kind's first word in the batch."""
        self.sense = self.candidate - batch.word_starts[self._examples][self.kind]
        """The candidate's place among its word's."""
        self.place = np.concatenate([place, table["place"][more]])
        self.offer = np.concatenate([offer, np.full(len(more), -1)])
        """-1 for a pair that only the table gives. It stands for all the senses of its candidate's lemma."""
        self.spelling = np.concatenate([offers.entry[offer], -1 - table["text"][more]])
        """An entry of the lexicon or, counting down from -1, one of `Aligned.texts`."""
        self.own = np.concatenate([offers.own[offer], np.zeros(len(more), bool)])

        self.pair_starts, self.order = group(self.kind, len(first))
        """Offsets into `order` of each kind's pairs."""
        self.option, self.option_starts, self.option_pair, found = _options(
            self.pair_starts, self.order, self.place,
            starts_of(np.bincount(table_kind, minlength=len(first))), table["place"].copy(),
        )  # fmt: skip
        self.share = np.zeros(len(self.option_pair), np.float32)
        """For each option, its count in the table as a share of the word's highest."""
        np.maximum.at(self.share, found[found >= 0], table["share"][found >= 0])
        self.least_share = np.ones(len(first), np.float32)
        """For each kind, the lowest share that the table lists, which bounds those that it doesn't."""
        np.minimum.at(self.least_share, table_kind, table["share"])

    @cached_property
    def listed(self) -> np.ndarray:
        """For each option, how many of the word's own senses a source lists it for."""
        counted = self.own & (self.batch.guess[self.candidate] == 0)
        return np.bincount(self.option[counted], minlength=len(self.option_pair))

    @cached_property
    def choices(self) -> tuple[np.ndarray, np.ndarray]:
        """Offsets of each word's options, and those options."""
        return gather(self.option_starts, self.word_kind)

    def spell(self, pairs: np.ndarray) -> tuple[list[str], np.ndarray]:
        """The distinct translations of these pairs as they are written, and which of them each pair has."""
        spellings, which = np.unique(self.spelling[pairs], return_inverse=True)
        return [self._lemma(at) if at >= 0 else self._unlisted[-1 - at] for at in spellings.tolist()], which

    def totals(
        self, pair_odds: np.ndarray, by_sense: np.ndarray, by_lemma: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """For each of `choices`, the sum over its pairs of their odds times their candidate's, and the top pair."""
        return _totals(
            self.batch.word_starts[self.words], self.word_kind, self.choices[0], self.option_starts,
            self.pair_starts, self.order, self.option, self.sense, self.offer, pair_odds, by_sense, by_lemma,
        )  # fmt: skip

    def _table(self, aligned: Aligned | None) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The table's rows for each lemma of each kind, with that kind and the lemma's first candidate."""
        packed, kinds, candidates = [], [], []
        for kind, word in enumerate(self._examples.tolist() if aligned else ()):
            choices = self.batch.slots[word].choices
            assert aligned and choices
            for lemma in dict.fromkeys(choices.lemmas):
                if rows := aligned.of(lemma):
                    packed.append(rows)
                    kinds.append(kind)
                    candidates.append(choices.lemmas.index(lemma))
        sizes = [len(rows) // ALIGNED.itemsize for rows in packed]
        kind_of = np.repeat(np.array(kinds, np.int32), sizes)
        first = self.batch.word_starts[self._examples][kind_of]
        return (
            np.frombuffer(b"".join(packed), ALIGNED),
            kind_of,
            first + np.repeat(np.array(candidates, int), sizes),
        )


@njit(cache=True, nogil=True)
def _options(
    pair_starts: np.ndarray,
    order: np.ndarray,
    place: np.ndarray,
    table_starts: np.ndarray,
    table_place: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Each pair's option, each kind's offset, each option's first pair, and each table row's option or -1."""
    option, option_pair = np.empty(len(place), np.int64), np.empty(len(place), np.int64)
    starts, found = np.zeros(len(pair_starts), np.int64), np.full(len(table_place), -1, np.int64)
    latest = np.full(place.max() + 1 if len(place) else 0, -1, np.int32)
    count = 0
    for kind in range(len(pair_starts) - 1):
        for pair in order[pair_starts[kind] : pair_starts[kind + 1]]:
            if latest[place[pair]] < starts[kind]:
                latest[place[pair]], option_pair[count] = count, pair
                count += 1
            option[pair] = latest[place[pair]]
        for row in range(table_starts[kind], table_starts[kind + 1]):
            if table_place[row] < len(latest) and latest[table_place[row]] >= starts[kind]:
                found[row] = latest[table_place[row]]
        starts[kind + 1] = count
    return option, starts, option_pair[:count], found


@njit(cache=True, nogil=True)
def _totals(
    first_candidates: np.ndarray,
    word_kind: np.ndarray,
    choice_starts: np.ndarray,
    option_starts: np.ndarray,
    pair_starts: np.ndarray,
    order: np.ndarray,
    option: np.ndarray,
    sense: np.ndarray,
    offer: np.ndarray,
    pair_odds: np.ndarray,
    by_sense: np.ndarray,
    by_lemma: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    totals, largest = np.zeros(choice_starts[-1]), np.zeros(choice_starts[-1])
    strongest = np.full(choice_starts[-1], -1, np.int64)
    for word, kind in enumerate(word_kind):
        for pair in order[pair_starts[kind] : pair_starts[kind + 1]]:
            candidate = first_candidates[word] + sense[pair]
            odds = pair_odds[pair] * (by_sense[candidate] if offer[pair] >= 0 else by_lemma[candidate])
            choice = choice_starts[word] + option[pair] - option_starts[kind]
            totals[choice] += odds
            # The lexicon's spelling goes before the table's, which may have a capital from its place in a name.
            if strongest[choice] < 0 or (odds > largest[choice] and offer[pair] >= 0):
                largest[choice], strongest[choice] = odds, pair
    return totals, strongest
