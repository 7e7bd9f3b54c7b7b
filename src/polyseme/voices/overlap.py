"""The local measure of Tchechmedjiev, Goulian and Schwab (3.1): how many words two extended glosses share."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from polyseme.lexicon.glosses import Glosses
from polyseme.storage.columns import gather, rows_of, starts_of
from polyseme.storage.kernels import kernel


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
    parts = [glosses.extended(lang, synsets) for lang in languages]
    counts = hstack(parts, format="csr") if len(parts) > 1 else parts[0]
    rarity = np.concatenate([glosses[lang].rarity for lang in languages])
    return bags_of(counts if cap is None else capped(counts, rarity, cap), rarity)


def capped(counts: csr_array, rarity: np.ndarray, cap: int) -> csr_array:
    """Each gloss cut to `cap` words. It keeps those that it repeats most, and among equals the rarest."""
    rows = rows_of(counts.indptr)
    order = np.lexsort((counts.indices, -rarity[counts.indices], -counts.data, rows))
    lengths = starts_of(counts.data[order])
    before = lengths[:-1] - lengths[counts.indptr[rows]]
    kept = np.empty_like(counts.data)
    kept[order] = np.clip(cap - before, 0, counts.data[order])
    return csr_array((kept, counts.indices, counts.indptr), counts.shape)


def bags_of(counts: csr_array, rarity: np.ndarray) -> Bags:
    return Bags(*_number_items(counts.indptr, counts.indices, counts.data, rarity))


@kernel
def _number_items(
    row_starts: np.ndarray, words: np.ndarray, counts: np.ndarray, rarity: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Only the words that these glosses have get items, as many as any one gloss repeats them."""
    most, first = np.zeros(len(rarity), np.int32), np.empty(len(rarity), np.int32)
    for place, word in enumerate(words):
        most[word] = max(most[word], counts[place])
    item_rarity, total = np.empty(most.sum(), rarity.dtype), 0
    for word, repeats in enumerate(most):
        first[word] = total
        for _ in range(repeats):
            item_rarity[total] = rarity[word]
            total += 1
    starts, items, size = np.zeros(len(row_starts), np.uint32), np.empty(counts.sum(), np.uint32), 0
    for row in range(len(row_starts) - 1):
        for place in range(row_starts[row], row_starts[row + 1]):
            for repeat in range(counts[place]):
                items[size] = first[words[place]] + repeat
                size += 1
        starts[row + 1] = size
    return starts, items, item_rarity


def overlaps(bags: Bags, rows: np.ndarray, rarity: float) -> np.ndarray:
    """The overlap of each two of these bags. A shared word counts its rarity to that power, so 1 at 0."""
    starts, places = gather(bags.starts, rows)
    holders = np.sort(bags.items[places].astype(np.int64) * len(rows) + rows_of(starts))
    items, holders = np.divmod(holders, len(rows))
    item_starts = np.flatnonzero(np.diff(items, prepend=-1, append=-1))
    weights = bags.rarity[items[item_starts[:-1]]] ** np.float32(rarity)
    return _count_pairs(item_starts, holders.astype(np.uint32), weights, len(rows))


@kernel
def _count_pairs(item_starts: np.ndarray, holders: np.ndarray, weights: np.ndarray, size: int) -> np.ndarray:
    table = np.zeros((size, size), np.float32)
    for item, weight in enumerate(weights):
        sharing = holders[item_starts[item] : item_starts[item + 1]]
        for one in sharing:
            row = table[one]
            for other in sharing:
                row[other] += weight
    return table
