"""Trains the sense vectors and both models, and writes them into the package."""

from pathlib import Path

import numpy as np
import torch

from polyseme import weights
from polyseme.encoder.conversion import dequantise, quantise
from polyseme.encoder.models import MODELS, TOKENIZER, model_files
from polyseme.encoder.pieces import Cutter
from polyseme.lexicon import bundle
from polyseme.lexicon.bundle import Bundle
from polyseme.lexicon.columns import Arrays, gather
from training import features, senses, tuning
from training.lessons import Part, prepare
from training.objective import Head, Objective
from training.semcor import SemCor
from training.tuning import Plan, Student

LABELLED = {Part.SEMCOR: 1.0, Part.EXAMPLE: 1.0}
EVERYTHING = LABELLED | {Part.VERBS: 0.5, Part.UNLABELLED: 1.0}
PLANS = {
    "joint": Plan(1, 3, rank=64, rate=1.2e-3, head_rate=1.5e-3, epochs=(EVERYTHING,) * 3),
    "joint-large": Plan(19, 19, rank=32, rate=4e-4, head_rate=2e-4, epochs=(LABELLED | {Part.VERBS: 0.3},)),
}


class Models:
    """Each step keeps its result in `work`, so a later run goes on from the last."""

    def __init__(self, semcor: SemCor, gold: Path, work: Path) -> None:
        self._lexicon, self._work = semcor.lexicon, work
        cutter = Cutter(model_files(MODELS["joint"])[TOKENIZER].read_text("utf-8"))
        self.lessons = bundle.cached(
            work / "lessons.safetensors", lambda: prepare(semcor, gold, cutter)
        ).arrays
        self._objective = Objective(self.lessons, self._lexicon)

    def senses(self) -> Bundle:
        """The sense vectors, the frozen large encoder's head, and that model's outputs for every word."""

        def build() -> Bundle:
            definitions = features.encode_definitions(self._lexicon, self.lessons, self._work)["definitions"]
            means = self._large("means")
            head, table = senses.learn(
                self._objective, self._lexicon, definitions, means, self.lessons["meant"], self._work
            )
            with torch.no_grad():
                outputs = torch.cat(
                    [head(torch.from_numpy(block)).half() for block in np.array_split(means, 200)]
                )
            state = {
                f"state.{name}": tensor.numpy().reshape(tensor.shape or -1)
                for name, tensor in head.state_dict().items()
            }
            return Bundle(quantise("senses", table.numpy()) | {"outputs": outputs.numpy()} | state, {})

        return bundle.cached(self._work / "senses.safetensors", build)

    def tune_small(self) -> Arrays:
        """It learns from the labels, and from the large model on every word."""
        model, lessons, plan = MODELS["joint"], self.lessons, PLANS["joint"]
        frozen = features.frozen("joint", lessons, self._work).arrays

        def trunk(windows: np.ndarray, _: np.ndarray) -> tuple[torch.Tensor, list[torch.Tensor]]:
            pieces = np.stack(features.windows_of(lessons, windows))
            return torch.from_numpy(
                features.embedded(frozen, pieces, np.arange(pieces.shape[1]))
            ).bfloat16(), []

        torch.manual_seed(0)
        student = Student(model, plan, lessons, trunk)
        sample = student.means(np.flatnonzero(lessons["part"] == Part.SEMCOR)[::30]).numpy()
        teacher = torch.tensor(self.senses().arrays["outputs"])
        return self._tune("joint", student, Head(sample, 1024, 0.05), teacher)

    def tune_large(self) -> Arrays:
        """Its top layers go on from the stored states of the frozen ones."""
        model, lessons = MODELS["joint-large"], self.lessons
        states = self._large("states")
        lower = self._large("means", columns=(len(model.taps) - 1) * states.shape[1])

        def trunk(windows: np.ndarray, words: np.ndarray) -> tuple[torch.Tensor, list[torch.Tensor]]:
            x = states[gather(lessons["piece_starts"], windows)[1]].reshape(len(windows), -1, states.shape[1])
            return torch.from_numpy(x).bfloat16(), [torch.from_numpy(lower[words]).bfloat16()]

        torch.manual_seed(0)
        return self._tune(
            "joint-large", Student(model, PLANS["joint-large"], lessons, trunk), self.large_head()
        )

    def large_head(self) -> Head:
        stored = self.senses().arrays
        head = Head(np.eye(2, len(stored["state.mean"])), len(stored["state.hidden.bias"]), 0.2)
        head.load_state_dict({name: torch.tensor(stored[f"state.{name}"]) for name in head.state_dict()})
        return head

    def ship_senses(self) -> None:
        table = {name: self.senses().arrays[name] for name in ("senses", "senses.scale")}
        meta = {"wordnet": weights.wordnet_digest(self._lexicon)}
        bundle.save(weights.FOLDER / "senses.safetensors", Bundle(table, meta))

    def ship(self, name: str, arrays: Arrays) -> None:
        frozen = features.frozen(name, self.lessons, self._work).arrays
        spreads = {key: array for key, array in frozen.items() if key.endswith(".spread")}
        meta = {"encoder": MODELS[name].sha256, "senses": weights.shipped("senses").checksum}
        bundle.save(weights.FOLDER / f"{name}.safetensors", Bundle(arrays | spreads, meta))

    def _tune(self, name: str, student: Student, head: Head, teacher: torch.Tensor | None = None) -> Arrays:
        table = torch.from_numpy(dequantise(self.senses().arrays, "senses")).bfloat16()
        checkpoint = self._work / f"{name}.checkpoint"
        return tuning.tune(
            student, head, PLANS[name], self.lessons, self._objective, table, checkpoint, teacher
        )

    def _large(self, name: str, columns: int | None = None) -> np.ndarray:
        shards = features.encode_large(self.lessons, self._work)
        return np.concatenate([shard.arrays[name][:, :columns] for shard in shards])
