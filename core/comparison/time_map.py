"""Which moment of an attempt goes with each moment of a reference.

Time warping finds the stretch and the path. Least squares then makes the path smooth and finer than a frame,
so that a difference in rate or speed is not counted as a difference in pose.
"""

from dataclasses import dataclass

import numpy as np
import scipy.sparse
import scipy.sparse.linalg
from scipy.ndimage import gaussian_filter1d

from ..alignment.methods import Warping
from ..alignment.paths import warp
from ..arrays import Floats, Ints
from ..errors import FileError
from ..geometry.timing import MATCH_FPS, interpolate
from ..progress import Progress, no_progress
from .distances import LIMBS
from .performance import Performance
from .posture import standard

MAX_SECONDS = 600

_MOST_SAMPLES = 4000
_CHANGE_SAMPLES = 2
# In metres a joint, as all the costs here are: what each step away from a steady speed costs.
_BEND_COST = 0.02
_NOISE = 0.01
# A part is matched in place of the whole if it brings the cost down to this share. Less is asked for a
# lead-in, and least for the attempt's, since all the reference is then still scored.
_PLAINLY_BETTER, _BETTER_REFERENCE, _BETTER_ATTEMPT = 0.5, 0.8, 0.98
_LEAD_IN_S = 0.75
_MOST_SPEED = 4
_STIFFNESS, _DAMPING, _REACH_STEPS = 3.0, 1e-7, 3

Span = tuple[float, float]


@dataclass(frozen=True, eq=False)
class TimeMap:
    reference: Floats
    """Rising times of the reference, from the first that is matched to the last."""
    attempt: Floats
    """The attempt's time for each."""
    cost: float
    """About how many metres a joint the matched moments are apart."""


class _Sampled:
    """A performance as features, whatever its build and heading."""

    def __init__(self, performance: Performance) -> None:
        if performance.duration > MAX_SECONDS:
            raise FileError(
                performance.source,
                f"up to {MAX_SECONDS} s can be compared, and this lasts {performance.duration:.0f} s; "
                "give a range of frames",
            )
        self._performance = performance
        self._poses = standard(performance.filled)[:, LIMBS].reshape(len(performance.times), -1) / np.sqrt(12)
        self.span = float(performance.times[0]), float(performance.times[-1])

    def poses(self, times: Floats) -> Floats:
        return interpolate(self._poses, self._performance.rows_at(times))

    def seen(self, times: Floats) -> Floats:
        """1, or 0 in a gap that was only bridged."""
        return np.asarray(np.interp(times, self._performance.times, self._performance.present))

    def features(self, times: Floats) -> Floats:
        """With the change in each pose, which tells the way down from the way up."""
        poses = self.poses(times).astype(np.float32)
        change = gaussian_filter1d(poses, _CHANGE_SAMPLES, axis=0, order=1, mode="nearest")
        return np.concatenate([poses, _CHANGE_SAMPLES * change], axis=1)


def map_time(
    reference: Performance, attempt: Performance, whole: bool = False, progress: Progress = no_progress
) -> TimeMap:
    """Unless `whole`, either may be found within the other, as when a recording starts early or ends late."""
    first, second = _Sampled(reference), _Sampled(attempt)
    progress(0, 3)
    found = [_between(first, second, first.span, second.span)]
    if not whole:
        progress(1, 3)
        across, up = _even(first.span), _even(second.span)
        distances = _distances(first.features(across), second.features(up))
        in_attempt, in_reference = _found_in(distances, up), _found_in(distances.T.copy(), across)
        for span, other, left_out, share in (
            (first.span, in_attempt, attempt.duration - np.ptp(in_attempt), _BETTER_ATTEMPT),
            (in_reference, second.span, reference.duration - np.ptp(in_reference), _BETTER_REFERENCE),
        ):
            progress(2, 3)
            if left_out > 1e-6:
                part = _between(first, second, span, other)
                if part.cost < (share if left_out >= _LEAD_IN_S else _PLAINLY_BETTER) * found[0].cost:
                    found.append(part)
    best = _refined(first, second, min(found, key=lambda each: each.cost))
    if whole and len(best.attempt) > 1:
        best.attempt[[0, -1]] = second.span
    return best


