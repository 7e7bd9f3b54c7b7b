"""The local measure of Tchechmedjiev, Goulian and Schwab (3.1): how many words two extended glosses share."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba import njit
from scipy.sparse import csr_array, hstack

from polyseme.lexicon.columns import gather, rows_of, starts_of
from polyseme.lexicon.glosses import Glosses


class Bags(NamedTuple):
    """A gloss's second `river` is another item than its first, so two bags overlap as sets do."""

    starts: np.ndarray
    items: np.ndarray
    rarity: np.ndarray
    """Of each item's word."""


def joined_glosses(
    glosses: Glosses, languages: Sequence[str], synsets: np.ndarray, cap: int | None = None
) -> Bags:
    """Early fusion (5.1). A word matches only in its own language: French `pain` is not English `pain`."""
    counts = hstack([glosses.extended(lang, synsets) for lang in languages], format="csr")
    rarity = np.concatenate([glosses[lang].rarity for lang in languages])
    return bags_of(counts if cap is None else capped(counts, rarity, cap), rarity)


def capped(counts: csr_array, rarity: np.ndarray, cap: int) -> csr_array:
    """Each gloss cut to `cap` words. It keeps those that it repeats most, and among equals the rarest."""
    rows = rows_of(counts.indptr)
    order = np.lexsort((-rarity[counts.indices], -counts.data, rows))
    lengths = starts_of(counts.data[order])
    before = lengths[:-1] - lengths[counts.indptr[rows]]
    kept = np.empty_like(counts.data)
    kept[order] = np.clip(cap - before, 0, counts.data[order])
    return csr_array((kept, counts.indices, counts.indptr), counts.shape)


def bags_of(counts: csr_array, rarity: np.ndarray) -> Bags:
    most = np.zeros(len(rarity), counts.data.dtype)
    np.maximum.at(most, counts.indices, counts.data)
    ends = starts_of(counts.data)
    items = np.repeat(starts_of(most)[counts.indices] - ends[:-1], counts.data) + np.arange(ends[-1])
    return Bags(ends[counts.indptr], items.astype(np.int32), np.repeat(rarity, most))


def overlaps(bags: Bags, rows: np.ndarray, rarity: float) -> np.ndarray:
    """The overlap of each two of these bags. A shared word counts its rarity to that power, so 1 at 0."""
    starts, places = gather(bags.starts, rows)
    holders = np.sort(bags.items[places].astype(np.int64) * len(rows) + rows_of(starts))
    items, holders = np.divmod(holders, len(rows))
    item_starts = np.flatnonzero(np.diff(items, prepend=-1, append=-1))
    weights = bags.rarity[items[item_starts[:-1]]] ** np.float32(rarity)
    return _count_pairs(item_starts, holders.astype(np.uint32), weights, len(rows))


@njit(cache=True, nogil=True)
def _count_pairs(item_starts: np.ndarray, holders: np.ndarray, weights: np.ndarray, size: int) -> np.ndarray:
    table = np.zeros((size, size), np.float32)
    for item, weight in enumerate(weights):
        sharing = holders[item_starts[item] : item_starts[item + 1]]
        for one in sharing:
            row = table[one]
            for other in sharing:
                row[other] += weight
    return table
