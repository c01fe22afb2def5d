"""Opens a video file, a folder of images or one still as numbered, upright, square-pixel frames."""

import re
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Protocol, Self

from ..arrays import Floats, Picture
from ..errors import FileError
from ..progress import Progress, no_progress

VIDEO_SUFFIXES = frozenset(
    ".3gp .avi .dv .flv .gif .m2ts .m4v .mkv .mov .mp4 .mpeg .mpg .mts .mxf .ogv .ts .webm .wmv".split()  # noqa: SIM905
)
IMAGE_SUFFIXES = frozenset({".bmp", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"})
IMAGE_FPS = 30.0
"""Images carry no times, so they play at this rate."""

Size = tuple[int, int]
"""Width and height."""


class FrameSource(Protocol):
    size: Size
    fps: float
    times: Floats
    fingerprint: str

    def frame(self, number: int) -> Picture: ...
    def frames(self, start: int, stop: int, size: Size, gray: bool) -> Iterator[Picture]: ...
    def preview(self, number: int, slack: int, size: Size) -> Picture: ...
    def close(self) -> None: ...


class Video:
    """Frame i is the i-th picture that a straight decode shows. Any thread may use it."""

    def __init__(self, path: Path, source: FrameSource) -> None:
        self.path = path
        self.size = source.size
        self.fps = source.fps
        """The mean rate. Where the rate varies, only `times` is exact."""
        self.times = source.times
        """(T,) seconds since frame 0."""
        self.frame_count = len(source.times)
        self.fingerprint = source.fingerprint
        self._source = source
        self._lock = threading.Lock()

    def frame(self, number: int) -> Picture:
        """Any frame. Those near the ones last asked for come from memory."""
        self.check_frame(number)
        with self._lock:
            return self._source.frame(int(number))

    def frames(
        self, start: int = 0, stop: int | None = None, *, width: int | None = None, gray: bool = False
    ) -> Iterator[Picture]:
        """A range in order, from a decoder of its own; optionally scaled, or as (height, width) grey."""
        stop = self.frame_count if stop is None else min(stop, self.frame_count)
        if start >= stop:
            return iter(())
        self.check_frame(start)
        return self._source.frames(int(start), int(stop), self.scaled_size(width), gray)

    def preview(self, number: int, slack: int, width: int) -> Picture:
        """A small picture of whichever frame within `slack` of `number` is the quickest to decode."""
        self.check_frame(number)
        return self._source.preview(int(number), slack, self.scaled_size(width))

    def scaled_size(self, width: int | None) -> Size:
        if width is None:
            return self.size
        return width, max(1, round(self.size[1] * width / self.size[0]))

    def check_frame(self, number: int) -> None:
        if not 0 <= number < self.frame_count:
            raise FileError(self.path, f"there is no frame {number}; frames run 0 to {self.frame_count - 1}")

    def close(self) -> None:
        """Release the file and the remembered frames. A later read opens the file again."""
        with self._lock:
            self._source.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def open_video(path: Path, progress: Progress = no_progress) -> Video:
    # The decoders are imported here, so that the window can show before they have loaded.
    if not path.exists():
        raise FileError(path, "there is no such file or folder")
    if path.is_dir() or path.suffix.lower() in IMAGE_SUFFIXES:
        from .images import ImageSequence

        images = find_images(path) if path.is_dir() else [path]
        if not images:
            raise FileError(path, "this folder holds no images; choose a video or a folder of its frames")
        return Video(path, ImageSequence(images))

    from .movie import Movie

    return Video(path, Movie(path, progress))


def find_images(folder: Path) -> list[Path]:
    """The images directly in a folder, in natural order: 2.png comes before 10.png."""
    images = (path for path in folder.iterdir() if path.suffix.lower() in IMAGE_SUFFIXES)
    shown = (path for path in images if not path.name.startswith("."))
    return sorted(shown, key=lambda path: (natural_key(path.stem), path.name))


def natural_key(name: str) -> list[str | int]:
    parts = re.split(r"(\d{1,100})", name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]
