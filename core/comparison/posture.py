"""What remains of (T, 15, 3) poses, Z up, without a person's build, place and heading."""

import numpy as np

from ..arrays import Floats, unit
from ..geometry import body as joint
from ..geometry.body import BONES, JOINTS
from ..geometry.view import heading
from ..motion.posing import PARENTS, USUAL_LENGTHS, bone_lengths
from .distances import hips

_HINGES = np.array([joint.LEFT_ELBOW, joint.RIGHT_ELBOW, joint.LEFT_KNEE, joint.RIGHT_KNEE])
_SHOULDERS, _HIPS = [joint.LEFT_SHOULDER, joint.RIGHT_SHOULDER], [joint.LEFT_HIP, joint.RIGHT_HIP]

ANGLED_JOINTS = tuple(JOINTS[index] for index in (*_SHOULDERS, *_HIPS, *_HINGES))


def with_trunk(poses: Floats) -> Floats:
    """A copy, in 2D or 3D, whose neck and pelvis lie between the shoulders and between the hips."""
    poses = np.array(poses, float)
    poses[:, joint.NECK], poses[:, joint.PELVIS] = poses[:, _SHOULDERS].mean(axis=1), hips(poses)[:, 0]
    return poses


def with_bones(poses: Floats, lengths: Floats) -> Floats:
    """The same bone directions on another build, with the pelvis at the origin.

    Each bone's median length becomes the given one of `bone_lengths`, so a trunk that curls still shortens.
    """
    bones = poses - poses[:, PARENTS]
    return _assembled(bones * (lengths / np.maximum(bone_lengths(poses), 1e-6))[:, None])


def _assembled(bones: Floats) -> Floats:
    built = np.zeros((len(bones), len(JOINTS), 3))
    for parent, child in BONES:
        built[:, child] = built[:, parent] + bones[:, child]
    return built


def turned(poses: Floats, degrees: Floats | float) -> Floats:
    """Turned counter-clockwise about the Z axis, by one angle or by one for each pose."""
    flat = (poses[..., 0] + 1j * poses[..., 1]) * np.exp(1j * np.radians(degrees))[..., None]
    return np.stack([flat.real, flat.imag, poses[..., 2]], axis=-1)


def best_turn(poses: Floats, target: Floats, each: bool = False) -> Floats:
    """The degrees about Z that lay poses best over others: one angle for all, or one for each."""
    products = (target[..., 0] + 1j * target[..., 1]) * (poses[..., 0] - 1j * poses[..., 1])
    return np.asarray(np.angle(products.sum(axis=-1 if each else None), deg=True))


def standard(poses: Floats) -> Floats:
    """Each pose by itself on the standard build, facing +X."""
    built = _assembled(unit(poses - poses[:, PARENTS]) * USUAL_LENGTHS[:, None])
    return turned(built, -heading(built))


def joint_angles(poses: Floats) -> Floats:
    """(T, 8) degrees for `ANGLED_JOINTS`: how far each is bent from a straight limb along the trunk."""
    return np.concatenate([_between(_limbs_in_trunk(poses), np.array([0, 0, -1.0])), _bends(poses)], axis=1)


def angle_errors(poses: Floats, reference: Floats) -> Floats:
    """(T, 8) degrees. A shoulder or a hip is also wrong if its limb is raised as far in another direction."""
    swings = _between(_limbs_in_trunk(poses), _limbs_in_trunk(reference))
    return np.concatenate([swings, np.abs(_bends(poses) - _bends(reference))], axis=1)


def _bends(poses: Floats) -> Floats:
    return _between(poses[:, _HINGES] - poses[:, _HINGES - 1], poses[:, _HINGES + 1] - poses[:, _HINGES])


def _limbs_in_trunk(poses: Floats) -> Floats:
    """(T, 4, 3): the upper arms in the axes of the chest, and the thighs in those of the hips."""
    up, limbs = unit(poses[:, joint.NECK] - poses[:, joint.PELVIS]), []
    for pair in (_SHOULDERS, _HIPS):
        forward = unit(np.cross(poses[:, pair[0]] - poses[:, pair[1]], up))
        axes = np.stack([forward, np.cross(up, forward), up], axis=-1)
        limbs.append((poses[:, np.add(pair, 1)] - poses[:, pair]) @ axes)
    return np.concatenate(limbs, axis=1)


def _between(first: Floats, second: Floats) -> Floats:
    across = np.linalg.norm(np.cross(first, second), axis=-1)
    return np.asarray(np.degrees(np.arctan2(across, (first * second).sum(axis=-1))))
