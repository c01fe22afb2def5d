"""Dense trajectories of a video, found a few seconds at a time and cached by content."""

import contextlib
import zipfile
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np

from .. import cache
from ..arrays import Bools, Floats, Ints
from ..court.propagation.flow import inside
from ..files import replacing
from ..geometry.timing import MATCH_FPS, nearest_samples, sample_frames_at
from ..progress import Progress, no_progress
from ..video.reader import Video, open_video
from .feature import Footage
from .trajectories import LENGTH, STEPS, STILL_SPREAD, Trajectories
from .trajectories_flow import PERSON_PX, Flow

_VERSION = 1
_BLOCK = 5 * MATCH_FPS
_WHOLE_PICTURE_PX = 320
_BOX_MARGIN = 0.06
_SMALLEST_BOX_PX = 8
_LARGEST_STEP_SHARE = 0.7
# Flow spills over a limb's outline. There, standing still explains the pictures as well as the flow does.
_MOST_CHANGE_LEFT = 0.7

_Block = dict[str, Floats]
"""The (n, 2) last points, `tips`, and the `steps` and `ends` of `Trajectories`."""


def video_trajectories(
    footage: Footage, progress: Progress = no_progress, fps: float | None = None
) -> tuple[Trajectories, Ints]:
    """The trajectories that end on the footage, and the number by which `ends` names each of its frames.

    `fps` is the true rate of a folder of frames.
    """
    with open_video(footage.path) as video:
        if fps:
            video.times, video.fingerprint = np.arange(video.frame_count) / fps, f"{video.fingerprint} {fps}"
        sampled = sample_frames_at(video.times)
        samples = nearest_samples(sampled, footage.frames)
        first, last = int(samples[0]), int(samples[-1])
        numbers, steps, ends = range(first // _BLOCK, last // _BLOCK + 1), [], []
        for count, number in enumerate(numbers):

            def report(done: int, total: int, count: int = count) -> None:
                progress(count * _BLOCK + done * _BLOCK // total, len(numbers) * _BLOCK)

            block = _remembered(video, footage.boxes, sampled, number, report)
            wanted = slice(*np.searchsorted(block["ends"], [first, last + 1]))
            steps.append(block["steps"][wanted])
            ends.append(block["ends"][wanted].astype(int) - first)
    return Trajectories(np.concatenate(steps), np.concatenate(ends)), samples - first


def video_polylines(path: Path, boxes: Floats | None, frame: int, progress: Progress = no_progress) -> Floats:
    """(n, LENGTH, 2) pixels, oldest point first: the trajectories that end on a frame, as they lie in it.

    `boxes` are those of `Footage`. With none, the whole picture is followed.
    """
    with open_video(path) as video:
        video.check_frame(frame)
        sampled = sample_frames_at(video.times)
        sample = int(nearest_samples(sampled, frame))
        block = _remembered(video, boxes, sampled, sample // _BLOCK, progress)
    wanted = block["ends"] == sample
    behind = np.cumsum(block["steps"][wanted][:, ::-1], axis=1, dtype=np.float32)[:, ::-1]
    return np.asarray(block["tips"][wanted][:, None] - np.pad(behind, ((0, 0), (0, 1), (0, 0))))


def _remembered(video: Video, boxes: Floats | None, sampled: Ints, number: int, progress: Progress) -> _Block:
    samples = np.arange(max(number * _BLOCK - STEPS, 0), min((number + 1) * _BLOCK, len(sampled)))
    regions = None if boxes is None else _regions(boxes, sampled, samples)
    marks = None if regions is None else regions.tobytes()
    key = cache.key_of(_VERSION, video.fingerprint, number, marks)
    folder = cache.entry("trajectories", key)
    unusable = contextlib.suppress(OSError, ValueError, EOFError, zipfile.BadZipFile)
    with unusable, (folder / "block.npz").open("rb") as file:
        return dict(np.load(file))
    found: list[tuple[Floats, Floats, Floats]] = [(np.empty((0, 2)), np.empty((0, STEPS, 2)), np.empty(0))]
    for end, (tips, steps) in _follow(video, sampled[samples], regions, progress):
        found.append((tips, steps, np.full(len(tips), float(samples[end]))))
    columns = (np.concatenate(parts, dtype=np.float32) for parts in zip(*found, strict=True))
    arrays = dict(zip(("tips", "steps", "ends"), columns, strict=True))
    with replacing(cache.entry("trajectories", key) / "block.npz") as partial:
        np.savez(partial, allow_pickle=False, **arrays)
    cache.trim(keep=folder)
    return arrays


def _regions(boxes: Floats, sampled: Ints, samples: Ints) -> Floats:
    """The person's widened box on each sample, bridged over short losses, and NaN far from any."""
    known = np.flatnonzero(np.isfinite(boxes[sampled]).all(axis=1))
    if not len(known):
        return np.full((len(samples), 4), np.nan)
    regions = np.column_stack([np.interp(samples, known, column) for column in boxes[sampled[known]].T])
    margin = np.maximum(_BOX_MARGIN * regions[:, 2:].max(axis=1, keepdims=True), _SMALLEST_BOX_PX / 2)
    regions += margin * [-1, -1, 2, 2]
    regions[abs(known[nearest_samples(known, samples)] - samples) > STEPS] = np.nan
    return regions


@dataclass(eq=False)
class _Cohort:
    """The points that were seeded on one sample."""

    points: Floats
    alive: Bools
    changes: Floats
    steps: list[Floats] = field(default_factory=list)

    def advance(self, flow: Flow, share: float, move: bool, size: tuple[int, int]) -> None:
        """`share` is the length of a sample over the time between the flow's two frames."""
        values, followed = flow.at(self.points)
        self.steps.append(share * values[:, :2])
        self.changes += values[:, 2:]
        if move and len(self.points):
            self.points = cv2.perspectiveTransform((self.points + values[:, :2])[None], flow.camera)[0]
        self.alive &= followed & inside(self.points, size)

    def survivors(self, stature: float) -> tuple[Floats, Floats]:
        """Last points and steps, without the static, the jumping and those that the flow dragged along."""
        steps = np.stack(self.steps, axis=1)
        lengths = np.linalg.norm(steps, axis=-1)
        spread = np.sqrt(np.pad(steps, ((0, 0), (1, 0), (0, 0))).cumsum(axis=1).var(axis=1).sum(axis=-1))
        kept = (
            self.alive
            & (spread > STILL_SPREAD * stature)
            & (lengths.max(axis=1) < _LARGEST_STEP_SHARE * lengths.sum(axis=1))
            & (self.changes[:, 0] < _MOST_CHANGE_LEFT * self.changes[:, 1])
        )
        return self.points[kept], steps[kept]


def _follow(
    video: Video, frames: Ints, regions: Floats | None, progress: Progress
) -> Iterator[tuple[int, tuple[Floats, Floats]]]:
    """For each of the samples, which lie on `frames`: its index, and what ends on it, at full size."""
    person = regions is not None
    if regions is None:
        regions = np.tile([0.0, 0.0, *video.size], (len(frames), 1))
    sides = regions[:, 2:].max(axis=1)
    present = np.flatnonzero(np.isfinite(sides))
    if len(present) < LENGTH:
        return
    wanted_scale = (PERSON_PX if person else _WHOLE_PICTURE_PX) / np.median(sides[present])
    size = video.scaled_size(int(np.clip(wanted_scale * video.size[0], 1, video.size[0])))
    scale = size[0] / video.size[0]
    statures = scale * (sides if person else regions[:, 3])

    start = int(frames[present[0]])
    decoded = enumerate(video.frames(start, width=size[0], gray=True), start)
    shown, after = next(decoded)
    cohorts: deque[_Cohort] = deque()
    for index in range(present[0], present[-1]):
        progress(index, len(frames))
        frame, following = frames[index], frames[index + 1]
        if shown <= frame:
            # Below 24 fps several samples share a frame, and with it the flow to the next one.
            goal = max(following, frame + 1)
            if goal >= video.frame_count:
                return
            before = after
            shown, after = next(each for each in decoded if each[0] == goal)
            flow = Flow.between(before, after, scale * regions[index], person) if index in present else None
        if flow is None:
            cohorts.clear()
            continue
        cohorts.append(_Cohort(flow.seeds, np.ones(len(flow.seeds), bool), np.zeros((len(flow.seeds), 2))))
        share = 1 / (MATCH_FPS * (video.times[shown] - video.times[frame]))
        for cohort in cohorts:
            cohort.advance(flow, share, following > frame, size)
        if len(cohorts) == STEPS:
            tips, steps = cohorts.popleft().survivors(statures[index])
            yield index + 1, ((tips + 0.5) / scale - 0.5, steps / scale)
