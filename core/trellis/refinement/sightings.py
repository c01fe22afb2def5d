"""One person in an unbroken stretch of video: the rays to their joints, and what the lifter makes of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ...arrays import Floats, Ints
from ...features.encoder_inputs import usable
from ...features.encoder_model import FEWEST_JOINTS
from ...features.lifting import Lifted, lift
from ...geometry.timing import MATCH_FPS, bridged, interpolate
from .points import FREE, lengths_and_directions

BRIDGED_SECONDS = 1.0
"""A person who is lost for up to this long is carried across."""

# A cut, or a track that changes bodies: in the person's apparent sizes, and in those a second.
_LEAP, _FASTEST = 0.6, 8.0
_CAMERA_LEAP_M = 2.0
# The lifter overstates depth a little on motion that is unlike its training. Chosen on HumanEva `Train`.
_DEPTH_TRUST = 0.95


@dataclass(frozen=True, eq=False)
class Sighting:
    """Arrays are on the 24 fps samples that all people share, and in the world's axes."""

    person: int
    frames: slice
    samples: slice
    at: Floats
    """(samples,): each one's place among the video's frames."""
    origins: Floats
    """(samples, 3): the camera."""
    rays: Floats
    """(samples, 15, 3) unit directions."""
    confidence: Floats
    """(samples, 15), 0 where a joint was not found."""
    axes: Floats
    """(samples, 3, 3): rows are the lifter's axes."""
    lifted: Lifted

    @cached_property
    def poses(self) -> Floats:
        return (self.lifted.poses * (1, 1, _DEPTH_TRUST)) @ self.axes

    @cached_property
    def velocity(self) -> Floats:
        return (self.lifted.velocity[:, None] @ self.axes)[:, 0]

    @cached_property
    def offsets(self) -> Floats:
        """(samples, 3): from the camera to the pelvis, if the person is of the lifter's size."""
        seen = _flat(self.rays, self.axes)[:, FREE]
        poses = self.lifted.poses[:, FREE].astype(float)
        weights = (self.confidence / (self.lifted.keypoint_doubt + 0.02) ** 2)[:, FREE, None] + 1e-12
        shares = weights / weights.sum(axis=1, keepdims=True)
        nearness = np.zeros((len(seen), 1, 1))
        for _ in range(2):
            figure = poses[..., :2] / (1 + poses[..., 2:] * nearness).clip(0.3)
            spokes = figure - (shares * figure).sum(axis=1, keepdims=True)
            spread = (weights * spokes**2).sum(axis=(1, 2)) + 1e-12
            ratios = (weights * spokes * seen).sum(axis=(1, 2)) / spread
            nearness = averaged(ratios, spread * self.lifted.seen, 2).clip(1e-3, 3)[:, None, None]
        aside = (shares * (seen / nearness - figure)).sum(axis=1)
        aside = bridged(aside, self.lifted.seen)
        return (np.column_stack([aside, 1 / nearness.ravel()])[:, None] @ self.axes)[:, 0]


def sightings_of(
    person: int, rays: Floats, confidence: Floats, origins: Floats, times: Floats, level: bool, followed: bool
) -> Iterator[Sighting]:
    """From the video's frames. `level` says that the world's Z is truly the vertical.

    `followed` hides the person's way across the picture from the lifter, as a camera that follows would.
    """
    clock = (times - times[0]) * MATCH_FPS
    for run in _runs(rays, confidence, origins, times):
        first = int(np.ceil(clock[run[0]] - 1e-6))
        samples = slice(first, max(int(clock[run[-1]] + 1e-6), first) + 1)
        at = np.interp(np.arange(samples.start, samples.stop), clock, np.arange(len(clock)))
        at = at.clip(run[0], run[-1])
        among = np.interp(at, run, np.arange(len(run)))
        middles = interpolate(_middles(rays[run], confidence[run]), among)
        axes = axes_towards(gaussian_filter1d(middles, 2, axis=0, mode="nearest"))
        points = np.concatenate([rays[run], confidence[run, :, None]], axis=-1)
        between, nearest = interpolate(points, among), np.rint(among).astype(int)
        points = np.where(np.isnan(between), points[nearest], between)
        points[np.abs(at - run[nearest]) > 1] = np.nan
        # A ray far to the side of the person is no joint of theirs.
        found = (points[..., :3] * axes[:, None, 2]).sum(axis=-1) > 0.3
        sampled = lengths_and_directions(np.where(found[..., None], points[..., :3], axes[:, None, 2]))[1]
        sure = np.where(found, points[..., 3], 0)
        # The lifter sees each sample through a camera aimed at the person, plus the way that they have come.
        turns = (axes[1:, :2] @ np.diff(axes[:, 2], axis=0)[..., None])[..., 0]
        way = np.concatenate([np.zeros((1, 2)), turns.cumsum(axis=0)]) * (not followed, 1)
        keypoints = np.concatenate([_flat(sampled, axes) + way[:, None], sure[..., None]], axis=-1)
        lifted = lift(keypoints, axes[:, 2, 2] if level else None)
        if lifted.seen.any():
            frames = slice(int(run[0]), int(run[-1]) + 1)
            yield Sighting(
                person, frames, samples, at, interpolate(origins[run], among), sampled, sure, axes, lifted
            )


def axes_towards(targets: Floats) -> Floats:
    """(..., 3, 3): the right, down and forward of an upright camera that looks along each vector."""
    forward = lengths_and_directions(targets)[1]
    right = lengths_and_directions(np.cross(forward, (0, 1e-6, 1)))[1]
    return np.stack([right, np.cross(forward, right), forward], axis=-2)


def averaged(values: Floats, weights: Floats, sigma: float) -> Floats:
    """A weighted mean of (samples, ...) over `sigma` samples, which also fills where there is no weight."""
    shape = (-1,) + (1,) * (values.ndim - 1)
    sums = gaussian_filter1d(values * weights.reshape(shape), sigma, axis=0, mode="constant")
    totals = gaussian_filter1d(weights.astype(float), sigma, mode="constant")
    return bridged(sums / totals.clip(1e-300).reshape(shape), totals > 0)


def _flat(rays: Floats, axes: Floats) -> Floats:
    local = rays @ axes.mT
    return local[..., :2] / local[..., 2:]


def _middles(rays: Floats, confidence: Floats) -> Floats:
    weights = np.nan_to_num(confidence)[..., None] ** 2
    return np.asarray((weights * np.nan_to_num(rays)).sum(axis=1) / weights.sum(axis=1))


def _runs(rays: Floats, confidence: Floats, origins: Floats, times: Floats) -> list[Ints]:
    """The frames with enough of a body, split at long losses and at leaps."""
    found = usable(np.concatenate([rays[..., :2], confidence[..., None]], axis=-1))
    sizes = np.linalg.norm(np.fmax.reduce(rays, axis=1) - np.fmin.reduce(rays, axis=1), axis=-1)
    seen = np.flatnonzero((found.sum(axis=1) >= FEWEST_JOINTS) & (sizes > 1e-5))
    if not seen.size:
        return []
    waits, sizes = np.diff(times[seen]), sizes[seen]
    moved = np.linalg.norm(np.diff(_middles(rays[seen], confidence[seen]), axis=0), axis=-1)
    leaps = moved > np.maximum(sizes[1:], sizes[:-1]) * (_LEAP + _FASTEST * waits)
    leaps |= np.linalg.norm(np.diff(origins[seen], axis=0), axis=-1) > _CAMERA_LEAP_M + 20 * waits
    return np.split(seen, np.flatnonzero(leaps | (waits > BRIDGED_SECONDS + 1e-6)) + 1)
