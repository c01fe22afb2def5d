"""Asks which joint is which, for a rig or marker set that could not be worked out, and remembers it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QGridLayout, QWidget

from ..core.errors import EXPECTED_FAILURES, describe
from ..core.geometry.body import JOINTS, MIRROR
from ..core.motion import mappings
from ..core.motion.mappings import ROLES, Chosen, Question
from ..core.progress import Progress
from .jobs import Jobs
from .rig_picture import RigPicture
from .widgets import choice, column, plain_label, push_button, row, set_role

_OPPOSITES = [ROLES.index(JOINTS[MIRROR[JOINTS.index(role)]]) for role in ROLES]
_PAIRS = [(role, opposite) for role, opposite in enumerate(_OPPOSITES) if role < opposite]


def ask_joints(parent: QWidget, jobs: Jobs, path: Path, then: Callable[[], object]) -> None:
    """`then` runs once an answer has been stored."""

    def read(progress: Progress) -> Question:
        from ..core.motion.loading import joint_question

        return joint_question(path)

    def show(question: Question) -> None:
        dialog = RigDialog(parent, path, question)
        dialog.accepted.connect(then)
        dialog.open()

    jobs.start("joints", f"Reading the joints of {path.name}", read, show)


class RigDialog(QDialog):
    def __init__(self, parent: QWidget, path: Path, question: Question) -> None:
        super().__init__(parent)
        self.setWindowTitle("Choose the joints")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._question = question
        self._next = next((role for role, joint in enumerate(question.guess) if joint < 0), 0)
        options = {"none": -1} | {f"{name} ({joint})": joint for joint, name in enumerate(question.names)}
        self.boxes = [
            choice(_spoken(role).capitalize(), options, characters=14) for role in range(len(ROLES))
        ]
        self.picture = RigPicture(question)
        self.hint = plain_label(role="muted", wrap=True)
        self.swap = push_button("Swap left and right", self._swap, tip="Exchange the two sides' joints")
        self.save = push_button("Remember", self._save, True, "Use these joints for every file with this rig")
        self.save.setDefault(True)
        forget = push_button("Forget", self._forget, tip="Work the joints out from the file again")
        forget.setVisible(mappings.recall(mappings.rig_key(question.names, question.parents)) is not None)
        cancel = push_button("Cancel", self.reject, tip="Leave the file unread")
        heading = (
            f"Which joints of {path.name} are these? The answer holds for every file with the same joints."
        )
        column(
            plain_label(heading, wrap=True),
            row(self.picture, column(self._grid(), self.swap, None), spacing=12),
            self.hint,
            row(forget, None, cancel, self.save),
            margin=12,
            spacing=10,
            into=self,
        )
        self._choose(question.guess)
        for role, box in enumerate(self.boxes):
            box.currentIndexChanged.connect(self._refresh)
            box.activated.connect(partial(self._go_on_from, role))
        self.picture.picked.connect(self._pick)

    @property
    def chosen(self) -> Chosen:
        return tuple(box.currentData() for box in self.boxes)

    def _grid(self) -> QWidget:
        grid = QWidget()
        layout = QGridLayout(grid)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(plain_label("Head"), 0, 0)
        layout.addWidget(self.boxes[0], 0, 1, 1, 2)
        layout.addWidget(plain_label("Their left (blue)", "muted"), 1, 1)
        layout.addWidget(plain_label("Their right (red)", "muted"), 1, 2)
        for line, (left, right) in enumerate(_PAIRS, 2):
            layout.addWidget(plain_label(ROLES[left].removeprefix("left_").capitalize()), line, 0)
            layout.addWidget(self.boxes[left], line, 1)
            layout.addWidget(self.boxes[right], line, 2)
        return grid

    def _choose(self, chosen: Chosen) -> None:
        for box, joint in zip(self.boxes, chosen, strict=True):
            _select(box, joint)
        self._refresh()

    def _pick(self, joint: int) -> None:
        _select(self.boxes[self._next], joint)
        self._go_on_from(self._next)

    def _go_on_from(self, role: int, index: int = 0) -> None:
        self._next = (role + 1) % len(ROLES)
        self._refresh()

    def _swap(self) -> None:
        chosen = self.chosen
        self._choose(tuple(chosen[opposite] for opposite in _OPPOSITES))

    def _refresh(self) -> None:
        fault = self._question.fault(self.chosen)
        self.picture.show_chosen(self.chosen)
        self.save.setEnabled(not fault)
        unfinished = f" So far {fault}." if fault else ""
        self.hint.setText(f"Use the lists, or click the {_spoken(self._next)} in the picture.{unfinished}")

    def _save(self) -> None:
        self._store(partial(mappings.remember, self._question, self.chosen))

    def _forget(self) -> None:
        self._store(partial(mappings.forget, self._question))

    def _store(self, change: Callable[[], None]) -> None:
        try:
            change()
        except EXPECTED_FAILURES as error:
            self.hint.setText(describe(error))
            set_role(self.hint, "bad")
        else:
            self.accept()


def _spoken(role: int) -> str:
    return ROLES[role].replace("_", " ")


def _select(box: QComboBox, joint: int) -> None:
    box.setCurrentIndex(box.findData(joint))
