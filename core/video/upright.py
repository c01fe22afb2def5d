"""Turns a decoded frame into the upright, square-pixel picture. This is the only place that does."""

import threading

import cv2
import numpy as np
from av.video.frame import VideoFrame
from av.video.reformatter import VideoReformatter

from ..arrays import Picture

_MAX_PIXEL_ASPECT = 8


class Upright:
    def __init__(self, first: VideoFrame, pixel_aspect: float) -> None:
        # The display matrix takes a stored (x, y) to the shown (a x + c y, b x + d y); mirrors are in it too.
        matrix = first.side_data.get("DISPLAYMATRIX")
        a, b, _, c, d = (1, 0, 0, 0, 1) if matrix is None else np.frombuffer(bytes(matrix), "i4")[:5].tolist()
        self._transposed = abs(b) > abs(a)
        self._flip_x, self._flip_y = (c < 0, b < 0) if self._transposed else (a < 0, d < 0)
        if not 1 / _MAX_PIXEL_ASPECT <= pixel_aspect <= _MAX_PIXEL_ASPECT:
            pixel_aspect = 1
        width = max(1, round(first.width * pixel_aspect))
        self.size = (first.height, width) if self._transposed else (width, first.height)
        self._of_thread = threading.local()

    def picture(self, frame: VideoFrame, size: tuple[int, int], gray: bool = False) -> Picture:
        if not hasattr(self._of_thread, "reformatter"):
            self._of_thread.reformatter = VideoReformatter()
        width, height = size[::-1] if self._transposed else size
        picture = self._of_thread.reformatter.reformat(
            frame,
            width,
            height,
            "gray" if gray else "rgb24",
            interpolation="AREA" if width < frame.width else None,
            threads=1,
        ).to_ndarray()
        if self._transposed:
            picture = cv2.transpose(picture)
        if self._flip_x or self._flip_y:
            picture = cv2.flip(picture, -1 if self._flip_x and self._flip_y else int(self._flip_x))
        # A frame that was stored as RGB comes back as itself, and the caller may draw on the picture.
        return np.array(picture, order="C", copy=True if frame.format.name in ("rgb24", "gray") else None)
