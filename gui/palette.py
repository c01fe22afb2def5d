"""Runs any command by a few letters of its name."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit, QTreeWidgetItem, QWidget

from .actions import ActionTable, spelled
from .widgets import column, describe_control, table

_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class Palette(QDialog):
    def __init__(self, parent: QWidget, tables: Sequence[ActionTable]) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setObjectName("palette")
        self._commands = [(commands, record) for commands in tables for record in commands.records]
        self._listed: list[QAction] = []
        self.entry = QLineEdit(placeholderText="Type a command")
        describe_control(self.entry, "Command", "Type any words of a command, then press Enter")
        self.list = table("Commands", ["Command", "Menu", "Keys"])
        self.list.setHeaderHidden(True)
        column(self.entry, self.list, margin=8, into=self)
        self.entry.installEventFilter(self)
        self.entry.textChanged.connect(self._list)
        self.entry.returnPressed.connect(self._run)
        self.list.itemClicked.connect(self._run)
        self._list("")
        self.resize(600, 400)
        top = parent.mapToGlobal(parent.rect().topLeft())
        self.move(top.x() + (parent.width() - self.width()) // 2, top.y() + 70)
        self.entry.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.KeyPress
            and event.key() in _LIST_KEYS
        ):
            return QApplication.sendEvent(self.list, event)
        return False

    def _list(self, text: str) -> None:
        """Commands that can run come first, and among them those that start with the text."""
        words = text.casefold().split()
        found = [
            (commands, record)
            for commands, record in self._commands
            if all(word in f"{record.menu} {record.title}".casefold() for word in words)
        ]
        found.sort(
            key=lambda entry: (
                not entry[1].enabled(),
                not entry[1].title.casefold().startswith(" ".join(words)),
            )
        )
        self.list.clear()
        self._listed = [commands[record.id] for commands, record in found]
        for commands, record in found:
            keys = [spelled(key) for key in commands.keys(record)[:1]]
            item = QTreeWidgetItem(self.list, [record.full_title, record.menu.split("/")[0], *keys])
            item.setDisabled(not record.enabled())
        if (first := self.list.topLevelItem(0)) and not first.isDisabled():
            self.list.setCurrentItem(first)

    def _run(self) -> None:
        if (row := self.list.currentIndex().row()) >= 0:
            action = self._listed[row]
            self.close()
            action.trigger()
