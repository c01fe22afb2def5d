"""The queue of suggestions, and the buttons that answer them."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTreeWidgetItem, QWidget

from ...core.recognition.suggestions import Order
from ..actions import ActionTable
from ..images import swatch
from ..panels.placeholder import Placeholder
from ..widgets import column, plain_label, push_button, row, table
from .controls import chooser, command_button, keyed, list_choices, tick_box
from .desk import Desk, Item
from .roster import Entry
from .suggesting import Suggesting

_ORDERS = {"Most confident first": Order.CONFIDENT, "Most informative first": Order.INFORMATIVE}
_LISTED = 40
_FIRST_STEP = "Label an action in a take or two, and the model looks for it in the others."
_OFFER = "The model learns from your labels, and looks for the same actions in the takes that are not done."


class SuggestionPanel(QWidget):
    def __init__(self, desk: Desk, suggesting: Suggesting, commands: ActionTable) -> None:
        super().__init__()
        self._desk, self._suggesting = desk, suggesting
        self._next = commands["next_suggestion"]
        self._listed: list[tuple[Entry, Item, float]] = []
        self.action = chooser("Action to suggest", [], self._choose)
        tip = "The most informative are those that the model is least sure of: your answers teach it the most"
        self.order = chooser("Order", list(_ORDERS), self._choose, tip)
        self.order.setCurrentIndex(list(_ORDERS.values()).index(suggesting.order))
        self.table = table("Suggestions", ["Take, frame", "Action", "Score"])
        self.table.itemPressed.connect(self._open)
        self.summary = plain_label(role="muted")
        plays = tick_box("Play each", self._set_plays, "Loop each suggestion as it comes up")
        plays.setChecked(suggesting.plays)
        answers = (
            command_button(commands[name], title)
            for name, title in (("accept", "Accept"), ("reject", "Reject"))
        )
        stop = push_button("Stop", suggesting.stop, tip="Clear the suggestions, and stop learning from edits")
        content = column(
            self.table,
            row(self.summary, None, plays),
            row(*answers),
            row(command_button(self._next, "Skip"), stop),
        )
        self.placeholder = Placeholder(desk.bench.theme, content, "lightbulb-on-outline")
        column(self.action, self.order, self.placeholder, margin=8, into=self)
        suggesting.changed.connect(self._show)
        desk.reloaded.connect(self._list_actions)
        desk.changed.connect(self._show_selection)
        self._list_actions()

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def _set_plays(self, plays: bool) -> None:
        self._suggesting.plays = plays

    def _choose(self, _index: int) -> None:
        action = self.action.currentText() if self.action.currentIndex() else None
        self._suggesting.choose(action, _ORDERS[self.order.currentText()])

    def _list_actions(self) -> None:
        self._swatches = {action.name: swatch(action.colour) for action in self._desk.actions}
        list_choices(
            self.action, ["Every labelled action", *self._desk.sheet.actions], self._suggesting.action or ""
        )

    def _open(self, line: QTreeWidgetItem) -> None:
        self._suggesting.show(*self._listed[self.table.indexOfTopLevelItem(line)][:2])

    def _show(self) -> None:
        if not self.isVisible():
            return
        suggesting, waiting = self._suggesting, self._suggesting.waiting()
        self._listed = waiting[:_LISTED]
        self.table.clear()
        for entry, item, confidence in self._listed:
            line = QTreeWidgetItem(
                self.table,
                [f"{entry.title.rpartition('/')[2]}, {item.span[0]}", item.action, f"{confidence:.2f}"],
            )
            line.setIcon(1, self._swatches[item.action])
        self.summary.setText(f"{len(waiting):,} waiting")
        self._show_selection()
        if waiting:
            self.placeholder.show_content()
        elif self._desk.bench.library is None:
            self.placeholder.show_hint(
                "For suggestions, open a library of takes, or use Label > Recognise actions."
            )
        elif suggesting.busy:
            self.placeholder.show_hint("Learning from your labels…")
        elif suggesting.started:
            self.placeholder.show_hint(
                "Nothing to suggest. Label another example, and the model tries again."
            )
        else:
            self.placeholder.show_hint(
                _OFFER if self._desk.sheet.lanes else _FIRST_STEP,
                (keyed(self._next, "Suggest"), suggesting.show_next),
            )

    def _show_selection(self) -> None:
        chosen = self._desk.entry, self._desk.selection
        self.table.clearSelection()
        for number, listed in enumerate(self._listed):
            if listed[:2] == chosen and (line := self.table.topLevelItem(number)):
                line.setSelected(True)
