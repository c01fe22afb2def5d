"""The moments of tracks that a user should look at. Light to import, and works on tracks from any source."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..arrays import Bools
from .tracks import Tracks, intersection_over_union

Kind = Literal["crossing", "identity", "leap", "lost", "outside", "unclear"]

_TOUCHING, _CROSSING = 0.2, 0.45
_SURE_IDENTITY = 0.5
_CLEAR_CONFIDENCE, _UNCLEAR_SECONDS = 0.35, 0.3
_JOINED_SECONDS = 0.25
_FASTEST_SIZES_A_SECOND = 6.0


@dataclass(frozen=True)
class Doubt:
    start: int
    stop: int
    people: tuple[int, ...]
    kind: Kind
    reason: str
    """A sentence for the user, as plain text."""
    frame: int
    """The frame that shows it best."""
    severity: float
    """From 0 to 1."""


def doubts(tracks: Tracks) -> list[Doubt]:
    """In the order of time."""
    found = list(_crossings(tracks))
    for person in tracks.people:
        found += [*_losses(tracks, person), *_leaps(tracks, person), *_weak_stretches(tracks, person)]
    return sorted(found, key=lambda doubt: (doubt.start, doubt.people))


def _crossings(tracks: Tracks) -> Iterator[Doubt]:
    for pair in itertools.combinations(tracks.people, 2):
        rows = [tracks.row(person) for person in pair]
        overlap = np.nan_to_num(intersection_over_union(*tracks.boxes[rows]))
        for start, stop in stretches(overlap > _TOUCHING, tracks):
            frame = start + int(overlap[start:stop].argmax())
            if overlap[frame] > _CROSSING:
                reason = f"{' and '.join(map(tracks.label, pair))} cross; check who is who afterwards"
                yield Doubt(start, stop, pair, "crossing", reason, frame, 0.5 * float(overlap[frame]))


def _losses(tracks: Tracks, person: int) -> Iterator[Doubt]:
    name, present = tracks.label(person), tracks.present(person)
    if not present.any():
        reason = f"{name} was not found; draw their box on a frame where they are in plain view"
        yield Doubt(0, tracks.frame_count, (person,), "lost", reason, 0, 1.0)
        return
    first, last = tracks.tracked_range()
    for start, stop in stretches(~present, tracks, joined=0):
        start, stop = max(start, first), min(stop, last)
        if start < stop:
            reason = f"{name} is lost or out of the picture; draw a box if they are in view"
            frame = stop - 1 if start == first else start
            yield Doubt(start, stop, (person,), "lost", reason, frame, 0.6)


def _leaps(tracks: Tracks, person: int) -> Iterator[Doubt]:
    boxes = tracks.boxes[tracks.row(person)]
    moved = np.linalg.norm(np.diff(boxes[:, :2] + boxes[:, 2:] / 2, axis=0), axis=1)
    allowed = boxes[1:, 2:].max(axis=1) * (0.3 + _FASTEST_SIZES_A_SECOND * np.diff(tracks.times))
    for start, stop in stretches(moved > allowed, tracks):
        reason = f"{tracks.label(person)} leaps further than anybody can; the track may have changed bodies"
        yield Doubt(start, stop + 1, (person,), "leap", reason, start + 1, 0.9)


def _weak_stretches(tracks: Tracks, person: int) -> Iterator[Doubt]:
    name, row = tracks.label(person), tracks.row(person)
    if tracks.certainty is not None:
        certainty = np.nan_to_num(tracks.certainty[row], nan=1)
        for start, stop in stretches(certainty < _SURE_IDENTITY, tracks):
            frame = start + int(certainty[start:stop].argmin())
            reason = f"{name} may be somebody else from here; check, and draw a box if so"
            yield Doubt(start, stop, (person,), "identity", reason, frame, 1 - 0.5 * float(certainty[frame]))
    confidences = tracks.keypoints[row, :, :, 2]
    confidence = np.nansum(confidences, axis=1) / max(np.isfinite(confidences).any(axis=0).sum(), 1)
    for start, stop in stretches(tracks.present(person) & (confidence < _CLEAR_CONFIDENCE), tracks):
        if tracks.times[stop - 1] - tracks.times[start] >= _UNCLEAR_SECONDS:
            reason = f"{name} is hidden or blurred, so the joints are a guess"
            yield Doubt(start, stop, (person,), "unclear", reason, (start + stop) // 2, 0.3)


def stretches(mask: Bools, tracks: Tracks, joined: float = _JOINED_SECONDS) -> list[tuple[int, int]]:
    frames = np.flatnonzero(mask)
    apart = (np.diff(frames) > 1) & (np.diff(tracks.times[frames]) > joined)
    return [
        (int(run[0]), int(run[-1]) + 1) for run in np.split(frames, np.flatnonzero(apart) + 1) if run.size
    ]
