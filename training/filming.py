"""Turn mocap into the keypoints that a detector would give on a short, ordinary video of it."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from motrellis.core.geometry import body as joints
from motrellis.core.geometry.timing import interpolate
from motrellis.core.geometry.view import View

LEGS = [joints.LEFT_KNEE, joints.LEFT_ANKLE, joints.RIGHT_KNEE, joints.RIGHT_ANKLE]
# Hands and feet are found less precisely than the trunk.
_RELATIVE_NOISE = np.array([1, 1, 1, 1, 1.5, 2, 1, 1.5, 2, 1, 1.5, 2, 1, 1.5, 2])[:, None]


def excerpt(body, rng):
    """One to two seconds from about the middle of an action, played up to 40% faster or slower."""
    speed = np.exp(rng.uniform(-0.35, 0.35))
    span = min(rng.uniform(24, 48) * speed, len(body) - 1)
    start = (len(body) - 1 - span) * rng.uniform(0.25, 0.75)
    return interpolate(body, np.arange(start, start + span + 1e-9, speed))


def film(body, rng, crop_legs=False, view=None):
    """(samples, 15, 3) keypoints of a reproportioned body, in perspective, with a detector's errors."""
    body = _reproportioned(body, rng)
    axes = (view or View(rng.uniform(0, 360), rng.uniform(65, 95))).axes()
    camera = (body - body[:, joints.PELVIS, None]) @ axes.T
    distance, roll = rng.uniform(3, 10), rng.normal(0, np.radians(3))
    points = camera[..., :2] * distance / (distance + camera[..., 2:])
    points = points @ [[np.cos(roll), np.sin(roll)], [-np.sin(roll), np.cos(roll)]]
    drift = 3 * gaussian_filter1d(rng.normal(size=points.shape), 2.5, axis=0, mode="wrap")
    points += rng.uniform(0.005, 0.02) * _RELATIVE_NOISE * (drift + 0.5 * rng.normal(size=points.shape))
    points[:, joints.NECK] = points[:, [joints.LEFT_SHOULDER, joints.RIGHT_SHOULDER]].mean(axis=1)
    points[:, joints.PELVIS] = points[:, [joints.LEFT_HIP, joints.RIGHT_HIP]].mean(axis=1)
    keypoints = np.insert(points, 2, 1.0, axis=-1)
    if crop_legs:
        keypoints[:, LEGS] = np.nan
    return keypoints.astype(np.float32)


def _reproportioned(body, rng):
    stretches = np.exp(rng.normal(0, 0.08, len(joints.JOINTS)))
    stretches = np.sqrt(stretches * stretches[joints.MIRROR])
    changed = np.array(body, float)
    for parent, child in joints.BONES:
        changed[:, child] = changed[:, parent] + stretches[child] * (body[:, child] - body[:, parent])
    return changed
