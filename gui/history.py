"""Undo and redo, over the project's own reversible changes."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from ..core.errors import EXPECTED_FAILURES, describe
from ..core.project.project import Change, Project


class _Step(QUndoCommand):
    """Only marks a place on the stack. `History` does the work, because Qt cannot be told that it failed."""

    def __init__(self, change: Change) -> None:
        super().__init__(change.title)
        self.change = change


class History(QObject):
    changed = Signal(frozenset)
    failed = Signal(str)

    def __init__(self, project: Project, parent: QObject) -> None:
        super().__init__(parent)
        self._project = project
        self.stack = QUndoStack(self)

    def record(self, title: str, make: Callable[[], object]) -> None:
        with self._project.edit(title) as change:
            make()
        if change:
            self.stack.push(_Step(change))
            self.changed.emit(frozenset(change.tables))

    def undo(self) -> None:
        if self.stack.canUndo():
            self._travel(self.stack.index() - 1, self._project.undo, self.stack.undo)

    def redo(self) -> None:
        if self.stack.canRedo():
            self._travel(self.stack.index(), self._project.redo, self.stack.redo)

    def _travel(self, index: int, write: Callable[[Change], None], move: Callable[[], None]) -> None:
        step = self.stack.command(index)
        assert isinstance(step, _Step)
        try:
            write(step.change)
        except EXPECTED_FAILURES as error:
            self.failed.emit(describe(error))
        else:
            move()
            self.changed.emit(frozenset(step.change.tables))
