"""A confusion matrix whose cells can be chosen, by mouse or arrow keys."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
)

from ..theme import Theme
from ..widgets import AnyIndex, describe_control, plain_tip

if TYPE_CHECKING:
    from ...core.recognition.confusion import Confusion

_SHARE = Qt.ItemDataRole.UserRole


class Matrix(QTableWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        tip = "Rows are what the clips show, columns what they were taken for. Choose a cell for its clips"
        describe_control(self, "Confusion matrix", tip)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setItemDelegate(_Shading(theme, self))
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
            header.setMinimumSectionSize(26)
            header.setTextElideMode(Qt.TextElideMode.ElideRight)
        self.verticalHeader().setMaximumWidth(180)

    def show_confusion(self, confusion: "Confusion") -> None:
        """The commonest mistake is chosen, since that is what is worth a look."""
        counts = confusion.counts().tolist()
        self.clear()
        self.setRowCount(len(confusion.actions))
        self.setColumnCount(len(confusion.answers))
        for column, answer in enumerate(confusion.answers):
            self.setHorizontalHeaderItem(column, _item(answer, f"Taken for {answer}"))
        cells = []
        for row, action in enumerate(confusion.actions):
            self.setVerticalHeaderItem(row, _item(action, f"Shows {action}"))
            total = sum(counts[row])
            for column, count in enumerate(counts[row]):
                tip = f"{count} of {total} clips of {action} were taken for {confusion.answers[column]}"
                item = _item(str(count or ""), tip)
                item.setData(_SHARE, count / max(total, 1))
                self.setItem(row, column, item)
                cells.append((count > 0 and row != column, count, -row, -column))
        *_, row, column = max(cells)
        self.setCurrentCell(-row, -column)


def _item(text: str, tip: str) -> QTableWidgetItem:
    item = QTableWidgetItem(text)
    item.setToolTip(plain_tip(tip))
    item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, tip)
    return item


class _Shading(QStyledItemDelegate):
    """Right answers in one colour and mistakes in the other, as deep as their share of the row."""

    def __init__(self, theme: Theme, parent: Matrix) -> None:
        super().__init__(parent)
        self._theme = theme

    def sizeHint(self, option: QStyleOptionViewItem, index: AnyIndex) -> QSize:
        return QSize(26, 26)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: AnyIndex) -> None:
        colours, share = self._theme.colours, index.data(_SHARE) or 0
        fill = QColor(colours.accent if index.row() == index.column() else colours.second)
        fill.setAlphaF(share and 0.15 + 0.45 * share)
        painter.save()
        painter.fillRect(option.rect, fill)
        painter.setPen(QPen(QColor(colours.text), 2))
        painter.drawText(option.rect, Qt.AlignmentFlag.AlignCenter, index.data() or "")
        if option.state & QStyle.StateFlag.State_Selected:
            painter.drawRect(option.rect.adjusted(1, 1, -1, -1))
        painter.restore()
