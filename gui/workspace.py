"""What every workspace has: docked panels, a tool bar, actions, and a turn at the playhead."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabBar, QToolBar, QWidget

from .actions import ActionTable
from .settings import settings
from .workbench import Workbench


class Workspace(QMainWindow):
    """Built when first shown, for one project, and destroyed with it.

    A subclass adds its docks, records to `commands`, and controls to `toolbar`. The window has the keys
    for files, undo, playback, marks, zoom and Esc, and calls the hooks below on the active workspace.
    """

    name = ""

    def __init__(self, bench: Workbench, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowFlags(Qt.WindowType.Widget)
        self.setDockNestingEnabled(True)
        self.bench = bench
        self.active = False
        self.commands = ActionTable(bench.theme, self, self.name)
        self.docks: list[QDockWidget] = []
        self.toolbar = QToolBar("Tools", movable=False, iconSize=QSize(18, 18))
        self.toolbar.setObjectName("tools")
        self.toolbar.toggleViewAction().setVisible(False)
        self.addToolBar(self.toolbar)
        self._default_layout = QByteArray()

    def add_dock(self, title: str, content: QWidget, area: Qt.DockWidgetArea) -> QDockWidget:
        """Panels move and close but do not float: a floating one would miss the keys and lose its GL."""
        dock = QDockWidget(title, self)
        dock.setObjectName(title)
        feature = QDockWidget.DockWidgetFeature
        dock.setFeatures(feature.DockWidgetMovable | feature.DockWidgetClosable)
        dock.setWidget(content)
        self.addDockWidget(area, dock)
        self.docks.append(dock)
        return dock

    def paint_later(self) -> None:
        """After a change that fills every panel, which with their painting would make one long turn."""
        if self.active and self.updatesEnabled():
            self.setUpdatesEnabled(False)
            self.bench.jobs.later(f"paint {self.name}", lambda: self.setUpdatesEnabled(True))

    def restore_layout(self) -> None:
        self.size_docks()
        self._default_layout = self.saveState()
        stored = settings().value(f"layout/{self.name}")
        if isinstance(stored, QByteArray):
            self.restoreState(stored)
        self._hide_spare_tab_bars()

    def reset_layout(self) -> None:
        self.restoreState(self._default_layout)
        self.size_docks()
        self._hide_spare_tab_bars()

    def save_layout(self) -> None:
        settings().setValue(f"layout/{self.name}", self.saveState())

    def size_docks(self) -> None:
        """Give the panels their default shares of the workspace's present size."""

    def activate(self) -> None:
        """The workspace is now in front: load the playhead with its material."""

    def deactivate(self) -> None:
        """Another workspace is about to take the playhead, or the project is about to close."""

    def show_frame(self, frame: int) -> None:
        """The playhead moved."""

    def store_marks(self) -> None:
        """The user has finished changing the playhead's marks."""

    def open_path(self, path: Path) -> bool:
        """Take a file that was opened or dropped, if it means something special here."""
        return False

    def zoom(self, steps: int) -> None:
        """Zoom the main picture in (1), out (-1) or to fit (0)."""

    def escape(self) -> bool:
        """Leave a mode or clear a selection. If there is none, return False and Esc cancels running work."""
        return False

    def release(self) -> None:
        """Stop threads and close files: the workspace is about to be destroyed."""

    def _hide_spare_tab_bars(self) -> None:
        """Qt leaves tab bars of earlier layouts lying on the panels. It shows those in use again."""
        for bar in self.findChildren(QTabBar, options=Qt.FindChildOption.FindDirectChildrenOnly):
            bar.hide()
