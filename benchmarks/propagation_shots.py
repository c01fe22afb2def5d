"""What the propagation benchmarks share: a rendered shot along a real camera's motion, and its error."""

import numpy as np
import scipy.io
from scipy.spatial.transform import Rotation

from motrellis.core.court.camera import Camera, FrameCalibration
from motrellis.core.court.clicks import Click
from motrellis.core.court.template import load_court
from motrellis.core.demo.arena import Arena
from motrellis.core.video.writer import write_video
from support import real_data

SIZE = (1280, 720)
FPS = 30
NBA = load_court("nba")


def ubc_cameras(count):
    """The `count` consecutive frames of the UBC recording over which its camera pans furthest."""
    truth = scipy.io.loadmat(
        real_data() / "court/cameras/ubc_ptz/basketball_ground_truth.mat", squeeze_me=True
    )
    start = np.ptp(np.lib.stride_tricks.sliding_window_view(truth["pan"], count), axis=1).argmax()
    position = np.array([13.0099, -14.8109, 6.179]) - [*np.divide(NBA.size, 2), 0]
    base = Rotation.from_rotvec([1.5804, -0.1186, 0.1249])
    cameras = []
    for pan, tilt, focal in zip(
        *(truth[key][start : start + count] for key in ("pan", "tilt", "f")), strict=True
    ):
        rotation = (Rotation.from_euler("yx", [-pan, -tilt], degrees=True) * base).as_matrix()
        intrinsics = np.array([[focal, 0, 640], [0, focal, 360], [0, 0, 1]])
        cameras.append(Camera(intrinsics, rotation, -rotation @ position))
    return cameras


def render(path, cameras):
    arena = Arena(NBA, SIZE, detail=100, players=10)
    write_video(path, (arena.picture(camera, frame / FPS) for frame, camera in enumerate(cameras)), FPS)


def in_view(camera, positions):
    pixels = FrameCalibration.of_camera(camera).to_pixels(positions)
    seen = ((pixels >= 0) & (pixels < SIZE)).all(axis=1)
    return seen, pixels[seen]


def noisy_clicks(camera, frame, count=7, noise_px=1.5):
    """Landmarks in view, each as far as can be from those before it."""
    seen, pixels = in_view(camera, np.array(list(NBA.landmarks.values())))
    names, chosen = np.array(list(NBA.landmarks))[seen].tolist(), [0]
    while len(chosen) < min(count, len(names)):
        chosen.append(np.linalg.norm(pixels[:, None] - pixels[chosen], axis=2).min(axis=1).argmax())
    pixels = pixels + np.random.default_rng(0).normal(0, noise_px, pixels.shape)
    return [Click(frame, *pixels[index].tolist(), landmark=names[index]) for index in chosen]


def floor_in_view(camera):
    """The points of a one-metre grid over the court that are in the picture, and their pixels."""
    grid = np.mgrid[-14:15, -7:8].reshape(2, -1).T.astype(float)
    seen, pixels = in_view(camera, grid)
    return grid[seen], pixels


def error_px(frame, camera):
    """NaN for an unknown frame, so that no mean can leave one out unnoticed."""
    positions, pixels = floor_in_view(camera)
    return np.linalg.norm(frame.to_pixels(positions) - pixels, axis=1).mean() if frame else np.nan
