"""Boxes round everybody in a picture, by an object detector from a model hub or a folder (an extra)."""

import functools
import importlib
import importlib.util
import os
from collections.abc import Callable, Sequence
from dataclasses import astuple
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Floats, Picture
from ..court.camera import FrameCalibration
from ..court.propagation.calibration import Calibration
from ..court.template import Court
from ..errors import MotrellisError
from ..progress import Progress, no_progress
from ..video.reader import open_video
from .tracks import Box, intersection_over_union

DEFAULT_DETECTOR = "facebook/detr-resnet-50"
DETECTOR_VARIABLE = "MOTRELLIS_DETECTOR"

Detector = Callable[[Picture], Floats]
"""Gives (N, 5): the x, y, width, height and score of each person."""

_LEAST_SCORE = 0.7
_TILE_SHARE, _LARGE_SHARE = (0.44, 0.66), (0.16, 0.3)
_TILE_PLACES = tuple((across, down) for across in (0, 0.5, 1) for down in (0, 1))
_EDGE_PIXELS = 4
_SAME_PERSON, _ALREADY_MARKED = 0.75, 0.4
_OFF_COURT_METRES = 0.5
_STANDING_METRES = (1.0, 2.8)
_SMALLEST_SHARE = 0.4
"""With no court, people under this share of the tallest are taken for the background."""


def detector_installed() -> bool:
    return all(importlib.util.find_spec(name) for name in ("transformers", "torch"))


def find_people(
    path: Path,
    frame: int,
    marked: Sequence[Box] = (),
    *,
    calibration: Calibration | None = None,
    court: Court | None = None,
    detector: str | Detector | None = None,
    first_person: int | None = None,
    progress: Progress = no_progress,
) -> list[Box]:
    """New boxes on one frame, from left to right: with a court, only of those who stand on it.

    People who have one of `marked` on this frame are left out, and numbers go on from the highest in it.
    `detector` is a hub's name for a model, or its folder.
    """
    with open_video(path, progress) as video:
        picture = video.frame(frame)
    view = calibration.frames[frame] if calibration and court else None
    if calibration and court and view is None:
        raise MotrellisError(f"the court is unknown on frame {frame}; find people on a calibrated frame")
    progress(0, 0)
    detect = detector if callable(detector) else load_detector(detector)
    found = _in_tiles(detect, picture, progress)
    found = found[found[:, 4] >= _LEAST_SCORE]
    boxes = found[np.argsort(-found[:, 4]), :4]
    if view and court:
        boxes = boxes[[_stands_on(court, view, box) for box in boxes]]
    else:
        boxes = boxes[boxes[:, 3] >= _SMALLEST_SHARE * boxes[:, 3].max(initial=0)]

    distinct: list[Floats] = []
    for box in boxes:
        if all(_shared_share(box, other) < _SAME_PERSON for other in distinct):
            distinct.append(box)
    # Each mark stands for one person only: a neighbour who overlaps it is still new.
    for mark in (np.array(astuple(box)[2:]) for box in marked if box.frame == frame):
        overlaps = [float(intersection_over_union(mark, box)) for box in distinct]
        if max(overlaps, default=0) >= _ALREADY_MARKED:
            del distinct[int(np.argmax(overlaps))]
    first = first_person or max((box.person for box in marked), default=0) + 1
    ordered = sorted(box.round(1).tolist() for box in distinct)
    return [Box(frame, person, *box) for person, box in enumerate(ordered, first)]


def load_detector(source: str | None = None) -> Detector:
    if not detector_installed():
        raise MotrellisError(
            "finding people needs the detector; install it with: pip install 'motrellis[detector]', "
            "or draw a box on each person"
        )
    return _loaded(source or os.environ.get(DETECTOR_VARIABLE) or DEFAULT_DETECTOR)


@functools.lru_cache(maxsize=1)
def _loaded(source: str) -> Detector:
    transformers, images = importlib.import_module("transformers"), importlib.import_module("PIL.Image")
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        # Safetensors only, and none of the model's own code: a model must not be able to run anything.
        pipeline = transformers.pipeline(
            "object-detection", source, trust_remote_code=False, model_kwargs={"use_safetensors": True}
        )
    except (OSError, ValueError, KeyError) as error:
        cause = str(error).partition("\n")[0]
        raise MotrellisError(
            f"{source}: this could not be loaded as an object detector ({cause}); "
            f"name a model on the hub, such as {DEFAULT_DETECTOR}, or a folder that holds one as safetensors"
        ) from error
    if "person" not in {label.lower() for label in pipeline.model.config.id2label.values()}:
        raise MotrellisError(f"{source}: this detector has no class named person; choose one trained on COCO")

    def row(found: dict[str, Any]) -> list[float]:
        left, top, right, bottom = (found["box"][side] for side in ("xmin", "ymin", "xmax", "ymax"))
        return [left, top, right - left, bottom - top, found["score"]]

    def detect(picture: Picture) -> Floats:
        objects = pipeline(images.fromarray(picture), threshold=_LEAST_SCORE)
        return np.array([row(each) for each in objects if each["label"].lower() == "person"]).reshape(-1, 5)

    return detect


def _in_tiles(detect: Detector, picture: Picture, progress: Progress) -> Floats:
    """The whole picture, then overlapping parts: a crowd uses up a detector's answers.

    Of the whole, only people too large for a part are kept, since it boxes a knot of small ones as one.
    """
    whole = np.array(picture.shape[1::-1])
    tile = np.ceil(whole * _TILE_SHARE).astype(int)
    spare = whole - tile
    found = detect(picture)
    kept = [found[(found[:, 2:4] > _LARGE_SHARE * whole).any(axis=1)]]
    for index, place in enumerate(_TILE_PLACES):
        progress(index + 1, len(_TILE_PLACES) + 1)
        left, top = corner = (spare * place).astype(int)
        found = detect(picture[top : top + tile[1], left : left + tile[0]])
        low, high = found[:, :2], found[:, :2] + found[:, 2:4]
        cut = ((low < _EDGE_PIXELS) & (corner > 0)) | ((high > tile - _EDGE_PIXELS) & (corner < spare))
        kept.append(found[~cut.any(axis=1)] + np.array([left, top, 0, 0, 0]))
    return np.vstack(kept)


def _shared_share(first: Floats, second: Floats) -> float:
    """Of the smaller box: a detector also boxes half of a person, and two people as one."""
    overlap, areas = float(intersection_over_union(first, second)), (first[2:].prod(), second[2:].prod())
    return float(overlap * sum(areas) / (1 + overlap) / max(min(areas), 1))


def _stands_on(court: Court, view: FrameCalibration, box: Floats) -> bool:
    """Spectators may cover the court in the picture, but are too tall or short for where they seem."""
    x, y, width, height = box
    ground = view.to_court(np.array([x + width / 2, y + 0.97 * height]))
    if not (np.abs(ground) <= np.array(court.size) / 2 + _OFF_COURT_METRES).all():
        return False
    if view.camera is None:
        return True
    feet, metre_up = view.camera.project(np.array([[*ground, 0], [*ground, 1]]))
    return bool(_STANDING_METRES[0] <= height / np.linalg.norm(metre_up - feet) <= _STANDING_METRES[1])
