"""What the Scene workspace's panels share, and the order of the work: the court, the people, the scene."""

from dataclasses import dataclass
from typing import Any, Literal

from PySide6.QtCore import QObject, Signal

from ...core.arrays import Floats
from ...core.court.propagation.calibration import Calibration
from ...core.court.template import Court
from ...core.people.doubts import Doubt
from ...core.trellis.choices import Choices
from ...core.trellis.trellis import Trellis
from ...core.video.reader import Video
from ..court.following import Following
from ..workbench import Workbench
from .people import People
from .solver import Material, Solver

Mode = Literal["", "mark", "redraw", "swap", "merge"]
"""What the next drag or click means: a box on a new person or the selected one, or the other of a pair."""

LONG_VIDEO_S = 120
"""A longer video is not followed until the user has chosen a range, which may be all of it."""

_PLACES = "places in Scene"


@dataclass(frozen=True, eq=False)
class Preview:
    window: int
    candidate: int
    start: int
    poses: Floats
    """(frames of the window, 15, 3)."""

    def pose_on(self, frame: int) -> Floats | None:
        return self.poses[frame - self.start] if 0 <= frame - self.start < len(self.poses) else None


class SceneState(QObject):
    changed = Signal()
    """Anything but the frame and the preview."""
    moved = Signal()
    previewed = Signal()

    def __init__(self, bench: Workbench, parent: QObject) -> None:
        super().__init__(parent)
        self.bench = bench
        self.video: Video | None = None
        self.frame = 0
        """The one on screen, which may lag behind the playhead."""
        self.selected: int | None = None
        self.mode: Mode = ""
        self.choices = Choices()
        self.preview: Preview | None = None
        self.doubt: Doubt | None = None
        """The one that the user last went to."""
        self.following = Following(bench, self, "scene court")
        self.people, self.solver = People(bench, self), Solver(bench, self)
        self.draft: Choices | None = None
        self._reading = False
        self._previewed: Trellis | None = None
        for signal in (self.following.changed, self.people.changed, self.solver.changed):
            signal.connect(self._advance)
        bench.model_installed.connect(self.retry)

    @property
    def court(self) -> Court | None:
        return self.people.inputs.court if self.people.inputs else None

    @property
    def calibration(self) -> Calibration | None:
        return self.following.result if self.following.current else None

    @property
    def awaits_court(self) -> bool:
        """Clicks are never passed over in silence, even if they fail."""
        return self.court is not None and not self.following.current

    @property
    def needs_range(self) -> bool:
        inputs, video = self.people.inputs, self.video
        if not (inputs and video) or inputs.frames or (inputs.packed_tracks and not inputs.boxes):
            return False
        return bool(video.times[-1] - video.times[0] > LONG_VIDEO_S)

    @property
    def trellis(self) -> Trellis | None:
        scene = self.solver.scene
        return scene.trellises.get(self.selected) if scene and self.selected is not None else None

    def open_video(self, video: Video | None) -> None:
        place = self._places().get(video.fingerprint, {}) if video else {}
        self.video, self.mode, self.selected = video, "", place.get("person")
        self.frame, self.doubt = 0, None
        self.people.forget()
        self.solver.forget()
        self.solver.on = place.get("solves", False)
        self.reload()
        first_marked = (min(own) for own in self.people.marked.values())
        self.frame = place.get("frame", next(first_marked, 0))

    def remember_place(self) -> None:
        if self.video:
            place = {"frame": self.frame, "person": self.selected, "solves": self.solver.on}
            self.bench.remember(_PLACES, self._places() | {self.video.fingerprint: place})

    def reload(self) -> None:
        video, self.draft, self._reading = self.video, None, True
        try:
            if video:
                self.people.read(video)
                self.choices = self.bench.project.scene.choices(video.path)
            inputs = self.people.inputs
            if inputs and inputs.court:
                self.following.aim(inputs.video, inputs.court, inputs.clicks)
                if not self.following.on:
                    self.following.start()
            else:
                self.following.forget()
        finally:
            self._reading = False
        self._advance()

    def solve(self) -> None:
        self.solver.on, self.mode = True, ""
        self.remember_place()
        self.retry()

    def retry(self) -> None:
        if self.people.problem:
            self.people.wait()
        if self.solver.problem:
            self.solver.wait()
        if self.awaits_court and not self.following.busy:
            self.following.start()
        self._advance()

    def try_choices(self, choices: Choices | None) -> None:
        """Solve with these, which are not stored. None goes back to the stored ones."""
        if choices != self.draft:
            self.draft = choices
            self._advance()

    def set_mode(self, mode: Mode) -> None:
        self.mode = mode
        if mode:
            self.bench.playhead.pause()
        self._advance()

    def select(self, person: int) -> None:
        self.selected = person
        self._announce()

    def show_frame(self, frame: int) -> None:
        self.frame = frame
        self.moved.emit()

    def go_to(self, frame: int) -> None:
        self.bench.playhead.pause()
        self.bench.playhead.seek(frame)

    def show_candidate(self, place: tuple[int, int] | None) -> None:
        """Preview a window's candidate, or none."""
        if place != (self.preview and (self.preview.window, self.preview.candidate)):
            self._preview(place)
            self.previewed.emit()

    def _preview(self, place: tuple[int, int] | None) -> None:
        trellis = self._previewed = self.trellis
        self.preview = None
        scene = self.solver.scene
        if scene and trellis and place and place[0] < len(trellis.windows):
            window = trellis.windows[place[0]]
            if place[1] < len(window.terms):
                self.preview = Preview(*place, window.start, scene.preview(trellis.person, *place))

    def _places(self) -> dict[str, Any]:
        return dict(self.bench.project.state.get(_PLACES) or {})

    def _advance(self) -> None:
        """Start whatever is next. Marking holds it all back, so that ten boxes are followed at once."""
        if self._reading:
            return
        people, solver, video, library = self.people, self.solver, self.video, self.bench.library
        if not video or self.awaits_court or self.needs_range:
            people.wait()
        elif self.mode == "mark":
            people.hold()
        else:
            people.track(video, self.calibration, solver.on)
        if people.current and not (people.tracks and people.tracks.people):
            solver.forget()
        elif solver.on and video and library and people.current and people.tracks:
            material = Material(people.tracks, library, self.calibration, video)
            solver.aim(material, self.draft or self.choices, settled=self.draft is None)
        else:
            solver.wait()
        self._announce()

    def _announce(self) -> None:
        if self.selected not in self.people.numbers and (self.people.numbers or self.people.current):
            self.selected = next(iter(self.people.numbers), None)
        if self.preview and self.trellis is not self._previewed:
            same_person = self.trellis and self._previewed and self.trellis.person == self._previewed.person
            self._preview((self.preview.window, self.preview.candidate) if same_person else None)
        self.changed.emit()
