"""3D poses from one person's 2D keypoints, by the encoder's network."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, unit
from ..geometry.body import JOINTS, PELVIS, mirrored
from .encoder_model import Model, load_model


@dataclass(frozen=True, eq=False)
class Lifted:
    """The axes are the picture's right, its down, and the line of sight from the camera to the person."""

    poses: Floats
    """(samples, 15, 3) about the pelvis, in metres for a person of average height. NaN where unseen."""
    up: Floats
    """(samples, 3): the direction against gravity. NaN where unseen."""


def lift(keypoints: Floats, model: Model | None = None) -> Lifted:
    """Lift (samples, 15, 3) x, y and confidence at 24 fps. Joints that are NaN are inferred from the rest."""
    both = np.stack([keypoints, mirrored(keypoints)], axis=1)
    (poses, up), seen = (model or load_model()).run(both, "pose", "up")
    # The mirror image gives a second opinion, whose errors partly cancel those of the first.
    poses = poses.reshape(len(poses), 2, len(JOINTS), 3)
    poses = (poses[:, 0] + mirrored(poses[:, 1])) / 2
    poses -= poses[:, PELVIS, None]
    up = unit(up[:, 0] + up[:, 1] * (-1, 1, 1))
    poses[~seen[:, 0]] = up[~seen[:, 0]] = np.nan
    return Lifted(poses, up)
