"""The canonical body: the 15 joints that every rig and every 2D detector is reduced to.

The neck is midway between the shoulders, the pelvis midway between the hips, and the head between the ears.
"""

from typing import Literal

import numpy as np

from ..arrays import Floats

Side = Literal["left", "right", "centre"]

JOINTS = (
    "head",
    "neck",
    "pelvis",
    "left_shoulder",
    "left_elbow",
    "left_wrist",
    "right_shoulder",
    "right_elbow",
    "right_wrist",
    "left_hip",
    "left_knee",
    "left_ankle",
    "right_hip",
    "right_knee",
    "right_ankle",
)
HEAD, NECK, PELVIS = 0, 1, 2
LEFT_SHOULDER, LEFT_ELBOW, LEFT_WRIST = 3, 4, 5
RIGHT_SHOULDER, RIGHT_ELBOW, RIGHT_WRIST = 6, 7, 8
LEFT_HIP, LEFT_KNEE, LEFT_ANKLE = 9, 10, 11
RIGHT_HIP, RIGHT_KNEE, RIGHT_ANKLE = 12, 13, 14

BONES = (
    (PELVIS, NECK),
    (NECK, HEAD),
    (NECK, LEFT_SHOULDER),
    (LEFT_SHOULDER, LEFT_ELBOW),
    (LEFT_ELBOW, LEFT_WRIST),
    (NECK, RIGHT_SHOULDER),
    (RIGHT_SHOULDER, RIGHT_ELBOW),
    (RIGHT_ELBOW, RIGHT_WRIST),
    (PELVIS, LEFT_HIP),
    (LEFT_HIP, LEFT_KNEE),
    (LEFT_KNEE, LEFT_ANKLE),
    (PELVIS, RIGHT_HIP),
    (RIGHT_HIP, RIGHT_KNEE),
    (RIGHT_KNEE, RIGHT_ANKLE),
)
"""(parent, child) pairs. A bone has the side of its child."""

MIRROR = np.array([0, 1, 2, 6, 7, 8, 3, 4, 5, 12, 13, 14, 9, 10, 11])
"""`body[..., MIRROR, :]` swaps left and right."""

SIDES: tuple[Side, ...] = tuple(
    "left" if name.startswith("left") else "right" if name.startswith("right") else "centre"
    for name in JOINTS
)

SIDE_COLOURS: dict[Side, tuple[int, int, int]] = {
    "left": (66, 133, 244),
    "right": (234, 76, 70),
    "centre": (196, 200, 208),
}
"""RGB. Left is blue and right is red, in every panel."""


def mirrored(body: Floats) -> Floats:
    """The mirror image of (..., 15, 2 or 3) positions: x is negated, and left and right change names.

    Seen from `view.mirrored()`, a mirrored 3D body gives the mirror image of the original seen from `view`.
    """
    image = body[..., MIRROR, :]
    image[..., 0] *= -1
    return image


def chain_length(body: Floats, *chain: int) -> float:
    """The median length of a chain of joints, over both sides and all the poses of (..., 15, 3)."""
    joints = body[..., np.array([chain, MIRROR[list(chain)]]), :]
    lengths = np.sort(np.linalg.norm(np.diff(joints, axis=-2), axis=-1).sum(axis=-1), axis=None)
    return float(lengths[(len(lengths) - 1) // 2] + lengths[len(lengths) // 2]) / 2


def stature(body: Floats) -> float:
    """About how tall the person of (..., 15, 3) poses stands, whatever they are doing."""
    return 1.3 * (chain_length(body, LEFT_HIP, LEFT_KNEE, LEFT_ANKLE) + chain_length(body, PELVIS, NECK))
