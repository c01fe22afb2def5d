"""Propagation through the video, in the background, kept up to date with the clicks."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from ...core.court.camera import FrameCalibration
from ...core.court.clicks import Click
from ...core.court.propagation.calibration import Calibration
from ...core.court.template import Court
from ...core.errors import Cancelled
from ...core.progress import Progress
from ..jobs import failure_text
from ..workbench import Workbench

_SURVEY, _SOLVE = "court survey", "court solve"

_Request = tuple[Path, Court, list[Click], bool]


class Following(QObject):
    """Once switched on, every edit solves again. `result` is the last solution, `current` or not."""

    changed = Signal()

    def __init__(self, bench: Workbench, parent: QObject) -> None:
        super().__init__(parent)
        self._bench = bench
        self.on = False
        self.use_paint = bool(bench.project.state.get("court uses paint", True))
        self.result: Calibration | None = None
        self.failure = ""
        self._wanted: _Request | None = None
        self._solved: _Request | None = None
        self._surveyed = False

    @property
    def current(self) -> bool:
        return self.result is not None and self._solved == self._wanted

    @property
    def busy(self) -> bool:
        return self._bench.jobs.is_running(_SURVEY) or self._bench.jobs.is_running(_SOLVE)

    def at(self, frame: int) -> FrameCalibration | None:
        return self.result.frames[frame] if self.result and frame < len(self.result.frames) else None

    def aim(self, video: Path | None, court: Court, clicks: list[Click]) -> None:
        wanted = (video, court, clicks, self.use_paint) if video and clicks else None
        if wanted == self._wanted:
            return
        if not wanted or not self._wanted or wanted[0] != self._wanted[0]:
            self._bench.jobs.drop(_SURVEY)
            self.on = self._surveyed = False
        if not wanted or not self._solved or wanted[:2] != self._solved[:2]:
            self.result = self._solved = None
        self._wanted = wanted
        self._run()

    def start(self) -> None:
        self.on = True
        self._run()

    def set_use_paint(self, use_paint: bool) -> None:
        self.use_paint = use_paint
        self._bench.remember("court uses paint", use_paint)
        if self._wanted:
            self.aim(*self._wanted[:3])

    def _run(self) -> None:
        self.failure = ""
        self._bench.jobs.drop(_SOLVE)
        if self.on and self._wanted and not self.current:
            if self._surveyed:
                self._solve(self._wanted)
            elif not self._bench.jobs.is_running(_SURVEY):
                self._survey(self._wanted[0])
        self.changed.emit()

    def _survey(self, path: Path) -> None:
        """The slow pass needs no clicks, so it is a job of its own that an edit does not restart."""

        def work(progress: Progress) -> None:
            from ...core.court.propagation.survey import survey_video
            from ...core.video.reader import open_video

            with open_video(path, progress) as video:
                if video.frame_count > 1:
                    survey_video(video, progress)

        def done(nothing: None) -> None:
            self._surveyed = True
            self._run()

        self._bench.jobs.start(_SURVEY, "Following the camera", work, done, self._fail)

    def _solve(self, request: _Request) -> None:
        def work(progress: Progress) -> Calibration:
            from ...core.court.propagation.calibrate import calibrate_video

            return calibrate_video(*request[:3], progress, use_paint=request[3])

        def done(result: Calibration) -> None:
            self.result, self._solved = result, request
            self.changed.emit()

        self._bench.jobs.start(_SOLVE, "Fitting the court to every frame", work, done, self._fail)

    def _fail(self, error: Exception) -> None:
        if isinstance(error, Cancelled):
            self.on = False
        else:
            self.failure = failure_text(error)
        self.changed.emit()
