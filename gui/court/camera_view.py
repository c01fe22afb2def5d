"""The camera over the court in 3D, and its figures."""

import numpy as np
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ...core.arrays import Floats
from ...core.court.camera import Camera, FrameCalibration
from ...core.court.template import Court
from ...core.geometry.lens import distance_to_fit
from ...core.geometry.view import View
from ...core.trellis.staging import court_segments, segments_of
from ..panels.skeleton.panel import SkeletonPanel
from ..theme import Theme
from ..widgets import column, plain_label
from .state import CourtState


class CameraView(QWidget):
    def __init__(self, state: CourtState, theme: Theme) -> None:
        super().__init__()
        self._state = state
        self.scene = SkeletonPanel(theme)
        self.scene.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        for button in self.scene.mode_buttons.values():
            button.hide()
        self.caption = plain_label(role="muted", wrap=True)
        self.caption.setContentsMargins(8, 2, 8, 4)
        column(self.scene, self.caption, spacing=0, into=self)
        self._court: Court | None = None
        self._court_segments: Floats = np.empty((0, 2, 3))
        self._framed: Floats | None = None
        state.changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._framed = None
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        court, calibration, video = self._state.court, self._state.calibration, self._state.video
        camera = calibration.camera if calibration else None
        if court != self._court:
            self._court, self._framed = court, None
            self._court_segments = court_segments(court)
        gizmo = _gizmo(camera, video.size, 0.2 * max(court.size)) if camera and video else []
        self.scene.set_extra_lines(np.vstack([self._court_segments, segments_of(gizmo)]))
        self.caption.setText(describe_camera(calibration, video.size[0] if video else 1))
        position = camera.position if camera else np.zeros(3)
        if self._framed is None or (
            camera and np.linalg.norm(position - self._framed) > 0.3 * max(court.size)
        ):
            self._frame(position, court)

    def _frame(self, position: Floats, court: Court) -> None:
        """Look from beside the camera, near enough that it and the court fill the panel."""
        self._framed = position
        (left, near), (right, far) = court.bounds
        extremes = np.array(
            [position, position * (1, 1, 0), *((x, y, 0) for x in (left, right) for y in (near, far))]
        )
        centre = (extremes.min(axis=0) + extremes.max(axis=0)) / 2 * (1, 1, 0.6)
        view = View(np.degrees(np.arctan2(position[1], position[0])) + 75, 66)
        size = self.scene.width(), self.scene.height()
        self.scene.look_at(centre, float(distance_to_fit(extremes - centre, view, size).max()), view)


def describe_camera(calibration: FrameCalibration | None, width: int) -> str:
    if calibration is None:
        return "The camera appears here once the court is clicked."
    camera = calibration.camera
    if camera is None:
        return (
            "This view does not reveal the focal length: it is from straight above, from very far, or "
            "from too few clicks. Positions on the floor hold; heights are unknown."
        )
    x, y, height = camera.position
    degrees = 2 * np.degrees(np.arctan(width / 2 / camera.focal))
    lens = f", distortion k1 {camera.k1:.3f}" if camera.k1 else ""
    place = f"At ({x:.1f}, {y:.1f}) m, {height:.1f} m up."
    return f"{place} Focal length {camera.focal:.0f} px ({degrees:.0f}°){lens}."


def _gizmo(camera: Camera, size: tuple[int, int], depth: float) -> list[Floats]:
    """A pyramid as wide as the view, its line of sight, and a mast down to the floor."""
    pinhole = Camera(camera.K, camera.R, camera.t)
    apex = camera.position
    corners = apex + depth * pinhole.rays(np.array([(0.0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]) * size)
    aim = np.append(pinhole.to_ground(np.array(size) / 2), 0)
    spokes = [
        np.array([apex, end]) for end in (*corners[:4], apex * (1, 1, 0), aim) if np.isfinite(end).all()
    ]
    return [corners, *spokes]
