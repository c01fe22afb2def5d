"""People in a video: the boxes that a user draws, and the tracks that a model makes of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from ..array_files import open_arrays
from ..arrays import Bools, Floats
from ..errors import FileError, MotrellisError
from ..files import replacing
from ..geometry.body import JOINTS

MAX_TRACK_FILE_GB = 8

# Where a detector has no such joint, the middle of the first of these groups that it has stands for it.
_STAND_INS = {
    "head": (("left_ear", "right_ear"), ("nose",)),
    "neck": (("left_shoulder", "right_shoulder"),),
    "pelvis": (("left_hip", "right_hip"),),
}

# How far the body reaches past a keypoint, as a share of its height.
_FLESH = ((("ear", "head"), 0.07), (("shoulder", "hip"), 0.045), (("pinky", "index", "thumb", "heel"), 0.01))
_LIMB_FLESH = 0.025


@dataclass(frozen=True)
class Box:
    """A user's mark round one person on one frame. (x, y) is its top left corner, in pixels."""

    frame: int
    person: int
    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True, eq=False)
class Tracks:
    """P people on every one of a video's T frames, NaN where a person is absent."""

    people: tuple[int, ...]
    boxes: Floats
    """(P, T, 4): x, y, width, height."""
    keypoints: Floats
    """(P, T, J, 3): x, y, and a confidence from 0 to 1."""
    names: tuple[str, ...]
    times: Floats
    """(T,) in seconds."""
    video_fingerprint: str = ""
    """`Video.fingerprint` of the video that these belong to, where that is known."""
    partial: bool = False
    """Whether only a range of the video was tracked, so that NaN need not mean absent."""
    labels: Mapping[int, str] = field(default_factory=dict)
    """The names that the user gave to people."""
    certainty: Floats | None = None
    """(P, T) from 0 to 1: how sure the tracker was of who is who. None if it did not say."""

    @property
    def frame_count(self) -> int:
        return len(self.times)

    def row(self, person: int | None = None) -> int:
        """Where a person is in the arrays. Here and below, None means the first person."""
        if not self.people:
            raise MotrellisError("nobody was found in the video; mark the person with a box")
        if person is None:
            return 0
        if person not in self.people:
            known = ", ".join(map(str, self.people))
            raise MotrellisError(f"there is no person {person}; choose one of {known}")
        return self.people.index(person)

    def label(self, person: int) -> str:
        return self.labels.get(person, f"Person {person}")

    def tracked_range(self) -> tuple[int, int]:
        """The frames on which a person's absence means something."""
        seen = np.flatnonzero(np.isfinite(self.boxes[..., 0]).any(axis=0))
        return (int(seen[0]), int(seen[-1]) + 1) if self.partial and seen.size else (0, self.frame_count)

    def within(self, frames: tuple[int, int] | None) -> "Tracks":
        """With nobody outside a range. None means every frame."""
        start, stop = frames or (0, self.frame_count)
        if start == 0 and stop >= self.frame_count:
            return self
        if start >= self.frame_count:
            raise MotrellisError(
                f"the range holds none of its frames; choose one within 0:{self.frame_count}"
            )

        def cut(values: Floats) -> Floats:
            kept = np.full_like(values, np.nan)
            kept[:, start:stop] = values[:, start:stop]
            return kept

        certainty = None if self.certainty is None else cut(self.certainty)
        return replace(
            self, boxes=cut(self.boxes), keypoints=cut(self.keypoints), certainty=certainty, partial=True
        )

    def present(self, person: int | None = None) -> Bools:
        """(T,): whether the person has a pose on each frame."""
        return np.asarray(np.isfinite(self.keypoints[self.row(person), :, :, 0]).any(axis=1))

    def body(self, person: int | None = None) -> Floats:
        """(T, 15, 3): x, y and confidence of the canonical joints."""
        keypoints = self.keypoints[self.row(person)]
        body = np.full((self.frame_count, len(JOINTS), 3), np.nan, keypoints.dtype)
        for index, joint in enumerate(JOINTS):
            if group := keypoints_for(joint, self.names):
                body[:, index] = keypoints[:, group].mean(axis=1)
        return body


def keypoints_for(joint: str, names: Sequence[str]) -> list[int]:
    """The keypoints whose middle is this joint; none if the detector has nothing like it."""
    groups = ((joint,), *_STAND_INS.get(joint, ()))
    return next(([names.index(name) for name in group] for group in groups if set(group) <= set(names)), [])


