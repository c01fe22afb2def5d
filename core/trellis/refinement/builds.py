"""A person's size and bone lengths, from all of their sightings."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Floats
from ...features.encoder_motion import CHILDREN, PARENTS
from .points import ANKLE_HEIGHT, OF_BONES, OTHER_SIDE, SIZE_SPREAD, lengths_and_directions
from .sightings import Sighting

_SIZES = (0.45, 1.45)
_HEIGHT_SIGMA = 0.05
_SHORTEST_M = 0.02


def size_on_floor(sightings: Sequence[Sighting]) -> float:
    """As a multiple of the lifter's person: the size at which the feet, on their rays, reach the floor."""
    heights = np.concatenate([sighting.origins[:, 2] for sighting in sightings])
    drops = np.concatenate(
        [
            ANKLE_HEIGHT + each.lifted.clearance - each.offsets[:, 2] - each.poses[..., 2].min(axis=1)
            for each in sightings
        ]
    )
    doubts = np.concatenate([sighting.lifted.clearance_doubt for sighting in sightings])
    # A camera at the height of the feet says nothing about size.
    trust = (SIZE_SPREAD / _HEIGHT_SIGMA) ** 2
    sizes = (1 + trust * drops * heights) / (1 + trust * drops**2)
    return float(np.quantile(sizes, 0.5, weights=1 / doubts, method="inverted_cdf").clip(*_SIZES))


def bone_lengths(sightings: Sequence[Sighting], estimates: Sequence[Floats]) -> Floats:
    """(14,), alike on both sides. A bone counts most when it is seen well and side on."""
    sums, totals = np.zeros((2, len(OF_BONES)))
    for sighting, points in zip(sightings, estimates, strict=True):
        lengths, directions = lengths_and_directions(OF_BONES @ points)
        doubts = sighting.lifted.pose_doubt
        aside, deep = np.moveaxis(doubts[:, CHILDREN] ** 2 + doubts[:, PARENTS] ** 2, -1, 0)
        end_on = (directions @ sighting.axes[:, 2, :, None])[..., 0] ** 2
        weights = 1 / (aside + 4 * end_on * deep)
        sums += (weights * lengths).sum(axis=0)
        totals += weights.sum(axis=0)
    return np.asarray(((sums + sums[OTHER_SIDE]) / (totals + totals[OTHER_SIDE])).clip(_SHORTEST_M))
