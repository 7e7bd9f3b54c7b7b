"""Opens an encoder with our weights merged in, converting it on first use."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
import xxhash

from polyseme.encoder.conversion import convert, sentencepiece_model
from polyseme.encoder.models import TOKENIZER, WEIGHTS, Model, model_files
from polyseme.lexicon import bundle
from polyseme.lexicon.bundle import Bundle
from polyseme.progress import progress

CONVERSION = 2
GRAPHS = 1
"""The version of `polyseme.encoder.graphs`."""


class Loaded(NamedTuple):
    """Weights, and the graph that runs them."""

    graph: Bundle
    arrays: Mapping[str, np.ndarray]


def load(model: Model, ours: Bundle, home: Path, folder: str | None = None) -> tuple[Loaded, Loaded]:
    """The encoder, and our head."""
    arrays = converted(model, ours, home, folder).arrays

    def graph(part: str) -> Bundle:
        def build() -> Bundle:
            from polyseme.encoder.graphs import encoder_graph, head_graph

            return head_graph(ours.arrays) if part == "head" else encoder_graph(model, arrays)

        return bundle.cached(home / "cache" / f"{part}-graph-{GRAPHS}-{ours.checksum}.safetensors", build)

    return Loaded(graph("encoder"), arrays), Loaded(graph("head"), ours.arrays)


def converted(model: Model, ours: Bundle, home: Path, folder: str | None = None) -> Bundle:
    cache = home / "cache"
    if folder:  # A folder that the user names is checked once, even if its encoder is already converted.
        weights = Path(folder, WEIGHTS)
        state = (weights.stat().st_size, weights.stat().st_mtime_ns) if weights.exists() else None
        stamp = xxhash.xxh3_64_hexdigest(ascii((model.sha256, folder, state)).encode())
        bundle.cached(
            cache / f"checked-{stamp}.safetensors",
            lambda: Bundle({}, {"files": list(model_files(model, folder))}),
        )

    def build() -> Bundle:
        files = model_files(model, folder)
        with progress("Converting the encoder to int8"):
            tokenizer = {"tokenizer": sentencepiece_model(files[TOKENIZER])}
            return Bundle({**tokenizer, **convert(model, files, ours.arrays).arrays}, {})

    return bundle.cached(cache / f"encoder-{CONVERSION}-{ours.checksum}.safetensors", build)
