"""COCO's annotation and result files, and AlphaPose's, which are results with names for numbers."""

import json
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import AliasChoices, BaseModel, Field

from ...errors import MotrellisError
from ...json_file import read_json
from ...video.reader import Size, Video
from ..tracks import Tracks
from .detections import UNIDENTIFIED, Detections, body_points, number_pictures
from .layouts import COCO, labels_of_people

_PERSON = 1
_LEAST_SCORE = 0.3
"""Result files keep every guess, for the sake of precision-recall curves."""


class _Annotation(BaseModel):
    image_id: int | str
    category_id: int = _PERSON
    keypoints: list[float] = []
    bbox: Annotated[list[float], Field(max_length=5)] = Field(
        [], validation_alias=AliasChoices("bbox", "box")
    )
    score: float = 1
    iscrowd: int = 0
    track_id: Any = Field(None, validation_alias=AliasChoices("track_id", "idx", "instance_id"))
    attributes: dict[str, Any] = {}

    @property
    def person(self) -> float:
        """AlphaPose writes a list here unless it was tracking; CVAT keeps the number among the attributes."""
        number = self.attributes.get("track_id", self.track_id)
        return number if isinstance(number, int | float) and abs(number) < 2**31 else UNIDENTIFIED


class _Image(BaseModel):
    id: int | str
    file_name: str = ""
    time_s: float | None = None


class _Category(BaseModel):
    id: int
    name: str = "person"
    keypoints: list[str] = []


class _Dataset(BaseModel):
    annotations: list[_Annotation]
    images: list[_Image] = []
    categories: list[_Category] = []


def read_coco(path: Path, video: Video | None) -> Detections:
    return _detections(read_json(path, _Dataset, "COCO annotations, or a frame of OpenPose's output"), video)


def read_results(path: Path, video: Video | None) -> Detections:
    results = read_json(path, list[_Annotation], "a list of COCO's or AlphaPose's results")
    return _detections(_Dataset(annotations=results), video)


def _detections(dataset: _Dataset, video: Video | None) -> Detections:
    labels = labels_of_people({category.name for category in dataset.categories})
    categories = [category for category in dataset.categories if category.name in labels]
    wanted = {category.id for category in categories} or {_PERSON}
    posed = any(entry.keypoints for entry in dataset.annotations)
    seen = [
        entry
        for entry in dataset.annotations
        if (entry.category_id in wanted or (posed and not categories))
        and bool(entry.keypoints) == posed
        and not entry.iscrowd
        and entry.score >= _LEAST_SCORE
    ]
    keypoints, names = body_points(
        [entry.keypoints for entry in seen], next((one.keypoints for one in categories if one.keypoints), ())
    )
    pictures = {image.id: image.file_name or str(image.id) for image in dataset.images}
    pictures = pictures or {entry.image_id: str(entry.image_id) for entry in dataset.annotations}
    if unlisted := [entry.image_id for entry in seen if entry.image_id not in pictures]:
        raise MotrellisError(f"an annotation is of image {unlisted[0]}, which is not listed; export it again")
    frames, stills = number_pictures(list(pictures.values()), video)
    times = np.array([image.time_s for image in dataset.images], float)
    return Detections(
        np.array([frames[pictures[entry.image_id]] for entry in seen], int),
        np.array([entry.person for entry in seen], float),
        np.array([[*entry.bbox, *[np.nan] * 4][:4] for entry in seen]).reshape(-1, 4),
        keypoints,
        names,
        max(frames.values(), default=0) + 1,
        stills,
        times if times.size and np.isfinite(times).all() and (np.diff(times) > 0).all() else None,
    )


def write_coco(tracks: Tracks, path: Path, size: Size | None) -> None:
    """Annotations with COCO's 17 points. `track_id`, `frame_id` and `time_s` are additions for video."""
    points = np.zeros((*tracks.boxes.shape[:2], len(COCO), 3))
    for joint, name in enumerate(COCO):
        if name in tracks.names:
            points[:, :, joint] = np.nan_to_num(tracks.keypoints[:, :, tracks.names.index(name)])
    seen = points[..., 2] > 0
    points[..., 2] = np.where(points[..., 2] > 0.5, 2, seen)
    points[~seen] = 0
    annotations = []
    for number, (frame, row) in enumerate(np.argwhere(np.isfinite(tracks.boxes).all(axis=-1).T).tolist(), 1):
        box = tracks.boxes[row, frame].astype(float).round(2).tolist()
        entry = {"id": number, "image_id": frame + 1, "category_id": _PERSON, "iscrowd": 0}
        entry |= {"track_id": tracks.people[row], "bbox": box, "area": round(box[2] * box[3], 2)}
        if tracks.names:
            entry["keypoints"] = points[row, frame].round(2).ravel().tolist()
            entry["num_keypoints"] = int(seen[row, frame].sum())
        annotations.append(entry)
    sides = dict(zip(("width", "height"), size or (), strict=False))
    images = [
        {"id": frame + 1, "file_name": f"frame_{frame:06}.png", "frame_id": frame, "time_s": time, **sides}
        for frame, time in enumerate(tracks.times.tolist())
    ]
    category = {"id": _PERSON, "name": "person", "supercategory": "person"}
    if tracks.names:
        category |= {"keypoints": COCO, "skeleton": _skeleton()}
    content = {"info": {}, "images": images, "annotations": annotations, "categories": [category]}
    path.write_text(json.dumps(content), encoding="ascii")


def _skeleton() -> list[list[int]]:
    """Pairs of point numbers, from 1."""
    chains = [["left_shoulder", "right_shoulder"], ["left_hip", "right_hip"]]
    for side in ("left", "right"):
        chains.append(["nose", f"{side}_eye", f"{side}_ear"])
        chains.append([f"{side}_{part}" for part in ("wrist", "elbow", "shoulder", "hip", "knee", "ankle")])
    return [[COCO.index(name) + 1 for name in pair] for chain in chains for pair in pairwise(chain)]
