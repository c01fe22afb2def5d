"""Two embeddings of a library's windows, learned without labels, in which an action is quick to learn."""

from dataclasses import dataclass

import numpy as np
from sklearn.cluster import kmeans_plusplus

from ..arrays import Floats, Ints
from ..progress import Progress

_SAMPLE = 16_000
_CHUNK = 8_000
_LINEAR_AXES, _RIDGE, _LEVELLING = 192, 3.0, 0.7
_KERNEL_AXES, _LANDMARKS, _GAMMA = 96, 384, 0.7


@dataclass(frozen=True)
class Space:
    linear: Floats
    """Whitened, so that the mean of some windows is their linear discriminant against the library."""
    kernel: Floats
    """Nyström features of a Gaussian kernel, for actions that are done in several ways."""


def embed(windows: Floats, rows: Ints, progress: Progress) -> Space:
    """Embed `windows[rows]`, a piece at a time, since they may be mapped from a large file."""
    chosen = np.sort(np.random.default_rng(0).permutation(rows)[:_SAMPLE])
    raw = windows[chosen].astype(np.float32)
    centre, spread = np.median(raw[::4], axis=0), raw.std(axis=0) + 1e-3

    def squashed(values: Floats) -> Floats:
        return np.asarray(np.clip(np.arcsinh((values.astype(np.float32) - centre) / spread), -5, 5))

    sample = squashed(raw)
    mean, deviation = sample.mean(axis=0), sample.std(axis=0) + 1e-3
    sample = (sample - mean) / deviation
    variances, axes = _principal(sample.T @ sample / len(sample), _LINEAR_AXES)
    # Half-way to whitening: fine movements count, but do not drown the large ones.
    near_variances = variances[:_KERNEL_AXES]
    near_scale = near_variances**-0.25 / np.sqrt(np.sqrt(near_variances).sum())
    near = sample @ axes[:, :_KERNEL_AXES] * near_scale
    landmarks, _ = kmeans_plusplus(near, min(_LANDMARKS, len(near)), random_state=0, n_local_trials=1)
    strengths, directions = _principal(_similarity(landmarks, landmarks), len(landmarks))
    mixing = directions / np.sqrt(strengths)

    space = Space(*(np.empty((len(rows), width), np.float32) for width in (len(variances), len(landmarks))))
    for start in range(0, len(rows), _CHUNK):
        progress(start, len(rows))
        piece = slice(start, start + _CHUNK)
        principal = (squashed(windows[rows[piece]]) - mean) / deviation @ axes
        white = principal / np.sqrt(variances + _RIDGE)
        # Otherwise a violent movement would score high for every action.
        space.linear[piece] = white / (np.linalg.norm(white, axis=1, keepdims=True) + 1e-6) ** _LEVELLING
        space.kernel[piece] = _similarity(principal[:, :_KERNEL_AXES] * near_scale, landmarks) @ mixing
    some = space.kernel[:: len(rows) // _SAMPLE + 1]
    middle, size = some.mean(axis=0), np.sqrt(some.var(axis=0).mean()) + 1e-6
    np.subtract(space.kernel, middle, out=space.kernel)
    np.divide(space.kernel, size, out=space.kernel)
    return space


def _principal(matrix: Floats, count: int) -> tuple[Floats, Floats]:
    """The largest eigenvalues, kept positive, and their vectors."""
    values, vectors = np.linalg.eigh(matrix.astype(float))
    return np.maximum(values[::-1][:count], 1e-4).astype(np.float32), vectors[:, ::-1][:, :count].astype(
        np.float32
    )


def _similarity(points: Floats, landmarks: Floats) -> Floats:
    squared = (points**2).sum(axis=1)[:, None] + (landmarks**2).sum(axis=1) - 2 * points @ landmarks.T
    return np.asarray(np.exp(-_GAMMA * np.maximum(squared, 0)))
