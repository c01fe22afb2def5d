"""Unit quaternions as (..., 4) arrays in SciPy's order: x, y, z, w.

SciPy's `Rotation` takes longer to import, and to convert Euler angles, than a take takes to load.
"""

import numpy as np

from ..arrays import Floats

IDENTITY = np.array([0, 0, 0, 1], dtype=np.float32)


def from_euler(axes: str, radians: Floats) -> Floats:
    """The product of turns about `axes` (such as "ZXY", left to right) by (..., len(axes)) angles."""
    cosines, sines = np.cos(radians / 2), np.sin(radians / 2)
    zero = np.zeros(radians.shape[:-1], radians.dtype)
    vector, w = [zero, zero, zero], zero + 1
    for position, axis in enumerate(axes):
        i = "XYZ".index(axis)
        j, k = (i + 1) % 3, (i + 2) % 3
        cos, sin = cosines[..., position], sines[..., position]
        vector[i], w = vector[i] * cos + w * sin, w * cos - vector[i] * sin
        vector[j], vector[k] = vector[j] * cos + vector[k] * sin, vector[k] * cos - vector[j] * sin
    return np.stack([*vector, w], axis=-1)


def to_matrices(quaternions: Floats) -> Floats:
    """(..., 3, 3) matrices that turn column vectors."""
    x, y, z, w = np.moveaxis(quaternions, -1, 0) * quaternions.dtype.type(np.sqrt(2))
    xx, yy, zz, xy, xz, yz, wx, wy, wz = x * x, y * y, z * z, x * y, x * z, y * z, w * x, w * y, w * z
    entries = [1 - yy - zz, xy - wz, xz + wy, xy + wz, 1 - xx - zz, yz - wx, xz - wy, yz + wx, 1 - xx - yy]
    return np.stack(entries, axis=-1).reshape(*quaternions.shape[:-1], 3, 3)


def in_basis(quaternions: Floats, basis: Floats) -> Floats:
    """The same turns after each vector v has become `basis @ v`. The (3, 3) basis may be a reflection."""
    change = np.eye(4, dtype=quaternions.dtype)
    change[:3, :3] = basis * np.sign(np.linalg.det(basis))
    return (quaternions.reshape(-1, 4) @ change.T).reshape(quaternions.shape)


def slerp(start: Floats, end: Floats, share: Floats) -> Floats:
    """`share` of the shorter way from `start` to `end`; `share` broadcasts against (..., 1)."""
    dot = (start * end).sum(axis=-1, keepdims=True)
    turn = np.arccos(np.minimum(np.abs(dot), 1)) / np.pi
    # sinc keeps the weights finite where the two are equal.
    blend = start * (1 - share) * np.sinc((1 - share) * turn)
    blend = blend + end * np.where(dot < 0, -share, share) * np.sinc(share * turn)
    return np.asarray(blend / np.linalg.norm(blend, axis=-1, keepdims=True), dtype=start.dtype)
