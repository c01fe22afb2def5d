"""Propagation through the video, in the background, kept up to date with the clicks."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from ...core.court.camera import FrameCalibration
from ...core.court.clicks import Click
from ...core.court.propagation.calibration import Calibration
from ...core.court.template import Court
from ...core.errors import Cancelled
from ...core.progress import Progress
from ...core.project.scene_inputs import USES_PAINT
from ..faults import failure_text
from ..workbench import Workbench

_WAIT_S = 0.05
_SOLUTIONS_KEPT = 4

_Request = tuple[Path, Court, list[Click], bool]


class _Solutions(QObject):
    """One for each project, so that Court and Scene never work out the same calibration twice."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._lock = threading.Lock()
        self._kept: list[tuple[_Request, Calibration]] = []

    def known(self, request: _Request) -> Calibration | None:
        return next((result for asked, result in self._kept if asked == request), None)

    def solve(self, request: _Request, progress: Progress) -> Calibration:
        from ...core.court.propagation.remembered import remembered_calibration

        with self.turn(progress):
            if (result := self.known(request)) is None:
                result = remembered_calibration(*request[:3], progress, use_paint=request[3])
                self._kept = [(request, result), *self._kept][:_SOLUTIONS_KEPT]
            return result

    @contextmanager
    def turn(self, progress: Progress) -> Iterator[None]:
        while not self._lock.acquire(timeout=_WAIT_S):
            progress(0, 0)
        try:
            yield
        finally:
            self._lock.release()


class Following(QObject):
    """Once switched on, every edit solves again. `result` is the last solution, `current` or not."""

    changed = Signal()

    def __init__(self, bench: Workbench, parent: QObject, name: str) -> None:
        super().__init__(parent)
        self._survey_key, self._solve_key = f"{name} survey", f"{name} solve"
        self._solutions = bench.findChild(_Solutions) or _Solutions(bench)
        self._bench = bench
        self.on = False
        self.result: Calibration | None = None
        self.failure = ""
        self._wanted: _Request | None = None
        self._solved: _Request | None = None
        self._surveyed = False

    @property
    def use_paint(self) -> bool:
        return bool(self._bench.project.state.get(USES_PAINT, True))

    @property
    def current(self) -> bool:
        return self.result is not None and self._solved == self._wanted

    @property
    def busy(self) -> bool:
        return self._bench.jobs.is_running(self._survey_key) or self._bench.jobs.is_running(self._solve_key)

    def at(self, frame: int) -> FrameCalibration | None:
        return self.result.frames[frame] if self.result and frame < len(self.result.frames) else None

    def aim(self, video: Path | None, court: Court, clicks: list[Click]) -> None:
        wanted = (video, court, clicks, self.use_paint) if video and clicks else None
        if wanted == self._wanted:
            return
        if not wanted or not self._wanted or wanted[0] != self._wanted[0]:
            self._bench.jobs.drop(self._survey_key)
            self.on = self._surveyed = False
        if not wanted or not self._solved or wanted[:2] != self._solved[:2]:
            self.result = self._solved = None
        self._wanted = wanted
        self._run()

    def forget(self) -> None:
        self._bench.jobs.drop(self._survey_key)
        self.on = self._surveyed = False
        self.result = self._solved = self._wanted = None
        self._run()

    def start(self) -> None:
        self.on = True
        self._run()

    def set_use_paint(self, use_paint: bool) -> None:
        self._bench.remember(USES_PAINT, use_paint)
        if self._wanted:
            self.aim(*self._wanted[:3])

    def _run(self) -> None:
        self.failure = ""
        self._bench.jobs.drop(self._solve_key)
        if self.on and self._wanted and not self.current:
            if known := self._solutions.known(self._wanted):
                self.result, self._solved = known, self._wanted
            elif self._surveyed:
                self._solve(self._wanted)
            elif not self._bench.jobs.is_running(self._survey_key):
                self._survey(self._wanted[0])
        self.changed.emit()

    def _survey(self, path: Path) -> None:
        """The slow pass needs no clicks, so it is a job of its own that an edit does not restart."""

        def work(progress: Progress) -> None:
            from ...core.court.propagation.survey import survey_video
            from ...core.video.reader import open_video

            with self._solutions.turn(progress), open_video(path, progress) as video:
                if video.frame_count > 1:
                    survey_video(video, progress)

        def done(nothing: None) -> None:
            self._surveyed = True
            self._run()

        self._bench.jobs.start(self._survey_key, "Following the camera", work, done, self._fail)

    def _solve(self, request: _Request) -> None:
        def work(progress: Progress) -> Calibration:
            return self._solutions.solve(request, progress)

        def done(result: Calibration) -> None:
            self.result, self._solved = result, request
            self.changed.emit()

        self._bench.jobs.start(self._solve_key, "Fitting the court to every frame", work, done, self._fail)

    def _fail(self, error: Exception) -> None:
        if isinstance(error, Cancelled):
            self.on = False
        else:
            self.failure = failure_text(error)
        self.changed.emit()
