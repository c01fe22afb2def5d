"""Films panels side by side. Only the window's thread can draw them, so the writer asks for each frame."""

import contextlib
import queue
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QProgressDialog, QWidget

from ...core.arrays import Ints, Picture
from ...core.progress import Progress
from ..images import to_picture
from ..turns import in_own_turn
from ..workbench import Workbench

_HEIGHT = 480
_GAP = 4


class PanelMovie(QObject):
    _frame_wanted = Signal(int)

    def __init__(self, bench: Workbench, draw: Callable[[int], Iterator[QImage]], parent: QWidget) -> None:
        super().__init__(parent)
        self._bench, self._draw = bench, draw
        self._drawn: queue.SimpleQueue[Sequence[QImage] | Exception] = queue.SimpleQueue()
        self._widths: list[int] = []
        self._returning_to = bench.playhead.frame
        # Modal, because the panels must not change while they are filmed.
        self._dialog = QProgressDialog("Filming the panels…", "Cancel", 0, 0, parent, minimumDuration=0)
        self._dialog.setWindowModality(Qt.WindowModality.WindowModal)
        self._dialog.canceled.connect(bench.jobs.cancel_shown)
        self._frame_wanted.connect(self._draw_frame)

    def write(self, path: Path, frames: Ints, fps: float, source: Path) -> None:
        video = self._bench.video

        def pictures(progress: Progress) -> Iterator[Picture]:
            for done, frame in enumerate(frames):
                if video and video.path == source:
                    video.frame(frame)  # It is remembered, so the panel need not decode it.
                self._frame_wanted.emit(int(frame))
                drawn = None
                while drawn is None:
                    progress(done, len(frames))
                    with contextlib.suppress(queue.Empty):
                        drawn = self._drawn.get(timeout=0.1)
                if isinstance(drawn, Exception):
                    raise drawn
                yield self._side_by_side(drawn)

        def work(progress: Progress) -> None:
            from ...core.video.writer import write_video

            write_video(path, pictures(progress), fps, [source])

        self._bench.playhead.pause()
        self._dialog.show()
        self._bench.jobs.start(
            "film",
            f"Writing {path.name}",
            work,
            lambda _: self._end(path, None),
            lambda error: self._end(path, error),
        )

    def _draw_frame(self, frame: int) -> None:
        panels, images = self._draw(frame), []

        def draw_next() -> None:
            try:
                images.append(next(panels))
            except StopIteration:
                self._drawn.put(images)
            except Exception as error:
                self._drawn.put(error)
            else:
                in_own_turn(self, draw_next)

        draw_next()

    def _side_by_side(self, images: Sequence[QImage]) -> Picture:
        self._widths = self._widths or [round(_HEIGHT * image.width() / image.height()) for image in images]
        sheet = QImage(sum(self._widths) + _GAP * (len(images) - 1), _HEIGHT, QImage.Format.Format_RGB32)
        sheet.fill(QColor(self._bench.theme.colours.window))
        left = 0
        with QPainter(sheet) as painter:
            for image, width in zip(images, self._widths, strict=True):
                scaled = image.scaled(width, _HEIGHT, mode=Qt.TransformationMode.SmoothTransformation)
                scaled.setDevicePixelRatio(1)
                painter.drawImage(left, 0, scaled)
                left += width + _GAP
        return to_picture(sheet)

    def _end(self, path: Path, error: Exception | None) -> None:
        self._dialog.hide()
        self._dialog.deleteLater()
        self.deleteLater()
        self._bench.playhead.seek(self._returning_to)
        if error is None:
            self._bench.notify(f"Wrote {path}")
        else:
            self._bench.warn_of(error)
