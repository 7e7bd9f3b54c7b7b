"""The context voice: how well each sense's vector fits the word's contextual embedding."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from polyseme.document import Document
from polyseme.lexicon.store import Lexicon
from polyseme.model.conversion import dequantise
from polyseme.model.folder import Model, require_match, wordnet_digest
from polyseme.model.loading import load
from polyseme.model.tokenizer import Tokenizer
from polyseme.model.word_encoder import Encoded, Spans, WordEncoder
from polyseme.options import Settings
from polyseme.storage.kernels import kernel
from polyseme.text.batch import Batch, Features
from polyseme.text.splitting import sentence_ends
from polyseme.word import Span, Word

BLOCK_WORDS = 4096
DEFINITION_CHARS = 1000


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
        self.cache = Path(str(settings.home)) / "cache"
        self._apart = settings.context == "sentence"
        self._added_vector = lru_cache(maxsize=1 << 15)(self._describe)

    def encode(self, batch: Batch) -> Batch:
        """The stage that gives a batch its embeddings."""
        embeddings, states = self._encode(self._spans(batch), batch.is_target)
        return batch.with_embeddings(
            embeddings, states, self.fit(embeddings, batch.word_starts, batch.synset)
        )

    def read(self, texts: Iterable[tuple[str, Sequence[int], Sequence[Span]]]) -> Encoded:
        """Spans of texts, each text with the offsets of its sentences. There must be a span."""
        return self._encode(
            (self.tokenizer.layout(text, offsets, self._apart), np.array(spans))
            for text, offsets, spans in texts
        )

    def read_words(self, document: Document, words: Sequence[Word]) -> Encoded:
        """Some words of a tagged document."""
        offsets = [0, *sentence_ends(document.text, document.lang or "en")][:-1]
        encoded = self.read(
            [(document.text, offsets, [(word.start, word.end) for word in words] or [(0, 1)])]
        )
        return Encoded(*(rows[: len(words)] for rows in encoded))

    def fit(self, vectors: np.ndarray, word_starts: np.ndarray, synsets: np.ndarray) -> np.ndarray:
        """The product of each word's vector with those of its synsets."""
        table, scale = self._senses["senses"], self._senses["senses.scale"]
        fits = np.zeros(len(synsets), np.float32)
        for start in range(0, len(vectors), BLOCK_WORDS):  # Numba has no float16.
            block = vectors[start : start + BLOCK_WORDS].astype(np.float32)
            _products(block, word_starts[start:], synsets, table, scale, fits)
        added = np.flatnonzero(synsets >= len(table))
        for at, word in zip(added, np.searchsorted(word_starts, added, "right") - 1, strict=True):
            fits[at] = (vectors[word, :-1].astype(np.float32) * self._added_vector(int(synsets[at]))).sum()
        return fits.astype(np.float64)

    def sense_vectors(self, synsets: np.ndarray) -> np.ndarray:
        size = len(self._senses["senses"])
        vectors = dequantise(self._senses, "senses", np.minimum(synsets, size - 1))
        for at in np.flatnonzero(synsets >= size):
            vectors[at] = self._added_vector(int(synsets[at]))
        return vectors

    def definition_summaries(self, definitions: Sequence[str]) -> np.ndarray:
        """Each definition's mean word vector, once plain and once favouring its opening, where the genus stands."""
        texts = [text[:DEFINITION_CHARS] for text in definitions]
        spans = [np.array([m.span() for m in re.finditer(r"\w{1,12}", text)] or [(0, 1)]) for text in texts]
        outputs, _ = self._encode((self.tokenizer.layout(t), s) for t, s in zip(texts, spans, strict=True))
        summaries = []
        for words in np.split(outputs.astype(np.float64), np.cumsum([len(s) for s in spans])[:-1]):
            content = 1 / (1 + np.exp(-words[:, -1])) + 1e-6
            shares = (content, content * 0.6 ** np.cumsum(content))
            summaries.append(np.concatenate([*(np.average(words[:, :-1], 0, s) for s in shares), [1]]))
        return np.array(summaries)

    def _describe(self, synset: int) -> np.ndarray:
        """A vector for a modern sense, or a concept of an added lexicon."""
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


def context_features(batch: Batch) -> Features:
    return {"context.fit": batch.fit, "context.share": batch.softmax(batch.fit)}


@kernel(fastmath=True)
def _products(
    vectors: np.ndarray,
    word_starts: np.ndarray,
    synsets: np.ndarray,
    table: np.ndarray,
    scale: np.ndarray,
    fits: np.ndarray,
) -> None:
    for word in range(len(vectors)):
        for candidate in range(word_starts[word], word_starts[word + 1]):
            synset = synsets[candidate]
            if synset < len(table):
                total = np.float32(0)
                for at in range(table.shape[1]):
                    total += vectors[word, at] * np.float32(table[synset, at])
                fits[candidate] = total * scale[synset]
