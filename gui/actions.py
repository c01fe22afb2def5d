"""Commands as records, from which menus, keys and tool bars are made."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence

from .settings import settings
from .theme import Theme
from .widgets import plain_tip

MENUS = ("File", "Edit", "Playback", "Search", "Label", "Court", "Scene", "View", "Help")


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

    @property
    def full_title(self) -> str:
        """With its submenu, for lists in which it stands alone."""
        return ": ".join([*self.menu.split("/")[1:], self.title])


def spelled(key: str) -> str:
    """As this system's menus show it."""
    return QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText)


class ActionTable(QObject):
    """The live Qt actions of some records, by id. A `workspace`'s are live only while it is in front."""

    def __init__(self, theme: Theme, parent: QObject, workspace: str = "") -> None:
        super().__init__(parent)
        self._theme = theme
        self.workspace = workspace
        self.reserved: dict[str, str] = {}
        """Keys that the workspace reads by itself, each with what it does."""
        stored = settings()
        stored.beginGroup(self._settings_group)
        self._rebound = {name: tuple(str(stored.value(name)).split("\t")) for name in stored.allKeys()}
        self.records: list[Action] = []
        self._live: dict[str, QAction] = {}
        self._running = False

    def add(self, records: Iterable[Action]) -> None:
        for record in records:
            self.records.append(record)
            self._live[record.id] = self._made(record)
            self._show_keys(record)

    def __getitem__(self, action_id: str) -> QAction:
        return self._live[action_id]

    def keys(self, record: Action) -> tuple[str, ...]:
        return tuple(filter(None, self._rebound.get(record.id, record.keys)))

    def bind(self, record: Action, keys: tuple[str, ...]) -> None:
        """The user's own keys for a command, kept for every project."""
        self._rebound[record.id] = keys
        if keys == record.keys:
            settings().remove(f"{self._settings_group}/{record.id}")
        else:
            settings().setValue(f"{self._settings_group}/{record.id}", "\t".join(keys))
        self._show_keys(record)

    def refresh(self) -> None:
        """Ask every record again whether it is enabled and checked, or after the one that is running."""
        if self._running:
            return
        for record in self.records:
            self[record.id].setEnabled(bool(record.enabled()))
            if record.checked:
                self[record.id].setChecked(record.checked())

    @property
    def _settings_group(self) -> str:
        return f"keys/{self.workspace or 'everywhere'}"

    def _show_keys(self, record: Action) -> None:
        keys = self.keys(record)
        self[record.id].setShortcuts([QKeySequence(key) for key in keys])
        self[record.id].setToolTip(
            plain_tip(f"{record.title} ({spelled(keys[0])})" if keys else record.title)
        )

    def _made(self, record: Action) -> QAction:
        action = QAction(record.title, self, checkable=record.checked is not None)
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
