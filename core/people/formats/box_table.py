"""Our own table of boxes: frame, person, x, y, width, height."""

from collections.abc import Collection
from pathlib import Path

import numpy as np

from ...errors import FileError
from ...tables import column_key, read_table
from ..tracks import Box
from .detections import Detections

SMALLEST_SIDE = 4
NO_HEADER = (
    "these are not keypoints or MOT's rows; a table of boxes needs the header frame,person,x,y,width,height"
)

_ALIASES = {
    "person": ["id", "player", "track"],
    "x": ["left", "x_px"],
    "y": ["top", "y_px"],
    "width": ["w", "width_px"],
    "height": ["h", "height_px"],
}


def has_header(titles: Collection[str]) -> bool:
    """`titles` are the keys of the cells at the top of a file. MOT and DeepLabCut share some of ours."""
    own = {column_key(title) for column, others in _ALIASES.items() for title in (column, *others)}
    return {"bbleft", "bodyparts"}.isdisjoint(titles) and len((own | {"frame"}).intersection(titles)) > 1


def read_box_table(path: Path) -> list[Box]:
    boxes: dict[tuple[int, int], Box] = {}
    for row in read_table(path, ("frame", "person", "x", "y", "width", "height"), aliases=_ALIASES):
        box = Box(
            row.integer("frame"), row.integer("person"), *map(row.number, ("x", "y", "width", "height"))
        )
        if box.frame < 0:
            raise row.error(f"frame {box.frame} does not exist; frames count from 0")
        if min(box.width, box.height) <= 0:
            raise row.error("width and height must be more than 0")
        if max(box.width, box.height) < SMALLEST_SIDE:
            raise row.error("this box is too small to hold a person; give it in pixels, not as fractions")
        if boxes.setdefault((box.frame, box.person), box) != box:
            raise row.error(f"person {box.person} already has another box on frame {box.frame}; keep one")
    if not boxes:
        raise FileError(path, "there are no boxes under the header; add a row for each person")
    return list(boxes.values())


def read_box_detections(path: Path) -> Detections:
    rows = np.array(
        [(box.frame, box.person, box.x, box.y, box.width, box.height) for box in read_box_table(path)]
    )
    return Detections(rows[:, 0].astype(int), rows[:, 1], rows[:, 2:], np.empty((len(rows), 0, 3)))
