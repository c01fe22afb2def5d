"""How like a human body some joints are. It picks among readings of a file whose joints are unnamed."""

import numpy as np

from ..arrays import Floats, unit

# An adult's upper arm, forearm, shoulder width, thigh, shin, hip width and trunk, in leg lengths,
# and how far the logarithm of each varies between people and rigs.
_USUAL = np.array([0.34, 0.29, 0.42, 0.5, 0.5, 0.23, 0.58])
_SPREAD = np.array([0.15, 0.16, 0.25, 0.12, 0.12, 0.3, 0.15])
_LENGTH_NOISE = 0.08

HUMAN = 50.0
"""The misfit up to which joints pass for a person's. Children and stylised figures reach about 30."""


def misfit_of_lengths(lengths: Floats) -> Floats:
    """A sum of squared deviations, for (..., 7) lengths in the order above and in any unit."""
    leg = np.maximum(lengths[..., 3:5].sum(axis=-1, keepdims=True), 1e-12)
    return np.asarray(((np.log(np.maximum(lengths / leg, 1e-6) / _USUAL) / _SPREAD) ** 2).sum(axis=-1))


def misfit(limbs: Floats) -> float:
    """For (T, 12, 3) limb joints in the canonical order. Bones that differ by side or stretch add to it."""
    joints = limbs.reshape(-1, 2, 2, 3, 3)
    bones = np.linalg.norm(np.diff(joints, axis=3), axis=-1)
    roots = joints[:, :, :, 0]
    widths = np.linalg.norm(roots[:, :, 0] - roots[:, :, 1], axis=-1).mean(axis=0)
    trunk = np.linalg.norm((roots[:, 0] - roots[:, 1]).mean(axis=1), axis=-1).mean()
    usual = bones.mean(axis=(0, 2))
    unsteady = np.abs(bones - usual[:, None]).mean(axis=(0, 2)) / np.maximum(usual, 1e-12)
    lengths = np.r_[usual[0], widths[0], usual[1], widths[1], trunk]
    # Shoulders and hips turn against each other, but never all the way.
    across = unit(roots[:, :, 0] - roots[:, :, 1])
    crossed = (across[:, 0] * across[:, 1]).sum(axis=-1).mean() < 0
    return float(misfit_of_lengths(lengths) + ((unsteady / _LENGTH_NOISE) ** 2).sum() + HUMAN * crossed)


def bend_about(chains: Floats, leftward: Floats) -> Floats:
    """Sines of the bend of (T, sides, 3, 3) chains about (T, 3) `leftward`. A knee's is positive."""
    bones = unit(np.diff(chains, axis=2))
    return np.asarray((np.cross(bones[:, :, 0], bones[:, :, 1]) * unit(leftward)[:, None]).sum(axis=-1))
