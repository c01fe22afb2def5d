"""The players' boxes on every frame, and their paths on the court."""

from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, QRectF, Signal

from ...core.arrays import Floats
from ...core.court.ground_paths import ground_path
from ...core.errors import Cancelled, FileError
from ...core.people.tracks import Box, Tracks, load_tracks
from ...core.progress import Progress
from ..latest import Latest
from .state import CourtState

_TRAIL_S = 4.0


class Players(QObject):
    """The boxes are those of the project, which Search shares. Tracks fill in the frames between them."""

    changed = Signal()

    def __init__(self, state: CourtState) -> None:
        super().__init__(state)
        self._state, self._bench = state, state.bench
        self.people: list[int] = []
        self.boxes: Floats = np.empty((0, 0, 4))
        self.paths: Floats = np.empty((0, 0, 2))
        self.problem: Exception | None = None
        self._tracks: Tracks | None = None
        self._tracked_boxes: list[Box] = []
        self._placer = Latest(self._bench.jobs, "court paths")
        state.following.changed.connect(self._place)

    @property
    def marked(self) -> list[Box]:
        return self._bench.project.search.boxes(self._state.video.path) if self._state.video else []

    def trails(self, frame: int) -> Floats:
        """(P, frames, 2): each player's last few seconds, ending on `frame`."""
        fps = self._state.video.fps if self._state.video else 1
        return self.paths[:, max(0, frame - round(_TRAIL_S * fps)) : frame + 1]

    def open_video(self) -> None:
        self._bench.jobs.drop("court players")
        self._tracks = self.problem = None
        self.reload()

    def reload(self) -> None:
        marked, video = self.marked, self._state.video
        # Tracks of a box that was undone would outlive it.
        if not set(self._tracked_boxes) <= set(marked):
            self._tracks, self._tracked_boxes = None, []
        self.people = sorted(
            {box.person for box in marked} | set(self._tracks.people if self._tracks else ())
        )
        self.boxes = np.full((len(self.people), video.frame_count if video else 0, 4), np.nan, np.float32)
        if self._tracks:
            self.boxes[[self.people.index(person) for person in self._tracks.people]] = self._tracks.boxes
        rows = {person: row for row, person in enumerate(self.people)}
        for box in marked:
            if box.frame < self.boxes.shape[1]:
                self.boxes[rows[box.person], box.frame] = box.x, box.y, box.width, box.height
        self.paths = np.full((*self.boxes.shape[:2], 2), np.nan)
        self._place()
        self.changed.emit()

    def mark(self, area: QRectF) -> None:
        """Add a player on the frame in view, and follow them."""
        box = Box(
            self._state.frame,
            max(self.people, default=0) + 1,
            area.x(),
            area.y(),
            area.width(),
            area.height(),
        )
        self._store("Mark player", [box])
        self.track()

    def remove_all(self) -> None:
        video, marked = self._state.video, self.marked

        def write() -> None:
            assert video is not None
            for box in marked:
                self._bench.project.search.remove_box(video.path, box)

        self._bench.edit("Remove the players", write)
        self.open_video()

    def track(self) -> None:
        """Within the marked range, if there is one."""
        video, marked, frames = self._state.video, self.marked, self._bench.playhead.marks
        assert video is not None

        def work(progress: Progress) -> Tracks:
            from ...core.people.tracking import track_video

            return track_video(video.path, marked, frames, progress)

        self.dismiss_problem()
        done = partial(self._take, from_boxes=marked)
        self._bench.jobs.start("court players", "Following the players", work, done, self._set_problem)

    def dismiss_problem(self) -> None:
        self._set_problem(None)

    def load(self, path: Path) -> None:
        """A track file is shown as it is. A CSV of boxes goes into the project."""
        video = self._state.video
        assert video is not None

        def work(progress: Progress) -> Tracks | list[Box]:
            from ...core.people.boxes import check_boxes, read_boxes

            if path.suffix.lower() != ".npz":
                boxes = read_boxes(path)
                check_boxes(boxes, video)
                return boxes
            tracks = load_tracks(path)
            if tracks.frame_count != video.frame_count or tracks.video_fingerprint not in (
                "",
                video.fingerprint,
            ):
                raise FileError(path, f"these tracks are not of {video.path.name}; open their own video")
            return tracks

        def done(loaded: Tracks | list[Box]) -> None:
            if isinstance(loaded, Tracks):
                self._take(loaded, [])
            else:
                self._store("Import boxes", loaded)

        self._bench.jobs.start("court players", f"Reading {path.name}", work, done)

    def _store(self, title: str, boxes: list[Box]) -> None:
        video = self._state.video

        def write() -> None:
            assert video is not None
            for box in boxes:
                self._bench.project.search.set_box(video.path, box)

        self._bench.edit(title, write)

    def _take(self, tracks: Tracks, from_boxes: list[Box]) -> None:
        self._tracks, self._tracked_boxes = tracks, from_boxes
        self.reload()

    def _set_problem(self, problem: Exception | None) -> None:
        self.problem = None if isinstance(problem, Cancelled) else problem
        self.changed.emit()

    def _place(self) -> None:
        result, boxes = self._state.following.result, self.boxes
        frames = result.frames if result else []

        def done(paths: Floats) -> None:
            if boxes is self.boxes:
                self.paths = paths
                self.changed.emit()

        if self.people:
            self._placer.request(lambda progress: ground_path(frames, boxes), done)
