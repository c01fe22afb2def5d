"""Radial lens distortion, in OpenCV's model."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats


@dataclass(frozen=True)
class Distortion:
    """An ideal pixel at r × `radius` from `centre` is seen 1 + k1 r² + k2 r⁴ times as far out.

    With the focal length as `radius`, k1 and k2 are OpenCV's. It needs no focal length otherwise,
    so a wide-angle view from straight above can be corrected too.
    """

    centre: tuple[float, float]
    radius: float
    k1: float
    k2: float = 0.0

    def coefficients(self, focal: float) -> tuple[float, float]:
        """OpenCV's k1 and k2 for a camera of this focal length."""
        ratio = (focal / self.radius) ** 2
        return self.k1 * ratio, self.k2 * ratio**2

    def apply(self, ideal: Floats) -> Floats:
        """Ideal pixels (..., 2) to those of the picture; NaN beyond where the polynomial folds back."""
        spokes = ideal - np.array(self.centre)
        squared = (spokes**2).sum(axis=-1, keepdims=True) / self.radius**2
        return np.where(squared <= self._fold_squared, self.centre + spokes * self._gain(squared), np.nan)

    def remove(self, pixels: Floats) -> Floats:
        """Pixels of the picture (..., 2) to ideal ones; NaN where none maps there."""
        spokes = pixels - np.array(self.centre)
        seen = np.linalg.norm(spokes, axis=-1, keepdims=True) / self.radius
        table = np.linspace(0, np.sqrt(min(self._fold_squared, 36.0)), 256)
        ideal = np.interp(seen, table * self._gain(table**2), table, right=np.nan)
        for _ in range(3):
            slope = 1 + 3 * self.k1 * ideal**2 + 5 * self.k2 * ideal**4
            ideal = ideal - (ideal * self._gain(ideal**2) - seen) / np.maximum(slope, 1e-3)
        return np.asarray(self.centre + spokes / self._gain(ideal**2))

    def _gain(self, squared: Floats) -> Floats:
        return 1 + squared * (self.k1 + squared * self.k2)

    @cached_property
    def _fold_squared(self) -> float:
        discriminant = 9 * self.k1**2 - 20 * self.k2
        divisor = np.sqrt(discriminant) - 3 * self.k1 if discriminant >= 0 else 0.0
        return float(2 / divisor) if divisor > 0 else np.inf
