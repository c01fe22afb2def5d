"""The people of the video: what the project says of them, and their tracks, kept up to date with it."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QObject, Signal

from ...core.arrays import Floats
from ...core.court.propagation.calibration import Calibration
from ...core.geometry.body import JOINTS
from ...core.people.checklist import checklist
from ...core.people.corrections import Name
from ...core.people.doubts import Doubt
from ...core.people.tracks import Box, Tracks
from ...core.progress import Progress
from ...core.project.scene_inputs import SceneInputs
from ...core.video.reader import Video
from ..workbench import Workbench

_JOB = "scene tracks"


@dataclass(frozen=True, eq=False)
class Tracked:
    tracks: Tracks
    bodies: Floats
    """(P, T, 15, 3): x, y and confidence."""
    doubts: list[Doubt]
    """The gravest first."""
    automatic: bool
    """Whether this is just the most prominent person, whom nobody marked."""
    beside: bool
    """Whether these come from the track file beside the video."""


class People(QObject):
    """`tracked` is the last result, `current` or not. It is None while there is nobody to follow."""

    changed = Signal()

    def __init__(self, bench: Workbench, parent: QObject) -> None:
        super().__init__(parent)
        self._bench = bench
        self.inputs: SceneInputs | None = None
        self.tracked: Tracked | None = None
        self.problem: Exception | None = None
        self.numbers: list[int] = []
        self.marked: dict[int, dict[int, Box]] = {}
        """The user's boxes, by person and frame."""
        self._names: dict[int, str] = {}
        self._asked: tuple[SceneInputs, Calibration | None, bool] | None = None
        self.current = False
        self._seen: list[Doubt] = []

    @property
    def busy(self) -> bool:
        return self._bench.jobs.is_running(_JOB)

    @property
    def tracks(self) -> Tracks | None:
        return self.tracked.tracks if self.tracked else None

    @property
    def doubts(self) -> list[Doubt]:
        return self.tracked.doubts if self.tracked else []

    def see(self, doubt: Doubt) -> None:
        if self.is_unseen(doubt):
            self._seen.append(doubt)

    def is_unseen(self, doubt: Doubt) -> bool:
        """Following the people again may move a doubt by a few frames."""
        return not any(
            (each.kind, each.people) == (doubt.kind, doubt.people) and doubt.start <= each.frame < doubt.stop
            for each in self._seen
        )

    def label(self, person: int) -> str:
        name = self._names.get(person, self.tracks.labels.get(person) if self.tracks else "")
        return name or f"Person {person}"

    def boxes_on(self, frame: int) -> dict[int, Floats]:
        """Everybody's x, y, width and height. The user's own box counts over the tracker's."""
        tracks = self.tracks
        boxes = dict(zip(tracks.people, tracks.boxes[:, frame], strict=True)) if tracks else {}
        for person, own in self.marked.items():
            if box := own.get(frame):
                boxes[person] = np.array([box.x, box.y, box.width, box.height])
        return {
            each: boxes[each] for each in self.numbers if each in boxes and np.isfinite(boxes[each]).all()
        }

    def body(self, person: int | None, frame: int) -> Floats:
        """(15, 3), NaN where it is unknown."""
        if self.tracked and person in self.tracked.tracks.people:
            return np.asarray(self.tracked.bodies[self.tracked.tracks.row(person), frame])
        return np.full((len(JOINTS), 3), np.nan)

    def forget(self) -> None:
        self._bench.jobs.drop(_JOB)
        self.inputs = self.tracked = self.problem = self._asked = None
        self.current, self._seen = False, []
        self._list()

    def read(self, video: Video) -> None:
        self.inputs = SceneInputs.of(self._bench.project, video.path)
        self._list()

    def wait(self) -> None:
        """Something that the tracks rest on is still to come."""
        self._bench.jobs.drop(_JOB)
        self._asked, self.problem, self.current = None, None, False

    def hold(self) -> None:
        """More edits are coming. Tracks that still match the project stay current."""
        if not self._asked or self._asked[0] != self.inputs:
            self.wait()

    def track(self, video: Video, calibration: Calibration | None, anyone: bool) -> None:
        """With `anyone`, a video with no boxes and no tracks gives its most prominent person."""
        inputs = self.inputs
        assert inputs is not None
        unmarked = not inputs.boxes and inputs.packed_tracks is None
        has_file = self.tracked is not None and self.current and not self.tracked.automatic
        asked = inputs, calibration, anyone and unmarked
        if self._asked and (asked == self._asked or (has_file and asked[:2] == self._asked[:2])):
            return

        def work(progress: Progress) -> Tracked | None:
            from ...core.people.tracking import tracks_beside

            beside = tracks_beside(video) if unmarked else None
            automatic = unmarked and beside is None
            if automatic and not anyone:
                return None
            tracks = inputs.track(calibration, progress)
            bodies = np.array([tracks.body(person) for person in tracks.people])
            doubts = checklist(tracks, video.size, inputs.boxes, calibration, inputs.court)
            return Tracked(tracks, bodies, doubts, automatic, beside is not None)

        self._asked, self.problem, self.current = asked, None, False
        self._bench.jobs.start(_JOB, "Following the people", work, self._take, self._fail)

    def _take(self, tracked: Tracked | None) -> None:
        self.tracked, self.current = tracked, True
        self._list()
        self.changed.emit()

    def _fail(self, problem: Exception) -> None:
        self.tracked, self.problem = None, problem
        self._list()
        self.changed.emit()

    def _list(self) -> None:
        steps = self.inputs.corrections.steps if self.inputs else ()
        gone = self.inputs.gone if self.inputs else set()
        self._names = {step.person: step.name for step in steps if isinstance(step, Name)}
        self.marked = {}
        for box in self.inputs.boxes if self.inputs else ():
            self.marked.setdefault(box.person, {})[box.frame] = box
        self.numbers = sorted({*self.marked, *(self.tracks.people if self.tracks else ())} - gone)
