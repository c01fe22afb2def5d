"""How a scene is shown in 3D, in the window and in a rendered video alike: from where, and on what floor."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Floats
from ..court.camera import Camera
from ..court.template import Court
from ..geometry.body import PELVIS
from ..geometry.lens import Lens, distance_to_fit
from ..geometry.timing import smoothed
from ..geometry.view import View
from .scene import Scene

_AIM_HEIGHT_M, _HEAD_ROOM_M = 0.9, 2.1
_NEAREST_M = 5.0
_GLIDE_S = 0.6
_ASIDE_DEG, _POLAR_DEG = 28.0, 68.0
_MARGIN_M = 1.0


@dataclass(frozen=True, eq=False)
class Staging:
    view: View
    """From a little beside the video's camera, so that depth shows and left is still left."""
    focus: Floats
    """(T, 3): the middle of the people, gliding."""
    reaches: Floats
    """(N, 3): where people's feet and heads come, from the focus."""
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
        places, offsets = (each[np.isfinite(each[..., 0])] for each in (ground, ground - focus[:, :2]))
        if not len(seen):
            places = offsets = np.zeros((1, 2))
        cameras = [camera for camera in scene.cameras if camera]
        azimuth = view_of(cameras[len(cameras) // 2]).azimuth_deg if cameras else -90.0
        area = np.array([places.min(axis=0) - _MARGIN_M, places.max(axis=0) + _MARGIN_M])
        reaches = _standing(offsets[:: len(offsets) // 2000 + 1])
        return cls(View(azimuth + _ASIDE_DEG, _POLAR_DEG), focus, reaches, area)

    def distance(self, size: tuple[float, float], view: View | None = None) -> float:
        """From which the people fit round the focus, all but a straggler."""
        return max(
            float(np.quantile(distance_to_fit(self.reaches, view or self.view, size), 0.98)), _NEAREST_M
        )

    def overview(self, court: Court | None, size: tuple[float, float]) -> tuple[Floats, float]:
        """The centre and the distance that show the whole floor."""
        area = court.bounds if court else self.area
        middle = area.mean(axis=0)
        distance = distance_to_fit(_standing(corners_of(area) - middle), self.view, size).max()
        return np.append(middle, _AIM_HEIGHT_M), max(float(distance), _NEAREST_M)


def view_of(camera: Camera) -> View:
    x, y, z = -camera.R[2]
    return View(float(np.degrees(np.arctan2(y, x))), float(np.degrees(np.arccos(np.clip(z, -1, 1)))))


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
    heights = -_AIM_HEIGHT_M, _HEAD_ROOM_M - _AIM_HEIGHT_M
    return np.vstack([np.pad(places, ((0, 0), (0, 1)), constant_values=height) for height in heights])
