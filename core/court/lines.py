"""A named line of a court: straight, or an arc of a circle. Metres, along the centre of the paint."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats


@dataclass(frozen=True, eq=False)
class Line:
    name: str
    points: Floats
    """(N, 2): the two ends of a straight line, or a fine polyline along an arc."""
    width: float
    centre: Floats | None = None
    """The circle's centre for an arc; None for a straight line."""

    def offsets(self, positions: Floats) -> tuple[Floats, Floats]:
        """Signed distances (N,) of positions from the endless line or full circle, and its unit normals."""
        if self.centre is not None:
            spokes = positions - self.centre
            lengths = np.maximum(np.linalg.norm(spokes, axis=-1), 1e-12)
            return lengths - np.linalg.norm(self.points[0] - self.centre), spokes / lengths[..., None]
        along = self.points[1] - self.points[0]
        normal = np.array([-along[1], along[0]]) / np.linalg.norm(along)
        return (positions - self.points[0]) @ normal, np.broadcast_to(normal, positions.shape)

    def sampled(self, step: float) -> Floats:
        """Evenly spaced points from end to end, at most `step` metres apart."""
        travelled = np.r_[0, np.cumsum(np.linalg.norm(np.diff(self.points, axis=0), axis=1))]
        stations = np.linspace(0, travelled[-1], int(np.ceil(travelled[-1] / step)) + 1)
        return np.column_stack([np.interp(stations, travelled, axis) for axis in self.points.T])
