"""A query from any kind of file: a video, a keypoint file or a take."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

from ..errors import FileError
from ..motion.loading import AUTOMATIC, TAKE_SUFFIXES, is_take, load_person
from ..motion.take import Overrides
from ..people.corrections import NO_CORRECTIONS, Corrections
from ..people.files import is_track_file, read_tracks
from ..people.tracks import Box, Tracks
from ..progress import Progress, no_progress
from ..video.reader import Size, open_video
from .query import TRACKED_WHOLE_SECONDS, FrameRange, Query


def open_query(
    source: Path,
    frames: FrameRange | None = None,
    person: int | None = None,
    boxes: Sequence[Box] = (),
    overrides: Overrides = AUTOMATIC,
    progress: Progress = no_progress,
    *,
    video: Path | None = None,
    fps: float | None = None,
    size: Size | None = None,
    corrections: Corrections = NO_CORRECTIONS,
    given: Tracks | None = None,
    whole_clip: bool = False,
) -> Query:
    """A video is tracked as `track_video` does it, from `boxes`, `corrections` and `given` tracks.

    `overrides` apply to a take; `video`, `fps` and `size` to a keypoint file.
    With `whole_clip`, a short video is tracked beyond `frames` too, as in the window.
    """
    if not source.exists():
        raise FileError(source, "there is no such file")
    if is_track_file(source):
        with open_video(video) if video else nullcontext() as filmed:
            tracks = read_tracks(source, filmed, fps=fps, size=size)
        if not tracks.names:
            raise FileError(source, "it holds boxes but no joints; search its video, with this as the boxes")
        return Query.from_tracks(source, tracks, person, frames)
    if is_take(source) or source.suffix.lower() in TAKE_SUFFIXES:
        return Query.from_take(source, load_person(source, person, overrides), frames)
    # The decoder and the pose model take a second to import, which the other kinds are spared.
    from ..people.tracking import track_video

    tracked = frames
    if frames and whole_clip:
        with open_video(source) as filmed:
            filmed.check_frame(frames[0])
            tracked = frames if filmed.times[-1] > TRACKED_WHOLE_SECONDS else None
    tracks = track_video(source, boxes, tracked, progress, corrections=corrections, given=given)
    return Query.from_tracks(source, tracks, person, frames)
