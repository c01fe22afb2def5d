"""A take filmed by five fixed cameras, placed like those of IXMAS: four round the room and one overhead."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from .. import cache
from ..arrays import Floats, Picture
from ..geometry.figure import PARTS, floor_height
from ..geometry.lens import Lens
from ..geometry.timing import MATCH_FPS
from ..geometry.view import View
from ..motion.drawing import draw_figure
from ..video.writer import write_video

CAMERAS = (View(-60, 75), View(-10, 82), View(130, 55), View(-130, 80), View(40, 15))

_VERSION = 1
_DISTANCE_M = 5.0
_PIXELS_PER_METRE = 64.0
_MARGIN_PX = 20
_SKIN, _SHIRT, _TROUSERS = (222, 174, 140), (200, 70, 60), (64, 78, 110)
_CLOTHES = {"neck": _SKIN, "head": _SKIN, "forearm": _SKIN, "hand": _SKIN, "visor": (52, 46, 44)}
_CLOTHES |= {"hips": _TROUSERS, "thigh": _TROUSERS, "shin": _TROUSERS, "foot": (40, 40, 40)}


def true_keypoints(body: Floats, camera: int) -> Floats:
    """(samples, 15, 3): where `filmed` shows the joints, each with a confidence of 1."""
    lens, corner, _ = _framing(body, camera)
    return np.insert(lens.project(body)[..., :2] - corner, 2, 1, axis=-1).astype(np.float32)


def filmed(body: Floats, camera: int) -> Path:
    """The video of a 24 fps body, from the cache if it was made before."""
    key = hashlib.sha256(repr((_VERSION, camera)).encode() + body.astype(np.float32).tobytes()).hexdigest()
    path = cache.entry("studio", key[:32]) / "shot.mp4"
    if not path.exists():
        _film(path, body, camera)
    return path


def _film(path: Path, body: Floats, camera: int) -> None:
    """The picture is cropped to where the person goes, to keep it cheap."""
    lens, corner, size = _framing(body, camera)
    blotches = np.random.default_rng(camera).uniform(135, 175, (size[1] // 6, size[0] // 6, 1))
    room = cv2.resize(blotches.repeat(3, axis=2).astype(np.uint8), size, interpolation=cv2.INTER_CUBIC)
    colours, floor = np.array([_CLOTHES.get(part, _SHIRT) for part in PARTS]), floor_height(body)

    def pictures() -> Iterator[Picture]:
        for pose in body:
            picture = np.array(room, np.uint8)
            draw_figure(picture, pose, lambda points: lens.project(points) - [*corner, 0], floor, colours)
            yield picture

    write_video(path, pictures(), MATCH_FPS)


def _framing(body: Floats, camera: int) -> tuple[Lens, Floats, tuple[int, int]]:
    lens = Lens(body.mean(axis=(0, 1)), CAMERAS[camera], _DISTANCE_M, _PIXELS_PER_METRE, (0, 0))
    seen = lens.project(body)[..., :2].reshape(-1, 2)
    width, height = (2 * np.ceil(np.ptp(seen, axis=0) / 2 + _MARGIN_PX)).astype(int).tolist()
    return lens, seen.min(axis=0) - _MARGIN_PX, (width, height)
