"""The short trajectories that the T feature is made of, drawn on the video and on the figure."""

from functools import partial

import numpy as np
from PySide6.QtCore import QObject

from ...core.arrays import Floats
from ...core.progress import Progress
from ..panels.skeleton.panel import SkeletonPanel
from ..panels.video.panel import VideoPanel
from ..workbench import Workbench
from .aligned import Aligned
from .subject import Subject

_MOST_DRAWN = 150
_NONE = np.empty((0, 2, 3))


class TrajectoryLayer(QObject):
    """Computed off the window's thread, and skipping frames when it cannot keep up."""

    def __init__(self, bench: Workbench, subject: Subject, video: VideoPanel, figure: SkeletonPanel) -> None:
        super().__init__(video)
        self._bench, self._subject, self._video, self._figure = bench, subject, video, figure
        self.shown = False
        self._wanted: tuple[int, Aligned | None] = 0, None
        self._started = False

    def toggle(self) -> None:
        self.shown, self._started = not self.shown, False
        self._bench.jobs.drop("trajectories")
        self._draw((_NONE, _NONE))
        self.show_frame(*self._wanted)

    def show_frame(self, frame: int, aligned: Aligned | None) -> None:
        wanted = self._wanted = frame, aligned
        if not self.shown or self._bench.jobs.is_running("trajectories"):
            return
        subject, tracks = self._subject, self._subject.tracks
        video = subject.footage.path if subject.footage else None
        boxes = (
            tracks.boxes[tracks.row(subject.person)] if tracks and subject.person in tracks.people else None
        )

        def work(progress: Progress) -> tuple[Floats, Floats]:
            from ...core.features.trajectories_mocap import body_polylines
            from ...core.features.trajectories_video import video_polylines

            on_figure: Floats = _NONE
            if aligned:
                sample = round(aligned.sample(aligned.take_frame(frame)))
                on_figure = body_polylines(aligned.body, sample, aligned.match.view)
            return video_polylines(video, boxes, frame, progress) if video else _NONE, on_figure

        title = "" if self._started else "Finding trajectories"
        self._bench.jobs.start("trajectories", title, work, partial(self._arrive, wanted), self._fail)

    def _arrive(self, drawn: tuple[int, Aligned | None], polylines: tuple[Floats, Floats]) -> None:
        self._started = True
        self._draw(polylines)
        if drawn != self._wanted:
            self.show_frame(*self._wanted)

    def _draw(self, polylines: tuple[Floats, Floats]) -> None:
        on_video, on_figure = (lines[:: len(lines) // _MOST_DRAWN + 1] for lines in polylines)
        self._video.trails.set_trails(on_video)
        self._figure.set_extra_lines(np.stack([on_figure[:, :-2:2], on_figure[:, 2::2]], axis=2))

    def _fail(self, error: Exception) -> None:
        self.toggle()
        self._bench.warn_of(error)
