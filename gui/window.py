"""The main window: menus, notices, and the open project."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import shiboken6
from PySide6.QtCore import QByteArray, QSize
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QMenu, QStackedWidget

from ..core.project.project import Project
from .actions import ActionTable
from .file_actions import FileActions
from .jobs import Jobs
from .menus import add_menu, fill_menu_bar
from .notices import JobsIndicator, NoticeBar
from .opener import Opener
from .project_view import WORKSPACES, ProjectView
from .settings import recent_projects, remember_project, settings
from .theme import Theme
from .welcome import Welcome
from .widgets import column, plain_title
from .workbench import Workbench

_REMARK_MS = 8000
_FIRST_SIZE = QSize(1440, 860)
_BUILT_AHEAD = ("Court", "Scene")
"""They cost nothing while hidden, and take twice as long to build once jobs are running."""


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Motrellis")
        self.setAcceptDrops(True)
        self.theme = Theme(self)
        self.jobs = Jobs(self)
        self.opener = Opener(self)
        self.view: ProjectView | None = None
        self._owned_view: ProjectView | None = None
        """`view`, or the one that is still being built."""
        self.files = FileActions(self)
        self.commands = ActionTable(self.theme, self)
        self.commands.add(self.files.records())
        self.problems = NoticeBar(self.theme, "problem")
        self.note = NoticeBar(self.theme, "note")
        self._pages = QStackedWidget()
        self._pages.addWidget(Welcome(self.theme, self.jobs, self.commands))
        self.setCentralWidget(column(self.note, self.problems, self._pages, spacing=0))
        self.statusBar().addPermanentWidget(JobsIndicator(self.jobs, self.theme))
        self.setWindowIcon(self.theme.icon("run-fast", "accent"))
        self.jobs.failed.connect(self.problems.say)
        self.jobs.remarked.connect(self.remark)
        self.jobs.changed.connect(self.commands.refresh)
        self._fill_menus()
        geometry = settings().value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(self.screen().availableSize().boundedTo(_FIRST_SIZE))

    def show_project(self, project: Project) -> None:
        for _ in self._steps_to_show(project, ()):
            pass

    def show_project_by_turns(self, project: Project, then: Callable[[], object]) -> None:
        """The window answers between the steps, which together would hold it too long."""
        steps = self._steps_to_show(project, _BUILT_AHEAD)

        def advance() -> None:
            if next(steps, False):
                self.jobs.later("show project", advance)
            else:
                then()

        advance()

    def _steps_to_show(self, project: Project, ahead: tuple[str, ...]) -> Iterator[bool]:
        self._close_project()
        bench = Workbench(project, self.theme, self.jobs)
        bench.warned.connect(self.problems.say)
        bench.notified.connect(self.remark)
        bench.command_wanted.connect(self._run)
        view = self._owned_view = ProjectView(bench)
        view.workspace_changed.connect(self._fill_menus)
        self._pages.addWidget(view)
        yield True
        workspace = project.state.get("workspace")
        workspace = workspace if workspace in WORKSPACES else "Search"
        for name in dict.fromkeys([workspace, *ahead]):
            view.built(name)
            yield True
        self.view = view
        self._pages.setCurrentWidget(view)
        bench.load_media()
        view.show_workspace(workspace)
        self.name_project()
        if project.state.get("generated"):
            self.note.say(
                "This is a demo: its motion and video are generated, not recorded.",
                ("Download the real CMU library (1 GB)", self.commands["download_all"].trigger),
            )
        self.files.report_missing_media()

    def name_project(self) -> None:
        if self.view:
            remember_project(self.view.bench.project.path)
            self.setWindowTitle(f"{self.view.bench.project.path.stem} – Motrellis")

    def remark(self, text: str) -> None:
        self.statusBar().showMessage(text, _REMARK_MS)

    def tables(self, every_workspace: bool = False) -> list[ActionTable]:
        """The actions that are live now, and then if asked those of the other workspaces."""
        if self.view is None:
            return [self.commands]
        others = [self.view.built(name) for name in WORKSPACES] if every_workspace else []
        workspaces = dict.fromkeys([self.view.workspace, *others])
        return [self.commands, self.view.commands, *(workspace.commands for workspace in workspaces)]

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.opener.open([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])
        event.acceptProposedAction()

    def closeEvent(self, event: QCloseEvent) -> None:
        settings().setValue("geometry", self.saveGeometry())
        self.hide()
        self._close_project()
        self.jobs.drop("download")
        self.jobs.shut_down()
        super().closeEvent(event)

    def _close_project(self) -> None:
        self.note.hide()
        self.problems.hide()
        if view := self._owned_view:
            self.view = self._owned_view = None
            with view.bench.project:
                view.release()
                self.jobs.drop_all()
                # At once, not later: no panel may hear a signal after its project has closed.
                shiboken6.delete(view)

    def _run(self, action_id: str) -> None:
        self.commands[action_id].trigger()

    def _fill_menus(self) -> None:
        menus = fill_menu_bar(self.menuBar(), self.tables())
        self.commands.refresh()
        recent = QMenu("Open recent", menus["File"])
        recent.aboutToShow.connect(lambda: self._list_recent(recent))
        menus["File"].insertMenu(self.commands["open_demo"], recent)
        if self.view:
            add_menu(menus["View"], "Panels").addActions(
                [dock.toggleViewAction() for dock in self.view.workspace.docks]
            )

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in recent_projects():
            title = plain_title(f"{path.stem}\t{path.parent.name}")
            menu.addAction(title, partial(self.opener.open_project, path))
