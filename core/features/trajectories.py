"""Dense trajectories, whether they come from video or from mocap (Wang et al. 2011; Gupta 2016, 3.2)."""

from dataclasses import dataclass

import numba
import numpy as np

from ..arrays import Floats, Ints

LENGTH = 15
"""The 24 fps samples that a trajectory spans."""
STEPS = LENGTH - 1

STILL_SPREAD = 0.012
"""A trajectory is static if its points' RMS distance from their mean is under this share of the stature."""


@dataclass(frozen=True, eq=False)
class Trajectories:
    steps: Floats
    """(n, STEPS, 2): displacements in the picture, right and down, in any unit."""
    ends: Ints
    """(n,), ascending: the sample on which each ends."""

    def mirrored(self) -> "Trajectories":
        return Trajectories(self.steps * np.array([-1, 1], np.float32), self.ends)

    def within(self, first: int, last: int) -> "Trajectories":
        """Those that lie wholly in a half-open range of samples, which is numbered from 0 again."""
        kept = slice(*np.searchsorted(self.ends, [first + STEPS, last]))
        return Trajectories(self.steps[kept], self.ends[kept] - first)

    def thinned(self, most: int) -> "Trajectories":
        """A random choice that is the same every time, since a stride would keep to the same places."""
        if len(self.ends) <= most:
            return self
        kept = np.sort(np.random.default_rng(0).choice(len(self.ends), most, replace=False))
        return Trajectories(self.steps[kept], self.ends[kept])

    def descriptors(self) -> Floats:
        """(n, 2 × STEPS): the displacements divided by the trajectory's length."""
        return _over_length(np.ascontiguousarray(self.steps, np.float32).reshape(-1, 2 * STEPS))


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _over_length(steps: Floats) -> Floats:
    shapes = np.empty_like(steps)
    for row in range(len(steps)):
        length = np.float32(1e-20)
        for step in range(STEPS):
            x, y = steps[row, 2 * step], steps[row, 2 * step + 1]
            length += np.sqrt(x * x + y * y)
        for k in range(2 * STEPS):
            shapes[row, k] = steps[row, k] / length
    return shapes
