"""A training schedule that a later run resumes."""

from collections.abc import Callable, Iterator
from pathlib import Path

import torch
from torch import nn

from polyseme.storage.files import replacing

WARM_UP = 0.04


class Schedule:
    def __init__(
        self, module: nn.Module, optimiser: torch.optim.Optimizer, checkpoint: Path, report: Callable[[], str]
    ) -> None:
        self._module, self._optimiser, self._checkpoint, self._report = module, optimiser, checkpoint, report

    def steps(self, count: int, checkpoints: int) -> Iterator[tuple[int, float]]:
        """Yields each step's number and share of the peak rate. The caller's gradients are applied after each."""
        peaks, done = [group["lr"] for group in self._optimiser.param_groups], 0
        if self._checkpoint.exists():
            saved = torch.load(self._checkpoint)
            self._module.load_state_dict(saved["module"])
            self._optimiser.load_state_dict(saved["optimiser"])
            done = saved["done"]
        for number in range(done, count):
            rate = min((number + 1) / (WARM_UP * count), (count - number) / ((1 - WARM_UP) * count))
            for group, peak in zip(self._optimiser.param_groups, peaks, strict=True):
                group["lr"] = peak * rate
            torch.manual_seed(number)
            self._module.train()
            yield number, rate
            self._optimiser.step()
            self._optimiser.zero_grad()
            if (number + 1) * checkpoints // count > number * checkpoints // count:
                state = {"module": self._module.state_dict(), "optimiser": self._optimiser.state_dict()}
                with replacing(self._checkpoint) as scratch:
                    torch.save(state | {"done": number + 1}, scratch)
                print(f"{self._checkpoint.parent.name} {number + 1}/{count}: {self._report()}", flush=True)
