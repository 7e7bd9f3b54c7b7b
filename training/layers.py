"""The encoder's layers in PyTorch, with LoRA matrices to learn."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from polyseme.model.conversion import LINEARS, LORA_DOWN, LORA_UP, SMOOTHING, float_layer, quantise
from polyseme.model.pretrained import Pretrained
from polyseme.storage.columns import Arrays


class Layer(nn.Module):
    def __init__(
        self, encoder: Pretrained, tensors: Mapping[str, np.ndarray], number: int, rank: int
    ) -> None:
        super().__init__()
        self.number, self._encoder = number, encoder
        floats = float_layer(tensors, number)
        self.frozen = {name: torch.tensor(array).bfloat16() for name, array in floats.items()}
        shapes = {name: floats[f"{name}.weight"].shape for name in LINEARS}
        self.lora_up = nn.ParameterDict({name: torch.zeros(rank, size) for name, (size, _) in shapes.items()})
        self.lora_down = nn.ParameterDict(
            {n: torch.randn(rank, size) / size**0.5 for n, (_, size) in shapes.items()}
        )
        self.reach: dict[str, torch.Tensor] | None = None
        """When set, it collects the largest input that each matrix gets in each dimension."""

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        """`x` is [windows, pieces, width]."""
        heads = self._linear("qkv", x).unflatten(-1, (3, self._encoder.heads, -1)).permute(2, 0, 3, 1, 4)
        # PyTorch's fused attention is several times slower than this on a CPU, for windows so short.
        query, key, value = heads.contiguous()
        attention = (query * query.shape[-1] ** -0.5 @ key.mT).softmax(dim=-1)
        attended = (attention @ value).transpose(1, 2).flatten(2)
        x = self._norm("attended", x + self._linear("mix", attended))
        return self._norm("out", x + self._linear("down", functional.gelu(self._linear("up", x))))

    def lora(self) -> Arrays:
        sides = {LORA_UP: self.lora_up, LORA_DOWN: self.lora_down}
        return {
            key: array
            for side, matrices in sides.items()
            for name, matrix in matrices.items()
            for key, array in quantise(f"{self.number}.{name}.{side}", matrix.detach().numpy()).items()
        }

    def _linear(self, name: str, x: torch.Tensor) -> torch.Tensor:
        flat = x.flatten(0, 1)
        if self.reach is not None:
            self.reach[name] = flat.float().abs().quantile(0.999, dim=0)
        plain = functional.linear(flat, self.frozen[f"{name}.weight"], self.frozen[f"{name}.bias"])
        adapted = torch.addmm(plain, flat @ self.lora_down[name].bfloat16().T, self.lora_up[name].bfloat16())
        return adapted.unflatten(0, x.shape[:2])

    def _norm(self, name: str, x: torch.Tensor) -> torch.Tensor:
        weight, bias = self.frozen[f"{name}.weight"], self.frozen[f"{name}.bias"]
        return functional.layer_norm(x, x.shape[-1:], weight, bias, self._encoder.epsilon)


@torch.no_grad()
def smoothing_scales(encoder: Pretrained, tensors: Mapping[str, np.ndarray], embedded: np.ndarray) -> Arrays:
    """Divisors that move half of each outlying dimension's size from a matrix's inputs to its weights.

    A few dimensions of XLM-R's states are tens of times larger than the rest, and would leave those few of
    int8's steps (Xiao and others, SmoothQuant).
    """
    x, found = torch.tensor(embedded).bfloat16(), {}
    for number in range(1, encoder.output_layers[-1] + 1):
        layer = Layer(encoder, tensors, number, rank=1)
        layer.reach = {}
        x = layer(x)
        for name in ("qkv", "up"):
            reach = layer.reach[name].clamp(min=layer.reach[name].median())
            found[f"{number}.{name}.{SMOOTHING}"] = (reach / reach.min()).pow(0.6).numpy()
    return found
