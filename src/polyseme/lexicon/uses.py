"""Labelled uses of words, which `polyseme learn` keeps in an added lexicon as text."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from polyseme.storage.columns import Arrays, Strings

AS_NAME, AS_NONE = "name", "none"
"""Labels for a word that is a name, and for one that has none of the lexicon's senses."""
_TEXTS = ("lang", "text", "lemma", "label")


class Use(NamedTuple):
    lang: str
    text: str
    """One sentence."""
    start: int
    end: int
    lemma: str
    label: str
    """A synset's id, `AS_NAME` or `AS_NONE`."""


class Uses(NamedTuple):
    rows: Sequence[Use] = ()
    cache: Path | None = None
    """For what is worked out from them. It goes when their lexicon does."""


def pack(uses: Sequence[Use]) -> Arrays:
    arrays = {"use_spans": np.array([(use.start, use.end) for use in uses], np.int32).reshape(-1, 2)}
    for field in _TEXTS:
        arrays |= Strings.pack(f"use_{field}", [getattr(use, field) for use in uses])
    return arrays


def unpack(arrays: Mapping[str, np.ndarray]) -> list[Use]:
    if "use_spans" not in arrays:  # Format 1.
        return []
    rows = zip(
        arrays["use_spans"].tolist(), *(Strings(arrays, f"use_{field}") for field in _TEXTS), strict=True
    )
    return [Use(lang, text, start, end, lemma, label) for (start, end), lang, text, lemma, label in rows]
