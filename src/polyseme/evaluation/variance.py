"""Whether groups of runs differ, by the protocol of Tchechmedjiev, Goulian and Schwab (6). Runs are the unit."""

import math
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np
from scipy import stats

from polyseme.errors import InputError

Groups = Mapping[str, Sequence[float]]
"""Each group's scores, one for each run."""


def normality(scores: Sequence[float]) -> float | None:
    """The correlation between the scores' quantiles and a normal distribution's. None if they are all equal."""
    return float(stats.probplot(scores)[1][2]) if np.ptp(scores) else None


def analyse(groups: Groups) -> dict[str, Any]:
    """Each group's figures, the one-way ANOVA, Levene's test and Tukey's HSD, as plain data."""
    for name, scores in groups.items():
        if len(scores) < 2:
            raise InputError(f"A group needs at least 2 runs, but {name} has {len(scores)}.")
    names, samples = list(groups), list(groups.values())
    if not any(np.ptp(scores) for scores in samples):
        raise InputError(
            "Within each group all runs score the same, so there is no variance to analyse. "
            "Give the runs different seeds, or compare two outputs."
        )
    tukey = stats.tukey_hsd(*samples)
    low, high = tukey.confidence_interval()
    with np.errstate(divide="ignore", invalid="ignore"):
        anova, levene = stats.f_oneway(*samples), stats.levene(*samples)
    return {
        "groups": {
            name: {
                "runs": len(scores),
                "mean": float(np.mean(scores)),
                "deviation": float(np.std(scores, ddof=1)),
                "normality": normality(scores),
            }
            for name, scores in groups.items()
        },
        "anova": _test(anova),
        "levene": _test(levene),
        "tukey": [
            {
                "first": names[first],
                "second": names[second],
                "difference": float(tukey.statistic[second, first]),
                "interval": (float(low[second, first]), float(high[second, first])),
                "p_value": float(tukey.pvalue[second, first]),
            }
            for first, second in combinations(range(len(names)), 2)
        ],
    }


def _test(result: Any) -> dict[str, float | None]:
    """Levene's test is undefined for groups of two runs, and JSON has no NaN."""
    defined = math.isfinite(result.statistic)
    return {
        "statistic": float(result.statistic) if defined else None,
        "p_value": float(result.pvalue) if defined else None,
    }
