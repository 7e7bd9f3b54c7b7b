"""Documents of one language as flat arrays: what every voice reads."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from functools import cached_property
from itertools import pairwise

import numpy as np

from polyseme.storage.columns import group, rows_of, starts_of
from polyseme.text.analysis import Analysis, Slot
from polyseme.text.candidates import CANDIDATE
from polyseme.text.mention import UNKNOWN_WORD

Features = dict[str, np.ndarray]
"""Named scores for each candidate, which a learned fusion weighs. A name is `voice.detail`."""


class Batch:
    """Holds only the words that have candidates. Each `*_starts` array gives offsets into the next level down.

    A batch never changes. A stage of the pipeline returns a new one, from a `with_*` method.
    """

    def __init__(self, analyses: Sequence[Analysis]) -> None:
        self.analyses = analyses
        self.lang = analyses[0].lang or "en"
        self.slots: list[Slot] = []
        sentence_ends, multiword, is_target, packed = [0], [], [], []
        for analysis in analyses:
            for sentence in analysis.sentences:
                whole = -1
                for slot in sentence:
                    if not slot.inside:
                        whole = len(self.slots) if slot.candidates else -1
                    if slot.candidates:
                        multiword.append(whole if slot.inside else -1)
                        is_target.append(analysis.whole or slot.target >= 0)
                        packed.append(slot.candidates.packed)
                        self.slots.append(slot)
                sentence_ends.append(len(self.slots))

        self.document_starts = starts_of([len(analysis.sentences) for analysis in analyses])
        self.sentence_starts = np.array(sentence_ends, np.int64)
        self.multiword = np.array(multiword, np.int64)
        """For each word, the multiword that it is a part of, or -1."""
        self.is_target = np.array(is_target, bool)
        """Whether the caller asked for the word. The others are only context."""
        self.kept_by_rule = np.array([slot.mention.reason in ("", UNKNOWN_WORD) for slot in self.slots], bool)
        """Whether the rules take the word for neither a name nor a function word."""
        self.kept = self.kept_by_rule
        self.has_sense = self._without_parts(self.kept)
        """Whether the word gets a sense. The parts of a multiword that gets one don't."""
        self.embeddings = np.empty((len(self.slots), 0), np.float16)
        """Once encoded: each word's vector in the senses' space, followed by the log-odds that it has a sense."""
        self.states = np.empty((len(self.slots), 0), np.int8)
        """Once encoded: what each word's use is compared with examples by."""
        self.reasons: Mapping[int, str] = {}
        """Why a stage took these words' senses away."""
        self.fit = np.empty(0)
        """Once encoded: the product of each candidate's sense vector with its word's embedding."""
        sizes = [len(rows) // CANDIDATE.itemsize for rows in packed]
        self._set_candidates(starts_of(sizes), np.frombuffer(b"".join(packed), CANDIDATE))

    def __len__(self) -> int:
        return len(self.slots)

    def with_embeddings(self, embeddings: np.ndarray, states: np.ndarray, fit: np.ndarray) -> "Batch":
        other = copy(self)
        other.embeddings, other.states, other.fit = embeddings, states, fit
        return other

    def with_candidates(self, words: np.ndarray, rows: np.ndarray, fit: np.ndarray) -> "Batch":
        """With more rows of `CANDIDATE`, each after those that its word in `words` has already."""
        starts, order = group(np.concatenate([self.word, words]), len(self))
        other = copy(self)
        for cached in ("word", "ambiguous", "lemma_pos_id", "candidate_set_id"):
            vars(other).pop(cached, None)
        other._set_candidates(starts, np.concatenate([self._table, rows])[order])
        other.fit = np.concatenate([self.fit, fit])[order]
        return other

    def with_kept_words(self, kept: np.ndarray, reasons: Mapping[int, str] | None = None) -> "Batch":
        other = copy(self)
        other.kept, other.has_sense, other.reasons = kept, self._without_parts(kept), reasons or {}
        return other

    def _without_parts(self, kept: np.ndarray) -> np.ndarray:
        return kept & ~((self.multiword >= 0) & kept[self.multiword])

    def _set_candidates(self, word_starts: np.ndarray, table: np.ndarray) -> None:
        self.word_starts, self._table = word_starts, table
        self.synset, self.entry, self.rank, self.reading, self.match, self.guess, self.support, self.usual = (
            table[name].copy() for name in CANDIDATE.names or ()
        )

    def lemmas(self, word: int) -> tuple[str, ...]:
        """The lemma of each of a word's candidates. Those that a stage added take the word's own."""
        slot = self.slots[word]
        own = slot.candidates.lemmas if slot.candidates else ()
        return own + (slot.mention.lemma,) * (
            self.word_starts.data[word + 1] - self.word_starts.data[word] - len(own)
        )

    @cached_property
    def lemma_pos_id(self) -> np.ndarray:
        """The same number for words of the same likeliest lemma and POS."""
        first = self.word_starts[:-1]
        return np.unique(self.synset[first] * np.int64(1 << 32) + self.entry[first], return_inverse=True)[1]

    @cached_property
    def candidate_set_id(self) -> np.ndarray:
        """The same number, from 0 in order of appearance, for words with the very same candidates."""
        packed, numbers = self._table.tobytes(), dict[bytes, int]()
        bounds = pairwise((self.word_starts * CANDIDATE.itemsize).tolist())
        return np.array(
            [numbers.setdefault(packed[start:end], len(numbers)) for start, end in bounds], np.int64
        )

    @cached_property
    def word(self) -> np.ndarray:
        """For each candidate, its word."""
        return rows_of(self.word_starts)

    @cached_property
    def document_words(self) -> np.ndarray:
        """Offsets of each document's words."""
        return self.sentence_starts[self.document_starts]

    @cached_property
    def document(self) -> np.ndarray:
        """For each word, its document."""
        return rows_of(self.document_words)

    @cached_property
    def ambiguous(self) -> np.ndarray:
        return np.diff(self.word_starts) > 1

    @property
    def needs_scoring(self) -> np.ndarray:
        """The words whose scores matter: targets that get a sense and have several candidates."""
        return self.is_target & self.has_sense & self.ambiguous

    def candidates(self, word: int) -> slice:
        return slice(self.word_starts[word], self.word_starts[word + 1])

    def total(self, scores: np.ndarray) -> np.ndarray:
        """For each word, the sum over its candidates."""
        return np.bincount(self.word, scores, len(self))

    def top(self, scores: np.ndarray) -> np.ndarray:
        return np.maximum.reduceat(scores, self.word_starts[:-1])

    def shares(self, scores: np.ndarray) -> np.ndarray:
        """Scores that sum to 1 for each word, or to 0 where there is no evidence."""
        totals = self.total(scores)
        return scores / np.where(totals > 0, totals, 1)[self.word]

    def softmax(self, logits: np.ndarray) -> np.ndarray:
        return self.shares(np.exp(logits - self.top(logits)[self.word]))


Voice = Callable[[Batch], np.ndarray]
"""One score for each candidate."""
