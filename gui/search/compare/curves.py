"""Error over time: of each joint, of the whole pose, and in timing. Dragging on it scrubs."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent

from ...theme import Theme
from ...turns import in_own_turn
from ...widgets import describe_control
from .shades import SCALES, SHADES

if TYPE_CHECKING:
    from ....core.comparison.comparison import Comparison

_MOST_COLUMNS = 2000


class ErrorCurves(pg.GraphicsLayoutWidget):
    scrubbed = Signal(int)

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        describe_control(self, "Error over time", "Drag to scrub. Triangles mark the worst moments.")
        self.setMinimumHeight(230)
        self._theme = theme
        self._cursors: list[Any] = []
        in_own_turn(self, self._build)

    def _build(self) -> None:
        """Plots are slow to make, so they are made neither with the view nor with its first comparison."""
        if self._cursors:
            return
        self.ci.setContentsMargins(2, 6, 10, 0)
        self.ci.setSpacing(4)
        self._joints, self._mean, self._delay = self._plots = [self._add_plot(row) for row in range(3)]
        self._mean.setFixedHeight(48)
        self._delay.setFixedHeight(76)
        self._delay.showAxis("bottom")
        self._joints.invertY()
        self._image = pg.ImageItem(axisOrder="col-major", lut=SHADES)
        self._joints.addItem(self._image)
        self._on_time = self._delay.addLine(y=0)
        self._curves = [plot.plot(connect="finite") for plot in (self._mean, self._delay)]
        for curve in self._curves:
            curve.curve.setCacheMode(curve.CacheMode.DeviceCoordinateCache)
        self._worst = pg.ScatterPlotItem(symbol="t", size=10, pen=None)
        self._mean.addItem(self._worst)
        self._cursors = [plot.addLine(x=0) for plot in self._plots]
        self._recolour()
        self._theme.changed.connect(self._recolour)

    def set_comparison(self, comparison: "Comparison", measure: str, worst_rows: list[int]) -> None:
        self._build()
        frames, (_, highest, unit) = comparison.frames, SCALES[measure]
        starts = np.arange(0, len(frames), len(frames) // _MOST_COLUMNS + 1)
        # The worst of each column, so that a long take hides no fault.
        errors = np.fmax.reduceat(comparison.errors[measure], starts)
        names = [name.replace("_", " ") for name in comparison.by_joint(measure)]
        self._image.setImage(errors, levels=(0, highest))
        self._image.setRect(QRectF(frames[0] - 0.5, -0.5, len(frames), len(names)))
        self._joints.getAxis("left").setTicks([list(enumerate(names))])
        self._joints.setYRange(-0.5, len(names) - 0.5, padding=0)

        means = comparison.over_time(measure)
        self._curves[0].setData(frames[starts], np.fmax.reduceat(means, starts))
        self._worst.setData(frames[worst_rows], means[worst_rows])
        top = max(float(np.ceil(np.nanmax(means))), highest / 5)
        self._mean.setYRange(-0.2 * top, 1.2 * top, padding=0)
        self._mean.getAxis("left").setTicks([[(0, "0"), (top, f"mean {top:.0f} {unit}".replace(" °", "°"))]])

        self._curves[1].setData(frames[starts], comparison.delays[starts])
        reach = max(float(np.ceil(10 * np.abs(comparison.delays).max())) / 10, 0.1)
        self._delay.setYRange(-1.5 * reach, 1.5 * reach, padding=0)
        self._delay.getAxis("left").setTicks([[(reach, f"{reach:g} s late"), (-reach, f"{reach:g} s early")]])
        for plot in self._plots:
            plot.setXRange(frames[0] - 0.5, frames[-1] + 0.5, padding=0)

    def show_frame(self, frame: int) -> None:
        for cursor in self._cursors:
            cursor.setValue(frame)

    def position_of(self, frame: float) -> QPointF:
        return QPointF(self.mapFromScene(self._joints.vb.mapViewToScene(QPointF(frame, 0))))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._cursors and event.buttons() & Qt.MouseButton.LeftButton:
            point = self._joints.vb.mapSceneToView(self.mapToScene(event.position().toPoint()))
            self.scrubbed.emit(round(point.x()))

    def _add_plot(self, row: int) -> Any:
        plot = self.addPlot(row=row, col=0, enableMenu=False)
        plot.setMouseEnabled(x=False, y=False)
        plot.disableAutoRange()
        plot.hideButtons()
        plot.hideAxis("bottom")
        font = self.font()
        font.setPointSizeF(0.8 * font.pointSizeF())
        plot.getAxis("left").setWidth(self.fontMetrics().horizontalAdvance("mean 888 mm") + 4)
        # pyqtgraph would leave out names once they crowd.
        plot.getAxis("left").setStyle(
            tickFont=font, tickLength=0, textFillLimits=[(0, 9)], hideOverlappingLabels=False
        )
        plot.getAxis("bottom").setStyle(tickFont=font, maxTickLevel=0, tickLength=3)
        plot.getAxis("bottom").setTickDensity(2)
        plot.getAxis("bottom").enableAutoSIPrefix(False)
        return plot

    def _recolour(self) -> None:
        colours = self._theme.colours
        self.setBackground(colours.panel)
        for plot, cursor in zip(self._plots, self._cursors, strict=True):
            plot.vb.setBackgroundColor(colours.canvas)
            cursor.setPen(pg.mkPen("#ffffff" if plot is self._joints else colours.muted, width=1.5))
            for side in ("left", "bottom"):
                plot.getAxis(side).setPen(colours.border)
                plot.getAxis(side).setTextPen(colours.muted)
        self._delay.getAxis("bottom").setLabel("reference frame", color=colours.muted)
        for curve in self._curves:
            curve.setPen(pg.mkPen(colours.accent, width=1.5))
        self._on_time.setPen(colours.border)
        self._worst.setBrush(colours.second)
