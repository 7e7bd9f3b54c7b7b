"""The int8 encoder against a literal transformer in floats, on a miniature model."""

import json

import numpy as np
import onnxruntime
import pytest
from miniature import HEADS, WIDTH, write_encoder
from scipy.special import erf, softmax

from polyseme import DataError, OptionError
from polyseme.model.conversion import convert, dequantise, pretrained_tensors, quantise
from polyseme.model.loading import converted
from polyseme.model.onnx_graphs import encoder_graph
from polyseme.model.pretrained import WEIGHTS, Pretrained
from polyseme.model.sessions import session
from polyseme.storage.bundle import Bundle


@pytest.fixture
def miniature(tmp_path):
    tensors = write_encoder(tmp_path, "roberta")
    return Pretrained.from_files(str(tmp_path), "main", (1, 2))._replace(name="toy/encoder"), tensors


def transformer(tensors, pieces):
    def dense(x, name):
        return x @ tensors[f"{name}.weight"].T + tensors[f"{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-5)
        return x * tensors[f"{name}.weight"] + tensors[f"{name}.bias"]

    x = (
        tensors["embeddings.word_embeddings.weight"][pieces]
        + tensors["embeddings.token_type_embeddings.weight"]
    )
    x = norm(
        x + tensors["embeddings.position_embeddings.weight"][2 : 2 + len(pieces)], "embeddings.LayerNorm"
    )
    outputs = []
    for layer in ("encoder.layer.0", "encoder.layer.1"):
        parts = (
            np.split(dense(x, f"{layer}.attention.self.{n}"), HEADS, 1) for n in ("query", "key", "value")
        )
        heads = [
            softmax(q @ k.T / np.sqrt(WIDTH / HEADS), axis=1) @ v for q, k, v in zip(*parts, strict=True)
        ]
        x = norm(
            x + dense(np.hstack(heads), f"{layer}.attention.output.dense"),
            f"{layer}.attention.output.LayerNorm",
        )
        up = dense(x, f"{layer}.intermediate.dense")
        x = norm(
            x + dense(up * (1 + erf(up / np.sqrt(2))) / 2, f"{layer}.output.dense"),
            f"{layer}.output.LayerNorm",
        )
        outputs.append(x)
    return np.hstack(outputs)


def run(model, arrays, windows, device="cpu"):
    x = dequantise(arrays, "pieces", windows) + arrays["positions"][: windows.shape[1]]
    return session(encoder_graph(model, arrays), arrays, device).run(None, {"x": x})[0]


def test_int8_with_low_rank_changes_agrees_with_floats(miniature, tmp_path):
    (model, tensors), draw = miniature, np.random.default_rng(1)
    left, right = draw.normal(0, 0.2, (2, 128)), draw.normal(0, 0.2, (2, WIDTH))
    ours = (
        quantise("2.up.left", left)
        | quantise("2.up.right", right)
        | {"1.qkv.spread": draw.uniform(1, 2, WIDTH)}
    )
    arrays = convert(model, pretrained_tensors(tmp_path / WEIGHTS), ours)
    windows = draw.integers(100, size=(3, 11))
    states = run(model, arrays, windows)

    assert np.abs(states[0] - transformer(tensors, windows[0])).mean() > 0.05
    tensors["encoder.layer.1.intermediate.dense.weight"] += left.T @ right
    assert np.abs(states[0] - transformer(tensors, windows[0])).mean() < 0.015
    assert np.array_equal(states[1:2], run(model, arrays, windows[1:2])), (
        "a window ignores the others in its call"
    )


def test_the_gpus_graph_gives_the_same_states_on_a_cpu(miniature, tmp_path, monkeypatch):
    model, tensors = miniature
    monkeypatch.setattr(
        "polyseme.model.sessions.PROVIDERS", {"cpu": "CPUExecutionProvider", "cuda": "CPUExecutionProvider"}
    )
    windows = np.arange(9)[None]
    states = run(model, convert(model, pretrained_tensors(tmp_path / WEIGHTS), {}), windows, "cuda")
    assert np.abs(states[0] - transformer(tensors, windows[0])).mean() < 0.01


@pytest.mark.skipif("CUDAExecutionProvider" in onnxruntime.get_available_providers(), reason="there is a GPU")
def test_a_missing_gpu_is_an_error_and_no_silent_cpu_run(miniature, tmp_path):
    model, _ = miniature
    with pytest.raises(OptionError, match="onnxruntime-gpu"):
        run(model, convert(model, pretrained_tensors(tmp_path / WEIGHTS), {}), np.arange(9)[None], "cuda")


def test_a_named_folder_is_checked_even_after_conversion(miniature, tmp_path):
    model, ours = miniature[0], Bundle({}, {}, "abc")
    assert "pieces" in converted(model, ours, tmp_path / "home", str(tmp_path)).arrays
    (tmp_path / "model.safetensors").write_bytes(b"another model")
    with pytest.raises(DataError, match=r"not the encoder.*--method graph") as refusal:
        converted(model, ours, tmp_path / "home", str(tmp_path))
    assert "delete" not in str(refusal.value).lower(), "the file is the user's own"
    assert "pieces" in converted(model, ours, tmp_path / "home").arrays, "the conversion needs no download"


def test_an_encoder_that_cannot_be_had_names_the_other_method(miniature, tmp_path, monkeypatch):
    monkeypatch.setenv("POLYSEME_OFFLINE", "1")
    with pytest.raises(DataError, match=r"POLYSEME_OFFLINE.*--method graph"):
        miniature[0].files()
    with pytest.raises(DataError, match=r"has no tokenizer.json.*--method graph"):
        miniature[0].files(str(tmp_path / "nowhere"))


def test_another_architecture_is_refused(miniature, tmp_path):
    config = json.loads((tmp_path / "config.json").read_text())
    (tmp_path / "config.json").write_text(json.dumps(config | {"model_type": "deberta"}))
    with pytest.raises(DataError, match="is a deberta model"):
        Pretrained.from_files(str(tmp_path), "main", (1,))
