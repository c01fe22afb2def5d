"""One open project: its workspaces, and the bar that switches between them."""

import importlib
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from .actions import Action, ActionTable
from .history import Place
from .transport import TransportBar, playback_actions
from .turns import in_own_turn
from .widgets import choice, column, plain_title, row
from .workbench import Workbench
from .workspace import Workspace

if TYPE_CHECKING:
    from ..core.video.reader import Video
    from .search.workspace import SearchWorkspace

WORKSPACES = {
    "Search": "magnify",
    "Label": "tag-multiple-outline",
    "Court": "soccer-field",
    "Scene": "cube-outline",
}
"""Names and icons. The workspace NAME is the class NAMEWorkspace in `gui/name/workspace.py`."""


def workspace_class(name: str) -> type[Workspace]:
    module = importlib.import_module(f".{name.lower()}.workspace", __package__)
    found: type[Workspace] = getattr(module, f"{name}Workspace")
    return found


class ProjectView(QWidget):
    workspace_changed = Signal()

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self.bench = bench
        bench.setParent(self)
        self._built: dict[str, Workspace] = {}
        self._visited: set[str] = set()
        self._stack = QStackedWidget()
        self.commands = ActionTable(bench.theme, self)
        self.commands.add([*self._project_actions(), *playback_actions(bench.playhead)])

        self.tabs = QTabBar(expanding=False)
        self.tabs.setAccessibleName("Workspaces")
        self.tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for name, icon in WORKSPACES.items():
            self.tabs.addTab(bench.theme.icon(icon), name)
        self.tabs.tabBarClicked.connect(lambda index: self._switch(self.tabs.tabText(index)))
        self.videos = choice("Video", {}, "The project's videos", characters=20)
        self.videos.activated.connect(self._choose_video)
        transport = TransportBar(bench.playhead, self.commands, bench.theme)
        column(row(self.tabs, self.videos, None, transport, spacing=16), self._stack, spacing=0, into=self)
        self._list_videos()

        bench.playhead.moved.connect(lambda frame: self.workspace.show_frame(frame))
        bench.playhead.marks_committed.connect(lambda: self.workspace.store_marks())
        bench.video_changed.connect(self._list_videos)
        bench.video_changed.connect(self._remember_video)
        bench.history.place_wanted.connect(self._go_to)
        bench.similar_wanted.connect(self._find_similar)
        bench.workspace_wanted.connect(self.show_workspace)
        for signal in (
            bench.history.stack.indexChanged,
            bench.playhead.loaded,
            bench.video_changed,
            bench.library_changed,
        ):
            signal.connect(self._refresh_actions)

    @property
    def workspace(self) -> Workspace:
        workspace = self._stack.currentWidget()
        assert isinstance(workspace, Workspace)
        return workspace

    def show_workspace(self, name: str) -> None:
        if name not in WORKSPACES or self._is_showing(name):
            return
        if self._visited:
            self._leave_workspace()
        self.bench.workspace = name
        self.bench.return_to_video(self.bench.project.video_of(name))
        self._remember_video()
        first_visit = name not in self._visited
        self._visited.add(name)
        self._stack.setCurrentWidget(self.built(name))
        if first_visit:
            self._lay_out_then_paint(self.workspace)
        self.tabs.setCurrentIndex(list(WORKSPACES).index(name))
        self.bench.remember("workspace", name)
        self.workspace.active = True
        self.workspace.setFocus()
        self.workspace.activate()
        self._refresh_actions()
        self.workspace_changed.emit()

    def show_video_everywhere(self, video: "Video") -> None:
        for name in WORKSPACES:
            self.bench.remember(f"video of {name}", None)
        self.bench.show_video(video, chosen=True)

    def show_take(self, take: Path) -> None:
        """A take that the workspace in front has no use for becomes the query."""
        if not self.workspace.open_path(take):
            self._search_workspace().show_take(take)

    def release(self) -> None:
        if self._visited:
            self._leave_workspace()
        for name, workspace in self._built.items():
            if name in self._visited:
                workspace.save_layout()
            workspace.release()
        if self.bench.video:
            self.bench.video.close()

    def built(self, name: str) -> Workspace:
        if name not in self._built:
            self._built[name] = workspace_class(name)(self.bench, self._stack)
            self._stack.addWidget(self._built[name])
        return self._built[name]

    def _switch(self, name: str) -> None:
        """Building a workspace and first showing it each take a turn, so that the window answers between."""
        if name in self._built:
            self.show_workspace(name)
        elif name in WORKSPACES:
            self.built(name)
            in_own_turn(self, partial(self.show_workspace, name))

    def _lay_out_then_paint(self, workspace: Workspace) -> None:
        """Docks can only share out their room once the layout has given the workspace its size."""
        jobs, key = self.bench.jobs, f"show {workspace.name}"

        def lay_out() -> None:
            jobs.later(key, lambda: workspace.setUpdatesEnabled(True))
            workspace.restore_layout()

        workspace.setUpdatesEnabled(False)
        jobs.later(key, lay_out)

    def _leave_workspace(self) -> None:
        self.bench.playhead.pause()
        self.workspace.deactivate()
        self.workspace.active = False

    def _remember_video(self) -> None:
        """Each workspace goes back to the video that it last showed."""
        if self.bench.video:
            self.bench.remember(f"video of {self.bench.workspace}", self.bench.project.state["video"])

    def _go_to(self, place: Place) -> None:
        self.show_workspace(place.workspace)
        self.bench.return_to_video(place.video)

    def _choose_video(self, index: int) -> None:
        path = Path(self.videos.itemData(index))
        if not self.workspace.open_path(path):
            self.bench.open_video(path, chosen=True)

    def _list_videos(self) -> None:
        self.videos.clear()
        for path in self.bench.project.media.videos():
            self.videos.addItem(path.name, str(path))
        self.videos.setCurrentIndex(self.videos.findData(str(self.bench.project.video)))
        self.videos.setVisible(self.videos.count() > 1)

    def _find_similar(self, take: Path, start: int, stop: int) -> None:
        self._search_workspace().search_with_take(take, start, stop)

    def _search_workspace(self) -> "SearchWorkspace":
        from .search.workspace import SearchWorkspace

        self.show_workspace("Search")
        assert isinstance(self.workspace, SearchWorkspace)
        return self.workspace

    def _refresh_actions(self) -> None:
        stack = self.bench.history.stack
        self.commands["undo"].setText(plain_title(f"Undo {stack.undoText()}".strip()))
        self.commands["redo"].setText(plain_title(f"Redo {stack.redoText()}".strip()))
        self.commands.refresh()
        if self._built:
            self.workspace.commands.refresh()

    def _escape(self) -> None:
        if not self.workspace.escape():
            self.bench.jobs.cancel_shown()

    def _is_showing(self, name: str) -> bool:
        return bool(self._visited) and self.workspace.name == name

    def _project_actions(self) -> list[Action]:
        history = self.bench.history

        def zoom(name: str, title: str, steps: int, *keys: str) -> Action:
            return Action(name, title, lambda: self.workspace.zoom(steps), "View", keys, group="zoom")

        return [
            Action("undo", "Undo", history.undo, "Edit", ("Ctrl+Z",), "undo", enabled=history.stack.canUndo),
            Action(
                "redo",
                "Redo",
                history.redo,
                "Edit",
                ("Ctrl+Shift+Z", "Ctrl+Y"),
                "redo",
                enabled=history.stack.canRedo,
            ),
            Action("escape", "Cancel", self._escape, "Edit", ("Esc",), group="escape"),
            *(
                Action(
                    f"show_{name.lower()}",
                    name,
                    partial(self._switch, name),
                    "View",
                    (f"Ctrl+{number}",),
                    group="workspaces",
                    checked=partial(self._is_showing, name),
                )
                for number, name in enumerate(WORKSPACES, 1)
            ),
            zoom("zoom_in", "Zoom in", 1, "Ctrl++", "Ctrl+="),
            zoom("zoom_out", "Zoom out", -1, "Ctrl+-"),
            zoom("zoom_fit", "Zoom to fit", 0, "Ctrl+0"),
            Action(
                "reset_layout", "Reset panels", lambda: self.workspace.reset_layout(), "View", group="layout"
            ),
        ]
