"""Keypoints as the encoder's network sees them: free of the picture's origin and scale."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ..arrays import Bools, Floats
from ..geometry.body import JOINTS, NECK
from .encoder_motion import BONE_LENGTHS, CHILDREN, PARENTS

REACH = 2
"""How many samples to either side each row of inputs holds."""
INPUT_COUNT = (2 * REACH + 1) * (2 * len(JOINTS) + 2) + 2 * len(JOINTS)

_SIZE_SIGMA = 10.0
_LEAST_CONFIDENCE = 0.02
_LARGEST = 6.0


def usable(keypoints: Floats) -> Bools:
    """(..., 15): the joints that were found, where the neck was too, since they are measured from it."""
    found = np.isfinite(keypoints[..., 0] + keypoints[..., 1]) & (keypoints[..., 2] > _LEAST_CONFIDENCE)
    return found & found[..., NECK, None]


def network_inputs(keypoints: Floats, step: int = 1) -> Floats:
    """(samples / step, ..., INPUT_COUNT) for (samples, ..., 15, 3) x, y and confidence, NaN where unseen.

    A row holds the pose about the neck, how it differs on the samples around, how the neck moves through
    the picture, and the confidences. Neck and pelvis must be there whenever shoulders and hips are.
    """
    x, y, confidence = np.moveaxis(keypoints, -1, 0).astype(np.float32, order="C")
    seen = usable(keypoints)
    points = np.where(seen, x + 1j * y, 0)
    confidence = np.where(seen, confidence.clip(max=1), 0)
    scale = _inverse_size(points, confidence)[::step]
    neck = points[..., NECK, None]
    pose, now = (points - neck) * seen, np.arange(0, len(points), step)
    parts = [2 * pose[now]]
    for offset in (*range(-REACH, 0), *range(1, REACH + 1)):
        then = (now + offset).clip(0, len(points) - 1)
        both, gain = seen[now] & seen[then], np.float32(8 / abs(offset))
        parts += [
            gain * both * (pose[then] - pose[now]),
            2 * gain * both[..., NECK, None] * (neck[then] - neck[now]),
        ]
    # Where the neck is, against where it has been and will be, tells of slow rises and falls.
    present = seen[..., NECK, None].astype(np.float32)
    usual = _smoothed(neck) / _smoothed(present).clip(1e-6)
    parts.append(4 * present[now] * (neck - usual)[now])
    geometry = (np.concatenate(parts, axis=-1) * scale).astype(np.complex64).view(np.float32)
    return np.concatenate([geometry.clip(-_LARGEST, _LARGEST), confidence[now], seen[now]], axis=-1)


def _inverse_size(points: Floats, confidence: Floats) -> Floats:
    """Roughly metres a pixel, from the bones that are seen over a second or two."""
    weights = (confidence[..., PARENTS] * confidence[..., CHILDREN]) ** 2
    pixels = (weights * np.abs(points[..., CHILDREN] - points[..., PARENTS])).sum(axis=-1, keepdims=True)
    metres = (weights @ BONE_LENGTHS)[..., None]
    return np.asarray(_smoothed(metres) / _smoothed(pixels).clip(1e-20))


def _smoothed(values: Floats) -> Floats:
    return np.asarray(gaussian_filter1d(values, _SIZE_SIGMA, axis=0, mode="constant", truncate=2.5))
