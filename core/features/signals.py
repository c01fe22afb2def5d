"""Measures of a body, frame by frame, that do not depend on its place, heading or size."""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ..arrays import Floats
from ..geometry import body as joints
from ..geometry.timing import MATCH_FPS
from ..geometry.view import heading


class Limb(NamedTuple):
    measures: Floats
    """(T, 2, n), left then right. Axes are forward, outward and up."""
    speed: Floats
    """(T, 2), of the hand or foot."""


def signals(body: Floats) -> tuple[Floats, list[Limb]]:
    """From (T, 15, 3) at 24 fps: (T, n) measures of the whole body, and those of the arms and the legs.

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
    # Each array gains an axis of sides, on which the right half is mirrored to look like a left one.
    local = np.stack([local, local[:, joints.MIRROR] * [1, -1, 1]], axis=1)
    heights, body = (np.stack([each, each[:, joints.MIRROR]], axis=1) for each in (heights, body))
    return np.column_stack(whole), [_arm(local, heights), _leg(local, heights, body)]


def _arm(local: Floats, heights: Floats) -> Limb:
    shoulder, elbow, wrist, head = (
        local[:, :, joint]
        for joint in (joints.LEFT_SHOULDER, joints.LEFT_ELBOW, joints.LEFT_WRIST, joints.HEAD)
    )
    speed = _length(_rate(wrist - shoulder))
    measures = _chain(wrist - shoulder, elbow - shoulder, heights[:, :, joints.LEFT_WRIST], speed)
    return Limb(np.dstack([*measures, _length(wrist - head)]), speed)


def _leg(local: Floats, heights: Floats, body: Floats) -> Limb:
    hip, knee, ankle = (
        local[:, :, joint] for joint in (joints.LEFT_HIP, joints.LEFT_KNEE, joints.LEFT_ANKLE)
    )
    # Against the ground, so that a planted foot is still.
    speed = _length(_rate(body[:, :, joints.LEFT_ANKLE]))
    return Limb(np.dstack(_chain(ankle - hip, knee - hip, heights[:, :, joints.LEFT_ANKLE], speed)), speed)


def _chain(end: Floats, middle: Floats, height: Floats, speed: Floats) -> list[Floats]:
    return [end, middle, height, _length(end), _rate(end), _rate(_length(end)), speed]


def _facing(vectors: Floats, angle: Floats) -> Floats:
    """World vectors as forward, left and up for a body that faces `angle`."""
    x, y, z = np.moveaxis(vectors, -1, 0)
    cos, sin = np.cos(angle), np.sin(angle)
    return np.stack([cos * x + sin * y, cos * y - sin * x, z], axis=-1)


def _rate(values: Floats) -> Floats:
    return np.gradient(values, 1 / MATCH_FPS, axis=0) if len(values) > 1 else np.zeros_like(values)


def _length(vectors: Floats) -> Floats:
    return np.asarray(np.linalg.norm(vectors, axis=-1))
