"""Turning states into calibrations, without the lens where it makes little difference.

A broadcast lens bends lines by a pixel or two. The solver needs that to keep a long pan from drifting,
but a result that a plain homography can hold is much easier to use.
"""

import cv2
import numpy as np

from ...arrays import Floats
from ..camera import Camera, FrameCalibration, facing, transform
from . import factors, state
from .flow import picture_grid
from .rig import Rig
from .scene import Scene
from .solver import solve, unknowns

_NEGLIGIBLE_PX = 1.5


def lens_matters(rig: Rig) -> bool:
    """Whether a plain homography would be clearly worse than one with the rig's lens."""
    misses = []
    for camera in state.cameras_of(factors.thinned(rig.states, 30)):
        positions, pixels = _floor_in_view(rig.scene, camera)
        plain = _best_homography(camera, positions, pixels)
        misses.append(
            np.linalg.norm(transform(plain, positions) - pixels, axis=1).mean() if len(pixels) else 0
        )
    return bool(np.percentile(misses, 90) > _NEGLIGIBLE_PX * rig.scene.unit)


def without_lens(states: Floats, scene: Scene) -> list[tuple[Floats, Camera]]:
    """For each state, the homography and the pinhole camera that come closest over the floor in view."""
    cameras = state.cameras_of(states)
    views = [_floor_in_view(scene, camera) for camera in cameras]
    pinholes = states.copy()
    pinholes[:, state.LENS] = 0
    seeing = np.flatnonzero([len(pixels) >= 12 for _, pixels in views])
    if len(seeing):
        tables = np.array([factors.thinned(np.hstack(views[row]), 12).T for row in seeing])
        fit = factors.pose_factor(seeing, tables[:, :2], tables[:, 2:], np.ones((len(seeing), 12)))
        pinholes = solve(pinholes, unknowns(len(states), seeing, state.FIXED_SLOTS), [fit], 2)
    return [
        (_best_homography(camera, *view), pinhole)
        for camera, view, pinhole in zip(cameras, views, state.cameras_of(pinholes), strict=True)
    ]


def _floor_in_view(scene: Scene, camera: Camera) -> tuple[Floats, Floats]:
    near, pixels = FrameCalibration.of_camera(camera), picture_grid(scene.size, 14)
    pixels = pixels[scene.on_floor(near, pixels)]
    return near.to_court(pixels), pixels


def _best_homography(camera: Camera, positions: Floats, pixels: Floats) -> Floats:
    if len(pixels) < 12 or len(np.unique(pixels[:, 1])) < 3 or len(np.unique(pixels[:, 0])) < 3:
        return camera.homography
    return facing(np.asarray(cv2.findHomography(positions, pixels)[0]))
