"""Put takes in order of how closely they move like a query."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..alignment.methods import Method
from ..arrays import Floats, unit
from ..features.encoder import EncoderFeature
from ..progress import Progress, no_progress
from .expansion import expanded
from .index import Index
from .library import LibraryTake
from .query import NobodySeen, Query
from .scan import scan

# The encoder's descriptions change slowly, so every fourth sample is enough to find the closest motions.
ROUGH_STEP = 4
_SHORTLIST = 96


class Candidate(NamedTuple):
    """A take's best score, and where it came from."""

    take: LibraryTake
    score: float
    mirrored: bool
    index_view: int


def describe_query(index: Index, query: Query, mirror: bool, progress: Progress = no_progress) -> Floats:
    """(samples, dimensions) of unit length, or zero where the person was not seen."""
    rows = index.feature.describe_clip(query.clip(mirror), progress)[query.samples]
    if not rows.any():
        raise NobodySeen(
            query.source,
            "too little of the person or their movement can be seen; choose more frames, or redraw the box",
        )
    return unit(rows)


def describe_sides(index: Index, query: Query, mirror: bool, progress: Progress = no_progress) -> Floats:
    """(sides, samples, dimensions): the query, and with `mirror` its mirror image too."""
    return np.stack([describe_query(index, query, side, progress) for side in (False, True)[: 1 + mirror]])


def rank(
    index: Index,
    query: Query,
    takes: Sequence[LibraryTake],
    method: Method,
    mirror: bool = True,
    progress: Progress = no_progress,
    threads: int | None = None,
) -> list[Candidate]:
    """`takes`, closest first; equal ones keep their order. By default every core is used, up to eight."""
    sides = describe_sides(index, query, mirror, progress)
    return rank_sides(index, sides, takes, method, query.view is None, progress, threads)


def rank_sides(
    index: Index,
    sides: Floats,
    takes: Sequence[LibraryTake],
    method: Method,
    estimated: bool,
    progress: Progress = no_progress,
    threads: int | None = None,
) -> list[Candidate]:
    """`rank`, from `describe_sides`. Descriptions that were `estimated` from video may be expanded."""
    distinct = list({take.motion: take for take in takes}.values())
    spans = index.spans(distinct)
    if isinstance(index.feature, EncoderFeature) and len(distinct) > _SHORTLIST:
        scores = scan(index, sides, spans, method, ROUGH_STEP, progress, threads)
        if estimated:
            sides = expanded(index, index.feature, sides, distinct, scores[..., 0])
            scores = scan(index, sides, spans, method, ROUGH_STEP, progress, threads)
        order = np.argsort(scores.min(axis=(1, 2)))
        best, rest = order[:_SHORTLIST], order[_SHORTLIST:]
        exact = scan(index, sides, spans[best], method, 1, progress, threads)
        # Rough scores run a little high or low. Shifted by as much, the rest compare fairly with the best.
        scores[rest] += np.median(exact.min(axis=(1, 2)) - scores[best].min(axis=(1, 2)))
        scores[best] = exact
    else:
        scores = scan(index, sides, spans, method, 1, progress, threads)
    places = {take.motion: place for place, take in enumerate(distinct)}
    return _in_order(takes, scores[[places[take.motion] for take in takes]])


def _in_order(takes: Sequence[LibraryTake], scores: Floats) -> list[Candidate]:
    """From (takes, sides, views) scores."""
    by_lane = scores.reshape(len(takes), -1)
    order = np.argsort(by_lane.min(axis=1), kind="stable")
    side, view = np.divmod(by_lane.argmin(axis=1)[order], scores.shape[2])
    columns = by_lane.min(axis=1)[order].tolist(), (side > 0).tolist(), view.tolist()
    return list(map(Candidate, [takes[place] for place in order.tolist()], *columns))
