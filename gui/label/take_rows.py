"""How one take looks in the list: status, name, description, and its labels in small."""

from collections.abc import Callable
from enum import Enum

from PySide6.QtCore import QObject, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPixmap
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from ...core.labels.labelset import Status
from ...core.project.sheet import Sheet
from ..widgets import AnyIndex
from .desk import Desk
from .roster import Entry

_MARGIN = 8
_ICON = 16
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Standing(Enum):
    """How far a take has got, with its words, icon and colour."""

    UNSEEN = "Not yet looked at", "circle-outline", "muted"
    STARTED = "Started", "circle-half-full", "accent"
    DONE = "Done", "check-circle", "good"
    EMPTY = "Done: no action here", "check-circle-outline", "good"
    FLAGGED = "Flagged", "flag", "warning"


def standing(sheet: Sheet, recording: int) -> Standing:
    status, labelled = sheet.review(recording).status, recording in sheet.lanes
    if status is Status.FLAGGED:
        return Standing.FLAGGED
    if status is Status.DONE:
        return Standing.DONE if labelled else Standing.EMPTY
    return Standing.STARTED if labelled else Standing.UNSEEN


class TakeRows(QStyledItemDelegate):
    def __init__(self, desk: Desk, entry_at: Callable[[int], Entry], parent: QObject) -> None:
        super().__init__(parent)
        self._desk, self._entry_at = desk, entry_at
        self._icons: dict[tuple[Standing, bool, float], QPixmap] = {}

    def sizeHint(self, option: QStyleOptionViewItem, index: AnyIndex) -> QSize:
        return QSize(120, 2 * option.fontMetrics.height() + 16)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: AnyIndex) -> None:
        desk, entry = self._desk, self._entry_at(index.row())
        colours, metrics, rect = desk.bench.theme.colours, option.fontMetrics, option.rect
        state, length = standing(desk.sheet, entry.id), desk.length(entry)
        painter.save()
        if entry is desk.entry:
            painter.fillRect(rect, QColor(colours.selected))
        line = QRect(rect.left() + _ICON + 2 * _MARGIN, rect.top() + 4, 0, metrics.height())
        line.setRight(rect.right() - _MARGIN)
        icon = self._icon(state, painter.device().devicePixelRatioF())
        painter.drawPixmap(rect.left() + _MARGIN, line.center().y() - _ICON // 2 + 1, icon)

        aside = f"{length / entry.fps:.1f} s" if length else ""
        aside = f"no action · {aside}" if state is Standing.EMPTY else aside
        painter.setPen(QColor(colours.muted))
        painter.drawText(line, _RIGHT, aside)
        about = " ".join(entry.description.split()) or desk.sheet.review(entry.id).note
        about = metrics.elidedText(about, Qt.TextElideMode.ElideRight, line.width())
        painter.drawText(line.translated(0, line.height()), _LEFT, about)
        font = QFont(option.font)
        font.setWeight(QFont.Weight.DemiBold)
        painter.setFont(font)
        painter.setPen(QColor(colours.text))
        room = line.width() - metrics.horizontalAdvance(aside) - _MARGIN
        painter.drawText(
            line, _LEFT, painter.fontMetrics().elidedText(entry.title, Qt.TextElideMode.ElideMiddle, room)
        )
        if state is not Standing.UNSEEN:
            self._paint_labels(
                painter, QRectF(line.left(), rect.bottom() - 7, line.width(), 4), entry, length
            )
        painter.restore()

    def _icon(self, state: Standing, pixel_ratio: float) -> QPixmap:
        theme = self._desk.bench.theme
        key = state, theme.dark, pixel_ratio
        if key not in self._icons:
            self._icons[key] = theme.icon(*state.value[1:]).pixmap(QSize(_ICON, _ICON), pixel_ratio)
        return self._icons[key]

    def _paint_labels(self, painter: QPainter, bar: QRectF, entry: Entry, length: int) -> None:
        painter.fillRect(bar, QColor(self._desk.bench.theme.colours.raised))
        lanes = self._desk.sheet.lanes.get(entry.id, {})
        spans = [
            (span, action.colour) for action in self._desk.actions for span in lanes.get(action.name, ())
        ]
        # Short ones last, so that a kick shows on top of a walk.
        for (start, stop), colour in sorted(spans, key=lambda each: each[0][0] - each[0][1]):
            scale = bar.width() / length
            part = QRectF(
                bar.left() + start * scale, bar.top(), max((stop - start) * scale, 1.5), bar.height()
            )
            painter.fillRect(part, QColor(colour))
