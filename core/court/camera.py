"""A pinhole camera over the court, and what is known about one frame."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from .distortion import Distortion


def picture_centre(size: tuple[int, int]) -> tuple[float, float]:
    return (size[0] - 1) / 2, (size[1] - 1) / 2


def intrinsics(focal: float, size: tuple[int, int]) -> Floats:
    """K for square pixels and a principal point in the middle of the picture."""
    x, y = picture_centre(size)
    return np.array([[focal, 0, x], [0, focal, y], [0, 0, 1]])


def homogeneous(points: Floats) -> Floats:
    return np.concatenate([points, np.ones_like(points[..., :1])], axis=-1)


def transform(homography: Floats, points: Floats) -> Floats:
    """Send points (..., 2) through any homography, whichever side of the horizon they lie on."""
    mapped = points @ homography[:, :2].T + homography[:, 2]
    with np.errstate(divide="ignore", invalid="ignore"):
        return mapped[..., :2] / mapped[..., 2:]


def _in_front(mapped: Floats) -> Floats:
    return mapped[..., :2] / np.where(mapped[..., 2:] > 1e-12, mapped[..., 2:], np.nan)


@dataclass(frozen=True, eq=False)
class Camera:
    """OpenCV's conventions: a court point X is at R X + t, with x right, y down and z forward."""

    K: Floats
    R: Floats
    t: Floats
    k1: float = 0.0
    k2: float = 0.0

    @staticmethod
    def looking_at(position: Floats, target: Floats, focal: float, size: tuple[int, int]) -> "Camera":
        """A level camera at `position`, aimed at `target`, which is not straight below it."""
        forward = np.subtract(target, position, dtype=float)
        right = np.cross(forward, (0, 0, 1))
        axes = np.array([right, np.cross(forward, right), forward])
        rotation = axes / np.linalg.norm(axes, axis=1, keepdims=True)
        return Camera(intrinsics(focal, size), rotation, -rotation @ position)

    @property
    def focal(self) -> float:
        return float(self.K[0, 0])

    @property
    def position(self) -> Floats:
        return -self.R.T @ self.t

    @property
    def homography(self) -> Floats:
        """Court metres to ideal (undistorted) pixels."""
        return self.K @ np.column_stack([self.R[:, :2], self.t])

    @property
    def distortion(self) -> Distortion | None:
        centre = (float(self.K[0, 2]), float(self.K[1, 2]))
        return Distortion(centre, self.focal, self.k1, self.k2) if self.k1 or self.k2 else None

    def project(self, points: Floats) -> Floats:
        """Points (..., 3) to pixels; NaN behind the camera."""
        ideal = _in_front((points @ self.R.T + self.t) @ self.K.T)
        return self.distortion.apply(ideal) if self.distortion else ideal

    def rays(self, pixels: Floats) -> Floats:
        """The directions (..., 3) on the court in which pixels look, at unit depth."""
        ideal = self.distortion.remove(pixels) if self.distortion else pixels
        return homogeneous(ideal) @ np.linalg.inv(self.K).T @ self.R

    def to_ground(self, pixels: Floats, height: float = 0.0) -> Floats:
        """The court position (..., 2) under a point seen `height` metres up; NaN if it cannot be there."""
        rays = self.rays(pixels)
        with np.errstate(divide="ignore", invalid="ignore"):
            depths = (height - self.position[2]) / rays[..., 2:]
            return self.position[:2] + rays[..., :2] * np.where(depths > 0, depths, np.nan)


@dataclass(frozen=True, eq=False)
class FrameCalibration:
    homography: Floats
    """Court metres to ideal pixels, at any scale and sign; `distortion` then gives the picture's."""
    camera: Camera | None = None
    """None where the view does not reveal the focal length."""
    distortion: Distortion | None = None
    error_px: float = 0.0

    @staticmethod
    def of_camera(camera: Camera, error_px: float = 0.0) -> "FrameCalibration":
        return FrameCalibration(camera.homography, camera, camera.distortion, error_px)

    def to_pixels(self, positions: Floats) -> Floats:
        """Court positions (..., 2) to pixels; NaN behind the camera."""
        ideal = _in_front(homogeneous(positions) @ facing(self.homography).T)
        return self.distortion.apply(ideal) if self.distortion else ideal

    def to_court(self, pixels: Floats) -> Floats:
        """Pixels (..., 2) to court positions; NaN above the horizon."""
        ideal = self.distortion.remove(pixels) if self.distortion else pixels
        return _in_front(homogeneous(ideal) @ np.linalg.inv(facing(self.homography)).T)


def facing(homography: Floats) -> Floats:
    """Scale a homography so that what is in front of the camera has a positive third coordinate.

    det K[r1 r2 t] is -f² times the camera's height, so the sign follows from being above the floor.
    """
    return np.asarray(homography / -np.cbrt(np.linalg.det(homography)))
