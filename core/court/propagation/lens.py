"""Leaving out the lens where it makes little difference.

The solver needs even a slight distortion to keep a long pan from drifting, but a result that a plain
homography can hold is much easier to use.
"""

import numpy as np

from ...arrays import Floats
from ..camera import FrameCalibration, transform
from ..plain_homography import court_in_view, plain_homography
from . import factors, state
from .rig import Rig
from .scene import Scene
from .solver import solve, unknowns

_NEGLIGIBLE_PX = 1.0
_POINTS = 24


def lens_matters(rig: Rig) -> bool:
    """Whether a plain homography would be clearly worse than one with the rig's lens."""
    court, size = rig.scene.court, rig.scene.size
    misses = [0.0]
    for exact in state.calibrations_of(factors.thinned(rig.states, 30)):
        positions, pixels = court_in_view(exact, court, size)
        if len(pixels):
            plain = plain_homography(exact, court, size)
            misses.append(np.linalg.norm(transform(plain, positions) - pixels, axis=1).mean())
    return bool(np.percentile(misses, 90) > _NEGLIGIBLE_PX * rig.scene.unit)


def without_lens(states: Floats, scene: Scene) -> list[FrameCalibration]:
    """For each state, the homography and the pinhole camera that come closest over the court in view."""
    exact = state.calibrations_of(states)
    if not states[:, state.LENS].any():
        return exact
    views = [court_in_view(each, scene.court, scene.size) for each in exact]
    pinholes = states.copy()
    pinholes[:, state.LENS] = 0
    seeing = np.flatnonzero([len(pixels) >= _POINTS for _, pixels in views])
    if len(seeing):
        tables = np.array([factors.thinned(np.hstack(views[row]), _POINTS).T for row in seeing])
        fit = factors.pose_factor(seeing, tables[:, :2], tables[:, 2:])
        pinholes = solve(pinholes, unknowns(len(states), seeing, state.FIXED_SLOTS), [fit], 2)
    return [
        FrameCalibration(plain_homography(each, scene.court, scene.size), pinhole.camera)
        for each, pinhole in zip(exact, state.calibrations_of(pinholes), strict=True)
    ]
