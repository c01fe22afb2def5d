"""How far apart two sets of (..., 15, 3) poses are, joint by joint, in their own unit.

Only the 12 limb joints count: rigs and detectors disagree on where the head, the neck and the pelvis are.
"""

import numpy as np

from ..arrays import Bools, Floats
from ..geometry.body import JOINTS, LEFT_HIP, LEFT_SHOULDER, RIGHT_HIP

LIMBS = slice(LEFT_SHOULDER, None)
LIMB_JOINTS = JOINTS[LIMBS]


def hips(poses: Floats) -> Floats:
    """(..., 1, 3): the point midway between the hips."""
    return np.asarray(poses[..., [LEFT_HIP, RIGHT_HIP], :].mean(axis=-2, keepdims=True))


def complete(poses: Floats) -> Bools:
    """Whether each pose has all its limbs."""
    return np.asarray(np.isfinite(poses[..., LIMBS, :]).all(axis=(-2, -1)))


def joint_errors(poses: Floats, truth: Floats) -> Floats:
    """(..., 12) with the hips together. Their mean is MPJPE."""
    apart = (poses - hips(poses)) - (truth - hips(truth))
    return np.asarray(np.linalg.norm(apart[..., LIMBS, :], axis=-1))


def aligned_joint_errors(poses: Floats, truth: Floats) -> Floats:
    """(..., 12) after each pose's best rotation, scale and shift. Their mean is PA-MPJPE."""
    return np.asarray(np.linalg.norm((laid_over(poses, truth) - truth)[..., LIMBS, :], axis=-1))


def laid_over(poses: Floats, truth: Floats) -> Floats:
    """Each pose turned, scaled and shifted onto its truth by least squares (Procrustes), never mirrored."""
    centre = truth[..., LIMBS, :].mean(axis=-2, keepdims=True)
    centred = poses - poses[..., LIMBS, :].mean(axis=-2, keepdims=True)
    turned = centred @ best_rotation(centred[..., LIMBS, :], truth[..., LIMBS, :] - centre)
    limbs = turned[..., LIMBS, :]
    products = (limbs * (truth[..., LIMBS, :] - centre)).sum(axis=(-2, -1), keepdims=True)
    return np.asarray(centre + turned * products / (limbs**2).sum(axis=(-2, -1), keepdims=True).clip(1e-20))


def best_rotation(points: Floats, target: Floats) -> Floats:
    """(..., 3, 3) such that `points @ rotation` is nearest to `target`, both (..., N, 3)."""
    left, _, right = np.linalg.svd(points.mT @ target)
    left[..., -1] *= np.sign(np.linalg.det(left @ right))[..., None]
    return np.asarray(left @ right)
