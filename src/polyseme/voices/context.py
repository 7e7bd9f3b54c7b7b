"""The context voice: how well each sense's vector fits the encoder's reading of the word in its text."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from numba import njit

from polyseme import weights
from polyseme.batch import Batch
from polyseme.encoder.conversion import dequantise
from polyseme.encoder.loading import load
from polyseme.encoder.models import MODELS
from polyseme.encoder.pieces import Cutter
from polyseme.encoder.words import Spans, WordEncoder
from polyseme.lexicon.columns import rows_of
from polyseme.lexicon.store import Lexicon
from polyseme.options import Settings
from polyseme.voices.priors import Signals

BLOCK_WORDS = 4096
COMPANY = 4
"""How many words with a sense, on each side, keep a word company."""
DEFINITION_CHARS = 1000


class Context:
    def __init__(self, lexicon: Lexicon, settings: Settings) -> None:
        model, ours, senses = (
            MODELS[settings.method],
            weights.shipped(settings.method),
            weights.shipped("senses"),
        )
        name = f"The weights of {settings.method}"
        weights.require_match(name, model.sha256, "encoder", ours.meta["encoder"])
        weights.require_match(name, senses.checksum, "table of senses", ours.meta["senses"])
        weights.require_match(
            "The sense vectors", weights.wordnet_digest(lexicon), "lexicon", senses.meta["wordnet"]
        )
        self.checksum, self.senses_checksum = ours.checksum, senses.checksum
        self._lexicon = lexicon
        self._ours, self._senses = ours.arrays, senses.arrays
        encoder, head = load(model, ours, Path(str(settings.home)), settings.encoder)
        self._encode = WordEncoder(encoder, head, settings.device, settings.threads)
        self.encoder, self.cutter = encoder.arrays, Cutter(encoder.arrays["tokenizer"])
        self._apart = settings.context == "sentence"
        self._added_vector = lru_cache(maxsize=1 << 15)(self._describe)

    def read(self, batch: Batch) -> np.ndarray:
        """For each word, its vector followed by the log-odds that it has a sense."""
        return self._encode(self._spans(batch), batch.wanted)

    def fit(self, vectors: np.ndarray, word_starts: np.ndarray, synsets: np.ndarray) -> np.ndarray:
        """The product of each word's vector with those of its synsets."""
        table, scale = self._senses["senses"], self._senses["senses.scale"]
        scores = np.zeros(len(synsets))
        for start in range(0, len(vectors), BLOCK_WORDS):  # Numba has no float16.
            block = vectors[start : start + BLOCK_WORDS].astype(np.float32, copy=False)
            _products(block, word_starts[start : start + len(block) + 1], synsets, table, scale, scores)
        added = np.flatnonzero(synsets >= len(table))
        for at, word in zip(added, np.searchsorted(word_starts, added, "right") - 1, strict=True):
            scores[at] = (vectors[word, :-1].astype(np.float32) * self._added_vector(int(synsets[at]))).sum()
        return scores

    def company(self, batch: Batch) -> Signals:
        """How well each sense fits the vectors of the words around it, whatever the encoder made of the word."""
        assert batch.vectors is not None
        words = np.flatnonzero(batch.meant)
        sentence = rows_of(batch.sentence_starts)
        total, best = np.zeros(len(batch.synset)), np.zeros(len(batch.synset))
        for start in range(0, len(batch), BLOCK_WORDS):
            block = np.arange(start, min(start + BLOCK_WORDS, len(batch)))
            starts = batch.word_starts[start : block[-1] + 2]
            own = slice(starts[0], starts[-1])
            # Widening float16 is slow, so it is done once for all the words that this block can reach.
            first, last = np.searchsorted(words, (start, block[-1]))
            offset = max(first - COMPANY, 0)
            reached = batch.vectors[words[offset : last + COMPANY + 1]].astype(np.float32)
            for distance in (*range(-COMPANY, 0), *range(1, COMPANY + 1)) if len(words) else ():
                place = (
                    np.searchsorted(words, block, "left" if distance < 0 else "right")
                    + distance
                    - (distance > 0)
                )
                clipped = np.clip(place, 0, len(words) - 1)
                other = words[clipped]
                near = (place >= 0) & (place < len(words)) & (sentence[other] == sentence[block])
                near &= batch.word_kind[other] != batch.word_kind[block]
                fit = self.fit(reached[clipped - offset], starts - starts[0], batch.synset[own])
                fit *= np.repeat(near, np.diff(starts)) * 0.8 ** abs(distance)
                total[own] += fit
                best[own] = np.maximum(best[own], fit)
        return {"company.total": total / 10, "company.best": best / 10}

    def sense_vectors(self, synsets: np.ndarray) -> np.ndarray:
        """Of WordNet's synsets."""
        return dequantise(self._senses, "senses", synsets)

    def definition_summaries(self, definitions: Sequence[str]) -> np.ndarray:
        """Each definition's mean word vector, once plain and once favouring its opening, where the genus stands."""
        texts = [text[:DEFINITION_CHARS] for text in definitions]
        spans = [np.array([m.span() for m in re.finditer(r"\w{1,12}", text)] or [(0, 1)]) for text in texts]
        outputs = self._encode((self.cutter.layout(t), s) for t, s in zip(texts, spans, strict=True))
        summaries = []
        for words in np.split(outputs.astype(np.float64), np.cumsum([len(s) for s in spans])[:-1]):
            content = 1 / (1 + np.exp(-words[:, -1])) + 1e-6
            shares = (content, content * 0.6 ** np.cumsum(content))
            summaries.append(np.concatenate([*(np.average(words[:, :-1], 0, s) for s in shares), [1]]))
        return np.array(summaries)

    def _describe(self, synset: int) -> np.ndarray:
        """A vector for a concept of an added lexicon."""
        lexicon = self._lexicon
        definition = lexicon.definitions[synset] or ", ".join(
            map(lexicon.lemma, lexicon.entries_of(synset)[:8])
        )
        vector = (self._ours["describe"] * self.definition_summaries([definition])).sum(axis=1)
        return (vector / np.linalg.norm(vector)).astype(np.float32)

    def _spans(self, batch: Batch) -> Iterator[Spans]:
        for analysis, (first, end) in zip(batch.analyses, pairwise(batch.document_words), strict=True):
            if end > first:
                spans = np.array([slot.mention[:2] for slot in batch.slots[first:end]])
                yield self.cutter.layout(analysis.passage.text, analysis.openings, self._apart), spans


