"""The solid figure that every renderer draws: a mannequin built on the 15 canonical joints alone.

Each part is the convex hull of two ellipsoids, which gives both a smooth mesh and a cheap exact outline.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from . import body as joint
from .body import SIDE_COLOURS, stature

Projector = Callable[[Floats], Floats]
"""Takes (N, 3) world points to (N, 3): x and y in pixels, and a depth that grows away from the camera."""

LIGHT = np.array([-0.3, -0.4, 1.0])
"""Towards the light that casts the shadow."""

_ANKLE_HEIGHT_M = 0.08
_MODEL_STATURE_M = 1.72
_VISOR_COLOUR = (58, 66, 82)
_UP = np.array([0.0, 0.0, 1.0])

# Radii in metres across, front to back and along the part, at its two ends.
_TRUNK = {
    "hips": ((0.150, 0.105, 0.100), (0.122, 0.088, 0.070)),
    "chest": ((0.122, 0.088, 0.070), (0.166, 0.112, 0.135)),
    "left collar": ((0.062, 0.066, 0.060), (0.046, 0.046, 0.030)),
    "right collar": ((0.062, 0.066, 0.060), (0.046, 0.046, 0.030)),
    "neck": ((0.050, 0.050, 0.040), (0.042, 0.044, 0.040)),
    "head": ((0.054, 0.062, 0.058), (0.079, 0.095, 0.092)),
    "visor": ((0.040, 0.026, 0.026), (0.040, 0.026, 0.026)),
}
_LIMBS = {
    "upper arm": ((0.056, 0.056, 0.056), (0.038, 0.038, 0.038)),
    "forearm": ((0.041, 0.041, 0.041), (0.026, 0.026, 0.026)),
    "hand": ((0.024, 0.032, 0.034), (0.021, 0.039, 0.044)),
    "thigh": ((0.082, 0.086, 0.086), (0.053, 0.055, 0.055)),
    "shin": ((0.055, 0.057, 0.057), (0.033, 0.035, 0.035)),
    "foot": ((0.037, 0.044, 0.046), (0.043, 0.024, 0.055)),
}
_CHEST, _NECK_AND_COLLARS = 1, slice(2, 5)
_RADII = np.array([*_TRUNK.values(), *(radii for radii in _LIMBS.values() for _ in range(2))])

PARTS = (*_TRUNK, *(name for name in _LIMBS for _ in range(2)))
"""Each limb's part comes twice: left, then right."""
PART_COLOURS = np.array(
    [_VISOR_COLOUR if name == "visor" else SIDE_COLOURS["centre"] for name in _TRUNK]
    + [SIDE_COLOURS["left"], SIDE_COLOURS["right"]] * len(_LIMBS)
)
"""(P, 3) RGB."""

_RIM_ANGLES = np.linspace(0, 2 * np.pi, 24, endpoint=False)


@dataclass(frozen=True)
class Figure:
    centres: Floats
    """(P, 2, 3): the ellipsoid at each end of each part."""
    frames: Floats
    """(P, 3, 3): rows are each part's across, front-to-back and lengthwise directions."""
    radii: Floats
    """(P, 2, 3) along those."""

    def outlines(self, project: Projector) -> tuple[Floats, Floats]:
        """Each part's convex outline in pixels, (P, N, 2), and its depth, (P,)."""
        tips = self.centres[:, :, None] + self.radii[..., None] * self.frames[:, None]
        points = np.concatenate([self.centres[:, :, None], tips], axis=2)
        seen = project(points.reshape(-1, 3)).reshape(points.shape)
        centres, axes = seen[:, :, :1, :2], seen[:, :, 1:, :2] - seen[:, :, :1, :2]
        # Directions start square to the part, so that its long sides come out straight.
        length = centres[:, 1, 0] - centres[:, 0, 0]
        angles = np.arctan2(length[:, 1], length[:, 0])[:, None] + _RIM_ANGLES + np.pi / len(_RIM_ANGLES)
        directions = np.stack([np.cos(angles), np.sin(angles)], axis=-1)[:, None]
        rims = centres + _unit(directions @ axes.swapaxes(-1, -2)) @ axes
        reach = (rims * directions).sum(axis=-1, keepdims=True)
        depths = seen[:, :, 0, 2].mean(axis=1)
        # These are mostly inside the chest, so it must be painted over them.
        depths[_NECK_AND_COLLARS] = np.maximum(depths[_NECK_AND_COLLARS], depths[_CHEST] + 1e-6)
        return np.where(reach[:, 0] > reach[:, 1], rims[:, 0], rims[:, 1]), depths

    def shadow(self, project: Projector, floor: float) -> Floats:
        """(P, N, 2): the outlines of the parts' shadows on the floor."""
        return self.outlines(lambda points: project(points - (points[:, 2:] - floor) * LIGHT))[0]


