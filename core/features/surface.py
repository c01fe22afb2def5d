"""Points on tapered cylinders round a body's bones, and which of them a view can see (Gupta 2016, 3.2)."""

from dataclasses import dataclass
from functools import cache

import numba
import numpy as np

from ..arrays import Bools, Floats, Ints, unit
from ..geometry import body as joint
from ..geometry.view import View

POINT_COUNT = 400

_LEG_M = 0.83
# A cylinder's two joints, how far it runs on past the second (for the skull, a hand or a foot) as a share of
# the bone, and its usual length and two radii in metres, on a figure whose legs are _LEG_M long.
_CYLINDERS = (
    (joint.PELVIS, joint.NECK, 0.0, 0.5, 0.12, 0.13),
    (joint.NECK, joint.HEAD, 0.5, 0.3, 0.06, 0.09),
    (joint.RIGHT_SHOULDER, joint.LEFT_SHOULDER, 0.0, 0.34, 0.06, 0.06),
    (joint.LEFT_SHOULDER, joint.LEFT_ELBOW, 0.0, 0.28, 0.055, 0.04),
    (joint.RIGHT_SHOULDER, joint.RIGHT_ELBOW, 0.0, 0.28, 0.055, 0.04),
    (joint.LEFT_HIP, joint.LEFT_KNEE, 0.0, 0.41, 0.085, 0.055),
    (joint.RIGHT_HIP, joint.RIGHT_KNEE, 0.0, 0.41, 0.085, 0.055),
    (joint.LEFT_ELBOW, joint.LEFT_WRIST, 0.5, 0.36, 0.042, 0.032),
    (joint.RIGHT_ELBOW, joint.RIGHT_WRIST, 0.5, 0.36, 0.042, 0.032),
    (joint.LEFT_KNEE, joint.LEFT_ANKLE, 0.15, 0.47, 0.055, 0.042),
    (joint.RIGHT_KNEE, joint.RIGHT_ANKLE, 0.15, 0.47, 0.055, 0.042),
)
_TRUNK, _HEAD, _SHOULDERS = 0, 1, 2
_UPPER_ARMS, _THIGHS, _UPPER_LIMBS, _LOWER_LIMBS = slice(3, 5), slice(5, 7), slice(3, 7), slice(7, 11)
_TABLE = np.array(_CYLINDERS, np.float32)
_FIRST, _SECOND = _TABLE[:, :2].T.astype(int)
_OVERHANGS, _LENGTHS, _RADII = _TABLE[:, 2:3], _TABLE[:, 3], _TABLE[:, 4:].copy()
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


def _spread_points() -> tuple[Ints, Floats, Floats]:
    """Each point's cylinder, share of its length and angle round it: a spiral, evenly dense over the body."""
    areas = _LENGTHS * _RADII.sum(axis=1)
    bounds = np.concatenate([[0], np.cumsum(areas)]) / areas.sum()
    places = np.interp((np.arange(POINT_COUNT) + 0.5) / POINT_COUNT, bounds, np.arange(len(bounds)))
    angles = np.arange(POINT_COUNT) * _GOLDEN_ANGLE
    return places.astype(np.int32), (places % 1).astype(np.float32), angles.astype(np.float32)


_OWNERS, _SHARES, _ANGLES = _spread_points()
_POINT_RADII = _RADII[_OWNERS, 0] * (1 - _SHARES) + _RADII[_OWNERS, 1] * _SHARES


