"""The players' boxes on every frame, and their paths on the court."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, QRectF, Signal

from ...core.arrays import Floats
from ...core.court.ground_paths import ground_path
from ...core.errors import Cancelled
from ...core.people.tracks import Box, Tracks
from ...core.progress import Progress
from ...core.project.marking import add_boxes
from ...core.project.scene_inputs import SceneInputs, read_people
from ..latest import Latest
from .state import CourtState

_TRAIL_S = 4.0


class Players(QObject):
    """The people of the project, which Search and Scene share. Tracks fill in the frames between boxes."""

    changed = Signal()

    def __init__(self, state: CourtState) -> None:
        super().__init__(state)
        self._state, self._bench = state, state.bench
        self.people: list[int] = []
        self.boxes: Floats = np.empty((0, 0, 4))
        self.paths: Floats = np.empty((0, 0, 2))
        self.problem: Exception | None = None
        self.read: set[Path] = set()
        """The files that they came from."""
        self._tracks: Tracks | None = None
        self._tracked: SceneInputs | None = None
        self._placer = Latest(self._bench.jobs, "court paths")
        state.following.changed.connect(self._place)

    def label(self, person: int) -> str:
        return self._tracks.label(person) if self._tracks else f"Person {person}"

    def trails(self, frame: int) -> Floats:
        """(P, frames, 2): each player's last few seconds, ending on `frame`."""
        fps = self._state.video.fps if self._state.video else 1
        return self.paths[:, max(0, frame - round(_TRAIL_S * fps)) : frame + 1]

    def open_video(self) -> None:
        self._bench.jobs.drop("court players")
        self._tracks = self.problem = None
        self.reload()

    def reload(self) -> None:
        video = self._state.video
        inputs = SceneInputs.of(self._bench.project, video.path) if video else None
        if self._tracked and not (inputs and _only_adds_boxes(inputs, self._tracked)):
            self._tracks = self._tracked = None
        if inputs and not inputs.boxes and not self._tracks:
            self._read_given(inputs)
        gone = inputs.gone if inputs else set()
        marked = [box for box in inputs.boxes if box.person not in gone] if inputs else []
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
        assert self._state.video is not None
        inputs = SceneInputs.of(self._bench.project, self._state.video.path)
        person = inputs.corrections.unused_person(inputs.boxes, self.people)
        self._store(
            "Mark player", [Box(self._state.frame, person, area.x(), area.y(), area.width(), area.height())]
        )
        self.track()

    def remove_all(self) -> None:
        self._replace("Remove the players", None)
        self.open_video()

    def track(self) -> None:
        """Within the marked range, if there is one."""
        video, following = self._state.video, self._state.following
        assert video is not None
        inputs = SceneInputs.of(self._bench.project, video.path)
        within = replace(inputs, frames=self._bench.playhead.marks or inputs.frames)
        work = partial(within.track, following.result if following.current else None)
        self.dismiss_problem()
        done = partial(self._take, inputs)
        self._bench.jobs.start("court players", "Following the players", work, done, self._set_problem)

    def dismiss_problem(self) -> None:
        self._set_problem(None)

    def load(self, path: Path) -> None:
        """Boxes join those that there are. Tracks take the place of everybody."""
        video = self._state.video
        assert video is not None

        def done(found: bytes | list[Box]) -> None:
            self.read.add(path)
            if isinstance(found, list):
                self._store("Import boxes", found)
            else:
                self._replace("Import tracks", found)

        self._bench.jobs.start(
            "court players", f"Reading {path.name}", lambda _: read_people(path, video), done
        )

    def _read_given(self, inputs: SceneInputs) -> None:
        """Tracks that were imported, or lie beside the video, need no model and so no command."""
        video = self._state.video
        assert video is not None

        def work(progress: Progress) -> Tracks | None:
            from ...core.people.tracking import tracks_beside

            return inputs.track(None, progress) if inputs.packed_tracks or tracks_beside(video) else None

        def done(tracks: Tracks | None) -> None:
            if tracks:
                self.read.add(video.path.with_suffix(".npz"))
                self._take(inputs, tracks)

        if inputs.packed_tracks or video.path.with_suffix(".npz").exists():
            self._bench.jobs.start("court players", "Reading the players", work, done, self._set_problem)

    def _store(self, title: str, boxes: list[Box]) -> None:
        if video := self._state.video:
            self._bench.edit(title, lambda: add_boxes(self._bench.project, video, boxes))

    def _replace(self, title: str, packed_tracks: bytes | None) -> None:
        if video := self._state.video:
            self._bench.edit(
                title, lambda: self._bench.project.scene.replace_people(video.path, packed_tracks)
            )

    def _take(self, inputs: SceneInputs, tracks: Tracks) -> None:
        self._tracks, self._tracked = tracks, inputs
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


def _only_adds_boxes(now: SceneInputs, then: SceneInputs) -> bool:
    """After any other change to the people, their tracks would outlive what was undone."""
    same = (now.corrections, now.packed_tracks) == (then.corrections, then.packed_tracks)
    return same and set(then.boxes) <= set(now.boxes)
