"""The best six matches, each following the query."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from ..panels.skeleton.painting import paint_figure
from ..workbench import Workbench
from .finder import Finder

_CELLS = 6
_CAPTION_HEIGHT = 22


class MatchGrid(QWidget):
    def __init__(self, bench: Workbench, finder: Finder) -> None:
        super().__init__(accessibleName="The best six matches")
        self._theme, self._finder = bench.theme, finder
        self.frame = 0
        self.setMinimumSize(160, 120)

    def show_frame(self, frame: int) -> None:
        self.frame = frame
        self.update()

    def cells(self) -> list[QRect]:
        count = min(_CELLS, len(self._finder.found.aligned)) if self._finder.found else 0
        # The arrangement in which a standing figure comes out largest.
        columns = max(
            (1, 2, 3, 6), key=lambda across: min(self.width() / across / 0.7, self.height() * across / _CELLS)
        )
        width, height = (self.width() - 4) // columns, (self.height() - 4) * columns // _CELLS
        return [
            QRect(4 + rank % columns * width, 4 + rank // columns * height, width - 4, height - 4)
            for rank in range(count)
        ]

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for rank, cell in enumerate(self.cells()):
            if cell.contains(event.position().toPoint()):
                self._finder.select(rank)

    def paintEvent(self, event: QPaintEvent) -> None:
        found, colours = self._finder.found, self._theme.colours
        if found is None:
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for rank, (cell, aligned) in enumerate(zip(self.cells(), found.aligned, strict=False)):
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(colours.selected if rank == self._finder.rank else colours.canvas))
                painter.drawRoundedRect(cell, 6, 6)
                pose = aligned.pose(aligned.take_frame(self.frame))
                paint_figure(
                    painter, cell.adjusted(2, 2, -2, -_CAPTION_HEIGHT), pose, aligned.match.view, self._theme
                )
                caption = cell.adjusted(4, cell.height() - _CAPTION_HEIGHT, -4, 0)
                text = self.fontMetrics().elidedText(
                    f"{rank + 1}   {aligned.match.take}", Qt.TextElideMode.ElideRight, caption.width()
                )
                painter.setPen(QColor(colours.text))
                painter.drawText(caption, Qt.AlignmentFlag.AlignCenter, text)
