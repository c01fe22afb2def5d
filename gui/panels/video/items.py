"""What the video panel draws: the frame, poses and boxes."""

from typing import Any, Literal

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from ....core.arrays import Floats
from ....core.geometry.body import BONES, SIDE_COLOURS, SIDES

PoseStyle = Literal["detected", "match"]
"""A detected pose is thin, with its joints; a match is broad and see-through, so that both show at once."""

_UNSURE = 0.5
_BLOCKY_ZOOM = 6
_EVERYWHERE = QRectF(-1e5, -1e5, 2e5, 2e5)
_OUTLINE = QColor(10, 14, 20, 170)


class FrameItem(pg.GraphicsObject):
    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()

    def set_image(self, image: QImage) -> None:
        if image.size() != self.image.size():
            self.prepareGeometryChange()
        self.image = image
        self.update()

    def boundingRect(self) -> QRectF:
        return QRectF(-0.5, -0.5, self.image.width(), self.image.height())

    def paint(self, painter: QPainter, *_: Any) -> None:
        # Close up, single pixels are what the user wants to see.
        painter.setRenderHint(
            QPainter.RenderHint.SmoothPixmapTransform, painter.transform().m11() < _BLOCKY_ZOOM
        )
        painter.drawImage(self.boundingRect(), self.image)


class _Overlay(pg.GraphicsObject):
    """Drawn in the screen's pixels, so that lines keep their width at any zoom."""

    def boundingRect(self) -> QRectF:
        return _EVERYWHERE


class PoseItem(_Overlay):
    def __init__(self, style: PoseStyle) -> None:
        super().__init__()
        self._style = style
        self.points: Floats | None = None
        self.setZValue(-10 if style == "detected" else -20)

    def set_points(self, points: Floats | None) -> None:
        self.points = points
        self.update()

    def paint(self, painter: QPainter, *_: Any) -> None:
        if self.points is None or not (known := np.isfinite(self.points.sum(axis=1))).any():
            return
        sure = self.points[:, 2] >= _UNSURE if self.points.shape[1] > 2 else known
        joints = [painter.transform().map(QPointF(x, y)) for x, y in self.points[:, :2].tolist()]
        extent = float(np.ptp(self.points[known, :2], axis=0).max()) * painter.transform().m11()
        painter.resetTransform()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        width = float(
            np.clip(extent / 30, 4, 13) if self._style == "match" else np.clip(extent / 90, 1.2, 2.2)
        )
        for parent, child in BONES:
            if known[parent] and known[child]:
                line, colour = QLineF(joints[parent], joints[child]), QColor(*SIDE_COLOURS[SIDES[child]])
                if self._style == "match":
                    painter.setOpacity(0.62)
                    _stroke(painter, line, colour.lighter(125), width)
                else:
                    painter.setOpacity(1.0 if sure[parent] and sure[child] else 0.35)
                    _stroke(painter, line, _OUTLINE, width + 1.6)
                    _stroke(painter, line, colour, width)
        if self._style == "detected":
            painter.setOpacity(1.0)
            painter.setPen(QPen(_OUTLINE, 1))
            painter.setBrush(Qt.GlobalColor.white)
            for joint in np.flatnonzero(known & sure):
                painter.drawEllipse(joints[joint], 1.3 * width, 1.3 * width)


class TrailsItem(_Overlay):
    def __init__(self) -> None:
        super().__init__()
        self.trails: Floats = np.empty((0, 2, 2))
        self.setZValue(-30)

    def set_trails(self, trails: Floats) -> None:
        self.trails = trails
        self.update()

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pg.mkPen("#ffd84d", width=1))
        for trail in self.trails.tolist():
            painter.drawPolyline([QPointF(x, y) for x, y in trail])


class BoxItem(_Overlay):
    def __init__(self) -> None:
        super().__init__()
        self.box: QRectF | None = None

    def set_box(self, box: QRectF | None) -> None:
        self.box = box
        self.update()

    def paint(self, painter: QPainter, *_: Any) -> None:
        if self.box is not None:
            for colour, width in ((_OUTLINE, 4), (QColor("#3cc9bd"), 2)):
                painter.setPen(pg.mkPen(colour, width=width))
                painter.drawRect(self.box)


def _stroke(painter: QPainter, line: QLineF, colour: QColor, width: float) -> None:
    painter.setPen(QPen(colour, width, c=Qt.PenCapStyle.RoundCap))
    painter.drawLine(line)
