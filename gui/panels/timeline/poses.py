"""A timeline row of a take's poses."""

import math
import time

from PySide6.QtCore import QRect, QSize, Qt, QTimer
from PySide6.QtGui import QPainter, QPixmap

from ....core.arrays import Floats
from ....core.geometry.view import View, heading
from ...theme import Colours, Theme
from ..skeleton.painting import paint_figure
from .row import Axis, Row

_SECONDS_A_TURN = 0.012


class PoseRow(Row):
    """A whole row takes longer to draw than a key press should wait, so it fills in over a few turns."""

    def __init__(self, theme: Theme, title: str = "Poses", height: int = 48) -> None:
        super().__init__(title, height, grows=True)
        self._theme = theme
        self._body: Floats | None = None
        self._pictures: dict[int, QPixmap] = {}
        self._look = QSize(), 1.0
        self._rest = QTimer(self, singleShot=True, interval=1)
        self._rest.timeout.connect(self.changed)

    def set_body(self, body: Floats | None) -> None:
        """(T, 15, 3), a pose for each of the timeline's frames."""
        self._body, self._pictures = body, {}
        self.changed.emit()

    def paint(self, painter: QPainter, rect: QRect, axis: Axis, colours: Colours) -> None:
        if self._body is None:
            return
        size, ratio = QSize(round(0.9 * rect.height()), rect.height()), painter.device().devicePixelRatioF()
        if (size, ratio) != self._look:
            self._look, self._pictures = (size, ratio), {}
        kept, deadline = dict[int, QPixmap](), math.inf
        stride = max(round(size.width() / axis.pixels_per_frame), 1)
        shown = axis.visible()
        for frame in range(
            shown.start // stride * stride + stride // 2, min(shown.stop, len(self._body)), stride
        ):
            if frame not in self._pictures:
                if time.perf_counter() > deadline:
                    self._rest.start()
                    continue
                deadline = min(deadline, time.perf_counter() + _SECONDS_A_TURN)
                self._pictures[frame] = self._drawn(self._body[frame], size, ratio)
            kept[frame] = self._pictures[frame]
            painter.drawPixmap(round(axis.x_of(frame + 0.5) - size.width() / 2), rect.top(), kept[frame])
        self._pictures = kept

    def _drawn(self, pose: Floats, size: QSize, ratio: float) -> QPixmap:
        picture = QPixmap(size * ratio)
        picture.setDevicePixelRatio(ratio)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            view = View(float(heading(pose)) - 60, 82)
            paint_figure(
                painter, QRect(0, 0, size.width(), size.height()), pose, view, self._theme, shadow=False
            )
        return picture
