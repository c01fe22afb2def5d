"""The timeline's top row: frame numbers, and the in and out marks."""

import math

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter

from ...playhead import Playhead
from ...theme import Colours
from .row import Axis, Row

_GRIP_PX = 6
_NUMBER_SPACING_PX = 64


class Ruler(Row):
    """Dragging a mark moves it. Shift-dragging marks a new range."""

    def __init__(self, playhead: Playhead) -> None:
        super().__init__("Frame", 20)
        self._playhead = playhead
        self._fixed_edge = 0
        playhead.marks_changed.connect(self.changed)

    def paint(self, painter: QPainter, rect: QRect, axis: Axis, colours: Colours) -> None:
        if marks := self._playhead.marks:
            left, right = map(axis.x_of, marks)
            painter.fillRect(QRectF(left, rect.top(), right - left, rect.height()), QColor(colours.selected))
        wanted = max(_NUMBER_SPACING_PX / axis.pixels_per_frame, 1)
        power = 10 ** int(math.log10(wanted))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= wanted)
        painter.setPen(QColor(colours.muted))
        for frame in range(axis.visible().start // step * step, axis.visible().stop, step):
            x = axis.x_of(frame + 0.5)
            painter.drawLine(QPointF(x, rect.bottom() - 4), QPointF(x, rect.bottom()))
            # Cut short, 900 would read as 9.
            if x + 4 + painter.fontMetrics().horizontalAdvance(str(frame)) <= rect.right():
                painter.drawText(QPointF(x + 4, rect.bottom() - 4), str(frame))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours.accent))
        for edge, shift in zip(marks or (), (0, -_GRIP_PX), strict=False):
            painter.drawRoundedRect(
                QRectF(axis.x_of(edge) + shift, rect.top(), _GRIP_PX, rect.height()), 2, 2
            )

    def press(self, event: QMouseEvent, axis: Axis) -> bool:
        other_edge = self._other_edge(event.position().x(), axis)
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            other_edge = round(axis.frame_at(event.position().x()))
        self._fixed_edge = other_edge or 0
        return other_edge is not None and event.button() == Qt.MouseButton.LeftButton

    def drag(self, event: QMouseEvent, axis: Axis) -> None:
        edge = round(axis.frame_at(event.position().x()))
        if edge != self._fixed_edge:
            self._playhead.pause()
            self._playhead.set_marks((min(edge, self._fixed_edge), max(edge, self._fixed_edge)), commit=False)
            self._playhead.seek(edge if edge < self._fixed_edge else edge - 1)

    def drop(self, event: QMouseEvent, axis: Axis) -> None:
        self._playhead.set_marks(self._playhead.marks)

    def cursor_at(self, x: float, axis: Axis) -> Qt.CursorShape:
        return (
            Qt.CursorShape.ArrowCursor if self._other_edge(x, axis) is None else Qt.CursorShape.SizeHorCursor
        )

    def _other_edge(self, x: float, axis: Axis) -> int | None:
        """The mark opposite the one at x."""
        if not self._playhead.marks:
            return None
        near, far = sorted(self._playhead.marks, key=lambda edge: abs(axis.x_of(edge) - x))
        return far if abs(axis.x_of(near) - x) <= _GRIP_PX else None
