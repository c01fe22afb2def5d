"""The ranked results, as cards with moving thumbnails."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QRect, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QFont, QFontMetrics, QHideEvent, QPainter, QShowEvent
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from ..theme import Theme
from ..widgets import AnyIndex, plain_tip
from .aligned import Aligned
from .captions import view_text, whole_text
from .finder import Found
from .thumbnails import THUMBNAIL_FPS, Thumbnails

_CARD_HEIGHT = 78
_THUMBNAIL_WIDTH = 62


class CardList(QListView):
    def __init__(self, theme: Theme) -> None:
        super().__init__(uniformItemSizes=True)
        self.setAccessibleName("Results")
        self.setMouseTracking(True)
        self._cards, self._thumbnails = _Cards(self), Thumbnails(theme)
        self.setModel(self._cards)
        self.setItemDelegate(_CardPainter(theme, self._cards, self._thumbnails, self))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        # The workspace's keys move through the results, wherever the focus is.
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._timer = QTimer(self, interval=1000 // THUMBNAIL_FPS)
        self._timer.timeout.connect(self._animate)

    def show_results(self, found: Found | None) -> None:
        self._thumbnails.reset(found.index.library.state if found else "")
        self._cards.beginResetModel()
        self._cards.aligned = found.aligned if found else []
        self._cards.verdicts = [found.verdict(each.match.file) for each in found.aligned] if found else []
        self._cards.endResetModel()

    def show_rank(self, rank: int) -> None:
        self.setCurrentIndex(self._cards.index(rank))

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    def _animate(self) -> None:
        self._thumbnails.tick()
        self.viewport().update(0, 0, _THUMBNAIL_WIDTH + 10, self.height())


class _Cards(QAbstractListModel):
    def __init__(self, parent: CardList) -> None:
        super().__init__(parent)
        self.aligned: list[Aligned] = []
        self.verdicts: list[bool | None] = []

    def rowCount(self, parent: AnyIndex = QModelIndex()) -> int:  # noqa: B008 - Qt's signature
        return 0 if parent.isValid() else len(self.aligned)

    def data(self, index: AnyIndex, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return whole_text(self.aligned[index.row()])
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tip(whole_text(self.aligned[index.row()]))
        return None


class _CardPainter(QStyledItemDelegate):
    def __init__(self, theme: Theme, cards: _Cards, thumbnails: Thumbnails, parent: CardList) -> None:
        super().__init__(parent)
        self._theme, self._cards, self._thumbnails = theme, cards, thumbnails

    def sizeHint(self, option: QStyleOptionViewItem, index: AnyIndex) -> QSize:
        return QSize(200, _CARD_HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: AnyIndex) -> None:
        aligned, colours = self._cards.aligned[index.row()], self._theme.colours
        card = option.rect.adjusted(4, 2, -4, -2)
        selected = option.state & QStyle.StateFlag.State_Selected
        hovered = option.state & QStyle.StateFlag.State_MouseOver
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(
            QColor(colours.selected if selected else colours.raised if hovered else colours.canvas)
        )
        painter.drawRoundedRect(card, 6, 6)
        thumbnail = QRect(card.left() + 2, card.top() + 2, _THUMBNAIL_WIDTH, card.height() - 4)
        ratio = painter.device().devicePixelRatioF()
        if picture := self._thumbnails.picture(index.row(), aligned, thumbnail.size(), ratio):
            painter.drawPixmap(thumbnail.topLeft(), picture)
        self._write(painter, card.adjusted(_THUMBNAIL_WIDTH + 8, 7, -8, -7), option.font, index.row())
        painter.restore()

    def _write(self, painter: QPainter, area: QRect, font: QFont, rank: int) -> None:
        aligned, colours = self._cards.aligned[rank], self._theme.colours
        match, line_height = aligned.match, area.height() // 3
        bold = QFont(font)
        bold.setWeight(QFont.Weight.DemiBold)
        copies = (
            f"+{len(match.copies)} {'copy' if len(match.copies) == 1 else 'copies'}" if match.copies else ""
        )
        score, score_colour = {
            None: (f"{match.score:.3f}", colours.accent),
            True: ("✓ right", colours.good),
            False: ("✗ wrong", colours.bad),
        }[self._cards.verdicts[rank]]
        lines = (
            (f"{rank + 1}   {match.take}", bold, colours.text, score, score_colour),
            (
                match.description or f"frames {match.start}–{match.stop - 1}",
                font,
                colours.text,
                "",
                colours.text,
            ),
            (view_text(aligned), font, colours.muted, copies, colours.muted),
        )
        for number, (text, line_font, colour, aside, aside_colour) in enumerate(lines):
            line = QRect(area.left(), area.top() + number * line_height, area.width(), line_height)
            metrics = QFontMetrics(line_font)
            room = line.width() - (metrics.horizontalAdvance(aside) + 6 if aside else 0)
            painter.setFont(line_font)
            painter.setPen(QColor(aside_colour))
            painter.drawText(line, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, aside)
            painter.setPen(QColor(colour))
            shortened = metrics.elidedText(" ".join(text.splitlines()), Qt.TextElideMode.ElideRight, room)
            painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, shortened)
