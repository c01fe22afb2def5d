"""The distance matrix with the path on it, and the cost and speed along that path."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent

from ...core.arrays import Floats, Ints
from ...core.geometry.timing import nearest_samples
from ...core.retrieval.results import Inspection, follow
from ..theme import Theme
from ..turns import in_own_turn

_PIN_REACH_PX = 9
_AXIS_WIDTH = 46
_CURVE_HEIGHT = 46
# The matrix is a blue-grey scale, bright where frames are alike, so that both paths stand out on it.
_SHADES = pg.ColorMap([0.0, 0.45, 1.0], ["#f4f7fb", "#6d819e", "#141a26"]).getLookupTable(nPts=256)
_PATH, _OTHER_PATH, _OUTLINE, _PIN = "#16c2b3", "#f2a541", "#10141a", "#ffffff"

Pair = tuple[int, int]


class WarpPanel(pg.GraphicsLayoutWidget):
    """Query frames run across and take frames up, each in its source's own numbering."""

    scrubbed = Signal(int)
    pair_previewed = Signal(int, int)
    pin_added = Signal(int, int)
    pin_removed = Signal(int, int)

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.setAccessibleName("Warp path")
        self.setMinimumSize(220, 200)
        self._theme = theme
        self._inspection: Inspection | None = None
        self._pins: Sequence[Pair] = ()
        self._dragging = False
        self._plots: list[Any] = []
        in_own_turn(self, self._build)

    def _build(self) -> None:
        """Plots are slow to make, so they are made neither with the workspace nor with its first result."""
        if self._plots:
            return
        self.ci.setContentsMargins(2, 4, 8, 0)
        self.ci.setSpacing(3)
        self._matrix, self._cost, self._speed = self._plots = [self._add_plot(row) for row in range(3)]
        self._matrix.setMouseEnabled(y=True)
        self._cost.setFixedHeight(_CURVE_HEIGHT)
        self._speed.setFixedHeight(_CURVE_HEIGHT + 46)
        self._speed.showAxis("bottom")
        self._speed.setYRange(-1.65, 1.65, padding=0)
        self._speed.getAxis("left").setTicks([[(-1, "½×"), (0, "1×"), (1, "2×")]])

        self._image = pg.ImageItem(axisOrder="col-major", lut=_SHADES)
        self._matrix.addItem(self._image)
        self._other_path = _add_curve(self._matrix, pg.mkPen(_OTHER_PATH, width=2, dash=[3, 2]))
        self._path = _add_curve(self._matrix, pg.mkPen(_PATH, width=2.5), pg.mkPen(_OUTLINE, width=4.5))
        self._pin_marks = pg.ScatterPlotItem(symbol="d", size=22, brush=_PIN, pen=pg.mkPen(_OUTLINE, width=2))
        self._pair = pg.ScatterPlotItem(size=8, brush=_PATH, pen=pg.mkPen(_PIN, width=1.5))
        self._matrix.addItem(self._pin_marks)
        self._matrix.addItem(self._pair)
        self._even_speed = self._speed.addLine(y=0)
        self._cost_curve, self._speed_curve = _add_curve(self._cost), _add_curve(self._speed)
        self._cursors = [plot.addLine(x=0) for plot in self._plots]
        self._recolour()
        self._theme.changed.connect(self._recolour)

    def set_alignment(self, inspection: Inspection, other_path: Ints | None, pins: Sequence[Pair]) -> None:
        """The view stays where it is while only the paths change."""
        previous, self._inspection, self._pins = self._inspection, inspection, pins
        self._build()
        path = inspection.path
        self._path.setData(*path.T)
        self._other_path.setData(*(np.empty((0, 2)) if other_path is None else other_path).T)
        self._pin_marks.setData(pos=np.reshape(pins, (-1, 2)))
        self._cost_curve.setData(*_by_query_frame(path, inspection.costs))
        self._speed_curve.setData(*_by_query_frame(path, np.log2(np.clip(inspection.speed_ratios, 1 / 3, 3))))
        highest = max(0.2, float(np.ceil(inspection.costs.max() * 5) / 5))
        self._cost.setYRange(-0.2 * highest, 1.2 * highest, padding=0)
        self._cost.getAxis("left").setTicks([[(0, "0"), (highest, f"{highest:.1f}")]])

        same = previous is not None and np.array_equal(previous.distances, inspection.distances)
        if not same:
            self._draw_matrix(inspection)
        frames = path[:, 1]
        low, high = self._matrix.viewRange()[1]
        if not same or frames.min() < low or frames.max() > high:
            margin = 0.5 * np.ptp(frames) + 8
            self._matrix.setYRange(frames.min() - margin, frames.max() + margin, padding=0)

    def show_pair(self, query_frame: int, take_frame: float) -> None:
        if self._inspection is None:
            return
        self._pair.setData([query_frame], [take_frame])
        for cursor in self._cursors:
            cursor.setValue(query_frame)

    def position_of(self, query_frame: float, take_frame: float) -> QPointF:
        """Where a pair of frames is drawn in this widget."""
        return QPointF(self.mapFromScene(self._matrix.vb.mapViewToScene(QPointF(query_frame, take_frame))))

    def picture(self) -> QImage:
        image: QImage = self.grab().toImage()
        return image

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.RightButton:
            for pin in self._pins:
                if (self.position_of(*pin) - event.position()).manhattanLength() <= _PIN_REACH_PX:
                    self.pin_removed.emit(*pin)
                    return
        elif event.button() == Qt.MouseButton.LeftButton and self._inspection:
            self._dragging = True
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragging and _pinning(event):
            self.pair_previewed.emit(*self._pair_at(event))
        elif self._dragging:
            self.scrubbed.emit(self._frame_on_path(event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._dragging and _pinning(event):
            self.pin_added.emit(*self._pair_at(event))
        self._dragging = False

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._inspection and event.button() == Qt.MouseButton.LeftButton and self._over_matrix(event):
            self.pin_added.emit(*self._pair_at(event))

    def _over_matrix(self, event: QMouseEvent) -> bool:
        return bool(self._matrix.vb.sceneBoundingRect().contains(self.mapToScene(event.position().toPoint())))

    def _pair_at(self, event: QMouseEvent) -> Pair:
        assert self._inspection is not None
        point = self._matrix.vb.mapSceneToView(self.mapToScene(event.position().toPoint()))
        across, up = self._inspection.query_frames, self._inspection.take_frames
        return int(across[nearest_samples(across, round(point.x()))]), int(
            up[nearest_samples(up, round(point.y()))]
        )

    def _frame_on_path(self, event: QMouseEvent) -> int:
        """Over the matrix, the path's nearest point on screen, so that a drag in any direction scrubs."""
        assert self._inspection is not None
        query_frame, take_frame = self._pair_at(event)
        if not self._over_matrix(event):
            return query_frame
        path = self._inspection.path
        frames = np.arange(path[0, 0], path[-1, 0] + 1)
        per_x, per_y = self._matrix.vb.viewPixelSize()
        away = np.hypot((frames - query_frame) / per_x, (follow(path, frames) - take_frame) / per_y)
        return int(frames[away.argmin()])

    def _draw_matrix(self, inspection: Inspection) -> None:
        across, up = inspection.query_frames, inspection.take_frames
        # One column for each source frame keeps the picture true where the video's rate varies.
        columns = inspection.distances[nearest_samples(across, np.arange(across[0], across[-1] + 1))]
        low, high = np.percentile(inspection.distances[:, :: len(up) // 500 + 1], [0.5, 99])
        self._image.setImage(columns, levels=(low, max(high, low + 1e-3)))
        step = (up[-1] - up[0]) / max(len(up) - 1, 1) or 1.0
        bounds = QRectF(across[0] - 0.5, up[0] - step / 2, len(columns), step * len(up))
        self._image.setRect(bounds)
        self._matrix.setLimits(yMin=bounds.top(), yMax=bounds.bottom())
        for plot in self._plots:
            plot.setXRange(bounds.left(), bounds.right(), padding=0)

    def _add_plot(self, row: int) -> Any:
        plot = self.addPlot(row=row, col=0, enableMenu=False)
        plot.setMouseEnabled(x=False, y=False)
        plot.disableAutoRange()
        plot.hideButtons()
        plot.hideAxis("bottom")
        plot.getAxis("left").setWidth(_AXIS_WIDTH)
        for side in ("left", "bottom"):
            plot.getAxis(side).setStyle(maxTickLevel=0, tickLength=3)
            plot.getAxis(side).setTickDensity(1.6)
            plot.getAxis(side).enableAutoSIPrefix(False)
        return plot

    def _recolour(self) -> None:
        colours = self._theme.colours
        self.setBackground(colours.panel)
        for plot, title in zip(self._plots, ("take frame", "cost", "speed"), strict=True):
            plot.vb.setBackgroundColor(colours.canvas)
            for side, text in (("left", title), ("bottom", "query frame" if plot is self._speed else None)):
                axis = plot.getAxis(side)
                axis.setPen(colours.border)
                axis.setTextPen(colours.muted)
                axis.setLabel(text, color=colours.muted)
        for curve in (self._cost_curve, self._speed_curve):
            curve.setPen(pg.mkPen(colours.accent, width=1.5))
        self._even_speed.setPen(colours.border)
        for cursor in self._cursors:
            cursor.setPen(colours.muted)


def _add_curve(plot: Any, pen: Any = None, outline: Any = None) -> Any:
    curve = pg.PlotCurveItem(pen=pen, shadowPen=outline, antialias=True)
    curve.setSegmentedLineMode("off")
    # Only the cursor moves during playback, and wide smooth lines are slow to draw again.
    curve.setCacheMode(curve.CacheMode.DeviceCoordinateCache)
    plot.addItem(curve)
    return curve


def _pinning(event: QMouseEvent) -> bool:
    return bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)


def _by_query_frame(path: Ints, values: Floats) -> tuple[Ints, Floats]:
    frames = np.unique(path[:, 0])
    return frames, follow(np.column_stack([path[:, 0], values]), frames)
