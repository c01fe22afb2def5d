"""Small builders that keep users' text as text and give every control a name."""

import html
from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import QEvent, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QIcon, QKeyEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QBoxLayout,
    QComboBox,
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QPushButton,
    QToolButton,
    QTreeWidget,
    QVBoxLayout,
    QWidget,
)

AnyIndex = QModelIndex | QPersistentModelIndex


def plain_label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """A label that never reads its text as markup. `role` is one of the theme's."""
    label = QLabel(text, wordWrap=wrap, textFormat=Qt.TextFormat.PlainText)
    label.setProperty("role", role)
    return label


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().polish(widget)


def plain_tip(text: str) -> str:
    """Tooltips have no plain-text mode, so their text is escaped."""
    return f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>"


def plain_title(text: str) -> str:
    """Text for a menu, tab or button, where a single & would vanish."""
    return text.replace("&", "&&")


def describe_control(widget: QWidget, name: str, tip: str = "") -> None:
    widget.setAccessibleName(name)
    widget.setToolTip(plain_tip(tip or name))


def leave_on_enter(*fields: QWidget) -> None:
    """Enter and Esc end the typing, and run no command. The next key is then a command again, not text."""
    for field in fields:
        field.installEventFilter(_Leaving(field))


class _Leaving(QObject):
    def eventFilter(self, field: QObject, event: QEvent) -> bool:
        ending = Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape
        if not (isinstance(event, QKeyEvent) and event.key() in ending and isinstance(field, QWidget)):
            return False
        event.accept()
        if event.type() == QEvent.Type.KeyPress:
            field.clearFocus()
        return True


def push_button(title: str, run: Callable[[], object], primary: bool = False, tip: str = "") -> QPushButton:
    button = QPushButton(plain_title(title))
    button.setToolTip(plain_tip(tip) if tip else "")
    button.setProperty("role", "primary" if primary else "")
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.clicked.connect(lambda: run())
    return button


def icon_button(icon: QIcon, name: str, run: Callable[[], object]) -> QToolButton:
    button = QToolButton()
    button.setIcon(icon)
    describe_control(button, name)
    button.clicked.connect(lambda: run())
    return button


def choice(name: str, options: Mapping[str, object], tip: str = "", characters: int = 0) -> QComboBox:
    """A drop-down of titles and their values. With `characters`, a long title cannot widen it."""
    box = QComboBox(minimumContentsLength=characters)
    # A click must not take the focus, or Space and the arrows would stop moving the playhead.
    box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if characters:
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    for title, value in options.items():
        box.addItem(title, value)
    describe_control(box, name, tip)
    return box


def show_choice(box: QComboBox, value: object) -> None:
    """Select the entry with this value, or else the first."""
    box.setCurrentIndex(max(box.findData(value), 0))


def table(name: str, titles: Sequence[str]) -> QTreeWidget:
    """A flat table whose first column takes the spare room."""
    view = QTreeWidget()
    view.setRootIsDecorated(False)
    view.setUniformRowHeights(True)
    view.setAccessibleName(name)
    view.setHeaderLabels(titles)
    view.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    view.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
    view.header().setStretchLastSection(False)
    view.header().setMinimumSectionSize(20)
    view.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    view.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    return view


def row(*parts: QWidget | None, margin: int = 0, spacing: int = 6, into: QWidget | None = None) -> QWidget:
    """Widgets side by side, in a new widget or `into` one. None is a stretch."""
    return _boxed(QHBoxLayout(), parts, margin, spacing, into)


def column(*parts: QWidget | None, margin: int = 0, spacing: int = 6, into: QWidget | None = None) -> QWidget:
    """Widgets one above another, in a new widget or `into` one. None is a stretch."""
    return _boxed(QVBoxLayout(), parts, margin, spacing, into)


def _boxed(
    layout: QBoxLayout,
    parts: tuple[QWidget | None, ...],
    margin: int,
    spacing: int,
    into: QWidget | None,
) -> QWidget:
    box = QWidget() if into is None else into
    box.setLayout(layout)
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        else:
            layout.addWidget(part)
    return box
