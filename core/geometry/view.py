"""Orthographic views of a body, and laying a projected body over 2D keypoints."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from .body import LEFT_HIP, LEFT_SHOULDER, RIGHT_HIP, RIGHT_SHOULDER


@dataclass(frozen=True)
class View:
    """The direction from the subject to the camera, in the take's world.

    Azimuth turns counter-clockwise about +Z from +X. Polar is measured from the vertical, so 90° is level.
    A body is seen from the front when the azimuth equals its `heading`.
    """

    azimuth_deg: float
    polar_deg: float = 90.0

    @staticmethod
    def towards(direction: Floats) -> "View":
        """From a (3,) vector of any length that points from the subject to the camera."""
        x, y, z = map(float, direction)
        return View(math.degrees(math.atan2(y, x)), math.degrees(math.atan2(math.hypot(x, y), z)))

    def axes(self) -> Floats:
        """(3, 3): rows are the picture's right, its down, and the direction away from the camera."""
        azimuth, polar = math.radians(self.azimuth_deg), math.radians(self.polar_deg)
        cos_a, sin_a, cos_p, sin_p = math.cos(azimuth), math.sin(azimuth), math.cos(polar), math.sin(polar)
        return np.array(
            [
                [-sin_a, cos_a, 0.0],
                [cos_a * cos_p, sin_a * cos_p, -sin_p],
                [-cos_a * sin_p, -sin_a * sin_p, -cos_p],
            ]
        )

    def mirrored(self) -> "View":
        """This view's mirror image in the plane x = 0, which `body.mirrored` also uses."""
        return View((180.0 - self.azimuth_deg) % 360.0, self.polar_deg)


def project(positions: Floats, view: View) -> Floats:
    """(..., 3) world positions to (..., 2), in the same unit, with y down as in pixels."""
    return positions @ view.axes()[:2].T.astype(positions.dtype)


def heading(body: Floats) -> Floats:
    """The azimuth in degrees, from -180 to 180, that each (..., 15, 3) body faces."""
    leftward = (
        body[..., LEFT_HIP, :]
        - body[..., RIGHT_HIP, :]
        + body[..., LEFT_SHOULDER, :]
        - body[..., RIGHT_SHOULDER, :]
    )
    return np.asarray(np.degrees(np.arctan2(-leftward[..., 0], leftward[..., 1])))


def fit_to_keypoints(projected: Floats, keypoints: Floats) -> Floats:
    """Scale and shift (..., J, 2) figures onto (..., J, 2 or 3) keypoints, each frame by itself.

    A third column weighs the keypoints, and NaN ones are left out. With fewer than two, the frame is NaN.
    """
    target = keypoints[..., :2]
    weights = keypoints[..., 2:3] if keypoints.shape[-1] > 2 else np.ones_like(target[..., :1])
    seen = np.isfinite(keypoints).all(axis=-1, keepdims=True) & (weights > 0)
    weights, target = np.where(seen, weights, 0.0), np.where(seen, target, 0.0)
    with np.errstate(invalid="ignore", divide="ignore"):
        weights = weights / weights.sum(axis=-2, keepdims=True)
        figure = projected - (weights * projected).sum(axis=-2, keepdims=True)
        centre = (weights * target).sum(axis=-2, keepdims=True)
        # Equal spreads, because least squares shrinks a figure whose pose differs from the keypoints'.
        figure_spread = (weights * figure**2).sum(axis=(-2, -1), keepdims=True)
        target_spread = (weights * (target - centre) ** 2).sum(axis=(-2, -1), keepdims=True)
        fitted = centre + figure * np.sqrt(target_spread / figure_spread)
    return np.where(seen.sum(axis=-2, keepdims=True) >= 2, fitted, np.nan)
