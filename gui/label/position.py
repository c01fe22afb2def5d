"""Which take and frame are on screen: showing them, and returning to them when the project reopens."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer

from ...core.geometry.timing import MATCH_FPS
from ...core.video.reader import Video, open_video
from .desk import Desk
from .lanes_panel import LanesPanel
from .stage import Stage

if TYPE_CHECKING:
    from ...core.retrieval.library import LibraryTake

_STATE = "label position"
_REMEMBER_AFTER_MS = 700


class Position(QObject):
    def __init__(self, desk: Desk, stage: Stage, lanes: LanesPanel) -> None:
        super().__init__(desk)
        self._desk, self._stage, self._lanes = desk, stage, lanes
        self._bench, self._playhead = desk.bench, desk.bench.playhead
        self._name, self._frame = self._bench.project.state.get(_STATE, ("", 0))
        """Where the user is. The take may still be loading, and then the playhead does not say."""
        self._wanted: Path | None = None
        self._shown_take: LibraryTake | None = None
        self._awaiting_library = False
        self._timer = QTimer(self, singleShot=True, interval=_REMEMBER_AFTER_MS)
        self._timer.timeout.connect(self.remember)
        desk.entry_changed.connect(self._show)
        desk.roster_changed.connect(self._follow_roster)
        self._bench.jobs.changed.connect(self._stop_waiting)
        desk.reloaded.connect(self._fit_playhead)
        stage.video_changed.connect(self._fit_playhead)

    def arrive(self) -> None:
        """Show the take that the user was on or, once it is known that there is none, the first."""
        desk, roster = self._desk, self._desk.roster
        if not desk.in_front:
            return
        if self._wanted and self._bench.library:
            wanted, self._wanted = self._wanted, None
            self.go_to_take(wanted)
        entry = desk.entry or roster.by_name.get(self._name)
        self._awaiting_library = self._bench.jobs.is_running("library")
        if entry is None and roster.entries and not self._awaiting_library:
            entry = roster.entries[0]
        if entry is desk.entry:
            self._show()
            desk.refresh()
        else:
            desk.go(entry)

    def follow(self, frame: int) -> None:
        if self._playhead.length:
            self._frame = frame
            if not self._timer.isActive():
                self._timer.start()

    def remember(self) -> None:
        self._timer.stop()
        self._bench.remember(_STATE, [self._name, self._frame])

    def go_to_take(self, path: Path) -> bool:
        """False if it is not one of the library's."""
        library = self._bench.library
        path = path.parent.resolve() / path.name
        if library is None and self._bench.jobs.is_running("library"):
            self._wanted = path
            return True
        inside = library is not None and path.is_relative_to(library.folder)
        entry = (
            self._desk.roster.by_name.get(path.relative_to(library.folder).as_posix())
            if library and inside
            else None
        )
        if entry:
            self._desk.go(entry)
        return entry is not None

    def go_to_video(self, path: Path) -> bool:
        """A video joins the project only once it has opened."""

        def add(video: Video) -> None:
            video.close()
            self._bench.project.media.register(path, "video")
            self._desk.list_again()
            self._desk.go(self._desk.roster.video_at(path))

        self._bench.jobs.start(
            f"add {path}", f"Opening {path.name}", lambda progress: open_video(path, progress), add
        )
        return True

    def _follow_roster(self) -> None:
        """The same take keeps its zoom, marks and playback."""
        entry = self._desk.entry
        if entry and entry.take and entry.take is self._shown_take and not self._wanted:
            self._fit_playhead()
        else:
            self.arrive()

    def _stop_waiting(self) -> None:
        """The library may also fail, or be cancelled."""
        if self._awaiting_library != self._bench.jobs.is_running("library") and self._desk.entry is None:
            self.arrive()

    def _show(self) -> None:
        entry = self._desk.entry
        if entry and entry.name != self._name:
            self._name, self._frame = entry.name, entry.take.first_frame if entry.take else 0
        frame, self._shown_take = self._frame, entry.take if entry else None
        self._stage.show_entry()
        self._lanes.show_entry()
        self._load_playhead(frame)

    def _fit_playhead(self) -> None:
        entry = self._desk.entry
        if entry and (self._desk.length(entry), entry.fps) != (self._playhead.length, self._playhead.fps):
            self._load_playhead(self._frame)

    def _load_playhead(self, frame: int) -> None:
        desk, entry = self._desk, self._desk.entry
        if not desk.in_front:
            return
        length = desk.length(entry) if entry else 0
        times = entry.clock.times if entry and entry.clock else None
        self._playhead.load(
            length,
            entry.fps if entry else MATCH_FPS,
            frame,
            times=times if times is not None and len(times) == length else None,
        )
