"""Relevant Component Analysis (Marinoiu 2018, section 3.3.2): shrink the differences that people ignore.

A chunklet is a set of stretches that the user takes to be the same: the right results of one query, or the
intervals of one action.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, unit
from ..labels.intervals import Interval
from .stretches import Stretch, StretchSpace, remembered

Chunklet = tuple[Stretch, ...]

# With this many differences to learn from, the metric has half of its full effect.
_HALF_TRUST = 400
_MOST_LEARNED = 0.6


class Metric(NamedTuple):
    matrix: Floats
    """Vectors are compared after `vectors @ matrix`."""
    trust: float
    """From 0, when nothing was learned and the matrix is the identity, towards 1."""


def learn_metric(space: StretchSpace, *sources: tuple[Chunklet, ...]) -> Metric:
    """Each source is remembered by itself, so that a new mark does not go through every interval again."""
    identity = np.eye(space.dimensions, dtype=np.float32)
    scatters = [_scatter(space, chunklets) for chunklets in sources if chunklets]
    within = np.sum([0 * identity, *(matrix for matrix, _ in scatters)], axis=0)
    differences = sum(count for _, count in scatters)
    if np.trace(within) < 1e-6:
        return Metric(identity, 0.0)
    trust = differences / (differences + _HALF_TRUST)
    return Metric(whitening(within, _MOST_LEARNED * trust).astype(np.float32), trust)


def whitening(within: Floats, learned: float) -> Floats:
    """The matrix that evens out a covariance, of which the share `learned` is believed."""
    identity = np.eye(len(within), dtype=within.dtype)
    covariance = learned * within * (len(within) / np.trace(within)) + (1 - learned) * identity
    return np.asarray(np.linalg.inv(np.linalg.cholesky(covariance)).T)


@lru_cache(2)
def action_chunklets(intervals: tuple[Interval, ...]) -> tuple[Chunklet, ...]:
    by_action = defaultdict(list)
    for take, action, start, stop in intervals:
        by_action[action].append(Stretch(take, start, stop))
    return tuple(map(tuple, by_action.values()))


@remembered(6)
def _scatter(space: StretchSpace, chunklets: Iterable[Chunklet]) -> tuple[Floats, int]:
    """The weighted sum of the chunklets' covariances, and how many independent differences lie behind it."""
    within, differences = np.zeros((space.dimensions, space.dimensions), np.float32), 0
    for chunklet in chunklets:
        members = space.vectors(chunklet)
        if len(members) > 1:
            # Members also differ in how plainly they show what they share, which must not be shrunk.
            shared = unit(members.mean(axis=0))
            apart = members - np.outer(members @ shared, shared)
            # By the root of its size, so that a thousand walks do not outvote every other action.
            within += apart.T @ apart * ((len(members) - 1) ** 0.5 / len(members))
            differences += len(members) - 1
    return within, differences
