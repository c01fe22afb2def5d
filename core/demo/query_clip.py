"""The demo's query: a clip of a generated person who is not in the library, with the keypoints of it."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from ..arrays import Floats, Picture
from ..geometry.body import JOINTS, PELVIS
from ..geometry.figure import PARTS
from ..geometry.lens import Lens
from ..geometry.view import View
from ..motion.drawing import draw_figure
from ..people.tracks import Tracks, boxes_around, save_tracks
from ..progress import Progress
from ..video.reader import open_video
from ..video.writer import write_video
from .controls import FPS
from .performances import Performance, perform

SIZE = (800, 450)
ACTIONS = ("walk", "kick", "throw overhead")
CAPTION = "Generated clip: not a real person"

_SEED = 1001
_KEYPOINT_NOISE_PX = 0.6
_SKIN, _SHIRT, _TROUSERS = (222, 174, 140), (240, 196, 74), (74, 88, 104)
_CLOTHES = {"neck": _SKIN, "head": _SKIN, "forearm": _SKIN, "hand": _SKIN, "visor": (52, 46, 44)}
_CLOTHES |= {"hips": _TROUSERS, "thigh": _TROUSERS, "shin": _TROUSERS, "foot": (240, 240, 236)}


def query_performance() -> Performance:
    return perform(ACTIONS, np.random.default_rng(_SEED), pace=1.06, facing_deg=-20)


def write_query_clip(path: Path, progress: Progress) -> None:
    """Write the video, and its track file beside it."""
    body = query_performance().take.body()
    middle = (body[0, PELVIS] + body[-1, PELVIS]) / 2
    lens = Lens(np.array([middle[0] + 0.3, middle[1], 0.95]), View(-78, 81), 8.0, 150.0, SIZE)
    room = _room(lens)
    colours = np.array([_CLOTHES.get(part, _SHIRT) for part in PARTS])

    def pictures() -> Iterator[Picture]:
        for frame, pose in enumerate(body):
            progress(frame, len(body))
            picture = room.copy()
            draw_figure(picture, pose, lens.project, colours=colours)
            yield picture

    write_video(path, pictures(), FPS)
    keypoints = lens.project(body)[None].astype(np.float32)
    keypoints[..., :2] += np.random.default_rng(_SEED).normal(
        0, _KEYPOINT_NOISE_PX, (len(body), len(JOINTS), 2)
    )
    keypoints[..., 2] = 1
    with open_video(path) as video:
        tracks = Tracks((0,), boxes_around(keypoints), keypoints, JOINTS, video.times, video.fingerprint)
    save_tracks(tracks, path.with_suffix(".npz"))


def _room(lens: Lens) -> Picture:
    """A boarded floor, and a panelled wall behind it."""
    picture = np.zeros((SIZE[1], SIZE[0], 3), np.uint8)
    random = np.random.default_rng(_SEED)
    x, y = lens.centre[:2]
    wall = y + 2.6

    def fill(low: tuple[float, ...], high: tuple[float, ...], colour: Floats) -> None:
        """A rectangle that runs along X, between two of its corners."""
        corners = np.array([low, (high[0], *low[1:]), high, (low[0], *high[1:])])
        pixels = np.rint(16 * lens.project(corners)[:, :2]).astype(np.int32)
        cv2.fillConvexPoly(picture, pixels, colour.tolist(), cv2.LINE_AA, 4)

    for near in np.arange(wall - 7.2, wall - 0.1, 0.24):
        for left in np.arange(x - 7 + random.uniform(0, 2), x + 5, 2.0):
            fill(
                (left, near, 0),
                (left + 2, near + 0.24, 0),
                np.array([184, 158, 126]) * random.uniform(0.94, 1.03),
            )
    for left in np.arange(x - 8, x + 6, 1.2):
        fill((left, wall, 0), (left + 1.2, wall, 4), np.array([168, 178, 184]))
        fill((left + 0.02, wall, 0.14), (left + 1.18, wall, 4), np.array([196, 205, 210]))
    rows, columns = np.mgrid[-1 : 1 : SIZE[1] * 1j, -1 : 1 : SIZE[0] * 1j]
    picture[:] = picture * (1 - 0.12 * (rows**2 + columns**2))[..., None]
    cv2.putText(picture, CAPTION, (16, 28), cv2.FONT_HERSHEY_SIMPLEX, 0.6, (40, 48, 58), 1, cv2.LINE_AA)
    return picture
