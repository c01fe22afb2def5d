"""Small controls that give the keyboard back, so that the action keys keep working."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QCheckBox,
    QComboBox,
    QPushButton,
    QSizePolicy,
)

from ..actions import spelled
from ..widgets import choice, describe_control, plain_title, push_button


def chooser(name: str, choices: Sequence[str], chosen: Callable[[int], object], tip: str = "") -> QComboBox:
    box = choice(name, dict.fromkeys(choices), tip, characters=8)
    box.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    box.activated.connect(chosen)
    return box


def tick_box(title: str, clicked: Callable[[bool], object], tip: str) -> QCheckBox:
    box = QCheckBox(title)
    box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    box.clicked.connect(lambda: clicked(box.isChecked()))
    describe_control(box, title, tip)
    return box


def list_choices(box: QComboBox, choices: Sequence[str], current: str | None = None) -> None:
    """Replace the choices, staying on the same one if it is still there."""
    current = box.currentText() if current is None else current
    box.clear()
    box.addItems(choices)
    box.setCurrentIndex(max(box.findText(current), 0))


def set_up_spinner(box: QAbstractSpinBox, name: str, tip: str) -> None:
    """Typing takes effect on Enter, which also leaves the field."""
    box.setKeyboardTracking(False)
    box.editingFinished.connect(box.clearFocus)
    describe_control(box, name, tip)


def keyed(action: QAction, title: str) -> str:
    key = spelled(action.shortcut().toString())
    return f"{title}  ({key})" if key else title


def command_button(action: QAction, title: str) -> QPushButton:
    """A button for a command, which teaches its key."""
    button = push_button(title, action.trigger)

    def follow() -> None:
        button.setText(plain_title(keyed(action, title)))
        button.setToolTip(action.toolTip())
        button.setEnabled(action.isEnabled())

    action.changed.connect(follow)
    follow()
    return button


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
