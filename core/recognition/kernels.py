"""Kernel classifiers as plain arrays: a χ² SVM for histograms, and Gaussian ridge regression for the rest."""

from dataclasses import dataclass

import numba
import numpy as np
from scipy.linalg import cho_solve, solve_triangular

from ..arrays import Floats, Ints
from ..progress import Progress, no_progress

# The thesis gives no penalty. At 100 the synthetic histograms, which are far smoother than real ones, set the
# boundary in spite of their small weight, and synthesis does worse than none.
_SLACK_PENALTY = 10.0
_RIDGE = 0.1
_PIECE = 256


@dataclass(frozen=True, eq=False)
class Machine:
    """Scores an action from about 0, for what is unlike it, to about 1, for what is like its examples."""

    support: Floats
    """(n, dimensions): the examples that count."""
    weights: Floats
    """(n, actions)."""
    bias: Floats
    width: float
    histograms: bool

    def scores(self, rows: Floats) -> Floats:
        """(rows, actions)."""
        similarity = np.exp(-distances(rows, self.support, self.histograms) / self.width)
        return np.asarray(similarity @ self.weights + self.bias)


def distances(first: Floats, second: Floats, histograms: bool) -> Floats:
    """χ² between histograms, or else squared Euclidean."""
    first, second = np.ascontiguousarray(first, np.float32), np.ascontiguousarray(second, np.float32)
    if histograms:
        return _chi_squared(first, second)
    squares = np.vecdot(first, first)[:, None] + np.vecdot(second, second)
    return np.asarray((squares - 2 * first @ second.T).clip(0))


def mutual_distances(rows: Floats, histograms: bool, progress: Progress = no_progress) -> Floats:
    """`distances` among one set of rows, for half the work."""
    table = np.empty((len(rows), len(rows)), np.float32)
    for start in range(0, len(rows), _PIECE):
        progress(start**2, len(rows) ** 2)
        stop = start + _PIECE
        table[start:stop, :stop] = distances(rows[start:stop], rows[:stop], histograms)
        table[:start, start:stop] = table[start:stop, :start].T
    return table


def fit_svm(
    kernel: Floats, labels: Ints, count: int, importance: Floats, progress: Progress
) -> tuple[Floats, Floats]:
    """The weights and biases of one SVM for each action against the rest. `importance` scales the slack."""
    from sklearn import config_context  # A second to import, which prediction is spared.
    from sklearn.svm import SVC

    kernel = kernel.astype(np.float64)
    weights, bias = np.zeros((len(kernel), count)), np.zeros(count)
    for action in range(count):
        progress(action, count)
        wanted = labels == action
        if wanted.all() or not wanted.any():
            bias[action] = wanted.all()
            continue
        with config_context(assume_finite=True):
            svm = SVC(C=_SLACK_PENALTY, kernel="precomputed", tol=1e-2).fit(kernel, wanted, importance)
        # From margins at -1 and 1 to 0 and 1.
        weights[svm.support_, action], bias[action] = svm.dual_coef_[0] / 2, (svm.intercept_[0] + 1) / 2
    return weights, bias


def fit_ridge(
    kernel: Floats, labels: Ints, count: int, importance: Floats, progress: Progress
) -> tuple[Floats, Floats]:
    """With no bias, so that what is far from every example scores 0. `kernel` is overwritten."""
    kernel[np.diag_indices_from(kernel)] += _RIDGE / importance
    wanted = (labels[:, None] == np.arange(count)).astype(kernel.dtype)
    _factor(kernel, progress)
    return cho_solve((kernel.T, False), wanted, check_finite=False), np.zeros(count)


def _factor(kernel: Floats, progress: Progress) -> None:
    """Cholesky, into the lower triangle. In blocks, as SciPy's own keeps every other thread waiting."""
    for start in range(0, len(kernel), _PIECE):
        progress(start, len(kernel))
        block = slice(start, start + _PIECE)
        panel = kernel[start:, block] - kernel[start:, :start] @ kernel[block, :start].T
        corner = np.linalg.cholesky(panel[:_PIECE])
        kernel[start:, block] = solve_triangular(corner, panel.T, lower=True, check_finite=False).T


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _chi_squared(first: Floats, second: Floats) -> Floats:
    table = np.empty((len(first), len(second)), np.float32)
    for start in range(0, len(first), 32):
        for column in range(len(second)):
            other = second[column]
            for row in range(start, min(start + 32, len(first))):
                one, total = first[row], np.float32(0)
                for word in range(len(one)):
                    gap = one[word] - other[word]
                    total += gap * gap / (one[word] + other[word] + np.float32(1e-12))
                table[row, column] = total / 2
    return table
