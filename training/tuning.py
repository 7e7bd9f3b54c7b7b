"""LoRA tuning of the student, against fixed sense vectors."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch
from torch import nn

from polyseme.storage.columns import Arrays, gather, rows_of
from training.dataset import Part
from training.encoding import Frozen, embedded
from training.layers import Layer
from training.loop import Schedule
from training.objective import Head, Objective
from training.recipe import Network

FROZEN_SHARE = 1 / 6
"""Of the layers, from the bottom."""
RANK = 64
SHARES = {Part.SEMCOR: 1.0, Part.EXAMPLE: 1.0, Part.VERBS: 0.5, Part.UNLABELLED: 1.0}
"""Of each part's windows, in each epoch."""
GROUP_PIECES = 768
GROUPS_PER_STEP = 3


class Student(nn.Module):
    def __init__(self, frozen: Frozen) -> None:
        super().__init__()
        torch.manual_seed(0)
        encoder, self.windows, self._int8 = frozen.pretrained, frozen.windows, frozen.int8.arrays
        self._output_layers = encoder.output_layers
        layers = [Layer(encoder, frozen.tensors, n, RANK) for n in range(1, encoder.output_layers[-1] + 1)]
        self.layers, self.tuned = nn.ModuleList(layers), layers[round(FROZEN_SHARE * len(layers)) :]
        self.layers[: -len(self.tuned)].requires_grad_(False)

    def forward(self, windows: np.ndarray) -> tuple[np.ndarray, torch.Tensor]:
        """The words of windows of one length, and their mean states."""
        starts, words = gather(self.windows.word_starts, windows)
        x, means = torch.from_numpy(embedded(self._int8, np.stack(self.windows.take(windows)))).bfloat16(), []
        first, end = (
            rows_of(starts) * x.shape[1] + at[words] for at in (self.windows.first, self.windows.end)
        )
        pieces = np.arange(x.shape[0] * x.shape[1])
        pooling = torch.tensor(
            ((first[:, None] <= pieces) & (pieces < end[:, None])) / (end - first)[:, None]
        )
        for layer in self.layers:
            x = layer(x)
            if layer.number in self._output_layers:
                means.append(pooling.bfloat16() @ x.flatten(0, 1))
        return words, torch.cat(means, dim=1)

    def groups(self, windows: Iterable[int]) -> list[np.ndarray]:
        lengths, by_length = np.diff(self.windows.piece_starts), defaultdict(list)
        for window in windows:
            by_length[lengths[window]].append(window)
        return [
            group
            for length, same in by_length.items()
            for group in np.array_split(np.array(same), -(-length * len(same) // GROUP_PIECES))
            if len(group)
        ]

    @torch.no_grad()
    def means(self, windows: Iterable[int]) -> torch.Tensor:
        """Of these windows' words, in the dataset's order."""
        words, means = zip(*map(self, self.groups(windows)), strict=True)
        return torch.cat(means)[np.argsort(np.concatenate(words))].float()


def tune(
    frozen: Frozen,
    network: Network,
    objective: Objective,
    senses: torch.Tensor,
    teacher: torch.Tensor,
    checkpoint: Path,
) -> Arrays:
    """The LoRA matrices and the head."""
    student, chance, groups = Student(frozen), np.random.default_rng(0), []
    parts = objective.part[frozen.windows.word_starts[:-1]]
    head = Head(student.means(np.flatnonzero(parts == Part.SEMCOR)[::30]).numpy(), network.hidden, 0.05)
    share = np.array([SHARES.get(part, 0) for part in Part])[parts]
    for _ in range(network.epochs):
        epoch = student.groups(chance.permutation(np.flatnonzero(chance.random(len(share)) < share)))
        groups += [epoch[at] for at in chance.permutation(len(epoch))]
    tuned = [parameter for parameter in student.parameters() if parameter.requires_grad]
    rates = [{"params": tuned, "lr": 1.2e-3}, {"params": list(head.parameters()), "lr": 1.5e-3}]
    optimiser = torch.optim.AdamW(rates, weight_decay=0.02, betas=(0.9, 0.99), fused=True)

    def report() -> str:
        outputs = head.eval()(student.means(np.flatnonzero(parts < Part.SEMCOR)))
        return objective.report(lambda words: outputs[words], senses)

    schedule = Schedule(nn.ModuleList([student, head]), optimiser, checkpoint, report)
    for number, _ in schedule.steps(len(groups) // GROUPS_PER_STEP, checkpoints=2 * network.epochs):
        for windows in groups[number * GROUPS_PER_STEP :][:GROUPS_PER_STEP]:
            words, means = student(windows)
            taught = teacher[words].float()
            draws = np.random.default_rng([number, windows[0]])
            objective.loss(
                words, head(means), senses.__getitem__, head.prior_weight, draws, taught
            ).backward()
    return head.arrays() | {name: array for layer in student.tuned for name, array in layer.lora().items()}
