"""What the pictures say about the floor, given a rough calibration: its paint, and which matches lie on it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats, Picture
from ..camera import FrameCalibration, transform
from ..distortion import Distortion
from ..paint import find_paint
from ..template import Court
from .factors import Marks, pixel_unit, thinned
from .flow import dominant_motion

_MOST_MARKS = 160
_PAINT_NOISE_PX = 2.0

Step = Callable[[], None]
"""Called after each small piece of work, for progress and cancelling."""


@dataclass(frozen=True)
class Sighting:
    """The paint found in one picture."""

    marks: Marks
    share: float
    """Of the places where paint should be, the share at which it was found."""
    searched: int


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
            return Sighting(Marks(*np.empty((3, 0, 2)), np.empty(0)), 0.0, 0)
        picture = self.picture(frame)
        scale = picture.shape[1] / self.size[0]
        reduced = rescaled(near, scale)
        unit = self.unit * scale
        with np.errstate(all="ignore"):
            paint = find_paint(picture, reduced, self.court, reach * unit, 14 * unit)
        offsets = paint.misses(reduced.to_pixels(paint.positions))
        # Paint runs on from station to station; a shoe or a spectator that looks like it does not.
        neighbours = np.zeros(len(offsets))
        for step in (1, 2):
            agree = (paint.lines[step:] == paint.lines[:-step]) & (
                np.abs(offsets[step:] - offsets[:-step]) < (0.5 + 0.25 * step) * unit
            )
            neighbours[step:] += agree
            neighbours[:-step] += agree
        runs = neighbours >= 2
        table = np.column_stack([paint.positions, (paint.pixels + 0.5) / scale - 0.5, paint.normals])
        table = thinned(np.column_stack([table, paint.strengths])[runs], _MOST_MARKS)
        weights = table[:, 6] / (_PAINT_NOISE_PX * self.unit) ** 2
        marks = Marks(table[:, :2], table[:, 2:4], table[:, 4:6], weights)
        return Sighting(marks, runs.sum() / max(paint.searched, 1), paint.searched)

    def on_floor(self, near: FrameCalibration, pixels: Floats) -> Bools:
        """Which pixels look at the court or the strip around it."""
        least, most = self.court.bounds
        margin = 0.06 * max(self.court.size)
        ground = near.to_court(pixels)
        return np.asarray(((ground > least - margin) & (ground < most + margin)).all(axis=-1))

    def floor_matches(self, near: FrameCalibration, matches: Floats) -> Floats:
        """Those of `matches` (N, 2, 2) that move as one plane where `near` puts the court in their first frame."""
        matches = matches[self.on_floor(near, matches[:, 0])]
        ideal = near.distortion.remove(matches) if near.distortion else matches
        motion = dominant_motion(ideal[:, 0], ideal[:, 1], 1.5 * self.unit)
        if motion is None:
            return matches[:0]
        agree = np.linalg.norm(transform(motion, ideal[:, 0]) - ideal[:, 1], axis=1) < 1.5 * self.unit
        return matches[agree] if agree.sum() >= 10 else matches[:0]


def rescaled(calibration: FrameCalibration, scale: float) -> FrameCalibration:
    """The floor's mapping into the same picture at `scale` times the size."""
    shift = (scale - 1) / 2
    resize = np.array([[scale, 0, shift], [0, scale, shift], [0, 0, 1]])
    lens = calibration.distortion
    if lens is not None:
        x, y = lens.centre
        lens = Distortion((x * scale + shift, y * scale + shift), lens.radius * scale, lens.k1, lens.k2)
    return FrameCalibration(resize @ calibration.homography, None, lens)
