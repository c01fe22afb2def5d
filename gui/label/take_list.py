"""The list of takes, with search, filters and progress."""

from collections.abc import Callable

from PySide6.QtCore import QStringListModel, Qt, QTimer
from PySide6.QtWidgets import QAbstractItemView, QComboBox, QLineEdit, QListView, QProgressBar, QWidget

from ...core.labels.labelset import Status
from ..panels.placeholder import Placeholder
from ..widgets import column, describe_control, plain_label, row
from .controls import chooser, list_choices
from .desk import Desk
from .roster import Entry
from .take_rows import Standing, TakeRows, standing

_STATUSES = {
    "Any status": set(Standing),
    "To do": {Standing.UNSEEN, Standing.STARTED},
    "Not yet looked at": {Standing.UNSEEN},
    "Started": {Standing.STARTED},
    "Done": {Standing.DONE, Standing.EMPTY},
    "Flagged": {Standing.FLAGGED},
}
_WITHOUT = "Done, without the action"
_STATE = "label filters"
_REMEMBER_AFTER_MS = 700
_ROWS_AHEAD = 3


class TakeList(QWidget):
    """It is filtered when a filter changes, not after an edit, so a take never vanishes while in use."""

    def __init__(self, desk: Desk, leave_field: Callable[[], None]) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._desk, self._leave_field = desk, leave_field
        self.shown: list[Entry] = []
        self._rows: dict[Entry, int] = {}
        self._done: set[Entry] = set()
        """Of those that are shown."""
        words, status, action, self._last_listed = desk.bench.project.state.get(_STATE, [""] * 4)
        self._pause = QTimer(self, singleShot=True, interval=_REMEMBER_AFTER_MS)
        self._pause.timeout.connect(self.remember)

        self.search = QLineEdit(
            words, placeholderText="Search names, descriptions, notes", clearButtonEnabled=True
        )
        describe_control(self.search, "Search takes", "Every word must match (Ctrl+F)")
        self.search.textChanged.connect(self._refilter)
        self.search.returnPressed.connect(self._open_first)
        self.status: QComboBox = chooser("Status", [], self._refilter, "Show the takes of one status")
        self.action: QComboBox = chooser("Action", [], self._refilter, "Show the takes with one action")
        list_choices(self.status, [*_STATUSES, _WITHOUT], status)
        list_choices(self.action, [action])

        # The names live in a Qt model: one in Python would be called for each row at every layout.
        self._model = QStringListModel(self)
        self.view = QListView(uniformItemSizes=True)
        self.view.setAccessibleName("Takes")
        self.view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.view.setModel(self._model)
        self.view.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.view.setItemDelegate(TakeRows(desk, lambda number: self.shown[number], self.view))
        self.view.pressed.connect(lambda index: self._open(self.shown[index.row()]))
        self.placeholder = Placeholder(desk.bench.theme, self.view, "format-list-checks")

        self.progress = plain_label(role="muted")
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Takes done")
        filters = column(self.search, row(self.status, self.action), margin=6)
        column(
            filters,
            self.placeholder,
            column(self.progress, self._bar, margin=8, spacing=4),
            spacing=0,
            into=self,
        )
        for signal in (desk.roster_changed, desk.reloaded):
            signal.connect(self._list)
        desk.entry_changed.connect(self._show_current)
        desk.touched.connect(self._show_entry)
        self._list()

    def remember(self) -> None:
        """The filters are the day's list of work, so they come back with the project."""
        self._pause.stop()
        self._desk.bench.remember(
            _STATE,
            [self.search.text(), self.status.currentText(), self.action.currentText(), self._last_listed],
        )

    def step(self, rows: int) -> bool:
        """Go to a neighbour in the list as it is filtered. False at its end."""
        entry = self._desk.entry
        number = self._rows[entry] + rows if entry in self._rows else self._row_to_resume
        if not 0 <= number < len(self.shown):
            return False
        self._go(self.shown[number])
        return True

    def step_to_unfinished(self) -> bool:
        """Go on to the next take that is still to do, round the end of the list."""
        desk = self._desk
        after = self._rows[desk.entry] + 1 if desk.entry in self._rows else self._row_to_resume
        for offset in range(len(self.shown)):
            entry = self.shown[(after + offset) % len(self.shown)]
            if entry is not desk.entry and standing(desk.sheet, entry.id) in _STATUSES["To do"]:
                self._go(entry)
                return True
        return False

    @property
    def _row_to_resume(self) -> int:
        """Where the user was in the list, before a suggestion or a disagreement led out of it."""
        left = self._desk.roster.by_name.get(self._last_listed)
        return self._rows.get(left, 0) if left else 0

    def _list(self) -> None:
        list_choices(self.action, ["Any action", *self._desk.sheet.actions])
        self._filter()

    def _refilter(self, _choice: object = None) -> None:
        self._pause.start()
        self._filter()

    def _filter(self) -> None:
        desk = self._desk
        entries, sheet = desk.roster.entries, desk.sheet
        action = self.action.currentText() if self.action.currentIndex() else None
        without = self.status.currentText() == _WITHOUT
        if self.status.currentIndex():
            wanted = _STATUSES["Done" if without else self.status.currentText()]
            entries = [entry for entry in entries if standing(sheet, entry.id) in wanted]
        if action:
            entries = [entry for entry in entries if (action in sheet.lanes.get(entry.id, ())) != without]
        elif without:
            entries = [entry for entry in entries if entry.id not in sheet.lanes]
        if words := self.search.text().casefold().split():
            entries = [entry for entry in entries if all(map(self._searched_text(entry).__contains__, words))]
        self.shown = entries
        self._rows = {entry: number for number, entry in enumerate(entries)}
        self._done = set(filter(self._is_done, entries))
        self._model.setStringList([entry.name for entry in entries])
        if entries:
            self.placeholder.show_content()
        elif desk.roster.entries:
            self.placeholder.show_hint("No take matches.", ("Clear the filters", self._clear))
        else:
            offer = "Open a folder…", lambda: desk.bench.run("open_library")
            self.placeholder.show_hint("Open a folder of mocap takes, or drop a video here.", offer)
        self._show_progress()
        self._show_current()

    def _searched_text(self, entry: Entry) -> str:
        review = self._desk.sheet.review(entry.id)
        return f"{entry.name} {entry.description} {review.note} {review.comment}".casefold()

    def _clear(self) -> None:
        self.status.setCurrentIndex(0)
        self.action.setCurrentIndex(0)
        self.search.clear()
        self._refilter()

    def _open(self, entry: Entry) -> None:
        self._leave_field()
        self._go(entry)

    def _go(self, entry: Entry) -> None:
        self._last_listed = entry.name
        self._desk.go(entry)

    def _open_first(self) -> None:
        if self.shown:
            self._open(self.shown[0])

    def _show_current(self) -> None:
        entry = self._desk.entry
        number = self._rows.get(entry, -1) if entry else -1
        if entry and number >= 0:
            # The takes that come next stay in view.
            self.view.scrollTo(self._model.index(min(number + _ROWS_AHEAD, len(self.shown) - 1)))
        elif entry:
            self._pause.start()
        self.view.setCurrentIndex(self._model.index(number))

    def _is_done(self, entry: Entry) -> bool:
        return self._desk.sheet.review(entry.id).status is Status.DONE

    def _show_entry(self, entry: Entry) -> None:
        if entry in self._rows:
            self.view.update(self._model.index(self._rows[entry]))
            (self._done.add if self._is_done(entry) else self._done.discard)(entry)
        self._show_progress()

    def _show_progress(self) -> None:
        done, total, everything = len(self._done), len(self.shown), len(self._desk.roster.entries)
        whole = f" · {self._desk.sheet.done_count:,} of {everything:,} in all" if total != everything else ""
        self.progress.setText(f"{done:,} of {total:,} done{whole}")
        self._bar.setMaximum(max(total, 1))
        self._bar.setValue(done)
