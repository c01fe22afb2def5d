"""The result of propagation. Light to import, so that the window can hold one."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Floats
from ..camera import FrameCalibration


@dataclass(frozen=True)
class Shot:
    """Frames from one cut to the next."""

    start: int
    stop: int
    model: str | None
    """'fixed' (pan, tilt and zoom), 'moving', or None where the shot could not be calibrated."""


@dataclass(frozen=True, eq=False)
class Calibration:
    """The court in every frame of a video: `frames[n]` is None where it is unknown."""

    frames: list[FrameCalibration | None]
    shots: list[Shot]
    size: tuple[int, int]
    fps: float
    times: Floats
    warnings: tuple[str, ...] = ()
    """What the user should know, such as clicks that could not be used."""

    @cached_property
    def quality(self) -> Floats:
        """The estimated error of each frame in pixels, NaN where the frame is unknown."""
        return np.array([np.nan if frame is None else frame.error_px for frame in self.frames], float)

    @cached_property
    def known_count(self) -> int:
        return sum(frame is not None for frame in self.frames)

    def worst_frame(self) -> int | None:
        """The calibrated frame that would gain most from a click."""
        return None if np.isnan(self.quality).all() else int(np.nanargmax(self.quality))
