"""Rows over one frame axis, with the playhead. The wheel zooms; Shift+wheel or a middle drag pans."""

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from ...playhead import Playhead
from ...theme import Theme
from .row import Axis, Row
from .ruler import Ruler

_GAP = 2
_RIGHT_MARGIN = 10
_HEAD_REACH = 7


class Timeline(QWidget):
    def __init__(self, playhead: Playhead, theme: Theme, title_width: int = 84) -> None:
        super().__init__(accessibleName="Timeline", mouseTracking=True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._playhead, self._theme = playhead, theme
        self.axis = Axis(left=title_width)
        self.rows: list[Row] = []
        self._pictures: dict[Row, QPixmap] = {}
        self._dragged: Row | None = None
        self._last_x = self._head_x = 0.0
        self.ruler = Ruler(playhead)
        self.add_row(self.ruler)
        playhead.loaded.connect(self._show_all)
        playhead.moved.connect(self._follow)
        playhead.marks_changed.connect(self.update)
        theme.changed.connect(self._redraw)
        self._show_all()

    def add_row(self, row: Row, before: Row | None = None) -> None:
        row.setParent(self)
        row.changed.connect(self._redraw_sender)
        self.rows.insert(self.rows.index(before) if before else len(self.rows), row)
        self._arrange()

    def remove_row(self, row: Row) -> None:
        self.rows.remove(row)
        self._dragged = None
        row.changed.disconnect(self._redraw_sender)
        row.release()
        row.deleteLater()
        self._arrange()

    def rects(self) -> dict[Row, QRect]:
        """Where each row is, without its title."""
        spare = max(self.height() - self.minimumHeight(), 0) // max(sum(row.grows for row in self.rows), 1)
        rects, top = {}, 0
        for row in self.rows:
            rects[row] = QRect(self.axis.left, top, self.axis.width, row.height + spare * row.grows)
            top += rects[row].height() + _GAP
        return rects

    def zoom(self, steps: float, about: float | None = None) -> None:
        """In (1), out (-1), or to fit (0), about a frame: the playhead's unless given."""
        axis, about = self.axis, self._playhead.frame + 0.5 if about is None else about
        share = (about - axis.first) / axis.span
        axis.show(axis.first, axis.span / 1.5**steps if steps else axis.length)
        self._pan_to(about - share * axis.span)

    def release(self) -> None:
        for row in self.rows:
            row.release()

    def sizeHint(self) -> QSize:
        return QSize(600, self.minimumHeight())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.axis.width = max(self.width() - self.axis.left - _RIGHT_MARGIN, 1)
        self._redraw()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, axis = self._theme.colours, self.axis
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(colours.panel))
            for row, rect in self.rects().items():
                if rect.top() <= event.rect().bottom() and rect.bottom() >= event.rect().top():
                    painter.drawPixmap(0, rect.top(), self._picture(row, rect))
            if not axis.length:
                return
            painter.setClipRect(axis.left, 0, axis.width, self.height())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if marks := self._playhead.marks:
                veil = QColor(colours.panel)
                veil.setAlphaF(0.55)
                for left, right in ((axis.left, axis.x_of(marks[0])), (axis.x_of(marks[1]), self.width())):
                    painter.fillRect(
                        QRectF(left, self.ruler.height, max(right - left, 0), self.height()), veil
                    )
            x = self._head_x = axis.x_of(self._playhead.frame + 0.5)
            for colour, width in ((colours.panel, 4), (colours.text, 1.6)):
                painter.setPen(QPen(QColor(colour), width))
                painter.drawLine(QPointF(x, 0), QPointF(x, self.height()))
            painter.setBrush(QColor(colours.text))
            painter.drawConvexPolygon([QPointF(x - 4, 0), QPointF(x + 4, 0), QPointF(x, 6)])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._last_x = event.position().x()
        if not self.axis.length or event.button() == Qt.MouseButton.MiddleButton:
            return
        row = self._row_at(event)
        marking = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        for candidate in filter(None, (row, self.ruler if marking else None)):
            if candidate.press(event, self.axis):
                self._dragged = candidate
                return
        if self._last_x >= self.axis.left:
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x, last_x, self._last_x = event.position().x(), self._last_x, event.position().x()
        if self._dragged:
            self._dragged.drag(event, self.axis)
        elif event.buttons() & Qt.MouseButton.MiddleButton:
            self._pan_to(self.axis.first + (last_x - x) / self.axis.pixels_per_frame)
        elif event.buttons() & Qt.MouseButton.LeftButton:
            self._playhead.pause()
            self._playhead.seek(int(self.axis.frame_at(x)))
        else:
            row = self._row_at(event)
            self.setCursor(row.cursor_at(x, self.axis) if row else Qt.CursorShape.ArrowCursor)
            for each in self.rows:
                each.hover(event.position() if each is row else None, self.axis)

    def leaveEvent(self, event: QEvent) -> None:
        for row in self.rows:
            row.hover(None, self.axis)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        row, self._dragged = self._dragged, None
        if row:
            row.drop(event, self.axis)

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn = event.angleDelta()
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier or abs(turn.x()) > abs(turn.y()):
            self._pan_to(self.axis.first - (turn.x() or turn.y()) / self.axis.pixels_per_frame)
        elif event.position().x() < self.axis.left:
            # Over the titles, the wheel is left to a scroll area round the timeline.
            event.ignore()
        elif turn.y():
            self.zoom(turn.y() / 120, self.axis.frame_at(event.position().x()))

    def _row_at(self, event: QMouseEvent) -> Row | None:
        y = event.position().y()
        return next((row for row, rect in self.rects().items() if y <= rect.bottom() + _GAP), None)

    def _picture(self, row: Row, rect: QRect) -> QPixmap:
        ratio = self.devicePixelRatioF()
        if row not in self._pictures or self._pictures[row].devicePixelRatio() != ratio:
            colours = self._theme.colours
            picture = self._pictures[row] = QPixmap(QSize(self.width(), rect.height()) * ratio)
            picture.setDevicePixelRatio(ratio)
            picture.fill(QColor(colours.panel))
            with QPainter(picture) as painter:
                painter.setFont(self.font())
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.translate(0, -rect.top())
                row.paint_title(painter, QRect(0, rect.top(), rect.left(), rect.height()), colours)
                painter.setClipRect(rect)
                painter.fillRect(rect, QColor(colours.canvas))
                if self.axis.length:
                    row.paint(painter, rect, self.axis, colours)
        return self._pictures[row]

    def _arrange(self) -> None:
        self.setMinimumHeight(sum(row.height + _GAP for row in self.rows))
        self._redraw()

    def _show_all(self) -> None:
        self.axis.length = self._playhead.length
        self.zoom(0)

    def _pan_to(self, first: float) -> None:
        self.axis.show(first, self.axis.span)
        self._redraw()

    def _follow(self, frame: int) -> None:
        axis = self.axis
        if not axis.first <= frame + 0.5 <= axis.first + axis.span:
            self._pan_to(frame - axis.span * (0.1 if frame > axis.first else 0.9))
        for x in (self._head_x, axis.x_of(frame + 0.5)):
            self.update(int(x) - _HEAD_REACH, 0, 2 * _HEAD_REACH + 1, self.height())

    def _redraw(self) -> None:
        self._pictures.clear()
        self.update()

    def _redraw_sender(self) -> None:
        row = self.sender()
        assert isinstance(row, Row)
        self._pictures.pop(row, None)
        rect = self.rects()[row]
        self.update(0, rect.top(), self.width(), rect.height())
