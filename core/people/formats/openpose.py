"""OpenPose: a folder with a JSON file for each frame, in which people come in no order."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from pydantic import AliasChoices, BaseModel, Field

from ...json_file import read_json
from ...video.reader import Video
from .detections import UNIDENTIFIED, Detections, body_points, number_pictures


class _Person(BaseModel):
    points: list[float] = Field(validation_alias=AliasChoices("pose_keypoints_2d", "pose_keypoints"))
    person_id: list[int] | int = UNIDENTIFIED


class _Frame(BaseModel):
    people: list[_Person]


def read_openpose(files: Sequence[Path], video: Video | None) -> Detections:
    frames, stills = number_pictures([file.name for file in files], video)
    seen = [
        (frames[file.name], person)
        for file in files
        for person in read_json(file, _Frame, "a frame of OpenPose's output").people
        if person.points
    ]
    keypoints, names = body_points([person.points for _, person in seen])
    return Detections(
        np.array([frame for frame, _ in seen], int),
        np.array([np.append(person.person_id, UNIDENTIFIED)[0] for _, person in seen], float),
        np.full((len(seen), 4), np.nan),
        keypoints,
        names,
        max(frames.values()) + 1,
        stills,
    )
