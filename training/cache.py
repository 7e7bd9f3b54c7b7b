"""Results that a later run picks up. Each is filed under a hash of its inputs, so none is ever stale."""

from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
import xxhash

from polyseme.storage import bundle
from polyseme.storage.bundle import Bundle

ROOT = Path(__file__).parent
PACKAGE = Path(bundle.__file__).parent.parent


def digest(*inputs: object) -> str:
    """Of arrays' bytes, and of other values' `repr`."""
    total = xxhash.xxh3_128()
    for value in inputs:
        total.update(value.tobytes() if isinstance(value, np.ndarray) else ascii(value).encode())
        total.update(b"\0")
    return total.hexdigest()


def files_digest(paths: Iterable[Path]) -> str:
    return digest(*((path.name, xxhash.xxh3_128_hexdigest(path.read_bytes())) for path in sorted(paths)))


def code_digest(*modules: str) -> str:
    """Of these modules of `training` and the encoder's runtime or, with none named, of all code on both sides."""
    if modules:
        return files_digest([*(ROOT / f"{name}.py" for name in modules), *PACKAGE.glob("model/*.py")])
    return files_digest([*ROOT.glob("*.py"), *PACKAGE.rglob("*.py"), *PACKAGE.rglob("*.toml")])


class Cache:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, name: str, *inputs: object) -> Path:
        """For a file that only these inputs may use."""
        (self.folder / name).mkdir(parents=True, exist_ok=True)
        return self.folder / name / digest(*inputs)

    def bundle(self, name: str, inputs: Iterable[object], build: Callable[[], Bundle]) -> Bundle:
        return bundle.cached(self.path(name, *inputs).with_suffix(".safetensors"), build)
