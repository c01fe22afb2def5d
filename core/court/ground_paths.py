"""Where a player stands, from their box (Gupta 2016, section 5.3.2)."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from .camera import FrameCalibration


def standing_pixels(boxes: Floats) -> Floats:
    """Boxes (..., 4) as x, y, width, height. The lowest edge is the nearer foot, so the spot is above it."""
    return boxes[..., :2] + boxes[..., 2:] * (0.5, 0.95)


def ground_path(frames: Sequence[FrameCalibration | None], boxes: Floats) -> Floats:
    """Court metres (..., T, 2) from boxes (..., T, 4); NaN where the box or the calibration is missing."""
    pixels = standing_pixels(boxes)
    path = np.full(pixels.shape, np.nan)
    for number, calibration in enumerate(frames[: boxes.shape[-2]]):
        if calibration is not None:
            path[..., number, :] = calibration.to_court(pixels[..., number, :])
    return path
