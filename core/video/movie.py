"""A video file as frames: random access through a bounded memory of decoded pictures."""

import threading
from collections import OrderedDict, deque
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np
from av.video.frame import VideoFrame

from ..arrays import Picture
from ..files import fingerprint
from ..progress import Progress
from .decoder import Decoder
from .frame_table import frame_table
from .stream import Stream
from .upright import Upright

MEMORY_BYTES = 360 * 2**20
"""For decoded frames, kept as the codec made them: the 250 between x264's keyframes fit at 720p."""


class Movie:
    def __init__(self, path: Path, progress: Progress) -> None:
        self._path = path
        self.fingerprint = fingerprint(path)
        self._table = frame_table(path, self.fingerprint, progress)
        self.times = self._table.times
        self._decoder = Decoder(path, self._table)
        self._preview_decoder = Decoder(path, self._table)
        self._preview_lock = threading.Lock()
        with closing(Stream(path)) as stream:
            first = _decode(self._decoder, 0)
            self._upright = Upright(first, float(stream.video.sample_aspect_ratio or 1))
            self.fps = self._mean_rate(float(stream.video.guessed_rate or 25))
        self.size = self._upright.size
        self._recent: OrderedDict[int, VideoFrame] = OrderedDict({0: first})
        self._recent_limit = max(2, MEMORY_BYTES // sum(plane.buffer_size for plane in first.planes))

    def frame(self, number: int) -> Picture:
        if number not in self._recent:
            # Every picture on the way is kept, which is what makes stepping back cheap.
            for passed, frame in self._decoder.up_to(number):
                self._recent[passed] = frame
                self._recent.move_to_end(passed)
                if len(self._recent) > self._recent_limit:
                    self._recent.popitem(last=False)
        return self._upright.picture(self._recent[number], self.size)

    def frames(self, start: int, stop: int, size: tuple[int, int], gray: bool) -> Iterator[Picture]:
        with closing(Decoder(self._path, self._table)) as decoder:
            for number in range(start, stop):
                yield self._upright.picture(_decode(decoder, number), size, gray)

    def preview(self, number: int, slack: int, size: tuple[int, int]) -> Picture:
        with self._preview_lock:
            keyframe = self._preview_decoder.keyframe_before(number + slack)
            frame = _decode(self._preview_decoder, keyframe if keyframe >= number - slack else number)
            return self._upright.picture(frame, size)

    def close(self) -> None:
        self._recent.clear()
        self._decoder.close()
        with self._preview_lock:
            self._preview_decoder.close()

    def _mean_rate(self, nominal: float) -> float:
        """The header's rate if the timestamps bear it out, since they are often rounded to milliseconds."""
        steps = len(self.times) - 1
        agrees = np.isclose(self.times[-1], steps / nominal, rtol=0, atol=0.002)
        return nominal if agrees else steps / float(self.times[-1])


def _decode(decoder: Decoder, number: int) -> VideoFrame:
    return deque(decoder.up_to(number), maxlen=1)[0][1]
