"""YOLO's labels: a text file a frame, and a row a person, in fractions of the picture.

A row is a class, a box's centre and size, any points as x, y and maybe a confidence, and then maybe a
confidence and a track number.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...arrays import Floats, Ints
from ...errors import MotrellisError
from ...tables import read_numbers
from ...video.reader import Video
from .detections import UNIDENTIFIED, Detections, body_points, number_pictures
from .layouts import LAYOUTS

_BOX_COLUMNS = 5


def is_yolo(rows: Floats) -> bool:
    return bool((np.abs(rows[:, 1:_BOX_COLUMNS]) < 1.5).all())


def read_yolo_folder(files: Sequence[Path], video: Video | None) -> Detections:
    files = [file for file in files if file.name != "classes.txt"]
    # Ultralytics numbers a video's frames from 1, and writes no file where it found nobody.
    frames, stills = number_pictures([file.name for file in files], video, first=1)
    tables = {file.name: rows for file in files if len(rows := read_numbers(file, _BOX_COLUMNS))}
    if len({rows.shape[1] for rows in tables.values()}) != 1:
        raise MotrellisError("its text files are empty, or differ in their columns; keep one model's output")
    numbers = np.concatenate([np.full(len(rows), frames[name]) for name, rows in tables.items()])
    return _detections(np.concatenate(list(tables.values())), numbers, stills)


def read_yolo_rows(rows: Floats, video: Video | None) -> Detections:
    """One file: the people of one picture, or one person with a row for each frame."""
    steps = np.abs(np.diff(rows[:, 1:3], axis=0)).max(axis=1) / np.maximum(rows[1:, 3:5].min(axis=1), 1e-6)
    follows_one = len(rows) > 1 and np.median(steps) < 0.25
    if video and video.frame_count not in (1, len(rows)):
        raise MotrellisError(
            f"its {len(rows)} rows do not say which of the {video.frame_count} frames of {video.path.name} "
            "they belong to; give the folder that has a text file for each frame"
        )
    in_time = follows_one or (video and video.frame_count > 1)
    return _detections(rows, np.arange(len(rows)) if in_time else np.zeros(len(rows), int), False)


def _detections(rows: Floats, frames: Ints, stills: bool) -> Detections:
    spare = rows.shape[1] - _BOX_COLUMNS
    shapes = [
        (count, width) for count in (0, *LAYOUTS) for width in (3, 2) if 0 <= spare - count * width <= 2
    ]
    if not shapes or not is_yolo(rows):
        raise MotrellisError(
            f"its rows of {rows.shape[1]} numbers are not YOLO's boxes, nor the points of a human body; "
            "use a model of people, such as one with COCO's 17 points"
        )
    count, width = shapes[0]
    if not count:
        frames, rows = frames[rows[:, 0] == 0], rows[rows[:, 0] == 0]
    end = _BOX_COLUMNS + count * width
    points = np.ones((len(rows), count, 3))
    points[..., :width] = rows[:, _BOX_COLUMNS:end].reshape(len(rows), count, width)
    # A point beyond the picture is written as lying on its edge.
    points[np.isin(points[..., :2], (0, 1)).any(axis=-1)] = 0
    keypoints, names = body_points(points.reshape(len(rows), 3 * count))
    tracked = rows.shape[1] > end and (rows[:, -1] % 1 == 0).all()
    people = rows[:, -1] if tracked else np.full(len(rows), UNIDENTIFIED)
    boxes = np.column_stack([rows[:, 1:3] - rows[:, 3:5] / 2, rows[:, 3:5]])
    return Detections(frames, people, boxes, keypoints, names, stills=stills)
