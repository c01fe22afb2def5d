"""MOTChallenge: frame, id, left, top, width, height, confidence. Frames and pixels count from 1."""

from pathlib import Path

import numpy as np

from ...arrays import Floats
from ...errors import MotrellisError
from ...video.reader import Size
from ..tracks import Tracks
from .detections import Detections

_TRUTH_COLUMNS = 9
_NOT_PEOPLE = (3, 4, 5, 6, 8, 9, 10, 11, 12, 13)
"""The classes of ground truth that are vehicles, occluders, distractors, reflections and crowds."""
_ORIGIN = np.array([1, 1, 0, 0])


def read_mot(rows: Floats) -> Detections:
    if rows.shape[1] < 6 or not np.isfinite(rows[:, :6]).all():
        raise MotrellisError("each row needs a frame, id, left, top, width and height; complete or remove it")
    if (rows[:, :2] % 1).any() or (rows[:, 0] < 0).any() or (rows[:, :2] > 2**31).any():
        raise MotrellisError("its first two columns are not frame and id numbers; give a MOT or YOLO file")
    # Many trackers number frames from 0 all the same, which a frame 0 gives away.
    first = min(rows[:, 0].min(), 1)
    if rows.shape[1] > 6 and rows[:, 6].any():
        rows = rows[rows[:, 6] != 0]
    if rows.shape[1] == _TRUTH_COLUMNS:
        rows = rows[~np.isin(rows[:, 7], _NOT_PEOPLE)]
    frames = (rows[:, 0] - first).astype(int)
    return Detections(frames, rows[:, 1], rows[:, 2:6] - _ORIGIN, np.empty((len(rows), 0, 3)))


def write_mot(tracks: Tracks, path: Path, size: Size | None) -> None:
    frames, rows = np.nonzero(np.isfinite(tracks.boxes).all(axis=-1).T)
    table = np.column_stack([frames + 1, np.array(tracks.people)[rows], tracks.boxes[rows, frames] + _ORIGIN])
    np.savetxt(path, table, fmt="%d,%d,%.2f,%.2f,%.2f,%.2f,1,-1,-1,-1")
