"""A vector for any stretch of any take, from the 3D motion itself, whichever feature the index holds."""

import threading
from bisect import bisect_left
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar, cast
from weakref import WeakKeyDictionary, ref

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats, Ints, standardised, unit
from ..features.whitening import Whitening
from ..progress import Progress, no_progress
from .library import Library
from .windows import centres, described_takes

_PROGRESS_SECONDS = 0.05
_SMOOTHED, _NEIGHBOURS, _SMOOTHING = 256, 5, 0.35

_OfSpace = TypeVar("_OfSpace", bound=Callable[..., Any])
_spaces: WeakKeyDictionary[Library, "StretchSpace"] = WeakKeyDictionary()
_building = threading.Lock()


class Stretch(NamedTuple):
    """The frames are the take's own, half-open."""

    file: str
    start: int
    stop: int


class StretchSpace:
    """The whitened windows of a library. A stretch and its mirror image have the same vector."""

    def __init__(self, library: Library, progress: Progress) -> None:
        stored = described_takes(library, library.takes, progress)
        spans = {take.motion: stored.spans[take.motion] for take in library.takes}
        rows = np.concatenate([np.arange(*span) for span in spans.values()])
        whitening, _ = Whitening.fit(stored.rows, rows)
        self.dimensions = len(whitening.variances)
        self._windows = np.empty((len(rows), self.dimensions), np.float32)
        for piece, principal in whitening.pieces(stored.rows, rows, progress):
            self._windows[piece] = whitening.whitened(principal)
        self._counts = np.array([stop - start for start, stop in spans.values()])
        self._firsts = np.cumsum(self._counts) - self._counts
        numbers = {motion: number for number, motion in enumerate(spans)}
        self._motion_of_take = np.array([numbers[take.motion] for take in library.takes])
        # One `reduceat` would keep every other thread out of Python until it ended.
        sums = [windows.sum(axis=0) for windows in np.split(self._windows, self._firsts[1:])]
        self._wholes = unit(np.array(sums))[self._motion_of_take]
        self._places: dict[str, tuple[int, list[int]]] = {}
        for take in library.takes:
            frames = take.sample_frames()
            first = int(self._firsts[numbers[take.motion]])
            self._places[take.file] = first, frames[centres(len(frames))].tolist()

    def vectors(self, stretches: Iterable[Stretch]) -> Floats:
        """(stretches, dimensions) of unit length, without repeats or takes that the library lacks."""
        spans = dict.fromkeys(self._span(stretch) for stretch in stretches if stretch.file in self._places)
        windows = [window for span in spans for window in span]
        members = np.ones(len(windows), np.float32), windows, np.cumsum([0, *map(len, spans)])
        return unit(csr_array(members, shape=(len(spans), len(self._windows))) @ self._windows)

    def likeness(self, direction: Floats, metric: Floats) -> Floats:
        """For each take of the library, how far its best window lies along a direction, standardised.

        `metric` is a linear map of the vectors, and `direction` is given after it.
        """
        along = self._windows @ (metric @ direction).astype(np.float32)
        peaks = np.maximum.reduceat(along, self._firsts)
        at_peak = np.flatnonzero(along == np.repeat(peaks, self._counts))
        best = self._windows[at_peak[np.searchsorted(at_peak, self._firsts)]]
        # Only a window's direction should change with the metric, not its length.
        stretched = np.linalg.norm(unit(best) @ metric, axis=1).clip(1e-6)
        return standardised((peaks / stretched)[self._motion_of_take])

    def smoothed(self, takes: Ints, recordings: Ints, merits: Floats) -> Floats:
        """The best merits, drawn towards those of the most similar other recordings.

        `takes` are places in the library, and copies have the same number in `recordings`.
        """
        best, wholes = np.argsort(-merits, kind="stable")[:_SMOOTHED], self._wholes[takes]
        alike = (wholes[best] @ wholes.T).clip(0) * (recordings[best, None] != recordings)
        count = min(_NEIGHBOURS, len(takes))
        neighbours = np.argpartition(-alike, count - 1, axis=1)[:, :count]
        weights = np.take_along_axis(alike, neighbours, axis=1) ** 2
        pulls = (weights * (merits[neighbours] - merits[best, None])).sum(axis=1) / (weights.sum(axis=1) + 1)
        smoothed = merits.copy()
        smoothed[best] += _SMOOTHING * pulls
        return smoothed

    def _span(self, stretch: Stretch) -> range:
        """The windows centred within a stretch, or the nearest one."""
        first, frames = self._places[stretch.file]
        start, stop = bisect_left(frames, stretch.start), bisect_left(frames, stretch.stop)
        if start >= stop:
            middle = (stretch.start + stretch.stop) / 2
            beside = max(start - 1, 0), min(start, len(frames) - 1)
            start = min(beside, key=lambda window: abs(frames[window] - middle))
            stop = start + 1
        return range(first + start, first + stop)


def stretch_space(library: Library, progress: Progress = no_progress) -> StretchSpace:
    """Made once for an open library, which takes seconds: call it ahead of the first mark."""
    while not _building.acquire(timeout=_PROGRESS_SECONDS):
        progress(0, 1)
    try:
        if library not in _spaces:
            _spaces[library] = StretchSpace(library, progress)
        return _spaces[library]
    finally:
        _building.release()


def remembered(size: int) -> Callable[[_OfSpace], _OfSpace]:
    """`lru_cache` for functions of a space, which keeps no closed library's space in memory."""

    def decorate(function: _OfSpace) -> _OfSpace:
        cached = lru_cache(size)(lambda space, *others: function(space(), *others))
        return cast(_OfSpace, lambda space, *others: cached(ref(space), *others))

    return decorate


def discriminants(vectors: Floats, metric: Floats, ridge: float) -> Floats:
    """For each vector, by ridge regression after `metric`: a direction that tells it from the others.

    The sum of some rows tells those vectors from the rest.
    """
    mapped = unit(vectors @ metric)
    if len(mapped) <= len(metric):
        return np.linalg.solve(mapped @ mapped.T + ridge * np.eye(len(mapped)), mapped)
    return np.linalg.solve(mapped.T @ mapped + ridge * np.eye(len(metric)), mapped.T).T
