"""2D poses of the people in a video: the most prominent person, or each one that has a box."""

import contextlib
import functools
import hashlib
from collections.abc import Callable, Sequence
from dataclasses import astuple
from pathlib import Path

import numpy as np

from .. import cache
from ..arrays import Floats
from ..court.propagation.calibration import Calibration
from ..downloads.pose_model import find_model
from ..errors import FileError
from ..files import fingerprint, replacing
from ..progress import Progress, no_progress, part_of
from ..video.reader import Video, open_video
from .blazepose import NAMES, BlazePose
from .boxes import check_boxes
from .cleaning import clean_track
from .correcting import before_corrections, corrected
from .corrections import NO_CORRECTIONS, Corrections
from .pursuit import Pursuit
from .tracks import Box, Tracks, boxes_around, load_tracks

AUTOMATIC_PERSON = 1

_VERSION = 1


def track_video(
    path: Path,
    boxes: Sequence[Box] = (),
    frames: tuple[int, int] | None = None,
    progress: Progress = no_progress,
    *,
    corrections: Corrections = NO_CORRECTIONS,
    calibration: Calibration | None = None,
    given: Tracks | None = None,
) -> Tracks:
    """Tracks over the whole video, NaN outside `frames`. With no boxes and nobody found, they have no people.

    With no boxes, a track file of this whole video, beside it under the same stem, is used as it is.
    """
    with open_video(path, progress) as video:
        wanted = _checked_range(video, frames)
        check_boxes(boxes, video)
        if not boxes and (ready := given or tracks_beside(video)):
            return corrected(ready, corrections)
        boxes = before_corrections(boxes, corrections)

        files = find_model()
        model_key = fingerprint(files.detector), fingerprint(files.landmarks)
        model = functools.cache(lambda: BlazePose(files))
        people = sorted({box.person for box in boxes}) or [AUTOMATIC_PERSON]
        keypoints = np.full((len(people), video.frame_count, len(NAMES), 3), np.nan, np.float32)
        for row, person in enumerate(people):
            own = sorted((box for box in boxes if box.person == person), key=lambda box: box.frame)
            report = part_of(progress, row, row + 1, len(people))
            keypoints[row, wanted.start : wanted.stop] = _remembered(
                model, model_key, video, own, wanted, report
            )

    if not boxes and np.isnan(keypoints).all():
        people, keypoints = [], keypoints[:0]
    partial = len(wanted) < video.frame_count
    tracks = Tracks(
        tuple(people), boxes_around(keypoints), keypoints, NAMES, video.times, video.fingerprint, partial
    )
    return corrected(tracks, corrections)


def _checked_range(video: Video, frames: tuple[int, int] | None) -> range:
    start, stop = frames or (0, video.frame_count)
    video.check_frame(start)
    if stop <= start:
        raise FileError(video.path, f"the range {start}:{stop} holds no frames; its end must be the later")
    return range(int(start), min(int(stop), video.frame_count))


def tracks_beside(video: Video) -> Tracks | None:
    path = video.path.absolute().with_suffix(".npz")
    with contextlib.suppress(FileError, OSError):
        tracks = load_tracks(path)
        if tracks.video_fingerprint == video.fingerprint and tracks.people and not tracks.partial:
            return tracks
    return None


def _remembered(
    model: Callable[[], BlazePose],
    model_key: tuple[str, str],
    video: Video,
    boxes: list[Box],
    frames: range,
    progress: Progress,
) -> Floats:
    """Each person is cached alone, so that a new box costs only that person's time."""
    marks = [tuple(map(float, astuple(box))) for box in boxes]
    key = hashlib.sha256(repr((_VERSION, model_key, video.fingerprint, marks, frames)).encode()).hexdigest()[
        :32
    ]
    with contextlib.suppress(OSError, ValueError, EOFError):
        return np.asarray(np.load(cache.entry("tracks", key) / "keypoints.npy"))
    keypoints = _track_person(model(), video, boxes, frames, progress)
    with replacing(cache.entry("tracks", key) / "keypoints.npy") as partial:
        np.save(partial, keypoints)
    return keypoints


def _track_person(
    model: BlazePose, video: Video, boxes: list[Box], frames: range, progress: Progress
) -> Floats:
    inside = [box for box in boxes if box.frame in frames]
    covered = frames
    if boxes and not inside:
        # Only following them from their box into the range can say who in it is meant.
        inside = [min(boxes, key=lambda box: max(frames.start - box.frame, box.frame - frames[-1]))]
        covered = range(min(frames.start, inside[0].frame), max(frames.stop, inside[0].frame + 1))
    pursuit = Pursuit(model, video, covered, progress)
    if inside:
        pursuit.from_boxes(inside)
    else:
        pursuit.from_anyone()

    keypoints = np.full((len(covered), len(NAMES), 3), np.nan, np.float32)
    qualities = np.zeros(len(covered))
    for number, pose in pursuit.poses.items():
        keypoints[number - covered.start], qualities[number - covered.start] = pose.keypoints, pose.quality
    cleaned = clean_track(keypoints, qualities, video.times[covered.start : covered.stop])
    return cleaned[frames.start - covered.start : frames.stop - covered.start]
