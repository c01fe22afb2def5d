"""Scoring every window of a library for some actions, from a few examples of each."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression

from ..arrays import Floats, Ints, standardised
from ..progress import Progress
from ..threads import one_library_thread
from .space import Space

# Training sets are capped, so that an answer takes as long to learn from on the last day as on the first.
_POSITIVES, _NEGATIVES, _HARD_NEGATIVES, _REJECTED, _UNKNOWN = 400, 600, 300, 300, 600
_HARD_WEIGHT, _REJECTED_WEIGHT = 2.0, 10.0
_LOOSENESS = 0.7


@dataclass(frozen=True)
class Examples:
    """Indexes of windows."""

    positive: Ints
    shares: Floats
    """Of each positive. They sum to one, and every take has the same total, however long its labels."""
    negative: Ints
    """The rest of the takes that are done."""
    rejected: Ints
    unknown: Ints


def score_windows(space: Space, actions: Sequence[Examples], progress: Progress) -> Floats:
    """(actions, windows), each row with mean 0 and deviation 1 over the library.

    It sums a linear discriminant, which generalises from two takes, and a kernel classifier, which learns
    the exceptions. Each pass over the library serves all the actions at once.
    """
    means = np.array([each.shares.astype(np.float32) @ space.linear[each.positive] for each in actions])
    linear = standardised(means @ space.linear.T)
    weights = []
    for done, (examples, scores) in enumerate(zip(actions, linear, strict=True)):
        progress(done, len(actions))
        weights.append(_classifier(space.kernel, examples, scores))
    return standardised(linear + standardised(np.array(weights, np.float32) @ space.kernel.T))


def _classifier(kernel: Floats, examples: Examples, linear: Floats) -> Floats:
    random = np.random.default_rng(0)

    def some(count: int, limit: int) -> Ints:
        return random.choice(count, min(count, limit), replace=False)

    kept = some(len(examples.positive), _POSITIVES)
    by_likeness = examples.negative[np.argsort(-linear[examples.negative])]
    hard, easy = np.split(by_likeness, [_HARD_NEGATIVES])
    # Most windows hold no given action, so unknown ones stand in for negatives while those are few.
    groups = [
        (hard, _HARD_WEIGHT),
        (easy[some(len(easy), _NEGATIVES)], 1.0),
        (examples.rejected[some(len(examples.rejected), _REJECTED)], _REJECTED_WEIGHT),
        (examples.unknown[some(len(examples.unknown), _UNKNOWN)], 1.0),
    ]
    against = np.concatenate([np.full(len(rows), weight) for rows, weight in groups])
    if not len(against):
        return np.zeros(kernel.shape[1])
    rows = np.concatenate([examples.positive[kept], *(rows for rows, _ in groups)])
    weights = np.concatenate([examples.shares[kept] / examples.shares[kept].sum(), against / against.sum()])
    with one_library_thread():
        model = LogisticRegression(C=_LOOSENESS, tol=1e-3).fit(
            kernel[rows], np.arange(len(rows)) < len(kept), weights
        )
    return np.asarray(model.coef_[0])
