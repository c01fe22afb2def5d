"""What the workspaces of one project share."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import shiboken6
from PySide6.QtCore import QObject, Signal

from ..core.errors import EXPECTED_FAILURES, Cancelled, describe
from ..core.progress import Progress
from ..core.project.project import Project
from ..core.project.signatures import Signature, signature_of
from .faults import failure_text
from .history import History, Place
from .jobs import Jobs, Result
from .playhead import Playhead
from .theme import Theme

if TYPE_CHECKING:
    from ..core.retrieval.library import Library
    from ..core.video.reader import Video


class Workbench(QObject):
    """Lives as long as its project is open. `video` and `library` are None until they have loaded."""

    edited = Signal(frozenset)
    """The names of the tables that an edit, an undo or a redo changed."""
    video_changed = Signal()
    video_chosen = Signal()
    """After `video_changed`, if the user asked for that video."""
    library_changed = Signal()
    model_installed = Signal()
    notified = Signal(str)
    warned = Signal(str)
    similar_wanted = Signal(Path, int, int)
    command_wanted = Signal(str)
    workspace_wanted = Signal(str)

    def __init__(self, project: Project, theme: Theme, jobs: Jobs, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.project, self.theme, self.jobs = project, theme, jobs
        self.playhead = Playhead(self)
        self.history = History(project, self)
        self.video: Video | None = None
        self.library: Library | None = None
        self.workspace = ""
        """The name of the one in front."""
        self._opening: Path | None = None
        self._opened: dict[Path | None, Video] = {}
        self.history.changed.connect(self._announce)
        self.history.failed.connect(self.warned)
        self.history.travelled.connect(self.notified)

    def edit(self, title: str, make: Callable[[], object]) -> bool:
        """Run `make`, which writes to the project, as one undo step. A failure is shown, and gives False."""
        try:
            self.history.record(title, make, Place(self.workspace, self._shown_path))
        except EXPECTED_FAILURES as error:
            self.warn(describe(error))
            return False
        return True

    def remember(self, key: str, value: object) -> None:
        if self.project.state.get(key) != value:
            self.note(lambda: self.project.state.update({key: value}))

    def note(self, write: Callable[[], object]) -> None:
        """Store where the user is, which is not an undo step. A failure is shown."""
        try:
            write()
        except EXPECTED_FAILURES as error:
            self.warn(describe(error))

    def notify(self, text: str) -> None:
        """A passing remark in the status bar."""
        self.notified.emit(text)

    def warn(self, text: str) -> None:
        """A problem, which stays on screen until it is dismissed."""
        self.warned.emit(text)

    def warn_of(self, error: Exception) -> None:
        """A job's failure, unless the user cancelled it."""
        if not isinstance(error, Cancelled):
            self.warn(failure_text(error))

    def run(self, action_id: str) -> None:
        """Run one of the window's own actions, such as "open_video" or "open_library"."""
        self.command_wanted.emit(action_id)

    def find_similar(self, take: Path, start: int, stop: int) -> None:
        """Go to the Search workspace, and search with these rows of a take."""
        self.similar_wanted.emit(take, start, stop)

    def load_media(self) -> None:
        """Load the project's current video and library, where they are at hand."""
        if self.project.video and self.project.video.exists():
            self.open_video(self.project.video)
        if self.project.library and self.project.library.exists():
            self.open_library(self.project.library)

    def write(
        self, path: Path, work: Callable[[Progress], Result], done: Callable[[Result], object] | None = None
    ) -> None:
        """Export in the background. The file is finished even if the project or the window closes."""

        def finish(result: Result) -> None:
            if done and shiboken6.isValid(self):
                done(result)
            else:
                self.jobs.remarked.emit(f"Wrote {path}")

        self.jobs.start(f"write {path}", f"Writing {path.name}", work, finish, lasting=True)

    def return_to_video(self, path: Path | None) -> None:
        """At once if it was open before. Otherwise none shows meanwhile, so that no other is taken for it."""
        if path is None or not path.exists():
            return
        if path == self._shown_path:
            self.jobs.drop("video")
        elif path in self._opened:
            self.show_video(self._opened[path])
        elif not (path == self._opening and self.jobs.is_running("video")):
            self.open_video(path)
            self._replace_video(None)

    def open_video(self, path: Path, chosen: bool = False) -> None:
        def load(progress: Progress) -> "Video":
            from ..core.video.reader import open_video

            return open_video(path, progress)

        self._opening = path
        self.jobs.start("video", f"Opening {path.name}", load, lambda video: self.show_video(video, chosen))

    def open_library(self, folder: Path) -> None:
        overrides = self.project.overrides.all(folder)

        def load(progress: Progress) -> tuple["Library", Signature]:
            from ..core.retrieval.library import Library

            return Library.open(folder, overrides=overrides, progress=progress), signature_of(folder)

        title = f"Reading the takes in {folder.name}"
        self.jobs.start("library", title, load, lambda loaded: self._take_library(*loaded))

    def show_video(self, video: "Video", chosen: bool = False) -> None:
        self.jobs.drop("video")
        try:
            self.project.video = video.path
            self._opened[self.project.video] = video
        except EXPECTED_FAILURES as error:
            self.warn(describe(error))
        self._replace_video(video)
        if chosen:
            self.video_chosen.emit()

    @property
    def _shown_path(self) -> Path | None:
        return next((path for path, video in self._opened.items() if video is self.video), None)

    def _replace_video(self, video: "Video | None") -> None:
        previous, self.video = self.video, video
        self.video_changed.emit()
        # All of them, since a frame that was on its way opens a closed video again.
        others = {previous, *self._opened.values()} - {video}

        def close(progress: Progress) -> None:
            for each in filter(None, others):
                each.close()

        if previous:
            # Closing waits for any frame that is being decoded.
            self.jobs.start(f"close {id(previous)}", "", close, lasting=True)

    def _take_library(self, library: "Library", signature: Signature) -> None:
        self.project.media.set_current("library", library.folder, signature)
        self.library = library
        if failed := len(library.failures):
            self.notify(f"{failed} of the files could not be read: see the Library panel in Search.")
        self.library_changed.emit()

    def _announce(self, tables: frozenset[str]) -> None:
        if "overrides" in tables and self.library:
            self.open_library(self.library.folder)
        self.edited.emit(tables)
