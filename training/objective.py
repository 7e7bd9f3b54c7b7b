"""The head that maps a word into the senses' space, and the loss that trains it."""

import random
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from polyseme.lexicon.store import Lexicon
from polyseme.model.conversion import linear
from polyseme.storage.columns import Arrays, gather, rows_of, starts_of
from training.dataset import GIVEN, RAW, RIGHT, Dataset, Part, Prior, Translations

SENSE_WIDTH = 256
BALANCE = 0.3
"""An instance weighs its sense's number of instances to the minus this, so that rare senses count for more."""
RIVAL_DRAWS = 4
"""How many translations' senses are drawn for each labelled synset, to choose from at every step."""


class Head(nn.Module):
    mean: torch.Tensor
    gain: torch.Tensor

    def __init__(self, sample: np.ndarray, hidden: int, dropout: float) -> None:
        super().__init__()
        self.register_buffer("mean", torch.tensor(sample.mean(axis=0, dtype=np.float32)))
        self.register_buffer("gain", 1 / torch.tensor(sample.std(axis=0, dtype=np.float32)))
        self.hidden, self.out = nn.Linear(sample.shape[1], hidden), nn.Linear(hidden, SENSE_WIDTH + 1)
        self.prior_weight = nn.Parameter(torch.tensor(0.6))
        self.dropout = dropout

    def forward(self, means: torch.Tensor) -> torch.Tensor:
        x = (means.float() - self.mean) * self.gain
        with torch.autocast("cpu"):
            x = functional.gelu(self.hidden(self._dropped(x)))
            return self.out(self._dropped(x)).float()

    def arrays(self) -> Arrays:
        arrays = {"head.mean": self.mean.numpy(), "head.gain": self.gain.numpy()}
        for name, layer in (("hidden", self.hidden), ("out", self.out)):
            arrays |= linear(f"head.{name}", layer.weight.detach().numpy(), layer.bias.detach().numpy())
        return arrays

    def _dropped(self, x: torch.Tensor) -> torch.Tensor:
        """Dropout, with its mask rolled from row to row: drawing every bit takes longer than the products."""
        if not self.training or not self.dropout:
            return x
        masks = ((torch.rand(61, x.shape[1]) > self.dropout) / (1 - self.dropout)).to(x.dtype)
        return x * masks[torch.randint(len(masks), (len(x),))]


class CandidateSets(NamedTuple):
    """Candidates of some of a step's words, as flat arrays."""

    word: np.ndarray
    synset: np.ndarray
    prior: np.ndarray
    right: np.ndarray

    def where(self, kept: np.ndarray) -> "CandidateSets":
        return CandidateSets(*(column[kept] for column in self))

    def log_shares(self, logits: torch.Tensor, words: int) -> torch.Tensor:
        word = torch.tensor(self.word, dtype=torch.long)
        top = torch.full((words,), -1e9).scatter_reduce(0, word, logits.detach(), "amax")
        shifted = logits - top[word]
        return shifted - torch.zeros(words).index_add(0, word, shifted.exp()).clamp(min=1e-30).log()[word]


