"""The court and the video that a rig is solved against."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats, Picture
from ..camera import FrameCalibration, transform
from ..template import Court
from .factors import pixel_unit
from .flow import dominant_motion
from .sighting import NOTHING, Sighting, sight_paint

Step = Callable[[], None]
"""Called after each small piece of work, for progress and cancelling."""


@dataclass(frozen=True)
class Scene:
    court: Court
    size: tuple[int, int]
    times: Floats
    picture: Callable[[int], Picture] | None
    """Gives a keyframe or clicked frame, possibly reduced. None if the paint is not to be used."""
    step: Step

    @property
    def unit(self) -> float:
        return pixel_unit(self.size)

    def paint(self, frame: int, near: FrameCalibration, reach: float) -> Sighting:
        if self.picture is None:
            return NOTHING
        return sight_paint(self.picture(frame), near, self.court, self.size, reach)

    def on_floor(self, near: FrameCalibration, pixels: Floats) -> Bools:
        """Which pixels look at the court or the strip around it."""
        least, most = self.court.bounds
        margin = 0.06 * max(self.court.size)
        ground = near.to_court(pixels)
        return np.asarray(((ground > least - margin) & (ground < most + margin)).all(axis=-1))

    def floor_matches(self, near: FrameCalibration, matches: Floats) -> Floats:
        """The `matches` (N, 2, 2) that start where `near` puts the court, and move as one plane."""
        matches = matches[self.on_floor(near, matches[:, 0])]
        ideal = near.distortion.remove(matches) if near.distortion else matches
        motion = dominant_motion(ideal[:, 0], ideal[:, 1], 1.5 * self.unit)
        if motion is None:
            return matches[:0]
        agree = np.linalg.norm(transform(motion, ideal[:, 0]) - ideal[:, 1], axis=1) < 1.5 * self.unit
        return matches[agree] if agree.sum() >= 10 else matches[:0]
