"""Score one query under V3DR's two protocols.

In detection, a take is a hit if it holds the query's action anywhere. In localisation, it must hold the
action on the frame at the middle of the path.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from ..arrays import Bools, Floats
from ..progress import Progress, no_progress
from ..retrieval.index import Index
from ..retrieval.inspection import align_take
from ..retrieval.library import LibraryTake
from ..retrieval.query import Query
from ..retrieval.ranking import Candidate, describe_query
from .v3dr import V3dr, average_precision, shuffled_precision

PROTOCOLS = ("detection", "localisation")


@dataclass(frozen=True, eq=False)
class Scores:
    average_precision: float
    recall: Floats
    """(takes,): the share of the takes with the query's action that are hits among the first 1, 2, 3…"""
    confusion: Floats
    """(actions,): the recall at `depth`, were each action the one wanted. NaN where no take holds it."""


def depth(v3dr: V3dr) -> int:
    """The N of the confusion matrix: the thesis's 100, or less where that would be much of the library."""
    return min(100, -(-len(v3dr.takes) // 4))


def ranking_scores(
    v3dr: V3dr,
    index: Index,
    query: Query,
    action: str,
    ranked: Sequence[Candidate],
    method: str,
    progress: Progress = no_progress,
) -> dict[str, Scores]:
    """By protocol. `ranked` may lack some of the takes, which then count for nothing."""
    takes, first = [found.take for found in ranked], depth(v3dr)
    counts = _counts(v3dr, takes)
    described = cache(lambda mirrored: describe_query(index, query, mirrored))

    @cache
    def middle_frame(place: int) -> int:
        progress(0, 0)
        found = ranked[place]
        path = align_take(
            index, query, described(found.mirrored), found.take, found.index_view, method, ()
        ).path
        return int(path[len(path) // 2, 1])

    def detected(wanted: str, count: int) -> Bools:
        return v3dr.holding(wanted, takes[:count])

    def localised(wanted: str, count: int) -> Bools:
        return np.array(
            [
                any(start <= middle_frame(place) < stop for start, stop in v3dr.spans(wanted, take))
                for place, take in enumerate(takes[:count])
            ]
        )

    def scores(hits_among: Callable[[str, int], Bools]) -> Scores:
        hits, right = hits_among(action, len(takes)), int(counts[v3dr.actions.index(action)])
        confusion = np.array([hits_among(other, first).sum() for other in v3dr.actions]) / counts
        return Scores(average_precision(hits, right), _recall(v3dr, hits / right), confusion)

    return dict(zip(PROTOCOLS, map(scores, (detected, localised)), strict=True))


def chance_scores(v3dr: V3dr, action: str, takes: Sequence[LibraryTake]) -> dict[str, Scores]:
    """By protocol, what to expect of `takes` in a random order, each with a random frame."""
    counts, own = _counts(v3dr, takes), v3dr.actions.index(action)
    holding = np.array([v3dr.holding(other, takes) for other in v3dr.actions], float)
    shares = np.zeros_like(holding)
    for row, column in np.argwhere(holding):
        take = takes[column]
        labelled = sum(stop - start for start, stop in v3dr.spans(v3dr.actions[row], take))
        shares[row, column] = min(labelled / (take.frame_count - take.first_frame), 1)

    def expected(odds: Floats) -> Scores:
        gains = odds.mean(axis=1) / counts
        return Scores(
            shuffled_precision(odds[own], int(counts[own])),
            _recall(v3dr, np.full(len(takes), gains[own])),
            gains * min(depth(v3dr), len(takes)),
        )

    return dict(zip(PROTOCOLS, map(expected, (holding, shares)), strict=True))


def _counts(v3dr: V3dr, takes: Sequence[LibraryTake]) -> Floats:
    return np.array([v3dr.holding(action, takes).sum() or np.nan for action in v3dr.actions], float)


def _recall(v3dr: V3dr, gains: Floats) -> Floats:
    return np.pad(np.cumsum(gains), (0, len(v3dr.takes) - len(gains)), "edge")