class Objective:
    def __init__(self, dataset: Dataset, lexicon: Lexicon) -> None:
        self._dataset = dataset
        self.part = dataset["part"]
        """Of each word."""
        self.has_sense = dataset["has_sense"]
        self.gold = np.full(len(self.part), -1)
        right = np.flatnonzero(dataset["flags"] & RIGHT)[::-1]
        self.gold[rows_of(dataset["candidate_starts"])[right]] = dataset["synset"][right]
        seen = np.bincount(self.gold[(self.gold >= 0) & (self.part >= Part.SEMCOR)], minlength=len(lexicon))
        self._weight = np.where(self.gold >= 0, (1 + seen[self.gold] / 4) ** -BALANCE, 0).astype(np.float32)

        self._prior, translations, chance = Prior(lexicon), Translations(lexicon), random.Random(0)
        drawn = (
            translations.pick(synset, chance) if seen[synset] else None
            for synset in range(len(lexicon))
            for _ in range(RIVAL_DRAWS)
        )
        rivals = [picked[1] if picked else np.zeros(0, np.int32) for picked in drawn]
        self._rival_starts, self._rivals = (
            starts_of([len(synsets) for synsets in rivals]),
            np.concatenate(rivals),
        )

    def loss(
        self,
        words: np.ndarray,
        outputs: torch.Tensor,
        senses: Callable[[np.ndarray], torch.Tensor],
        prior_weight: torch.Tensor,
        chance: np.random.Generator,
        teacher: torch.Tensor | None = None,
    ) -> torch.Tensor:
        """Summed over `words`. `senses` gives synsets' vectors, and `teacher` holds a better model's outputs."""
        own, flags = self._candidates(words)
        rivals = self._rival_sets(words, chance)
        synsets = np.unique(np.concatenate([own.synset, rivals.synset]))
        vectors = senses(synsets).bfloat16()
        table = (outputs[:, :-1].bfloat16() @ vectors.T).float()
        weight = torch.tensor(self._weight[words])

        def log_shares(sets: CandidateSets, scores: torch.Tensor) -> torch.Tensor:
            logits = scores[sets.word, np.searchsorted(synsets, sets.synset)]
            return sets.log_shares(logits + prior_weight * torch.tensor(sets.prior), len(words))

        # One pass serves the three groups, each with its words numbered after those of the last.
        groups = (own.where(flags & GIVEN > 0), own.where(flags & RAW > 0), rivals)
        joined = CandidateSets(*map(np.concatenate, zip(*groups, strict=True)))
        logits = table[joined.word, np.searchsorted(synsets, joined.synset)] + prior_weight * torch.tensor(
            joined.prior
        )
        place = np.concatenate([sets.word + at * len(words) for at, sets in enumerate(groups)])
        shares = joined._replace(word=place).log_shares(logits, 3 * len(words)).exp() * torch.tensor(
            joined.right
        )
        good = torch.zeros(3 * len(words)).index_add(0, torch.tensor(place), shares)
        answerable = torch.tensor(np.bincount(place, joined.right, 3 * len(words)) > 0)
        losses = (-(good + 1e-9).log() * answerable).view(3, -1)
        loss = torch.tensor([0.5, 0.5, 0.6]) @ losses @ weight

        # Against every sense of the step, so that a vector also says something of senses that are no rivals here.
        labelled = np.flatnonzero(self.gold[words] >= 0)
        targets = torch.tensor(np.searchsorted(synsets, self.gold[words[labelled]]))
        loss += 0.25 * functional.cross_entropy(table[labelled], targets, reduction="none") @ weight[labelled]

        has_sense = torch.tensor(self.has_sense[words]).float()
        loss += 0.3 * functional.binary_cross_entropy_with_logits(
            outputs[:, -1], has_sense.clamp(min=0), (has_sense >= 0).float(), reduction="sum"
        )
        if teacher is not None:
            taught = log_shares(own, (teacher[:, :-1].bfloat16() @ vectors.T).float()).detach().exp()
            loss -= 0.5 * taught @ log_shares(own, table)
            loss += 0.6 * (outputs - teacher).square().mean(dim=1).sum()
        return loss

    @torch.no_grad()
    def report(self, outputs_of: Callable[[np.ndarray], torch.Tensor], senses: torch.Tensor) -> str:
        """Recall on held-out SemCor and on the dev sets, overall and on senses that aren't the likeliest."""
        lines = []
        for part in (part for part in (Part.HELD_OUT, Part.DEV) if part in self.part):
            words = np.flatnonzero((self.part == part) & (self.gold >= 0))
            own, flags = self._candidates(words)
            own = own.where(flags & GIVEN > 0)
            context = (outputs_of(words)[own.word, :-1] * senses[own.synset]).sum(dim=1).numpy()
            firsts = np.flatnonzero(np.diff(own.word, prepend=-1))
            hits = [
                own.right[np.lexsort((-x, own.word))[firsts]]
                for x in (own.prior, context, context + own.prior / 2)
            ]
            rare = ~hits.pop(0)
            figures = ", ".join(f"{100 * hit.mean():.2f} ({100 * hit[rare].mean():.1f} rare)" for hit in hits)
            lines.append(f"{part.name.lower()} without and with the prior: {figures}")
        return "; ".join(lines)

    def _candidates(self, words: np.ndarray) -> tuple[CandidateSets, np.ndarray]:
        starts, at = gather(self._dataset["candidate_starts"], words)
        synset, prior, flags = (self._dataset[name][at] for name in ("synset", "prior", "flags"))
        return CandidateSets(rows_of(starts), synset, prior, flags & RIGHT > 0), flags

    def _rival_sets(self, words: np.ndarray, chance: np.random.Generator) -> CandidateSets:
        """The senses of a translation of each word's sense: the first paper's idea, applied to training."""
        labelled = np.flatnonzero(self.gold[words] >= 0)
        draws = self.gold[words[labelled]] * RIVAL_DRAWS + chance.integers(RIVAL_DRAWS, size=len(labelled))
        starts, at = gather(self._rival_starts, draws)
        word, synset = labelled[rows_of(starts)], self._rivals[at]
        right = synset == self.gold[words[word]]
        prior = self._prior.foreign(synset, right) * (self.part[words[word]] != Part.EXAMPLE)
        return CandidateSets(word, synset, prior.astype(np.float32), right)
