"""A perspective camera that orbits a point, for drawing."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from .view import View

NEAR_M = 0.2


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
        """(N, 2, 3) line segments to (M, 2, 2) in pixels, without what lies behind the camera."""
        seen = self._homogeneous(segments)
        seen = seen[(seen[..., 2] > NEAR_M).any(axis=1) & np.isfinite(seen).all(axis=(1, 2))]
        other = seen[:, ::-1]
        behind = np.maximum(NEAR_M - seen[..., 2:], 0)
        seen = seen + (other - seen) * behind / np.maximum(other[..., 2:] - seen[..., 2:], 1e-9)
        return np.asarray(seen[..., :2] / seen[..., 2:])

    def _homogeneous(self, points: Floats) -> Floats:
        matrix = self.matrix()
        return np.asarray(points @ matrix[:, :3].T + matrix[:, 3])
