"""Boxes that a user gives: reading them from a table, and checking them against their video."""

from collections.abc import Iterable
from pathlib import Path

from ..errors import FileError
from ..tables import read_table
from ..video.reader import Video
from .tracks import Box

_ALIASES = {
    "person": ["id", "player", "track"],
    "x": ["left", "x_px"],
    "y": ["top", "y_px"],
    "width": ["w", "width_px"],
    "height": ["h", "height_px"],
}
SMALLEST_SIDE = 4


def read_boxes(path: Path) -> list[Box]:
    """From a CSV file with the columns frame, person, x, y, width, height."""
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
