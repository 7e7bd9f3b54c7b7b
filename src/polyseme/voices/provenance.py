"""How far to trust a candidate, by where it comes from. The fusion learns a penalty for each kind of guess."""

import numpy as np

from polyseme.lexicon.store import Lexicon
from polyseme.text.batch import Batch, Features
from polyseme.text.candidates import Guess

AUTOMATIC = ("fra", "slv")
"""WOLF and sloWNet were built by machine, and list many wrong senses."""
THINNEST = 15_000
TYPICAL = 45_000
"""Synsets in a language. The fewer it has, the likelier it is that a word's right sense is missing."""


class Provenance:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._coverage = lexicon.coverage()
        self._checked = np.uint64(
            sum(1 << at for at, s in enumerate(lexicon.sources) if s.name not in AUTOMATIC)
        )

    def __call__(self, batch: Batch) -> Features:
        if batch.lang == "en":
            return {}
        thinness = np.log(TYPICAL / max(self._coverage[batch.lang][0], THINNEST))
        sources = self._lexicon.source_masks(batch.entry)
        return {f"guess.{kind.name.lower()}": batch.guess == kind for kind in Guess if kind} | {
            "guess.support": np.log1p(batch.support),
            "guess.thinness": (batch.guess > 0) * thinness,
            "guess.listed": (batch.guess > 0) * np.log1p(batch.total(batch.guess == 0))[batch.word],
            "word.automatic": (batch.entry >= 0) & (sources & self._checked == 0),
        }
