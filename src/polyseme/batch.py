"""Documents of one language as flat arrays: what every voice reads."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from polyseme.lexicon.columns import rows_of, starts_of
from polyseme.text.analysis import Analysis, Slot
from polyseme.text.candidates import CANDIDATE
from polyseme.text.mention import UNKNOWN_WORD


class Batch:
    """Holds only the words that have candidates. Each `*_starts` array gives offsets into the next level down."""

    def __init__(self, analyses: Sequence[Analysis]) -> None:
        self.analyses = analyses
        self.lang = analyses[0].lang or "en"
        self.slots: list[Slot] = []
        sentence_ends, multiword, wanted, packed = [0], [], [], []
        for analysis in analyses:
            everything = analysis.passage.targets is None
            for sentence in analysis.sentences:
                whole = -1
                for slot in sentence:
                    if not slot.inside:
                        whole = len(self.slots) if slot.choices else -1
                    if slot.choices:
                        multiword.append(whole if slot.inside else -1)
                        wanted.append(everything or slot.target >= 0)
                        packed.append(slot.choices.packed)
                        self.slots.append(slot)
                sentence_ends.append(len(self.slots))

        self.document_starts = starts_of([len(analysis.sentences) for analysis in analyses])
        self.sentence_starts = np.array(sentence_ends, np.int64)
        self.word_starts = starts_of([len(rows) // CANDIDATE.itemsize for rows in packed])

        self.multiword = np.array(multiword, np.int64)
        """For each word, the multiword that it is a part of, or -1."""
        self.wanted = np.array(wanted, bool)
        """Whether the caller asked for the word. The others are only context."""
        self.presumed = np.array([slot.mention.reason in ("", UNKNOWN_WORD) for slot in self.slots], bool)
        """Whether the word has a sense, as far as can be told without an encoder."""
        self.settle(self.presumed)
        self.vectors: np.ndarray | None = None
        """The context voice's reading of each word, once it has been heard."""
        kinds: dict[object, int] = {}
        rows = (slot.choices.rows for slot in self.slots if slot.choices)
        self.word_kind = np.array(
            [kinds.setdefault(row and row[0][:2], len(kinds)) for row in rows], np.int64
        )
        """The same number for words of the same likeliest lemma and POS."""
        tables: dict[bytes, int] = {}
        self.word_table = np.array([tables.setdefault(rows, len(tables)) for rows in packed], np.int64)
        """The same number, from 0 in order of appearance, for words with the very same candidates."""

        table = np.frombuffer(b"".join(packed), CANDIDATE)
        self.synset, self.entry, self.rank, self.reading, self.match, self.guess, self.support = (
            table[name].copy() for name in CANDIDATE.names or ()
        )

    def __len__(self) -> int:
        return len(self.slots)

    def settle(self, has_sense: np.ndarray) -> None:
        """Set `meant`: the words that have a sense, but for the parts of a multiword that has one."""
        self.meant = has_sense & ~((self.multiword >= 0) & has_sense[self.multiword])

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
    def contested(self) -> np.ndarray:
        """The words whose scores matter: wanted, meant, and with a choice to make."""
        return self.wanted & self.meant & self.ambiguous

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
