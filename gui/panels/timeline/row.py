"""The frame axis that a timeline's rows share, and what a row must provide."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, QPointF, QRect, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter

from ...theme import Colours

_FEWEST_FRAMES_SHOWN = 8


@dataclass
class Axis:
    """Frame i fills the stretch from `x_of(i)` to `x_of(i + 1)`, in the timeline widget's pixels."""

    length: int = 0
    first: float = 0.0
    span: float = 1.0
    left: int = 0
    width: int = 1

    @property
    def pixels_per_frame(self) -> float:
        return self.width / self.span

    def x_of(self, frame: float) -> float:
        return self.left + (frame - self.first) * self.pixels_per_frame

    def frame_at(self, x: float) -> float:
        """Fractional: take `int` for the frame under x, and `round` for the nearest edge between frames."""
        return self.first + (x - self.left) / self.pixels_per_frame

    def visible(self) -> range:
        return range(int(self.first), min(self.length, int(self.first + self.span) + 1))

    def show(self, first: float, span: float) -> None:
        self.span = max(min(max(span, _FEWEST_FRAMES_SHOWN), self.length), 1)
        self.first = max(min(first, self.length - self.span), 0)


class Row(QObject):
    """One strip of a timeline. Its picture is kept until it emits `changed`, so playback costs it nothing."""

    changed = Signal()

    def __init__(self, title: str, height: int, grows: bool = False) -> None:
        super().__init__()
        self.title, self.height, self.grows = title, height, grows

    def paint(self, painter: QPainter, rect: QRect, axis: Axis, colours: Colours) -> None:
        raise NotImplementedError

    def paint_title(self, painter: QPainter, rect: QRect, colours: Colours) -> None:
        painter.setPen(QColor(colours.muted))
        text = painter.fontMetrics().elidedText(self.title, Qt.TextElideMode.ElideRight, rect.width() - 12)
        painter.drawText(rect.adjusted(8, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, text)

    def press(self, event: QMouseEvent, axis: Axis) -> bool:
        """Return True to take the drag. Otherwise it scrubs. Left of `axis.left` is the title."""
        return False

    def drag(self, event: QMouseEvent, axis: Axis) -> None:
        """The mouse moved after `press` took it."""

    def drop(self, event: QMouseEvent, axis: Axis) -> None:
        """The button was let go after `press` took it."""

    def hover(self, position: QPointF | None, axis: Axis) -> None:
        """The pointer moved over the row with no button down, or left it."""

    def cursor_at(self, x: float, axis: Axis) -> Qt.CursorShape:
        return Qt.CursorShape.ArrowCursor

    def release(self) -> None:
        """Stop any background work."""
