"""Tells who is who among sightings that come in no order."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from ...arrays import Bools, Floats, Ints
from ...errors import MotrellisError
from ..tracks import boxes_around

MAX_PEOPLE_A_FRAME = 500

_SHARED_JOINTS = 3
_PATIENCE_SECONDS = 2.0
# How far a person may be from where they were expected, in body sizes: at once, and for each second unseen.
_REACH, _REACH_A_SECOND = 0.5, 1.0


def join_halves(frames: Ints, boxes: Floats, keypoints: Floats) -> Bools:
    """OpenPose often reports one body as two, with different joints. Join them, and say which rows remain."""
    whole = np.ones(len(frames), bool)
    seen = np.isfinite(keypoints[..., 0])
    for group in _by_frame(frames) if keypoints.size else ():
        shared = seen[group].astype(int) @ seen[group].T
        fewest = np.minimum.outer(shared.diagonal(), shared.diagonal())
        halves = (4 * shared <= fewest) & (_gaps(boxes[group], boxes[group]) == 0)
        for first, second in group[np.argwhere(np.triu(halves))]:
            if whole[first] and whole[second] and (seen[first] & seen[second]).sum() <= _SHARED_JOINTS:
                added = seen[second] & ~seen[first]
                keypoints[first, added] = keypoints[second, added]
                boxes[first] = boxes_around(keypoints[first])
                seen[first] |= seen[second]
                whole[second] = False
    return whole


def link(frames: Ints, times: Floats, boxes: Floats, keypoints: Floats) -> Ints:
    """A track number for each sighting, which must be in order of frame. No pictures are needed."""
    groups = _by_frame(frames)
    if len(groups) == len(frames):
        return np.zeros(len(frames), int)
    corners = np.stack([boxes[:, :2], boxes[:, :2] + boxes[:, 2:]], axis=1)
    points = keypoints[..., :2] if keypoints.size else corners
    centres, sizes, seen_at = corners.mean(axis=1), boxes[:, 2:].max(axis=1), times[frames]
    tracks, velocities = np.arange(len(frames)), np.zeros((len(frames), 2))
    latest = np.empty(0, int)
    for group in groups:
        latest = latest[seen_at[group[0]] - seen_at[latest] <= _PATIENCE_SECONDS]
        latest = latest[-2 * MAX_PEOPLE_A_FRAME :]
        unseen = seen_at[group[0]] - seen_at[latest]
        drift = velocities[latest] * np.minimum(unseen, 0.3)[:, None]
        size = np.maximum(sizes[latest, None], sizes[group])
        apart = _distances(points[latest] + drift[:, None], points[group]) / size
        apart = np.where(np.isnan(apart), 0.8 * _REACH + _gaps(boxes[latest], boxes[group]) / size, apart)
        within = apart < (_REACH + _REACH_A_SECOND * unseen)[:, None]
        # Someone who was just seen has the better claim; and one good pair is worth more than two poor ones.
        gains = 1 / (0.1 + apart + 0.5 * unseen[:, None])
        rows, columns = linear_sum_assignment(np.where(within, gains, 0), maximize=True)
        rows, columns = rows[within[rows, columns]], columns[within[rows, columns]]
        before, now = latest[rows], group[columns]
        tracks[now] = tracks[before]
        measured = (centres[now] - centres[before]) / unseen[rows, None]
        share = -np.expm1(-unseen[rows, None] / 0.2)
        velocities[now] = velocities[before] + share * (measured - velocities[before])
        latest = np.concatenate([np.delete(latest, rows), group])
    return tracks


def _by_frame(frames: Ints) -> list[Ints]:
    groups: list[Ints] = np.split(np.arange(len(frames)), np.flatnonzero(np.diff(frames)) + 1)
    if max(map(len, groups)) > MAX_PEOPLE_A_FRAME:
        raise MotrellisError(f"a frame has over {MAX_PEOPLE_A_FRAME} people, the limit; keep the surest")
    return groups


def _gaps(first: Floats, second: Floats) -> Floats:
    """(A, B) distances between boxes, 0 where they touch."""
    first = first[:, None]
    starts = np.maximum(first[..., :2], second[:, :2])
    ends = np.minimum(first[..., :2] + first[..., 2:], second[:, :2] + second[:, 2:])
    return np.asarray(np.maximum(starts - ends, 0).max(axis=-1))


def _distances(first: Floats, second: Floats) -> Floats:
    """(A, B) mean distances over the points that both have; NaN where they share fewer than two."""
    distances = np.linalg.norm(first[:, None] - second, axis=-1)
    shared = np.isfinite(distances).sum(axis=-1)
    return np.asarray(np.nansum(distances, axis=-1) / np.where(shared > 1, shared, np.nan))
