"""The demo's court shot: a camera at the side of a generated game pans from one basket and zooms out."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..court.camera import Camera
from ..court.clicks import Click
from ..court.template import Court, load_court
from ..video.writer import write_video
from .arena import Arena

SIZE = (800, 450)
FPS = 24
FRAME_COUNT = 72

_CLICKED = (
    "far left corner",
    "far left lane at baseline",
    "near left lane at baseline",
    "near left lane corner",
    "far left hash at sideline",
    "near left hash tip",
)


def shot_camera(frame: int) -> Camera:
    """The true camera, against which a calibration of the shot can be checked."""
    eased = (1 - np.cos(np.pi * frame / (FRAME_COUNT - 1))) / 2
    target = np.array([-8.5 + 11 * eased, 0.5, 0.6])
    return Camera.looking_at(np.array([0.0, -24, 9]), target, SIZE[0] * (1.45 - 0.2 * eased), SIZE)


def exact_clicks(camera: Camera, court: Court, frame: int, landmarks: Sequence[str]) -> list[Click]:
    pixels = camera.project(np.array([[*court.landmarks[name], 0] for name in landmarks])).round(1)
    return [
        Click(frame, x, y, landmark=name) for name, (x, y) in zip(landmarks, pixels.tolist(), strict=True)
    ]


def write_court_shot(path: Path) -> tuple[Court, list[Click]]:
    """Write the video, and return its court and a few clicks on its first frame."""
    court = load_court("nba")
    arena = Arena(court, SIZE, detail=60, players=6)
    write_video(path, (arena.picture(shot_camera(frame), frame / FPS) for frame in range(FRAME_COUNT)), FPS)
    return court, exact_clicks(shot_camera(0), court, 0, _CLICKED)
