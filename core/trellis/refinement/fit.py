"""The estimate of one sighting, and one Gauss-Newton step on it."""

from collections.abc import Sequence

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.ndimage import gaussian_filter1d

from ...arrays import Bools, Floats
from ...features.encoder_motion import BONE_LENGTHS
from ...geometry.timing import MATCH_FPS
from . import terms
from .equations import Term, minimise
from .points import OF_JOINTS, SHAKE, bones_of, lengths_and_directions, points_of
from .settings import Settings
from .sightings import Sighting

# Depth comes from the lifter alone at first, so it is never quite left out.
_LEAST_LIFTER = 1e-3


class Fit:
    def __init__(
        self,
        sighting: Sighting,
        size: float,
        shake: tuple[float, float],
        path: Floats | None,
        pinned: Bools | None,
    ) -> None:
        """`path` and `pinned` are on the video's frames. `shake` holds the sigmas of `terms.shake`."""
        self.sighting, self.size, self._shake = sighting, size, shake
        self.points = points_of(
            sighting.origins[:, None] + size * (sighting.offsets[:, None] + sighting.poses)
        )
        self.lengths: Floats | None = None
        frames = np.rint(sighting.at).astype(int)
        self._path = None if path is None else _turned_to(path[frames], sighting.poses)
        pins = np.zeros(len(frames)) if pinned is None else pinned[frames].astype(float)
        self._pinned = gaussian_filter1d(pins, 2)

    @property
    def body(self) -> Floats:
        return OF_JOINTS @ self.points

    @property
    def shake(self) -> Floats:
        return np.asarray(SHAKE @ self.points)

    def body_on(self, samples: slice) -> Floats:
        """On another sighting's samples, NaN outside this one's."""
        index = np.arange(samples.start, samples.stop) - self.sighting.samples.start
        inside = (index >= 0) & (index < len(self.points))
        return np.where(inside[:, None, None], self.body.take(index, axis=0, mode="clip"), np.nan)

    def on_frames(self, values: Floats, times: Floats) -> Floats:
        """Values on the samples, as they are on the sighting's frames."""
        clock = (times[self.sighting.frames] - times[0]) * MATCH_FPS - self.sighting.samples.start
        if len(values) == 1:
            return np.repeat(values, len(clock), axis=0)
        return np.asarray(CubicSpline(np.arange(len(values)), values, bc_type="natural")(clock))

    def step(self, settings: Settings, more: Sequence[Term] = ()) -> None:
        sighting, points, size = self.sighting, self.points, self.size
        costs = [
            *more,
            *terms.shake(*self._shake),
            *terms.image(sighting, points, settings.image),
            *terms.lifter(sighting, size, max(settings.lifter, _LEAST_LIFTER)),
            *terms.smoothness(sighting, points, size, settings.smoothness),
            *terms.feet(sighting, points, settings.feet),
            *terms.ground(sighting, points, size, settings.ground),
        ]
        if self.lengths is not None:
            costs += terms.bones(points, self.lengths, settings.bones)
            if self._path is not None:
                costs += terms.path(self._path, self._pinned, self.lengths, settings.trellis)
        self.points = minimise(costs, points)


def _turned_to(path: Floats, poses: Floats) -> Floats:
    """The path's unit bones, turned about the vertical to face as the poses do."""
    directions = lengths_and_directions(bones_of(path))[1]
    flat, wanted = (each[..., 0] + 1j * each[..., 1] for each in (directions, bones_of(poses)))
    agreement = np.nan_to_num(wanted * flat.conj() * BONE_LENGTHS).sum(axis=1)
    flat = flat * np.exp(1j * np.angle(gaussian_filter1d(agreement, 3)))[:, None]
    return np.stack([flat.real, flat.imag, directions[..., 2]], axis=-1)
