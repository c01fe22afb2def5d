"""The demo's game: two teams of three who are not in the library, filmed by a camera that pans with them."""

from pathlib import Path

import numpy as np

from ..arrays import Floats, Ints
from ..court.camera import Camera
from ..court.clicks import Click
from ..court.template import Court, load_court
from ..geometry.body import JOINTS, PELVIS
from ..geometry.figure import PARTS
from ..people.tracks import Tracks, boxes_around, save_tracks
from ..video.reader import open_video
from ..video.writer import write_video
from .arena import Arena
from .controls import FPS
from .court_shot import SIZE, exact_clicks
from .performances import perform

FRAME_COUNT = 120

_SEED = 2001
_KEYPOINT_NOISE_PX = 0.5
# What each player does, from where on the court, and facing which way. Their paths cross in the picture only.
_PLAYS = {
    "Gold 1": (("run", "throw overhead"), (-2.2, -1.5), 180),
    "Gold 2": (("run", "turn"), (-3.5, 4.2), 190),
    "Gold 3": (("walk", "pick up"), (-6.5, -5.2), 165),
    "Violet 1": (("walk", "turn"), (-7.0, 0.6), 175),
    "Violet 2": (("turn", "run"), (-12.5, -2.6), 158),
    "Violet 3": (("turn", "walk"), (-11.5, 6.2), 150),
}
_SHIRTS = {"Gold": (244, 208, 63), "Violet": (106, 72, 168)}
_SKINS = ((222, 174, 140), (141, 96, 66), (190, 140, 104))
_CLICKED = (
    "far left corner",
    "far left lane at baseline",
    "near left lane at baseline",
    "near left lane corner",
    "far left hash at sideline",
    "far left lane corner",
)


def game_camera(frame: int) -> Camera:
    """The true camera."""
    eased = (1 - np.cos(np.pi * frame / (FRAME_COUNT - 1))) / 2
    target = np.array([-7.8 - 1.2 * eased, 0.0, 0.8])
    return Camera.looking_at(np.array([-3.0, -20, 7]), target, SIZE[0] * (1.25 + 0.1 * eased), SIZE)


def game_bodies() -> Floats:
    """The true (players, frames, 15, 3) positions on the court."""
    bodies = []
    for number, (actions, spot, facing) in enumerate(_PLAYS.values()):
        body = perform(actions, np.random.default_rng(_SEED + number), facing_deg=facing).take.body()
        body = body[np.arange(4, 4 + FRAME_COUNT).clip(max=len(body) - 1)]
        bodies.append(body + np.append(spot - body[0, PELVIS, :2], 0))
    return np.array(bodies)


def write_game(path: Path) -> tuple[Court, list[Click]]:
    """Write the video and its track file beside it, and return its court and clicks on its first frame."""
    court, bodies = load_court("nba"), game_bodies()
    cameras = [game_camera(frame) for frame in range(FRAME_COUNT)]
    arena = Arena(court, SIZE, detail=50, players=0)
    kits = [_kit(name.split()[0], number) for number, name in enumerate(_PLAYS)]
    pictures = (
        arena.picture(camera, frame / FPS, list(zip(bodies[:, frame], kits, strict=True)))
        for frame, camera in enumerate(cameras)
    )
    write_video(path, pictures, FPS)

    pixels = np.stack([camera.project(bodies[:, frame]) for frame, camera in enumerate(cameras)], axis=1)
    pixels += np.random.default_rng(_SEED).normal(0, _KEYPOINT_NOISE_PX, pixels.shape)
    keypoints = np.insert(pixels, 2, 1, axis=-1).astype(np.float32)
    labels = dict(enumerate(_PLAYS, start=1))
    with open_video(path) as video:
        boxes = boxes_around(keypoints)
        tracks = Tracks(
            tuple(labels), boxes, keypoints, JOINTS, video.times, video.fingerprint, labels=labels
        )
    save_tracks(tracks, path.with_suffix(".npz"))
    return court, exact_clicks(cameras[0], court, 0, _CLICKED)


def _kit(team: str, number: int) -> Ints:
    """A colour for each of the figure's parts."""
    bare = dict.fromkeys(
        ("neck", "head", "upper arm", "forearm", "hand", "shin"), _SKINS[number % len(_SKINS)]
    )
    colours = bare | {"visor": (52, 46, 44), "foot": (240, 240, 236)}
    return np.array([colours.get(part, _SHIRTS[team]) for part in PARTS])
