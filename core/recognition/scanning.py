"""Which windows of a long recording to score, and which of them to propose."""

import numpy as np

from ..arrays import Floats, Ints
from ..labels.intervals import Span

_LENGTH_RATIO = 1.3
_MOST_LENGTHS = 12
_STEPS_PER_WINDOW = 6
_MOST_OVERLAP = 0.25


def window_lengths(usual: Ints, count: int) -> list[int]:
    """From the shortest to the longest of the actions' `usual` lengths, within a recording of `count`."""
    shortest, longest = int(usual.min()), int(usual.max())
    steps = min(int(np.ceil(np.log(longest / shortest) / np.log(_LENGTH_RATIO))) + 1, _MOST_LENGTHS)
    return sorted({min(round(length), count) for length in np.geomspace(shortest, longest, steps).tolist()})


def window_starts(length: int, count: int) -> Ints:
    step = max(length // _STEPS_PER_WINDOW, 2)
    return np.append(np.arange(0, count - length, step), count - length)


def best_windows(
    spans: Ints, scores: Floats, usual: Ints, count: int, threshold: float
) -> list[tuple[Span, int, float]]:
    """Span, action and score, in order of time. The better of two windows keeps the samples they share."""
    lengths = np.diff(spans, axis=1)
    slack = _LENGTH_RATIO**2
    fitting = (slack * lengths >= usual[:, 0].clip(max=count)) & (lengths <= slack * usual[:, 1])
    actions = scores.argmax(axis=1)
    best = np.where(fitting, scores, 0)[np.arange(len(scores)), actions]
    free, found = np.ones(count, bool), []
    for window in np.argsort(-best, kind="stable")[: np.count_nonzero((best >= threshold) & (best > 0))]:
        first, last = spans[window]
        left = first + np.flatnonzero(free[first:last])
        if len(left) >= (1 - _MOST_OVERLAP) * (last - first) and left[-1] - left[0] < len(left):
            free[left] = False
            found.append(((int(left[0]), int(left[-1]) + 1), int(actions[window]), float(best[window])))
    return sorted(found)
