"""How much each source's word for a synset counts as evidence."""

from collections.abc import Mapping

import numpy as np

from polyseme.lexicon.store import Lexicon


def entry_quality(lexicon: Lexicon, entries: np.ndarray, by_source: Mapping[str, float]) -> np.ndarray:
    """The quality of each entry's best source. A source that `by_source` lacks has quality 1."""
    qualities = np.array([by_source.get(source.name, 1.0) for source in lexicon.sources])
    listed = lexicon.arrays["source_sets"][:, None] >> np.arange(len(qualities), dtype=np.uint64) & np.uint64(
        1
    )
    return (listed * qualities).max(axis=1)[lexicon.arrays["entry_sources"][entries]]


def joined_mask(lexicon: Lexicon, join: tuple[str, ...] | None) -> np.ndarray:
    """For each of the lexicon's languages, whether it is joined."""
    return np.ones(len(lexicon.languages), bool) if join is None else np.isin(lexicon.languages, join)