def build_figure(pose: Floats, floor: float = 0.0) -> Figure:
    """The figure in a (15, 3) pose, in metres. Feet, hands and gaze are inferred from the limbs."""
    pose = np.asarray(pose, float)
    size = stature(pose) / _MODEL_STATURE_M
    head, neck, pelvis = pose[joint.HEAD], pose[joint.NECK], pose[joint.PELVIS]
    limbs = pose[joint.LEFT_SHOULDER :].reshape(2, 2, 3, 3)
    (shoulders, elbows, wrists), (hips, knees, ankles) = limbs.transpose(0, 2, 1, 3)
    across_hips, across_chest, spine, head_up = _unit(
        np.array([hips[0] - hips[1], shoulders[0] - shoulders[1], neck - pelvis, head - neck])
    )
    gaze = _unit(_cross(across_chest, head_up))
    waist = pelvis + 0.36 * (neck - pelvis)
    eyes = head + size * (0.066 * gaze + 0.018 * head_up)
    forearms = _unit(wrists - elbows)
    heels, toes = _feet(hips, knees, ankles, across_hips, size, floor)

    trunk = [
        (pelvis + 0.025 * size * spine, waist),
        (waist, neck - 0.08 * size * spine),
        (neck + 0.006 * size * spine, shoulders[0]),
        (neck + 0.006 * size * spine, shoulders[1]),
        (neck, head - 0.04 * size * head_up),
        (head + size * (0.026 * gaze - 0.052 * head_up), head + 0.022 * size * head_up),
        (eyes - 0.03 * size * across_chest, eyes + 0.03 * size * across_chest),
    ]
    both_sides = [
        (shoulders, elbows),
        (elbows, wrists),
        (wrists + 0.025 * size * forearms, wrists + 0.075 * size * forearms),
        (hips, knees),
        (knees, ankles),
        (heels, toes),
    ]
    centres = np.concatenate([trunk, np.transpose(both_sides, (0, 2, 1, 3)).reshape(-1, 2, 3)])
    across = np.array(
        [across_hips, across_chest, gaze, gaze, across_chest, across_chest, gaze]
        + [across_chest] * 6
        + [across_hips] * 6
    )
    return Figure(centres, _frames(centres[:, 1] - centres[:, 0], across), _RADII * size)


def floor_height(body: Floats) -> float:
    """Where the floor is under (..., 15, 3) poses: at 0, unless they were plainly recorded about another."""
    lowest = body[..., 2].min(axis=-1).ravel()
    lowest = lowest[np.isfinite(lowest)]
    if not len(lowest):
        return 0.0
    # The lower quartile, since feet are on the floor at least that often even in a run.
    level = float(np.quantile(lowest, 0.25))
    return 0.0 if 0.02 < level < 1.5 else level - _ANKLE_HEIGHT_M


def _feet(
    hips: Floats, knees: Floats, ankles: Floats, across: Floats, size: float, floor: float
) -> tuple[Floats, Floats]:
    """Heels and toes: square to the shin, pointing as the knee does, and never through the floor."""
    shins = _unit(ankles - knees)
    hinges = _unit(across + 2 * _cross(_unit(knees - hips), shins))
    ahead = _unit(_cross(shins, hinges))
    heels = ankles + size * (0.035 * shins - 0.012 * ahead)
    toes = heels + size * (0.135 * ahead + 0.02 * shins)
    toes[:, 2] = np.maximum(toes[:, 2], np.minimum(floor + 0.026 * size, ankles[:, 2]))
    return heels, heels + 0.136 * size * _unit(toes - heels)


def _frames(lengthwise: Floats, across: Floats) -> Floats:
    lengthwise = _unit(lengthwise + 1e-9 * _UP)
    # The nudge keeps the frame whole where a limb points straight across the body.
    depthwise = _unit(_cross(lengthwise, across + np.array([1e-4, 2e-4, 3e-4])))
    return np.stack([_cross(depthwise, lengthwise), depthwise, lengthwise], axis=1)


def _cross(a: Floats, b: Floats) -> Floats:
    """`np.cross`, which is several times slower on arrays this small."""
    second, third = [1, 2, 0], [2, 0, 1]
    return a[..., second] * b[..., third] - a[..., third] * b[..., second]


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True) + 1e-24))
