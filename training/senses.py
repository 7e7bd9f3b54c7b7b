"""Learns the sense vectors, together with a head on the frozen teacher."""

from pathlib import Path

import numpy as np
import torch
from scipy import sparse
from torch import nn
from torch.nn import functional

from polyseme.lexicon.store import Edge, Lexicon
from training.dataset import Part
from training.loop import Schedule
from training.objective import SENSE_WIDTH, Head, Objective
from training.recipe import Network

STEP_WORDS = 1024
MOST_RELATIVES = 8


def averaging(size: int, sources: np.ndarray, targets: np.ndarray) -> sparse.csr_array:
    matrix = sparse.csr_array((np.ones(len(sources), np.float32), (sources, targets)), (size, size))
    return sparse.diags_array(1 / np.maximum(matrix.sum(axis=1), 1)) @ matrix


class Senses(nn.Module):
    """A sense's vector comes from its definition and its relatives', plus learned parts that relatives share."""

    parts: torch.Tensor
    squares: torch.Tensor

    def __init__(self, lexicon: Lexicon, definitions: np.ndarray) -> None:
        super().__init__()
        size = len(lexicon)
        own = (definitions - definitions.mean(axis=0, dtype=np.float32)) / definitions.std(dtype=np.float32)
        up = averaging(size, *lexicon.edges(Edge.HYPERNYM))
        sources, targets = lexicon.edges(Edge.POINTER, Edge.DOMAIN)
        around = averaging(size, sources, targets)
        described = np.hstack([own, (up + 0.5 * up @ up) @ own / 1.2, 1.3 * around @ own])
        self._described = torch.tensor(described).bfloat16()
        few = np.bincount(sources, minlength=size)[sources] <= MOST_RELATIVES
        relatives = averaging(size, sources[few], targets[few])
        shared = 0.8 * up + 0.6 * up @ up + 0.4 * up @ up @ up + 0.7 * relatives
        self._sharing = sparse.csr_array(sparse.eye_array(size) + shared, dtype=np.float32)
        self._supersense = torch.tensor(lexicon.synset_supersense.astype(np.int64))

        self.plain = nn.Linear(described.shape[1], SENSE_WIDTH)
        self.deep = nn.Sequential(nn.Linear(described.shape[1], 384), nn.GELU(), nn.Linear(384, SENSE_WIDTH))
        self.supersenses = nn.Parameter(torch.zeros(len(lexicon.supersenses), SENSE_WIDTH))
        self.register_buffer("parts", torch.zeros(size, SENSE_WIDTH))
        self.register_buffer("squares", torch.zeros(size))
        self._used: tuple[torch.Tensor, torch.Tensor] | None = None

    def forward(self, synsets: np.ndarray) -> torch.Tensor:
        sharing = self._sharing[synsets]
        rows, columns = np.unique(sharing.indices, return_inverse=True)
        parts, weights = self.parts[rows].requires_grad_(self.training), torch.tensor(sharing.data)
        if self.training:  # Senses that training never sees must do without their own part.
            self._used = torch.tensor(rows, dtype=torch.long), parts
            weights *= (torch.rand(len(weights)) > 0.3) / 0.7
        offsets = torch.tensor(sharing.indptr[:-1], dtype=torch.long)
        learned = functional.embedding_bag(
            torch.tensor(columns), parts, offsets, mode="sum", per_sample_weights=weights
        )
        with torch.autocast("cpu"):
            described = self._described[synsets]
            read = self.plain(described) + self.deep(described)
        kinds = functional.embedding(self._supersense[synsets], self.supersenses)
        return functional.normalize(read.float() + learned + kinds)

    @torch.no_grad()
    def step(self, rate: float) -> None:
        """Adagrad by rows, for the few parts that a step touches."""
        assert self._used
        rows, parts = self._used
        assert parts.grad is not None
        self.squares[rows] += parts.grad.square().mean(dim=1)
        self.parts.index_add_(0, rows, parts.grad / (self.squares[rows, None] + 2e-5).sqrt(), alpha=-rate)

    @torch.no_grad()
    def table(self) -> torch.Tensor:
        self.eval()
        return torch.cat([self(block) for block in np.array_split(np.arange(len(self.parts)), 30)])


def learn(
    objective: Objective,
    lexicon: Lexicon,
    network: Network,
    definitions: np.ndarray,
    means: np.ndarray,
    checkpoint: Path,
) -> tuple[Head, torch.Tensor]:
    """`means` holds the teacher's mean states for each word of the dataset."""
    torch.manual_seed(0)
    head, senses = (
        Head(means[:: len(means) // 20_000 or 1], network.hidden, 0.2),
        Senses(lexicon, definitions),
    )
    both = nn.ModuleList([head, senses])
    words = np.flatnonzero(
        (objective.part >= Part.SEMCOR) & ((objective.gold >= 0) | (objective.has_sense == 0))
    )
    orders = (np.random.default_rng(epoch).permutation(words) for epoch in range(network.epochs))
    steps = [step for order in orders for step in np.array_split(order, len(words) // STEP_WORDS or 1)]
    optimiser = torch.optim.AdamW(both.parameters(), 1.5e-3, weight_decay=0.05, fused=True)

    def report() -> str:
        both.eval()
        return objective.report(lambda words: head(torch.tensor(means[words])), senses.table())

    for number, rate in Schedule(both, optimiser, checkpoint, report).steps(len(steps), network.epochs):
        outputs = head(torch.from_numpy(means[steps[number]]))
        objective.loss(
            steps[number], outputs, senses, head.prior_weight, np.random.default_rng(number)
        ).backward()
        senses.step(0.25 * rate)
    return head.eval(), senses.table()
