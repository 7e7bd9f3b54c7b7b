"""Uses by meaning and sense, with those that fit none clustered, and two corpora's counts compared."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from polyseme.concordance.search import Use
from polyseme.model.word_encoder import as_states, cosines

SAME_CLUSTER = 0.6
"""The cosine from which a use joins a cluster."""
MOST_CLUSTERS = 30
SAMPLES = 9999


class Group(NamedTuple):
    meaning: str | None
    synset: str | None
    title: str
    """The sense's definition, or why these uses have none."""
    cluster: int | None
    """From 1, for uses that fit no listed sense."""
    uses: list[Use]
    """The surest first."""

    def counts(self) -> tuple[int, int]:
        second = sum(use.place.corpus for use in self.uses)
        return len(self.uses) - second, second


def grouped(uses: Sequence[Use]) -> list[Group]:
    """The commonest meaning comes first, and in it the commonest sense."""
    senses: defaultdict[tuple[str | None, str | None, str], list[Use]] = defaultdict(list)
    for use in sorted((use for use in uses if use.fits), key=lambda use: -(use.word.score or 0)):
        sense = use.word.sense
        senses[
            (use.word.meaning, sense.id, sense.definition) if sense else (None, None, use.word.source)
        ].append(use)
    sizes = Counter(use.word.meaning for use in uses if use.fits)
    groups = [Group(*key, None, own) for key, own in senses.items()]
    groups.sort(
        key=lambda group: (not group.synset, -sizes[group.meaning], group.meaning or "", -len(group.uses))
    )
    clusters = sorted(clustered([use for use in uses if not use.fits]), key=len, reverse=True)
    return groups + [
        Group(None, None, "no listed sense fits", number, own) for number, own in enumerate(clusters, 1)
    ]


def clustered(uses: Sequence[Use]) -> list[list[Use]]:
    """In one pass: a use joins the cluster whose mean is most like it, or else starts another."""
    if any(use.state is None for use in uses):
        return [list(uses)]
    clusters: list[list[Use]] = []
    sums: list[np.ndarray] = []
    for use in uses:
        state = np.asarray(use.state)
        likeness = cosines(as_states(np.array(sums)), state) if sums else np.zeros(1)
        if likeness.max() < SAME_CLUSTER and len(sums) < MOST_CLUSTERS:
            clusters.append([use])
            sums.append(state.astype(np.float32))
        else:
            clusters[likeness.argmax()].append(use)
            sums[likeness.argmax()] += state
    return clusters


def difference(groups: Sequence[Group], seed: int = 0) -> float | None:
    """The chance of so large a chi-squared between two corpora's meanings, were the uses dealt out at random."""
    from scipy.stats import random_table

    by_meaning: defaultdict[str | None, np.ndarray] = defaultdict(lambda: np.zeros(2, np.int64))
    for group in groups:
        by_meaning[group.meaning or group.title] += group.counts()
    table = np.array(list(by_meaning.values())).reshape(-1, 2)
    if not table.sum(axis=0).all():
        return None
    if len(table) == 1:
        return 1.0
    dealt = random_table(table.sum(axis=1), table.sum(axis=0), seed=seed)
    expected = dealt.mean()
    statistics = ((np.concatenate([[table], dealt.rvs(SAMPLES)]) - expected) ** 2 / expected).sum(axis=(1, 2))
    return float(np.mean(statistics >= statistics[0] - 1e-9))
