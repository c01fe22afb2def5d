"""Applies a user's corrections to tracks from any source, without looking at a picture."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from .corrections import Corrections, Deletion, JointFix, Merge, Name, Split, Swap, covers
from .tracks import Box, Tracks, keypoints_for, silhouette_boxes

_FIX_SECONDS = 0.1
"""A fixed joint draws the same joint with it on the frames this near, less and less."""


@dataclass(eq=False)
class _Track:
    keypoints: Floats
    boxes: Floats
    certainty: Floats

    def arrays(self) -> tuple[Floats, Floats, Floats]:
        return self.keypoints, self.boxes, self.certainty


def corrected(tracks: Tracks, corrections: Corrections) -> Tracks:
    """A step about somebody who is no longer there, since their box was removed, does nothing."""
    if not corrections.steps:
        return tracks
    wholes = tracks.keypoints, tracks.boxes, _certainty(tracks)
    people = {
        person: _Track(*(each[row].copy() for each in wholes)) for row, person in enumerate(tracks.people)
    }
    labels = dict(tracks.labels)
    fixed: dict[tuple[int, str], list[int]] = {}
    for step in corrections.steps:
        if step.person not in people:
            continue
        track = people[step.person]
        match step:
            case Name():
                labels[step.person] = step.name
            case JointFix():
                _fix(track, step, tracks, fixed.setdefault((step.person, step.joint), []))
            case Deletion(start=0, stop=None):
                del people[step.person]
            case Deletion():
                for array in track.arrays():
                    array[step.start : step.stop] = np.nan
            case Split():
                empty = _Track(*(np.full_like(array, np.nan) for array in track.arrays()))
                _exchange(track, people.setdefault(step.other, empty), step)
            case Swap() if step.other in people:
                _exchange(track, people[step.other], step)
            case Merge() if step.other in people and step.other != step.person:
                gaps = np.isnan(track.boxes[:, 0])
                for own, other in zip(track.arrays(), people.pop(step.other).arrays(), strict=True):
                    own[gaps] = other[gaps]
                if step.other in labels:
                    labels.setdefault(step.person, labels[step.other])

    kept = tuple(people)
    keypoints, boxes, certainty = (
        np.array([people[person].arrays()[part] for person in kept], whole.dtype).reshape(
            -1, *whole.shape[1:]
        )
        for part, whole in enumerate(wholes)
    )
    labels = {person: labels[person] for person in kept if labels.get(person)}
    return replace(tracks, people=kept, keypoints=keypoints, boxes=boxes, certainty=certainty, labels=labels)


def before_corrections(boxes: Iterable[Box], corrections: Corrections) -> list[Box]:
    """Boxes name people as the user sees them. These name the tracks that the corrections make into those."""
    result = []
    for box in boxes:
        person = box.person
        for step in reversed(corrections.steps):
            if isinstance(step, Swap | Split) and covers(step, box.frame):
                person = {step.person: step.other, step.other: step.person}.get(person, person)
        result.append(replace(box, person=person))
    return result


def joined(followed: Tracks, given: Tracks) -> Tracks:
    """The followed people, then the others of the given ones, all with the keypoints that those have."""
    others = [row for row, person in enumerate(given.people) if person not in followed.people]
    if not others:
        return replace(followed, labels=given.labels)
    names = given.names or followed.names
    keypoints = np.full(
        (len(followed.people) + len(others), given.frame_count, len(names), 3), np.nan, np.float32
    )
    for index, name in enumerate(names):
        if group := keypoints_for(name, followed.names):
            keypoints[: len(followed.people), :, index] = followed.keypoints[:, :, group].mean(axis=2)
    keypoints[len(followed.people) :, :, : len(given.names)] = given.keypoints[others]
    return replace(
        followed,
        people=followed.people + tuple(given.people[row] for row in others),
        boxes=np.concatenate([followed.boxes, given.boxes[others]]),
        keypoints=keypoints,
        names=names,
        labels=given.labels,
        certainty=np.concatenate([_certainty(followed), _certainty(given)[others]]),
    )


def _certainty(tracks: Tracks) -> Floats:
    return np.ones(tracks.boxes.shape[:2], np.float32) if tracks.certainty is None else tracks.certainty


def _exchange(first: _Track, second: _Track, step: Swap | Split) -> None:
    frames = slice(step.start, step.stop)
    for one, other in zip(first.arrays(), second.arrays(), strict=True):
        one[frames], other[frames] = other[frames].copy(), one[frames].copy()


def _fix(track: _Track, fix: JointFix, tracks: Tracks, fixed_frames: list[int]) -> None:
    joints = keypoints_for(fix.joint, tracks.names)
    if not joints or not 0 <= fix.frame < tracks.frame_count or np.isnan(track.boxes[fix.frame, 0]):
        return
    shares = (1 - np.abs(tracks.times - tracks.times[fix.frame]) / _FIX_SECONDS).clip(0)
    shares[[frame for frame in fixed_frames if frame != fix.frame]] = 0
    fixed_frames.append(fix.frame)
    if np.isnan(track.keypoints[fix.frame, joints]).any():
        track.keypoints[fix.frame, joints] = fix.x, fix.y, 1
    shift = np.array([fix.x, fix.y]) - track.keypoints[fix.frame, joints, :2].mean(axis=0)
    for frame in np.flatnonzero((shares > 0) & np.isfinite(track.boxes[:, 0])):
        track.keypoints[frame, joints, :2] += shares[frame] * shift
        track.boxes[frame] = silhouette_boxes(track.keypoints[frame], tracks.names)
    track.keypoints[fix.frame, joints, 2] = 1
