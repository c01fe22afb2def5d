"""A video's frames with zoom and pan. View coordinates are the picture's own pixels."""

from functools import partial
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QResizeEvent

from ....core.arrays import Floats
from ....core.progress import Progress
from ....core.video.reader import Video
from ...images import to_image
from ...jobs import Jobs
from ...theme import Theme
from .items import BoxItem, FrameItem, PoseItem, PoseStyle, TrailsItem

_ZOOM_STEP = 1.4
_SMALLEST_BOX_PX = 6
_FEWEST_PIXELS_SHOWN = 8


class VideoPanel(pg.GraphicsView):
    frame_shown = Signal(int)
    """Decoding may lag the playhead, so draw overlays for this frame."""
    box_drawn = Signal(QRectF)
    failed = Signal(str)

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.setAccessibleName("Video")
        self.setMinimumSize(160, 120)
        self.video: Video | None = None
        self.shown_frame: int | None = None
        self.boxing = False
        self._theme = theme
        self._wanted = 0
        self._fitted = True
        self._box_corner: QPointF | None = None
        self._poses: dict[str, PoseItem] = {}
        self._jobs = Jobs(self, at_once=True)
        self._jobs.failed.connect(self.failed)
        self.view_box = pg.ViewBox(lockAspect=True, invertY=True, enableMenu=False, defaultPadding=0)
        self.view_box.disableAutoRange()
        self.view_box.setLimits(minXRange=_FEWEST_PIXELS_SHOWN, minYRange=_FEWEST_PIXELS_SHOWN)
        self.view_box.sigRangeChangedManually.connect(self._leave_fit)
        self.setCentralItem(self.view_box)
        self._picture, self._box, self._dragged_box = FrameItem(), BoxItem(), BoxItem()
        self.trails = TrailsItem()
        for item in (self._picture, self._box, self._dragged_box, self.trails):
            self.view_box.addItem(item)
        self._picture.setZValue(-100)
        self._recolour()
        theme.changed.connect(self._recolour)

    def set_video(self, video: Video | None) -> None:
        if video is not self.video:
            self._jobs.drop_all()
            self.video, self.shown_frame = video, None
            self._picture.set_image(QImage())
            self.fit()

    def show_frame(self, frame: int, wait: bool = False) -> None:
        """Decodes off the window's thread, unless asked to `wait`. Frames that cannot keep up are skipped."""
        if self.video is None:
            return
        self._wanted = min(max(frame, 0), self.video.frame_count - 1)
        if wait:
            self._jobs.drop("frame")
            self._show(self._wanted, to_image(self.video.frame(self._wanted)))
        elif self._wanted != self.shown_frame and not self._jobs.is_running("frame"):
            work = partial(_decoded, self.video, self._wanted)
            self._jobs.start("frame", "", work, partial(self._arrive, self._wanted))

    def image(self) -> QImage:
        """The frame on show, at its own size and without overlays."""
        return self._picture.image

    def picture(self) -> QImage:
        """The panel as it looks."""
        image: QImage = self.grab().toImage()
        return image

    def set_pose(self, name: str, points: Floats | None, style: PoseStyle = "detected") -> None:
        """(15, 2) pixels, or (15, 3) with confidences. NaN joints are left out."""
        if name not in self._poses:
            self._poses[name] = PoseItem(style)
            self.view_box.addItem(self._poses[name])
        self._poses[name].set_points(points)

    def set_box(self, box: QRectF | None) -> None:
        self._box.set_box(box)

    def set_boxing(self, boxing: bool) -> None:
        """While boxing, a left drag draws a box and does not pan."""
        self.boxing, self._box_corner = boxing, None
        self._dragged_box.set_box(None)
        self.viewport().setCursor(Qt.CursorShape.CrossCursor if boxing else Qt.CursorShape.ArrowCursor)

    def to_pixel(self, scene_position: QPointF) -> QPointF:
        return QPointF(self.view_box.mapSceneToView(scene_position))

    def pixel_at(self, position: QPointF) -> QPointF:
        """From a mouse event's position, keeping the fraction that a scaled display gives it."""
        return self.to_pixel(self.viewportTransform().inverted()[0].map(position))

    def position_of(self, pixel: QPointF) -> QPointF:
        return QPointF(self.viewportTransform().map(self.view_box.mapViewToScene(pixel)))

    def zoom(self, steps: int) -> None:
        """In (1), out (-1), or to fit (0)."""
        if steps:
            self._leave_fit()
            self.view_box.scaleBy((_ZOOM_STEP**-steps,) * 2)
        else:
            self.fit()

    def fit(self) -> None:
        self._fitted = True
        if self.video:
            self.view_box.setRange(self._bounds(), padding=0)

    def release(self) -> None:
        self._jobs.shut_down()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        # pyqtgraph also calls this while it is still being built.
        if event is not None and self._fitted:
            self.fit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.boxing and self.video and event.button() == Qt.MouseButton.LeftButton:
            self._box_corner = self.pixel_at(event.position())
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._box_corner is None:
            super().mouseMoveEvent(event)
        else:
            self._dragged_box.set_box(self._box_to(event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._box_corner is None:
            super().mouseReleaseEvent(event)
            return
        box = self._box_to(event)
        self.set_boxing(True)
        if min(box.width(), box.height()) >= _SMALLEST_BOX_PX:
            self.box_drawn.emit(box)

    def _box_to(self, event: QMouseEvent) -> QRectF:
        assert self._box_corner is not None
        return QRectF(self._box_corner, self.pixel_at(event.position())).normalized() & self._bounds()

    def _bounds(self) -> QRectF:
        assert self.video is not None
        return QRectF(-0.5, -0.5, *self.video.size)

    def _arrive(self, frame: int, image: QImage) -> None:
        video, went_forward = self.video, frame > (self.shown_frame or 0)
        self._show(frame, image)
        if self._wanted != frame:
            self.show_frame(self._wanted)
        elif video and went_forward and frame + 1 < video.frame_count:
            self._jobs.start("read ahead", "", lambda progress: video.frame(frame + 1))

    def _show(self, frame: int, image: QImage) -> None:
        self.shown_frame = frame
        self._picture.set_image(image)
        self.frame_shown.emit(frame)

    def _leave_fit(self, *_: Any) -> None:
        self._fitted = False

    def _recolour(self) -> None:
        self.setBackground(self._theme.colours.canvas)


def _decoded(video: Video, frame: int, progress: Progress) -> QImage:
    return to_image(video.frame(frame))
