"""A pretrained BERT, RoBERTa or XLM-R encoder: its shape, and how its files are fetched and checked."""

import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from polyseme.errors import DataError, root_cause
from polyseme.storage.home import environment, offline

WEIGHTS, TOKENIZER, CONFIG = "model.safetensors", "tokenizer.json", "config.json"
WITHOUT_ENCODER = "Or use --method graph, which needs no encoder."
ARCHITECTURES = ("bert", "roberta", "xlm-roberta")


class Pretrained(NamedTuple):
    name: str
    """A repository of the Hugging Face hub, or a folder's absolute path."""
    revision: str
    sha256: str
    """Of its weights."""
    heads: int
    epsilon: float
    first_position: int
    output_layers: tuple[int, ...]
    """The layers, from 1, whose outputs describe a word. None above the last is run."""

    @classmethod
    def from_manifest(cls, fields: Mapping[str, Any]) -> "Pretrained":
        return cls(**{**fields, "output_layers": tuple(fields["output_layers"])})

    @classmethod
    def from_files(cls, name: str, revision: str, output_layers: Sequence[int]) -> "Pretrained":
        """Reads the shape from the encoder's `config.json`. A manifest keeps it, so users need no such file."""
        config = json.loads(_locate(name, revision, CONFIG).read_bytes())
        plain = (
            config.get("position_embedding_type", "absolute") == "absolute" and config["hidden_act"] == "gelu"
        )
        if config["model_type"] not in ARCHITECTURES or not plain:
            raise DataError(
                f"{name} is a {config['model_type']} model. Use one of {', '.join(ARCHITECTURES)}, "
                "with absolute positions and GELU."
            )
        if not 1 <= min(output_layers) <= max(output_layers) <= config["num_hidden_layers"]:
            raise DataError(f"{name} has the layers 1 to {config['num_hidden_layers']}. Choose among those.")
        return cls(
            name,
            revision,
            _sha256(_locate(name, revision, WEIGHTS)),
            config["num_attention_heads"],
            config["layer_norm_eps"],
            # RoBERTa numbers its positions from after the padding token's id.
            0 if config["model_type"] == "bert" else config["pad_token_id"] + 1,
            tuple(sorted(output_layers)),
        )

    def files(self, folder: str | None = None) -> dict[str, Path]:
        """The tokenizer, and the weights checked against their hash. `folder` is a copy that the user names."""
        files = {name: _locate(folder or self.name, self.revision, name) for name in (TOKENIZER, WEIGHTS)}
        for name, path in files.items():
            if not path.is_file():
                raise DataError(
                    f"{path.parent} has no {name}. Copy it there from {self.name}. {WITHOUT_ENCODER}"
                )
        if (digest := _sha256(files[WEIGHTS])) != self.sha256:
            own = folder or Path(self.name).is_absolute()
            remedy = "Give" if own else "This download is damaged: delete it to fetch it again, or give"
            raise DataError(
                f"{files[WEIGHTS]} is not the encoder that the model was trained on: its SHA-256 is {digest[:12]}…, "
                f"not {self.sha256[:12]}…. {remedy} --encoder an unchanged copy of {self.name}. {WITHOUT_ENCODER}"
            )
        return files


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _locate(source: str, revision: str, name: str) -> Path:
    if Path(source).is_absolute():
        return Path(source, name)
    # The hub's client would report the user's tools, and reads another variable for certificates than `requests`.
    bundle = os.environ.get("REQUESTS_CA_BUNDLE")
    trusted = {"SSL_CERT_DIR" if Path(bundle).is_dir() else "SSL_CERT_FILE": bundle} if bundle else {}
    with environment(HF_HUB_DISABLE_TELEMETRY="1", **trusted):
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        # `hf_hub_download` may call the hub even when it is told to use local files only.
        if isinstance(kept := try_to_load_from_cache(source, name, revision=revision), str):
            return Path(kept)
        if offline():
            raise _unavailable(source, "POLYSEME_OFFLINE is set")
        try:
            return Path(hf_hub_download(source, name, revision=revision))  # It shows a progress bar.
        except Exception as error:  # The hub's client lets its HTTP library's own errors through.
            raise _unavailable(source, root_cause(error)) from error


def _unavailable(repository: str, cause: str) -> DataError:
    return DataError(
        f"Can't fetch the encoder {repository} ({cause}). Run `polyseme download` with a network, or give "
        f"a folder that holds its {WEIGHTS} and {TOKENIZER} with --encoder. {WITHOUT_ENCODER}"
    )
