"""The errors of one person's estimated motion against the truth, and their means over views."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields

import numpy as np

from ..arrays import Bools, Floats
from ..comparison.distances import LIMBS, aligned_joint_errors, best_rotation, complete, hips, joint_errors
from ..comparison.metric import PoseMetric, shipped_metric
from ..comparison.posture import with_trunk
from ..court.camera import Camera
from ..geometry.body import LEFT_ANKLE, LEFT_HIP, RIGHT_ANKLE, RIGHT_SHOULDER, stature
from ..geometry.timing import MATCH_FPS, interpolate

TORSO_PX = 100
PCP_THRESHOLDS = {"picture": np.arange(0, 61, 2), "space": np.arange(0, 301, 10)}
"""In pixels of a picture in which the torso is `TORSO_PX` long, and in millimetres."""

_PLANTED_M_S = 0.15
_PLANTED_HEIGHT_M = 0.05


@dataclass(frozen=True, eq=False)
class Motion:
    """One person on T frames, in metres, NaN where unknown."""

    poses: Floats
    """(T, 15, 3) in the axes in which errors are measured; where the hips are does not matter."""
    world: Floats | None = None
    """(T, 15, 3) over a fixed floor with Z up, if the method places the person. Foot slide needs it."""

    @staticmethod
    def seen_by(world: Floats, cameras: Camera | Sequence[Camera | None]) -> "Motion":
        """In the axes of the picture's right, its down, and the line of sight to the hips.

        These, unlike the camera's own axes, can be had from a video without knowing the focal length.
        """
        each = [cameras] if isinstance(cameras, Camera) else cameras
        turns = np.array([camera.R if camera else np.full((3, 3), np.nan) for camera in each])
        shifts = np.array([camera.t if camera else np.zeros(3) for camera in each])
        seen = world @ turns.mT + shifts[:, None]
        sight = hips(seen)[:, 0]
        right = np.cross((0, 1, 0), sight)
        axes = np.stack([right, np.cross(sight, right), sight], axis=1)
        return Motion((seen - hips(seen)) @ (axes / np.linalg.norm(axes, axis=-1, keepdims=True)).mT, world)

    @staticmethod
    def turned_like(world: Floats, poses: Floats) -> "Motion":
        """In the axes of other poses, by the one rotation that fits all the frames best."""
        both = np.stack([world - hips(world), poses - hips(poses)])[:, :, LIMBS].reshape(2, -1, 3)
        own, other = both[:, np.isfinite(both).all(axis=(0, 2))]
        return Motion(world @ best_rotation(own, other), world)


@dataclass(frozen=True, eq=False)
class Errors:
    """Every single error of a clip or a view. The N rows are its scored frames."""

    joints_mm: Floats = field(repr=False)
    """(N, 12) with the hips together."""
    aligned_mm: Floats = field(repr=False)
    """(N, 12) after Procrustes alignment."""
    picture_px: Floats = field(repr=False)
    """(N, 12) across the line of sight, at equal body size."""
    perceptual: Floats = field(repr=False)
    acceleration_m_s2: Floats = field(repr=False)
    slide_mm_s: Floats = field(repr=False)
    """The speed over the floor of an estimated ankle, wherever the true one is planted."""
    lost: Bools = field(repr=False)
    """(N,): the method gave no pose."""

    @staticmethod
    def joined(parts: Sequence["Errors"]) -> "Errors":
        return Errors(*(np.concatenate([getattr(part, f.name) for part in parts]) for f in fields(Errors)))


def measure(
    estimate: Motion,
    truth: Motion,
    times: Floats,
    scored: Bools | None = None,
    metric: PoseMetric | None = None,
) -> Errors:
    """A frame without an estimate is scored with the clip's mean pose, never dropped."""
    known = complete(truth.poses)
    scored = known if scored is None else known & scored
    poses, true = estimate.poses - hips(estimate.poses), truth.poses - hips(truth.poses)
    lost = ~complete(poses)
    poses[lost] = 0 if lost.all() else poses[~lost].mean(axis=0)
    true[~scored] = np.nan
    bends = np.diff(_evenly((poses - true)[:, LIMBS], times), 2, axis=0) * MATCH_FPS**2
    bends = np.linalg.norm(bends, axis=-1).mean(axis=-1)
    poses, true = poses[scored], true[scored]
    upright = true if truth.world is None else (truth.world - hips(truth.world))[scored]
    to_world = best_rotation(true[:, LIMBS], upright[:, LIMBS])
    return Errors(
        1000 * joint_errors(poses, true),
        1000 * aligned_joint_errors(poses, true),
        _picture_errors(poses, true),
        (metric or shipped_metric()).distances(with_trunk(poses @ to_world), with_trunk(upright)),
        bends[np.isfinite(bends)],
        _slides(estimate.world, truth.world, times, scored),
        lost[scored],
    )


