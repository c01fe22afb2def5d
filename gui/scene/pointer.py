"""The mouse on the video: a click chooses a person, and a drag moves their joint or their box's corner."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from ...core.arrays import Floats
from ...core.geometry.body import JOINTS, NECK, PELVIS
from ...core.people.formats.box_table import SMALLEST_SIDE
from ...core.trellis.staging import corners_of
from ..panels.video.panel import VideoPanel
from .editor import Editor
from .state import SceneState

_GRAB_REACH = 7


class Handle(NamedTuple):
    pixel: Floats
    joint: str = ""
    opposite: Floats | None = None
    """For a corner of the box, the one that stays."""


def box_corners(box: Floats) -> Floats:
    return corners_of(np.array([box[:2], box[:2] + box[2:]]))


class Pointer(QObject):
    """A drag that starts on nothing is left to the panel, which pans."""

    moved = Signal()

    def __init__(self, panel: VideoPanel, state: SceneState, editor: Editor) -> None:
        super().__init__(panel)
        self._panel, self._state, self._editor = panel, state, editor
        self.handle: Handle | None = None
        """The one being dragged, or else the one under the pointer."""
        self.dragged_to: Floats | None = None
        self._pressed: QPointF | None = None
        self.viewport = panel.viewport()
        self.viewport.installEventFilter(self)
        state.moved.connect(self.cancel_drag)

    def handles(self) -> list[Handle]:
        """The neck and the pelvis have none: they follow from the shoulders and the hips."""
        state = self._state
        box = state.people.boxes_on(state.frame).get(state.selected) if state.selected is not None else None
        if box is None or state.mode or state.bench.playhead.playing:
            return []
        corners, body = box_corners(box), state.people.body(state.selected, state.frame)[:, :2]
        seen = np.isfinite(body[:, 0])
        # A joint that the detector missed waits beside the box, to be dragged into place.
        missed = np.flatnonzero(~seen)
        body = body.copy()
        for place, joint in enumerate(missed, 1):
            body[joint] = corners[1] + (0.15 * box[2], place * box[3] / (len(missed) + 1))
        joints = (index for index in range(len(JOINTS)) if seen.any() and index not in (NECK, PELVIS))
        return [
            *(Handle(corner, opposite=corners[index - 2]) for index, corner in enumerate(corners)),
            *(Handle(body[index], JOINTS[index]) for index in joints),
        ]

    def dragged_box(self) -> Floats | None:
        if not self.handle or self.handle.opposite is None or self.dragged_to is None:
            return None
        ends = np.array([self.handle.opposite, self.dragged_to])
        return np.concatenate([ends.min(axis=0), np.ptp(ends, axis=0)])

    def cancel_drag(self) -> bool:
        dragging = self.dragged_to is not None
        self._pressed = self.handle = self.dragged_to = None
        self.moved.emit()
        return dragging

    def person_at(self, position: QPointF) -> int | None:
        """Of those whose boxes hold it, the one whose middle is nearest."""
        pixel, boxes = self._pixel(position), self._state.people.boxes_on(self._state.frame)
        off = {person: np.abs((pixel - box[:2]) / box[2:] - 0.5) for person, box in boxes.items()}
        return min(
            (each for each in off if off[each].max() < 0.6), key=lambda each: off[each].sum(), default=None
        )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent) or self._panel.boxing or not self._state.video:
            return False
        if event.type() == QEvent.Type.MouseMove:
            return self._move(event.position())
        if event.button() != Qt.MouseButton.LeftButton:
            return False
        if event.type() == QEvent.Type.MouseButtonRelease:
            return self._release(event.position())
        self._pressed, self.handle = event.position(), self._handle_near(event.position())
        return self.handle is not None

    def _move(self, position: QPointF) -> bool:
        if self._pressed is None:
            before, self.handle = self.handle, self._handle_near(position)
            self.viewport.setCursor(
                Qt.CursorShape.SizeAllCursor if self.handle else Qt.CursorShape.ArrowCursor
            )
            if before or self.handle:
                self.moved.emit()
            return False
        travelled = (position - self._pressed).manhattanLength()
        if self.handle is None:
            if travelled >= QApplication.startDragDistance():
                self._pressed = None
            return False
        if self._state.video and (travelled >= 3 or self.dragged_to is not None):
            pixel = self.handle.pixel + self._pixel(position) - self._pixel(self._pressed)
            self.dragged_to = np.clip(pixel, -0.5, np.array(self._state.video.size) - 0.5)
            self.moved.emit()
        return True

    def _release(self, position: QPointF) -> bool:
        pressed, handle, pixel, box = self._pressed, self.handle, self.dragged_to, self.dragged_box()
        selected = self._state.selected
        self.cancel_drag()
        if box is not None:
            if box[2:].min() >= SMALLEST_SIDE:
                self._editor.draw_box(box)
        elif handle and pixel is not None and selected is not None:
            self._editor.fix_joint(selected, handle.joint, pixel)
        elif pressed is not None and (person := self.person_at(position)) is not None:
            self._editor.choose(person)
        return handle is not None

    def _handle_near(self, position: QPointF) -> Handle | None:
        pixel, handles = self._pixel(position), self.handles()
        distances = [np.linalg.norm(handle.pixel - pixel) for handle in handles]
        reach = _GRAB_REACH * self._panel.view_box.viewPixelSize()[0]
        return handles[int(np.argmin(distances))] if handles and min(distances) <= reach else None

    def _pixel(self, position: QPointF) -> Floats:
        return np.array(self._panel.pixel_at(position).toTuple())
