"""A perspective camera that orbits a point, for drawing."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats
from .view import View

NEAR_M = 0.2
# The picture spans about this share of the distance: a field of view of about 30°.
_SPAN_PER_DISTANCE = 0.54


@dataclass(frozen=True)
class Lens:
    centre: Floats
    """(3,): the world point in the middle of the picture."""
    view: View
    distance: float
    pixels_per_metre: float
    """At the centre's depth."""
    size: tuple[float, float]
    """The picture's width and height."""

    @cached_property
    def matrix(self) -> Floats:
        """(3, 4): takes a world point to (x × depth, y × depth, depth)."""
        axes, focal = self.view.axes(), self.pixels_per_metre * self.distance
        intrinsics = np.array([[focal, 0, self.size[0] / 2], [0, focal, self.size[1] / 2], [0, 0, 1]])
        origin = np.array([0, 0, self.distance]) - axes @ self.centre
        return np.asarray(intrinsics @ np.column_stack([axes, origin]))

    def project(self, points: Floats) -> Floats:
        """(..., 3) world points to x and y in pixels, and depth in metres."""
        seen = self._homogeneous(points)
        seen[..., :2] /= np.maximum(seen[..., 2:], NEAR_M)
        return seen

    def project_segments(self, segments: Floats) -> Floats:
        """(N, 2, 3) line segments to (N, 2, 2) in pixels, cut off at the camera, and NaN behind it."""
        seen = self._homogeneous(segments)
        if (seen[..., 2] <= NEAR_M).any():
            seen[(seen[..., 2] <= NEAR_M).all(axis=1)] = np.nan
            other = seen[:, ::-1]
            behind = np.maximum(NEAR_M - seen[..., 2:], 0)
            seen += (other - seen) * behind / np.maximum(other[..., 2:] - seen[..., 2:], 1e-9)
        return np.asarray(seen[..., :2] / seen[..., 2:])

    def _homogeneous(self, points: Floats) -> Floats:
        # One flat product is several times quicker than a stack of small ones.
        seen = np.reshape(points, (-1, 3)) @ self.matrix[:, :3].T + self.matrix[:, 3]
        return np.asarray(seen.reshape(np.shape(points)))


def usual_lens(centre: Floats, view: View, distance: float, size: tuple[float, float]) -> Lens:
    return Lens(centre, view, distance, min(size[0] * 1.1, size[1]) / (_SPAN_PER_DISTANCE * distance), size)


def distance_to_fit(offsets: Floats, view: View, size: tuple[float, float], share: float = 0.92) -> Floats:
    """From how far the usual lens has each (..., 3) offset from its centre within `share` of the picture."""
    seen = offsets @ view.axes().T
    focal = usual_lens(np.zeros(3), view, 1, size).pixels_per_metre
    return np.asarray((2 * focal * np.abs(seen[..., :2]) / size / share).max(axis=-1) - seen[..., 2])
