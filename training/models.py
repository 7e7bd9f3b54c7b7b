"""Trains the sense vectors and both models, and writes them into the package."""

from pathlib import Path

import numpy as np
import torch

from polyseme import weights
from polyseme.encoder.conversion import dequantise, quantise
from polyseme.encoder.models import MODELS
from polyseme.lexicon import bundle
from polyseme.lexicon.bundle import Bundle
from polyseme.lexicon.columns import Arrays
from training import features, senses, tuning
from training.lessons import prepare
from training.objective import Objective
from training.semcor import SemCor


class Models:
    """Each step keeps its result in `work`, so a later run goes on from the last."""

    def __init__(self, semcor: SemCor, gold: Path, work: Path) -> None:
        self._lexicon, self._work = semcor.lexicon, work
        self._lessons = bundle.cached(
            work / "lessons.safetensors", lambda: prepare(semcor, gold, features.pretrained_cutter())
        ).arrays
        self._objective = Objective(self._lessons, self._lexicon)

    def ship_large(self) -> None:
        """The large encoder stays frozen. Its head and the sense vectors are learned together."""
        learned = self._large()
        table = {name: learned[name] for name in ("senses", "senses.scale")}
        meta = {"wordnet": weights.wordnet_digest(self._lexicon)}
        bundle.save(weights.FOLDER / "senses.safetensors", Bundle(table, meta))
        self._ship(
            "joint-large", {name: array for name, array in learned.items() if name.startswith("head.")}
        )

    def ship_small(self) -> None:
        """The small one learns from the labels, and from the large model's outputs on every word."""
        learned = self._large()
        student = tuning.Student(self._lessons, features.frozen("joint", self._lessons, self._work).arrays)
        table, teacher = (
            torch.from_numpy(dequantise(learned, "senses")).bfloat16(),
            torch.tensor(learned["outputs"]),
        )
        self._ship(
            "joint", tuning.tune(student, self._objective, table, teacher, self._work / "joint.checkpoint")
        )

    def _large(self) -> Arrays:
        def build() -> Bundle:
            lexicon, lessons, work = self._lexicon, self._lessons, self._work
            definitions, means = (
                features.encode_definitions(lexicon, lessons, work),
                features.encode_large(lessons, work),
            )
            head, table = senses.learn(self._objective, lexicon, definitions, means, lessons["meant"], work)
            with torch.no_grad():
                outputs = torch.cat(
                    [head(torch.from_numpy(block)).half() for block in np.array_split(means, 200)]
                )
            return Bundle(
                quantise("senses", table.numpy()) | head.arrays() | {"outputs": outputs.numpy()}, {}
            )

        return dict(bundle.cached(self._work / "large.safetensors", build).arrays)

    def _ship(self, name: str, arrays: Arrays) -> None:
        frozen = features.frozen(name, self._lessons, self._work).arrays
        spreads = {key: array for key, array in frozen.items() if key.endswith(".spread")}
        meta = {"encoder": MODELS[name].sha256, "senses": weights.shipped("senses").checksum}
        bundle.save(weights.FOLDER / f"{name}.safetensors", Bundle(arrays | spreads, meta))
