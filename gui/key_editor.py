"""The list of every command's keys, in which they can be changed."""

from collections.abc import Sequence

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QKeySequenceEdit, QLineEdit, QTreeWidgetItem, QWidget

from .actions import Action, ActionTable, spelled
from .bindings import Clash, clashes, rebind
from .widgets import column, describe_control, plain_label, push_button, row, set_role, table

_HINT = "Choose a command, click the box below, and press its new key."


class KeyEditor(QDialog):
    def __init__(self, parent: QWidget, tables: Sequence[ActionTable]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Keys")
        self._tables = tables
        self._entries: dict[QTreeWidgetItem, tuple[ActionTable, Action]] = {}
        self.filter = QLineEdit(placeholderText="Find a command or a key", clearButtonEnabled=True)
        describe_control(self.filter, "Find a command or a key")
        self.list = table("Commands and their keys", ["Command", "Keys"])
        self.entry = QKeySequenceEdit(maximumSequenceLength=1)
        describe_control(self.entry, "New key", "Click here, then press the key for the chosen command")
        self.message = plain_label(_HINT, "muted", wrap=True)
        self.take_over = push_button(
            "Use it here", self._take_over, primary=True, tip="Take the key from them"
        )
        self.take_over.hide()
        self.clear = push_button("No key", lambda: self._offer(()), tip="Leave this command without a key")
        self.restore = push_button("Default", self._restore, tip="Give this command its own keys back")
        restore_all = push_button("Reset all", self._restore_all, tip="Give every command its own keys back")
        for button in (self.take_over, self.clear, self.restore, restore_all):
            button.setAutoDefault(False)
        buttons = row(self.entry, self.clear, self.restore, restore_all)
        column(self.filter, self.list, row(self.message, self.take_over), buttons, margin=8, into=self)
        self._wanted: tuple[str, ...] = ()
        self._fill()
        self.filter.textChanged.connect(self._narrow)
        self.list.currentItemChanged.connect(self._show_chosen)
        self.entry.editingFinished.connect(self._typed)
        self.finished.connect(self.deleteLater)
        self._show_chosen()
        self.resize(600, 660)

    @property
    def _chosen(self) -> tuple[ActionTable, Action]:
        item = self.list.currentItem()
        assert item is not None
        return self._entries[item]

    def _fill(self) -> None:
        headings: dict[str, QTreeWidgetItem] = {}
        for commands in self._tables:
            if commands.workspace not in headings:
                heading = QTreeWidgetItem(self.list, [commands.workspace or "Everywhere"])
                font = heading.font(0)
                font.setBold(True)
                heading.setFont(0, font)
                headings[commands.workspace] = heading
            for record in commands.records:
                self._entries[QTreeWidgetItem(headings[commands.workspace], [record.full_title])] = (
                    commands,
                    record,
                )
        self.list.expandAll()

    def _narrow(self, text: str) -> None:
        for item in self._entries:
            item.setHidden(text.casefold() not in f"{item.text(0)} {item.text(1)}".casefold())

    def _show_chosen(self) -> None:
        for item, (commands, record) in self._entries.items():
            item.setText(1, " or ".join(map(spelled, commands.keys(record))))
        for control in (self.entry, self.clear, self.restore):
            control.setEnabled(self.list.currentItem() in self._entries)
        self.entry.clear()
        self._say(_HINT, "muted", [])

    def _typed(self) -> None:
        if key := self.entry.keySequence().toString(QKeySequence.SequenceFormat.PortableText):
            self._offer((key,))

    def _restore(self) -> None:
        self._offer(self._chosen[1].keys)

    def _offer(self, keys: tuple[str, ...]) -> None:
        self._wanted = keys
        if found := clashes(self._tables, *self._chosen, keys):
            self._say(" ".join(clash.text for clash in found), "warning", found)
        else:
            self._take_over()

    def _take_over(self) -> None:
        rebind(self._tables, *self._chosen, self._wanted)
        self._show_chosen()

    def _restore_all(self) -> None:
        for commands, record in self._entries.values():
            commands.bind(record, record.keys)
        self._show_chosen()

    def _say(self, text: str, role: str, found: Sequence[Clash]) -> None:
        self.message.setText(text)
        set_role(self.message, role)
        self.take_over.setVisible(bool(found) and all(clash.record for clash in found))
