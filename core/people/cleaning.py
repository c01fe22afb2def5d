"""Makes a track of single-frame poses: sides made consistent, jitter removed, short losses bridged."""

import numpy as np

from ..arrays import Floats
from .blazepose import NAMES, joints

BRIDGED_SECONDS = 0.5
"""A loss of up to this long is filled in; a longer one stays a gap."""

BRIDGED_CONFIDENCE = 0.25
"""The share of their neighbours' confidence that filled-in joints get."""

_SURE_QUALITY = 0.35
_SMOOTHING_SECONDS = 0.05
_OUTLIER_SIZES = 0.12

_OTHER_SIDE = np.array(
    [
        NAMES.index(name.replace("left", "right") if "left" in name else name.replace("right", "left"))
        for name in NAMES
    ]
)
_LEGS = joints("knee", "ankle", "heel", "foot_index")
_ALL = list(range(len(NAMES)))

# What it costs, in body sizes a second, to overrule the network on which side is which.
_OVERRULING_COST = 0.35


def clean_track(keypoints: Floats, qualities: Floats, times: Floats) -> Floats:
    """(T, 33, 3) from the same with NaN on lost frames, and each frame's quality."""
    cleaned = np.full_like(keypoints, np.nan)
    seen = np.flatnonzero(np.isfinite(keypoints[:, 0, 0]))
    # What is lost is the time from the first missing frame to the next one seen.
    breaks = np.flatnonzero(times[seen[1:]] - times[seen[:-1] + 1] > BRIDGED_SECONDS + 1e-6) + 1
    for run in np.split(seen, breaks) if seen.size else ():
        points = keypoints[run]
        size = float(np.median(np.ptp(points[..., :2], axis=1).max(axis=-1))) + 1e-6
        for part in (_ALL, _LEGS):
            points = _consistent_sides(points, times[run], size, part)
        points[..., 2] *= np.minimum(qualities[run] / _SURE_QUALITY, 1)[:, None]
        points[..., :2] = _smoothed(points[..., :2], qualities[run], times[run], size)
        cleaned[run[0] : run[-1] + 1] = _bridged(points, run, times)
    return cleaned


def _consistent_sides(points: Floats, times: Floats, size: float, part: list[int]) -> Floats:
    """Swap left and right of `part` on the frames where that makes the motion plainly more continuous."""
    swapped = points.copy()
    swapped[:, part] = points[:, _OTHER_SIDE[part]]
    limbs = [joint for joint in joints("shoulder", "elbow", "hip", "knee", "ankle") if joint in part]
    pelvis = points[:, joints("hip"), :2].mean(axis=1, keepdims=True)
    plain, other = ((each[:, limbs, :2] - pelvis) / size for each in (points, swapped))
    stay, change = (np.linalg.norm(each[1:] - plain[:-1], axis=-1).mean(axis=-1) for each in (plain, other))
    overruling = _OVERRULING_COST * np.diff(times)

    # Viterbi over two states: as the network said, and swapped.
    costs = np.array([0.0, _OVERRULING_COST / 10])
    came_from = np.zeros((len(points), 2), int)
    for frame in range(1, len(points)):
        steps = costs + np.array([[stay[frame - 1], change[frame - 1]], [change[frame - 1], stay[frame - 1]]])
        came_from[frame] = steps.argmin(axis=1)
        costs = steps.min(axis=1) + np.array([0, overruling[frame - 1]])
    state = int(costs.argmin())
    result = points.copy()
    for frame in reversed(range(len(points))):
        if state:
            result[frame] = swapped[frame]
        state = came_from[frame, state]
    return result


def _smoothed(points: Floats, qualities: Floats, times: Floats, size: float) -> Floats:
    """A weighted parabola through each frame's neighbours: no lag, and the peak of a kick keeps its height."""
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


def _bridged(points: Floats, run: np.ndarray, times: Floats) -> Floats:
    frames = np.arange(run[0], run[-1] + 1)
    columns = [np.interp(times[frames], times[run], column) for column in points.reshape(len(run), -1).T]
    filled = np.column_stack(columns).reshape(len(frames), -1, 3)
    filled[~np.isin(frames, run), :, 2] *= BRIDGED_CONFIDENCE
    return filled
