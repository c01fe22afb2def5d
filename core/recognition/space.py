"""Two embeddings of a library's windows, learned without labels, in which an action is quick to learn."""

from dataclasses import dataclass

import numpy as np
from sklearn.cluster import kmeans_plusplus

from ..arrays import Floats, Ints
from ..features.whitening import SAMPLE, Whitening, principal_axes
from ..progress import Progress

_KERNEL_AXES, _LANDMARKS, _GAMMA = 96, 384, 0.7


@dataclass(frozen=True)
class Space:
    linear: Floats
    """Whitened, so that the mean of some windows is their linear discriminant against the library."""
    kernel: Floats
    """Nyström features of a Gaussian kernel, for actions that are done in several ways."""


def embed(windows: Floats, rows: Ints, progress: Progress) -> Space:
    """Embed `windows[rows]`."""
    whitening, sample = Whitening.fit(windows, rows)
    variances = whitening.variances
    # Half-way to whitening: fine movements count, but do not drown the large ones.
    near_variances = variances[:_KERNEL_AXES]
    near_scale = near_variances**-0.25 / np.sqrt(np.sqrt(near_variances).sum())
    near = sample[:, :_KERNEL_AXES] * near_scale
    landmarks, _ = kmeans_plusplus(near, min(_LANDMARKS, len(near)), random_state=0, n_local_trials=1)
    strengths, directions = principal_axes(_similarity(landmarks, landmarks), len(landmarks))
    mixing = directions / np.sqrt(strengths)

    space = Space(*(np.empty((len(rows), width), np.float32) for width in (len(variances), len(landmarks))))
    for piece, principal in whitening.pieces(windows, rows, progress):
        space.linear[piece] = whitening.whitened(principal)
        space.kernel[piece] = _similarity(principal[:, :_KERNEL_AXES] * near_scale, landmarks) @ mixing
    some = space.kernel[:: len(rows) // SAMPLE + 1]
    middle, size = some.mean(axis=0), np.sqrt(some.var(axis=0).mean()) + 1e-6
    np.subtract(space.kernel, middle, out=space.kernel)
    np.divide(space.kernel, size, out=space.kernel)
    return space


def _similarity(points: Floats, landmarks: Floats) -> Floats:
    squared = (points**2).sum(axis=1)[:, None] + (landmarks**2).sum(axis=1) - 2 * points @ landmarks.T
    return np.asarray(np.exp(-_GAMMA * np.maximum(squared, 0)))
