"""Runs the frozen encoders over the training text, in shards that a later run picks up."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np

from polyseme.encoder.conversion import convert, dequantise, sentencepiece_model
from polyseme.encoder.graphs import encoder_graph
from polyseme.encoder.models import MODELS, TOKENIZER, WEIGHTS, model_files
from polyseme.encoder.pieces import Cutter
from polyseme.encoder.runtime import Encoder, mean_states
from polyseme.lexicon import bundle
from polyseme.lexicon.bundle import Bundle
from polyseme.lexicon.columns import gather, rows_of
from polyseme.lexicon.store import Lexicon
from polyseme.options import usable_cores
from polyseme.progress import progress
from training.layers import spreads

SHARD_PIECES = 40_000
Lessons = Mapping[str, np.ndarray]


def windows_of(lessons: Lessons, numbers: Sequence[int]) -> list[np.ndarray]:
    starts = lessons["piece_starts"]
    return [lessons["pieces"][starts[number] : starts[number + 1]] for number in numbers]


def embedded(arrays: Mapping[str, np.ndarray], pieces: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """The first layer's input."""
    x = dequantise(arrays, "pieces", pieces) + arrays["positions"][positions]
    x = (x - x.mean(axis=-1, keepdims=True)) / x.std(axis=-1, keepdims=True)
    return x * arrays["0.out.weight"] + arrays["0.out.bias"]


def frozen(name: str, lessons: Lessons, work: Path) -> Bundle:
    """The encoder in int8 as it was pretrained, with the divisors that its quantisation needs."""

    def build() -> Bundle:
        model = MODELS[name]
        files = model_files(model)
        long = np.flatnonzero(np.diff(lessons["piece_starts"]) >= 64)
        sample = np.stack([window[:64] for window in windows_of(lessons, long[:: len(long) // 24])])
        sample[:, -1] = lessons["pieces"][-1]
        x = embedded(convert(model._replace(taps=(0,)), files, {}).arrays, sample, np.arange(64))
        divisors = spreads(model, bundle.map_safetensors(files[WEIGHTS])[0], x)
        return Bundle({**convert(model, files, divisors).arrays, **divisors}, {})

    return bundle.cached(work / f"{name}-frozen.safetensors", build)


def frozen_encoder(name: str, lessons: Lessons, work: Path, taps: tuple[int, ...] = ()) -> Encoder:
    model, arrays = MODELS[name], frozen(name, lessons, work).arrays
    return Encoder(encoder_graph(model._replace(taps=taps or model.taps), arrays), arrays)


def pretrained_cutter() -> Cutter:
    return Cutter(sentencepiece_model(model_files(MODELS["joint"])[TOKENIZER]))


def shards(lessons: Lessons) -> list[range]:
    starts = lessons["piece_starts"]
    bounds = np.unique([*np.searchsorted(starts, np.arange(0, starts[-1], SHARD_PIECES)), len(starts) - 1])
    return [range(*pair) for pair in pairwise(bounds.tolist())]


def encode_large(lessons: Lessons, work: Path) -> np.ndarray:
    """Each word's mean states."""
    encoder = frozen_encoder("joint-large", lessons, work)

    def encode(numbers: range) -> Bundle:
        windows = windows_of(lessons, numbers)
        means = [np.empty(0)] * len(windows)
        for call in encoder.calls(windows):
            tapped = encoder.states([windows[at] for at in call])
            starts, words = gather(lessons["word_starts"], np.array(call) + numbers.start)
            pooled = mean_states(tapped, rows_of(starts), lessons["first"][words], lessons["end"][words])
            for row, at in enumerate(call):
                means[at] = pooled[starts[row] : starts[row + 1]].astype(np.float16)
        return Bundle({"means": np.concatenate(means)}, {})

    def shard(numbers: range) -> Bundle:
        found = bundle.cached(work / "large" / f"{numbers.start:06}.safetensors", partial(encode, numbers))
        advance(1)
        return found

    with progress("Encoding", len(shards(lessons))) as advance, ThreadPoolExecutor(usable_cores()) as pool:
        return np.concatenate([found.arrays["means"] for found in pool.map(shard, shards(lessons))])


def encode_definitions(lexicon: Lexicon, lessons: Lessons, work: Path) -> np.ndarray:
    """The small encoder's own sentence embedding of each synset's lemmas and definition."""

    def build() -> Bundle:
        encoder = frozen_encoder("joint", lessons, work, taps=(12,))
        texts = (
            f"{', '.join(map(lexicon.lemma, lexicon.entries_of(synset, 'en')[:3]))}: {definition}"
            for synset, definition in enumerate(lexicon.definitions)
        )
        cutter = pretrained_cutter()
        windows = [cutter.layout(text).windows()[0] for text in texts]
        vectors = np.empty((len(windows), 384), np.float16)
        for call in encoder.calls(windows):
            vectors[call] = encoder.states([windows[at] for at in call]).mean(axis=1)
        return Bundle({"definitions": vectors}, {})

    return bundle.cached(work / "definitions.safetensors", build).arrays["definitions"]