def _even(span: Span, count: int = 0) -> Floats:
    return np.linspace(*span, count or min(round((span[1] - span[0]) * MATCH_FPS) + 1, _MOST_SAMPLES))


def _distances(rows: Floats, columns: Floats) -> Floats:
    squares = rows @ (-2 * columns.T)
    squares += (rows**2).sum(axis=1)[:, None]
    squares += (columns**2).sum(axis=1)
    return np.asarray(np.sqrt(np.abs(squares, out=squares), out=squares))


def _found_in(distances: Floats, times: Floats) -> Span:
    """The stretch of the columns that holds the rows, or all of them if that is implausibly short."""
    first, last = warp(distances, Warping(local_mean=True)).cells[[0, -1], 1]
    if _MOST_SPEED * (last - first) < len(distances) - 1:
        first, last = 0, -1
    return float(times[first]), float(times[last])


def _between(first: _Sampled, second: _Sampled, span: Span, other: Span) -> TimeMap:
    """Both get the same number of samples, so that the diagonal is a steady speed."""
    count = max(len(_even(span)), len(_even(other)))
    across, up = _even(span, count), _even(other, count)
    distances = _distances(first.features(across), second.features(up))
    distances += _BEND_COST
    cells: Ints = warp(distances, Warping(free_ends=False)).cells
    times = np.bincount(cells[:, 0], up[cells[:, 1]]) / np.bincount(cells[:, 0])
    return TimeMap(across, times, float(distances[*cells.T].mean() - _BEND_COST))


def _refined(first: _Sampled, second: _Sampled, found: TimeMap) -> TimeMap:
    """Gauss-Newton on the distance between poses, against the change in speed."""
    count, span = len(found.reference), (found.reference[0], found.reference[-1])
    step = np.ptp(found.attempt) / max(count - 1, 1)
    if count < 4 or not step or span[0] == span[1]:
        return found
    across = _even(span, max(count, round((span[1] - span[0]) * MATCH_FPS) + 1))
    step *= (count - 1) / (len(across) - 1)
    times, target = np.interp(across, found.reference, found.attempt), first.poses(across)
    bends = scipy.sparse.diags_array(
        [1.0, -2.0, 1.0], offsets=[0, 1, 2], shape=(len(across) - 2, len(across))
    )
    # The less alike the two are, the less their small differences say about time.
    stiffness = _STIFFNESS * (found.cost + _NOISE) ** 2 * (bends.T @ bends)
    seen = first.seen(across)
    # Warping has chosen which movement goes with which. From further off, a pose could slide to another.
    earliest, latest = ((times + side * _REACH_STEPS * step).clip(*second.span) for side in (-1, 1))
    for _ in range(12):
        slopes = second.poses(times + step / 2) - second.poses(times - step / 2)
        apart = target - second.poses(times)
        # A difference that lasts throughout, such as a wider stance, says nothing about time.
        apart -= apart.mean(axis=0)
        # One limb that is plainly wrong must not be explained away as being early or late.
        off = np.linalg.norm(apart.reshape(len(apart), -1, 3), axis=-1)
        usual = 2 * np.median(off, axis=1, keepdims=True) + _NOISE / 2
        trust = np.repeat(1 / (1 + (off / usual) ** 2), 3, axis=1) * (seen * second.seen(times))[:, None]
        firmness = scipy.sparse.diags_array((trust * slopes**2).sum(axis=1) + _DAMPING)
        pull = (trust * slopes * apart).sum(axis=1) - stiffness @ (times / step)
        times = times + step * scipy.sparse.linalg.spsolve((firmness + stiffness).tocsc(), pull).clip(-2, 2)
        times = np.maximum.accumulate(times.clip(earliest, latest))
    return TimeMap(across, times, found.cost)
