"""The context voice: how well each sense's vector fits the word's contextual embedding."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from polyseme.lexicon.store import Lexicon
from polyseme.model.conversion import dequantise
from polyseme.model.folder import Model, require_match, wordnet_digest
from polyseme.model.loading import load
from polyseme.model.tokenizer import Tokenizer
from polyseme.model.word_encoder import Spans, WordEncoder
from polyseme.options import Settings
from polyseme.storage.columns import rows_of
from polyseme.storage.kernels import kernel
from polyseme.text.batch import Batch, Features

BLOCK_WORDS = 4096
COMPANY = 4
"""How many words with a sense, on each side, are its neighbours for `company`."""
DEFINITION_CHARS = 1000
NOBODY = -1


class Context:
    def __init__(self, lexicon: Lexicon, model: Model, settings: Settings) -> None:
        ours, senses = model.weights, model.senses
        require_match("The sense vectors", wordnet_digest(lexicon), "lexicon", senses.meta["wordnet"])
        self.checksum, self.senses_checksum = ours.checksum, senses.checksum
        self._lexicon = lexicon
        self._ours, self._senses = ours.arrays, senses.arrays
        encoder, head = load(model, Path(str(settings.home)), settings.encoder)
        self._encode = WordEncoder(encoder, head, settings.device, settings.threads)
        self.encoder, self.tokenizer = encoder.arrays, Tokenizer(encoder.arrays)
        self._apart = settings.context == "sentence"
        self._added_vector = lru_cache(maxsize=1 << 15)(self._describe)

    def encode(self, batch: Batch) -> Batch:
        """The stage that gives a batch its embeddings."""
        embeddings = self._encode(self._spans(batch), batch.is_target)
        return batch.with_embeddings(embeddings, self.fit(embeddings, batch.word_starts, batch.synset))

    def fit(self, vectors: np.ndarray, word_starts: np.ndarray, synsets: np.ndarray) -> np.ndarray:
        """The product of each word's vector with those of its synsets."""
        return self._fits(vectors, np.arange(len(vectors))[:, None], word_starts, synsets)[:, 0].astype(
            np.float64
        )

    def company(self, batch: Batch) -> Features:
        """How well each sense fits the vectors of the words around it."""
        words, sentence = np.flatnonzero(batch.has_sense), rows_of(batch.sentence_starts)
        distances = np.array([*range(-COMPANY, 0), *range(1, COMPANY + 1)])
        places = np.arange(len(words))[:, None] + distances
        others, own = words[np.clip(places, 0, len(words) - 1)], words[:, None]
        near = (places >= 0) & (places < len(words)) & (sentence[others] == sentence[own])
        near &= (batch.lemma_pos_id[others] != batch.lemma_pos_id[own]) & batch.needs_scoring[own]
        compared = np.full((len(batch), len(distances)), NOBODY)
        compared[words] = np.where(near, others, NOBODY)
        fits = self._fits(batch.embeddings, compared, batch.word_starts, batch.synset)
        total, best = np.zeros(len(fits)), np.zeros(len(fits))
        for fit, weight in zip(fits.T, 0.8 ** np.abs(distances) / 10, strict=True):
            total += fit * weight
            best = np.maximum(best, fit * weight)
        return {"company.total": total, "company.best": best}

    def _fits(
        self, vectors: np.ndarray, compared: np.ndarray, word_starts: np.ndarray, synsets: np.ndarray
    ) -> np.ndarray:
        """For each candidate, its products with the vectors that its word's row of `compared` names."""
        table, scale = self._senses["senses"], self._senses["senses.scale"]
        fits = np.zeros((len(synsets), compared.shape[1]), np.float32)
        for start in range(0, len(compared), BLOCK_WORDS):  # Numba has no float16.
            block = compared[start : start + BLOCK_WORDS]
            rows, places = np.unique(block, return_inverse=True)
            places = np.where(block == NOBODY, NOBODY, places.reshape(block.shape))
            _products(
                vectors[rows].astype(np.float32), places, word_starts[start:], synsets, table, scale, fits
            )
        added = np.flatnonzero(synsets >= len(table))
        for at, rows in zip(added, compared[np.searchsorted(word_starts, added, "right") - 1], strict=True):
            products = vectors[rows, :-1].astype(np.float32) * self._added_vector(int(synsets[at]))
            fits[at] = products.sum(axis=1) * (rows != NOBODY)
        return fits

    def sense_vectors(self, synsets: np.ndarray) -> np.ndarray:
        """Of WordNet's synsets."""
        return dequantise(self._senses, "senses", synsets)

    def definition_summaries(self, definitions: Sequence[str]) -> np.ndarray:
        """Each definition's mean word vector, once plain and once favouring its opening, where the genus stands."""
        texts = [text[:DEFINITION_CHARS] for text in definitions]
        spans = [np.array([m.span() for m in re.finditer(r"\w{1,12}", text)] or [(0, 1)]) for text in texts]
        outputs = self._encode((self.tokenizer.layout(t), s) for t, s in zip(texts, spans, strict=True))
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
                yield (
                    self.tokenizer.layout(analysis.passage.text, analysis.sentence_offsets, self._apart),
                    spans,
                )


def context_features(batch: Batch, see_document: bool) -> Features:
    fit = batch.fit
    shares = batch.softmax(fit)
    elsewhere = one_sense_per_discourse(batch, shares) if see_document else np.zeros(len(fit))
    return {"context.fit": fit, "context.share": shares, "discourse.elsewhere": elsewhere}


def one_sense_per_discourse(batch: Batch, shares: np.ndarray) -> np.ndarray:
    """How much of the word's other uses in the document go to this sense."""
    _, uses = np.unique(batch.document * np.int64(len(batch)) + batch.lemma_pos_id, return_inverse=True)
    _, senses = np.unique(
        uses[batch.word] * (batch.synset.max() + np.int64(1)) + batch.synset, return_inverse=True
    )
    counted = shares * batch.has_sense[batch.word]
    others = np.bincount(uses, batch.has_sense)[uses] - batch.has_sense
    return np.sqrt(np.maximum(np.bincount(senses, counted)[senses] - counted, 0) / (others + 1)[batch.word])


@kernel(fastmath=True)
def _products(
    vectors: np.ndarray,
    compared: np.ndarray,
    word_starts: np.ndarray,
    synsets: np.ndarray,
    table: np.ndarray,
    scale: np.ndarray,
    fits: np.ndarray,
) -> None:
    for word in range(len(compared)):
        for candidate in range(word_starts[word], word_starts[word + 1]):
            synset = synsets[candidate]
            for column in range(compared.shape[1] if synset < len(table) else 0):
                row = compared[word, column]
                if row != NOBODY:
                    total = np.float32(0)
                    for at in range(table.shape[1]):
                        total += vectors[row, at] * np.float32(table[synset, at])
                    fits[candidate, column] = total * scale[synset]
