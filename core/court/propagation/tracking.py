"""Splitting a video into segments, each a keyframe and its points followed through the next frames.

Every frame is registered on its keyframe, never on the frame before, so nothing drifts within a segment.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import cv2
import numpy as np

from ...arrays import Bools, Floats, Picture
from ..camera import transform
from . import flow

_LONGEST_SEGMENT_S = 1.0
_LONGEST_GAP_S = 0.3
_LEAST_OVERLAP = 0.8
# Beyond this the floor's points would be lost whenever the stands decide the dominant motion.
_MOST_PARALLAX_PX = 7.0


@dataclass(frozen=True)
class Frame:
    number: int
    picture: Picture
    flat: Picture
    """Reduced for tracking, with its lighting flattened."""
    brightness: float


@dataclass
class Segment:
    """A keyframe's points in each frame from itself to the next keyframe inclusive, or to a cut."""

    keyframe: Frame
    points: Floats
    frames: list[int] = field(default_factory=list)
    alignments: list[flow.Alignment] = field(default_factory=list)
    obscured: list[int] = field(default_factory=list)
    """Frames within it that were lost to a flash or a blur, and can be filled in from either side."""


def tracking_size(size: tuple[int, int]) -> tuple[int, int]:
    scale = min(1.0, flow.TRACKING_SIDE / max(size))
    return max(round(size[0] * scale), 32), max(round(size[1] * scale), 32)


def reduced_grey(picture: Picture, size: tuple[int, int]) -> Picture:
    return np.asarray(cv2.resize(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), size))


def split_into_segments(pictures: Iterable[Picture], size: tuple[int, int], fps: float) -> Iterator[Segment]:
    """Segments in order, in pixels of the tracking `size`. Only a few pictures are held at a time."""
    tracker = _Tracker(fps)
    for number, picture in enumerate(pictures):
        grey = reduced_grey(picture, size)
        yield from tracker.add(Frame(number, picture, flow.flatten_lighting(grey), cv2.mean(grey)[0]))
    yield from tracker.finish()


class _Tracker:
    def __init__(self, fps: float) -> None:
        self._longest_segment = int(np.clip(round(fps * _LONGEST_SEGMENT_S), 4, 120))
        self._longest_gap = int(np.clip(round(fps * _LONGEST_GAP_S), 3, 18))
        self._segment: Segment | None = None
        self._last: Frame | None = None
        self._velocity: Floats = np.eye(3)
        self._graphics: Bools | None = None
        self._lost: list[Frame] = []

    def add(self, frame: Frame) -> Iterator[Segment]:
        waiting = deque([frame])
        while waiting:
            yield from self._follow(waiting.popleft())
            if len(self._lost) > self._longest_gap:
                waiting.extendleft(reversed(self._lost))
                yield from self._cut()

    def finish(self) -> Iterator[Segment]:
        while self._segment is not None:
            lost = self._lost
            yield from self._cut()
            for frame in lost:
                yield from self.add(frame)

    def _cut(self) -> Iterator[Segment]:
        assert self._segment is not None
        yield self._segment
        self._segment, self._lost, self._velocity, self._graphics = None, [], np.eye(3), None

    def _start(self, frame: Frame) -> None:
        points = flow.pick_points(frame.flat, self._graphics)
        itself = flow.Alignment(np.eye(3), points, np.ones(len(points), bool), 1.0)
        self._segment, self._last = Segment(frame, points, [frame.number], [itself]), frame

    def _follow(self, frame: Frame) -> Iterator[Segment]:
        segment, last = self._segment, self._last
        if segment is None or last is None:
            self._start(frame)
            return
        alignment = self._align(segment, last, frame)
        if alignment is None:
            if len(segment.frames) > 1 and not self._lost:
                # The frame before may still match where an older keyframe no longer does.
                yield from self._hand_over(segment, last)
                yield from self._follow(frame)
            else:
                self._lost.append(frame)
            return
        before = segment.alignments[-1].homography
        if self._lost and self._went_on_smoothly(segment, alignment, frame.number - last.number):
            segment.obscured += [lost.number for lost in self._lost if _obscured(lost, last)]
        if not self._lost:
            self._velocity = _similarity(before, alignment.homography, segment.points[alignment.inliers])
        segment.frames.append(frame.number)
        segment.alignments.append(alignment)
        self._last, self._lost = frame, []
        if self._is_spent(segment) and not _flashed(frame, last):
            yield from self._hand_over(segment, frame)

    def _align(self, segment: Segment, last: Frame, frame: Frame) -> flow.Alignment | None:
        before = segment.alignments[-1]
        guess = self._predicted(segment, frame.number - last.number)
        alignment = flow.align(segment.keyframe.flat, segment.points, frame.flat, guess)
        if alignment is not None and alignment.share > 0.6 * min(before.share, 0.7):
            return alignment
        guess = flow.shift_between(last.flat, frame.flat) @ before.homography
        other = flow.align(segment.keyframe.flat, segment.points, frame.flat, guess)
        return max(filter(None, (alignment, other)), key=lambda each: each.share, default=None)

    def _went_on_smoothly(self, segment: Segment, alignment: flow.Alignment, steps: int) -> bool:
        """Frames lost at a jump cut cannot be filled in from either side."""
        points = segment.points[alignment.inliers]
        expected = transform(self._predicted(segment, steps), points)
        surprise = np.linalg.norm(expected - alignment.positions[alignment.inliers], axis=1).mean()
        return bool(surprise < 0.01 * steps * max(segment.keyframe.flat.shape))

    def _predicted(self, segment: Segment, steps: int) -> Floats:
        return np.asarray(np.linalg.matrix_power(self._velocity, steps) @ segment.alignments[-1].homography)

    def _is_spent(self, segment: Segment) -> bool:
        latest = segment.alignments[-1]
        return (
            segment.frames[-1] - segment.frames[0] >= self._longest_segment
            or latest.share < 0.55 * segment.alignments[1].share
            or flow.overlap(latest.homography, segment.keyframe.flat.shape[::-1]) < _LEAST_OVERLAP
            or flow.parallax(segment.points, latest) > _MOST_PARALLAX_PX
        )

    def _hand_over(self, segment: Segment, frame: Frame) -> Iterator[Segment]:
        travel = transform(segment.alignments[-1].homography, segment.points) - segment.points
        if np.percentile(np.linalg.norm(travel, axis=1), 10) > 4:
            self._graphics = flow.find_graphics(segment.keyframe.flat, frame.flat)
        yield segment
        self._start(frame)


def _similarity(before: Floats, after: Floats, points: Floats) -> Floats:
    """One frame's motion without its perspective terms, which are too noisy to extrapolate."""
    start, end = (transform(each, points) @ np.array([1, 1j]) for each in (before, after))
    (turn, shift), *_ = np.linalg.lstsq(np.stack([start, np.ones_like(start)], axis=1), end)
    return np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag], [0, 0, 1]])


def _flashed(frame: Frame, before: Frame) -> bool:
    return frame.brightness > 1.1 * before.brightness + 8


def _obscured(lost: Frame, before: Frame) -> bool:
    """Whether a lost frame is still this camera's, and not a few frames of another."""
    return _flashed(lost, before) or flow.likeness(before.flat, lost.flat, np.eye(3)) > 0.4
