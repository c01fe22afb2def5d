"""A timeline row of a take's poses."""

from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QPainter

from ....core.arrays import Floats
from ....core.geometry.view import View, heading
from ...theme import Colours, Theme
from ..skeleton.painting import paint_figure
from .row import Axis, Row


class PoseRow(Row):
    def __init__(self, theme: Theme, title: str = "Poses", height: int = 48) -> None:
        super().__init__(title, height, grows=True)
        self._theme = theme
        self._body: Floats | None = None

    def set_body(self, body: Floats | None) -> None:
        """(T, 15, 3), a pose for each of the timeline's frames."""
        self._body = body
        self.changed.emit()

    def paint(self, painter: QPainter, rect: QRect, axis: Axis, colours: Colours) -> None:
        if self._body is None:
            return
        width = 0.9 * rect.height()
        stride = max(round(width / axis.pixels_per_frame), 1)
        shown = axis.visible()
        for frame in range(
            shown.start // stride * stride + stride // 2, min(shown.stop, len(self._body)), stride
        ):
            pose = self._body[frame]
            place = QRectF(axis.x_of(frame + 0.5) - width / 2, rect.top(), width, rect.height())
            paint_figure(painter, place, pose, View(float(heading(pose)) - 60, 82), self._theme, shadow=False)
