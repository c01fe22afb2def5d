"""Undo and redo, over the project's own reversible changes."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from ..core.errors import EXPECTED_FAILURES, describe
from ..core.project.project import Change, Project


class Place(NamedTuple):
    """Where an edit was made."""

    workspace: str
    video: Path | None


class _Step(QUndoCommand):
    """Only marks a place on the stack. `History` does the work, because Qt cannot be told that it failed."""

    def __init__(self, change: Change, place: Place) -> None:
        super().__init__(change.title)
        self.change, self.place = change, place


class History(QObject):
    changed = Signal(frozenset)
    failed = Signal(str)
    place_wanted = Signal(object)
    """Before an undo or a redo, so that the user sees what it does."""
    travelled = Signal(str)

    def __init__(self, project: Project, parent: QObject) -> None:
        super().__init__(parent)
        self._project = project
        self.stack = QUndoStack(self)

    def record(self, title: str, make: Callable[[], object], place: Place) -> None:
        with self._project.edit(title) as change:
            make()
        if change:
            self.stack.push(_Step(change, place))
            self.changed.emit(frozenset(change.tables))

    def undo(self) -> None:
        if self.stack.canUndo():
            self._travel("Undone", self.stack.index() - 1, self._project.undo, self.stack.undo)

    def redo(self) -> None:
        if self.stack.canRedo():
            self._travel("Redone", self.stack.index(), self._project.redo, self.stack.redo)

    def _travel(
        self, word: str, index: int, write: Callable[[Change], None], move: Callable[[], None]
    ) -> None:
        step = self.stack.command(index)
        assert isinstance(step, _Step)
        before = self.stack.index()
        self.place_wanted.emit(step.place)
        # Leaving a workspace stores what was unfinished there, which is then the latest step.
        if self.stack.index() != before:
            return
        try:
            write(step.change)
        except EXPECTED_FAILURES as error:
            self.failed.emit(describe(error))
        else:
            move()
            self.changed.emit(frozenset(step.change.tables))
            self.travelled.emit(f"{word}: {step.change.title}")
