"""Everybody in 3D, on the court or on the floor that was found from them."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QResizeEvent, QTransform
from PySide6.QtWidgets import QApplication

from ...core.arrays import Floats
from ...core.court.template import Court
from ...core.geometry.body import HEAD, PELVIS
from ...core.geometry.figure import build_figure
from ...core.geometry.lens import Lens
from ...core.people.colours import figure_colours, tag_text
from ...core.trellis.staging import court_segments, floor_outline, lens_of, segments_of, view_of
from ..panels.skeleton.painting import in_sight, paint_ground_spot, paint_limbs, paint_shadow, polygon
from ..panels.skeleton.panel import SkeletonPanel
from ..panels.skeleton.stage import paint_floor, paint_lines
from ..panels.sketch import INK, Sketch, person_colour
from ..widgets import describe_control, icon_button
from .editor import Editor
from .solver import Solution
from .state import SceneState

_SOLID_FROM_PIXELS_PER_METRE = 12
_SOLID_IN_A_MOVING_CROWD_FROM = 90
_TAGS_FROM = 16
"""In pixels a metre. Tags would hide smaller figures."""
_CROWD = 3
_REST_MS = 200
_TRAIL_S, _TRAIL_POINTS = 1.5, 16
_RING = np.array([(np.cos(angle), np.sin(angle), 0) for angle in np.linspace(0, 2 * np.pi, 25)]) * 0.5
_PREVIEW_RGB = (60, 201, 189)
_CLICK_REACH_M = 1.0


class Arena(SkeletonPanel):
    def __init__(self, state: SceneState, editor: Editor) -> None:
        close_up = icon_button(
            state.bench.theme.icon("account-search-outline"), "Close up", self._toggle_close_up
        )
        describe_control(close_up, "Close up", "Close up: follow only the selected person")
        close_up.setCheckable(True)
        super().__init__(state.bench.theme, [close_up])
        self.close_up = close_up
        describe_control(
            self.mode_buttons["orbit"], "Whole floor", "Whole floor. Drag to turn, right-drag to pan"
        )
        describe_control(
            self.mode_buttons["follow"], "Follow", "Follow everybody. Drag to turn, scroll to zoom"
        )
        self._state, self._editor = state, editor
        self._solution: Solution | None = None
        self._court: Court | None = None
        self._selected: int | None = None
        self._distances: Floats = np.empty(0)
        self._pressed_at = QPointF()
        self._shows_preview = False
        self._hurried = False
        self._rest = QTimer(self, singleShot=True, interval=_REST_MS)
        for signal in (self._rest.timeout, state.bench.jobs.changed):
            signal.connect(self._paint_at_rest)
        state.moved.connect(self._rest.start)
        state.changed.connect(self._take_state)
        state.previewed.connect(self._follow_preview)
        for signal in (state.moved, state.bench.playhead.transport_changed):
            signal.connect(self._follow)

    def lens(self, size: QSize | None = None, frame: float | None = None) -> Lens:
        if not self._solution or (self.close_up.isChecked() and self.mode == "follow"):
            return super().lens(size, frame)
        size, frame = size or self.size(), round(self._frame if frame is None else frame)
        scene, focus = self._solution.scene, self._solution.staging.focus[frame]
        if self.mode == "camera" and (camera := scene.cameras[frame]):
            return self._camera.adjusted(lens_of(camera, scene.size, (size.width(), size.height()), focus))
        return self._camera.lens((size.width(), size.height()), focus, float(self._distances[frame]))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._frame_people()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position()
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.update()
        moved = (event.position() - self._pressed_at).manhattanLength()
        if (
            self._solution
            and event.button() == Qt.MouseButton.LeftButton
            and moved < QApplication.startDragDistance()
        ):
            scene, lens = self._solution.scene, self.lens()
            seen = lens.project(scene.positions[:, round(self._frame)])[..., :2]
            off = np.nan_to_num(
                np.linalg.norm(seen - np.array(event.position().toTuple()), axis=-1), nan=np.inf
            ).min(axis=1)
            if off.min() < _CLICK_REACH_M * lens.pixels_per_metre / 2:
                self._editor.choose(scene.people[int(off.argmin())])

    def _toggle_close_up(self) -> None:
        self.set_mode("follow")

    def _take_state(self) -> None:
        state, solution = self._state, self._state.solver.solution
        if solution is not self._solution or state.selected != self._selected:
            if solution is not self._solution:
                self._rest.start()
            self._solution, self._selected = solution, state.selected
            scene = solution.scene if solution else None
            own = scene and state.selected is not None and state.selected in scene.people
            self.set_motion(
                scene.positions[scene.people.index(state.selected)] if scene and own else None,
                scene.fps if scene else 24,
            )
            self._floor = 0.0
            self._court = state.court if scene and scene.on_court else None
            self.set_extra_lines(court_segments(self._court) if self._court else segments_of([]))
            self._frame_people()
            self._follow()

    def _follow_preview(self) -> None:
        """Most hovering is over other windows than the playhead's, and changes nothing here."""
        preview = self._state.preview
        if self._shows_preview or (preview and preview.pose_on(self._state.frame) is not None):
            self._rest.start()
            self.update()

    def _frame_people(self) -> None:
        if self._solution:
            staging, size = self._solution.staging, (self.width(), self.height())
            self._distances = staging.distances(size)
            self._camera.set_overview(*staging.overview(self._court, size))
            self._camera.set_home(staging.view.azimuth_deg, staging.view.polar_deg)

    def _follow(self) -> None:
        scene = self._solution.scene if self._solution else None
        self._frame = min(self._state.frame, scene.frame_count - 1) if scene else 0
        if scene and (camera := scene.cameras[self._frame]):
            was_unknown, self._camera.video_view = self._camera.video_view is None, view_of(camera)
            if was_unknown:
                self._show_mode()
        self.update()

    def _paint(self, painter: QPainter, frame: float, size: QSize, pixel_ratio: float) -> None:
        lens = self.lens(size, frame)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._paint_ground(painter, lens, size)
        if not self._solution:
            return
        scene, frame = self._solution.scene, round(frame)
        poses = scene.positions[:, frame]
        seen = lens.project(poses[:, PELVIS])
        scales = lens.pixels_per_metre * lens.distance / seen[:, 2]
        half = np.divide(lens.size, 2)
        near_view = (np.abs(seen[:, :2] - half) - half).max(axis=1) < 1.5 * scales
        rows = [row for row in np.argsort(-seen[:, 2]) if near_view[row] and in_sight(poses[row], lens)]
        solid = self._solid({row: float(scales[row]) for row in rows})
        figures = {row: build_figure(poses[row]) for row in rows}
        for row in rows:
            self._paint_trail(painter, lens, row, frame)
            if row in solid:
                paint_shadow(painter, figures[row], lens, 0.0, self._theme)
            else:
                paint_ground_spot(painter, lens, poses[row, PELVIS] * (1, 1, 0), 0.5, self._theme)
        for row in rows:
            colours = figure_colours(scene.people[row])
            if row in solid:
                self._paint_figure(painter, figures[row], lens, pixel_ratio, colours)
            else:
                paint_limbs(painter, figures[row], lens, colours)
        pose = self._state.preview.pose_on(frame) if self._state.preview else None
        self._shows_preview = pose is not None
        if pose is not None:
            self._paint_ghost(painter, pose, lens, pixel_ratio, _PREVIEW_RGB)
        tagged = [row for row in rows if scales[row] > _TAGS_FROM or scene.people[row] == self._selected]
        self._paint_tags(painter, lens, tagged, frame)

    def _solid(self, scales: dict[int, float]) -> set[int]:
        """The rows to draw as lit solids. A crowd of them is slow, so it waits for a rest."""
        self._hurried = len(scales) >= _CROWD and not self._at_rest()
        if self._hurried:
            nearest = sorted(scales, key=scales.__getitem__)[1 - _CROWD :]
            return {row for row in nearest if scales[row] > _SOLID_IN_A_MOVING_CROWD_FROM}
        return {row for row in scales if scales[row] > _SOLID_FROM_PIXELS_PER_METRE}

    def _at_rest(self) -> bool:
        bench = self._state.bench
        moving = bench.playhead.playing or self._rest.isActive() or QApplication.mouseButtons()
        return not (moving or bench.jobs.shown())

    def _paint_at_rest(self) -> None:
        if self._hurried and self._at_rest():
            self.update()

    def _paint_ground(self, painter: QPainter, lens: Lens, size: QSize) -> None:
        theme = self._theme
        if self._court is None:
            paint_floor(painter, lens, 0.0, 1.3 * min(lens.size) / lens.pixels_per_metre, theme)
            return
        painter.fillRect(0, 0, size.width() + 1, size.height() + 1, QColor(theme.colours.canvas))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor("#3a424f" if theme.dark else "#e6dfd2"))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.drawPolygon(polygon(floor_outline(self._court.bounds, lens).clip(-3e4, 3e4)))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint_lines(painter, lens, self._lines, QColor(theme.colours.muted), 1)

    def _paint_trail(self, painter: QPainter, lens: Lens, row: int, frame: int) -> None:
        assert self._solution is not None
        scene = self._solution.scene
        frames = np.linspace(max(frame - _TRAIL_S * scene.fps, 0), frame, _TRAIL_POINTS).astype(int)
        path: Floats = np.pad(self._solution.travel.paths[row, np.unique(frames)], ((0, 0), (0, 1)))
        selected = scene.people[row] == self._selected and len(scene.people) > 1
        outlines = [path, path[-1] + _RING] if selected else [path]
        paint_lines(painter, lens, segments_of(outlines), person_colour(scene.people[row]), 2)

    def _paint_tags(self, painter: QPainter, lens: Lens, rows: list[int], frame: int) -> None:
        assert self._solution is not None
        scene, font = self._solution.scene, self.font()
        font.setPointSizeF(0.88 * font.pointSizeF())
        painter.setFont(font)
        sketch = Sketch(painter, QTransform(), QRectF(0, 0, *lens.size))
        for row in rows:
            above = lens.project(scene.positions[row, frame, HEAD] + np.array([0, 0, 0.2]))[:2] - (0, 9)
            text = tag_text(scene.people[row], scene.labels[row], bool(scene.poor[row, frame]))
            sketch.tag(sketch.at(above), text, person_colour(scene.people[row]), INK)
