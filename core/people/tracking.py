"""2D poses of the people in a video: the most prominent person, or all who have a box, together."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import astuple, replace
from pathlib import Path

import numpy as np

from .. import cache
from ..arrays import Bools, Floats
from ..court.propagation.calibration import Calibration
from ..downloads.pose_model import ModelFiles, find_model
from ..errors import FileError
from ..files import fingerprint
from ..progress import Progress, no_progress
from ..threads import one_library_thread
from ..video.reader import Video, open_video
from .answers import Answers
from .blazepose import NAMES, BlazePose, Pose
from .boxes import check_boxes
from .cleaning import clean_track
from .correcting import before_corrections, corrected, joined
from .corrections import NO_CORRECTIONS, Corrections
from .observer import Observer
from .pursuit import Pursuit
from .sightings import Sighting
from .sweeps import Sweeps
from .tracks import Box, Tracks, boxes_around, load_tracks, save_tracks, silhouette_boxes

AUTOMATIC_PERSON = 1
MOST_POSES = 10**7

_VERSION = 3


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

    `given` tracks are used as they are, but for the people who have boxes, who are followed and come first.
    With neither, a track file of this whole video, beside it under the same stem, is taken as given.
    """
    with open_video(path, progress) as video:
        wanted = _checked_range(video, frames)
        check_boxes(boxes, video)
        _check_inputs(video, boxes, calibration, given)
        if not boxes and (ready := given or tracks_beside(video)):
            return corrected(ready, corrections)
        tracks = _remembered(video, before_corrections(boxes, corrections), wanted, calibration, progress)
    return corrected(joined(tracks, given) if given else tracks, corrections)


def tracks_beside(video: Video) -> Tracks | None:
    path = video.path.absolute().with_suffix(".npz")
    with contextlib.suppress(FileError, OSError):
        tracks = load_tracks(path)
        if tracks.video_fingerprint == video.fingerprint and tracks.people and not tracks.partial:
            return tracks
    return None


def _checked_range(video: Video, frames: tuple[int, int] | None) -> range:
    start, stop = frames or (0, video.frame_count)
    video.check_frame(start)
    if stop <= start:
        raise FileError(video.path, f"the range {start}:{stop} holds no frames; its end must be the later")
    return range(int(start), min(int(stop), video.frame_count))


def _check_inputs(
    video: Video, boxes: Sequence[Box], calibration: Calibration | None, given: Tracks | None
) -> None:
    people = len({box.person for box in boxes})
    if people * video.frame_count > MOST_POSES:
        raise FileError(
            video.path,
            f"{people:,} people on {video.frame_count:,} frames are over {MOST_POSES:,} poses; cut the video",
        )
    for what, other in (("calibration", calibration), ("track file", given)):
        if other and len(other.times) != video.frame_count:
            raise FileError(
                video.path,
                f"it has {video.frame_count} frames, but the {what} has {len(other.times)}; give its own",
            )


def _remembered(
    video: Video, boxes: list[Box], frames: range, calibration: Calibration | None, progress: Progress
) -> Tracks:
    files = find_model()
    source = (_VERSION, fingerprint(files.detector), fingerprint(files.landmarks), video.fingerprint)
    marks = sorted(tuple(map(float, astuple(box))) for box in boxes)
    views = (
        [view and view.homography.tobytes() for view in calibration.frames] if calibration and boxes else []
    )
    name = cache.key_of(source, marks, frames, views)
    with contextlib.suppress(FileError, OSError):
        return load_tracks(cache.entry("tracks", name) / "tracks.npz")
    if boxes:
        folder = cache.entry("sightings", cache.key_of(source))
        with one_library_thread(), Answers(folder) as answers, Observer(files, video, answers) as observer:
            tracks = _boxed(observer, boxes, frames, calibration, progress)
    else:
        tracks = _prominent(files, video, frames, progress)
    entry = cache.entry("tracks", name)
    save_tracks(tracks, entry / "tracks.npz")
    cache.trim(keep=entry)
    return tracks


def _prominent(files: ModelFiles, video: Video, frames: range, progress: Progress) -> Tracks:
    pursuit = Pursuit(BlazePose(files), video, frames, progress)
    pursuit.from_anyone()
    return _tracks({AUTOMATIC_PERSON: _cleaned(pursuit.poses, video)} if pursuit.poses else {}, video, frames)


def _boxed(
    observer: Observer, boxes: list[Box], frames: range, calibration: Calibration | None, progress: Progress
) -> Tracks:
    video, people = observer.video, sorted({box.person for box in boxes})
    used = []
    for person in people:
        own = [box for box in boxes if box.person == person]
        # Only following them from their box into the range can say who in it is meant.
        nearest = min(own, key=lambda box: max(frames.start - box.frame, box.frame - frames[-1]))
        used += [box for box in own if box.frame in frames or box is nearest]
    marked = [box.frame for box in used]
    covered = range(min(frames.start, *marked), max(frames[-1], *marked) + 1)
    sweeps = Sweeps(observer, covered, calibration.frames if calibration else None, progress)
    courses = sweeps.follow(used)

    skipped = ~np.isin(np.arange(video.frame_count), sweeps.looked_at)
    keypoints, certainty = {}, np.ones((len(people), video.frame_count), np.float32)
    for row, person in enumerate(people):
        course = dict(sorted(courses[person].items()))
        keypoints[person] = _cleaned(
            {frame: claim.sighting for frame, claim in course.items()}, video, skipped
        )
        if course:
            sure = [claim.certainty for claim in course.values()]
            certainty[row] = np.interp(np.arange(video.frame_count), list(course), sure)
    tracks = _tracks(keypoints, video, frames)
    certainty[np.isnan(tracks.boxes[..., 0])] = np.nan
    return replace(tracks, boxes=silhouette_boxes(tracks.keypoints, NAMES), certainty=certainty)


def _cleaned(poses: Mapping[int, Pose | Sighting], video: Video, skipped: Bools | None = None) -> Floats:
    keypoints = np.full((video.frame_count, len(NAMES), 3), np.nan, np.float32)
    qualities = np.zeros(video.frame_count)
    for frame, pose in poses.items():
        keypoints[frame], qualities[frame] = pose.keypoints, pose.quality
    return clean_track(keypoints, qualities, video.times, skipped)


def _tracks(people: dict[int, Floats], video: Video, frames: range) -> Tracks:
    keypoints = np.array(list(people.values()), np.float32).reshape(-1, video.frame_count, len(NAMES), 3)
    keypoints[:, : frames.start] = keypoints[:, frames.stop :] = np.nan
    partial = len(frames) < video.frame_count
    return Tracks(
        tuple(people), boxes_around(keypoints), keypoints, NAMES, video.times, video.fingerprint, partial
    )
