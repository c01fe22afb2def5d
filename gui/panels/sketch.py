"""Drawing over a pyqtgraph view in screen pixels, so that marks keep their size at any zoom."""

from collections.abc import Callable, Iterable

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from ...core.arrays import Floats
from ...core.people.colours import person_rgb
from .lines import crossing, draw_segments

INK = "#11151a"
"""For text on a tag of a light colour."""

_FAR_OFF_SCREEN = 2e4


def joined(polylines: Iterable[Floats]) -> Floats:
    """One (N, 2) array, with a row of NaN after each polyline."""
    gap = np.full((1, 2), np.nan)
    return np.vstack([gap, *(part for line in polylines for part in (line, gap))])


def person_colour(person: int) -> QColor:
    return QColor(*person_rgb(person))


class Sketch:
    """Takes points in the view's own units, and sizes in screen pixels."""

    def __init__(self, painter: QPainter, to_screen: QTransform, area: QRectF) -> None:
        self.painter, self.area = painter, area
        self._linear = np.array([[to_screen.m11(), to_screen.m12()], [to_screen.m21(), to_screen.m22()]])
        self._shift = np.array([to_screen.dx(), to_screen.dy()])

    @property
    def scale(self) -> float:
        """Screen pixels for one of the view's units."""
        return float(abs(self._linear[0, 0]))

    def at(self, point: Floats) -> QPointF:
        return QPointF(*(point @ self._linear + self._shift).tolist())

    def polylines(self, points: Floats, colour: QColor | str, width: float) -> None:
        """NaN rows break the line."""
        self.segments(np.stack([points[:-1], points[1:]], axis=1), colour, width)

    def segments(self, ends: Floats, colour: QColor | str, width: float) -> None:
        """(N, 2, 2). Any with a NaN is left out."""
        segments, area = (ends.reshape(-1, 2) @ self._linear + self._shift).reshape(-1, 2, 2), self.area
        segments[np.abs(segments) > _FAR_OFF_SCREEN] = np.nan
        in_sight = crossing(segments, (area.left(), area.top()), (area.right(), area.bottom()))
        # Separate segments are many times quicker to draw smoothly than one long path.
        self.painter.setPen(QPen(QColor(colour), width, c=Qt.PenCapStyle.FlatCap))
        draw_segments(self.painter, segments[in_sight])

    def dot(
        self, point: Floats, radius: float, fill: QColor | str | None, rim: QColor | str, width: float = 1.2
    ) -> None:
        self.painter.setPen(QPen(QColor(rim), width))
        self.painter.setBrush(Qt.BrushStyle.NoBrush if fill is None else QColor(fill))
        self.painter.drawEllipse(self.at(point), radius, radius)

    def tag(self, centre: QPointF, text: str, fill: QColor | str, ink: QColor | str) -> None:
        """A small rounded label, kept inside the view."""
        metrics = self.painter.fontMetrics()
        box = QRectF(0, 0, max(metrics.horizontalAdvance(text) + 8, metrics.height()), metrics.height())
        box.moveCenter(centre)
        box.moveLeft(max(self.area.left(), min(box.left(), self.area.right() - box.width())))
        box.moveTop(max(self.area.top(), min(box.top(), self.area.bottom() - box.height())))
        if self.area.adjusted(-20, -20, 20, 20).contains(centre):
            self.painter.setPen(Qt.PenStyle.NoPen)
            self.painter.setBrush(QColor(fill))
            self.painter.drawRoundedRect(box, box.height() / 2, box.height() / 2)
            self.painter.setPen(QColor(ink))
            self.painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


class Layer(pg.GraphicsObject):
    """Covers a view box and calls `draw` to paint it."""

    def __init__(self, view_box: pg.ViewBox, draw: Callable[[Sketch], None]) -> None:
        super().__init__()
        self._view_box, self._draw = view_box, draw
        self.setParentItem(view_box)
        self.setZValue(100)
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        view_box.sigResized.connect(self._resize)
        view_box.sigTransformChanged.connect(self._resize)

    def boundingRect(self) -> QRectF:
        return QRectF(self._view_box.rect())

    def paint(self, painter: QPainter, *options: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        font = painter.font()
        font.setPointSizeF(font.pointSizeF() * 0.88)
        painter.setFont(font)
        self._draw(Sketch(painter, self._view_box.childTransform(), self.boundingRect()))

    def _resize(self, *view_box: object) -> None:
        self.prepareGeometryChange()
        self.update()
