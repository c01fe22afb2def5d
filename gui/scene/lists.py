"""The table of people, and the list of moments to check."""

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtWidgets import QHeaderView, QTreeWidgetItem, QWidget

from ...core.people.colours import tag_text
from ...core.people.doubts import Doubt
from ..images import swatch
from ..panels.sketch import person_colour
from ..widgets import column, describe_control, plain_label, plain_tip, table
from .editor import Editor
from .state import SceneState

_FIGURES_MS = 200
_LONGEST_LIST = 500
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_WORDS = {
    "crossing": "cross",
    "identity": "may be wrong",
    "leap": "leaps",
    "lost": "is lost",
    "outside": "is off court",
}


class PeopleList(QWidget):
    named = Signal()
    """Typing a name has ended."""

    def __init__(self, state: SceneState, editor: Editor) -> None:
        super().__init__()
        self._state, self._editor = state, editor
        self._listed: list[tuple[int, str]] = []
        self._items: dict[int, QTreeWidgetItem] = {}
        self.table = table("People", ["Person", "m", "m/s"])
        describe_control(
            self.table, "People", "Metres covered so far, and speed now. Double-click to give a name"
        )
        self.table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for place, sample in ((1, "0000.0"), (2, "000.0")):
            self.table.header().setSectionResizeMode(place, QHeaderView.ResizeMode.Fixed)
            self.table.setColumnWidth(place, self.fontMetrics().horizontalAdvance(sample) + 8)
            self.table.headerItem().setTextAlignment(place, _RIGHT)
        column(self.table, into=self)
        self._due = QTimer(self, singleShot=True, interval=_FIGURES_MS)
        self._due.timeout.connect(self._show_figures)
        self.table.itemClicked.connect(self._choose)
        self.table.itemActivated.connect(self._choose)
        self.table.itemDoubleClicked.connect(self.rename)
        # Queued, since the edit refills the table that is still in the middle of reporting it.
        self.table.itemDelegate().commitData.connect(self._name, Qt.ConnectionType.QueuedConnection)
        self.table.itemDelegate().closeEditor.connect(self.named, Qt.ConnectionType.QueuedConnection)
        state.changed.connect(self._refill)
        state.moved.connect(self._follow)

    def rename(self) -> None:
        if item := self.table.currentItem():
            self.table.editItem(item, 0)

    def _refill(self) -> None:
        people = self._state.people
        listed = [(person, people.label(person)) for person in people.numbers]
        with QSignalBlocker(self.table):
            if listed != self._listed:
                self._listed, self._items = listed, {}
                self.table.clear()
                for person, label in listed:
                    item = self._items[person] = QTreeWidgetItem(self.table, [label])
                    item.setIcon(0, swatch(person_colour(person)))
                    item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
                    for place in (1, 2):
                        item.setTextAlignment(place, _RIGHT)
            if self._state.selected in people.numbers:
                self.table.setCurrentItem(self._items[self._state.selected], 0)
        self._show_figures()

    def _follow(self) -> None:
        """During playback, figures that changed on every frame could not be read."""
        if not self._state.bench.playhead.playing:
            self._show_figures()
        elif not self._due.isActive():
            self._due.start()

    def _show_figures(self) -> None:
        solution, frame = self._state.solver.solution, self._state.frame
        for person, item in self._items.items():
            figures = np.nan, np.nan
            if solution and person in solution.scene.people:
                at = solution.scene.row(person), frame
                figures = solution.travel.distances[at], solution.travel.speeds[at]
            for place, figure in enumerate(figures, 1):
                item.setText(place, "" if np.isnan(figure) else f"{figure:.1f}")

    def _choose(self, item: QTreeWidgetItem) -> None:
        self._editor.choose(self._listed[self.table.indexOfTopLevelItem(item)][0])

    def _name(self) -> None:
        typed = [(person, item.text(0)) for person, item in self._items.items()]
        for person, name in set(typed) - set(self._listed):
            self._listed = []
            self._editor.name(person, name)
        self._refill()


class DoubtList(QWidget):
    def __init__(self, state: SceneState) -> None:
        super().__init__()
        self._state = state
        self._all: list[Doubt] | None = None
        self.doubts: list[Doubt] = []
        self.table = table("Moments to check", ["Who", "Frame"])
        describe_control(
            self.table,
            "Moments to check",
            "Where a track may be wrong, the likeliest first. Click to go there",
        )
        self.table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.table.header().setSectionResizeMode(1, QHeaderView.ResizeMode.Fixed)
        self.table.setColumnWidth(1, self.fontMetrics().horizontalAdvance("Frame") + 14)
        self.note = plain_label(role="muted", wrap=True)
        self.note.setContentsMargins(8, 2, 8, 4)
        column(self.table, self.note, spacing=0, into=self)
        for signal in (self.table.itemClicked, self.table.itemActivated):
            signal.connect(lambda item: self.visit(self.table.indexOfTopLevelItem(item)))
        state.changed.connect(self._refill)

    def step(self, direction: int) -> None:
        """On to the gravest that is not yet seen. Otherwise down or up the list, wrapping round."""
        here = self.table.currentIndex().row()
        unseen = (place for place, doubt in enumerate(self.doubts) if self._state.people.is_unseen(doubt))
        beside = (here + direction) % len(self.doubts) if here >= 0 else 0
        self.visit(next(unseen, beside) if direction > 0 else beside)

    def visit(self, place: int) -> None:
        doubt = self.doubts[place]
        self.table.setCurrentIndex(self.table.model().index(place, 0))
        self._state.people.see(doubt)
        self._show_seen()
        self._state.doubt = doubt
        self._state.go_to(doubt.frame)
        self._state.select(doubt.people[0])

    def _refill(self) -> None:
        people = self._state.people
        if people.doubts == self._all and people.doubts:
            return
        self._all = people.doubts
        self.doubts = self._all[:_LONGEST_LIST]
        self.table.clear()
        for doubt in self.doubts:
            who = " and ".join(tag_text(person, people.label(person)) for person in doubt.people)
            item = QTreeWidgetItem(
                self.table, [f"{who} {_WORDS.get(doubt.kind, doubt.kind)}", str(doubt.frame)]
            )
            item.setIcon(0, swatch(person_colour(doubt.people[0])))
            item.setToolTip(0, plain_tip(doubt.reason))
            item.setTextAlignment(1, _RIGHT)
        self._show_seen()
        left_out = len(self._all) - len(self.doubts)
        self.note.setText(
            f"{left_out} slighter ones are left out." if left_out else "Nothing looks doubtful."
        )
        self.note.setVisible(bool(left_out or (people.tracks and not self.doubts)))

    def _show_seen(self) -> None:
        """Bold until it has been visited, like unread mail."""
        for place, doubt in enumerate(self.doubts):
            if item := self.table.topLevelItem(place):
                font = self.table.font()
                font.setBold(self._state.people.is_unseen(doubt))
                item.setFont(0, font)
