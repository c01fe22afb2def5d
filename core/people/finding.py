"""Finds a person to start from: the one in a box, or the one that a video is of.

BlazePose's detector looks for a face, so it misses people who are small, turned away, bent or cut off. The
pose network is therefore also tried on plain windows of the picture, in finer steps until one convinces.
"""

import itertools
import math
from collections.abc import Callable, Iterable

import cv2
import numpy as np

from ..arrays import Floats, Picture
from ..video.reader import Video
from .blazepose import BlazePose, Pose
from .regions import Region
from .tracks import Box, boxes_around, intersection_over_union

_CLEAR_QUALITY = 0.55
FOUND_QUALITY = 0.38
_BOXED_QUALITY = 0.15
_WORTH_REFINING = 0.06
_LEAST_DETECTION = 0.25

_WHOLE_PICTURE = 1.15
_SECONDS_A_FRAME = 3.0
_MOST_FRAMES = 24


def find_subject(
    model: BlazePose, video: Video, frames: range, check: Callable[[], None]
) -> tuple[int, Pose] | None:
    """A frame and a pose of the most prominent person: clear, large, central and moving."""
    count = min(max(3, round(len(frames) / video.fps / _SECONDS_A_FRAME)), _MOST_FRAMES)
    # Each round: the windows' side as a share of the picture's shorter one, where in the range to look,
    # and the quality that ends the search. People often stand upright at the two ends of a clip.
    rounds = (
        (_WHOLE_PICTURE, (np.arange(count) + 0.5) / count, _CLEAR_QUALITY),
        (0.65, np.linspace(0, 1, 5), FOUND_QUALITY + 0.05),
        (0.36, np.linspace(0.1, 0.9, 3), FOUND_QUALITY),
    )
    found: list[tuple[float, int, Pose]] = []
    for share, places, enough in rounds:
        for number in sorted({frames[round(place * (len(frames) - 1))] for place in places}):
            check()
            picture = video.frame(number)
            for pose in find_poses(model, picture, share):
                step = math.ceil(video.fps / 5)
                other = video.frame(
                    number + step if number + step < video.frame_count else max(number - step, 0)
                )
                found.append((_prominence(pose, picture, other), number, pose))
        found.sort(key=lambda entry: -entry[0])
        if found and found[0][2].quality >= enough:
            break
    return found[0][1:] if found else None


def find_poses(model: BlazePose, picture: Picture, share: float = _WHOLE_PICTURE) -> list[Pose]:
    """The convincing poses among detections and windows of one size. A person may appear twice."""
    height, width = picture.shape[:2]
    side = share * min(width, height)
    tiles = (
        [Region(width / 2, height / 2, max(width, height))]
        if share > 1
        else _windows(picture, 1.4 * side, 0.75)
    )
    detections = [found for tile in tiles for found in model.detect(picture, tile, _LEAST_DETECTION)]
    detections.sort(key=lambda detection: -detection[0])
    regions = [region for _, region in detections[:3]] + _windows(picture, side, 0.45)
    glances = sorted((model.pose(picture, region) for region in regions), key=lambda pose: -pose.quality)
    distinct: list[Pose] = []
    for glance in glances:
        if glance.quality >= _WORTH_REFINING and all(overlap(glance, other) < 0.5 for other in distinct):
            distinct.append(glance)
    poses = (refine(model, picture, glance) for glance in distinct[:3])
    return [pose for pose in poses if pose.quality >= FOUND_QUALITY]


def find_in_box(model: BlazePose, picture: Picture, box: Box) -> Pose | None:
    wanted = np.array([box.x, box.y, box.width, box.height])
    x, y = box.x + box.width / 2, box.y + box.height / 2
    side = max(box.width, box.height)
    # A person who is bent or cut off needs a wider square than their box; one lying down, a turned one.
    regions = [Region(x, y, 1.25 * side), Region(x, y, 1.6 * side), Region(x, y + 0.3 * side, 2.1 * side)]
    if box.width > 0.7 * box.height:
        regions += [Region(x, y, 1.35 * side, math.radians(degrees)) for degrees in (-90, -45, 45, 90)]
    glances = [model.pose(picture, region) for region in regions]
    poses = glances + [refine(model, picture, glance) for glance in glances]

    def fit(pose: Pose) -> float:
        return float(intersection_over_union(_box_in_picture(pose, picture), wanted))

    fitting = [pose for pose in poses if pose.quality >= _BOXED_QUALITY and fit(pose) >= 0.2]
    return max(fitting, key=lambda pose: pose.quality * fit(pose), default=None)


def refine(model: BlazePose, picture: Picture, pose: Pose) -> Pose:
    """Look again where the pose says that the body is, while that helps. A chance fit falls apart here."""
    best = model.pose(picture, pose.region)
    for _ in range(2):
        if abs(best.quality - pose.quality) < 0.04:
            break
        pose, again = best, model.pose(picture, best.region)
        best = max(best, again, key=lambda each: each.quality)
    return best


def overlap(first: Pose, second: Pose) -> float:
    return float(intersection_over_union(boxes_around(first.keypoints), boxes_around(second.keypoints)))


def _windows(picture: Picture, side: float, stride: float) -> list[Region]:
    def centres(length: int) -> Iterable[float]:
        span = max(length - 0.7 * side, 0)
        count = round(span / (stride * side)) + 1
        return np.linspace(-span / 2, span / 2, count) + length / 2 if count > 1 else [length / 2]

    height, width = picture.shape[:2]
    return [Region(x, y, side) for x, y in itertools.product(centres(width), centres(height))]


def _prominence(pose: Pose, picture: Picture, other: Picture) -> float:
    x, y, width, height = _box_in_picture(pose, picture)
    area = np.s_[int(y) : int(y + height) + 1, int(x) : int(x + width) + 1]
    change = np.mean(cv2.mean(cv2.absdiff(picture[area], other[area]))[:3])
    off_centre = abs((x + width / 2) / picture.shape[1] - 0.5)
    return float(
        pose.quality * math.hypot(width, height) ** 0.5 * (1 - 0.6 * off_centre) * (2 + change) ** 0.25
    )


def _box_in_picture(pose: Pose, picture: Picture) -> Floats:
    box = boxes_around(pose.keypoints)
    low, high = np.clip([box[:2], box[:2] + box[2:]], 0, np.array(picture.shape[1::-1]) - 1)
    return np.concatenate([low, high - low])
