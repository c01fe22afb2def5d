"""The costs of one person's motion, each made quadratic about the current estimate.

Sigmas are in metres and seconds, and a gain turns one of the lifter's doubts into a sigma.
Both were chosen on CMU `validation` takes and HumanEva `Train`.
"""

from collections.abc import Iterator

import numpy as np

from ...arrays import Floats
from ...features.encoder_motion import ARMS, CHILDREN, LEGS, PARENTS
from ...geometry.body import PELVIS
from ...geometry.timing import MATCH_FPS
from .equations import Term, across, along, forgiven, weighted
from .points import (
    ANKLE_HEIGHT,
    FREE,
    OF_BONES,
    OF_FREE,
    OF_JOINTS,
    ORIGIN,
    SHAKE,
    bend,
    bones_of,
    change,
    lengths_and_directions,
    now,
)
from .sightings import Sighting

ANKLES = LEGS[1::2]

_KEYPOINT_GAIN, _KEYPOINT_SIGMA, _KEYPOINT_REACH = 1.0, 0.006, 3.0
_JOINT_GAIN, _BONE_GAIN, _STEP_GAIN, _ASIDE_GAIN = 2.8, 1.8, 1.4, 1.0
_LENGTH_SIGMA = 0.005
_PATH_SIGMA, _PINNED_SIGMA = 1.0, 0.02
"""Of a bone's direction, in radians."""
_ACCELERATION_SIGMA, _TRUNK_ACCELERATION_SIGMA = 15.0, 7.0
_VELOCITY_GAIN = 2.0
_SLIDE_SIGMA = 0.04
_CLEARANCE_GAIN, _FLOOR_SIGMA = 1.5, 0.01
_UPWARD = along(np.array([0.0, 0, 1]))


def image(sighting: Sighting, points: Floats, weight: float) -> Iterator[Term]:
    """Each joint lies on its keypoint's ray, as closely as the keypoint deserves."""
    rays, origins = sighting.rays[:, FREE], sighting.origins[:, None]
    ranges, directions = lengths_and_directions(OF_FREE @ points - (SHAKE @ points)[:, None] - origins)
    sigmas = np.hypot(_KEYPOINT_GAIN * sighting.lifted.keypoint_doubt[:, FREE], _KEYPOINT_SIGMA)
    misses = ranges * np.linalg.norm(directions - rays, axis=-1)
    weights = sighting.confidence[:, FREE] / sigmas**2 * forgiven(misses / sigmas / _KEYPOINT_REACH)
    targets = origins + ranges[..., None] * rays
    yield Term(now(OF_FREE - SHAKE), weighted(weight * weights, across(directions)), targets)


def shake(sigma: float, speed_sigma: float) -> Iterator[Term]:
    """A camera that is a little off moves all keypoints alike, and must not bend the body."""
    yield Term(now(SHAKE), weighted(sigma**-2))
    yield Term(change(SHAKE), weighted((MATCH_FPS / speed_sigma) ** 2))


def lifter(sighting: Sighting, size: float, weight: float) -> Iterator[Term]:
    """The pose is the lifter's, by the lifter's own doubt, and departs from it only slowly."""
    doubts, poses, sight = sighting.lifted.pose_doubt, size * sighting.poses, sighting.axes[:, None, 2]

    def information(sigmas: Floats) -> Floats:
        aside, deep = np.moveaxis(weight / (sigmas * (_ASIDE_GAIN, 1)) ** 2, -1, 0)
        return weighted(aside, across(sight)) + weighted(deep, along(sight))

    joints = information(doubts[:, FREE])
    yield Term(now(OF_FREE - ORIGIN), joints / _JOINT_GAIN**2, poses[:, FREE])
    yield Term(change(OF_FREE - ORIGIN), joints[1:] / _STEP_GAIN**2, np.diff(poses[:, FREE], axis=0))
    # A joint inherits its parent's error, so bones are surer than their ends suggest.
    of_bones = np.hypot(doubts[:, CHILDREN], doubts[:, PARENTS] / 2)
    yield Term(now(OF_BONES), information(_BONE_GAIN * of_bones), bones_of(poses))


