"""The homography that comes closest to a view through a distorting lens."""

import cv2
import numpy as np

from ..arrays import Floats
from .camera import FrameCalibration, facing
from .template import Court

_STEPS = (np.arange(20) + 0.5) / 20
_GRID = np.stack(np.meshgrid(_STEPS, _STEPS), axis=2).reshape(-1, 2)


def court_in_view(
    calibration: FrameCalibration, court: Court, size: tuple[int, int]
) -> tuple[Floats, Floats]:
    """Positions (N, 2) all over the part of the court that is in the picture, and their pixels."""
    pixels = _GRID * size
    positions = calibration.to_court(pixels)
    margin = 0.02 * max(court.size)
    on_court = ((positions > court.bounds[0] - margin) & (positions < court.bounds[1] + margin)).all(axis=1)
    return positions[on_court], pixels[on_court]


def plain_homography(calibration: FrameCalibration, positions: Floats, pixels: Floats) -> Floats:
    """Court metres straight to the picture's pixels, fitted to `court_in_view` if there is a lens."""
    too_little = len(pixels) < 12 or min(len(np.unique(axis)) for axis in pixels.T) < 3
    if calibration.distortion is None or too_little:
        return facing(calibration.homography)
    return facing(np.asarray(cv2.findHomography(positions, pixels)[0]))