def intersection_over_union(first: Floats, second: Floats) -> Floats:
    """Of (..., 4) boxes that broadcast."""
    ends = np.minimum(first[..., :2] + first[..., 2:], second[..., :2] + second[..., 2:])
    shared = (ends - np.maximum(first[..., :2], second[..., :2])).clip(0).prod(axis=-1)
    return np.asarray(shared / (first[..., 2:].prod(axis=-1) + second[..., 2:].prod(axis=-1) - shared + 1e-9))


def boxes_around(keypoints: Floats) -> Floats:
    """(..., 4) boxes round (..., J, 2 or 3) keypoints, with a margin for the flesh round the joints."""
    low = np.fmin.reduce(keypoints[..., :2], axis=-2)
    high = np.fmax.reduce(keypoints[..., :2], axis=-2)
    margin = 0.05 * (high - low).max(axis=-1, keepdims=True)
    return np.concatenate([low - margin, high - low + 2 * margin], axis=-1)


def silhouette_boxes(keypoints: Floats, names: Sequence[str]) -> Floats:
    """Like `boxes_around`, but as tight as a user would draw: a fingertip has less flesh than a hip."""
    flesh = [next((share for parts, share in _FLESH if name.endswith(parts)), _LIMB_FLESH) for name in names]
    points = keypoints[..., :2]
    size = (np.fmax.reduce(points, axis=-2) - np.fmin.reduce(points, axis=-2)).max(axis=-1)
    margins = size[..., None, None] * np.array(flesh, keypoints.dtype)[:, None]
    low, high = np.fmin.reduce(points - margins, axis=-2), np.fmax.reduce(points + margins, axis=-2)
    return np.concatenate([low, high - low], axis=-1)


def save_tracks(tracks: Tracks, path: Path) -> None:
    with replacing(path) as temporary, temporary.open("wb") as file:
        np.savez_compressed(
            file,
            people=np.array(tracks.people, np.int64),
            boxes=tracks.boxes,
            keypoints=tracks.keypoints,
            names=np.array(tracks.names, str),
            times=tracks.times,
            video_fingerprint=np.array(tracks.video_fingerprint),
            partial=np.array(tracks.partial),
            labels=np.array([tracks.labels.get(person, "") for person in tracks.people], str),
            certainty=np.empty(0) if tracks.certainty is None else tracks.certainty,
        )


def load_tracks(path: Path) -> Tracks:
    damaged = "this is not a track file, or it is damaged; track the video again"
    with open_arrays(path, MAX_TRACK_FILE_GB, damaged) as arrays:
        missing = [key for key in ("people", "boxes", "keypoints", "names", "times") if key not in arrays]
        if missing:
            raise FileError(path, f"this is not a track file: it has no {', '.join(missing)}")
        people = tuple(int(person) for person in arrays["people"])
        labels, certainty = arrays.get("labels", ()), arrays.get("certainty", np.empty(0))
        tracks = Tracks(
            people=people,
            boxes=arrays["boxes"].astype(np.float32),
            keypoints=arrays["keypoints"].astype(np.float32),
            names=tuple(str(name) for name in arrays["names"]),
            times=arrays["times"].astype(np.float64),
            video_fingerprint=str(arrays.get("video_fingerprint", "")),
            partial=bool(arrays.get("partial", False)),
            labels={person: str(label) for person, label in zip(people, labels, strict=False) if label},
            certainty=certainty.astype(np.float32) if certainty.size else None,
        )
    _check_shapes(tracks, path)
    return tracks


def _check_shapes(tracks: Tracks, path: Path) -> None:
    times = tracks.times
    if times.ndim != 1 or not times.size or not np.isfinite(times).all() or (np.diff(times) <= 0).any():
        raise FileError(path, "times must hold each frame's time in seconds, in rising order")
    if len(set(tracks.people)) < len(tracks.people):
        raise FileError(path, "people holds a number twice; give each person their own")
    counts = (len(tracks.people), tracks.frame_count)
    for key, found, wanted in (
        ("boxes", tracks.boxes.shape, (*counts, 4)),
        ("keypoints", tracks.keypoints.shape, (*counts, len(tracks.names), 3)),
        ("certainty", counts if tracks.certainty is None else tracks.certainty.shape, counts),
    ):
        if found != wanted:
            raise FileError(path, f"{key} has the shape {found}, but people, times and names imply {wanted}")
