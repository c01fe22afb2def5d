"""The mouse in the picture: placing, confirming and dragging clicks."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from ...core.arrays import Floats
from ..panels.video.panel import VideoPanel
from .editor import Editor, Feature
from .state import CourtState

# Screen pixels, so that a careful click on a magnified picture is hardly moved.
_GRAB_REACH = 9
_SNAP_REACH = 4


@dataclass(frozen=True, eq=False)
class Handle:
    """What can be dragged: a click by its index, or a predicted landmark by its name."""

    target: int | str
    pixel: Floats


class Pointer(QObject):
    """A drag that starts on nothing is left to the panel, which pans."""

    moved = Signal()

    def __init__(self, panel: VideoPanel, state: CourtState, editor: Editor) -> None:
        super().__init__(panel)
        self._panel, self._state, self._editor = panel, state, editor
        self.pixel: Floats | None = None
        self.handle: Handle | None = None
        """The one being dragged, or else the one under the pointer."""
        self.dragged_to: Floats | None = None
        self._pressed: tuple[QPointF, Floats] | None = None
        self.viewport = panel.viewport()
        self.viewport.installEventFilter(self)
        state.clicks_changed.connect(self._let_go)

    @property
    def pixels_per_point(self) -> float:
        """The picture's pixels in one of the screen's."""
        return float(self._panel.view_box.viewPixelSize()[0])

    def cancel_drag(self) -> bool:
        dragging = self.dragged_to is not None
        self._let_go()
        if dragging:
            self._state.preview(None)
        return dragging

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self.pixel = None
            self.moved.emit()
        if not isinstance(event, QMouseEvent) or self._panel.boxing or not self._state.video:
            return False
        # A position is the corner of the screen's pixel, and the user means its middle.
        self.pixel = np.array(
            self._panel.pixel_at(
                event.position() + QPointF(0.5, 0.5) / self.viewport.devicePixelRatioF()
            ).toTuple()
        )
        taken = False
        if event.type() == QEvent.Type.MouseMove:
            taken = self._move(event, self.pixel)
        elif event.button() == Qt.MouseButton.LeftButton:
            released = event.type() == QEvent.Type.MouseButtonRelease
            taken = self._release(event) if released else self._press(event, self.pixel)
        self.moved.emit()
        return taken

    def _press(self, event: QMouseEvent, pixel: Floats) -> bool:
        self._state.bench.playhead.pause()
        self.handle = self._handle_near(pixel)
        self._pressed = event.position(), pixel
        return self.handle is not None or event.type() == QEvent.Type.MouseButtonDblClick

    def _move(self, event: QMouseEvent, pixel: Floats) -> bool:
        if self._pressed is None:
            self.handle = self._handle_near(pixel)
            self.viewport.setCursor(
                Qt.CursorShape.SizeAllCursor if self.handle else Qt.CursorShape.CrossCursor
            )
            return False
        travelled = (event.position() - self._pressed[0]).manhattanLength()
        if self.handle is None:
            if travelled >= QApplication.startDragDistance():
                self._pressed = None
            return False
        if travelled >= 2 or self.dragged_to is not None:
            self._drag(self.handle, self._within_picture(self.handle.pixel + pixel - self._pressed[1]))
        return True

    def _drag(self, handle: Handle, pixel: Floats) -> None:
        self.dragged_to = pixel
        clicks = list(self._state.frames.get(self._state.frame, ()))
        if isinstance(handle.target, int):
            clicks[handle.target] = clicks[handle.target].moved_to(pixel)
        else:
            clicks.append(self._editor.click_on(Feature(landmark=handle.target), pixel))
        self._state.preview(clicks)

    def _release(self, event: QMouseEvent) -> bool:
        pressed, handle, dragged_to = self._pressed, self.handle, self.dragged_to
        self._let_go()
        free = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        reach = 0 if free else _SNAP_REACH * self.pixels_per_point
        if pressed is None:
            return False
        if handle is None:
            if np.array_equal(pressed[1], self._within_picture(pressed[1])):
                self._editor.pick_pixel(pressed[1], reach)
        elif isinstance(handle.target, str):
            self._editor.place(
                Feature(landmark=handle.target), handle.pixel if dragged_to is None else dragged_to, reach
            )
        elif dragged_to is None:
            self._editor.pending = None
            self._editor.select(handle.target)
        else:
            self._editor.move(handle.target, dragged_to, reach)
        return handle is not None

    def _within_picture(self, pixel: Floats) -> Floats:
        video = self._state.video
        assert video is not None
        return np.clip(pixel, -0.5, np.array(video.size) - 0.5)

    def _handle_near(self, pixel: Floats) -> Handle | None:
        """While a feature is armed, a press places it, whatever lies near."""
        if self._editor.armed:
            return None
        clicks = [Handle(index, click.pixel) for index, click in enumerate(self._state.clicks)]
        predicted = [Handle(name, at) for name, at in self._editor.predictions().items()]
        nearest = min(clicks + predicted, key=lambda each: np.linalg.norm(each.pixel - pixel), default=None)
        if nearest and np.linalg.norm(nearest.pixel - pixel) <= _GRAB_REACH * self.pixels_per_point:
            return nearest
        return None

    def _let_go(self) -> None:
        self._pressed = self.handle = self.dragged_to = None
