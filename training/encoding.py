"""Runs a frozen encoder over the dataset, in shards that a later run picks up."""

from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from polyseme.lexicon.store import Lexicon
from polyseme.model.conversion import convert, dequantise, pretrained_tensors
from polyseme.model.onnx_graphs import encoder_graph
from polyseme.model.pretrained import TOKENIZER, WEIGHTS, Pretrained
from polyseme.model.tokenizer import Tokenizer
from polyseme.model.transformer import Encoder, mean_states
from polyseme.model.vocabulary import packed_vocabulary
from polyseme.options import usable_cores
from polyseme.storage.bundle import Bundle
from polyseme.storage.columns import Strings, gather, rows_of, starts_of
from polyseme.storage.progress import progress
from training.cache import Cache, code_digest
from training.dataset import Dataset
from training.layers import smoothing_scales

SHARD_PIECES = 40_000
SAMPLE_WINDOWS, SAMPLE_PIECES = 24, 64


class Windows(NamedTuple):
    """A dataset in one tokenizer's pieces. Its words keep their numbers, so two encoders' outputs line up."""

    pieces: np.ndarray
    piece_starts: np.ndarray
    word_starts: np.ndarray
    first: np.ndarray
    end: np.ndarray
    """Each word's range of pieces in its window."""

    @classmethod
    def of(cls, dataset: Dataset, tokenizer: Tokenizer) -> "Windows":
        windows, sizes, firsts, ends = [], [], [], []
        words, sentences = (pairwise(dataset[name].tolist()) for name in ("word_starts", "sentence_starts"))
        for text, own, offsets in zip(Strings(dataset, "texts"), words, sentences, strict=True):
            layout = tokenizer.layout(text, dataset["sentence_offsets"][slice(*offsets)].tolist())
            window, first, end = layout.locate(*dataset["spans"][slice(*own)].T)
            used, counts = np.unique(window, return_counts=True)
            listed = layout.windows()
            windows += [listed[number] for number in used]
            sizes += counts.tolist()
            firsts.append(first)
            ends.append(end)
        starts = starts_of(list(map(len, windows)))
        return cls(
            np.concatenate(windows), starts, starts_of(sizes), np.concatenate(firsts), np.concatenate(ends)
        )

    def take(self, numbers: Iterable[int]) -> list[np.ndarray]:
        return [self.pieces[self.piece_starts[number] : self.piece_starts[number + 1]] for number in numbers]


def embedded(arrays: Mapping[str, np.ndarray], pieces: np.ndarray) -> np.ndarray:
    """The first layer's input, for windows of one length."""
    x = dequantise(arrays, "pieces", pieces) + arrays["positions"][: pieces.shape[1]]
    x = (x - x.mean(axis=-1, keepdims=True)) / x.std(axis=-1, keepdims=True)
    return x * arrays["0.out.weight"] + arrays["0.out.bias"]


class Frozen:
    """A pretrained encoder as it is, with the dataset in its pieces."""

    def __init__(self, pretrained: Pretrained, dataset: Dataset, cache: Cache) -> None:
        files = pretrained.files()
        self.pretrained, self._cache = pretrained, cache
        self.tensors = pretrained_tensors(files[WEIGHTS])
        vocabulary = packed_vocabulary(
            files[TOKENIZER], len(self.tensors["embeddings.word_embeddings.weight"])
        )
        self._tokenizer = Tokenizer(vocabulary)
        self.windows = Windows.of(dataset, self._tokenizer)
        self._inputs = (pretrained, *vocabulary.values(), code_digest("encoding", "layers"))

    @cached_property
    def int8(self) -> Bundle:
        """The converted encoder, and the SmoothQuant scales that a sample of the first texts calls for."""
        long = np.flatnonzero(np.diff(self.windows.piece_starts) >= SAMPLE_PIECES)[: 20 * SAMPLE_WINDOWS : 20]
        sample = np.stack([window[:SAMPLE_PIECES] for window in self.windows.take(long)])
        sample[:, -1] = self.windows.pieces[-1]

        def build() -> Bundle:
            x = embedded(convert(self.pretrained._replace(output_layers=(0,)), self.tensors, {}), sample)
            scales = smoothing_scales(self.pretrained, self.tensors, x)
            return Bundle(convert(self.pretrained, self.tensors, scales) | scales, {})

        return self._cache.bundle("int8", (*self._inputs, sample), build)

    def word_states(self) -> np.ndarray:
        """Each word's mean states."""
        encoder, windows = self._encoder(self.pretrained), self.windows

        def encode(numbers: range) -> Bundle:
            listed = windows.take(numbers)
            means = [np.empty(0)] * len(listed)
            for call in encoder.calls(listed):
                states = encoder.states([listed[at] for at in call])
                starts, words = gather(windows.word_starts, np.array(call) + numbers.start)
                pooled = mean_states(states, rows_of(starts), windows.first[words], windows.end[words])
                for row, at in enumerate(call):
                    means[at] = pooled[starts[row] : starts[row + 1]].astype(np.float16)
            return Bundle({"means": np.concatenate(means)}, {})

        def shard(numbers: range) -> np.ndarray:
            starts, words = gather(windows.word_starts, np.array(numbers))
            inputs = (checksum, *windows.take(numbers), starts, windows.first[words], windows.end[words])
            found = self._cache.bundle("states", inputs, partial(encode, numbers))
            advance(1)
            return found.arrays["means"]

        checksum, starts = self.int8.checksum, windows.piece_starts
        bounds = np.unique(
            [*np.searchsorted(starts, np.arange(0, starts[-1], SHARD_PIECES)), len(starts) - 1]
        )
        with progress("Encoding", len(bounds) - 1) as advance, ThreadPoolExecutor(usable_cores()) as pool:
            return np.concatenate(list(pool.map(shard, (range(*pair) for pair in pairwise(bounds.tolist())))))

    def definitions(self, lexicon: Lexicon, one_in: int = 1) -> Bundle:
        """The mean of the last layer over each synset's lemmas and definition. A trial reads only a sample."""

        def build() -> Bundle:
            encoder = self._encoder(
                self.pretrained._replace(output_layers=self.pretrained.output_layers[-1:])
            )
            synsets = np.arange(0, lexicon.wordnet_size, one_in)
            texts = (
                f"{', '.join(map(lexicon.lemma, lexicon.entries_of(synset, 'en')[:3]))}: {lexicon.definitions[synset]}"
                for synset in synsets.tolist()
            )
            windows = [self._tokenizer.layout(text).windows()[0] for text in texts]
            vectors = np.zeros((len(lexicon), self.int8.arrays["pieces"].shape[1]), np.float16)
            for call in encoder.calls(windows):
                vectors[synsets[call]] = encoder.states([windows[at] for at in call]).mean(axis=1)
            return Bundle({"definitions": vectors}, {})

        inputs = (*self._inputs, self.int8.checksum, lexicon.fingerprint, one_in)
        return self._cache.bundle("definitions", inputs, build)

    def _encoder(self, pretrained: Pretrained) -> Encoder:
        return Encoder(encoder_graph(pretrained, self.int8.arrays), self.int8.arrays)
