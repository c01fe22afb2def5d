"""The 3D panel: a solid figure on a floor, with its shadow and its trail."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPalette, QWheelEvent
from PySide6.QtWidgets import QToolButton, QWidget

from ....core.arrays import Floats, Ints
from ....core.geometry.body import PELVIS, stature
from ....core.geometry.figure import PART_COLOURS, Figure, build_figure, floor_height
from ....core.geometry.lens import NEAR_M, Lens
from ....core.geometry.timing import interpolate, smoothed
from ....core.geometry.view import View, heading
from ...theme import Theme
from ...widgets import describe_control, icon_button, row
from .camera import FIGURE_DISTANCE_M, Mode, OrbitCamera
from .opengl import OpenGL, opengl
from .painting import PART_JOINTS, in_sight, paint_joints, paint_parts, paint_shadow, visible_area
from .stage import paint_floor, paint_lines, paint_trail

Rgb = tuple[int, int, int]

_MODES: dict[Mode, tuple[str, str, str]] = {
    "orbit": (
        "orbit",
        "Orbit",
        "Orbit: stay on the whole path. Drag to turn, right-drag to pan, scroll to zoom",
    ),
    "follow": ("walk", "Follow", "Follow the figure. Drag to turn, scroll to zoom, double-click to reset"),
    "camera": ("video-outline", "As the camera saw it", "As the camera saw it"),
}
_DEGREES_PER_PIXEL = 0.4
_FOLLOW_SMOOTHING_S = 0.35
_IDLE_MS = 10
_GHOST_OPACITY = 0.45
_WIDENING = 1.3
"""Perspective stretches a ball that is off the middle of the picture."""


class SkeletonPanel(QWidget):
    def __init__(self, theme: Theme, extra_buttons: Sequence[QToolButton] = ()) -> None:
        super().__init__()
        self._theme = theme
        self._camera = OrbitCamera()
        self._positions: Floats | None = None
        self._fps, self._frame, self._floor = 24.0, 0.0, 0.0
        self._focus: Floats = np.empty((0, 3))
        self._ghosts: Sequence[tuple[Floats, Rgb]] = ()
        self._joint_colours: Ints | None = None
        self._lines: Floats = np.empty((0, 2, 3))
        self._opengl: OpenGL | None = None
        self._dragged_from = QPointF()
        self._expected: dict[float, QImage | None] = {}
        self._idle = QTimer(self, singleShot=True, interval=_IDLE_MS)
        self._idle.timeout.connect(self._draw_expected)
        self.setAccessibleName("3D view")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(120, 90)

        self.mode_buttons: dict[Mode, QToolButton] = {}
        for mode, (icon, name, tip) in _MODES.items():
            button = self.mode_buttons[mode] = icon_button(
                theme.icon(icon), name, partial(self.set_mode, mode)
            )
            describe_control(button, name, tip)
            button.setCheckable(True)
        buttons = row(*self.mode_buttons.values(), *extra_buttons, spacing=2, into=QWidget(self))
        # Opaque, or Qt would draw the buttons again with every frame.
        buttons.setAutoFillBackground(True)
        buttons.setBackgroundRole(QPalette.ColorRole.AlternateBase)
        buttons.move(6, 6)
        buttons.adjustSize()
        self._show_mode()
        theme.changed.connect(self._redraw)

    @property
    def mode(self) -> Mode:
        return self._camera.mode

    @property
    def uses_opengl(self) -> bool:
        return self._opengl is not None and self._opengl.available

    def set_motion(self, positions: Floats | None, fps: float = 24.0) -> None:
        """(T, 15, 3) in metres, Z up. No figure is drawn on a frame that holds NaN."""
        self._positions, self._fps = None, fps
        if positions is not None and (known := np.flatnonzero(np.isfinite(positions).all(axis=(1, 2)))).size:
            self._positions, poses = positions, positions[known]
            self._floor = floor_height(poses)
            self._focus = _focus(positions, known, fps, self._floor)
            low, high = self._focus.min(axis=0), self._focus.max(axis=0)
            self._camera.set_overview(
                (low + high) / 2, FIGURE_DISTANCE_M + 1.3 * float(np.linalg.norm(high - low))
            )
            self._camera.set_home(float(heading(poses[len(poses) // 2])) + 35)
        self._redraw()

    def set_ghosts(self, ghosts: Sequence[tuple[Floats, Rgb]]) -> None:
        """Other motions on the same frames, each see-through and of one colour."""
        self._ghosts = ghosts
        self._redraw()

    def set_joint_colours(self, colours: Ints | None) -> None:
        """(T, 15, 3) RGB, in place of the sides' colours. A bone has the colour of its outer joint."""
        self._joint_colours = colours
        self._redraw()

    def set_frame(self, frame: float) -> None:
        """A fractional frame is blended from its neighbours."""
        if frame != self._frame and np.isfinite(frame):
            self._frame = frame
            self.update()

    def expect(self, frames: Sequence[float]) -> None:
        """Draw these frames while nothing else is happening, since one of them is likely to be next."""
        self._expected = {frame: self._expected.get(frame) for frame in frames}
        self._idle.start()

    def set_camera_view(self, view: View | None) -> None:
        """Where the video's camera stands, in the motion's world."""
        self._camera.video_view = view
        self._show_mode()

    def set_mode(self, mode: Mode) -> None:
        self._camera.set_mode(mode)
        self._show_mode()

    def set_extra_lines(self, segments: Floats) -> None:
        """(N, 2, 3) world segments to draw too, such as a court and its camera."""
        self._lines = np.asarray(segments, float).reshape(-1, 2, 3)
        self._redraw()

    def look_at(self, centre: Floats, distance: float, view: View | None = None) -> None:
        """Orbit round `centre`, from `view` until the user turns."""
        self._camera.set_overview(centre, distance)
        if view is not None:
            self._camera.set_home(view.azimuth_deg, view.polar_deg)
        self.set_mode("orbit")

    def lens(self, size: QSize | None = None, frame: float | None = None) -> Lens:
        """The camera as it stands now, or on another frame."""
        size, frame = size or self.size(), self._frame if frame is None else frame
        subject = None if self._positions is None else interpolate(self._focus, frame)
        return self._camera.lens((size.width(), size.height()), subject)

    def picture(self, size: QSize | None = None) -> QImage:
        """The scene without its buttons, at the panel's size unless another is given."""
        return self._image(self._frame, size or self.size(), 1.0)

    def sizeHint(self) -> QSize:
        return QSize(420, 360)

    def paintEvent(self, event: QPaintEvent) -> None:
        ready, ratio = self._expected.get(self._frame), self.devicePixelRatioF()
        with QPainter(self) as painter:
            if ready is not None and (ready.size(), ready.devicePixelRatio()) == (self.size() * ratio, ratio):
                painter.drawImage(0, 0, ready)
            else:
                self._paint(painter, self._frame, self.size(), ratio)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._dragged_from = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moved, self._dragged_from = event.position() - self._dragged_from, event.position()
        if event.buttons() == Qt.MouseButton.LeftButton and not event.modifiers():
            self._camera.turn(-moved.x() * _DEGREES_PER_PIXEL, -moved.y() * _DEGREES_PER_PIXEL)
        elif event.buttons():
            self._camera.pan(*(side / self.lens().pixels_per_metre for side in (moved.x(), moved.y())))
        self._show_mode()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._dragged_from = event.position()
        self._camera.reset()
        self._redraw()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._camera.zoom(1.0012 ** event.angleDelta().y())
        self._redraw()

    def _show_mode(self) -> None:
        for mode, button in self.mode_buttons.items():
            button.setChecked(mode == self.mode)
        self.mode_buttons["camera"].setEnabled(self._camera.video_view is not None)
        self._redraw()

    def _redraw(self) -> None:
        self._expected = {}
        self.update()

    def _draw_expected(self) -> None:
        """One at a time, so that no key waits for more."""
        frame = next((frame for frame, image in self._expected.items() if image is None), None)
        if frame is not None and self.isVisible():
            self._expected[frame] = self._image(frame, self.size(), self.devicePixelRatioF())
            self._idle.start()

    def _image(self, frame: float, size: QSize, pixel_ratio: float) -> QImage:
        image = QImage(size * pixel_ratio, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(pixel_ratio)
        with QPainter(image) as painter:
            self._paint(painter, frame, size, pixel_ratio)
        return image

    def _paint(self, painter: QPainter, frame: float, size: QSize, pixel_ratio: float) -> None:
        lens, theme = self.lens(size, frame), self._theme
        floor = 0.0 if self._positions is None else self._floor
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint_floor(painter, lens, floor, 1.3 * min(lens.size) / lens.pixels_per_metre, theme)
        paint_lines(painter, lens, self._lines, QColor(theme.colours.text), 1.2)
        if self._positions is None:
            return
        frame = min(frame, len(self._positions) - 1)
        paint_trail(painter, lens, self._positions[:, PELVIS, :2], frame, self._fps, floor, theme)
        pose = interpolate(self._positions, frame)
        joints = None if self._joint_colours is None else self._joint_colours[round(max(frame, 0))]
        if in_sight(pose, lens):
            figure = build_figure(pose, floor)
            paint_shadow(painter, figure, lens, floor, theme)
            colours = PART_COLOURS if joints is None else joints[PART_JOINTS]
            self._paint_figure(painter, figure, lens, pixel_ratio, colours)
        for positions, rgb in self._ghosts:
            self._paint_ghost(painter, interpolate(positions, frame), lens, pixel_ratio, rgb)
        if joints is not None and in_sight(pose, lens):
            paint_joints(painter, pose, lens, joints)

    def _paint_ghost(self, painter: QPainter, pose: Floats, lens: Lens, pixel_ratio: float, rgb: Rgb) -> None:
        if in_sight(pose, lens):
            painter.setOpacity(_GHOST_OPACITY)
            colours = np.broadcast_to(rgb, PART_COLOURS.shape)
            self._paint_figure(painter, build_figure(pose, self._floor), lens, pixel_ratio, colours)
            painter.setOpacity(1)

    def _paint_figure(
        self, painter: QPainter, figure: Figure, lens: Lens, pixel_ratio: float, colours: Ints = PART_COLOURS
    ) -> None:
        if self._opengl is None and (shared := opengl()):
            self._opengl = shared
            shared.settled.connect(self._redraw)
        ends = lens.project(figure.centres)
        reach = figure.radii.max(axis=-1) * lens.pixels_per_metre * lens.distance / ends[..., 2].clip(NEAR_M)
        corners = ends[..., :2] + _WIDENING * np.multiply.outer([-1, 1], reach)[..., None]
        area = visible_area(corners, lens, margin=2)
        if area.isEmpty():
            return
        image = self._opengl.render(figure, lens, area, pixel_ratio, colours) if self._opengl else None
        if image is None:
            paint_parts(painter, figure, lens, colours)
        else:
            painter.drawImage(area.topLeft(), image)


def _focus(positions: Floats, known: Ints, fps: float, floor: float) -> Floats:
    """(T, 3): the point to follow. It glides past each step's sway, and rises only when the figure climbs."""
    frames = np.arange(len(positions))
    pelvis = np.column_stack([np.interp(frames, known, axis) for axis in positions[known, PELVIS].T])
    pelvis[:, 2] = np.maximum(pelvis[:, 2] - 0.15, floor + 0.5 * stature(positions[known[::50]]))
    return smoothed(pelvis, _FOLLOW_SMOOTHING_S * fps)
