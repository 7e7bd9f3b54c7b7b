"""The pretrained encoders, and how each is fetched and checked."""

import hashlib
from pathlib import Path
from typing import NamedTuple

from polyseme.errors import DataError
from polyseme.home import offline

WEIGHTS, TOKENIZER = "model.safetensors", "tokenizer.json"
WITHOUT_ENCODER = "Or use --method graph, which needs no encoder."


class Model(NamedTuple):
    repository: str
    revision: str
    sha256: str
    """Of its weights."""
    prefix: str
    """Before each tensor's name."""
    heads: int
    epsilon: float
    first_position: int
    taps: tuple[int, ...]
    """The layers, from 1, whose outputs describe a word. None above the last is run."""


MODELS = {
    "joint": Model(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
        prefix="",
        heads=12,
        epsilon=1e-12,
        first_position=0,
        taps=(6, 9, 12),
    ),
    "joint-large": Model(
        "FacebookAI/xlm-roberta-large",
        "c23d21b0620b635a76227c604d44e43a9f0ee389",
        "2dfa19f172412917cab174da04b46e2134811b723666965fd0aabd97caa6e23b",
        prefix="roberta.",
        heads=16,
        epsilon=1e-5,
        first_position=2,
        taps=(14, 18, 22),
    ),
}


def model_files(model: Model, folder: str | None = None) -> dict[str, Path]:
    """The weights, checked against their pinned hash, and the tokenizer: from the folder, or from the hub."""
    files = {name: Path(folder, name) if folder else _download(model, name) for name in (TOKENIZER, WEIGHTS)}
    for name, path in files.items():
        if not path.is_file():
            raise DataError(
                f"{folder} has no {name}. Copy it there from {model.repository}. {WITHOUT_ENCODER}"
            )
    with files[WEIGHTS].open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    if digest != model.sha256:
        raise DataError(
            f"{files[WEIGHTS]} is not the encoder that our weights were trained on: its SHA-256 is {digest[:12]}…, "
            f"not {model.sha256[:12]}…. Delete it, or give an unchanged copy of {model.repository} with "
            f"--encoder. {WITHOUT_ENCODER}"
        )
    return files


def _download(model: Model, name: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    # `hf_hub_download` may call the hub even when it is told to use local files only.
    if isinstance(kept := try_to_load_from_cache(model.repository, name, revision=model.revision), str):
        return Path(kept)
    if offline():
        raise _unavailable(model, "POLYSEME_OFFLINE is set")
    try:
        return Path(
            hf_hub_download(model.repository, name, revision=model.revision)
        )  # It shows a progress bar.
    except Exception as error:  # The hub's client lets its HTTP library's own errors through.
        raise _unavailable(model, str(error).partition("\n")[0] or type(error).__name__) from error


def _unavailable(model: Model, cause: str) -> DataError:
    return DataError(
        f"Can't fetch the encoder {model.repository} ({cause}). Run `polyseme download` with a network, or give "
        f"a folder that holds its {WEIGHTS} and {TOKENIZER} with --encoder. {WITHOUT_ENCODER}"
    )
