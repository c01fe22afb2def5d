"""3D poses from one person's 2D keypoints, with how they move over the floor and how sure that is."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from ..arrays import Bools, Floats, unit
from ..files import RESOURCES
from ..geometry.body import JOINTS, MIRROR, PELVIS, mirrored
from .encoder_model import load_model

WEIGHTS_FILE = RESOURCES / "lifter.npz"

_FLIP = np.array([-1, 1, 1], np.float32)


@dataclass(frozen=True, eq=False)
class Lifted:
    """In metres, for a person of average height.

    The axes are the picture's right, its down, and the line of sight from the camera to the person.
    A doubt is the mean size of the error that the network expects.
    """

    seen: Bools
    """(samples,): elsewhere, everything is guessed from the samples around."""
    poses: Floats
    """(samples, 15, 3) about the pelvis."""
    up: Floats
    """(samples, 3): the direction against gravity."""
    velocity: Floats
    """(samples, 3): the pelvis's, over the floor."""
    clearance: Floats
    """(samples,): how much higher the lowest joint is than when standing."""
    contact: Floats
    """(samples, 2): the chance that the left and the right foot are planted."""
    pose_doubt: Floats
    """(samples, 15, 2): across the line of sight, and along it."""
    keypoint_doubt: Floats
    """(samples, 15): of the detector's points, at the person's distance."""
    velocity_doubt: Floats
    clearance_doubt: Floats


def lift(keypoints: Floats, rise: Floats | None = None) -> Lifted:
    """Lift (samples, 15, 3) x, y and confidence at 24 fps. Joints that are NaN are inferred from the rest.

    `rise` is the sine of the line of sight's angle above the level on each sample, if the camera is known.
    """
    count = len(keypoints)
    hints = np.zeros((count, 2, 2)) if rise is None else np.repeat(rise_hints(rise)[:, None], 2, axis=1)
    # The mirror image gives a second opinion, whose errors partly cancel those of the first.
    both = np.stack([keypoints, mirrored(keypoints)], axis=1)
    heads = ("pose", "up", "velocity", "clearance", "contact", "doubt")
    outputs, seen = load_model(WEIGHTS_FILE).run(both, *heads, hints=hints)
    poses, up, velocity, clearance, contact, doubt = outputs
    poses = poses.reshape(count, 2, len(JOINTS), 3)
    poses = (poses[:, 0] + mirrored(poses[:, 1])) / 2
    doubt = doubt.clip(-7, 2)
    of_joints = doubt[..., :-2].reshape(count, 2, 3, len(JOINTS))
    of_joints = np.exp((of_joints[:, 0] + of_joints[:, 1][..., MIRROR]) / 2).mT
    velocity_doubt, clearance_doubt = np.exp(doubt[..., -2:].mean(axis=1)).T
    return Lifted(
        seen=seen[:, 0],
        poses=poses - poses[:, PELVIS, None],
        up=unit(up[:, 0] + up[:, 1] * _FLIP),
        velocity=(velocity[:, 0] + velocity[:, 1] * _FLIP) / 2,
        clearance=clearance.mean(axis=(1, 2)).clip(0),
        contact=expit((contact[:, 0] + contact[:, 1, ::-1]) / 2),
        pose_doubt=of_joints[..., :2],
        keypoint_doubt=of_joints[..., 2],
        velocity_doubt=velocity_doubt,
        clearance_doubt=clearance_doubt,
    )


def rise_hints(rise: Floats) -> Floats:
    """(..., 2): the network's inputs for a known camera. They are zero for an unknown one."""
    return np.stack([np.ones_like(rise), 4 * rise], axis=-1)