def _evenly(values: Floats, times: Floats) -> Floats:
    """At 24 fps, since differences over time would otherwise grow with the frame rate."""
    even = np.arange(times[0], times[-1] + 1e-6, 1 / MATCH_FPS)
    return interpolate(values, np.interp(even, times, np.arange(len(times))).round(6))


def _picture_errors(poses: Floats, true: Floats) -> Floats:
    if not len(true):
        return joint_errors(poses, true)
    torso = np.median(np.linalg.norm(true[:, RIGHT_SHOULDER] - true[:, LEFT_HIP], axis=-1))
    sizes = [stature(with_trunk(each)) for each in (poses, true)]
    resized = poses * sizes[1] / max(sizes[0], 1e-9)
    return np.asarray(joint_errors(resized[..., :2], true[..., :2]) * TORSO_PX / torso)


def _slides(world: Floats | None, true: Floats | None, times: Floats, scored: Bools) -> Floats:
    if world is None or true is None or not scored.any():
        return np.zeros(0)
    ankles = [LEFT_ANKLE, RIGHT_ANKLE]
    floor = np.percentile(true[scored][:, ankles, 2].min(axis=1), 25)
    true = _evenly(np.where(scored[:, None, None], true[:, ankles], np.nan), times)
    still = np.linalg.norm(np.diff(true, axis=0), axis=-1) * MATCH_FPS < _PLANTED_M_S
    speeds = np.linalg.norm(np.diff(_evenly(world[:, ankles, :2], times), axis=0), axis=-1) * MATCH_FPS
    return np.asarray(
        1000 * speeds[still & (true[1:, :, 2] < floor + _PLANTED_HEIGHT_M) & np.isfinite(speeds)]
    )


@dataclass(frozen=True, eq=False)
class Score:
    """One method on one data set. Each figure is the mean over views of each view's mean."""

    views: dict[str, Errors]

    @staticmethod
    def of(clips: Iterable[tuple[str, Errors]]) -> "Score":
        """From pairs of a view's name and the errors of one of its clips."""
        by_view = defaultdict(list)
        for view, errors in clips:
            by_view[view].append(errors)
        return Score({view: Errors.joined(parts) for view, parts in by_view.items()})

    def figures(self) -> dict[str, float | None]:
        """None where there was nothing to measure."""
        views = self.views.values()
        return {
            "mpjpe_mm": _mean(view.joints_mm for view in views),
            "pa_mpjpe_mm": _mean(view.aligned_mm for view in views),
            "perceptual_distance": _mean(view.perceptual for view in views),
            "acceleration_error_m_s2": _mean(view.acceleration_m_s2 for view in views),
            "foot_slide_mm_s": _mean(view.slide_mm_s for view in views),
            "frames": sum(len(view.lost) for view in views),
            "lost_frames": sum(int(view.lost.sum()) for view in views),
        }

    def by_joint(self) -> Floats:
        """(2, 12): MPJPE and PA-MPJPE."""
        means = [(view.joints_mm.mean(axis=0), view.aligned_mm.mean(axis=0)) for view in self._seen()]
        return np.asarray(np.mean(means, axis=0))

    def pcp(self, kind: str) -> Floats:
        """(12, thresholds): the share of each joint that lies within each of `PCP_THRESHOLDS[kind]`."""
        errors = [view.picture_px if kind == "picture" else view.joints_mm for view in self._seen()]
        within = [(each[..., None] <= PCP_THRESHOLDS[kind] + 1e-3).mean(axis=0) for each in errors]
        return np.asarray(np.mean(within, axis=0))

    def _seen(self) -> list[Errors]:
        return [view for view in self.views.values() if len(view.lost)]


def _mean(by_view: Iterable[Floats]) -> float | None:
    means = [values.mean() for values in by_view if values.size]
    return float(np.mean(means)) if means else None
