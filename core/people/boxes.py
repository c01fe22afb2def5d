"""Boxes that a user gives: reading them from a file, and checking them against their video."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from ..errors import FileError
from ..tables import top_titles
from ..video.reader import Video
from .files import read_tracks
from .formats.box_table import has_header, read_box_table
from .tracks import Box, Tracks


def read_boxes(path: Path, video: Video | None = None) -> list[Box]:
    """From a table of frame, person, x, y, width, height, or from any file that `read_tracks` reads."""
    if (
        path.is_file()
        and path.suffix.lower() not in (".npz", ".json", ".xml")
        and has_header(top_titles(path))
    ):
        return read_box_table(path)
    return boxes_in(read_tracks(path, video))


def boxes_in(tracks: Tracks) -> list[Box]:
    return [
        Box(frame, tracks.people[row], *tracks.boxes[row, frame].tolist())
        for row, frame in np.argwhere(np.isfinite(tracks.boxes).all(axis=-1)).tolist()
    ]


def check_boxes(boxes: Iterable[Box], video: Video) -> None:
    width, height = video.size
    for box in boxes:
        which = f"the box of person {box.person} on frame {box.frame}"
        if not 0 <= box.frame < video.frame_count:
            raise FileError(
                video.path, f"{which} is outside the video: frames run 0 to {video.frame_count - 1}"
            )
        if not (
            box.width > 0 and box.height > 0 and -box.width < box.x < width and -box.height < box.y < height
        ):
            raise FileError(
                video.path, f"{which} is outside the {width}×{height} picture; give it in those pixels"
            )
