"""What a search and an inspection return. This module is light enough for the window to import at start."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from ..arrays import Floats, Ints
from ..geometry.view import View

# A single step's slope is 0, 1 or infinite, so speed is measured over this many samples to either side.
_SPEED_REACH = 4
_SMOOTHING_SAMPLES = 2


@dataclass(frozen=True, eq=False)
class Match:
    """The best stretch of one take. All frames are the sources' own."""

    take: str
    file: str
    """The take's path in the library, which identifies it."""
    description: str
    score: float
    """A distance a frame: 0 is identical and 1 is unrelated. Compare scores only within one method."""
    mirrored: bool
    """The query resembles the mirror image of the take."""
    view: View
    """From here the take, after mirroring if `mirrored`, looks like the query."""
    index_view: int
    """Which of the index's views gave the score."""
    path: Ints
    """(steps, 2) pairs of query frame and take frame, ascending in both."""
    start: int
    stop: int
    copies: tuple[str, ...] = ()
    """The other files that hold the same motion."""
    pins: tuple[tuple[int, int], ...] = ()
    """The steps of the path that the user fixed."""

    @property
    def azimuth_deg(self) -> float:
        return self.view.azimuth_deg

    def take_frames(self, query_frames: Floats | Ints | float) -> Floats:
        """The fractional take frame to play at each query frame, held beyond the path's ends."""
        return np.asarray(
            np.interp(query_frames - self.path[0, 0], np.arange(len(self._timing)), self._timing)
        )

    @cached_property
    def _timing(self) -> Floats:
        """The path is a staircase, on which a body would freeze and jump. It is smoothed between its pins."""
        first, last = self.path[[0, -1], 0]
        timing = follow(self.path, np.arange(first, last + 1))
        for query_frame, take_frame in self.pins:
            timing[query_frame - first] = take_frame
        frames_a_sample = (last - first + 1) / len(np.unique(self.path[:, 0]))
        for start, end in pairwise(sorted({0, last - first, *(pin[0] - first for pin in self.pins)})):
            timing[start : end + 1] = _smoothed(timing[start : end + 1], _SMOOTHING_SAMPLES * frames_a_sample)
        return timing


@dataclass(frozen=True, eq=False)
class Results:
    matches: list[Match]
    nothing_close: bool
    """Even the first match is further from the query than nearly all true matches are."""
    seconds: float


@dataclass(frozen=True, eq=False)
class Inspection:
    """One alignment in detail."""

    distances: Floats
    """(query samples, take samples), over the whole take."""
    query_frames: Ints
    """The source frame of each row."""
    take_frames: Ints
    """The source frame of each column."""
    cells: Ints
    """(steps, 2) rows and columns that the path visits."""
    score: float
    pins: tuple[tuple[int, int], ...] = ()
    """The user's pins, each moved to its step of the path."""

    @property
    def path(self) -> Ints:
        """(steps, 2) pairs of query frame and take frame."""
        return np.column_stack([self.query_frames[self.cells[:, 0]], self.take_frames[self.cells[:, 1]]])

    @property
    def costs(self) -> Floats:
        """The distance at each step."""
        return self.distances[self.cells[:, 0], self.cells[:, 1]]

    @property
    def speed_ratios(self) -> Floats:
        """At each step, seconds of take for a second of query: above 1, the query is the quicker."""
        rows = self.cells[:, 0]
        before, after = np.maximum(rows - _SPEED_REACH, 0), np.minimum(rows + _SPEED_REACH, rows[-1])
        advance = follow(self.cells, after) - follow(self.cells, before)
        return np.asarray(advance / np.maximum(after - before, 1))


def follow(path: Ints, query_frames: Floats | Ints | float) -> Floats:
    """The fractional take frame at each query frame, held beyond the path's ends.

    Pass `path[:, ::-1]` to go from take frames to query frames.
    """
    frames, group = np.unique(path[:, 0], return_inverse=True)
    return np.asarray(np.interp(query_frames, frames, np.bincount(group, path[:, 1]) / np.bincount(group)))


def _smoothed(values: Floats, deviation: float) -> Floats:
    """Reflecting through the two ends keeps them where they are, and keeps rising values rising."""
    reach = round(3 * deviation)
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / deviation) ** 2)
    padded = np.pad(values, reach, "reflect", reflect_type="odd")
    return np.convolve(padded, weights / weights.sum(), "valid")
