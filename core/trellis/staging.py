"""How a scene is shown in 3D, in the window and in a rendered video alike: from where, and on what floor."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..arrays import Floats
from ..court.camera import Camera
from ..court.template import Court
from ..geometry.body import PELVIS
from ..geometry.lens import Lens, distance_to_fit
from ..geometry.timing import interpolate, smoothed
from ..geometry.view import View
from .scene import Scene

_AIM_HEIGHT_M, _HEAD_ROOM_M = 0.9, 2.1
_NEAREST_M = 5.0
_GLIDE_S = 0.6
_MOMENT_S, _ZOOM_MOMENTS = 0.25, 4
_ASIDE_DEG, _POLAR_DEG = 22.0, 66.0
_MARGIN_M = 1.0


@dataclass(frozen=True, eq=False)
class Staging:
    view: View
    """From a little beside the video's camera, so that depth shows and left is still left."""
    focus: Floats
    """(T, 3): the middle of the people, gliding."""
    spread: Floats
    """(P, moments, 2): where the people are from the focus, a few times a second."""
    area: Floats
    """The least and the greatest corner of the floor that people walk on."""

    @classmethod
    def of(cls, scene: Scene) -> Self:
        ground = scene.positions[:, :, PELVIS, :2]
        seen = np.flatnonzero(np.isfinite(ground[..., 0]).any(axis=0))
        focus = np.full((scene.frame_count, 3), (0, 0, _AIM_HEIGHT_M))
        if len(seen):
            middles = (np.nanmin(ground[:, seen], axis=0) + np.nanmax(ground[:, seen], axis=0)) / 2
            whole = np.column_stack([np.interp(scene.times, scene.times[seen], axis) for axis in middles.T])
            focus[:, :2] = smoothed(smoothed(whole, _GLIDE_S * scene.fps), _GLIDE_S * scene.fps)
        places = ground[np.isfinite(ground[..., 0])] if len(seen) else np.zeros((1, 2))
        cameras = [camera for camera in scene.cameras if camera]
        azimuth = view_of(cameras[len(cameras) // 2]).azimuth_deg if cameras else -90.0
        area = np.array([places.min(axis=0) - _MARGIN_M, places.max(axis=0) + _MARGIN_M])
        moments = np.linspace(0, scene.frame_count - 1, round(np.ptp(scene.times) / _MOMENT_S) + 1).astype(
            int
        )
        spread = np.nan_to_num(ground[:, moments] - focus[moments, :2])
        return cls(View(azimuth + _ASIDE_DEG, _POLAR_DEG), focus, spread, area)

    def distances(self, size: tuple[float, float]) -> Floats:
        """(T,): from how far everybody fits round the focus. It changes slowly."""
        needed = distance_to_fit(_standing(self.spread), self.view, size).max(axis=(0, 1), initial=_NEAREST_M)
        ahead = sliding_window_view(np.pad(needed, _ZOOM_MOMENTS, "edge"), 2 * _ZOOM_MOMENTS + 1).max(axis=1)
        gliding = smoothed(ahead[:, None], _ZOOM_MOMENTS)[:, 0]
        return interpolate(gliding, np.linspace(0, len(gliding) - 1, len(self.focus)))

    def overview(self, court: Court | None, size: tuple[float, float]) -> tuple[Floats, float]:
        """The centre and the distance that show the whole floor."""
        area = court.bounds if court else self.area
        middle = area.mean(axis=0)
        distance = distance_to_fit(_standing(corners_of(area) - middle), self.view, size).max()
        return np.append(middle, _AIM_HEIGHT_M), max(float(distance), _NEAREST_M)


def view_of(camera: Camera) -> View:
    return View.towards(-camera.R[2])


def lens_of(camera: Camera, picture: tuple[int, int], size: tuple[float, float], subject: Floats) -> Lens:
    """The video's own view, but for roll and distortion, fitted into `size`."""
    distance = max(float((subject - camera.position) @ camera.R[2]), 1.0)
    focal = camera.focal * min(size[0] / picture[0], size[1] / picture[1])
    return Lens(camera.position + distance * camera.R[2], view_of(camera), distance, focal / distance, size)


def corners_of(area: Floats) -> Floats:
    """(4, 2), in order round it."""
    return np.asarray(area[[[0, 0], [1, 0], [1, 1], [0, 1]], [0, 1]])


def floor_outline(area: Floats, lens: Lens) -> Floats:
    """(N, 2): a rectangle of the floor in pixels, cut off at the camera."""
    corners = np.pad(corners_of(area), ((0, 0), (0, 1)))
    seen = lens.project_segments(segments_of([np.vstack([corners, corners[:1]])])).reshape(-1, 2)
    return np.asarray(seen[np.isfinite(seen[:, 0])])


def court_segments(court: Court) -> Floats:
    """(N, 2, 3): its lines and fixtures."""
    return segments_of(
        [*(np.pad(line.points, ((0, 0), (0, 1))) for line in court.lines.values()), *court.fixtures]
    )


def segments_of(outlines: list[Floats]) -> Floats:
    return np.vstack([np.empty((0, 2, 3)), *(np.stack([line[:-1], line[1:]], axis=1) for line in outlines)])


def _standing(places: Floats) -> Floats:
    """Feet and heads (2, ..., 3) over (..., 2) places, from the height that is aimed at."""
    heights = -_AIM_HEIGHT_M, _HEAD_ROOM_M - _AIM_HEIGHT_M
    return np.stack([np.insert(places, 2, height, axis=-1) for height in heights])
