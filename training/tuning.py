"""Low-rank fine-tuning of the small encoder, against fixed sense vectors."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
import torch
from torch import nn

from polyseme.encoder.models import MODELS, WEIGHTS, model_files
from polyseme.lexicon.bundle import map_safetensors
from polyseme.lexicon.columns import Arrays, gather, rows_of
from training.features import Lessons, embedded, windows_of
from training.layers import Layer
from training.lessons import Part
from training.loop import Schedule
from training.objective import Head, Objective

MODEL = MODELS["joint"]
FIRST_TUNED = 3
RANK = 64
EPOCHS = 3
SHARES = {Part.SEMCOR: 1.0, Part.EXAMPLE: 1.0, Part.VERBS: 0.5, Part.UNLABELLED: 1.0}
"""Of each part's windows, in each epoch."""
GROUP_PIECES = 768
GROUPS_PER_STEP = 3


class Student(nn.Module):
    def __init__(self, lessons: Lessons, frozen: Mapping[str, np.ndarray]) -> None:
        super().__init__()
        torch.manual_seed(0)
        tensors, _ = map_safetensors(model_files(MODEL)[WEIGHTS])
        self.layers = nn.ModuleList(Layer(MODEL, tensors, n, RANK) for n in range(1, MODEL.taps[-1] + 1))
        self.layers[: FIRST_TUNED - 1].requires_grad_(False)
        self.lessons, self._frozen = lessons, frozen

    def forward(self, windows: np.ndarray) -> tuple[np.ndarray, torch.Tensor]:
        """The words of windows of one length, and their mean states."""
        starts, words = gather(self.lessons["word_starts"], windows)
        ids = np.stack(windows_of(self.lessons, windows))
        x, means = torch.from_numpy(embedded(self._frozen, ids, np.arange(ids.shape[1]))).bfloat16(), []
        first, end = (rows_of(starts) * x.shape[1] + self.lessons[name][words] for name in ("first", "end"))
        pieces = np.arange(x.shape[0] * x.shape[1])
        pooling = torch.tensor(
            ((first[:, None] <= pieces) & (pieces < end[:, None])) / (end - first)[:, None]
        )
        for layer in self.layers:
            x = layer(x)
            if layer.number in MODEL.taps:
                means.append(pooling.bfloat16() @ x.flatten(0, 1))
        return words, torch.cat(means, dim=1)

    def groups(self, windows: Iterable[int]) -> list[np.ndarray]:
        lengths, by_length = np.diff(self.lessons["piece_starts"]), defaultdict(list)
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
    student: Student, objective: Objective, senses: torch.Tensor, teacher: torch.Tensor, checkpoint: Path
) -> Arrays:
    """The low-rank changes and the head."""
    lessons, chance, groups = student.lessons, np.random.default_rng(0), []
    head = Head(student.means(np.flatnonzero(lessons["part"] == Part.SEMCOR)[::30]).numpy(), 1024, 0.05)
    share = np.array([SHARES.get(part, 0) for part in Part])[lessons["part"]]
    for _ in range(EPOCHS):
        epoch = student.groups(chance.permutation(np.flatnonzero(chance.random(len(share)) < share)))
        groups += [epoch[at] for at in chance.permutation(len(epoch))]
    tuned = [parameter for parameter in student.parameters() if parameter.requires_grad]
    rates = [{"params": tuned, "lr": 1.2e-3}, {"params": list(head.parameters()), "lr": 1.5e-3}]
    optimiser = torch.optim.AdamW(rates, weight_decay=0.02, betas=(0.9, 0.99), fused=True)

    def report() -> str:
        outputs = head.eval()(student.means(np.flatnonzero(lessons["part"] < Part.SEMCOR)))
        return objective.report(lambda words: outputs[words], senses)

    schedule = Schedule(nn.ModuleList([student, head]), optimiser, checkpoint, report)
    for number, _ in schedule.steps(len(groups) // GROUPS_PER_STEP, checkpoints=6):
        for windows in groups[number * GROUPS_PER_STEP :][:GROUPS_PER_STEP]:
            words, means = student(windows)
            taught = teacher[words].float()
            draws = np.random.default_rng([number, windows[0]])
            objective.loss(
                words, head(means), senses.__getitem__, head.prior_weight, draws, taught
            ).backward()
    changes = (layer.changes() for layer in student.layers[FIRST_TUNED - 1 :])
    return head.arrays() | {name: array for layer in changes for name, array in layer.items()}
