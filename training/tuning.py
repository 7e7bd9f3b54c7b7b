"""Low-rank fine-tuning of an encoder's upper layers, against fixed sense vectors."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from polyseme.encoder.models import WEIGHTS, Model, model_files
from polyseme.lexicon.bundle import map_safetensors
from polyseme.lexicon.columns import Arrays, gather, rows_of
from training.features import Lessons
from training.layers import Layer
from training.lessons import Part
from training.loop import Schedule
from training.objective import Head, Objective

GROUP_PIECES = 768
GROUPS_PER_STEP = 3

Trunk = Callable[[np.ndarray, np.ndarray], tuple[torch.Tensor, list[torch.Tensor]]]
"""From windows of one length and their words, to the input of the first layer run and the words' lower taps."""


class Plan(NamedTuple):
    first_run: int
    first_tuned: int
    rank: int
    rate: float
    head_rate: float
    epochs: tuple[Mapping[Part, float], ...]
    """For each, the share of each part's windows to use."""


class Student(nn.Module):
    def __init__(self, model: Model, plan: Plan, lessons: Lessons, trunk: Trunk) -> None:
        super().__init__()
        tensors, _ = map_safetensors(model_files(model)[WEIGHTS])
        numbers = range(plan.first_run, model.taps[-1] + 1)
        self.layers = nn.ModuleList(Layer(model, tensors, number, plan.rank) for number in numbers)
        for layer in self.layers:
            layer.requires_grad_(layer.number >= plan.first_tuned)
        self._model, self._lessons, self._trunk = model, lessons, trunk

    def forward(self, windows: np.ndarray) -> tuple[np.ndarray, torch.Tensor]:
        """The words of windows of one length, and their mean states."""
        starts, words = gather(self._lessons["word_starts"], windows)
        x, means = self._trunk(windows, words)
        first, end = (rows_of(starts) * x.shape[1] + self._lessons[name][words] for name in ("first", "end"))
        pieces = np.arange(x.shape[0] * x.shape[1])
        pooling = torch.tensor(
            ((first[:, None] <= pieces) & (pieces < end[:, None])) / (end - first)[:, None]
        )
        for layer in self.layers:
            x = layer(x)
            if layer.number in self._model.taps:
                means.append(pooling.bfloat16() @ x.flatten(0, 1))
        return words, torch.cat(means, dim=1)

    def groups(self, windows: Iterable[int]) -> list[np.ndarray]:
        lengths, by_length = np.diff(self._lessons["piece_starts"]), defaultdict(list)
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
        """Of these windows' words, in the lessons' order."""
        words, means = zip(*map(self, self.groups(windows)), strict=True)
        return torch.cat(means)[np.argsort(np.concatenate(words))].float()


def tune(
    student: Student,
    head: Head,
    plan: Plan,
    lessons: Lessons,
    objective: Objective,
    senses: torch.Tensor,
    checkpoint: Path,
    teacher: torch.Tensor | None = None,
) -> Arrays:
    """The low-rank changes and the head."""
    chance, groups = np.random.default_rng(0), []
    for shares in plan.epochs:
        share = np.array([shares.get(part, 0) for part in Part])[lessons["part"]]
        epoch = student.groups(chance.permutation(np.flatnonzero(chance.random(len(share)) < share)))
        groups += [epoch[at] for at in chance.permutation(len(epoch))]
    tuned = [parameter for parameter in student.parameters() if parameter.requires_grad]
    rates = [{"params": tuned, "lr": plan.rate}, {"params": list(head.parameters()), "lr": plan.head_rate}]
    optimiser = torch.optim.AdamW(rates, weight_decay=0.02, betas=(0.9, 0.99), fused=True)

    def report() -> str:
        outputs = head.eval()(student.means(np.flatnonzero(lessons["part"] < Part.SEMCOR)))
        return objective.report(lambda words: outputs[words], senses)

    schedule = Schedule(nn.ModuleList([student, head]), optimiser, checkpoint, report)
    for number, _ in schedule.steps(len(groups) // GROUPS_PER_STEP, checkpoints=6):
        for windows in groups[number * GROUPS_PER_STEP :][:GROUPS_PER_STEP]:
            words, means = student(windows)
            taught = None if teacher is None else teacher[words].float()
            draws = np.random.default_rng([number, windows[0]])
            objective.loss(
                words, head(means), senses.__getitem__, head.prior_weight, draws, taught
            ).backward()
    changes = (layer.changes() for layer in student.layers if layer.number >= plan.first_tuned)
    return head.arrays() | {name: array for layer in changes for name, array in layer.items()}
