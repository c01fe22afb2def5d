"""Tells a person from the backdrop, such as a seated spectator in like colours whom they walk past.

Where somebody is now, it must have looked different while they were elsewhere.
"""

import cv2
import numpy as np

from ..arrays import Floats, Picture
from ..court.camera import transform

_KEPT_PLACES = 20
_ELSEWHERE_SIZES = 0.4
_PATCH, _SLACK, _PIXELS_A_SIZE = np.array([12, 22]), 3, 44


class Trail:
    """Where a person was on a few earlier frames, and how the camera has moved since each."""

    def __init__(self) -> None:
        self._frames: list[int] = []
        self._centres: Floats = np.empty((0, 2))
        self._motions: Floats = np.empty((0, 3, 3))

    def add(self, frame: int, centre: Floats) -> None:
        self._frames = [*self._frames, frame][-_KEPT_PLACES:]
        self._centres = np.vstack([self._centres, centre])[-_KEPT_PLACES:]
        self._motions = np.vstack([self._motions, np.eye(3)[None]])[-_KEPT_PLACES:]

    def advance(self, camera_motion: Floats) -> None:
        self._centres = transform(camera_motion, self._centres)
        self._motions = camera_motion @ self._motions

    def last_away_from(self, centre: Floats, size: float) -> tuple[int, Floats] | None:
        """That frame, and where its pixels are now."""
        away = np.flatnonzero(np.abs(self._centres[:, 0] - centre[0]) > _ELSEWHERE_SIZES * size)
        return (self._frames[away[-1]], self._motions[away[-1]]) if away.size else None


def unchanged(now: Picture, earlier: Picture, motion: Floats, centre: Floats, size: float) -> float:
    """From -1 to 1: how the trunk at `centre` correlates with the same place in the earlier picture."""

    def patch(picture: Picture, to_picture: Floats, shape: Floats) -> Floats:
        step = size / (2 * _PIXELS_A_SIZE)
        placed = np.vstack([np.column_stack([np.eye(2) * step, centre - step * shape]), [0, 0, 1]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        fine = cv2.warpPerspective(picture, to_picture @ placed, (2 * shape).tolist(), flags=flags)
        small = cv2.resize(fine, shape.tolist(), interpolation=cv2.INTER_AREA)
        return np.asarray(small, np.float32)

    here, there = patch(now, np.eye(3), _PATCH), patch(earlier, np.linalg.inv(motion), _PATCH + 2 * _SLACK)
    return (
        float(cv2.matchTemplate(there, here, cv2.TM_CCOEFF_NORMED).max())
        if here.std(axis=(0, 1)).any()
        else 0.0
    )
