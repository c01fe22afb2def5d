"""The mAP and how far it depends on the luck of the queries."""

from collections.abc import Iterable, Sequence

import numpy as np

from ..arrays import Floats
from .v3dr import means_by_action, values_by_action

Precisions = Sequence[tuple[str, float]]
"""Each query's action and average precision."""

_RESAMPLES = 4000


def mean_average_precision(precisions: Iterable[tuple[str, float]]) -> float:
    return float(np.mean(list(means_by_action(precisions).values())))


def bootstrap_interval(
    precisions: Precisions, baseline: Precisions | None = None
) -> tuple[float, float] | None:
    """95% for the mAP or, given a `baseline` on the same queries, for the ratio to its mAP.

    Queries are drawn within each action. One query shows nothing of its action's spread, which gives None.
    """
    if min(map(len, values_by_action(precisions).values())) < 2:
        return None
    low, high = np.quantile(
        _resampled(precisions) / (_resampled(baseline) if baseline else 1), [0.025, 0.975]
    )
    return float(low), float(high)


def _resampled(precisions: Precisions) -> Floats:
    """The seed is fixed, so two runs on one list draw the same queries, and are paired."""
    rng = np.random.default_rng(0)
    by_action = values_by_action(precisions).values()
    means = [rng.choice(values, (_RESAMPLES, len(values))).mean(axis=1) for values in by_action]
    return np.asarray(np.mean(means, axis=0))
