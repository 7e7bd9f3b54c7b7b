"""Sentence embeddings of definitions, kept in a file, since most are needed for every language."""

import sqlite3
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from polyseme.storage.progress import progress

ENCODER = "sentence-transformers/all-mpnet-base-v2"
REVISION = "e8c3b32edf5434bc2275fc9bab85f82640a19130"
BATCH = 64


class Embeddings:
    def __init__(self, path: Path) -> None:
        self._kept = sqlite3.connect(path, timeout=60)
        self._kept.execute("create table if not exists embeddings (text primary key, vector)")

    def of(self, texts: Iterable[str]) -> dict[str, np.ndarray]:
        """Unit vectors."""
        query = "select vector from embeddings where text = ?"
        found = {text: self._kept.execute(query, (text,)).fetchone() for text in set(texts)}
        missing = sorted((text for text, row in found.items() if not row), key=lambda text: (len(text), text))
        with progress("Embedding definitions", len(missing) or 1) as advance:
            for start in range(0, len(missing), BATCH):
                batch = missing[start : start + BATCH]
                rows = [
                    (text, vector.tobytes()) for text, vector in zip(batch, self._embed(batch), strict=True)
                ]
                with self._kept:
                    self._kept.executemany("insert or ignore into embeddings values (?, ?)", rows)
                found |= {text: (vector,) for text, vector in rows}
                advance(len(batch))
        return {text: np.frombuffer(row[0], np.float16).astype(np.float32) for text, row in found.items()}

    def _embed(self, texts: list[str]) -> np.ndarray:
        import torch

        tokenizer, model = self._encoder
        inputs = tokenizer(texts, padding=True, truncation=True, max_length=32, return_tensors="pt")
        with torch.inference_mode():
            sums = (model(**inputs).last_hidden_state.float() * inputs["attention_mask"][..., None]).sum(
                dim=1
            )
        return torch.nn.functional.normalize(sums).half().numpy()

    @cached_property
    def _encoder(self) -> tuple[Any, Any]:
        from transformers import AutoModel, AutoTokenizer

        model = AutoModel.from_pretrained(ENCODER, revision=REVISION, dtype="bfloat16")
        return AutoTokenizer.from_pretrained(ENCODER, revision=REVISION), model
