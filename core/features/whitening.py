"""A space for a library's windows in which no common kind of movement drowns the rare ones."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..progress import Progress

SAMPLE = 16_000
"""How many windows are enough to describe a library."""

_CHUNK = 8_000
_AXES, _RIDGE, _LEVELLING = 192, 3.0, 0.7


@dataclass(frozen=True, eq=False)
class Whitening:
    centre: Floats
    spread: Floats
    mean: Floats
    deviation: Floats
    axes: Floats
    variances: Floats

    @classmethod
    def fit(cls, windows: Floats, rows: Ints) -> tuple["Whitening", Floats]:
        """From a sample of `windows[rows]`, which is also returned, along the principal axes."""
        chosen = np.sort(np.random.default_rng(0).permutation(rows)[:SAMPLE])
        raw = windows[chosen].astype(np.float32)
        centre, spread = np.median(raw[::4], axis=0), raw.std(axis=0) + 1e-3
        sample = _squashed(raw, centre, spread)
        mean, deviation = sample.mean(axis=0), sample.std(axis=0) + 1e-3
        sample = (sample - mean) / deviation
        variances, axes = principal_axes(sample.T @ sample / len(sample), _AXES)
        return cls(centre, spread, mean, deviation, axes, variances), sample @ axes

    def pieces(self, windows: Floats, rows: Ints, progress: Progress) -> Iterator[tuple[slice, Floats]]:
        """`windows[rows]` along the principal axes, in pieces, since they may be mapped from a large file."""
        for start in range(0, len(rows), _CHUNK):
            progress(start, len(rows))
            piece = slice(start, start + _CHUNK)
            squashed = _squashed(windows[rows[piece]], self.centre, self.spread)
            yield piece, (squashed - self.mean) / self.deviation @ self.axes

    def whitened(self, principal: Floats) -> Floats:
        """Here the mean of some windows is their linear discriminant against the library."""
        white = principal / np.sqrt(self.variances + _RIDGE)
        # Otherwise a violent movement would score high for every action.
        return np.asarray(white / (np.linalg.norm(white, axis=1, keepdims=True) + 1e-6) ** _LEVELLING)


def principal_axes(matrix: Floats, count: int) -> tuple[Floats, Floats]:
    """The largest eigenvalues, kept positive, and their vectors."""
    values, vectors = np.linalg.eigh(matrix.astype(float))
    largest = np.maximum(values[::-1][:count], 1e-4)
    return largest.astype(np.float32), vectors[:, ::-1][:, :count].astype(np.float32)


def _squashed(values: Floats, centre: Floats, spread: Floats) -> Floats:
    return np.asarray(np.clip(np.arcsinh((values.astype(np.float32) - centre) / spread), -5, 5))
