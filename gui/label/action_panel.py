"""Editing the set of actions: names, keys, colours, order, merging, and which lanes are always shown."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import count

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QColorDialog, QMenu, QToolButton, QTreeWidgetItem, QWidget

from ...core.labels.actions import Action, new_action
from ..images import swatch
from ..widgets import column, icon_button, plain_label, plain_title, row, table
from .controls import counted
from .desk import Desk

_NAME, _KEY = 0, 1


class ActionPanel(QWidget):
    finished_typing = Signal()

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self._store = desk, desk.store.actions
        self._chosen = 0
        self.table = table("Actions", ["Action", "Key"])
        self.table.setEditTriggers(QAbstractItemView.EditTrigger.DoubleClicked)
        # The table is filled anew after an edit, which must wait until Qt has finished with the item.
        self.table.itemChanged.connect(
            lambda line: QTimer.singleShot(0, self, partial(self._store_row, *self._read(line)))
        )
        self.table.itemDelegate().closeEditor.connect(self.finished_typing)
        self.table.itemSelectionChanged.connect(self._note_choice)
        tools: dict[str, tuple[str, Callable[[], object]]] = {
            "Add an action": ("plus", self._add),
            "Rename it": ("pencil-outline", partial(self._retype, _NAME)),
            "Change its key": ("keyboard-outline", partial(self._retype, _KEY)),
            "Change its colour": ("palette-outline", self._ask_colour),
            "Move its lane up": ("arrow-up", partial(self._move, -1)),
            "Move its lane down": ("arrow-down", partial(self._move, 1)),
            "Merge it into another action": ("call-merge", lambda: None),
            "Remove it, with its labels": ("delete-outline", self._remove),
        }
        self.buttons = {
            name: icon_button(desk.bench.theme.icon(icon), name, run) for name, (icon, run) in tools.items()
        }
        self.merge_menu = QMenu(self)
        self.merge_menu.aboutToShow.connect(self._list_merge_targets)
        self.buttons["Merge it into another action"].setMenu(self.merge_menu)
        self.buttons["Merge it into another action"].setPopupMode(
            QToolButton.ToolButtonPopupMode.InstantPopup
        )
        hint = "An unticked lane shows only where it is used."
        column(
            row(*self.buttons.values(), None, spacing=2),
            self.table,
            plain_label(hint, "muted", wrap=True),
            margin=8,
            into=self,
        )
        desk.reloaded.connect(self._show)
        self._show()

    @property
    def _action(self) -> Action | None:
        actions = self._desk.actions
        return actions[min(self._chosen, len(actions) - 1)] if actions else None

    def _show(self) -> None:
        self.table.blockSignals(True)
        self.table.clear()
        for action in self._desk.actions:
            line = QTreeWidgetItem(self.table, [action.name, action.key])
            line.setFlags(line.flags() | Qt.ItemFlag.ItemIsEditable)
            line.setIcon(_NAME, swatch(action.colour))
            hidden = action.name in self._desk.hidden_lanes
            line.setCheckState(_NAME, Qt.CheckState.Unchecked if hidden else Qt.CheckState.Checked)
            if action is self._action:
                self.table.setCurrentItem(line)
        self.table.blockSignals(False)

    def _note_choice(self) -> None:
        self._chosen = max(self.table.currentIndex().row(), 0)

    def _read(self, line: QTreeWidgetItem) -> tuple[Action, Action, bool]:
        old = self._desk.actions[self.table.indexOfTopLevelItem(line)]
        new = replace(old, name=line.text(_NAME), key=line.text(_KEY).strip())
        return old, new, line.checkState(_NAME) == Qt.CheckState.Unchecked

    def _store_row(self, old: Action, new: Action, hidden: bool) -> None:
        desk = self._desk
        if new != old:
            self._edit(f"Change {old.name}", lambda: self._store.update(old.name, new))
            self._show()
        else:
            others = desk.hidden_lanes - {old.name}
            desk.choose("hidden lanes", sorted(others | {old.name} if hidden else others))

    def _edit(self, title: str, make: Callable[[], object]) -> bool:
        self._desk.leaving.emit()
        return self._desk.bench.edit(title, make)

    def _add(self) -> None:
        names = (f"action {number}" for number in count(len(self._desk.actions) + 1))
        action = new_action(next(name for name in names if not self._store.named(name)), self._desk.actions)
        self._chosen = len(self._desk.actions)
        if self._edit("Add an action", lambda: self._store.add(action)):
            self._retype(_NAME)

    def _retype(self, column: int) -> None:
        if line := self.table.currentItem():
            self.table.editItem(line, column)

    def _ask_colour(self) -> None:
        if (action := self._action) and (
            colour := QColorDialog.getColor(QColor(action.colour), self)
        ).isValid():
            coloured = replace(action, colour=colour.name())
            self._edit(f"Colour {action.name}", lambda: self._store.update(action.name, coloured))

    def _move(self, lanes: int) -> None:
        if action := self._action:
            names = list(self._desk.sheet.actions)
            self._chosen = min(max(names.index(action.name) + lanes, 0), len(names) - 1)
            names.remove(action.name)
            names.insert(self._chosen, action.name)
            self._edit(f"Move the lane of {action.name}", lambda: self._store.reorder(names))

    def _list_merge_targets(self) -> None:
        self.merge_menu.clear()
        for other in self._desk.actions:
            if self._action and other is not self._action:
                merge = partial(self._merge, self._action.name, other.name)
                self.merge_menu.addAction(swatch(other.colour), plain_title(f"Into {other.name}"), merge)

    def _merge(self, name: str, into: str) -> None:
        if self._edit(f"Merge {name} into {into}", lambda: self._store.merge(name, into)):
            self._desk.bench.notify(f"Every '{name}' is now '{into}', for all annotators. Ctrl+Z undoes it.")

    def _remove(self) -> None:
        if action := self._action:
            labels = self._store.label_counts().get(action.name, 0)
            if self._edit(f"Remove {action.name}", lambda: self._store.remove(action.name)) and labels:
                self._desk.told.emit(
                    f"Removed '{action.name}' and its {counted(labels, 'label')}. Ctrl+Z brings them back."
                )
