"""Shows one of a report's plots, drawn off the window's thread to fit."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from ...core.progress import Progress
from ..images import to_image
from ..workbench import Workbench

if TYPE_CHECKING:
    from ...core.evaluation.v3dr_report import Report

_PIXELS_AN_INCH = 96


class PlotView(QWidget):
    def __init__(self, bench: Workbench, name: str, title: str) -> None:
        super().__init__()
        self._bench, self._name = bench, name
        self._shown: tuple[Report, str] | None = None
        self.image = QImage()
        self.setAccessibleName(title)
        self.setMinimumSize(360, 280)
        bench.theme.changed.connect(self._draw)

    def show_report(self, report: "Report", protocol: str) -> None:
        self._shown, self.image = (report, protocol), QImage()
        self.update()
        self._draw()

    def showEvent(self, event: QShowEvent) -> None:
        self._draw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._draw()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self._bench.theme.colours.panel))
            painter.drawImage(self.rect(), self.image)

    def _draw(self) -> None:
        if not (self._shown and self.isVisible()):
            return
        (report, protocol), name, colours = self._shown, self._name, self._bench.theme.colours
        inches = self.width() / _PIXELS_AN_INCH, self.height() / _PIXELS_AN_INCH
        dpi = _PIXELS_AN_INCH * self.devicePixelRatio()

        def work(progress: Progress) -> QImage:
            from matplotlib.backends.backend_agg import FigureCanvasAgg

            from ...core.evaluation.v3dr_plots import Ink, plot

            ink = Ink(
                colours.panel, colours.text, colours.muted, colours.raised, colours.accent, colours.second
            )
            figure = plot(report, name, protocol, ink, inches)
            figure.set_dpi(dpi)
            pixels, (width, height) = FigureCanvasAgg(figure).print_to_buffer()  # type: ignore[no-untyped-call]
            return to_image(np.frombuffer(pixels, np.uint8).reshape(height, width, 4)[..., :3])

        self._bench.jobs.start(f"plot {name}", "", work, self._take_image)

    def _take_image(self, image: QImage) -> None:
        self.image = image
        self.update()
