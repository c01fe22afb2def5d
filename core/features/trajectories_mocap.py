"""Mocap dense trajectories: the paths of the surface points that stay in view and move."""

import numba
import numpy as np

from ..arrays import Bools, Floats, Ints
from ..geometry.view import View
from .surface import Surface
from .trajectories import LENGTH, STEPS, STILL_SPREAD, Trajectories

_STATURE_M = 1.72


def surface_trajectories(surface: Surface, view: View) -> tuple[Trajectories, Ints]:
    """The trajectories, and the number of the surface point that each follows."""
    seen, visible = surface.seen_from(view)
    steps, ends, points = _link(seen, visible, STILL_SPREAD * _STATURE_M * surface.scale)
    return Trajectories(steps, ends), points


def body_polylines(body: Floats, sample: int, view: View) -> Floats:
    """(n, LENGTH, 3), oldest point first: what `view` sees end on one sample of a 24 fps body."""
    if not STEPS <= sample < len(body):
        return np.empty((0, LENGTH, 3), np.float32)
    surface = Surface.of(body[sample - STEPS : sample + 1])
    return surface.points.transpose(2, 0, 1)[surface_trajectories(surface, view)[1]]


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _link(seen: Floats, visible: Bools, least_spread: float) -> tuple[Floats, Ints, Ints]:
    samples, count = visible.shape
    kept, runs = np.zeros((samples, count), np.bool_), np.zeros(count, np.int32)
    sums, squares = np.empty(count, np.float32), np.empty(count, np.float32)
    variances = np.empty(count, np.float32)
    for end in range(samples):
        for point in range(count):
            runs[point] = (runs[point] + 1) * visible[end, point]
        if end < STEPS:
            continue
        variances[:] = 0
        for axis in range(2):
            sums[:], squares[:] = 0, 0
            last = seen[end, axis]
            for sample in range(end - STEPS, end):
                earlier = seen[sample, axis]
                for point in range(count):
                    offset = earlier[point] - last[point]
                    sums[point] += offset
                    squares[point] += offset * offset
            for point in range(count):
                variances[point] += (squares[point] - sums[point] ** 2 / LENGTH) / LENGTH
        for point in range(count):
            kept[end, point] = (runs[point] >= LENGTH) & (variances[point] > least_spread**2)

    ends, points = np.nonzero(kept)
    steps = np.empty((len(ends), STEPS, 2), np.float32)
    for row in range(len(ends)):
        first, point = ends[row] - STEPS, points[row]
        for step in range(STEPS):
            for axis in range(2):
                steps[row, step, axis] = seen[first + step + 1, axis, point] - seen[first + step, axis, point]
    return steps, ends, points
