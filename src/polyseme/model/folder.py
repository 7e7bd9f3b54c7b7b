"""A model: a folder with a manifest, our weights and each method's parameters. docs/models.md lists its files."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any

import xxhash

from polyseme.errors import DataError
from polyseme.lexicon.store import Lexicon
from polyseme.model.pretrained import Pretrained
from polyseme.storage import bundle
from polyseme.storage.bundle import Bundle

FORMAT = 1
MANIFEST = "model.json"
SHIPPED = Path(__file__).parent / "shipped"
_REMEDY = (
    "Name a folder that `python -m training` wrote or, if this is Polyseme's own, install Polyseme again."
)


class Model:
    """What training learned. `Model.load` opens one, and its files are read when they are first needed.

    Attributes:
        folder: Where its files are.
        encoder: The pretrained encoder that its weights were trained on.
        base: The shipped model that supplies the files which the folder lacks, if the manifest names one.
    """

    def __init__(self, folder: Path, encoder: Pretrained, base: "Model | None" = None) -> None:
        self.folder, self.encoder, self.base = folder, encoder, base

    @classmethod
    def load(cls, folder: str | Path) -> "Model":
        """Open a model folder. Raises `DataError` if its manifest is missing, damaged or too new."""
        folder = Path(folder).expanduser().absolute()
        manifest = _read_json(folder / MANIFEST)
        try:
            if manifest["format"] != FORMAT:
                raise DataError(
                    f"{folder} has model format {manifest['format']!r}, and this Polyseme reads format {FORMAT}. "
                    "Train it again, or use the version that made it."
                )
            base = manifest.get("base")
            if base and (SHIPPED / base).resolve() == folder.resolve():
                raise ValueError("it is its own base")
            return cls(
                folder, Pretrained.from_manifest(manifest["encoder"]), base and cls.load(SHIPPED / base)
            )
        except (KeyError, TypeError, ValueError) as error:
            raise DataError(f"{folder / MANIFEST} is no model's manifest ({error!r}). {_REMEDY}") from error

    def parameters(self, name: str) -> dict[str, Any]:
        """The content of `NAME.json`: `fusion`, `graph`, `paths`, `ants`, `teaching` or `translation`."""
        return _read_json(self._path(f"{name}.json"))

    @cached_property
    def weights(self) -> Bundle:
        """The head, and any LoRA matrices of the encoder."""
        weights = self._bundle("weights")
        require_match("The weights", self.encoder.sha256, "encoder", weights.meta["encoder"])
        require_match("The weights", self.senses.checksum, "table of senses", weights.meta["senses"])
        return weights

    @cached_property
    def senses(self) -> Bundle:
        """A vector for each of WordNet's synsets."""
        return self._bundle("senses")

    @cached_property
    def edges(self) -> Bundle:
        """The mined edges."""
        return self._bundle("edges")

    def fingerprint(self) -> str:
        """A hash of the folder's own files."""
        digest = xxhash.xxh3_64()
        for path in sorted([*self.folder.glob("*.json"), *self.folder.glob("*.safetensors")]):
            digest.update(path.name.encode() + path.read_bytes())
        return digest.hexdigest()

    def _path(self, name: str) -> Path:
        own = self.folder / name
        return self.base._path(name) if self.base and not own.exists() else own

    def _bundle(self, name: str) -> Bundle:
        path = self._path(f"{name}.safetensors")
        try:
            return bundle.load(path)
        except DataError as error:
            raise DataError(f"{path} is missing or damaged. {_REMEDY}") from error


def _read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise DataError(
            f"Can't read {path} ({getattr(error, 'strerror', None) or error}). {_REMEDY}"
        ) from error


def wordnet_digest(lexicon: Lexicon) -> str:
    """A hash of the ids and order of WordNet's synsets, whose numbers index a model's tables."""
    end = lexicon.arrays["synset_ids.starts"][lexicon.wordnet_size]
    return xxhash.xxh3_64_hexdigest(lexicon.arrays["synset_ids.bytes"][:end].data)


def require_match(what: str, found: str, other: str, expected: str) -> None:
    if found != expected:
        raise DataError(
            f"{what} were made for another {other} ({expected[:12]}, not {found[:12]}). {_REMEDY}"
        )
