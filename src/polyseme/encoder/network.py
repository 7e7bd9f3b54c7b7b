"""The encoder and our head as ONNX Runtime sessions.

Activations are quantised row by row. The runtime's own dynamic quantisation takes one scale for a whole call,
which would make a word's result depend on what else is in the batch.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

from polyseme.encoder.conversion import linear
from polyseme.encoder.models import Model
from polyseme.errors import OptionError

CONTRIB = "com.microsoft"
PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}
SLOW_FUSIONS = ["SkipLayerNormFusion"]
"""Its kernel takes several times as long as the two that it replaces."""


class Network:
    """A graph under construction, from the input `x`."""

    def __init__(self, arrays: Mapping[str, np.ndarray], device: str) -> None:
        self._arrays = arrays
        self._device = device
        self._nodes: list[Any] = []
        self._used: dict[str, np.ndarray] = {}
        self._constants = {
            "last_axis": np.array([-1]),
            "tiny": np.array(1e-12, np.float32),
            "step": np.array(1 / 127, np.float32),
            "middle": np.array(128, np.uint8),
        }

    def op(self, kind: str, *inputs: str, outputs: int = 1, **attributes: Any) -> Any:
        """Add a node. Returns its output's name, or a list of them."""
        self._used |= {name: self._arrays[name] for name in inputs if name in self._arrays}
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

    def session(self, output: str, widen: bool = False) -> onnxruntime.InferenceSession:
        providers = [PROVIDERS[self._device]]
        if providers[0] not in onnxruntime.get_available_providers():
            raise _no_gpu()
        large = {name: array for name, array in self._used.items() if array.ndim > 1}
        small = {name: array for name, array in (self._used | self._constants).items() if name not in large}
        graph = helper.make_graph(
            self._nodes,
            "polyseme",
            [helper.make_tensor_value_info("x", TensorProto.FLOAT, None)],
            [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)],
            [*map(numpy_helper.from_array, small.values(), small), *map(_placeholder, large.items())],
        )
        opsets = [helper.make_opsetid("", 18), helper.make_opsetid(CONTRIB, 1)]
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 3
        options.intra_op_num_threads = 1  # Whole windows are spread over threads, which scales better.
        options.enable_mem_pattern = False  # Each length of window would keep a plan of its own.
        options.add_session_config_entry("session.x64quantprecision", str(int(widen)))
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(array) for array in large.values()]
        options.add_external_initializers(list(large), values)
        serialised = helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString()
        session = onnxruntime.InferenceSession(
            serialised, options, providers, disabled_optimizers=SLOW_FUSIONS
        )
        if providers[0] not in session.get_providers():
            raise _no_gpu()
        return session


def _products_overflow() -> bool:
    """On x86 without VNNI, sums of byte products saturate. The runtime's remedy halves the speed, so ask first."""
    network = Network(linear("probe", np.ones((16, 64)), np.zeros(16)), "cpu")
    (sums,) = network.session(network.product("x", "probe")).run(None, {"x": np.ones((4, 64), np.float32)})
    return not np.allclose(sums, 64, rtol=0.01)


def _no_gpu() -> OptionError:
    return OptionError(
        "--device cuda needs an NVIDIA GPU and ONNX Runtime's GPU build: `pip uninstall onnxruntime`, then "
        "`pip install onnxruntime-gpu`. Or use --device cpu."
    )


def _placeholder(named: tuple[str, np.ndarray]) -> TensorProto:
    """A weight that the session is handed as an array, so that it isn't copied through the model's bytes."""
    name, array = named
    kind = helper.np_dtype_to_tensor_dtype(array.dtype)
    tensor = TensorProto(name=name, dims=array.shape, data_type=kind, data_location=TensorProto.EXTERNAL)
    tensor.external_data.add(key="location", value="memory")
    return tensor


def encoder_session(
    model: Model, arrays: Mapping[str, np.ndarray], device: str
) -> onnxruntime.InferenceSession:
    """From summed embeddings [windows, pieces, width] to the tapped layers' outputs, side by side."""
    network = Network(arrays, device)
    op = network.op

    def residual(x: str, inner: str, product: str, norm: str) -> str:
        summed = op("Add", network.linear(inner, product), x)
        return op("LayerNormalization", summed, f"{norm}.weight", f"{norm}.bias", epsilon=model.epsilon)

    x = op("LayerNormalization", "x", "0.out.weight", "0.out.bias", epsilon=model.epsilon)
    tapped = []
    for layer in range(1, model.taps[-1] + 1):
        parts = op("Split", network.product(x, f"{layer}.qkv"), axis=-1, num_outputs=3, outputs=3)
        attended = op(
            "MultiHeadAttention", *parts, f"{layer}.qkv.bias", num_heads=model.heads, domain=CONTRIB
        )
        x = residual(x, attended, f"{layer}.mix", f"{layer}.attended")
        x = residual(x, network.activated(x, f"{layer}.up"), f"{layer}.down", f"{layer}.out")
        if layer in model.taps:
            tapped.append(x)
    return network.session(op("Concat", *tapped, axis=-1), _products_overflow())


def head_session(arrays: Mapping[str, np.ndarray], device: str) -> onnxruntime.InferenceSession:
    """From words' mean states to their vectors in the senses' space, each followed by the log-odds of a sense."""
    network = Network(arrays, device)
    x = network.op("Mul", network.op("Sub", "x", "head.mean"), "head.gain")
    return network.session(
        network.linear(network.activated(x, "head.hidden"), "head.out"), _products_overflow()
    )


def product_session(arrays: Mapping[str, np.ndarray], name: str) -> onnxruntime.InferenceSession:
    """One linear map, on the CPU."""
    network = Network(arrays, "cpu")
    return network.session(network.linear("x", name), _products_overflow())
