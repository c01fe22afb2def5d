"""The video with everybody's skeleton, box and name on it."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

from ...core.arrays import Floats
from ...core.geometry.body import BONES, JOINTS, SIDE_COLOURS, SIDES
from ...core.people.colours import tag_text
from ..panels.sketch import INK, Layer, Sketch, person_colour
from ..panels.video.panel import VideoPanel
from .editor import Editor
from .pointer import Pointer, box_corners
from .state import SceneState

_BONES = {side: np.array([bone for bone in BONES if SIDES[bone[1]] == side]) for side in SIDE_COLOURS}
_HALO = QColor(10, 14, 20, 170)
_POOR_OPACITY = 0.45


class PicturePanel(VideoPanel):
    """The skeletons are the scene's, as the camera sees them. Until it is solved, they are the tracker's."""

    def __init__(self, state: SceneState, editor: Editor) -> None:
        super().__init__(state.bench.theme)
        self._state = state
        self.shows_scene = True
        self.pointer = Pointer(self, state, editor)
        self._layer = Layer(self.view_box, self._draw)
        self.frame_shown.connect(state.show_frame)
        self.box_drawn.connect(lambda area: editor.draw_box(np.array(area.getRect())))
        self.failed.connect(state.bench.warn)
        for signal in (
            state.changed,
            state.previewed,
            self.pointer.moved,
            state.bench.playhead.transport_changed,
        ):
            signal.connect(self.redraw)

    def redraw(self) -> None:
        if self.boxing != (boxing := self._state.mode in ("mark", "redraw")):
            self.set_boxing(boxing)
        self._layer.update()

    def toggle_scene(self) -> None:
        self.shows_scene = not self.shows_scene
        self.redraw()

    def skeletons(self) -> dict[int, tuple[Floats, bool]]:
        """Each person's (15, 2) pixels on the frame in view, and whether their evidence is poor."""
        state, solution, frame = self._state, self._state.solver.solution, self._state.frame
        shown = {person: (state.people.body(person, frame)[:, :2], False) for person in state.people.numbers}
        if self.shows_scene and solution and solution.material.tracks is state.people.tracks:
            scene = solution.scene
            if camera := scene.cameras[frame]:
                for row, pixels in enumerate(camera.project(scene.positions[:, frame])):
                    if scene.people[row] in shown and np.isfinite(pixels).any():
                        shown[scene.people[row]] = pixels, bool(scene.poor[row, frame])
        return shown

    def _draw(self, sketch: Sketch) -> None:
        state = self._state
        if not state.video or self.shown_frame is None:
            return
        boxes, skeletons = state.people.boxes_on(state.frame), self.skeletons()
        if state.selected is not None and (dragged := self.pointer.dragged_box()) is not None:
            boxes[state.selected] = dragged
        self._draw_preview(sketch)
        for pixels, poor in skeletons.values():
            sketch.painter.setOpacity(_POOR_OPACITY if poor else 1)
            _draw_skeleton(sketch, pixels)
        sketch.painter.setOpacity(1)
        for person, box in boxes.items():
            corners, colour = box_corners(box), person_colour(person)
            selected = person == state.selected
            waits = not state.people.current and state.frame in state.people.marked.get(person, ())
            if selected or state.mode or waits or not np.isfinite(skeletons[person][0]).any():
                for ink, width in ((_HALO, 3.4), (colour, 1.6)):
                    sketch.polylines(corners[[0, 1, 2, 3, 0]], ink, width)
            text = tag_text(person, state.people.label(person), skeletons[person][1])
            sketch.tag(sketch.at(corners[:2].mean(axis=0)) - QPointF(0, 10), text, colour, INK)
        self._draw_handles(sketch)

    def _draw_preview(self, sketch: Sketch) -> None:
        state, scene = self._state, self._state.solver.scene
        pose = state.preview.pose_on(state.frame) if state.preview else None
        if pose is not None and scene and (camera := scene.cameras[state.frame]):
            pixels = camera.project(pose)
            width = float(np.clip(_extent(sketch, pixels) / 22, 4, 13))
            sketch.segments(pixels[np.array(BONES)], QColor(255, 255, 255, 170), width)

    def _draw_handles(self, sketch: Sketch) -> None:
        pointer, handles = self.pointer, self.pointer.handles()
        radius = (
            np.clip(_extent(sketch, np.array([each.pixel for each in handles])) / 60, 1.3, 4)
            if handles
            else 0
        )
        for handle in handles:
            if handle.joint:
                sketch.dot(handle.pixel, radius, "white", _HALO, 0.8)
            elif pointer.dragged_to is None:
                sketch.painter.fillRect(QRectF(-2.5, -2.5, 5, 5).translated(sketch.at(handle.pixel)), "white")
        if pointer.handle and pointer.handle.joint:
            joint, start = pointer.handle.joint, pointer.handle.pixel
            pixel = start if pointer.dragged_to is None else pointer.dragged_to
            sketch.polylines(np.array([start, pixel]), "white", 1)
            sketch.dot(pixel, 5, QColor(*SIDE_COLOURS[SIDES[JOINTS.index(joint)]]), "white", 1.5)
            sketch.tag(sketch.at(pixel) + QPointF(0, 24), joint.replace("_", " "), "white", INK)


def _extent(sketch: Sketch, pixels: Floats) -> float:
    """In the screen's pixels."""
    known = pixels[np.isfinite(pixels[:, 0])]
    return float(np.ptp(known, axis=0).max()) * sketch.scale if len(known) else 0.0


def _draw_skeleton(sketch: Sketch, pixels: Floats) -> None:
    width = float(np.clip(_extent(sketch, pixels) / 60, 1.6, 4))
    sketch.segments(pixels[np.array(BONES)], _HALO, width + 1.6)
    for side, bones in _BONES.items():
        sketch.segments(pixels[bones], QColor(*SIDE_COLOURS[side]), width)
