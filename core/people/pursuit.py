"""Covers a range of frames with the most prominent person: outwards from a start, then over the gaps."""

import math
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

from ..arrays import Floats, Picture
from ..progress import Progress
from ..video.reader import Video
from .blazepose import BlazePose, Pose
from .cleaning import BRIDGED_SECONDS
from .finding import FOUND_QUALITY, find_poses, find_subject, refine
from .following import Follower

_SAME_CLOTHES = 0.6
_PROBE_SECONDS, _SLOWEST_PROBE_SECONDS = 0.2, 1.5
_NEARBY_SECONDS = 2.0


class Pursuit:
    def __init__(self, model: BlazePose, video: Video, frames: range, progress: Progress) -> None:
        self.poses: dict[int, Pose] = {}
        self._model = model
        self._video = video
        self._frames = frames
        self._progress = progress
        self._visited: set[int] = set()

    def from_anyone(self) -> None:
        start = find_subject(self._model, self._video, self._frames, self._report)
        if start:
            number, self.poses[number] = start
            for direction in (-1, 1):
                self._follow_and_recover(number, direction)

    def _follow_and_recover(self, start: int, direction: int) -> None:
        clothes = self.poses[start].clothes
        number: int | None = start
        while number is not None:
            while number + direction in self.poses:
                number += direction
            number = self._recover(self._follow(number, direction), direction, clothes)
            if number is not None:
                self._follow(number, -direction)

    def _follow(self, start: int, direction: int) -> int:
        """Go on until a long loss or a frame that has a pose. Returns the last frame found."""
        times = self._video.times
        follower = Follower(self._model, self.poses[start], times[start])
        last = start
        with closing(self._pictures(self._onwards(start, direction))) as pictures:
            for number, picture in pictures:
                pose = follower.step(picture, times[number])
                self._visited.add(number)
                self._report()
                if pose:
                    self.poses[number], last = pose, number
                elif abs(times[number] - follower.last_seen) > BRIDGED_SECONDS:
                    break
        return last

    def _recover(self, last: int, direction: int, clothes: Floats) -> int | None:
        """The next frame, if any, on which somebody in the same clothes is found after a loss."""
        times = self._video.times
        due = _PROBE_SECONDS
        for number in self._onwards(last, direction):
            elapsed = abs(times[number] - times[last])
            self._visited.add(number)
            if elapsed < due:
                continue
            due = elapsed + min(max(elapsed / 8, _PROBE_SECONDS), _SLOWEST_PROBE_SECONDS)
            self._report()
            picture = self._video.frame(number)
            poses = self._near(picture, self.poses[last]) if elapsed <= _NEARBY_SECONDS else []
            poses += find_poses(self._model, picture)
            same = [pose for pose in poses if pose.likeness(clothes) >= _SAME_CLOTHES]
            if same:
                self.poses[number] = max(same, key=lambda pose: pose.quality * pose.likeness(clothes))
                return number
        return None

    def _near(self, picture: Picture, last: Pose) -> list[Pose]:
        region = replace(last.region, angle=0.0)
        regions = (replace(region, x=region.x + shift * region.side) for shift in (-0.35, 0, 0.35))
        glance = max((self._model.pose(picture, each) for each in regions), key=lambda pose: pose.quality)
        pose = refine(self._model, picture, glance)
        similar_size = abs(math.log(pose.region.side / region.side)) < 0.5
        return [pose] if pose.quality >= FOUND_QUALITY and similar_size else []

    def _onwards(self, start: int, direction: int) -> Iterator[int]:
        number = start + direction
        while number in self._frames and number not in self.poses:
            yield number
            number += direction

    def _pictures(self, numbers: Iterator[int]) -> Generator[tuple[int, Picture], None, None]:
        """Each picture is decoded while the one before it is in the network."""
        with ThreadPoolExecutor(1) as decoder:
            ahead = ((number, decoder.submit(self._video.frame, number)) for number in numbers)
            waiting = next(ahead, None)
            while waiting:
                (number, picture), waiting = waiting, next(ahead, None)
                yield number, picture.result()

    def _report(self) -> None:
        self._progress(len(self._visited), len(self._frames))
