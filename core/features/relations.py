"""Distances, orientations and inner angles among the 15 joints of a 2D pose (Gupta 2016, section 4.2.2)."""

from itertools import combinations

import numba
import numpy as np

from ..arrays import Floats, Ints
from ..geometry.body import HEAD, JOINTS, LEFT_HIP, LEFT_SHOULDER, NECK, PELVIS, RIGHT_HIP, RIGHT_SHOULDER

PAIRS = np.array(list(combinations(range(len(JOINTS)), 2)))
_PAIR_NUMBER = {(int(first), int(second)): number for number, (first, second) in enumerate(PAIRS)}
# For each triangle of joints a < b < c, its sides ab, ac and bc.
_TRIANGLES = np.array(
    [
        [_PAIR_NUMBER[side] for side in combinations(corners, 2)]
        for corners in combinations(range(len(JOINTS)), 3)
    ]
)

DISTANCES = slice(0, len(PAIRS))
ORIENTATIONS = slice(DISTANCES.stop, DISTANCES.stop + 2 * len(PAIRS))
"""A cosine and a sine for each pair, since an angle would jump where it wraps round."""
ANGLES = slice(ORIENTATIONS.stop, ORIENTATIONS.stop + _TRIANGLES.size)

_TRUNK = (HEAD, NECK, PELVIS, LEFT_SHOULDER, RIGHT_SHOULDER, LEFT_HIP, RIGHT_HIP)
TRUNK_PAIRS = np.isin(PAIRS, _TRUNK).all(axis=1)

_PI = np.float32(np.pi)


def relations(poses: Floats) -> Floats:
    """(relations, n) for (n, 15, 2) poses. Distances are in the poses' own unit."""
    x, y = np.ascontiguousarray(poses.T, np.float32)
    across, down = x[PAIRS[:, 1]] - x[PAIRS[:, 0]], y[PAIRS[:, 1]] - y[PAIRS[:, 0]]
    return _relate(across, down, np.arctan2(down, across), _TRIANGLES)


def relation_weights(joint_weights: Floats) -> Floats:
    """(relations, n) for (n, 15): a relation is as sure as the least sure of its joints."""
    pairs = joint_weights.T[PAIRS].min(axis=1)
    return np.concatenate([pairs, pairs, pairs, pairs[_TRIANGLES].min(axis=1).repeat(3, axis=0)])


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _relate(across: Floats, down: Floats, orientations: Floats, triangles: Ints) -> Floats:
    pairs, count = across.shape
    values = np.empty((3 * pairs + triangles.size, count), np.float32)
    for pair in range(pairs):
        for n in range(count):
            distance = np.sqrt(across[pair, n] * across[pair, n] + down[pair, n] * down[pair, n])
            inverse = np.float32(1) / max(distance, np.float32(1e-12))
            values[pair, n] = distance
            values[pairs + pair, n] = across[pair, n] * inverse
            values[2 * pairs + pair, n] = down[pair, n] * inverse
    for triangle in range(len(triangles)):
        ab, ac, bc = triangles[triangle]
        row = 3 * (pairs + triangle)
        for n in range(count):
            at_a = _PI - abs(_PI - abs(orientations[ab, n] - orientations[ac, n]))
            at_c = _PI - abs(_PI - abs(orientations[bc, n] - orientations[ac, n]))
            values[row, n], values[row + 1, n], values[row + 2, n] = at_a, _PI - at_a - at_c, at_c
    return values
