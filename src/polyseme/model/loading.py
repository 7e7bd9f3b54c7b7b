"""Opens a model's encoder with our weights merged in, converting it on first use."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
import xxhash

from polyseme.model.conversion import convert, pretrained_tensors
from polyseme.model.folder import Model
from polyseme.model.pretrained import TOKENIZER, WEIGHTS, Pretrained
from polyseme.model.vocabulary import packed_vocabulary
from polyseme.storage import bundle
from polyseme.storage.bundle import Bundle
from polyseme.storage.progress import progress

CONVERSION = 3
GRAPHS = 1
"""The version of `polyseme.model.onnx_graphs`."""


class Loaded(NamedTuple):
    """Weights, and the graph that runs them."""

    graph: Bundle
    arrays: Mapping[str, np.ndarray]


def load(model: Model, home: Path, folder: str | None = None) -> tuple[Loaded, Loaded]:
    """The encoder, and our head. `folder` is the user's copy of the pretrained encoder."""
    ours = model.weights
    arrays = converted(model.encoder, ours, home, folder).arrays

    def graph(part: str) -> Bundle:
        def build() -> Bundle:
            from polyseme.model.onnx_graphs import encoder_graph, head_graph

            return head_graph(ours.arrays) if part == "head" else encoder_graph(model.encoder, arrays)

        name = f"{part}-graph-{GRAPHS}-{_key(model.encoder, ours)}.safetensors"
        return bundle.cached(home / "cache" / name, build)

    return Loaded(graph("encoder"), arrays), Loaded(graph("head"), ours.arrays)


def converted(encoder: Pretrained, ours: Bundle, home: Path, folder: str | None = None) -> Bundle:
    cache = home / "cache"
    if folder:  # A folder that the user names is checked once, even if its encoder is already converted.
        weights = Path(folder, WEIGHTS)
        state = (weights.stat().st_size, weights.stat().st_mtime_ns) if weights.exists() else None
        stamp = xxhash.xxh3_64_hexdigest(ascii((encoder.sha256, folder, state)).encode())
        bundle.cached(
            cache / f"checked-{stamp}.safetensors", lambda: Bundle({}, {"files": list(encoder.files(folder))})
        )

    def build() -> Bundle:
        files = encoder.files(folder)
        with progress("Converting the encoder to int8"):
            arrays = convert(encoder, pretrained_tensors(files[WEIGHTS]), ours.arrays)
            return Bundle(arrays | packed_vocabulary(files[TOKENIZER], len(arrays["pieces"])), {})

    return bundle.cached(cache / f"encoder-{CONVERSION}-{_key(encoder, ours)}.safetensors", build)


def _key(encoder: Pretrained, ours: Bundle) -> str:
    return xxhash.xxh3_64_hexdigest(repr((encoder._replace(name=""), ours.checksum)).encode())
