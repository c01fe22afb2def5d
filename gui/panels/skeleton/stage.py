"""What lies round the figure: the floor, the trail and a caller's own lines."""

import functools
import math

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QRadialGradient, QTransform

from ....core.arrays import Floats, Ints
from ....core.geometry.lens import NEAR_M, Lens
from ....core.geometry.view import View
from ...theme import Theme
from ..lines import crossing, draw_segments

_GRID_STEPS_M = (0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0)
_MOST_CELLS = 12
_FADES = 8
_SEGMENTS_A_FADE = 4
_MOST_PATH_POINTS = 400
_TRAIL_SECONDS = 1.5


def paint_floor(painter: QPainter, lens: Lens, floor: float, radius: float, theme: Theme) -> None:
    """A pool of light under the lens's centre, and a grid, fixed to the world, that fades out with it."""
    centre = lens.centre[:2]
    height = round(float(lens.centre[2] - floor), 1)
    colours = theme.colours.canvas, "#39414e" if theme.dark else "#d9dee6"
    painter.drawImage(
        0, 0, _pool(lens.view, lens.distance, lens.pixels_per_metre, lens.size, height, radius, colours)
    )

    step = next((step for step in _GRID_STEPS_M if radius / step <= _MOST_CELLS), radius / _MOST_CELLS)
    edges, middles = _grid(math.ceil(radius / step))
    origin = np.round(centre / step) * step
    fades = np.ceil((1 - np.abs(middles * step + complex(*(origin - centre))) / radius) * _FADES).astype(int)
    colour, pens = QColor("#6b7686" if theme.dark else "#9aa5b4"), []
    for fade in range(1, _FADES + 1):
        colour.setAlphaF(0.6 * (fade / _FADES) ** 1.3)
        pens.append(_pen(colour, 1))
    _paint_graded(painter, lens, edges * step + np.array([*origin, floor]), fades - 1, pens)


def paint_trail(
    painter: QPainter, lens: Lens, path: Floats, frame: float, fps: float, floor: float, theme: Theme
) -> None:
    """The whole (T, 2) ground path faintly, and the stretch just travelled more and more strongly."""
    colour = QColor(theme.colours.accent)
    colour.setAlphaF(0.45)
    whole = np.linspace(0, len(path) - 1, min(len(path), _MOST_PATH_POINTS))
    paint_lines(painter, lens, _polyline(path, whole, floor), colour, 1.0)
    pens = []
    for fade in range(_FADES):
        colour.setAlphaF((fade + 1) / _FADES)
        pens.append(_pen(colour, 1.5 + 2 * fade / _FADES))
    fades = np.arange(_FADES).repeat(_SEGMENTS_A_FADE)
    recent = np.linspace(frame - _TRAIL_SECONDS * fps, frame, len(fades) + 1).clip(0)
    segments = _polyline(path, recent, floor)
    # Qt draws a segment of no length as a square.
    moving = (segments[:, 0] != segments[:, 1]).any(axis=1)
    _paint_graded(painter, lens, segments[moving], fades[moving], pens)


def paint_lines(painter: QPainter, lens: Lens, segments: Floats, colour: QColor, width: float) -> None:
    """(N, 2, 3) world segments."""
    if len(segments):
        _paint_graded(painter, lens, segments, np.zeros(len(segments), int), [_pen(colour, width)])


def _paint_graded(painter: QPainter, lens: Lens, segments: Floats, grades: Ints, pens: list[QPen]) -> None:
    """Each segment with the pen of its grade, if there is one."""
    seen = lens.project_segments(segments)
    shown = crossing(seen, (0, 0), lens.size)
    for grade, pen in enumerate(pens):
        painter.setPen(pen)
        draw_segments(painter, seen[shown & (grades == grade)])


def _pen(colour: QColor, width: float) -> QPen:
    # Qt draws hairlines several times faster than lines of any other width.
    return QPen(colour, 0 if width <= 1 else width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap)


@functools.cache
def _grid(reach: int) -> tuple[Floats, NDArray[np.complex128]]:
    """The (N, 2, 3) edges of unit cells within `reach` of the origin, and their middles."""
    cells = np.arange(-reach, reach + 1)
    corners = np.stack(np.meshgrid(cells, cells, [0.0]), axis=-1).reshape(-1, 3)
    edges = np.concatenate([np.stack([corners, corners + side], axis=1) for side in np.eye(3)[:2]])
    middles = edges.mean(axis=1) @ np.array([1, 1j, 0])
    near = np.abs(middles) <= reach + 1
    return edges[near], middles[near]


@functools.lru_cache(maxsize=4)
def _pool(
    view: View,
    distance: float,
    scale: float,
    size: tuple[float, float],
    height: float,
    radius: float,
    colours: tuple[str, str],
) -> QImage:
    """The ground, and on it a round gradient that Qt maps by the floor's homography.

    It moves with the lens, so it stays the same while the lens follows a figure at one height.
    """
    # A scaled display may give the panel part of one more pixel.
    image = QImage(int(size[0]) + 1, int(size[1]) + 1, QImage.Format.Format_RGB32)
    ground, light = map(QColor, colours)
    image.fill(ground)
    matrix = Lens(np.array([0, 0, height]), view, distance, scale, size).matrix
    if matrix[2, 3] <= NEAR_M:
        return image
    homography = np.column_stack([matrix[:, :2] * radius, matrix[:, 3]]) / matrix[2, 3]
    gradient = QRadialGradient(QPointF(0, 0), 1)
    for place in np.linspace(0, 1, 6):
        light.setAlphaF((1 - place**2) ** 2)
        gradient.setColorAt(place, light)
    with QPainter(image) as painter:
        painter.setTransform(QTransform(*homography.T.ravel()))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(gradient)
        painter.drawEllipse(QPointF(0, 0), 1, 1)
    return image


def _polyline(path: Floats, frames: Floats, floor: float) -> Floats:
    points = np.full((len(frames), 3), floor)
    points[:, :2] = path[frames.round().astype(int)]
    return np.stack([points[:-1], points[1:]], axis=1)