def path(directions: Floats, pinned: Floats, lengths: Floats, weight: float) -> Iterator[Term]:
    """Bones point as in the trellis's path, where it has any; closely so where the user chose it."""
    weights = (weight / _PATH_SIGMA**2 + pinned[:, None] ** 3 / _PINNED_SIGMA**2) / lengths**2
    weights = weights * np.isfinite(directions[..., 0])
    yield Term(now(OF_BONES), weighted(weights), np.nan_to_num(directions) * lengths[:, None])


def bones(points: Floats, lengths: Floats, weight: float) -> Iterator[Term]:
    vectors = OF_BONES @ points
    found, directions = lengths_and_directions(vectors)
    weight /= _LENGTH_SIGMA**2
    # A stretched bone resists turning. Without this part of Newton's method it would swing to and fro.
    tension = weight * (np.abs(found - lengths) / np.maximum(found, lengths))
    information = weighted(weight, along(directions)) + weighted(tension, across(directions))
    yield Term(now(OF_BONES), information, directions * lengths[:, None])


def smoothness(sighting: Sighting, points: Floats, size: float, weight: float) -> Iterator[Term]:
    """Small accelerations cost their square, but a landing or a punch costs little more than they do."""
    sigmas = (
        np.where(np.isin(FREE, ARMS + LEGS), _ACCELERATION_SIGMA, _TRUNK_ACCELERATION_SIGMA) / MATCH_FPS**2
    )
    bends = np.linalg.norm(np.diff(OF_FREE @ points, 2, axis=0), axis=-1)
    yield Term(bend(OF_FREE), weighted(weight / sigmas**2 * np.sqrt(forgiven(bends / sigmas))))
    steps = size * _between(sighting.velocity) / MATCH_FPS
    sigmas = _VELOCITY_GAIN * _between(sighting.lifted.velocity_doubt) / MATCH_FPS
    misses = np.linalg.norm(np.diff(OF_JOINTS[PELVIS] @ points, axis=0) - steps, axis=-1)
    weights = weight / sigmas**2 * np.sqrt(forgiven(misses / sigmas / 3))
    yield Term(change(OF_JOINTS[PELVIS]), weighted(weights[:, None]), steps[:, None])


def feet(sighting: Sighting, points: Floats, weight: float) -> Iterator[Term]:
    contact = sighting.lifted.contact
    sigma = _SLIDE_SIGMA / MATCH_FPS
    slides = np.linalg.norm(np.diff(OF_JOINTS[ANKLES] @ points, axis=0), axis=-1)
    weights = (contact[1:] * contact[:-1]) ** 2 / sigma**2 * np.sqrt(forgiven(slides / sigma / 3))
    yield Term(change(OF_JOINTS[ANKLES]), weighted(weight * weights))


def ground(sighting: Sighting, points: Floats, size: float, weight: float) -> Iterator[Term]:
    """The lowest joint is as high as the lifter says, which is sure only of those who stand."""
    lifted, heights = sighting.lifted, (OF_FREE @ points)[..., 2]
    wanted = size * (ANKLE_HEIGHT + lifted.clearance[:, None])
    sigmas = np.hypot(_CLEARANCE_GAIN * lifted.clearance_doubt[:, None], _FLOOR_SIGMA)
    lowest = heights == heights.min(axis=1, keepdims=True)
    weights = lowest / sigmas**2 * np.sqrt(forgiven((heights - wanted) / sigmas / 2))
    yield Term(now(OF_FREE), weighted(weight * weights, _UPWARD), wanted[..., None] * (0, 0, 1))
    least = size * ANKLE_HEIGHT / 2
    weights = (heights < least) / _FLOOR_SIGMA**2 * np.sqrt(forgiven((heights - least) / _FLOOR_SIGMA / 3))
    yield Term(now(OF_FREE), weighted(weight * weights, _UPWARD), np.array([0, 0, least]))


def _between(values: Floats) -> Floats:
    return (values[1:] + values[:-1]) / 2
