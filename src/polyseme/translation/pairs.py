"""Every pairing of a sense with a translation, worked out once for each distinct word of a batch."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from polyseme.storage.columns import gather, group, rows_of
from polyseme.storage.kernels import kernel
from polyseme.text.batch import Batch
from polyseme.translation.aligned import ALIGNED, Aligned
from polyseme.translation.offers import Offers

MOST_UNLISTED = 10
"""How many of a word's commonest translations in a frequency table are offered whatever the sense."""


class Pairs:
    """Three levels: a *kind* is a set of candidates, as in `Batch.candidate_set_id`; it has *options*, which are its
    distinct translations; and each option has one or more *pairs*."""

    def __init__(
        self, batch: Batch, offers: Offers, aligned: Aligned | None, lemma: Callable[[int], str]
    ) -> None:
        """`lemma` spells an entry of the lexicon."""
        self.batch, self._lemma, self._unlisted = batch, lemma, aligned.texts if aligned else []
        self.words = np.flatnonzero(batch.is_target & batch.has_sense)
        """The batch's words to translate."""
        _, first, self.word_set = np.unique(batch.candidate_set_id[self.words], True, True)
        self._examples = self.words[first]
        sense_starts, candidates = gather(batch.word_starts, self._examples)
        pair_starts, offer = gather(offers.starts, batch.synset[candidates])
        sense = rows_of(pair_starts)
        self.kind = rows_of(sense_starts)[sense]
        self.candidate = candidates[sense]
        """A candidate of the kind's first word in the batch."""
        self.offer = offer
        """-1 for a pair that only the table gives. It stands for all the senses of its candidate's lemma."""
        self.place, self.own = offers.place[offer], offers.own[offer]
        self.spelling = offers.entry[offer]
        """An entry of the lexicon or, counting down from -1, one of `Aligned.texts`."""
        self.table = aligned and self._add_table(aligned)

        self.sense = self.candidate - batch.word_starts[self._examples][self.kind]
        """The candidate's place among its word's."""
        self.pair_starts, self.order = group(self.kind, len(first))
        """Offsets into `order` of each kind's pairs."""
        self.option, self.option_starts, self.option_pair = _options(self.pair_starts, self.order, self.place)

    @cached_property
    def shares(self) -> tuple[np.ndarray, np.ndarray]:
        """For each option, its count in the table as a share of its word's highest, or 0; and its word's lowest."""
        assert self.table
        rows, kinds = self.table
        ours, theirs = (
            kind.astype(np.int64) << 32 | place
            for kind, place in (
                (self.kind[self.option_pair], self.place[self.option_pair]),
                (kinds, rows["place"]),
            )
        )
        _, option, row = np.intersect1d(ours, theirs, return_indices=True)
        shares, lowest = np.zeros(len(ours)), np.ones(len(self._examples))
        shares[option] = rows["share"][row]
        np.minimum.at(lowest, kinds, rows["share"])
        return shares, lowest[self.kind[self.option_pair]]

    @cached_property
    def listed(self) -> np.ndarray:
        """For each option, how many of the word's own senses a source lists it for."""
        counted = self.own & (self.batch.guess[self.candidate] == 0)
        return np.bincount(self.option[counted], minlength=len(self.option_pair))

    @cached_property
    def choices(self) -> tuple[np.ndarray, np.ndarray]:
        """Offsets of each word's options, and those options."""
        return gather(self.option_starts, self.word_set)

    def spell(self, pairs: np.ndarray) -> tuple[list[str], np.ndarray]:
        """The distinct translations of these pairs as they are written, and which of them each pair has."""
        spellings, which = np.unique(self.spelling[pairs], return_inverse=True)
        return [self._lemma(at) if at >= 0 else self._unlisted[-1 - at] for at in spellings.tolist()], which

    def totals(
        self, pair_odds: np.ndarray, by_sense: np.ndarray, by_lemma: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """For each of `choices`, the sum over its pairs of their odds times their candidate's, and the top pair."""
        return _totals(
            self.batch.word_starts[self.words], self.word_set, self.choices[0], self.option_starts,
            self.pair_starts, self.order, self.option, self.sense, self.offer, pair_odds, by_sense, by_lemma,
        )  # fmt: skip

    def _add_table(self, aligned: Aligned) -> tuple[np.ndarray, np.ndarray]:
        """Add a pair for each lemma's commonest translations. Return all its rows of the table, and their kinds."""
        packed, owners = [], []
        for number, word in enumerate(self._examples.tolist()):
            lemmas = self.batch.lemmas(word)
            for lemma in dict.fromkeys(lemmas):
                if found := aligned.of(lemma):
                    packed.append(found)
                    owners.append((number, lemmas.index(lemma)))
        rows = np.frombuffer(b"".join(packed), ALIGNED)
        sizes = np.array([len(each) // ALIGNED.itemsize for each in packed], np.int64)
        kind, sense = np.repeat(np.array(owners, np.int32).reshape(-1, 2), sizes, axis=0).T
        more = np.flatnonzero(rows["rank"] < MOST_UNLISTED)
        self.kind = np.append(self.kind, kind[more])
        self.candidate = np.append(
            self.candidate, (self.batch.word_starts[self._examples][kind] + sense)[more]
        )
        self.offer = np.append(self.offer, np.full(len(more), -1))
        self.place = np.append(self.place, rows["place"][more])
        self.own = np.append(self.own, np.zeros(len(more), bool))
        self.spelling = np.append(self.spelling, -1 - rows["text"][more])
        return rows, kind


@kernel
def _options(
    pair_starts: np.ndarray, order: np.ndarray, place: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each pair's option, each kind's offset, and each option's first pair."""
    option, option_pair = np.empty(len(place), np.int64), np.empty(len(place), np.int64)
    starts, count = np.zeros(len(pair_starts), np.int64), 0
    latest = np.full(place.max() + 1 if len(place) else 0, -1, np.int32)
    for kind in range(len(pair_starts) - 1):
        for pair in order[pair_starts[kind] : pair_starts[kind + 1]]:
            if latest[place[pair]] < starts[kind]:
                latest[place[pair]], option_pair[count] = count, pair
                count += 1
            option[pair] = latest[place[pair]]
        starts[kind + 1] = count
    return option, starts, option_pair[:count]


@kernel
def _totals(
    first_candidates: np.ndarray,
    word_set: np.ndarray,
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
    for word, kind in enumerate(word_set):
        for pair in order[pair_starts[kind] : pair_starts[kind + 1]]:
            candidate = first_candidates[word] + sense[pair]
            odds = pair_odds[pair] * (by_sense[candidate] if offer[pair] >= 0 else by_lemma[candidate])
            choice = choice_starts[word] + option[pair] - option_starts[kind]
            totals[choice] += odds
            # An entry is spelled for its very sense, as `Essen` and `essen` are, so it goes before the table.
            if strongest[choice] < 0 or (odds > largest[choice] and offer[pair] >= 0):
                largest[choice], strongest[choice] = odds, pair
    return totals, strongest
