"""Makes a track of single-frame poses: sides made consistent, jitter removed, short losses bridged."""

import numpy as np
from scipy.interpolate import Akima1DInterpolator

from ..arrays import Bools, Floats, Ints
from .blazepose import NAMES, TRUNK, joints

BRIDGED_SECONDS = 0.5
"""A loss of up to this long is filled in; a longer one stays a gap."""

BRIDGED_CONFIDENCE = 0.25
"""The share of their neighbours' confidence that filled-in joints get."""

_SURE_QUALITY = 0.35
_SMOOTHING_SECONDS = 0.05
_OUTLIER_SIZES = 0.12
_FASTEST_SIZES_A_SECOND = 6.0

_OTHER_SIDE = np.array(
    [
        NAMES.index(name.replace("left", "right") if "left" in name else name.replace("right", "left"))
        for name in NAMES
    ]
)
_SAME_SIDE = np.arange(len(NAMES))
_IS_LEG = np.isin(_SAME_SIDE, joints("knee", "ankle", "heel", "foot_index"))
_READINGS = np.where([_IS_LEG & False, _IS_LEG, ~_IS_LEG, _IS_LEG | True], _OTHER_SIDE, _SAME_SIDE)
"""The ways to read a frame: as the network said, or with the legs, the rest, or everything swapped."""
_LIMBS = joints("shoulder", "elbow", "hip", "knee", "ankle")

# In body sizes: what each second of overruling the network costs, and each change of reading.
_OVERRULING_COST = 0.35
_SWITCHING_COST = 0.015


def clean_track(keypoints: Floats, qualities: Floats, times: Floats, skipped: Bools | None = None) -> Floats:
    """(T, 33, 3) from the same with NaN on lost frames, and each frame's quality.

    `skipped` frames were never looked at, so filling them in costs no confidence.
    """
    cleaned = np.full_like(keypoints, np.nan)
    for run in _runs(keypoints, times):
        points = keypoints[run]
        size = float(np.median(np.ptp(points[..., :2], axis=1).max(axis=-1))) + 1e-6
        points = _consistent_sides(points, times[run], size)
        points[..., 2] *= np.minimum(qualities[run] / _SURE_QUALITY, 1)[:, None]
        points[..., :2] = _smoothed(points[..., :2], qualities[run], times[run], size)
        cleaned[run[0] : run[-1] + 1] = _bridged(points, run, times, skipped)
    return cleaned


def _runs(keypoints: Floats, times: Floats) -> list[Ints]:
    """The frames that have a pose, split at each long loss, and where a correcting box changes the body."""
    seen = np.flatnonzero(np.isfinite(keypoints[:, 0, 0]))
    points = keypoints[seen, :, :2]
    sizes = np.ptp(points, axis=1).max(axis=-1)
    moved = np.linalg.norm(np.diff(points[:, TRUNK].mean(axis=1), axis=0), axis=-1)
    leaps = moved > np.maximum(sizes[1:], sizes[:-1]) * (0.2 + _FASTEST_SIZES_A_SECOND * np.diff(times[seen]))
    # What is lost is the time from the first missing frame to the next one seen.
    losses = times[seen[1:]] - times[seen[:-1] + 1] > BRIDGED_SECONDS + 1e-6
    return np.split(seen, np.flatnonzero(leaps | losses) + 1) if seen.size else []


def _consistent_sides(points: Floats, times: Floats, size: float) -> Floats:
    """Swap left and right on the frames where that makes the motion plainly more continuous (by Viterbi)."""
    pelvis = points[:, joints("hip"), :2].mean(axis=1, keepdims=True)
    readings = ((points[..., :2] - pelvis) / size)[:, _READINGS[:, _LIMBS]]
    overruled = (_READINGS[:, _LIMBS] != _LIMBS).mean(axis=1)
    switching = _SWITCHING_COST * (1 - np.eye(len(_READINGS)))
    costs = switching[0]
    came_from = np.zeros((len(points), len(_READINGS)), int)
    for frame in range(1, len(points)):
        jumps = np.linalg.norm(readings[frame, :, None] - readings[frame - 1], axis=-1).mean(axis=-1)
        steps = costs + jumps + switching
        came_from[frame] = steps.argmin(axis=1)
        costs = steps.min(axis=1) + _OVERRULING_COST * overruled * (times[frame] - times[frame - 1])
    reading = int((costs + switching[0]).argmin())
    result = np.empty_like(points)
    for frame in reversed(range(len(points))):
        result[frame] = points[frame, _READINGS[reading]]
        reading = came_from[frame, reading]
    return result


def _smoothed(points: Floats, qualities: Floats, times: Floats, size: float) -> Floats:
    """A weighted parabola through each frame's neighbours: no lag, and a kick keeps its height."""
    if len(points) < 5:
        return points
    interval = float(np.median(np.diff(times)))
    reach = int(np.clip(np.ceil(2.5 * _SMOOTHING_SECONDS / interval), 1, 15))
    neighbours = np.arange(len(points))[:, None] + np.arange(-reach, reach + 1)
    exists = (neighbours >= 0) & (neighbours < len(points))
    neighbours = neighbours.clip(0, len(points) - 1)
    offsets = (times[neighbours] - times[:, None]) / _SMOOTHING_SECONDS
    powers = offsets[..., None] ** np.arange(3)
    nearness = np.exp(-(offsets**2) / 2) * exists * qualities[neighbours] ** 2
    smoothed = np.empty_like(points)
    for joint in range(points.shape[1]):
        path = points[:, joint]
        # A joint that leaps away for one frame is far from the median of three, and counts for little.
        median = np.median(path[neighbours[:, reach - 1 : reach + 2]], axis=1)
        trust = 1 / (1 + (np.linalg.norm(path - median, axis=1) / (_OUTLIER_SIZES * size)) ** 2) ** 4
        weights = nearness * trust[neighbours]
        weighted = (powers * (weights / weights.sum(axis=1, keepdims=True))[..., None]).transpose(0, 2, 1)
        ridge = np.diag([0, 1e-3, 1e-2])
        smoothed[:, joint] = np.linalg.solve(weighted @ powers + ridge, weighted @ path[neighbours])[:, 0]
    return smoothed


def _bridged(points: Floats, run: Ints, times: Floats, skipped: Bools | None) -> Floats:
    frames = np.arange(run[0], run[-1] + 1)
    columns = [np.interp(times[frames], times[run], column) for column in points.reshape(len(run), -1).T]
    filled = np.column_stack(columns).reshape(len(frames), -1, 3)
    guessed = ~np.isin(frames, run)
    if skipped is not None and len(run) > 2:
        step = np.searchsorted(run, frames)
        between = guessed & ~np.isin(step, step[guessed & ~skipped[frames]])
        curve = Akima1DInterpolator(times[run], points[..., :2], method="makima")
        filled[between, :, :2] = curve(times[frames[between]])
        guessed &= ~between
    filled[guessed, :, 2] *= BRIDGED_CONFIDENCE
    return filled
