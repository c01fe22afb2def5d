"""A performance from any kind of file: a take, an exported scene, a video or a keypoint file."""

from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..court.propagation.calibration import Calibration
from ..errors import FileError, MotrellisError
from ..motion.loading import AUTOMATIC
from ..motion.take import Overrides
from ..people.files import is_track_file, read_tracks, video_beside
from ..people.tracks import Tracks
from ..progress import Progress, no_progress, part_of
from ..retrieval.library import Library
from ..retrieval.query import FrameRange
from ..trellis.choices import Choices
from ..video.reader import Size, open_video
from .motion_files import is_motion, person_number, read_motion
from .performance import Performance


def open_performance(
    path: Path,
    frames: FrameRange | None = None,
    person: int | str | None = None,
    library: Library | None = None,
    overrides: Overrides = AUTOMATIC,
    progress: Progress = no_progress,
    *,
    video: Path | None = None,
    fps: float | None = None,
) -> Performance:
    """`person` is a number or a name, by default the first. A video or a keypoint file is reconstructed.

    A keypoint file goes with `video`, or with the one beside it. With neither, its rate is `fps`.
    """
    if is_motion(path):
        return read_motion(path, person, overrides).within(frames)
    if not path.exists():
        raise FileError(path, "there is no such file")
    notes: tuple[str, ...] = ()
    if is_track_file(path):
        video = video or video_beside(path)
        with open_video(video) if video else nullcontext() as filmed:
            tracks = read_tracks(path, filmed, fps=None if filmed else fps)
        if not tracks.names:
            raise FileError(path, "it holds boxes but no joints; give its video, or a file of keypoints")
        if not (video or fps or path.suffix.lower() == ".npz"):
            notes = ("it has no video beside it, so its frame rate is assumed",)
    else:
        from ..people.tracking import track_video  # The pose model takes a second to import.

        video, tracks = path, track_video(path, frames=frames, progress=part_of(progress, 0, 60))
    size = picture_size(video) if video else _size_around(tracks)
    found = reconstructed(path, tracks, size, frames, person, library, progress=part_of(progress, 60, 100))
    return replace(found, notes=notes)


def picture_size(video: Path) -> Size:
    with open_video(video) as opened:
        return opened.size


def _size_around(tracks: Tracks) -> Size:
    """With no video, a picture that holds the people near its middle."""
    points = tracks.keypoints[..., :2][np.isfinite(tracks.keypoints[..., :2]).all(axis=-1)]
    width, height = np.percentile(points, [0.5, 99.5], axis=0).clip(0).sum(axis=0) if len(points) else (0, 0)
    return max(round(float(width)), 2), max(round(float(height)), 2)


def reconstructed(
    source: Path,
    tracks: Tracks,
    size: Size,
    frames: FrameRange | None = None,
    person: int | str | None = None,
    library: Library | None = None,
    calibration: Calibration | None = None,
    choices: Choices | None = None,
    progress: Progress = no_progress,
) -> Performance:
    """As `reconstruct` does it. With no library, the lifter's poses are refined without a trellis."""
    from ..trellis.cameras import cameras_of
    from ..trellis.pipeline import reconstruct
    from ..trellis.refinement.refine import refine

    try:
        own = _alone(tracks, person, frames)
        if library:
            video = None if is_track_file(source) else source
            about = own, library, calibration
            scene = reconstruct(
                *about, choices=choices or Choices(), size=size, video=video, progress=progress
            )
            positions = scene.positions
        else:
            cameras = cameras_of(calibration) if calibration and calibration.known_count else None
            positions = refine(own.body()[None], own.times, size, cameras, progress=progress).positions
    except FileError:
        raise
    except MotrellisError as error:
        raise FileError(source, str(error)) from error
    return Performance(source, positions[0], tracks.times).within(frames)


def _alone(tracks: Tracks, who: int | str | None, frames: FrameRange | None) -> Tracks:
    person = person_number(who, tracks.people, [tracks.label(each) for each in tracks.people])
    row, (start, stop) = tracks.row(person), frames or (0, tracks.frame_count)
    if not tracks.present(person)[start:stop].any():
        stop = min(stop, tracks.frame_count)
        raise MotrellisError(f"the person is on none of frames {start}:{stop}; choose other frames")
    keypoints = np.full_like(tracks.keypoints[row, None], np.nan)
    keypoints[0, start:stop] = tracks.keypoints[row, start:stop]
    one = (tracks.people[row],)
    return replace(tracks, people=one, boxes=tracks.boxes[row, None], keypoints=keypoints, certainty=None)
