"""What lies round the figure: the floor, the trail and a caller's own lines."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QRadialGradient, QTransform

from ....core.arrays import Floats
from ....core.geometry.lens import NEAR_M, Lens
from ...theme import Theme

_GRID_STEPS_M = (0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0)
_MOST_CELLS = 12
_FADES = 8
TRAIL_SECONDS = 1.5


def paint_floor(painter: QPainter, lens: Lens, floor: float, radius: float, theme: Theme) -> None:
    """A pool of light under the lens's centre, and a grid, fixed to the world, that fades out with it."""
    centre = lens.centre[:2]
    _paint_pool(painter, lens, floor, radius, QColor("#39414e" if theme.dark else "#d9dee6"))

    step = next((step for step in _GRID_STEPS_M if radius / step <= _MOST_CELLS), radius / _MOST_CELLS)
    cells = np.arange(-np.ceil(radius / step), np.ceil(radius / step) + 1)
    corners = (np.stack(np.meshgrid(cells, cells), axis=-1).reshape(-1, 2) + np.round(centre / step)) * step
    edges = np.concatenate([np.stack([corners, corners + side], axis=1) for side in step * np.eye(2)])
    nearness = 1 - np.linalg.norm(edges.mean(axis=1) - centre, axis=1) / radius
    fades = np.ceil(nearness * _FADES)
    colour = QColor("#6b7686" if theme.dark else "#9aa5b4")
    for fade in range(1, _FADES + 1):
        colour.setAlphaF(0.6 * (fade / _FADES) ** 1.3)
        paint_lines(painter, lens, _on_floor(edges[fades == fade], floor), colour, 1.0)


def paint_trail(
    painter: QPainter, lens: Lens, path: Floats, frame: float, fps: float, floor: float, theme: Theme
) -> None:
    """The whole (T, 2) ground path faintly, and the stretch just travelled more and more strongly."""
    colour = QColor(theme.colours.accent)
    colour.setAlphaF(0.45)
    paint_lines(painter, lens, _polyline(path, floor, 400), colour, 1.0)
    marks = np.linspace(frame - TRAIL_SECONDS * fps, frame, _FADES + 1).clip(0).round().astype(int)
    for fade in range(_FADES):
        colour.setAlphaF((fade + 1) / _FADES)
        recent = _polyline(path[marks[fade] : marks[fade + 1] + 1], floor, 6)
        paint_lines(painter, lens, recent, colour, 1.5 + 2 * fade / _FADES)


def paint_lines(painter: QPainter, lens: Lens, segments: Floats, colour: QColor, width: float) -> None:
    """(N, 2, 3) world segments."""
    seen = lens.project_segments(segments)
    seen = seen[((seen.max(axis=1) > 0) & (seen.min(axis=1) < lens.size)).all(axis=1)]
    if not len(seen):
        return
    # Qt draws hairlines several times faster than lines of any other width.
    painter.setPen(QPen(colour, 0 if width <= 1 else width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap))
    painter.drawLines([QLineF(*ends) for ends in seen.reshape(-1, 4).tolist()])


def _paint_pool(painter: QPainter, lens: Lens, floor: float, radius: float, colour: QColor) -> None:
    """Qt maps the round gradient onto the floor by the floor's homography."""
    matrix = lens.matrix()
    origin = matrix @ np.array([*lens.centre[:2], floor, 1])
    if origin[2] <= NEAR_M:
        return
    homography = np.column_stack([matrix[:, 0] * radius, matrix[:, 1] * radius, origin]) / origin[2]
    gradient = QRadialGradient(QPointF(0, 0), 1)
    for place in np.linspace(0, 1, 6):
        colour.setAlphaF((1 - place**2) ** 2)
        gradient.setColorAt(place, colour)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setTransform(QTransform(*homography.T.ravel()), combine=True)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(gradient)
    painter.drawEllipse(QPointF(0, 0), 1, 1)
    painter.restore()


def _polyline(path: Floats, floor: float, most: int) -> Floats:
    points = path[np.linspace(0, len(path) - 1, min(len(path), most)).round().astype(int)]
    return _on_floor(np.stack([points[:-1], points[1:]], axis=1), floor)


def _on_floor(points: Floats, floor: float) -> Floats:
    return np.concatenate([points, np.full((*points.shape[:-1], 1), floor)], axis=-1)
