"""Turns a file's sightings into tracks on a video's frames."""

import numpy as np

from ...arrays import Floats, Ints
from ...errors import MotrellisError
from ...video.reader import IMAGE_FPS, Size, Video
from ..tracks import Tracks, boxes_around
from .detections import MAX_FRAMES, Detections
from .linking import join_halves, link

MAX_POSITIONS = 100_000_000
"""People times frames times points."""

_LARGEST_FRACTION = 2
_LARGEST_COORDINATE = 1e6
_SHORTEST_TRACK = 3
"""Linked tracks of fewer frames are a detector's slips, unless there are no others."""


def assemble(found: Detections, video: Video | None, fps: float | None, size: Size | None) -> Tracks:
    """The most prominent person comes first."""
    boxes, keypoints = found.boxes.copy(), found.keypoints.copy()
    if found.names:
        boxes = np.where(np.isfinite(boxes).all(axis=1, keepdims=True), boxes, boxes_around(keypoints))
        boxes[np.isnan(keypoints).all(axis=(1, 2))] = np.nan
    kept = np.flatnonzero(np.isfinite(boxes).all(axis=1) & (boxes[:, 2:] > 0).all(axis=1))
    if not kept.size:
        raise MotrellisError("it holds no people; check that the detector found someone")
    kept = kept[np.argsort(found.frames[kept], kind="stable")]
    frames, people, boxes, keypoints = found.frames[kept], found.people[kept], boxes[kept], keypoints[kept]
    _to_pixels(boxes, keypoints, video.size if video else size)
    times = _times(found, frames, video, fps)

    identified = ((people >= 0) & (people < 2**31) & (people % 1 == 0)).all()
    identified = identified and len(np.unique(np.column_stack([frames, people]), axis=0)) == len(frames)
    if not identified:
        whole = join_halves(frames, boxes, keypoints)
        frames, boxes, keypoints = frames[whole], boxes[whole], keypoints[whole]
        people = np.arange(len(frames)) if found.stills else link(frames, times, boxes, keypoints)
    numbers, rows, lengths = np.unique(people, return_inverse=True, return_counts=True)
    sureness = np.nan_to_num(keypoints[..., 2]).mean(axis=1) if found.names else 1
    order = np.argsort(-np.bincount(rows, boxes[:, 2:].max(axis=1) * sureness), kind="stable")
    if not identified and lengths.max() > 3 * _SHORTEST_TRACK:
        order = order[lengths[order] >= _SHORTEST_TRACK]
    if len(order) * len(times) * max(len(found.names), 2) > MAX_POSITIONS:
        raise MotrellisError(
            f"{len(order):,} people over {len(times):,} frames is over the limit of {MAX_POSITIONS:,} "
            "positions; split the video"
        )

    places = np.full(len(numbers), -1)
    places[order] = np.arange(len(order))
    return Tracks(
        people=tuple(map(int, numbers[order] if identified else range(1, len(order) + 1))),
        boxes=_spread(boxes, places[rows], frames, len(times)),
        keypoints=_spread(keypoints, places[rows], frames, len(times)),
        names=found.names,
        times=times,
        video_fingerprint=video.fingerprint if video else "",
    )


def _spread(values: Floats, rows: Ints, frames: Ints, frame_count: int) -> Floats:
    spread = np.full((rows.max() + 1, frame_count, *values.shape[1:]), np.nan, np.float32)
    spread[rows[rows >= 0], frames[rows >= 0]] = values[rows >= 0]
    return spread


def _to_pixels(boxes: Floats, keypoints: Floats, size: Size | None) -> None:
    largest = max(np.abs(boxes).max(), np.fmax.reduce(np.abs(keypoints), axis=None, initial=0))
    if largest > _LARGEST_COORDINATE:
        raise MotrellisError(f"it has a coordinate of {largest:g}, far outside any picture; give pixels")
    if largest < _LARGEST_FRACTION:
        if size is None:
            raise MotrellisError(
                "its coordinates are fractions of a picture whose shape it does not give; "
                "put its video beside it under the same name, or give the video or its size"
            )
        boxes *= np.tile(size, 2)
        keypoints[..., :2] *= size


def _times(found: Detections, frames: Ints, video: Video | None, fps: float | None) -> Floats:
    count = video.frame_count if video else max(found.frame_count, int(frames[-1]) + 1)
    if frames[0] < 0 or frames[-1] >= count:
        whose = f"{video.path.name}, which has frames 0 to {count - 1}" if video else "any video"
        frame = frames[0] if frames[0] < 0 else frames[-1]
        raise MotrellisError(f"its frame {frame} is not in {whose}; give the file of that video")
    if video:
        return video.times
    if count > MAX_FRAMES:
        raise MotrellisError(f"it has {count:,} frames, and the limit is {MAX_FRAMES:,}; split the video")
    if fps is None and found.times is not None and len(found.times) == count:
        return found.times
    return np.arange(count) / (fps or IMAGE_FPS)
