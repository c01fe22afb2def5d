"""How one action's lane is drawn."""

from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QMouseEvent, QPainter, QPen

from ...core.labels.actions import Action
from ...core.labels.intervals import Span
from ..panels.timeline.row import Axis, Row
from ..theme import Colours
from .desk import Item, Kind

if TYPE_CHECKING:
    from .lane_mouse import LaneMouse

OWN_SHARE = 0.64
"""Of a lane's height, when another annotator's labels lie under one's own."""

_CENTRED = Qt.AlignmentFlag.AlignCenter


class Look(NamedTuple):
    """Everything that a lane shows, so that it is drawn again only when that changes."""

    labels: tuple[Span, ...] = ()
    others: tuple[Span, ...] | None = None
    suggestions: tuple[tuple[Span, float], ...] = ()
    disputes: tuple[tuple[Span, tuple[Span, ...] | None], ...] = ()
    selection: Item | None = None
    unfinished: Span | None = None
    """Being drawn, by a key or the mouse."""


class LaneRow(Row):
    def __init__(self, action: Action, height: int, mouse: "LaneMouse") -> None:
        super().__init__(action.name, height, grows=True)
        self.action, self._mouse = action, mouse
        self.look = Look()

    def set_look(self, look: Look) -> None:
        if look != self.look:
            self.look = look
            self.changed.emit()

    def press(self, event: QMouseEvent, axis: Axis) -> bool:
        return self._mouse.press(self, event)

    def drag(self, event: QMouseEvent, axis: Axis) -> None:
        self._mouse.drag(event)

    def drop(self, event: QMouseEvent, axis: Axis) -> None:
        self._mouse.drop()

    def cursor_at(self, x: float, axis: Axis) -> Qt.CursorShape:
        return self._mouse.cursor_at(self, x)

    def paint_title(self, painter: QPainter, rect: QRect, colours: Colours) -> None:
        look, colour = self.look, QColor(self.action.colour)
        side = min(rect.height(), 18)
        cap = QRectF(8, rect.top() + (rect.height() - side) / 2, side + 2, side)
        if look.unfinished or look.selection:
            painter.fillRect(rect, QColor(colours.selected))
        _bar(painter, cap, colour, radius=3)
        text = painter.fontMetrics().elidedText(
            self.title, Qt.TextElideMode.ElideRight, int(rect.width() - cap.right() - 9)
        )
        painter.setPen(QColor(colours.text if look.labels or look.unfinished else colours.muted))
        painter.drawText(rect.adjusted(int(cap.right()) + 6, -2, 0, 2), Qt.AlignmentFlag.AlignVCenter, text)
        _use_small_font(painter, bold=True)
        painter.setPen(_ink_on(colour))
        painter.drawText(cap, _CENTRED, self.action.key)

    def paint(self, painter: QPainter, rect: QRect, axis: Axis, colours: Colours) -> None:
        look, colour, shown = self.look, QColor(self.action.colour), axis.visible()
        own = rect.height() * (1 if look.others is None else OWN_SHARE)
        faint = QColor(colour)
        faint.setAlphaF(0.22)
        _use_small_font(painter)

        def box(span: Span, top: float = 0, height: float = own) -> QRectF:
            # Clamped, so that a long interval's text stays in view when zoomed in.
            left, right = max(axis.x_of(span[0]), rect.left() - 4), min(axis.x_of(span[1]), rect.right() + 4)
            return QRectF(left, rect.top() + top, max(right - left - 1, 1.5), height)

        def in_view(span: Span) -> bool:
            return span[0] < shown.stop and span[1] > shown.start

        for span, settled in look.disputes:
            if settled is None and in_view(span):
                tint, area = QColor(colours.second), box(span, 0, rect.height())
                tint.setAlphaF(0.3)
                painter.fillRect(area.adjusted(-2, 0, 2, 0), tint)
        for span in filter(in_view, look.labels):
            _bar(painter, box(span), colour)
        for span, confidence in look.suggestions:
            if in_view(span):
                _bar(
                    painter,
                    box(span).adjusted(0.5, 0.5, -0.5, -0.5),
                    faint,
                    QPen(colour, 1.2, Qt.PenStyle.DashLine),
                )
                _write(painter, box(span), f"{confidence:.2f}?", QColor(colours.text))
        for disputed, settled in look.disputes:
            # Over the labels, so that it shows whatever their colour.
            if settled is None and in_view(disputed):
                painter.fillRect(box(disputed), QBrush(QColor(colours.text), Qt.BrushStyle.BDiagPattern))
            for span in filter(in_view, settled or ()):
                _bar(painter, box(span, 0.75, rect.height() - 1.5), None, QPen(QColor(colours.accent), 1.5))
        if look.unfinished:
            _bar(painter, box(look.unfinished).adjusted(0, 0.5, 0, -0.5), faint, QPen(colour, 1.2))
            _write(painter, box(look.unfinished), frames_text(look.unfinished), QColor(colours.text))
        if (item := look.selection) and in_view(item.span):
            outline = box(item.span)
            style = Qt.PenStyle.DashLine if item.kind is Kind.SUGGESTION else Qt.PenStyle.SolidLine
            _bar(painter, outline.adjusted(0, 0.75, 0, -0.75), None, QPen(QColor(colours.text), 1.5, style))
            if item.kind is Kind.LABEL:
                _write(painter, outline, frames_text(item.span), _ink_on(colour))
        # Last, because they are so thin that an outline would hide them.
        for span in filter(in_view, look.others or ()):
            _bar(painter, box(span, own + 1, rect.height() - own - 1), QColor(colours.muted), radius=1.5)


def frames_text(span: Span) -> str:
    """The first and the last frame, as the playhead counts them."""
    return f"{span[0]}–{span[1] - 1}"


def _bar(
    painter: QPainter, box: QRectF, fill: QColor | None, pen: QPen | None = None, radius: float = 2.5
) -> None:
    painter.setPen(Qt.PenStyle.NoPen if pen is None else pen)
    painter.setBrush(Qt.BrushStyle.NoBrush if fill is None else fill)
    painter.drawRoundedRect(box, radius, radius)


def _write(painter: QPainter, box: QRectF, text: str, ink: QColor) -> None:
    metrics = painter.fontMetrics()
    if box.width() > metrics.horizontalAdvance(text) + 8 and box.height() > metrics.ascent() + 1:
        painter.setPen(ink)
        painter.drawText(box.adjusted(0, -3, 0, 3), _CENTRED, text)


def _use_small_font(painter: QPainter, bold: bool = False) -> None:
    font = painter.font()
    font.setPixelSize(11)
    font.setBold(bold)
    painter.setFont(font)


def _ink_on(colour: QColor) -> QColor:
    brightness = 0.3 * colour.redF() + 0.59 * colour.greenF() + 0.11 * colour.blueF()
    return QColor("#14171c" if brightness > 0.5 else "#ffffff")
