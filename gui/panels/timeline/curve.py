"""A timeline row that plots one value a frame, with gaps where there is none."""

from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPen, QPolygonF

from ....core.arrays import Floats
from ...theme import Colours
from .row import Axis, Row


class CurveRow(Row):
    """`colour` names one of the theme's. `gap_text` is written in the hatched stretches of NaN."""

    def __init__(self, title: str, height: int = 26, colour: str = "accent", gap_text: str = "") -> None:
        super().__init__(title, height)
        self._colour, self._gap_text = colour, gap_text
        self.values: Floats = np.empty(0)
        self.ticks: list[int] = []
        self._limits = (0.0, 1.0)

    def set_values(self, values: Floats | None, limits: tuple[float, float] | None = None) -> None:
        self.values = np.empty(0) if values is None else values
        known = self.values[np.isfinite(self.values)]
        self._limits = limits or ((float(known.min()), float(known.max())) if known.size else (0.0, 1.0))
        self.changed.emit()

    def set_ticks(self, frames: Iterable[int]) -> None:
        """Frames on which the user has entered something."""
        self.ticks = sorted(set(frames))
        self.changed.emit()

    def paint(self, painter: QPainter, rect: QRect, axis: Axis, colours: Colours) -> None:
        shown = axis.visible()
        values = self.values[shown.start : shown.stop]
        if values.size:
            # Where frames share a pixel, the greatest stands for them, so that no peak is lost.
            stride = max(int(1 / axis.pixels_per_frame), 1)
            peaks = np.fmax.reduceat(values, np.arange(0, len(values), stride))
            edges = np.array([axis.x_of(shown.start + stride * step) for step in range(len(peaks) + 1)])
            low, high = self._limits
            heights = (
                rect.bottom() - 1 - np.clip((peaks - low) / (high - low or 1), 0, 1) * (rect.height() - 4)
            )
            known = np.isfinite(peaks)
            for run in np.split(np.arange(len(peaks)), np.flatnonzero(np.diff(known)) + 1):
                area = QRectF(
                    QPointF(edges[run[0]], rect.top()), QPointF(edges[run[-1] + 1], rect.bottom() + 1)
                )
                if known[run[0]]:
                    middles = (edges[run] + edges[run + 1]) / 2
                    self._paint_run(
                        painter, area, middles, heights[run], QColor(getattr(colours, self._colour))
                    )
                elif self._gap_text:
                    self._paint_gap(painter, area, colours)
        painter.setPen(QPen(QColor(colours.panel), 1))
        painter.setBrush(QColor(colours.second))
        for frame in self.ticks:
            middle = QPointF(axis.x_of(frame + 0.5), rect.center().y() + 0.5)
            painter.drawConvexPolygon([middle + QPointF(*to) for to in ((-6, 0), (0, -6), (6, 0), (0, 6))])

    def _paint_run(self, painter: QPainter, area: QRectF, xs: Floats, ys: Floats, colour: QColor) -> None:
        line = [
            QPointF(area.left(), ys[0]),
            *map(QPointF, xs.tolist(), ys.tolist()),
            QPointF(area.right(), ys[-1]),
        ]
        painter.setPen(QPen(colour, 1))
        painter.drawPolyline(QPolygonF(line))
        colour.setAlphaF(0.2)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawPolygon(QPolygonF([area.bottomLeft(), *line, area.bottomRight()]))

    def _paint_gap(self, painter: QPainter, area: QRectF, colours: Colours) -> None:
        painter.fillRect(area, QBrush(QColor(colours.border), Qt.BrushStyle.BDiagPattern))
        if area.width() > painter.fontMetrics().horizontalAdvance(self._gap_text) + 8:
            painter.setPen(QColor(colours.muted))
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter, self._gap_text)
