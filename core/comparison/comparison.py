"""A reference and someone's attempt at it, aligned in time and space, with every error between them."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints
from ..errors import FileError
from ..geometry.body import stature
from ..geometry.timing import interpolate
from ..motion.posing import bone_lengths
from ..progress import Progress, no_progress, part_of
from .distances import LIMB_JOINTS, LIMBS, aligned_joint_errors, hips, joint_errors
from .metric import PoseMetric, shipped_metric
from .options import Options
from .performance import Performance
from .posture import ANGLED_JOINTS, angle_errors, best_turn, joint_angles, turned, with_bones
from .time_map import TimeMap, map_time

MEASURES = {
    "mpjpe_mm": "MPJPE (mm)",
    "pa_mpjpe_mm": "PA-MPJPE (mm)",
    "angle_error_deg": "Joint angle (°)",
    "perceptual_distance": "Perceptual",
}

_MOMENTS_APART_S = 0.5
_MIRROR_HINT = 0.7


@dataclass(frozen=True)
class Moment:
    row: int
    frame: int
    attempt_frame: int
    mpjpe_mm: float
    joint: str
    """The one that is furthest off."""
    joint_error_mm: float


@dataclass(frozen=True, eq=False)
class Comparison:
    """The N rows are the matched frames of the reference. Errors are NaN where either person is absent."""

    reference: Performance
    attempt: Performance
    options: Options
    metric: PoseMetric
    frames: Ints = field(repr=False)
    times: Floats = field(repr=False)
    attempt_times: Floats = field(repr=False)
    reference_poses: Floats = field(repr=False)
    """(N, 15, 3) in the reference's world."""
    attempt_poses: Floats = field(repr=False)
    """(N, 15, 3): resized and turned, with the hips on the reference's."""
    errors: dict[str, Floats] = field(repr=False)
    """For each of `MEASURES`: (N, 12) by `LIMB_JOINTS`, the same, (N, 8) by `ANGLED_JOINTS`, and (N, 1)."""
    size_ratio: float
    """The attempt's height over the reference's."""
    turn_deg: float
    fits_mirrored: bool
    """The other setting of `mirror` would fit much better."""

    @cached_property
    def attempt_frames(self) -> Floats:
        return self.attempt.start + self.attempt.rows_at(self.attempt_times)

    @cached_property
    def scored(self) -> Ints:
        return np.flatnonzero(np.isfinite(self.errors["mpjpe_mm"][:, 0]))

    @property
    def speed_ratio(self) -> float:
        """How many times as fast as the reference the attempt is, on the whole."""
        return float(np.ptp(self.times) / spent) if (spent := np.ptp(self.attempt_times)) else 1.0

    @property
    def delays(self) -> Floats:
        """(N,): the seconds that the attempt has fallen behind since the first matched frame."""
        return np.asarray((self.attempt_times - self.attempt_times[0]) - (self.times - self.times[0]))

    def over_time(self, measure: str) -> Floats:
        return np.asarray(self.errors[measure].mean(axis=1))

    def mean(self, measure: str) -> float:
        return float(self.errors[measure][self.scored].mean())

    def by_joint(self, measure: str) -> dict[str, float]:
        """Empty for the perceptual distance, which is of a whole pose."""
        names = {12: LIMB_JOINTS, 8: ANGLED_JOINTS}.get(self.errors[measure].shape[1], ())
        return dict(zip(names, self.errors[measure][self.scored].mean(axis=0).tolist(), strict=False))

    def angles(self, rows: Ints) -> tuple[Floats, Floats]:
        """(rows, 8) degrees by `ANGLED_JOINTS`: the reference's, and the attempt's."""
        return joint_angles(self.reference_poses[rows]), joint_angles(self.attempt_poses[rows])

    def worst_moments(self, count: int = 5) -> list[Moment]:
        """Peaks of MPJPE, worst first, each at least half a second from a worse one."""
        curve = np.pad(np.nan_to_num(self.over_time("mpjpe_mm"), nan=-1), 1, constant_values=-1)
        peaks = np.flatnonzero((curve[1:-1] >= curve[:-2]) & (curve[1:-1] > curve[2:]))
        moments: list[Moment] = []
        for row in peaks[np.argsort(-curve[peaks + 1], kind="stable")].tolist():
            if len(moments) >= count:
                break
            if all(abs(self.times[row] - self.times[each.row]) >= _MOMENTS_APART_S for each in moments):
                joints = self.errors["mpjpe_mm"][row]
                frames = int(self.frames[row]), round(self.attempt_frames[row])
                worst = LIMB_JOINTS[joints.argmax()], float(joints.max())
                moments.append(Moment(row, *frames, float(joints.mean()), *worst))
        return moments


def compare(
    reference: Performance,
    attempt: Performance,
    options: Options | None = None,
    metric: PoseMetric | None = None,
    progress: Progress = no_progress,
) -> Comparison:
    options, metric = options or Options(), metric or shipped_metric()
    reference, attempt = reference.within(), attempt.within()
    for each in (reference, attempt):
        if stature(each.filled) < 1e-6:
            raise FileError(each.source, "the person's limbs have no length; choose another file or person")
    done = attempt.mirrored() if options.mirror else attempt
    found = _timing(reference, done, options.timing, part_of(progress, 0, 45))
    other = _timing(reference, done.mirrored(), options.timing, part_of(progress, 45, 90))

    first, last = reference.rows_at(found.reference[[0, -1]]).round().astype(int)
    rows = np.arange(first, last + 1)
    attempt_times = np.interp(reference.times[rows], found.reference, found.attempt)
    attempt_rows = done.rows_at(attempt_times)
    absent = ~(reference.present[rows] & done.present[attempt_rows.round().astype(int)])
    if absent.all():
        raise FileError(attempt.source, "it shows nobody wherever the reference does; choose other frames")

    target = reference.filled[rows]
    poses = interpolate(done.filled - hips(done.filled), attempt_rows)
    # Measured on matched frames, since a bending trunk is shorter than an upright one.
    size_ratio = stature(poses) / stature(target)
    if options.size != "none":
        poses = poses / size_ratio if options.size == "height" else with_bones(poses, bone_lengths(target))
    limbs = poses[:, LIMBS], (target - hips(target))[:, LIMBS]
    turn = float(best_turn(*limbs)) if options.heading != "none" else 0.0
    poses = hips(target) + turned(
        poses, best_turn(*limbs, each=True) if options.heading == "each-frame" else turn
    )

    errors = {
        "mpjpe_mm": 1000 * joint_errors(poses, target),
        "pa_mpjpe_mm": 1000 * aligned_joint_errors(poses, target),
        "angle_error_deg": angle_errors(poses, target),
        "perceptual_distance": metric.distances(poses, target)[:, None],
    }
    for values in (*errors.values(), poses):
        values[absent] = np.nan
    return Comparison(
        reference,
        attempt,
        options,
        metric,
        reference.start + rows,
        reference.times[rows],
        attempt_times,
        target,
        poses,
        errors,
        size_ratio,
        turn,
        other.cost < _MIRROR_HINT * found.cost - 0.005,
    )


def _timing(reference: Performance, attempt: Performance, timing: str, progress: Progress) -> TimeMap:
    if timing != "none":
        return map_time(reference, attempt, timing == "whole", progress)
    ends = np.array([0, min(reference.duration, attempt.duration)])
    return TimeMap(reference.times[0] + ends, attempt.times[0] + ends, 0.0)
