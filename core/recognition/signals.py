"""Frame-by-frame measures of a body that do not depend on where it stands, which way it faces or its size."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ..arrays import Floats
from ..geometry import body as joints
from ..geometry.timing import MATCH_FPS
from ..geometry.view import heading


def signals(body: Floats) -> tuple[Floats, Floats]:
    """From (T, 15, 3) at 24 fps: (T, n) measures of the whole body, and (T, 2, m) of its two sides.

    A mirror image gives the same numbers with the two sides exchanged.
    """
    body = gaussian_filter1d(body / np.float32(max(joints.stature(body), 1e-3)), 0.8, axis=0, mode="nearest")
    angle = np.unwrap(np.radians(heading(body)))
    steady = gaussian_filter1d(angle, 3, mode="nearest")
    pelvis = body[:, joints.PELVIS]
    local = _facing(body - pelvis[:, None], steady[:, None])
    floor = np.percentile(body[..., 2].min(axis=1), 5)
    heights = body[..., 2] - floor
    travel = _facing(_rate(pelvis), steady)
    shoulders = local[:, joints.LEFT_SHOULDER] - local[:, joints.RIGHT_SHOULDER]
    hips = local[:, joints.LEFT_HIP] - local[:, joints.RIGHT_HIP]
    twist = np.arctan2(shoulders[:, 0], shoulders[:, 1]) - np.arctan2(hips[:, 0], hips[:, 1])
    ankles = local[:, [joints.LEFT_ANKLE, joints.RIGHT_ANKLE]]
    wrists = local[:, [joints.LEFT_WRIST, joints.RIGHT_WRIST]]
    neck, head = local[:, joints.NECK], local[:, joints.HEAD]
    whole = [
        heights[:, joints.PELVIS],
        heights[:, joints.HEAD],
        heights.min(axis=1),
        neck[:, 0],
        np.abs(neck[:, 1]),
        neck[:, 2],
        (head - neck)[:, 0],
        travel[:, 0],
        np.abs(travel[:, 1]),
        travel[:, 2],
        _rate(heights[:, joints.HEAD]),
        np.abs(_rate(steady)),
        np.abs(twist),
        np.abs(_rate(twist)),
        ankles[..., 0].mean(axis=1),
        _length(ankles[:, 0] - ankles[:, 1]),
        _length(wrists[:, 0] - wrists[:, 1]),
    ]
    left = _side(local, heights, body)
    right = _side(local[:, joints.MIRROR] * [1, -1, 1], heights[:, joints.MIRROR], body[:, joints.MIRROR])
    return np.column_stack(whole).astype(np.float32), np.stack([left, right], axis=1).astype(np.float32)


def _side(local: Floats, heights: Floats, body: Floats) -> Floats:
    """The left side's measures. Axes are forward, outward and up."""
    shoulder, hip = local[:, joints.LEFT_SHOULDER], local[:, joints.LEFT_HIP]
    hand, foot = local[:, joints.LEFT_WRIST] - shoulder, local[:, joints.LEFT_ANKLE] - hip
    return np.column_stack(
        [
            hand,
            local[:, joints.LEFT_ELBOW] - shoulder,
            heights[:, joints.LEFT_WRIST],
            _length(hand),
            _length(local[:, joints.LEFT_WRIST] - local[:, joints.HEAD]),
            _rate(hand),
            _length(_rate(hand)),
            _rate(_length(hand)),
            foot,
            local[:, joints.LEFT_KNEE] - hip,
            heights[:, joints.LEFT_ANKLE],
            _length(foot),
            _rate(foot),
            _length(_rate(body[:, joints.LEFT_ANKLE])),
            _rate(_length(foot)),
        ]
    )


def _facing(vectors: Floats, angle: Floats) -> Floats:
    """World vectors as forward, left and up for a body that faces `angle`."""
    x, y, z = np.moveaxis(vectors, -1, 0)
    cos, sin = np.cos(angle), np.sin(angle)
    return np.stack([cos * x + sin * y, cos * y - sin * x, z], axis=-1)


def _rate(values: Floats) -> Floats:
    return np.gradient(values, 1 / MATCH_FPS, axis=0) if len(values) > 1 else np.zeros_like(values)


def _length(vectors: Floats) -> Floats:
    return np.asarray(np.linalg.norm(vectors, axis=-1))
