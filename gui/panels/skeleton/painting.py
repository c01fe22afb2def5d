"""The solid figure by QPainter: for thumbnails, and for the 3D panel where OpenGL is missing."""

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QGradient, QImage, QLinearGradient, QPainter, QPolygonF, QRadialGradient

from ....core.arrays import Floats
from ....core.geometry.body import PELVIS, stature
from ....core.geometry.figure import PART_COLOURS, Figure, build_figure, floor_height
from ....core.geometry.lens import Lens
from ....core.geometry.view import View
from ...theme import Theme

ALMOST_ORTHOGRAPHIC_M = 14.0
"""A camera distance at which the figure looks as the matched views do, and a level floor still shows."""

_SHADING = ((0.0, 0.9), (0.28, 1.1), (0.65, 0.88), (1.0, 0.58))
_STOPS = [
    [(place, QColor(*np.minimum(colour * brightness, 255).astype(int))) for place, brightness in _SHADING]
    for colour in PART_COLOURS
]
_SHADOW_SOFTNESS_M = 0.035


def paint_figure(
    painter: QPainter, rect: QRect | QRectF, pose: Floats, view: View, theme: Theme, shadow: bool = True
) -> None:
    """Draw a (15, 3) pose in `rect`, at a scale that stays the same through a take. NaN draws nothing."""
    rect = QRectF(rect)
    if rect.isEmpty() or not np.isfinite(pose).all():
        return
    height = max(stature(pose), 1e-3)
    floor = floor_height(pose)
    low, high = pose.min(axis=0), pose.max(axis=0)
    centre = (pose[PELVIS] + (low + high) / 2) / 2
    # The floor stays put, so that a jump shows, until the figure would leave the top.
    centre[2] = max(floor + 0.53 * height, min(high[2] - 0.5 * height, (low[2] + high[2]) / 2))
    scale = min(rect.height() / 1.22, rect.width() / 0.62) / height
    lens = Lens(centre, view, ALMOST_ORTHOGRAPHIC_M, scale, (rect.width(), rect.height()))
    figure = build_figure(pose, floor)
    painter.save()
    painter.setClipRect(rect, Qt.ClipOperation.IntersectClip)
    painter.translate(rect.topLeft())
    if shadow:
        paint_shadow(painter, figure, lens, floor, theme)
    paint_parts(painter, figure, lens)
    painter.restore()


def paint_parts(painter: QPainter, figure: Figure, lens: Lens) -> None:
    """Far parts first, each shaded across its width as if lit from the top left."""
    outlines, depths = figure.outlines(lens.project)
    ends = lens.project(figure.centres)[..., :2]
    lengthwise = ends[:, 1] - ends[:, 0]
    lengths = np.linalg.norm(lengthwise, axis=1)
    across = lengthwise[:, ::-1] * [1, -1] / np.maximum(lengths, 1e-6)[:, None]
    across[across @ [1, 0.6] < 0] *= -1
    middles = outlines.mean(axis=1)
    widths = np.abs((outlines - middles[:, None]) @ across[..., None]).max(axis=(1, 2))
    lit, shaded = (middles - across * widths[:, None]).tolist(), (middles + across * widths[:, None]).tolist()

    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    gradient: QGradient
    for part in np.argsort(-depths):
        if lengths[part] > 1.2 * widths[part]:
            gradient = QLinearGradient(*lit[part], *shaded[part])
            gradient.setStops(_STOPS[part])
        else:
            radius = float(widths[part] + lengths[part] / 3)
            gradient = QRadialGradient(QPointF(*(middles[part] - 0.3 * radius)), 1.5 * radius)
            gradient.setStops([(0.0, _STOPS[part][1][1]), *_STOPS[part][1:]])
        painter.setBrush(gradient)
        painter.drawConvexPolygon(polygon(outlines[part]))


def paint_shadow(painter: QPainter, figure: Figure, lens: Lens, floor: float, theme: Theme) -> None:
    """Drawn small and then enlarged, which softens it at no cost."""
    outlines = figure.shadow(lens.project, floor)
    # Seen from low down the floor is foreshortened, and the softness with it.
    foreshortening = max(abs(np.cos(np.radians(lens.view.polar_deg))), 0.25)
    shrink = np.maximum(_SHADOW_SOFTNESS_M * lens.pixels_per_metre * np.array([1, foreshortening]), 1.0)
    area = visible_area(outlines, lens, margin=2 * shrink[0])
    if area.isEmpty():
        return
    cells = (np.array([area.width(), area.height()]) / shrink).astype(int) + 1
    small = QImage(int(cells[0]), int(cells[1]), QImage.Format.Format_ARGB32_Premultiplied)
    small.fill(0)
    with QPainter(small) as pen:
        pen.setRenderHint(QPainter.RenderHint.Antialiasing)
        pen.setPen(Qt.PenStyle.NoPen)
        pen.setBrush(QColor(8, 12, 20))
        for outline in (outlines[:, ::2] - [area.left(), area.top()]) / shrink:
            pen.drawConvexPolygon(polygon(outline))
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.setOpacity(painter.opacity() * (0.5 if theme.dark else 0.2))
    painter.drawImage(QRectF(area.left(), area.top(), *(cells * shrink)), small)
    painter.restore()


def visible_area(points: Floats, lens: Lens, margin: float) -> QRect:
    """The part of the picture that (..., 2) pixel positions cover."""
    points = points.reshape(-1, 2)
    left, top = np.clip(points.min(axis=0) - margin, 0, lens.size).astype(int).tolist()
    right, bottom = np.ceil(np.clip(points.max(axis=0) + margin, 0, lens.size)).astype(int).tolist()
    return QRect(left, top, right - left, bottom - top)


def polygon(points: Floats) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in points.tolist()])
