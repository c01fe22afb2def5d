"""Where the 3D panel's camera is, in each mode, and how the user moves it."""

from dataclasses import replace
from typing import Literal

import numpy as np

from ....core.arrays import Floats
from ....core.geometry.lens import Lens, usual_lens
from ....core.geometry.view import View
from .painting import ALMOST_ORTHOGRAPHIC_M

Mode = Literal["orbit", "follow", "camera"]

FIGURE_DISTANCE_M = 4.6
_HOME_POLAR_DEG = 74.0
_POLAR_RANGE_DEG = (1.0, 92.0)
_ZOOM_RANGE = (0.15, 4.0)


class OrbitCamera:
    def __init__(self) -> None:
        self.mode: Mode = "follow"
        self.video_view: View | None = None
        self._home = View(-55.0, _HOME_POLAR_DEG)
        self._overview: tuple[Floats, float] = (np.zeros(3), FIGURE_DISTANCE_M)
        self._turned: View | None = None
        self._zoom = 1.0
        self._shift: Floats = np.zeros(3)

    @property
    def view(self) -> View:
        if self.mode == "camera" and self.video_view is not None:
            return self.video_view
        return self._turned or self._home

    def set_overview(self, centre: Floats, distance: float) -> None:
        """What the orbit mode looks at."""
        self._overview = (np.asarray(centre, float), distance)
        self._shift = np.zeros(3)

    def set_home(self, azimuth_deg: float, polar_deg: float = _HOME_POLAR_DEG) -> None:
        """The direction to look from until the user chooses one."""
        self._home = View(azimuth_deg, polar_deg)

    def set_mode(self, mode: Mode) -> None:
        if mode != self.mode:
            self.mode, self._zoom, self._shift = mode, 1.0, np.zeros(3)

    def reset(self) -> None:
        self._turned, self._zoom, self._shift = None, 1.0, np.zeros(3)

    def turn(self, azimuth_deg: float, polar_deg: float) -> None:
        """Turning away from the video's view leaves that mode, and carries on from where it was."""
        view = self.view
        self._turned = View(
            view.azimuth_deg + azimuth_deg, float(np.clip(view.polar_deg + polar_deg, *_POLAR_RANGE_DEG))
        )
        if self.mode == "camera":
            self.mode = "follow"

    def zoom(self, factor: float) -> None:
        self._zoom = float(np.clip(self._zoom * factor, *_ZOOM_RANGE))

    def adjusted(self, lens: Lens) -> Lens:
        """Another lens, with the user's zoom and pan."""
        return replace(
            lens, centre=lens.centre + self._shift, pixels_per_metre=lens.pixels_per_metre * self._zoom
        )

    def pan(self, right_m: float, down_m: float) -> None:
        self._shift = self._shift - np.array([right_m, down_m]) @ self.view.axes()[:2]

    def lens(
        self, size: tuple[float, float], subject: Floats | None, subject_distance: float = FIGURE_DISTANCE_M
    ) -> Lens:
        """`subject` is the point to follow, if there is a figure."""
        centre, distance = self._overview
        if subject is not None and self.mode != "orbit":
            centre, distance = subject, subject_distance
        pixels_per_metre = usual_lens(centre, self.view, distance, size).pixels_per_metre * self._zoom
        # Zooming in narrows the lens rather than moving it, so the camera never enters the figure.
        distance /= min(self._zoom, 1.0)
        if self.mode == "camera":
            distance = max(distance, ALMOST_ORTHOGRAPHIC_M)
        return Lens(centre + self._shift, self.view, distance, pixels_per_metre, size)
