"""The solid figure by QPainter: for thumbnails, and for the 3D panel where OpenGL is missing."""

import functools
import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QGradient,
    QImage,
    QLinearGradient,
    QPainter,
    QPen,
    QPolygonF,
    QRadialGradient,
)

from ....core.arrays import Floats, Ints
from ....core.geometry.body import JOINTS, PELVIS, stature
from ....core.geometry.figure import PART_COLOURS, PARTS, Figure, build_figure, floor_height
from ....core.geometry.lens import NEAR_M, Lens
from ....core.geometry.view import View, project
from ...theme import Theme

ALMOST_ORTHOGRAPHIC_M = 14.0
"""A camera distance at which the figure looks as the matched views do, and a level floor still shows."""

_SHADING = ((0.0, 0.9), (0.28, 1.1), (0.65, 0.88), (1.0, 0.58))
_SHADOW_SOFTNESS_M = 0.035
_PART_ENDS = {
    **{"hips": "pelvis", "chest": "neck", "neck": "head", "head": "head", "visor": "head"},
    **{"left collar": "left_shoulder", "right collar": "right_shoulder"},
    **{"upper arm": "{}_elbow", "forearm": "{}_wrist", "hand": "{}_wrist"},
    **{"thigh": "{}_knee", "shin": "{}_ankle", "foot": "{}_ankle"},
}
PART_JOINTS = [
    JOINTS.index(_PART_ENDS[part].format("left" if PARTS.index(part) == index else "right"))
    for index, part in enumerate(PARTS)
]
"""The outer joint of each of the figure's parts."""
_FINE_PARTS = ("visor", "neck", "hand")


def paint_figure(
    painter: QPainter, rect: QRect | QRectF, pose: Floats, view: View, theme: Theme, shadow: bool = True
) -> None:
    """Draw a (15, 3) pose in `rect`, at a take's one scale unless it would not fit. NaN draws nothing."""
    rect = QRectF(rect)
    if rect.isEmpty() or not np.isfinite(pose).all():
        return
    height, floor = max(stature(pose), 1e-3), floor_height(pose)
    size = np.array([rect.width(), rect.height()])
    usual_centre = np.array([*pose[PELVIS, :2], floor + 0.5 * height])
    seen = project(pose - usual_centre, view)
    low, high = seen.min(axis=0) - 0.1 * height, seen.max(axis=0) + 0.1 * height
    scale = float(min(size[1] / (1.25 * height), size[0] / (0.62 * height), *(size / (high - low))))
    # The floor stays put, so that a jump shows, until the figure would leave the picture.
    shift = np.clip(0, high - size / scale / 2, low + size / scale / 2)
    lens = Lens(
        usual_centre + shift @ view.axes()[:2], view, ALMOST_ORTHOGRAPHIC_M, scale, (size[0], size[1])
    )
    painter.save()
    painter.setClipRect(rect, Qt.ClipOperation.IntersectClip)
    painter.translate(rect.topLeft())
    if shadow:
        paint_ground_spot(painter, lens, np.array([*pose[PELVIS, :2], floor]), 0.3 * height, theme)
    paint_parts(painter, build_figure(pose, floor), lens)
    painter.restore()


def paint_ground_spot(painter: QPainter, lens: Lens, place: Floats, radius_m: float, theme: Theme) -> None:
    """A thumbnail has no room for a cast shadow."""
    radius = radius_m * lens.pixels_per_metre
    gradient = QRadialGradient(QPointF(0, 0), 1)
    gradient.setStops([(0.0, _shadow_colour(theme)), (1.0, QColor(8, 12, 20, 0))])
    painter.save()
    painter.translate(*lens.project(place)[:2])
    painter.scale(radius, radius * _foreshortening(lens))
    painter.fillRect(QRectF(-1, -1, 2, 2), gradient)
    painter.restore()


def _shadow_colour(theme: Theme) -> QColor:
    return QColor(8, 12, 20, 128 if theme.dark else 56)