def context_signals(batch: Batch, fit: np.ndarray, see_document: bool) -> Signals:
    shares = batch.softmax(fit)
    signals = {
        "context.fit": fit,
        "context.share": shares,
        "discourse.elsewhere": np.zeros(len(fit)),
    }
    if see_document:
        signals["discourse.elsewhere"] = one_sense_per_discourse(batch, shares)
    return signals


def one_sense_per_discourse(batch: Batch, shares: np.ndarray) -> np.ndarray:
    """How much of the word's other uses in the document go to this sense."""
    _, uses = np.unique(batch.document * np.int64(len(batch)) + batch.word_kind, return_inverse=True)
    _, senses = np.unique(
        uses[batch.word] * (batch.synset.max() + np.int64(1)) + batch.synset, return_inverse=True
    )
    counted = shares * batch.meant[batch.word]
    others = np.bincount(uses, batch.meant)[uses] - batch.meant
    return np.sqrt(np.maximum(np.bincount(senses, counted)[senses] - counted, 0) / (others + 1)[batch.word])


@njit(cache=True, nogil=True, fastmath=True)
def _products(
    vectors: np.ndarray,
    word_starts: np.ndarray,
    synsets: np.ndarray,
    table: np.ndarray,
    scale: np.ndarray,
    scores: np.ndarray,
) -> None:
    for word, vector in enumerate(vectors):
        for candidate in range(word_starts[word], word_starts[word + 1]):
            if synsets[candidate] < len(table):
                sense, total = table[synsets[candidate]], np.float32(0)
                for at in range(len(sense)):
                    total += vector[at] * np.float32(sense[at])
                scores[candidate] = total * scale[synsets[candidate]]
