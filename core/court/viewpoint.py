"""The direction from which a spot on the court is seen (Gupta 2016, section 5.3.2)."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from .camera import FrameCalibration, homogeneous, transform

_SQUARE_M = 0.25 * np.array([(-1.0, -1), (1, -1), (1, 1), (-1, 1)])


class Viewpoint(NamedTuple):
    elevation_deg: Floats
    """Above the floor."""
    azimuth_deg: Floats
    """From the spot towards the camera, counter-clockwise from +X, in [0, 360)."""


def viewpoint_at(calibration: FrameCalibration, positions: Floats) -> Viewpoint:
    """The orthographic view at each of the positions (..., 2); NaN behind the camera.

    A small square round the spot gives a local affine map. It shortens the direction towards the camera
    by the sine of the elevation. A flat picture also stretches what is off its centre, so where the focal
    length is known the map is taken onto the directions of the rays instead.
    """
    seen = np.isfinite(FrameCalibration(calibration.homography).to_pixels(positions)[..., 0])
    positions = np.where(seen[..., None], positions, 0)
    corners = transform(calibration.homography, positions[..., None, :] + _SQUARE_M)
    camera = calibration.camera
    if camera is not None:
        corners = homogeneous(corners) @ np.linalg.inv(camera.K).T
        corners /= np.linalg.norm(corners, axis=-1, keepdims=True)
    affine = np.nan_to_num(np.swapaxes(corners, -1, -2) @ _SQUARE_M)
    _, stretches, directions = np.linalg.svd(affine)
    towards = directions[..., 1, :]
    # With no camera, an upright picture is assumed: a step towards the camera goes down it.
    nearer = affine[..., 1, :] if camera is None else camera.position[:2] - positions
    towards = towards * np.where((towards * nearer).sum(axis=-1, keepdims=True) < 0, -1, 1)
    elevation = np.degrees(np.arcsin(stretches[..., 1] / np.maximum(stretches[..., 0], 1e-300)))
    azimuth = np.degrees(np.arctan2(towards[..., 1], towards[..., 0])) % 360
    return Viewpoint(np.where(seen, elevation, np.nan), np.where(seen, azimuth, np.nan))
