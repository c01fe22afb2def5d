"""What every reader returns: people seen on frames, not yet in tracks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints
from ...errors import MotrellisError
from ...video.reader import Video, find_images, natural_key
from .layouts import layout_of, standard_names

MAX_FRAMES = 5_000_000
MAX_POINTS = 1_000
UNIDENTIFIED = -1

_LARGEST_STEP = 10
"""Pictures whose numbers are usually further apart than this are not a video's frames."""


@dataclass(frozen=True, eq=False)
class Detections:
    """N sightings. Coordinates are pixels, or all fractions of the picture."""

    frames: Ints
    people: Ints | Floats
    """(N,): the file's own number for each person, or UNIDENTIFIED."""
    boxes: Floats
    """(N, 4): x, y, width, height; NaN where the file has none."""
    keypoints: Floats
    """(N, J, 3), NaN where unseen. J is 0 in a file of boxes."""
    names: tuple[str, ...] = ()
    frame_count: int = 0
    """The least that the file implies, which counts frames with nobody on them."""
    stills: bool = False
    """Whether the frames are unrelated pictures."""
    times: Floats | None = None


def body_points(
    rows: Sequence[Sequence[float]] | Floats, names: Sequence[str] = ()
) -> tuple[Floats, tuple[str, ...]]:
    """Rows of x, y, confidence, x, y, … as (N, J, 3), with the joints' standard names."""
    lengths = sorted({len(row) for row in rows})
    if len(lengths) > 1:
        raise MotrellisError(
            f"one person has {lengths[0]} keypoint values and another {lengths[-1]}; keep one model's output"
        )
    if not lengths or not lengths[0]:
        return np.empty((len(rows), 0, 3)), ()
    if lengths[0] % 3 or (names and lengths[0] != 3 * len(names)):
        raise MotrellisError(
            f"{lengths[0]} values are not an x, y and confidence for each point; export it again"
        )
    if lengths[0] > 3 * MAX_POINTS:
        raise MotrellisError(f"it has over {MAX_POINTS:,} points a person, the limit; keep those of the body")
    points = np.array(rows, float).reshape(len(rows), -1, 3)
    confidence = points[..., 2]
    if np.isin(confidence, (0, 1, 2)).all() and (confidence == 2).any():
        confidence /= 2  # COCO's flags: absent, hidden, visible.
    np.minimum(confidence, 1, out=confidence)
    points[~(confidence > 0) | ~np.isfinite(points).all(axis=-1) | ~points[..., :2].any(axis=-1)] = np.nan
    standard = standard_names(names) if names else layout_of(points)
    return points[:, : len(standard)], standard


def number_pictures(names: Sequence[str], video: Video | None, first: int = 0) -> tuple[dict[str, int], bool]:
    """The frame of each named picture, and whether they are unrelated stills.

    `first` is the number that the format gives to a video's first frame.
    """
    stems = {name: _stem(name) for name in names}
    if video and video.path.is_dir():
        frames = {_stem(image.name): frame for frame, image in enumerate(find_images(video.path))}
        if set(stems.values()) <= set(frames):
            return {name: frames[stem] for name, stem in stems.items()}, False

    ordered = sorted(stems, key=lambda name: natural_key(stems[name]))
    in_order = {name: frame for frame, name in enumerate(ordered)}
    numbers = _counter([stems[name] for name in ordered])
    if numbers is None:
        if video and len(ordered) not in (1, video.frame_count):
            raise MotrellisError(
                f"the names of its {len(ordered)} pictures do not say which of the "
                f"{video.frame_count} frames of {video.path.name} they are; number them, or give their folder"
            )
        return in_order, False
    if video is None and (len(numbers) == 1 or np.median(np.diff(numbers)) > _LARGEST_STEP):
        return in_order, True
    if video and video.frame_count == len(numbers):
        return in_order, False
    if video and numbers[-1] == video.frame_count:
        first = 1
    first = numbers[0] if video is None and numbers[-1] > MAX_FRAMES else min(first, numbers[0])
    return {name: number - first for name, number in zip(ordered, numbers, strict=True)}, False


def _stem(name: str) -> str:
    return re.sub(r"\.[A-Za-z]+$", "", re.split(r"[/\\]", name)[-1])


def _counter(stems: Sequence[str]) -> list[int] | None:
    """The one number in which the names differ, if that is all that they differ in."""
    pieces = [re.split(r"([0-9]{1,15})", stem) for stem in stems]
    if len({tuple(parts[::2]) for parts in pieces}) != 1 or len(pieces[0]) == 1:
        return None
    columns = [list(map(int, column)) for column in zip(*(parts[1::2] for parts in pieces), strict=True)]
    varying = [column for column in columns if len(set(column)) > 1] or columns[-1:]
    if len(varying) > 1:
        return None
    if len(set(varying[0])) < len(stems):
        raise MotrellisError("two of its pictures have the same number; keep the frames of one video")
    return varying[0]
