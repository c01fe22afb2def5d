"""Images: a sequence of them as a video, and writing one."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np

from ..arrays import Floats, Picture
from ..errors import FileError
from ..files import fingerprint, replacing
from .reader import IMAGE_FPS

_FINGERPRINTED_IMAGES = 8


class ImageSequence:
    def __init__(self, paths: list[Path]) -> None:
        self._paths = paths
        height, width = _read_image(paths[0]).shape[:2]
        self.size = (width, height)
        self.fps = IMAGE_FPS
        self.times: Floats = np.arange(len(paths)) / IMAGE_FPS
        sampled = paths[:: max(1, len(paths) // _FINGERPRINTED_IMAGES)]
        content = [path.stat().st_size for path in paths], [fingerprint(path) for path in sampled]
        self.fingerprint = hashlib.sha256(repr(content).encode()).hexdigest()[:32]

    def frame(self, number: int) -> Picture:
        picture = _read_image(self._paths[number])
        height, width = picture.shape[:2]
        if (width, height) != self.size:
            raise FileError(
                self._paths[number],
                f"this image is {width}×{height} but {self._paths[0].name} is {self.size[0]}×{self.size[1]}; "
                "keep only the frames of one video in the folder",
            )
        return picture

    def frames(self, start: int, stop: int, size: tuple[int, int], gray: bool) -> Iterator[Picture]:
        for number in range(start, stop):
            picture = self.preview(number, 0, size)
            yield np.asarray(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)) if gray else picture

    def preview(self, number: int, slack: int, size: tuple[int, int]) -> Picture:
        return np.asarray(cv2.resize(self.frame(number), size, interpolation=cv2.INTER_AREA))

    def close(self) -> None:
        """No file is held open."""


def write_image(path: Path, picture: Picture, inputs: Iterable[Path] = ()) -> None:
    """Write a picture in the format that the name's suffix says."""
    try:
        _, encoded = cv2.imencode(path.suffix, cv2.cvtColor(picture, cv2.COLOR_RGB2BGR))
    except cv2.error as error:
        raise FileError(path, "this is not the name of an image; end it with .png or .jpg") from error
    with replacing(path, inputs) as partial:
        partial.write_bytes(encoded.tobytes())


def _read_image(path: Path) -> Picture:
    # OpenCV applies the EXIF orientation. It is given bytes because it cannot open every name on Windows.
    try:
        picture = cv2.imdecode(np.frombuffer(path.read_bytes(), np.uint8), cv2.IMREAD_COLOR_RGB)
    except cv2.error:
        picture = None
    if picture is None:
        raise FileError(path, "this image is damaged, or too large to read; replace or remove it")
    return np.asarray(picture)
