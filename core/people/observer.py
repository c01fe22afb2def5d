"""Everything that tracking asks of the pictures, with each answer remembered on disk.

Tracking is a pure function of these answers. After a new box it runs again from the start, but only the
questions that the box changed reach the decoder and the network. A cancelled run resumes in the same way.
"""

import hashlib
import math
import queue
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple
from functools import lru_cache, partial
from typing import Self

import cv2
import numpy as np

from ..arrays import Floats, Picture
from ..downloads.pose_model import ModelFiles
from ..threads import cores
from ..video.reader import Size, Video
from .answers import Answers
from .appearance import places_like
from .backdrop import unchanged
from .blazepose import BlazePose
from .finding import find_in_box
from .sightings import Glance, Sighting, without
from .tracks import Box

_MOST_WORKERS = 8
_MOTION_WIDTH, _FEWEST_CORNERS = 320, 12


class Observer:
    def __init__(self, files: ModelFiles, video: Video, answers: Answers) -> None:
        self.video = video
        self._files = files
        self._answers = answers
        self._pool = ThreadPoolExecutor(min(cores(), _MOST_WORKERS))
        self._idle_models: queue.SimpleQueue[BlazePose] = queue.SimpleQueue()
        self._picture = lru_cache(maxsize=2)(video.frame)
        self._earlier_picture = lru_cache(maxsize=8)(self._picture)
        self._small = lru_cache(maxsize=2)(
            partial(_small_grey, self._picture, video.scaled_size(_MOTION_WIDTH))
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._pool.shutdown(cancel_futures=True)

    def look(self, frame: int, glances: Sequence[Glance]) -> list[Sighting]:
        keys = [_key("look", frame, *glance.question()) for glance in glances]
        new = {key: glance for key, glance in zip(keys, glances, strict=True) if key not in self._answers}
        if new:
            picture = self._picture(frame)

            def read(glance: Glance) -> Floats:
                return self._with_model(
                    lambda model: Sighting.of_pose(
                        model.pose(picture, glance.region, glance.painted), picture
                    ).packed()
                )

            for key, answer in zip(new, self._pool.map(read, new.values()), strict=True):
                self._answers[key] = answer
        return [Sighting.unpacked(self._answers[key]) for key in keys]

    def in_box(self, frame: int, box: Box, hidden: Sequence[Sighting] = ()) -> Sighting | None:
        """The body that fits a box best, with the `hidden` ones painted out."""

        def find(model: BlazePose) -> Floats:
            picture = self._picture(frame)
            pose = find_in_box(model, without(picture, hidden), box)
            return Sighting.of_pose(pose, picture).packed() if pose else np.empty(0)

        key = _key("box", frame, np.array(astuple(box)[2:]), *(each.keypoints for each in hidden))
        answer = self._asked(key, lambda: self._with_model(find))
        return Sighting.unpacked(answer) if answer.size else None

    def places_like(self, frame: int, looks: Floats, centre: Floats, size: float, reach: float) -> Floats:
        key = _key("places", frame, looks, centre, np.array([size, reach]))
        answer = self._asked(key, lambda: places_like(self._picture(frame), looks, centre, size, reach))
        return answer.reshape(-1, 3)

    def unchanged(self, frame: int, earlier: int, motion: Floats, sighting: Sighting) -> float:
        def compare() -> Floats:
            pictures = self._picture(frame), self._earlier_picture(earlier)
            return np.array([unchanged(*pictures, motion, sighting.centre, sighting.size)])

        return float(self._asked(_key("unchanged", frame, np.array([earlier]), sighting.centre), compare)[0])

    def camera_motion(self, source: int, target: int) -> Floats:
        """(3, 3): where the background's pixels go from one frame to another."""
        key = _key("camera", source, np.array([target]))
        return self._asked(key, lambda: self._background_motion(source, target)).reshape(3, 3)

    def _background_motion(self, source: int, target: int) -> Floats:
        before, after = self._small(source), self._small(target)
        corners = cv2.goodFeaturesToTrack(before, 90, 0.001, _MOTION_WIDTH / 20)
        if corners is None or len(corners) < _FEWEST_CORNERS:
            return np.eye(3)
        scale = self.video.size[0] / before.shape[1]
        motion = _flow_motion(before, after, np.asarray(corners), (0, 0), scale)
        if motion is None:
            # A fast pan is further than the flow reaches unaided. A larger shift is a pattern that repeats.
            shift, _ = cv2.phaseCorrelate(before.astype(np.float32), after.astype(np.float32))
            if math.hypot(*shift) < _MOTION_WIDTH / 4:
                motion = _flow_motion(before, after, np.asarray(corners), shift, scale)
        return np.eye(3) if motion is None else motion

    def _asked(self, key: bytes, work: Callable[[], Floats]) -> Floats:
        if key not in self._answers:
            self._answers[key] = work()
        return self._answers[key]

    def _with_model(self, work: Callable[[BlazePose], Floats]) -> Floats:
        """A network for each worker, on one thread: people in parallel waste less than layers in parallel."""
        try:
            model = self._idle_models.get_nowait()
        except queue.Empty:
            model = BlazePose(self._files, threads=1)
        try:
            return work(model)
        finally:
            self._idle_models.put(model)


def _small_grey(picture: Callable[[int], Picture], size: Size, frame: int) -> Picture:
    """As a method, its cache would tie the observer and its networks in a cycle."""
    grey = cv2.cvtColor(picture(frame), cv2.COLOR_RGB2GRAY)
    return np.asarray(cv2.resize(grey, size, interpolation=cv2.INTER_AREA))


def _flow_motion(
    before: Picture, after: Picture, corners: Floats, shift: Sequence[float], scale: float
) -> Floats | None:
    """The similarity that most corners agree on, in pixels `scale` times as many."""
    guess, flags = corners + np.array(shift, np.float32), cv2.OPTFLOW_USE_INITIAL_FLOW
    moved, found, _ = cv2.calcOpticalFlowPyrLK(before, after, corners, guess, winSize=(13, 13), flags=flags)
    kept = found.ravel() == 1
    if kept.sum() < _FEWEST_CORNERS:
        return None
    matrix, agreeing = cv2.estimateAffinePartial2D(
        corners[kept] * scale, moved[kept] * scale, ransacReprojThreshold=0.7 * scale
    )
    return None if matrix is None or agreeing.mean() < 0.35 else np.vstack([matrix, [0, 0, 1]])


def _key(kind: str, frame: int, *numbers: Floats) -> bytes:
    parts = b"".join(np.asarray(each, np.float32).tobytes() for each in numbers)
    return hashlib.sha256(f"{kind} {frame} ".encode() + parts).digest()[:16]
