"""Least squares over points that move in time, where a term reaches across three samples at most.

The normal equations are then banded, and are solved exactly in a time that grows as the samples do.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numba
import numpy as np
from scipy.linalg import solveh_banded

from ...arrays import Floats

_WINDOW, _MARGIN = 960, 72
# Holds what no term does, such as the camera's shake while nobody is seen.
_DAMPING = 1e-3


@dataclass(frozen=True, eq=False)
class Term:
    """On each sample t and for each row, the cost eᵀ W e of the miss e = Σ mix · points[t + lag] - target."""

    mix: Floats
    """(rows, lags, points)."""
    information: Floats
    """W: anything that broadcasts to (samples - lags + 1, rows, 3, 3)."""
    target: Floats | float = 0.0
    """Likewise to (samples - lags + 1, rows, 3)."""


def minimise(terms: Sequence[Term], start: Floats) -> Floats:
    """The (samples, points, 3) of least cost. Overlapping windows bound the memory of a long run."""
    count, width = len(start), start[0].size
    solved = np.empty_like(start)
    for first in range(0, count, _WINDOW):
        low, high = max(first - _MARGIN, 0), min(first + _WINDOW + _MARGIN, count)
        band = np.zeros(((high - low) * width, 2 * width + 3))
        band[:, 0] = _DAMPING
        pull = _DAMPING * start[low:high].ravel()
        for term in terms:
            rows, lags, _ = term.mix.shape
            if lags <= high - low:
                shape, part = (count - lags + 1, rows, 3), slice(low, high - lags + 1)
                information = np.array(np.broadcast_to(term.information, (*shape, 3))[part], float, order="C")
                target = np.array(np.broadcast_to(term.target, shape)[part], float, order="C")
                _accumulate(band, pull, term.mix.reshape(rows, -1).copy(), information, target, width)
        points = solveh_banded(band.T, pull, overwrite_ab=True, lower=True, check_finite=False)
        solved[first : first + _WINDOW] = points.reshape(high - low, -1, 3)[first - low :][:_WINDOW]
    return solved


@numba.njit(cache=True, nogil=True)
def _accumulate(
    band: Floats, pull: Floats, mix: Floats, information: Floats, target: Floats, width: int
) -> None:
    """`band[i, k]` is the matrix's entry k below the diagonal in column i."""
    for row in range(len(mix)):
        used = np.flatnonzero(mix[row])
        for sample in range(len(target)):
            for a in range(3):
                for b in range(3):
                    weight = information[sample, row, a, b]
                    if weight == 0:
                        continue
                    for one in used:
                        column, share = sample * width + 3 * one + a, weight * mix[row, one]
                        pull[column] += share * target[sample, row, b]
                        for other in used:
                            below = 3 * (other - one) + b - a
                            if below >= 0:
                                band[column, below] += share * mix[row, other]


def along(directions: Floats) -> Floats:
    """(..., 3, 3) information that holds a point only along each unit direction."""
    return directions[..., :, None] * directions[..., None, :]


def across(directions: Floats) -> Floats:
    return np.eye(3) - along(directions)


def weighted(weights: Floats | float, shape: Floats | None = None) -> Floats:
    """(..., 3, 3): weights times `shape`, or times the identity."""
    return np.asarray(np.asarray(weights)[..., None, None] * (np.eye(3) if shape is None else shape))


def forgiven(misses: Floats) -> Floats:
    """Cauchy's factor on the weight of misses that are given in units of what is still plausible."""
    return 1 / (1 + misses**2)
