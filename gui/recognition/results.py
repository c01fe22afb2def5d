"""A confusion matrix beside the clips of its chosen cell, or a list of predictions alone."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSplitter, QTreeWidgetItem

from ..widgets import column, describe_control, plain_label, plain_tip, push_button, row, table
from ..workbench import Workbench
from .matrix import Matrix
from .preview import Preview

if TYPE_CHECKING:
    from ...core.recognition.confusion import Confusion, Outcome

_LISTED = 500


class Results(QSplitter):
    opened = Signal(object)
    """The `Source` to show in the Label workspace."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(childrenCollapsible=False)
        self.confusion: Confusion | None = None
        self._listed: Sequence[Outcome] = ()
        self.matrix, self.preview = Matrix(bench.theme), Preview(bench)
        self.summary, self.cell = plain_label(wrap=True), plain_label(wrap=True)
        self.clips = table("Clips", ["Clip", "Taken for", "Score"])
        self.clips.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.clips.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.open_button = push_button("Show in Label", self._open)
        describe_control(self.open_button, "Show in Label", "Go to this clip in the Label workspace")
        self._matrix_side = column(self.summary, self.matrix)
        self.addWidget(self._matrix_side)
        self.addWidget(column(self.cell, self.clips, self.preview, row(None, self.open_button), margin=2))
        self.setSizes([640, 340])
        self.matrix.currentCellChanged.connect(self._show_cell)
        self.clips.currentItemChanged.connect(self._play)
        self.clips.itemActivated.connect(self._open)

    def show_confusion(self, confusion: "Confusion", title: str) -> None:
        self.confusion = confusion
        self.summary.setText(f"{title}: {confusion.summary()}. Rows were taken for columns.")
        self._matrix_side.setVisible(any(outcome.action for outcome in confusion.outcomes))
        if self._matrix_side.isHidden():
            self._list(confusion.outcomes, title)
        else:
            self.matrix.show_confusion(confusion)

    def _show_cell(self, row: int, column: int) -> None:
        if self.confusion and min(row, column) >= 0:
            title = f"{self.confusion.actions[row]}, taken for {self.confusion.answers[column]}"
            self._list(self.confusion.behind(row, column), title)

    def _list(self, outcomes: Sequence["Outcome"], title: str) -> None:
        self.clips.clear()
        self._listed = outcomes[:_LISTED]
        cut = f", of which the first {_LISTED} are listed" * (len(outcomes) > _LISTED)
        self.cell.setText(f"{title}: {len(outcomes):,}{cut}")
        for outcome in self._listed:
            item = QTreeWidgetItem(
                self.clips, [outcome.source.title, outcome.predicted, f"{outcome.score:.2f}"]
            )
            item.setToolTip(0, plain_tip(outcome.problem or str(outcome.source.path)))
        if first := self.clips.topLevelItem(0):
            self.clips.setCurrentItem(first)
        self.open_button.setEnabled(bool(outcomes))

    def _chosen(self) -> "Outcome | None":
        item = self.clips.currentItem()
        return self._listed[self.clips.indexOfTopLevelItem(item)] if item else None

    def _play(self) -> None:
        outcome = self._chosen()
        self.preview.play(outcome.source if outcome else None)

    def _open(self) -> None:
        if outcome := self._chosen():
            self.opened.emit(outcome.source)
