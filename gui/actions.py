"""Commands as records, from which menus, keys and tool bars are made."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence

from .theme import Theme
from .widgets import plain_tip

MENUS = ("File", "Edit", "Playback", "Search", "Label", "Court", "View", "Help")


def _always() -> bool:
    return True


@dataclass(frozen=True)
class Action:
    """`menu` is one of MENUS, or "File/Export" for a submenu. `group` separates runs within a menu."""

    id: str
    title: str
    run: Callable[[], object]
    menu: str
    keys: tuple[str, ...] = ()
    icon: str = ""
    group: str = ""
    enabled: Callable[[], object] = _always
    checked: Callable[[], bool] | None = None


class ActionTable(QObject):
    """The live Qt actions of some records, by id."""

    def __init__(self, theme: Theme, parent: QObject) -> None:
        super().__init__(parent)
        self._theme = theme
        self.records: list[Action] = []
        self._live: dict[str, QAction] = {}
        self._running = False

    def add(self, records: Iterable[Action]) -> None:
        for record in records:
            self.records.append(record)
            self._live[record.id] = self._made(record)

    def __getitem__(self, action_id: str) -> QAction:
        return self._live[action_id]

    def refresh(self) -> None:
        """Ask every record again whether it is enabled and checked, or after the one that is running."""
        if self._running:
            return
        for record in self.records:
            self[record.id].setEnabled(bool(record.enabled()))
            if record.checked:
                self[record.id].setChecked(record.checked())

    def _made(self, record: Action) -> QAction:
        action = QAction(record.title, self, checkable=record.checked is not None)
        action.setShortcuts([QKeySequence(key) for key in record.keys])
        key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(plain_tip(f"{record.title} ({key})" if key else record.title))
        if record.icon:
            action.setIcon(self._theme.icon(record.icon))
            action.setIconVisibleInMenu(record.checked is None)
        action.triggered.connect(lambda: self._run(record))
        return action

    def _run(self, record: Action) -> None:
        self._running = True
        try:
            if record.enabled():
                record.run()
        finally:
            self._running = False
        self.refresh()
