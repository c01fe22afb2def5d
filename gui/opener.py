"""Decides which project a file belongs in, and opens it there."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt

from ..core.cache import data_folder
from ..core.errors import EXPECTED_FAILURES, Cancelled, describe
from ..core.progress import Progress
from ..core.project.project import SUFFIX, Project
from .faults import failure_text
from .settings import recent_projects

if TYPE_CHECKING:
    from .arrivals import Arrival
    from .window import Window


class Opener:
    """Media join the open project. With none open, or the demo, they get their earlier one or a new one."""

    def __init__(self, window: "Window") -> None:
        self._window = window

    def start(self, paths: Sequence[Path]) -> None:
        if paths:
            self.open(paths)
        elif recent := recent_projects():
            self.open_project(recent[0])
        else:
            self.open_demo()

    def open(self, paths: Sequence[Path], then: Callable[[], object] = lambda: None) -> None:
        view = self._window.view
        paths = [path.absolute() for path in paths]
        paths = [path for path in paths if not (view and view.workspace.open_path(path))]
        if not paths:
            return
        earlier = [] if self._has_own_project() else recent_projects()

        def sort(progress: Progress) -> "Arrival":
            from .arrivals import project_holding, sort_paths

            arrival = sort_paths(paths)
            arrival.project = arrival.project or project_holding(arrival, earlier)
            return arrival

        def place(arrival: "Arrival") -> None:
            def entered() -> None:
                self._hand_over(arrival)
                then()

            self._enter_project_for(arrival, entered)

        def refuse(error: Exception) -> None:
            from ..core.motion.mappings import UnknownRig

            if not isinstance(error, Cancelled):
                self._window.problems.say(failure_text(error))
            if isinstance(error, UnknownRig):
                self._ask_joints(error.path, lambda: self.open(paths, then))

        self._window.jobs.start("open", f"Opening {paths[0].name}", sort, place, refuse)

    def open_project(self, path: Path, then: Callable[[], object] = lambda: None) -> None:
        view = self._window.view
        if view and view.bench.project.path == path.resolve():
            then()
        elif project := self._obtained(lambda: Project.open(path)):
            self._window.show_project_by_turns(project, then)

    def new_project(self) -> None:
        if project := self._obtained(lambda: Project.create_untitled("Untitled")):
            self._window.show_project(project)

    def open_demo(self) -> None:
        folder = data_folder() / "demo"

        def make(progress: Progress) -> Path:
            from ..core.demo.writing import write_demo

            return write_demo(folder, progress)

        if made := next(folder.glob(f"*{SUFFIX}"), None):
            self.open_project(made)
        else:
            self._window.jobs.start("open", "Generating the demo", make, self.open_project)

    def _ask_joints(self, path: Path, then: Callable[[], object]) -> None:
        from .rig_mapping import ask_joints

        def answered() -> None:
            self._window.problems.hide()
            then()

        ask_joints(self._window, self._window.jobs, path, answered)

    def _ask_about_library(self) -> None:
        """One rig at a time. Reading the folder again finds the next, until the user cancels."""
        from ..core.motion.mappings import UnknownRig

        library = self._window.view.bench.library if self._window.view else None
        if library and (unknown := [each for each in library.failures if isinstance(each, UnknownRig)]):
            self._ask_joints(unknown[0].path, lambda: self.open([library.folder]))

    def _has_own_project(self) -> bool:
        view = self._window.view
        return view is not None and not view.bench.project.state.get("generated")

    def _enter_project_for(self, arrival: "Arrival", then: Callable[[], object]) -> None:
        demo = self._window.view.bench.project if self._window.view else None

        def create() -> Project:
            project = Project.create_untitled(arrival.name)
            if demo:
                project.state["workspace"] = demo.state.get("workspace")
                # Someone who drops a clip on the demo has no other library to try it on yet.
                if not (arrival.library or arrival.take):
                    project.library = demo.library
            return project

        if arrival.project:
            self.open_project(arrival.project, then)
        elif self._has_own_project():
            then()
        elif project := self._obtained(create):
            self._window.show_project_by_turns(project, then)

    def _obtained(self, obtain: Callable[[], Project]) -> Project | None:
        try:
            return obtain()
        except EXPECTED_FAILURES as error:
            self._window.problems.say(describe(error))
            return None

    def _hand_over(self, arrival: "Arrival") -> None:
        view = self._window.view
        assert view is not None
        for path in arrival.other_videos:
            view.bench.project.media.register(path, "video")
        if arrival.video:
            view.show_video_everywhere(arrival.video)
        if arrival.library:
            view.bench.library_changed.connect(
                self._ask_about_library, Qt.ConnectionType.SingleShotConnection
            )
            view.bench.open_library(arrival.library)
        if arrival.take:
            if not (arrival.library or view.bench.project.library):
                view.bench.open_library(arrival.take.parent)
            view.show_take(arrival.take)
        if arrival.keypoints:
            view.show_take(arrival.keypoints)
        if arrival.labels:
            view.show_workspace("Label")
            view.workspace.open_path(arrival.labels)
