"""The homography that comes closest to a view through a distorting lens."""

import cv2
import numpy as np

from ..arrays import Floats
from .adjustment import warp_slopes, warped
from .camera import FrameCalibration, facing, transform
from .template import Court

_STEPS = (np.arange(16) + 0.5) / 16
_GRID = np.stack(np.meshgrid(_STEPS, _STEPS), axis=2).reshape(-1, 2)
_FLOOR_WEIGHT = 0.3


def court_in_view(
    calibration: FrameCalibration, court: Court, size: tuple[int, int]
) -> tuple[Floats, Floats]:
    """Positions (N, 2) all over the part of the court that is in the picture, and their pixels."""
    pixels = _GRID * size
    positions = calibration.to_court(pixels)
    margin = 0.02 * max(court.size)
    on_court = ((positions > court.bounds[0] - margin) & (positions < court.bounds[1] + margin)).all(axis=1)
    return positions[on_court], pixels[on_court]


def plain_homography(calibration: FrameCalibration, court: Court, size: tuple[int, int]) -> Floats:
    """Court metres straight to the picture's pixels, with the least mean distance from the exact ones.

    A miss shows at the lines and landmarks, so those count for more than the bare floor. Least squares
    would give up accuracy everywhere for the picture's corners, where the lens is strongest.
    """
    if calibration.distortion is None:
        return facing(calibration.homography)
    floor, pixels = court_in_view(calibration, court, size)
    if len(pixels) < 12 or min(len(np.unique(axis)) for axis in pixels.T) < 3:
        return facing(calibration.homography)
    start = np.asarray(cv2.findHomography(floor, pixels)[0], float)
    tables = [np.column_stack([floor, pixels, np.full(len(floor), _FLOOR_WEIGHT / len(floor))])]
    for marks in (court.fine_points[0][::16], np.array(list(court.landmarks.values())).reshape(-1, 2)):
        seen = calibration.to_pixels(marks)
        # Marks fade in from the edge, so that the result does not jump when one comes into view.
        weights = np.clip(np.minimum(seen / size, 1 - seen / size).min(axis=1) / 0.03, 0, 1)
        weights = np.nan_to_num(weights) / max(np.nansum(weights), 8)
        tables.append(np.column_stack([marks, seen, weights])[weights > 0])
    table = np.vstack(tables)
    predicted = transform(start, table[:, :2])
    slopes, wanted = warp_slopes(predicted, pixels).reshape(-1, 8), (table[:, 2:4] - predicted).ravel()
    warp = np.zeros(8)
    for _ in range(5):
        misses = (slopes @ warp - wanted).reshape(-1, 2)
        weighted = slopes.T * np.repeat(table[:, 4] / np.sqrt((misses**2).sum(axis=1) + 1), 2)
        warp = np.linalg.solve(weighted @ slopes, weighted @ wanted)
    return facing(warped(start, warp, pixels))
