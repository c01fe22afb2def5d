"""What the user is searching with: a person in the video, or a take."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, Signal

from ...core.arrays import Floats
from ...core.errors import Cancelled, MotrellisError
from ...core.motion.loading import load_take
from ...core.motion.take import Overrides, Take
from ...core.people.tracks import Box, Tracks
from ...core.progress import Progress
from ...core.retrieval.query import Query
from ...core.video.reader import Video
from ..jobs import failure_text
from ..playhead import Range
from ..workbench import Workbench

TRACKED_WHOLE_SECONDS = 30
"""A longer video is tracked only within its marks."""


@dataclass(frozen=True, eq=False)
class QueryTake:
    path: Path
    take: Take
    body: Floats
    overrides: Overrides


class Subject(QObject):
    replaced = Signal()
    """Another video or take is now the source."""
    changed = Signal()
    """The person, their pose or the state of tracking changed."""

    def __init__(self, bench: Workbench, parent: QObject) -> None:
        super().__init__(parent)
        self._bench = bench
        self.video: Video | None = None
        self.take: QueryTake | None = None
        self.tracks: Tracks | None = None
        self.keypoints: Floats | None = None
        self.person: int | None = None
        self.problem: Exception | None = None
        self._tracked: tuple[list[Box], Range | None] | None = None

    @property
    def source(self) -> Path | None:
        return self.take.path if self.take else self.video.path if self.video else None

    @property
    def times(self) -> Floats:
        if self.take:
            return np.arange(self.take.take.frame_count) / self.take.take.fps
        return self.video.times if self.video else np.empty(0)

    @property
    def fps(self) -> float:
        return self.take.take.fps if self.take else self.video.fps if self.video else 24.0

    @property
    def marks(self) -> Range | None:
        return self._bench.project.search.range(self.source) if self.source else None

    @property
    def boxes(self) -> list[Box]:
        return self._bench.project.search.boxes(self.source) if self.source and not self.take else []

    @property
    def people(self) -> list[int]:
        marked = {box.person for box in self.boxes}
        return sorted(marked or (self.tracks.people if self.tracks else ()))

    @property
    def busy(self) -> bool:
        return self._bench.jobs.is_running("subject")

    @property
    def needs_marks(self) -> bool:
        return self._is_long_video() and self.marks is None

    def status(self) -> str:
        """What stands between the user and a search, if anything."""
        if self.take or not self.source:
            return ""
        if self.busy:
            return "Following the person…"
        if self.needs_marks:
            return "This is a long video. Mark a range with I and O, and the person is followed there."
        if isinstance(self.problem, Cancelled):
            return "Tracking was cancelled. Search starts it again."
        if self.problem:
            return failure_text(self.problem)
        return (
            "" if self.keypoints is not None else "Nobody was found. Press B and drag a box round the person."
        )

    def query(self, marks: Range | None) -> Query:
        assert self.source is not None
        if self.take:
            return Query.from_take(self.source, self.take.take, marks)
        if self.tracks is None:
            raise MotrellisError(self.status())
        return Query.from_tracks(self.source, self.tracks, self.person, marks)

    def restore(self) -> None:
        path = self._bench.project.query_take
        if path and path.exists():
            self.use_take(path)

    def use_take(self, path: Path) -> None:
        overrides = self._overrides_of(path)

        def load(progress: Progress) -> QueryTake:
            take = load_take(path, overrides)
            return QueryTake(path, take, take.body(), overrides)

        def show(take: QueryTake) -> None:
            self.take = take
            self._bench.project.query_take = path
            self.replaced.emit()
            self.changed.emit()

        self._tracked = None
        self._bench.jobs.start("subject", f"Opening {path.name}", load, show)

    def follow_overrides(self) -> None:
        if self.take and self.take.overrides != self._overrides_of(self.take.path):
            self.use_take(self.take.path)

    def set_video(self, video: Video | None) -> None:
        """A take stays the query."""
        if video is not self.video:
            self.video = video
            self._forget_tracks()

    def use_video(self) -> None:
        if not (self.take or self._bench.project.query_take):
            return
        self._bench.jobs.drop("subject")
        self._bench.project.query_take = None
        self.take = None
        self._forget_tracks()

    def choose_person(self, person: int | None) -> None:
        self.person = person
        tracked = self.tracks is not None and person in self.tracks.people
        self.keypoints = self.tracks.body(person) if self.tracks and tracked else None
        if self.keypoints is not None and np.isnan(self.keypoints[..., 0]).all():
            self.keypoints = None
        self._bench.remember("person", person)
        self.changed.emit()

    def track(self, again_if_failed: bool = False) -> None:
        """Bring the tracks up to date with the boxes and, in a long video, the marks."""
        video = self.video
        if self.take or not video or self.needs_marks or (self.busy and self._tracked is None):
            return
        wanted = boxes, frames = self.boxes, self.marks if self._is_long_video() else None
        if wanted == self._tracked and not (again_if_failed and self.problem):
            return

        def work(progress: Progress) -> Tracks:
            from ...core.people.tracking import track_video

            return track_video(video.path, boxes, frames, progress)

        self._tracked, self.problem = wanted, None
        self._bench.jobs.start("subject", "Following the person", work, self._take_tracks, self._take_problem)
        self.changed.emit()

    def _is_long_video(self) -> bool:
        return not self.take and self.video is not None and self.times[-1] > TRACKED_WHOLE_SECONDS

    def _overrides_of(self, path: Path) -> Overrides:
        library = self._bench.project.library
        if not library or not path.is_relative_to(library):
            return Overrides()
        return self._bench.project.overrides.all().get(path.relative_to(library).as_posix(), Overrides())

    def _forget_tracks(self) -> None:
        if self._tracked is not None:
            self._bench.jobs.drop("subject")
        self.tracks = self.keypoints = self.problem = self._tracked = None
        if not self.take:
            self.replaced.emit()
            self.changed.emit()

    def _take_tracks(self, tracks: Tracks) -> None:
        self.tracks = tracks
        wanted = self._bench.project.state.get("person")
        self.choose_person(wanted if wanted in tracks.people else next(iter(tracks.people), None))

    def _take_problem(self, problem: Exception) -> None:
        self.tracks, self.keypoints, self.problem = None, None, problem
        self.changed.emit()
