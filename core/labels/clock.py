"""What a take's frame numbers mean, and how a range moves from one numbering to another."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from ..arrays import Floats
from .intervals import Span, union

V3DR_FPS = 24.0
CMU_FPS = 120.0
RATES = "0.01 to 10,000"
# BVH files round their frame time, so 120 fps is stated as 120.0005 or 120.048.
_SAME_RATE = 5e-4


@dataclass(frozen=True)
class Clock:
    fps: float
    frame_count: int | None = None
    first_frame: int = 1
    """0 if the take is known to have no T-pose row."""
    file_fps: float | None = None
    """The rate before anyone corrected it, where that differs. It alone sets the stride between copies."""
    times: Floats | None = field(default=None, compare=False, repr=False)
    """A video's timestamps, which need not be evenly spaced."""

    @property
    def stride(self) -> float:
        """Rows for each of V3DR's frames."""
        stride = (self.file_fps or self.fps) / V3DR_FPS
        return float(round(stride)) if math.isclose(stride, round(stride), rel_tol=_SAME_RATE) else stride

    @property
    def lag(self) -> int:
        """V3DR counts the T-pose row of CMU's 120 fps BVH files, which AMC files lack."""
        return int(self.first_frame == 0 and self.stride == CMU_FPS / V3DR_FPS)

    def seconds(self, frame: int) -> float:
        """When a frame begins."""
        if self.times is None:
            return frame / self.fps
        last = min(frame, len(self.times) - 1)
        return float(self.times[last] - self.times[0]) + (frame - last) / self.fps

    def frame(self, seconds: float) -> int:
        """The frame that begins nearest to a time."""
        if self.times is None:
            return math.floor(seconds * self.fps + 0.5)
        times = self.times - self.times[0]
        beyond = max(0.0, seconds - float(times[-1])) * self.fps
        return math.floor(float(np.interp(seconds, times, np.arange(len(times)))) + beyond + 0.5)


V3DR_CLOCK = Clock(V3DR_FPS)
MILLISECONDS = Clock(1000.0)
"""Holds labels that came in seconds until their take, or its rate, is known."""


def is_rate(fps: float) -> bool:
    return 0.01 <= fps <= 10_000


def convert(span: Span, source: Clock | None, target: Clock) -> Span | None:
    """A span in the target's frames: at least one frame long, clamped, or None if it lies past the end.

    Frames map by stride, so correcting a take's rate never moves its labels. Only times use the true rate.
    """
    if source is None or _same_rate(source, target):
        start, stop = span
    elif MILLISECONDS.fps in (source.fps, target.fps):
        start, stop = (target.frame(source.seconds(edge)) for edge in span)
    else:
        ratio = target.stride / source.stride
        edges = (round((edge + source.lag) * ratio, 6) for edge in span)
        # Rounding down on the way to finer frames, and up on the way back, makes the two inverses.
        start, stop = ((math.floor if ratio > 1 else math.ceil)(edge) - target.lag for edge in edges)
    start = max(start, 0) if span[0] else 0
    stop = max(stop, start + 1)
    if target.frame_count is not None:
        stop = min(stop, target.frame_count)
    return (start, stop) if start < stop else None


def convert_all(spans: Iterable[Span], source: Clock | None, target: Clock) -> list[Span]:
    return union(filter(None, (convert(span, source, target) for span in spans)))


def length_in(source: Clock | None, target: Clock) -> int | None:
    """A take's length, if known, in another clock's frames."""
    span = source and source.frame_count and convert((0, source.frame_count), source, target)
    return span[1] if span else None


def milliseconds(start_s: float, stop_s: float) -> Span:
    """A range of seconds on the `MILLISECONDS` clock. An instant lasts one tick."""
    start = max(round(start_s * 1000), 0)
    return start, max(round(stop_s * 1000), start + 1)


def _same_rate(source: Clock, target: Clock) -> bool:
    stated_alike = source.file_fps is None and math.isclose(source.fps, target.fps, rel_tol=_SAME_RATE)
    return stated_alike or math.isclose(source.stride, target.stride, rel_tol=_SAME_RATE)
