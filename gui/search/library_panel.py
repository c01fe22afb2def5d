"""The library's takes: how each was read, which could not be, and the user's corrections."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLineEdit, QListView, QWidget

from ...core.errors import FileError
from ...core.labels.intervals import Interval
from ...core.motion.take import Overrides, Take
from ...core.retrieval.words import word_filter
from ..faults import failure_text
from ..rig_mapping import ask_joints
from ..widgets import (
    AnyIndex,
    column,
    describe_control,
    leave_on_enter,
    plain_label,
    plain_tip,
    push_button,
    row,
)
from ..workbench import Workbench
from .finder import Finder
from .overrides_form import OverridesForm


class _Files(QAbstractListModel):
    """Rows of (file, what to say of it, whether it failed). Failures come first."""

    def __init__(self, bench: Workbench, parent: QWidget) -> None:
        super().__init__(parent)
        self._bench = bench
        self.rows: list[tuple[str, str, bool]] = []

    def refill(self, wanted: str, labels: Sequence[Interval]) -> None:
        library, passes = self._bench.library, word_filter(wanted, labels)
        rows = []
        if library:
            rows = [(*_explained(failure, library.folder), True) for failure in library.failures]
            rows += [(take.file, take.description, False) for take in library.takes]
        self.beginResetModel()
        self.rows = [row for row in rows if passes(*row[:2])]
        self.endResetModel()

    def rowCount(self, parent: AnyIndex = QModelIndex()) -> int:  # noqa: B008 - Qt's signature
        return 0 if parent.isValid() else len(self.rows)

    def data(self, index: AnyIndex, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        file, remark, failed = self.rows[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return f"{file}   {remark}"
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tip(f"{file}\n{remark}".strip())
        if role == Qt.ItemDataRole.ForegroundRole and failed:
            return QColor(self._bench.theme.colours.bad)
        return None


class LibraryPanel(QWidget):
    query_wanted = Signal(Path)

    def __init__(self, bench: Workbench, finder: Finder) -> None:
        super().__init__()
        self._bench, self._finder = bench, finder
        self._file: str | None = None
        self._files = _Files(bench, self)
        self.summary = plain_label(role="muted", wrap=True)
        self.filter = QLineEdit(placeholderText="Name, description or label", clearButtonEnabled=True)
        describe_control(self.filter, "Filter takes", "List only takes with these words")
        leave_on_enter(self.filter)
        self.list = QListView(uniformItemSizes=True)
        self.list.setAccessibleName("Takes")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setModel(self._files)
        self.reading = plain_label(wrap=True)
        self.form = OverridesForm()
        self.use = push_button("Use as the query", self._use_as_query, tip="Find takes like this one")
        self.joints = push_button("Choose joints…", self._choose_joints, tip="Say which joint is which")
        self._details = column(self.reading, self.form, row(self.joints, self.use))
        column(self.summary, self.filter, self.list, self._details, margin=8, into=self)

        self.filter.textChanged.connect(self._refill)
        self.list.selectionModel().currentChanged.connect(self._select)
        self.list.activated.connect(self._use_as_query)
        self.form.edited.connect(self._override)
        bench.library_changed.connect(self._refill)
        self._refill()

    def _refill(self) -> None:
        library, file = self._bench.library, self._file
        self._files.refill(self.filter.text(), self._finder.labels() if self.filter.text() else ())
        self._details.hide()
        if library:
            failed = f"; {len(library.failures):,} could not be read" if library.failures else ""
            self.summary.setText(f"{len(library.takes):,} takes in {library.folder.name}{failed}")
        for number, entry in enumerate(self._files.rows):
            if entry[0] == file:
                self.list.setCurrentIndex(self._files.index(number))

    def _select(self, index: QModelIndex) -> None:
        library = self._bench.library
        if not (library and index.isValid()):
            return
        self._file, remark, failed = self._files.rows[index.row()]
        self.form.show_overrides(self._bench.project.overrides.all().get(self._file, Overrides()))
        self.reading.setText(remark if failed else "")
        self.use.setEnabled(not failed)
        self._details.show()
        self._bench.jobs.drop("reading")
        if not failed:
            take = library.take(self._file)
            self._bench.jobs.start(
                "reading",
                "",
                lambda progress: library.load(take),
                self._show_reading,
                lambda error: self.reading.setText(failure_text(error)),
            )

    def _show_reading(self, take: Take) -> None:
        assert take.reading is not None
        self.reading.setText(f"{take.frame_count:,} frames, {take.reading.summary()}")

    def _override(self, overrides: Overrides) -> None:
        if file := self._file:
            self._bench.edit(
                "Change how a take is read", lambda: self._bench.project.overrides.set(file, overrides)
            )

    def _choose_joints(self) -> None:
        if (library := self._bench.library) and self._file:
            reopen = partial(self._bench.open_library, library.folder)
            ask_joints(self, self._bench.jobs, library.folder / self._file, reopen)

    def _use_as_query(self) -> None:
        if self._bench.library and self._file and self.use.isEnabled():
            self.query_wanted.emit(self._bench.library.folder / self._file)


def _explained(failure: FileError, folder: Path) -> tuple[str, str]:
    file = failure.path.relative_to(folder) if failure.path.is_relative_to(folder) else failure.path
    return file.as_posix(), f"line {failure.line}: {failure.reason}" if failure.line else failure.reason
