"""Loops one clip: its pictures if it is a video, or else its joints."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import QLineF, QRect, Qt, QTimer
from PySide6.QtGui import QColor, QHideEvent, QImage, QPainter, QPaintEvent, QPen, QShowEvent
from PySide6.QtWidgets import QWidget

from ...core.arrays import Floats
from ...core.geometry.body import BONES, SIDE_COLOURS, SIDES
from ...core.geometry.timing import MATCH_FPS
from ...core.progress import Progress
from ...core.recognition.examples import Source
from ..faults import failure_text
from ..images import to_image
from ..widgets import describe_control
from ..workbench import Workbench

_JOB = "clip preview"
_SIDE_PX = 320
_LONGEST = 10 * MATCH_FPS


class Preview(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        describe_control(self, "Clip", "The chosen clip, up to its first ten seconds")
        self.setMinimumSize(240, 200)
        self._bench = bench
        self.pictures: list[QImage] = []
        self.message, self._shown = "", 0
        self._timer = QTimer(self, interval=round(1000 / MATCH_FPS))
        self._timer.timeout.connect(self._advance)

    def play(self, source: Source | None) -> None:
        self._take([])
        if source is None:
            self._bench.jobs.drop(_JOB)
        else:
            self._bench.jobs.start(
                _JOB, "", lambda progress: _pictures(source, progress), self._take, self._fail
            )

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self._bench.theme.colours.canvas))
            painter.drawText(
                self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self.message
            )
            if self.pictures:
                picture, place = self.pictures[self._shown], QRect()
                place.setSize(picture.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio))
                place.moveCenter(self.rect().center())
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.drawImage(place, picture)

    def _take(self, pictures: list[QImage]) -> None:
        self.pictures, self.message, self._shown = pictures, "", 0
        self.update()

    def _fail(self, error: Exception) -> None:
        self.message = failure_text(error)
        self.update()

    def _advance(self) -> None:
        if self.pictures:
            self._shown = (self._shown + 1) % len(self.pictures)
            self.update()


def _pictures(source: Source, progress: Progress) -> list[QImage]:
    from ...core.recognition.clips import read_clip

    clip = read_clip(Source(source.path, source.frames, None, source.overrides, source.fps), False, False)
    if clip.keypoints is None:
        return _filmed(source.path, clip.bounds[:-1][:_LONGEST].tolist(), progress)
    clip = read_clip(source, True, False) if source.person else clip
    clip.check_seen()
    assert clip.keypoints is not None
    points = clip.keypoints[:_LONGEST, :, :2]
    low, high = np.fmin.reduce(points, axis=(0, 1)), np.fmax.reduce(points, axis=(0, 1))
    return list(map(_drawn, _SIDE_PX * (0.5 + 0.9 * (points - (low + high) / 2) / max(*(high - low), 1e-6))))


def _filmed(path: Path, frames: list[int], progress: Progress) -> list[QImage]:
    from ...core.video.reader import open_video

    pictures, wanted = dict[int, QImage](), set(frames)
    with open_video(path) as video:
        width = min(_SIDE_PX, video.size[0])
        for frame, picture in enumerate(video.frames(frames[0], frames[-1] + 1, width=width), frames[0]):
            progress(len(pictures), len(wanted))
            if frame in wanted:
                pictures[frame] = to_image(picture)
    return [pictures[frame] for frame in frames]


def _drawn(points: Floats) -> QImage:
    image = QImage(_SIDE_PX, _SIDE_PX, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for parent, child in BONES:
            if np.isfinite(ends := points[[parent, child]]).all():
                colour = QColor(*SIDE_COLOURS[SIDES[child]])
                painter.setPen(QPen(colour, 7, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
                painter.drawLine(QLineF(*ends.ravel().tolist()))
    return image
