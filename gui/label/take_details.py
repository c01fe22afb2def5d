"""The current take: its name and description, its status, and the notes on it."""

from dataclasses import replace

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QWidget

from ..actions import ActionTable
from ..widgets import column, describe_control, plain_label, plain_tip, row, set_role
from .controls import command_button
from .desk import Desk
from .editor import Editor
from .take_rows import standing

_STORE_TYPING_AFTER_MS = 1000


class TakeDetails(QWidget):
    def __init__(self, desk: Desk, editor: Editor, commands: ActionTable) -> None:
        super().__init__()
        self._desk, self._editor = desk, editor
        self.name = plain_label(role="heading")
        self.status = plain_label(role="muted")
        self.description = plain_label(role="muted", wrap=True)
        self.description.setAlignment(Qt.AlignmentFlag.AlignTop)
        # Fixed sizes spare the window a new layout for every take.
        self.description.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 1)
        for label in (self.name, self.description):
            label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.note = QLineEdit(placeholderText="Note on the motion (F2)")
        self.comment = QLineEdit(placeholderText="Comment on the labels")
        self._pause = QTimer(self, singleShot=True, interval=_STORE_TYPING_AFTER_MS)
        self._pause.timeout.connect(self._store_notes)
        for field in (self.note, self.comment):
            describe_control(field, field.placeholderText())
            field.textEdited.connect(lambda text: self._pause.start())
            field.editingFinished.connect(self._store_notes)
            field.returnPressed.connect(field.clearFocus)
        self.status.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        heading = row(self.name, self.status)
        buttons = row(command_button(commands["done"], "Done"), command_button(commands["flag"], "Flag"))
        column(heading, self.description, buttons, self.note, self.comment, margin=8, spacing=4, into=self)
        desk.leaving.connect(self._store_notes)
        desk.entry_changed.connect(self._forget_typing)
        desk.changed.connect(self._show)
        self._show()

    def _store_notes(self) -> None:
        self._pause.stop()
        if self.note.isModified() or self.comment.isModified():
            review = replace(self._desk.review, note=self.note.text(), comment=self.comment.text())
            # If the disk refuses it, the text stays in the field.
            if self._editor.set_review("Note", review):
                self._forget_typing()

    def _forget_typing(self) -> None:
        self.note.setModified(False)
        self.comment.setModified(False)

    def _show(self) -> None:
        desk, entry = self._desk, self._desk.entry
        words, _, colour = standing(desk.sheet, desk.recording).value
        self.setEnabled(entry is not None)
        self.name.setText(entry.title if entry else "No take")
        self.status.setText(words if entry else "")
        set_role(self.status, colour if colour != "accent" else "muted")
        copy = f" (a copy of {entry.take.copy_of})" if entry and entry.take and entry.take.copy_of else ""
        self.description.setText(entry.description + copy if entry else "")
        self.description.setToolTip(plain_tip(f"{entry.name}\n{self.description.text()}") if entry else "")
        for field, text in ((self.note, desk.review.note), (self.comment, desk.review.comment)):
            if not field.isModified() and field.text() != text:
                field.setText(text)
                field.setCursorPosition(0)
