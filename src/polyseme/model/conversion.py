"""Converts a pretrained encoder to int8, with our LoRA matrices merged in."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from polyseme.model.pretrained import Pretrained
from polyseme.model.tokenizer import MAX_WINDOW
from polyseme.storage.bundle import map_safetensors
from polyseme.storage.columns import Arrays

LORA_UP, LORA_DOWN, SMOOTHING = "left", "right", "spread"
"""How the names of a matrix's LoRA factors and SmoothQuant scales end in a model's weights."""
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


def pretrained_tensors(path: Path) -> Arrays:
    """A checkpoint's arrays, without the prefix of a task's model, and with early BERTs' names made current."""

    def renamed(name: str) -> str:
        name = name.removeprefix("roberta.").removeprefix("bert.")
        return name.replace("LayerNorm.gamma", "LayerNorm.weight").replace("LayerNorm.beta", "LayerNorm.bias")

    return {renamed(name): array for name, array in map_safetensors(path)[0].items()}


def float_layer(tensors: Mapping[str, np.ndarray], layer: int) -> Arrays:
    """A layer's pretrained weights under our names. Layers count from 1."""
    return {
        f"{name}.{kind}": np.concatenate(
            [tensors[f"encoder.layer.{layer - 1}.{part}.{kind}"] for part in parts], dtype=np.float32
        )
        for name, parts in (LINEARS | {name: (part,) for name, part in NORMS.items()}).items()
        for kind in ("weight", "bias")
    }


def linear(name: str, weight: np.ndarray, bias: np.ndarray, smoothing: np.ndarray | None = None) -> Arrays:
    """A matrix as the runtime takes it. Its inputs are first divided by the SmoothQuant scales, if given."""
    arrays = quantise(f"{name}.weight", weight if smoothing is None else weight * smoothing)
    arrays[f"{name}.weight"] = np.ascontiguousarray(arrays[f"{name}.weight"].T)
    arrays[f"{name}.bias"] = bias.astype(np.float32)
    return arrays if smoothing is None else arrays | {f"{name}.damp": (1 / smoothing).astype(np.float32)}


def convert(encoder: Pretrained, tensors: Mapping[str, np.ndarray], ours: Mapping[str, np.ndarray]) -> Arrays:
    def embeddings(name: str) -> np.ndarray:
        return tensors[f"embeddings.{name}"].astype(np.float32, copy=False)

    blocks = [quantise("pieces", block) for block in np.array_split(embeddings("word_embeddings.weight"), 64)]
    arrays = {name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]}
    positions = embeddings("position_embeddings.weight")[encoder.first_position :][: MAX_WINDOW + 2]
    arrays |= {
        "positions": positions + embeddings("token_type_embeddings.weight")[0],
        "0.out.weight": embeddings("LayerNorm.weight"),
        "0.out.bias": embeddings("LayerNorm.bias"),
    }
    for layer in range(1, encoder.output_layers[-1] + 1):
        floats = float_layer(tensors, layer)
        arrays |= {f"{layer}.{name}": array for name, array in floats.items() if name.split(".")[0] in NORMS}
        for name in LINEARS:
            full, weight = f"{layer}.{name}", floats[f"{name}.weight"]
            if f"{full}.{LORA_UP}" in ours:
                weight = weight + dequantise(ours, f"{full}.{LORA_UP}").T @ dequantise(
                    ours, f"{full}.{LORA_DOWN}"
                )
            arrays |= linear(full, weight, floats[f"{name}.bias"], ours.get(f"{full}.{SMOOTHING}"))
    return arrays
