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

    def distance(self, position: Floats) -> float:
        """From a position to the line itself, between its ends."""
        return distance_to_polyline(self.points, position)

    def passes(self, position: Floats) -> bool:
        return self.distance(position) <= self.width + 0.01

    def sampled(self, step: float) -> Floats:
        """Evenly spaced points from end to end, at most `step` metres apart."""
        travelled = np.r_[0, np.cumsum(np.linalg.norm(np.diff(self.points, axis=0), axis=1))]
        stations = np.linspace(0, travelled[-1], int(np.ceil(travelled[-1] / step)) + 1)
        return np.column_stack([np.interp(stations, travelled, axis) for axis in self.points.T])


def distance_to_polyline(points: Floats, position: Floats) -> float:
    """Segments with a NaN end are left out; with none left, the distance is infinite."""
    starts, steps = points[:-1], np.diff(points, axis=0)
    shares = ((position - starts) * steps).sum(axis=1) / np.maximum((steps**2).sum(axis=1), 1e-18)
    distances = np.linalg.norm(starts + np.clip(shares, 0, 1)[:, None] * steps - position, axis=1)
    return float(distances[np.isfinite(distances)].min(initial=np.inf))