@dataclass(frozen=True, eq=False)
class Surface:
    """A point keeps its number on every sample, in every view and on every body."""

    points: Floats
    """(samples, 3, POINT_COUNT) in metres."""
    normals: Floats
    ends: Floats
    """(samples, cylinders, 2, 3)."""
    scale: float
    """The body's size, where an average adult's is 1."""

    @classmethod
    def of(cls, body: Floats) -> "Surface":
        """For a (samples, 15, 3) body."""
        body = np.asarray(body, np.float32)
        scale = joint.chain_length(body, joint.LEFT_HIP, joint.LEFT_KNEE, joint.LEFT_ANKLE) / _LEG_M
        starts = body[:, _FIRST]
        spans = (body[:, _SECOND] - starts) * (1 + _OVERHANGS)
        along = unit(spans)
        across = _across(along)

        def by_point(vectors: Floats) -> Floats:
            return np.take(vectors.swapaxes(1, 2), _OWNERS, axis=2)

        normals = by_point(across) * np.cos(_ANGLES) + by_point(np.cross(along, across)) * np.sin(_ANGLES)
        points = by_point(starts) + by_point(spans) * _SHARES + normals * (scale * _POINT_RADII)
        return cls(points, normals, np.stack([starts, starts + spans], axis=2), scale)

    def seen_from(self, view: View) -> tuple[Floats, Bools]:
        """(samples, 3, POINT_COUNT) right, down and depth, and (samples, POINT_COUNT): which are visible."""
        axes = view.axes().astype(np.float32)
        seen = axes @ self.points
        visible = axes[2] @ self.normals < 0
        ends = (self.ends.reshape(-1, 3) @ axes.T).reshape(self.ends.shape)
        _hide_covered(seen, ends, self.scale * _RADII, _OWNERS, visible)
        return seen, visible


@cache
def neighbours(reach_m: float) -> Ints:
    """(POINT_COUNT, n): each point, then those near it on its cylinder, nearest first; it pads its row."""
    places = np.column_stack(
        [_SHARES * _LENGTHS[_OWNERS], _POINT_RADII * np.cos(_ANGLES), _POINT_RADII * np.sin(_ANGLES)]
    )
    gaps = np.where(_OWNERS[:, None] == _OWNERS, np.linalg.norm(places[:, None] - places, axis=-1), np.inf)
    order = gaps.argsort(axis=1)[:, : (gaps <= reach_m).sum(axis=1).max()]
    return np.where(np.take_along_axis(gaps, order, axis=1) <= reach_m, order, order[:, :1])


def _across(along: Floats) -> Floats:
    """A direction square to each cylinder. Joints tell no twist, so each only swings from its parent."""
    spine, leftward = along[:, _TRUNK, None], along[:, _SHOULDERS, None]
    forward = unit(np.cross(leftward, spine))
    across = np.repeat(forward, along.shape[1], axis=1)
    across[:, _HEAD, None] = _swung(forward, spine, along[:, _HEAD, None])
    # A swing has no defined twist at half a turn, so arms start from where they can never point away from.
    arms_at_rest = unit(leftward * np.array([[1], [-1]], np.float32) - spine + forward)
    across[:, _UPPER_ARMS] = _swung(unit(np.cross(arms_at_rest, spine)), arms_at_rest, along[:, _UPPER_ARMS])
    across[:, _THIGHS] = _swung(forward, -spine, along[:, _THIGHS])
    across[:, _LOWER_LIMBS] = _swung(across[:, _UPPER_LIMBS], along[:, _UPPER_LIMBS], along[:, _LOWER_LIMBS])
    return across


def _swung(square: Floats, start: Floats, end: Floats) -> Floats:
    """`square`, which is square to `start`, after the shortest rotation from `start` to `end`."""
    share = np.vecdot(square, end) / (1 + np.vecdot(start, end)).clip(1e-6)
    return unit(square - share[..., None] * (start + end))


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _hide_covered(seen: Floats, ends: Floats, radii: Floats, owners: Ints, visible: Bools) -> None:
    """Hide the points that lie inside or behind another cylinder, whose ends are taken as round."""
    zero, one = np.float32(0), np.float32(1)
    for sample in range(len(seen)):
        xs, ys, zs, shown = seen[sample, 0], seen[sample, 1], seen[sample, 2], visible[sample]
        for cylinder in range(len(radii)):
            start, end = ends[sample, cylinder, 0], ends[sample, cylinder, 1]
            x0, y0, z0 = start[0], start[1], start[2]
            dx, dy, dz = end[0] - x0, end[1] - y0, end[2] - z0
            inverse = one / (dx * dx + dy * dy + np.float32(1e-12))
            base, taper = radii[cylinder, 0], radii[cylinder, 1] - radii[cylinder, 0]
            for point in range(len(xs)):
                x, y = xs[point] - x0, ys[point] - y0
                share = min(max((x * dx + y * dy) * inverse, zero), one)
                x, y, radius = x - share * dx, y - share * dy, base + share * taper
                ahead = min(zs[point] - z0 - share * dz, zero)
                clear = x * x + y * y + ahead * ahead >= radius * radius
                shown[point] &= clear | (owners[point] == cylinder)
