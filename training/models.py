"""Trains the sense vectors, the teacher's head and the student."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import torch

from polyseme.model.conversion import SMOOTHING, dequantise, quantise
from polyseme.model.folder import wordnet_digest
from polyseme.storage.bundle import Bundle
from polyseme.storage.columns import Arrays
from training import senses, tuning
from training.cache import Cache, code_digest
from training.dataset import build_dataset
from training.encoding import Frozen
from training.objective import Objective
from training.recipe import Recipe
from training.semcor import SemCor

_CODE = ("dataset", "encoding", "layers", "loop", "models", "objective", "senses", "tuning")


class Networks:
    """Hours go into these, so their caches go by the dataset's content, and outlive changes to other code."""

    def __init__(
        self, recipe: Recipe, semcor: SemCor, gold: Path | None, cache: Cache, inputs: Sequence[object]
    ) -> None:
        """`inputs` are all that decides the dataset."""
        self._recipe, self._lexicon, self._cache = recipe, semcor.lexicon, cache
        dataset = cache.bundle("dataset", inputs, lambda: build_dataset(semcor, gold, recipe.europarl))
        self._teacher, self._student = (
            Frozen(network.pretrained(), dataset.arrays, cache)
            for network in (recipe.teacher, recipe.student)
        )
        self._objective = Objective(dataset.arrays, self._lexicon)
        self._inputs = (dataset.checksum, self._lexicon.fingerprint, code_digest(*_CODE))

    def senses(self) -> Bundle:
        table = {name: self._taught.arrays[name] for name in ("senses", "senses.scale")}
        return Bundle(table, {"wordnet": wordnet_digest(self._lexicon)})

    def teacher(self, senses_checksum: str) -> Bundle:
        head = {name: array for name, array in self._taught.arrays.items() if name.startswith("head.")}
        return _weights(self._teacher, head, senses_checksum)

    def student(self, senses_checksum: str) -> Bundle:
        """It learns from the labels, and from the teacher's outputs on every word."""
        taught, network = self._taught, self._recipe.student
        inputs = (*self._inputs, taught.checksum, self._student.int8.checksum, network)

        def build() -> Bundle:
            table = torch.from_numpy(dequantise(taught.arrays, "senses")).bfloat16()
            outputs, checkpoint = torch.tensor(taught.arrays["outputs"]), self._cache.path("student", *inputs)
            return Bundle(
                tuning.tune(self._student, network, self._objective, table, outputs, checkpoint), {}
            )

        return _weights(
            self._student, dict(self._cache.bundle("student", inputs, build).arrays), senses_checksum
        )

    @cached_property
    def _taught(self) -> Bundle:
        """The teacher's head and the sense vectors, which are learned together, and its output for each word."""
        definitions, network = (
            self._student.definitions(self._lexicon, self._recipe.one_text_in),
            self._recipe.teacher,
        )
        inputs = (*self._inputs, definitions.checksum, self._teacher.int8.checksum, network)

        def build() -> Bundle:
            means, checkpoint = self._teacher.word_states(), self._cache.path("teacher", *inputs)
            head, table = senses.learn(
                self._objective, self._lexicon, network, definitions.arrays["definitions"], means, checkpoint
            )
            with torch.no_grad():
                outputs = torch.cat(
                    [head(torch.from_numpy(block)).half() for block in np.array_split(means, 200)]
                )
            return Bundle(
                quantise("senses", table.numpy()) | head.arrays() | {"outputs": outputs.numpy()}, {}
            )

        return self._cache.bundle("teacher", inputs, build)


def _weights(frozen: Frozen, learned: Arrays, senses_checksum: str) -> Bundle:
    scales = {name: array for name, array in frozen.int8.arrays.items() if name.endswith(f".{SMOOTHING}")}
    return Bundle(learned | scales, {"encoder": frozen.pretrained.sha256, "senses": senses_checksum})
