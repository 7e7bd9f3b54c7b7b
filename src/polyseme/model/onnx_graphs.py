"""The encoder and our head as ONNX graphs. They are kept on disk, because importing `onnx` takes half a second.

Activations are quantised row by row. The runtime's own dynamic quantisation takes one scale for a whole call,
which would make a word's result depend on what else is in the batch.
"""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from polyseme.model.conversion import linear
from polyseme.model.pretrained import Pretrained
from polyseme.model.sessions import PROVIDERS
from polyseme.storage.bundle import Bundle

CONTRIB = "com.microsoft"
PROBE_WIDTH = 64


class OnnxBuilder:
    """A graph under construction, from the input `x`."""

    def __init__(self, arrays: Mapping[str, np.ndarray], device: str) -> None:
        self._arrays = arrays
        self._device = device
        self._nodes: list[Any] = []
        self.used: dict[str, np.ndarray] = {}
        self._constants = {
            "last_axis": np.array([-1]),
            "tiny": np.array(1e-12, np.float32),
            "step": np.array(1 / 127, np.float32),
            "middle": np.array(128, np.uint8),
        }

    def op(self, kind: str, *inputs: str, outputs: int = 1, **attributes: Any) -> Any:
        """Add a node. Returns its output's name, or a list of them."""
        self.used |= {name: self._arrays[name] for name in inputs if name in self._arrays}
        names = [f"{kind}_{len(self._nodes)}_{number}" for number in range(outputs)]
        self._nodes.append(helper.make_node(kind, inputs, names, **attributes))
        return names if outputs > 1 else names[0]

    def product(self, x: str, name: str) -> str:
        """`x` times a matrix, without its bias."""
        op, weight, scale = self.op, f"{name}.weight", f"{name}.weight.scale"
        if f"{name}.damp" in self._arrays:
            x = op("Mul", x, f"{name}.damp")
        if self._device == "cuda":  # Its provider has no fused integer product, and floats are fast there.
            return op("MatMul", x, op("Mul", op("Cast", weight, to=TensorProto.FLOAT), scale))
        reach = op("Add", op("ReduceMax", op("Abs", x), "last_axis"), "tiny")
        small = op("QuantizeLinear", op("Div", x, reach), "step", "middle")
        return op(
            "Mul", op("MatMulIntegerToFloat", small, weight, "step", scale, "middle", domain=CONTRIB), reach
        )

    def linear(self, x: str, name: str) -> str:
        return self.op("Add", self.product(x, name), f"{name}.bias")

    def activated(self, x: str, name: str) -> str:
        return self.op("BiasGelu", self.product(x, name), f"{name}.bias", domain=CONTRIB)

    def serialised(self, output: str, apart: Collection[str] = ()) -> np.ndarray:
        """The model's bytes, without the arrays named in `apart`."""
        tensors = [
            _placeholder(name, array) if name in apart else numpy_helper.from_array(array, name)
            for name, array in (self.used | self._constants).items()
        ]
        graph = helper.make_graph(
            self._nodes,
            "polyseme",
            [helper.make_tensor_value_info("x", TensorProto.FLOAT, None)],
            [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)],
            tensors,
        )
        opsets = [helper.make_opsetid("", 18), helper.make_opsetid(CONTRIB, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=9)
        return np.frombuffer(model.SerializeToString(), np.uint8)


def _placeholder(name: str, array: np.ndarray) -> TensorProto:
    """A weight that the session is handed as an array, so that it isn't copied through the model's bytes."""
    kind = helper.np_dtype_to_tensor_dtype(array.dtype)
    tensor = TensorProto(name=name, dims=array.shape, data_type=kind, data_location=TensorProto.EXTERNAL)
    tensor.external_data.add(key="location", value="memory")
    return tensor


def _graph(arrays: Mapping[str, np.ndarray], build: Callable[[OnnxBuilder], str]) -> Bundle:
    """A model for each device, and a probe of the CPU's products: one that takes the mean of its inputs."""
    probe = OnnxBuilder(linear("mean", np.full((16, PROBE_WIDTH), 1 / PROBE_WIDTH), np.zeros(16)), "cpu")
    models = {"probe": probe.serialised(probe.product("x", "mean"))}
    for device in PROVIDERS:
        builder = OnnxBuilder(arrays, device)
        output = build(builder)
        matrices = [name for name, array in builder.used.items() if array.ndim > 1]
        models[device] = builder.serialised(output, matrices)
    return Bundle(models, {"matrices": matrices, "probe_width": PROBE_WIDTH})


def encoder_graph(encoder: Pretrained, arrays: Mapping[str, np.ndarray]) -> Bundle:
    """From summed embeddings [windows, pieces, width] to the output layers' states, side by side."""
    return _graph(arrays, partial(_transformer, encoder))


def _transformer(encoder: Pretrained, builder: OnnxBuilder) -> str:
    op = builder.op

    def residual(x: str, inner: str, product: str, norm: str) -> str:
        summed = op("Add", builder.linear(inner, product), x)
        return op("LayerNormalization", summed, f"{norm}.weight", f"{norm}.bias", epsilon=encoder.epsilon)

    x = op("LayerNormalization", "x", "0.out.weight", "0.out.bias", epsilon=encoder.epsilon)
    outputs = []
    for layer in range(1, encoder.output_layers[-1] + 1):
        parts = op("Split", builder.product(x, f"{layer}.qkv"), axis=-1, num_outputs=3, outputs=3)
        attended = op(
            "MultiHeadAttention", *parts, f"{layer}.qkv.bias", num_heads=encoder.heads, domain=CONTRIB
        )
        x = residual(x, attended, f"{layer}.mix", f"{layer}.attended")
        x = residual(x, builder.activated(x, f"{layer}.up"), f"{layer}.down", f"{layer}.out")
        if layer in encoder.output_layers:
            outputs.append(x)
    return op("Concat", *outputs, axis=-1)


def head_graph(arrays: Mapping[str, np.ndarray]) -> Bundle:
    """From words' mean states to their vectors in the senses' space, each followed by the log-odds of a sense."""

    def build(builder: OnnxBuilder) -> str:
        x = builder.op("Mul", builder.op("Sub", "x", "head.mean"), "head.gain")
        return builder.linear(builder.activated(x, "head.hidden"), "head.out")

    return _graph(arrays, build)


def linear_graph(arrays: Mapping[str, np.ndarray], name: str) -> Bundle:
    return _graph(arrays, lambda builder: builder.linear("x", name))
