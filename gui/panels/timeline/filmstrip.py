"""A timeline row of small pictures from the video."""

from functools import partial

from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QImage, QPainter

from ....core.progress import Progress
from ....core.video.reader import Video
from ...images import to_image
from ...jobs import Jobs
from ...theme import Colours
from .row import Axis, Row

_PICTURE_HEIGHT = 120
_MOST_KEPT = 400


class FilmstripRow(Row):
    def __init__(self, title: str = "Video", height: int = 48) -> None:
        super().__init__(title, height, grows=True)
        self._video: Video | None = None
        self._pictures: dict[int, QImage] = {}
        self._jobs = Jobs(self)

    def set_video(self, video: Video | None) -> None:
        self._jobs.drop_all()
        self._video, self._pictures = video, {}
        self.changed.emit()

    def release(self) -> None:
        self._jobs.shut_down()

    def paint(self, painter: QPainter, rect: QRect, axis: Axis, colours: Colours) -> None:
        video = self._video
        if video is None:
            return
        aspect = video.size[0] / video.size[1]
        tile_width = max(rect.height() * aspect, 8)
        tile_frames = tile_width / axis.pixels_per_frame
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        missing = []
        # Tiles are counted from frame 0, so that panning reuses their pictures.
        for tile in range(int(axis.first / tile_frames), int((axis.first + axis.span) / tile_frames) + 1):
            frame = min(int((tile + 0.5) * tile_frames), video.frame_count - 1)
            nearest = min(self._pictures, key=lambda kept: abs(kept - frame), default=None)
            if nearest is None or abs(nearest - frame) > tile_frames / 4:
                missing.append(frame)
            if nearest is not None and abs(nearest - frame) <= 2 * tile_frames:
                place = QRectF(axis.x_of(tile * tile_frames), rect.top(), tile_width - 1, rect.height())
                painter.drawImage(place, self._pictures[nearest])
        if missing and not self._jobs.is_running("preview"):
            work = partial(
                _preview, video, missing[0], int(tile_frames / 2), max(round(_PICTURE_HEIGHT * aspect), 2)
            )
            self._jobs.start("preview", "", work, partial(self._keep, missing[0]))

    def _keep(self, frame: int, picture: QImage) -> None:
        self._pictures[frame] = picture
        if len(self._pictures) > _MOST_KEPT:
            del self._pictures[next(iter(self._pictures))]
        self.changed.emit()


def _preview(video: Video, frame: int, slack: int, width: int, progress: Progress) -> QImage:
    return to_image(video.preview(frame, slack, width))
