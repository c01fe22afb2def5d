"""The turned square of a picture that a network is shown."""

import math
from dataclasses import dataclass, replace
from typing import Self

import cv2
import numpy as np

from ..arrays import Floats, Picture

MARGIN = 1.25
"""BlazePose was trained on squares this much wider than the circle round the body."""

_DIM_LEVEL = 0.35
_STRONGEST_GAMMA = 0.4


@dataclass(frozen=True)
class Region:
    x: float
    y: float
    side: float
    angle: float = 0.0
    """Clockwise from upright, in radians."""

    @classmethod
    def of_body(cls, hips: Floats, crown: Floats) -> Self:
        """From BlazePose's two guide points: the middle of the hips, and the body's circle above the head."""
        across, down = crown[:2] - hips[:2]
        side = 2 * MARGIN * math.hypot(across, down)
        return cls(float(hips[0]), float(hips[1]), max(side, 8.0), math.atan2(across, -down))

    def scaled(self, factor: float) -> Self:
        return replace(self, side=self.side * factor)

    def rounded(self) -> Self:
        """On a grid too fine for the network to mind, so that nearly equal regions share one answer."""
        side = 1.03 ** round(math.log(self.side, 1.03))
        x, y = (round(each / side * 64) * side / 64 for each in (self.x, self.y))
        return type(self)(x, y, side, round(self.angle * 16) / 16)

    def to_picture(self, points: Floats) -> Floats:
        """Pixels for (..., 2) points that run from 0 to 1 across the square."""
        return np.asarray((points - 0.5) @ self._axes().T + (self.x, self.y))

    def from_picture(self, pixels: Floats) -> Floats:
        return np.asarray((pixels - (self.x, self.y)) @ self._axes() / self.side**2 + 0.5)

    def crop(self, picture: Picture, pixels: int, border: int = cv2.BORDER_REPLICATE) -> Floats:
        """(pixels, pixels, 3) from 0 to 1, brightened if its middle is dim."""
        # Sampling twice as finely and averaging keeps a large person from aliasing.
        fine = 2 * pixels if self.side > 2 * pixels else pixels
        matrix = np.column_stack([self._axes() / fine, self.to_picture(np.full(2, 0.5 / fine))])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        square = cv2.warpAffine(picture, matrix, (fine, fine), flags=flags, borderMode=border)
        if fine != pixels:
            square = cv2.resize(square, (pixels, pixels), interpolation=cv2.INTER_AREA)
        middle = square[pixels // 4 : -pixels // 4 : 4, pixels // 4 : -pixels // 4 : 4]
        level = min(max(float(middle.mean()) / 255, 0.01), _DIM_LEVEL)
        gamma = max(math.log(_DIM_LEVEL) / math.log(level), _STRONGEST_GAMMA)
        return np.asarray(cv2.LUT(square, np.linspace(0, 1, 256, dtype=np.float32) ** np.float32(gamma)))

    def _axes(self) -> Floats:
        cos, sin = self.side * math.cos(self.angle), self.side * math.sin(self.angle)
        return np.array([[cos, -sin], [sin, cos]])
