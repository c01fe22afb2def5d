"""Chooses one side of the comparison: its file, its person and its frames."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QSpinBox, QToolButton, QWidget

from ...widgets import describe_control, plain_label, plain_title, row
from .desk import ROLES, Desk

_MOST = 10**9
_NAME_PX = 190


class SideBar(QWidget):
    def __init__(self, desk: Desk, role: int, offers: Sequence[QAction]) -> None:
        super().__init__()
        self._desk, self._role = desk, role
        self.button = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self.button.setMinimumWidth(60)
        menu = QMenu(self.button)
        menu.addActions(offers)
        self.button.setMenu(menu)
        self.person = self._number("person", "Who, where there are several", "first person", "person ")
        self.first = self._number("first frame", "The first frame to compare", "from the start", "from ")
        self.last = self._number("last frame", "The last frame to compare", "to the end", "to ")
        row(plain_label(ROLES[role], "muted"), self.button, self.person, self.first, self.last, into=self)
        desk.changed.connect(self._show)
        self._show()

    def _number(self, name: str, tip: str, unset: str, prefix: str) -> QSpinBox:
        box = QSpinBox(minimum=-1, maximum=_MOST, prefix=prefix)
        box.setSpecialValueText(unset)
        box.setKeyboardTracking(False)
        box.setFixedWidth(box.fontMetrics().horizontalAdvance(unset) + 36)
        box.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        describe_control(box, f"{ROLES[self._role]}'s {name}", tip)
        box.valueChanged.connect(self._store)
        # Space and the arrows belong to the playhead again afterwards.
        box.editingFinished.connect(box.clearFocus)
        return box

    def _store(self) -> None:
        if side := self._desk.sides[self._role]:
            first, last, person = self.first.value(), self.last.value(), self.person.value()
            frames = None if first == last == -1 else (max(first, 0), last + 1 if last >= 0 else _MOST)
            self._desk.set_side(
                self._role, replace(side, frames=frames, person=None if person < 0 else person)
            )

    def _show(self) -> None:
        side = self._desk.sides[self._role]
        name = side.path.name if side else "Choose…"
        self.button.setText(
            plain_title(self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, _NAME_PX))
        )
        describe_control(
            self.button, ROLES[self._role], str(side.path) if side else "A take, a video or keypoints"
        )
        start, stop = side.frames if side and side.frames else (-1, _MOST)
        person = -1 if side is None or side.person is None else side.person
        for box, value in (
            (self.person, person),
            (self.first, start),
            (self.last, stop - 1 if stop < _MOST else -1),
        ):
            box.setEnabled(side is not None)
            if not box.hasFocus():
                box.blockSignals(True)
                box.setValue(value)
                box.blockSignals(False)
