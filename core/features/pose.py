"""The relational pose feature: a pose's relations and their change over time, reduced by a fitted PCA."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..files import RESOURCES, fingerprint
from ..progress import Progress
from .feature import THESIS_VIEWS, Clip
from .relations import DISTANCES, TRUNK_PAIRS, relation_weights, relations

WEIGHTS_FILE = RESOURCES / "relational_pose.npz"

REACH = 3
"""Changes are measured from this many samples before to this many after."""

# Raise this when the code would describe a body differently.
_CODE_VERSION = 1
# In training/validate_search.py, 95% of the queries have a match at least this close.
_CLOSE_DISTANCE = 0.45
_MOTION_WEIGHT = 1.7
# Each half is divided by √(length² + floor²), so that an average pose or a tremor is not blown up.
_POSE_FLOOR, _MOTION_FLOOR = 1.0, 0.7
_SURE_CONFIDENCE = 0.5
_FEWEST_JOINTS = 4
# The size of a figure comes from its trunk; the limbs count only when the trunk is unseen.
_SIZE_WEIGHTS = np.where(TRUNK_PAIRS, 1, 0.01).astype(np.float32)[:, None]
_PICTURE_AXES = np.array([view.axes()[:2] for view in THESIS_VIEWS], np.float32)
# Few enough that the poses' relations stay in the processor's cache.
_POSES_AT_ONCE = 144


@dataclass(frozen=True, eq=False)
class PoseFeature:
    mean: Floats
    """(relations,)."""
    pose_basis: Floats
    """(dimensions, relations): whitening and PCA in one, giving a typical pose a length of 1."""
    motion_basis: Floats
    """The same for the change in a sample."""
    version: str
    name: str = "pose"
    context: int = REACH
    close_distance: float = _CLOSE_DISTANCE

    @classmethod
    def load(cls, path: Path = WEIGHTS_FILE) -> "PoseFeature":
        with np.load(path, allow_pickle=False) as arrays:
            version = f"{_CODE_VERSION} {fingerprint(path)}"
            return cls(arrays["mean"], arrays["pose_basis"], arrays["motion_basis"], version)

    @property
    def shape(self) -> tuple[int, int]:
        return len(THESIS_VIEWS), len(self.pose_basis) + len(self.motion_basis)

    def describe_body(self, body: Floats) -> Floats:
        poses = (body[:, None] @ _PICTURE_AXES.swapaxes(1, 2)).reshape(-1, body.shape[1], 2)
        # The change of a projection is the projection of the change, so one product serves both halves.
        basis = np.concatenate([self.pose_basis, self.motion_basis])
        reduced = np.empty((len(poses), len(basis)), np.float32)
        for start in range(0, len(poses), _POSES_AT_ONCE):
            piece = slice(start, start + _POSES_AT_ONCE)
            reduced[piece] = (basis @ sized_relations(poses[piece], self.mean[DISTANCES])).T
        centred = (reduced - basis @ self.mean).reshape(len(body), *self.shape)
        pose, motion = np.split(centred, [len(self.pose_basis)], axis=-1)
        before, after = _neighbours(np.ones(len(body), bool))
        return _joined(pose, (motion[after] - motion[before]) / np.maximum(after - before, 1)[:, None, None])

    def describe_clip(self, clip: Clip, progress: Progress) -> Floats:
        return self.describe_keypoints(clip.keypoints)

    def describe_keypoints(self, keypoints: Floats) -> Floats:
        """A relation fades to its mean as its joints' confidence falls, and then favours no take."""
        known = np.asarray(np.isfinite(keypoints).all(axis=-1))
        joint_weights = np.where(known, keypoints[..., 2] / _SURE_CONFIDENCE, 0).clip(0, 1).astype(np.float32)
        poses = np.where(known[..., None], keypoints[..., :2], 0)
        seen = (joint_weights > 0).sum(axis=1) >= _FEWEST_JOINTS
        seen &= np.ptp(poses, axis=1).sum(axis=1) > 0
        weights = relation_weights(joint_weights * seen[:, None])
        values = sized_relations(poses, self.mean[DISTANCES], weights[DISTANCES]) - self.mean[:, None]
        before, after = _neighbours(seen)
        changes = (values[:, after] - values[:, before]) / np.maximum(after - before, 1)
        changes *= np.minimum(weights[:, after], weights[:, before])
        return _joined((self.pose_basis @ (weights * values)).T, (self.motion_basis @ changes).T)


def sized_relations(poses: Floats, usual_distances: Floats, pair_weights: Floats | float = 1.0) -> Floats:
    """The relations of (n, 15, 2) poses, each scaled so that its seen distances average the usual ones."""
    values, weights = relations(poses), _SIZE_WEIGHTS * pair_weights
    values[DISTANCES] *= (usual_distances @ weights) / (weights * values[DISTANCES]).sum(axis=0).clip(1e-12)
    return values


def _neighbours(seen: Bools) -> tuple[Ints, Ints]:
    """The samples between which each one's change is measured: never across a gap or beyond the ends."""
    samples = np.arange(len(seen))
    first = np.maximum.accumulate(np.where(seen, 0, samples + 1))
    last = np.minimum.accumulate(np.where(seen, len(seen) - 1, samples - 1)[::-1])[::-1]
    before, after = np.maximum(samples - REACH, first), np.minimum(samples + REACH, last)
    return np.where(seen, before, samples), np.where(seen, after, samples)


def _joined(pose: Floats, motion: Floats) -> Floats:
    halves = [
        half * (weight / np.sqrt((half**2).sum(axis=-1, keepdims=True) + floor**2))
        for half, weight, floor in ((pose, 1.0, _POSE_FLOOR), (motion, _MOTION_WEIGHT, _MOTION_FLOOR))
    ]
    return np.concatenate(halves, axis=-1, dtype=np.float32)
