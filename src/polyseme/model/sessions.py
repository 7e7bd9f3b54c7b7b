"""Opens a graph as an ONNX Runtime session."""

import os
from collections.abc import Mapping
from typing import TypeAlias

import numpy as np

from polyseme.errors import OptionError
from polyseme.storage.bundle import Bundle

# By its Privacy.md, only this stops it from keeping a device id and calling Microsoft. It must be set on starting.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

onnxruntime.disable_telemetry_events()  # For Windows's own tracing, and a process that imported it earlier.

Session: TypeAlias = onnxruntime.InferenceSession

PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}
SLOW_FUSIONS = ["SkipLayerNormFusion"]
"""Its kernel takes several times as long as the two that it replaces."""


def session(graph: Bundle, arrays: Mapping[str, np.ndarray], device: str = "cpu") -> Session:
    """`graph` comes from `polyseme.model.onnx_graphs`, and `arrays` holds the matrices that it names."""
    provider = PROVIDERS[device]
    if provider not in onnxruntime.get_available_providers():
        raise _no_gpu()
    options = _options()
    options.add_session_config_entry("session.x64quantprecision", str(int(_products_overflow(graph))))
    names = graph.meta["matrices"]
    values = [onnxruntime.OrtValue.ortvalue_from_numpy(arrays[name]) for name in names]
    options.add_external_initializers(names, values)
    opened = onnxruntime.InferenceSession(
        graph.arrays[device].tobytes(), options, [provider], disabled_optimizers=SLOW_FUSIONS
    )
    if provider not in opened.get_providers():
        raise _no_gpu()
    return opened


def _options() -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    options.intra_op_num_threads = 1  # Whole windows are spread over threads, which scales better.
    options.enable_mem_pattern = False  # Each length of window would keep a plan of its own.
    return options


def _products_overflow(graph: Bundle) -> bool:
    """On x86 without VNNI, sums of byte products saturate. The runtime's remedy halves the speed, so ask first."""
    probe = onnxruntime.InferenceSession(
        graph.arrays["probe"].tobytes(), _options(), ["CPUExecutionProvider"]
    )
    (means,) = probe.run(None, {"x": np.ones((4, graph.meta["probe_width"]), np.float32)})
    return not np.allclose(means, 1, rtol=0.01)


def _no_gpu() -> OptionError:
    return OptionError(
        "--device cuda needs an NVIDIA GPU and ONNX Runtime's GPU build: `pip uninstall onnxruntime`, then "
        "`pip install onnxruntime-gpu`. Or use --device cpu."
    )
