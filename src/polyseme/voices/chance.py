"""Seeded noise that depends on a candidate and its place in its document, and on nothing else in the batch."""

import numpy as np
import xxhash

from polyseme.text.batch import Batch


def scramble(values: np.ndarray) -> np.ndarray:
    """SplitMix64's finaliser."""
    values = (values ^ values >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ values >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return values ^ values >> np.uint64(31)


def document_seeds(batch: Batch, seed: int) -> np.ndarray:
    texts = (analysis.passage.text.encode("utf-8", "surrogatepass") for analysis in batch.analyses)
    return np.array([xxhash.xxh3_64_intdigest(text, seed) for text in texts], np.uint64)


def chance(batch: Batch, seed: int) -> np.ndarray:
    """Uniform between 0 and 1."""
    starts = np.array([slot.mention.start for slot in batch.slots], np.uint64)
    words = scramble(document_seeds(batch, seed)[batch.document] + starts)
    return (scramble(words[batch.word] + batch.synset.astype(np.uint64)) >> np.uint64(11)) / 2.0**53
