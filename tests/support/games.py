"""The demo's game as exact tracks and cameras, with no video."""

from dataclasses import replace
from functools import cache

import numpy as np

from motrellis.core.court.camera import FrameCalibration
from motrellis.core.court.propagation.calibration import Calibration
from motrellis.core.demo.court_shot import SIZE
from motrellis.core.demo.game import game_bodies, game_camera
from motrellis.core.geometry.body import JOINTS, PELVIS
from motrellis.core.people.tracks import Tracks, boxes_around

true_bodies = cache(game_bodies)


def filmed_game(bodies, fps=30):
    cameras = [game_camera(frame) for frame in range(bodies.shape[1])]
    pixels = np.stack([camera.project(bodies[:, frame]) for frame, camera in enumerate(cameras)], axis=1)
    keypoints, times = np.insert(pixels, 2, 1, axis=-1).astype(np.float32), np.arange(len(cameras)) / fps
    tracks = Tracks(tuple(range(1, len(bodies) + 1)), boxes_around(keypoints), keypoints, JOINTS, times)
    return tracks, Calibration(list(map(FrameCalibration.of_camera, cameras)), [], SIZE, fps, times)


def hidden(tracks, *where):
    keypoints = tracks.keypoints.copy()
    keypoints[where] = np.nan
    return replace(tracks, keypoints=keypoints)


def pose_error(positions, truth):
    """In metres, with the pelvises together."""
    apart = positions - truth
    return np.linalg.norm(apart - apart[..., PELVIS, None, :], axis=-1).mean()
