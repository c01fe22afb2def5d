"""A query from any kind of file: a video, a keypoint file or a take."""

from collections.abc import Sequence
from pathlib import Path

from ..errors import FileError
from ..motion.loading import AUTOMATIC, TAKE_SUFFIXES, load_take
from ..motion.take import Overrides
from ..people.tracks import Box, load_tracks
from ..progress import Progress, no_progress
from .query import FrameRange, Query


def open_query(
    source: Path,
    frames: FrameRange | None = None,
    person: int | None = None,
    boxes: Sequence[Box] = (),
    overrides: Overrides = AUTOMATIC,
    progress: Progress = no_progress,
) -> Query:
    """A video is tracked from `boxes`, or automatically without any. `overrides` apply to a take."""
    if not source.exists():
        raise FileError(source, "there is no such file")
    suffix = source.suffix.lower()
    if suffix in TAKE_SUFFIXES:
        return Query.from_take(source, load_take(source, overrides), frames)
    if suffix == ".npz":
        return Query.from_tracks(source, load_tracks(source), person, frames)
    # The decoder and the pose model take a second to import, which the other kinds are spared.
    from ..people.tracking import track_video

    return Query.from_tracks(source, track_video(source, boxes, frames, progress), person, frames)
