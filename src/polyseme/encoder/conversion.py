"""Converts a pretrained encoder to int8, with our low-rank changes merged in."""

import base64
import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from polyseme.encoder.models import WEIGHTS, Model
from polyseme.encoder.pieces import MAX_WINDOW, UNKNOWN, VOCABULARY
from polyseme.errors import DataError
from polyseme.lexicon.bundle import Bundle, map_safetensors
from polyseme.lexicon.columns import Arrays

LINEARS = {
    "qkv": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "mix": ("attention.output.dense",),
    "up": ("intermediate.dense",),
    "down": ("output.dense",),
}
NORMS = {"attended": "attention.output.LayerNorm", "out": "output.LayerNorm"}


def quantise(name: str, rows: np.ndarray) -> Arrays:
    """Int8, with a scale for each row."""
    scale = np.maximum(np.abs(rows).max(axis=1), 1e-12).astype(np.float32) / 127
    return {name: np.rint(rows / scale[:, None]).astype(np.int8), f"{name}.scale": scale}


def dequantise(
    arrays: Mapping[str, np.ndarray], name: str, rows: np.ndarray | slice = slice(None)
) -> np.ndarray:
    return arrays[name][rows] * arrays[f"{name}.scale"][rows][..., None]


def float_layer(model: Model, tensors: Mapping[str, np.ndarray], layer: int) -> Arrays:
    """A layer's pretrained weights under our names. Layers count from 1."""
    prefix = f"{model.prefix}encoder.layer.{layer - 1}"
    return {
        f"{name}.{kind}": np.concatenate([tensors[f"{prefix}.{part}.{kind}"] for part in parts])
        for name, parts in (LINEARS | {name: (part,) for name, part in NORMS.items()}).items()
        for kind in ("weight", "bias")
    }


def linear(name: str, weight: np.ndarray, bias: np.ndarray, spread: np.ndarray | None = None) -> Arrays:
    """A matrix as the runtime takes it. Its inputs are first divided by `spread`, if that is given."""
    arrays = quantise(f"{name}.weight", weight if spread is None else weight * spread)
    arrays[f"{name}.weight"] = np.ascontiguousarray(arrays[f"{name}.weight"].T)
    arrays[f"{name}.bias"] = bias.astype(np.float32)
    return arrays if spread is None else arrays | {f"{name}.damp": (1 / spread).astype(np.float32)}


def sentencepiece_model(path: Path) -> np.ndarray:
    """A `tokenizer.json` for SentencePiece, which loads it in a quarter of the memory and gives offsets."""
    from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]

    model, kinds = ModelProto(), ModelProto.SentencePiece
    try:
        tokenizer = json.loads(path.read_bytes())
        special = {token["id"]: kinds.CONTROL for token in tokenizer["added_tokens"]} | {
            UNKNOWN: kinds.UNKNOWN
        }
        for number, (piece, score) in enumerate(tokenizer["model"]["vocab"]):
            model.pieces.add(piece=piece, score=score, type=special.get(number, kinds.NORMAL))
        if len(model.pieces) != VOCABULARY:
            raise ValueError(f"it has {len(model.pieces):,} pieces")
        normaliser = tokenizer["normalizer"]["precompiled_charsmap"]
        model.normalizer_spec.precompiled_charsmap = base64.b64decode(normaliser)
    except (ValueError, KeyError, TypeError) as error:
        raise DataError(f"{path} is not XLM-R's tokenizer. Copy it again from the model's page.") from error
    return np.frombuffer(model.SerializeToString(), np.uint8)


def convert(model: Model, files: Mapping[str, Path], ours: Mapping[str, np.ndarray]) -> Bundle:
    tensors, _ = map_safetensors(files[WEIGHTS])
    embeddings = {name.removeprefix(f"{model.prefix}embeddings."): array for name, array in tensors.items()}
    table = embeddings["word_embeddings.weight"]
    blocks = [quantise("pieces", block) for block in np.array_split(table, 64)]
    arrays = {name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]}
    positions = embeddings["position_embeddings.weight"][model.first_position :][: MAX_WINDOW + 2]
    arrays |= {
        "positions": positions + embeddings["token_type_embeddings.weight"][0],
        "0.out.weight": embeddings["LayerNorm.weight"],
        "0.out.bias": embeddings["LayerNorm.bias"],
    }
    for layer in range(1, model.taps[-1] + 1):
        floats = float_layer(model, tensors, layer)
        arrays |= {f"{layer}.{name}": array for name, array in floats.items() if name.split(".")[0] in NORMS}
        for name in LINEARS:
            full, weight = f"{layer}.{name}", floats[f"{name}.weight"]
            if f"{full}.left" in ours:
                weight = weight + dequantise(ours, f"{full}.left").T @ dequantise(ours, f"{full}.right")
            arrays |= linear(full, weight, floats[f"{name}.bias"], ours.get(f"{full}.spread"))
    return Bundle(arrays, {})
