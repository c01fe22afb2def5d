"""Bodies as balls along the trunk, the head and the thighs, which two people may not share."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...arrays import Floats
from ...geometry.body import HEAD, JOINTS, LEFT_HIP, LEFT_KNEE, NECK, PELVIS, RIGHT_HIP, RIGHT_KNEE
from .equations import Term, along, weighted
from .points import OF_JOINTS, lengths_and_directions, now

# Two joints, the share of the way from one to the other, and a radius. Arms may wrap round somebody else.
_BALLS = (
    (PELVIS, NECK, 0.05, 0.14),
    (PELVIS, NECK, 0.42, 0.14),
    (PELVIS, NECK, 0.8, 0.15),
    (NECK, HEAD, 1.0, 0.1),
    *((LEFT_HIP, LEFT_KNEE, share, radius) for share, radius in ((0.45, 0.085), (0.9, 0.065))),
    *((RIGHT_HIP, RIGHT_KNEE, share, radius) for share, radius in ((0.45, 0.085), (0.9, 0.065))),
)
_JOINT = np.eye(len(JOINTS))
_CENTRES = np.array([(1 - share) * _JOINT[start] + share * _JOINT[end] for start, end, share, _ in _BALLS])
_RADII = np.array([radius for *_, radius in _BALLS])
_REACH = _RADII[:, None] + _RADII
_NEAR_M = 1.5
_SIGMA = 0.01


def overlaps(body: Floats, other: Floats) -> Floats:
    """(samples, balls, balls): how many metres deep two (samples, 15, 3) bodies are in each other."""
    apart = (_CENTRES @ body)[:, :, None] - (_CENTRES @ other)[:, None]
    return np.asarray((_REACH - np.linalg.norm(apart, axis=-1)).clip(0))


def exclusion(body: Floats, others: Sequence[Floats], weight: float) -> Iterator[Term]:
    """Out of each other body, which is on the same samples and NaN where absent."""
    for other in others:
        apart = (body - other)[:, [PELVIS, NECK]].mean(axis=1)
        near = np.flatnonzero(np.linalg.norm(apart, axis=-1) < _NEAR_M)
        depths = np.zeros((len(body), len(_BALLS)))
        depths[near] = overlaps(body[near], other[near]).max(axis=2)
        if depths.max() > _SIGMA:
            # All of a body gives way to one side, or its balls would lock between the other's.
            away = lengths_and_directions(np.nan_to_num(apart))[1][:, None]
            information = weighted(weight * (depths > 0) / _SIGMA**2, along(away))
            yield Term(now(_CENTRES @ OF_JOINTS), information, _CENTRES @ body + depths[..., None] / 2 * away)
