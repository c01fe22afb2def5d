"""What is solved for on each sample: 13 joints, and two points that make the terms simple.

Neck and pelvis are the middles of the shoulders and the hips. `ORIGIN` is where the lifter's pose is put,
so that the pose holds no joint to a place. `SHAKE` is how far the camera is from where it was taken to be.
"""

import numpy as np

from ...arrays import Floats
from ...features.encoder_motion import CHAINS, CHILDREN, HIPS, PARENTS, SHOULDERS
from ...geometry.body import JOINTS, MIRROR, NECK, PELVIS

FREE = np.array([joint for joint in range(len(JOINTS)) if joint not in (NECK, PELVIS)])
"""The body's joints that are points, in their order."""
_POINTS = np.eye(len(FREE) + 2)
OF_FREE, ORIGIN, SHAKE = _POINTS[:-2], _POINTS[-2], _POINTS[-1]

OF_JOINTS = np.zeros((len(JOINTS), len(_POINTS)))
"""`OF_JOINTS @ points` is the body."""
OF_JOINTS[FREE] = OF_FREE
OF_JOINTS[NECK], OF_JOINTS[PELVIS] = OF_JOINTS[SHOULDERS].mean(axis=0), OF_JOINTS[HIPS].mean(axis=0)
OF_BONES = OF_JOINTS[CHILDREN] - OF_JOINTS[PARENTS]
OTHER_SIDE = np.array([list(CHILDREN).index(joint) for joint in MIRROR[CHILDREN]])
"""Each bone's mirror image."""

ANKLE_HEIGHT = 0.08
"""Metres above the floor, for a person of the lifter's size."""
SIZE_SPREAD = 0.08
"""Of the logarithm of a person's size."""


def points_of(body: Floats) -> Floats:
    pelvis = body[:, PELVIS, None]
    return np.concatenate([body[:, FREE], pelvis, np.zeros_like(pelvis)], axis=1, dtype=float)


def bones_of(body: Floats) -> Floats:
    return body[..., CHILDREN, :] - body[..., PARENTS, :]


def lengths_and_directions(vectors: Floats) -> tuple[Floats, Floats]:
    lengths = np.linalg.norm(vectors, axis=-1)
    return lengths, vectors / lengths[..., None].clip(1e-9)


def with_lengths(body: Floats, lengths: Floats) -> Floats:
    """The (..., 15, 3) body with its bones' directions and its centre, and exactly these lengths."""
    pose = (CHAINS * lengths) @ lengths_and_directions(bones_of(body))[1]
    return np.asarray(pose + (body - pose).mean(axis=-2, keepdims=True))


def now(mix: Floats) -> Floats:
    """For a `Term`: (rows, points) sums of points on one sample."""
    return np.atleast_2d(mix)[:, None]


def change(mix: Floats) -> Floats:
    """Their change from one sample to the next."""
    return np.asarray(now(mix) * np.array([-1, 1])[:, None])


def bend(mix: Floats) -> Floats:
    """Their second difference."""
    return np.asarray(now(mix) * np.array([1, -2, 1])[:, None])
