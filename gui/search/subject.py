"""What the user is searching with: a person in the video or in a keypoint file, or a take."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, Signal

from ...core.arrays import Floats
from ...core.errors import Cancelled, MotrellisError
from ...core.motion.loading import load_take
from ...core.motion.take import Overrides, Take
from ...core.people.files import is_track_file
from ...core.people.tracks import Box, Tracks
from ...core.progress import Progress
from ...core.project.keypoint_readings import KeypointReading
from ...core.project.scene_inputs import SceneInputs
from ...core.retrieval.query import TRACKED_WHOLE_SECONDS, Query
from ...core.video.reader import Video
from ..faults import failure_text
from ..playhead import Range
from ..workbench import Workbench
from .keypoint_file import KeypointFile


@dataclass(frozen=True, eq=False)
class QueryTake:
    path: Path
    take: Take
    body: Floats
    overrides: Overrides


class Subject(QObject):
    replaced = Signal()
    """Another video, take or keypoint file is now the source."""
    changed = Signal()
    """The person, their pose or the state of tracking changed."""

    def __init__(self, bench: Workbench, parent: QObject) -> None:
        super().__init__(parent)
        self._bench = bench
        self.video: Video | None = None
        self.take: QueryTake | None = None
        self.file: KeypointFile | None = None
        self.tracks: Tracks | None = None
        self.keypoints: Floats | None = None
        self.person: int | None = None
        self.problem: Exception | None = None
        self._tracked: SceneInputs | None = None
        self._boxes: list[Box] | None = None
        bench.edited.connect(self._forget_boxes)

    @property
    def source(self) -> Path | None:
        chosen = self.take or self.file or self.video
        return chosen.path if chosen else None

    @property
    def is_video(self) -> bool:
        """Whether the person is followed in the project's video, so that boxes count."""
        return self.video is not None and not (self.take or self.file)

    @property
    def footage(self) -> Video | None:
        """The pictures that go with the source."""
        return None if self.take else self.file.video if self.file else self.video

    @property
    def times(self) -> Floats:
        if self.take:
            return np.arange(self.take.take.frame_count) / self.take.take.fps
        if self.file:
            return self.file.tracks.times
        return self.video.times if self.video else np.empty(0)

    @property
    def fps(self) -> float:
        timed = self.take.take if self.take else self.file or self.video
        return timed.fps if timed else 24.0

    @property
    def marks(self) -> Range | None:
        return self._bench.project.search.range(self.source) if self.source else None

    @property
    def boxes(self) -> list[Box]:
        """Every frame that is shown asks for these, so they are read once for each edit."""
        if self._boxes is None:
            self._boxes = (
                self._bench.project.search.boxes(self.source) if self.source and self.is_video else []
            )
        return self._boxes

    @property
    def people(self) -> list[int]:
        marked = {box.person for box in self.boxes}
        known = set(self.tracks.people if self.tracks else ())
        return sorted(known | marked if self.busy or not known else known)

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
        if self.file:
            return (
                "" if self.keypoints is not None else f"{self.file.path.name} has no joints of this person."
            )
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

    def unused_person(self) -> int:
        assert self.source is not None
        return self._bench.project.scene.corrections(self.source).unused_person(self.boxes, self.people)

    def restore(self) -> None:
        path = self._bench.project.query_take
        if path and path.exists():
            self.use_take(path)

    def use_take(self, path: Path) -> None:
        """Also a keypoint file, or a folder of them."""
        if is_track_file(path):
            self.use_file(path)
            return
        overrides = self._overrides_of(path)

        def load(progress: Progress) -> QueryTake:
            take = load_take(path, overrides)
            return QueryTake(path, take, take.body(), overrides)

        def show(take: QueryTake) -> None:
            self._bench.project.query_take = path
            self._replace(take, None)

        self._tracked = None
        self._bench.jobs.start("subject", f"Opening {path.name}", load, show)

    def use_file(self, path: Path, video: Path | None = None, fps: float | None = None) -> None:
        """The video or the rate that was once given for this file is remembered."""
        known = KeypointReading.of(self._bench.project, path)
        reading = KeypointReading(video or known.video, fps or known.fps)

        def show(file: KeypointFile) -> None:
            self._bench.project.query_take = path
            self._bench.note(lambda: reading.store(self._bench.project, path))
            self._replace(None, file)

        self._tracked = None
        self._bench.jobs.start(
            "subject", f"Opening {path.name}", lambda _: KeypointFile.read(path, *reading), show
        )

    def follow_overrides(self) -> None:
        if self.take and self.take.overrides != self._overrides_of(self.take.path):
            self.use_take(self.take.path)

    def set_video(self, video: Video | None) -> None:
        """A take or a keypoint file stays the query."""
        if video is not self.video:
            self.video = video
            if not (self.take or self.file):
                self._replace(None, None)

    def use_video(self) -> None:
        if not (self.take or self._bench.project.query_take):
            return
        self._bench.jobs.drop("subject")
        self._bench.project.query_take = None
        self._replace(None, None)

    def choose_person(self, person: int | None) -> None:
        self._turn_to(person)
        self.changed.emit()

    def track(self, again_if_failed: bool = False) -> None:
        """Bring the tracks up to date with the boxes, the corrections and, in a long video, the marks."""
        video = self.video
        if not (video and self.is_video) or self.needs_marks or (self.busy and self._tracked is None):
            return
        frames = self.marks if self._is_long_video() else None
        wanted = replace(
            SceneInputs.of(self._bench.project, video.path), frames=frames, court=None, clicks=[]
        )
        if wanted == self._tracked and not (again_if_failed and self.problem):
            return

        def work(progress: Progress) -> Tracks:
            return wanted.track(None, progress)

        self._tracked, self.problem = wanted, None
        self._bench.jobs.start("subject", "Following the person", work, self._take_tracks, self._take_problem)
        self.changed.emit()

    def pause_tracking(self) -> None:
        """What was seen of boxed people is cached, so `track` goes on from there."""
        if self.busy and self._tracked and self._tracked.boxes:
            self._bench.jobs.drop("subject")
            self._tracked = None

    def _turn_to(self, person: int | None) -> None:
        self.person = person
        tracked = self.tracks is not None and person in self.tracks.people
        self.keypoints = self.tracks.body(person) if self.tracks and tracked else None
        if self.keypoints is not None and np.isnan(self.keypoints[..., 0]).all():
            self.keypoints = None
        self._bench.remember("person", person)

    def _forget_boxes(self) -> None:
        self._boxes = None

    def _is_long_video(self) -> bool:
        return self.is_video and self.times[-1] > TRACKED_WHOLE_SECONDS

    def _overrides_of(self, path: Path) -> Overrides:
        library = self._bench.project.library
        if not library or not path.is_relative_to(library):
            return Overrides()
        return self._bench.project.overrides.all().get(path.relative_to(library).as_posix(), Overrides())

    def _replace(self, take: QueryTake | None, file: KeypointFile | None) -> None:
        if self._tracked is not None:
            self._bench.jobs.drop("subject")
        self.tracks = self.keypoints = self.problem = self._tracked = self._boxes = None
        before, self.take, self.file = self.file, take, file
        if file:
            self._adopt(file.tracks)
        self.replaced.emit()
        self.changed.emit()
        if before:
            before.close()

    def _take_tracks(self, tracks: Tracks) -> None:
        self._adopt(tracks)
        self.changed.emit()

    def _adopt(self, tracks: Tracks) -> None:
        self.tracks = tracks
        wanted = self._bench.project.state.get("person")
        self._turn_to(wanted if wanted in tracks.people else next(iter(tracks.people), None))

    def _take_problem(self, problem: Exception) -> None:
        self.tracks, self.keypoints, self.problem = None, None, problem
        self.changed.emit()