def _foreshortening(lens: Lens) -> float:
    return max(abs(math.cos(math.radians(lens.view.polar_deg))), 0.25)


@functools.lru_cache(maxsize=256)
def _stops(*rgb: int) -> list[tuple[float, QColor]]:
    return [(place, QColor(*(min(int(each * light), 255) for each in rgb))) for place, light in _SHADING]


def in_sight(pose: Floats, lens: Lens) -> bool:
    return bool(np.isfinite(pose).all() and lens.project(pose)[:, 2].min() > 2 * NEAR_M)


def paint_joints(painter: QPainter, pose: Floats, lens: Lens, colours: Ints) -> None:
    radius = max(0.028 * lens.pixels_per_metre, 2)
    painter.setPen(QPen(QColor(10, 14, 20, 170), 1))
    for (x, y, _), rgb in zip(lens.project(pose).tolist(), colours.tolist(), strict=True):
        painter.setBrush(QColor(*rgb))
        painter.drawEllipse(QPointF(x, y), radius, radius)


def paint_limbs(painter: QPainter, figure: Figure, lens: Lens, colours: Ints) -> None:
    """A figure too small for its shape to show: each part is one round stroke, which is far quicker."""
    ends = lens.project(figure.centres)
    depths = ends[..., 2].mean(axis=1)
    widths = 2 * figure.radii[..., :2].mean(axis=(1, 2)) * lens.pixels_per_metre * lens.distance / depths
    lines, rgbs, pen = ends[..., :2].reshape(-1, 4).tolist(), colours.tolist(), QPen()
    pen.setCapStyle(Qt.PenCapStyle.RoundCap)
    for part in np.argsort(-depths).tolist():
        if PARTS[part] not in _FINE_PARTS:
            pen.setColor(_stops(*rgbs[part])[0][1])
            pen.setWidthF(max(widths[part], 1.5))
            painter.setPen(pen)
            painter.drawLine(QLineF(*lines[part]))


def paint_parts(painter: QPainter, figure: Figure, lens: Lens, colours: Ints = PART_COLOURS) -> None:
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
        stops = _stops(*colours[part].tolist())
        if lengths[part] > 1.2 * widths[part]:
            gradient = QLinearGradient(*lit[part], *shaded[part])
            gradient.setStops(stops)
        else:
            radius = float(widths[part] + lengths[part] / 3)
            gradient = QRadialGradient(QPointF(*(middles[part] - 0.3 * radius)), 1.5 * radius)
            gradient.setStops([(0.0, stops[1][1]), *stops[1:]])
        painter.setBrush(gradient)
        painter.drawConvexPolygon(polygon(outlines[part]))


def paint_shadow(painter: QPainter, figure: Figure, lens: Lens, floor: float, theme: Theme) -> None:
    """Drawn small and then enlarged, which softens it at no cost."""
    outlines = figure.shadow(lens.project, floor)
    shrink = np.maximum(
        _SHADOW_SOFTNESS_M * lens.pixels_per_metre * np.array([1, _foreshortening(lens)]), 1.0
    )
    area = visible_area(outlines, lens, margin=2 * shrink[0])
    if area.isEmpty():
        return
    cells = (np.array([area.width(), area.height()]) / shrink).astype(int) + 1
    small = QImage(int(cells[0]), int(cells[1]), QImage.Format.Format_ARGB32_Premultiplied)
    small.fill(0)
    with QPainter(small) as pen:
        pen.setRenderHint(QPainter.RenderHint.Antialiasing)
        pen.setPen(Qt.PenStyle.NoPen)
        pen.setBrush(QColor(_shadow_colour(theme).rgb()))
        for outline in (outlines[:, ::2] - [area.left(), area.top()]) / shrink:
            pen.drawConvexPolygon(polygon(outline))
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.setOpacity(_shadow_colour(theme).alphaF())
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
