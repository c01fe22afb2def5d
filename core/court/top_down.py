"""The picture as it would look from straight above."""

import cv2
import numpy as np

from ..arrays import Floats, Picture
from .camera import FrameCalibration
from .template import Court

_MARGIN = 0.05


def top_down_area(court: Court) -> Floats:
    """[[least x, least y], [greatest x, greatest y]]: the court and a margin round it."""
    margin = _MARGIN * max(court.size)
    return np.array([court.bounds[0] - margin, court.bounds[1] + margin])


def rectify(picture: Picture, calibration: FrameCalibration, court: Court, width: int) -> Picture:
    """`top_down_area`, with +X to the right and +Y up, `width` pixels along its longer side.

    What the picture does not show is black.
    """
    least, greatest = top_down_area(court)
    columns, rows = np.maximum(np.rint((greatest - least) * width / (greatest - least).max()), 1).astype(int)
    x = least[0] + (np.arange(columns) + 0.5) * (greatest[0] - least[0]) / columns
    y = greatest[1] - (np.arange(rows) + 0.5) * (greatest[1] - least[1]) / rows
    pixels = calibration.to_pixels(np.stack(np.meshgrid(x, y), axis=-1))
    grid = np.clip(np.nan_to_num(pixels, nan=-10), -10, 32000).astype(np.float32)
    return np.asarray(cv2.remap(picture, grid, None, cv2.INTER_LINEAR), np.uint8)
