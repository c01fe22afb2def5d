"""A timeline row of the selected person's pictures, where a change of bodies shows at a glance."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QImage, QPainter

from ...core.progress import Progress
from ...core.video.reader import Video
from ..images import to_image
from ..jobs import Jobs
from ..panels.timeline.row import Axis, Row
from ..theme import Colours
from .state import SceneState

_ASPECT, _MARGIN = 0.6, 1.15
_LONGEST_SIDE = 960
_MOST_KEPT = 40


class PortraitRow(Row):
    """Whole frames are kept, so another person or a correction shows at once."""

    def __init__(self, state: SceneState) -> None:
        super().__init__("Person", 56)
        self._state = state
        self._video: Video | None = None
        self._pictures: dict[int, QImage | None] = {}
        self._shown: object = None
        self._jobs = Jobs(self)
        state.changed.connect(self._follow)

    def release(self) -> None:
        self._jobs.shut_down()

    def frames_shown(self, rect: QRect, axis: Axis) -> range:
        """The middle frame of each tile. The steps are few, so that a resize can reuse the pictures."""
        least = max(rect.height() * _ASPECT, axis.width / (_MOST_KEPT - 2)) / axis.pixels_per_frame
        step = math.ceil(2 ** (math.ceil(2 * math.log2(least)) / 2))
        seen = axis.visible()
        return range(seen.start // step * step + step // 2, min(seen.stop + step // 2, axis.length), step)

    def paint(self, painter: QPainter, rect: QRect, axis: Axis, colours: Colours) -> None:
        tracks, person, video = self._state.people.tracks, self._state.selected, self._video
        if not (video and tracks) or person is None or person not in tracks.people:
            return
        if axis.length != tracks.frame_count:
            return
        frames, boxes = self.frames_shown(rect, axis), tracks.boxes[tracks.row(person)]
        present = [frame for frame in frames if np.isfinite(boxes[frame]).all()]
        width = min(frames.step * axis.pixels_per_frame - 1, rect.height())
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        for frame in present:
            if picture := self._pictures.get(frame):
                box = QRectF(*(boxes[frame] * picture.width() / video.size[0]).tolist())
                height = _MARGIN * box.height()
                source = QRectF(0, 0, height * width / rect.height(), height)
                source.moveCenter(box.center())
                tile = QRectF(axis.x_of(frame + 0.5) - width / 2, rect.top(), width, rect.height())
                painter.drawImage(tile, picture, source)
        missing = next((frame for frame in present if frame not in self._pictures), None)
        if missing is not None and not self._jobs.is_running("picture"):
            keep = partial(self._keep, missing, frames)
            self._jobs.start("picture", "", partial(_picture, video, missing), keep, lambda _: keep(None))

    def _follow(self) -> None:
        state = self._state
        if state.video is not self._video:
            self._jobs.drop_all()
            self._video, self._pictures = state.video, {}
        if (shown := (id(state.people.tracks), state.selected)) != self._shown:
            self._shown = shown
            self.changed.emit()

    def _keep(self, frame: int, wanted: range, picture: QImage | None) -> None:
        """None stands for a frame that cannot be read, which the video panel reports when it gets there."""
        if len(self._pictures) >= _MOST_KEPT:
            self._pictures = {each: kept for each, kept in self._pictures.items() if each in wanted}
        self._pictures[frame] = picture
        self.changed.emit()


def _picture(video: Video, frame: int, progress: Progress) -> QImage:
    width = round(video.size[0] * min(_LONGEST_SIDE / max(video.size), 1))
    return to_image(video.preview(frame, 0, max(width, 2)))
