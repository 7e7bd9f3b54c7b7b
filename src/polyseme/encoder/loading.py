"""Opens an encoder with our weights merged in, converting it on first use."""

from pathlib import Path

import xxhash

from polyseme.encoder.conversion import convert
from polyseme.encoder.models import WEIGHTS, Model, model_files
from polyseme.lexicon import bundle
from polyseme.lexicon.bundle import Bundle
from polyseme.progress import progress

CONVERSION = 1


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
            return convert(model, files, ours.arrays)

    return bundle.cached(cache / f"encoder-{CONVERSION}-{ours.checksum}.safetensors", build)
