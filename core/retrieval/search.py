"""Find the stretches of a library's takes that move like a query."""

import time
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..alignment.methods import DEFAULT_METHOD, find_method
from ..alignment.paths import Pins, align
from ..arrays import Floats
from ..geometry.body import mirrored
from ..progress import Progress, no_progress
from ..threads import one_library_thread
from .guidance import Guidance
from .index import Index
from .inspection import align_take
from .query import Query
from .ranking import Candidate, describe_sides, rank_sides
from .results import Inspection, Match, Results
from .steering import steered
from .viewpoint import best_view

_TRIAL_SAMPLES = 8


@one_library_thread()
def search(
    index: Index,
    query: Query,
    method: str = DEFAULT_METHOD,
    top: int = 20,
    mirror: bool = True,
    progress: Progress = no_progress,
    pins: Mapping[str, Pins] | None = None,
    guidance: Guidance | None = None,
) -> Results:
    """The `top` takes, closest first, with copies folded in; 0 gives every take, copies too.

    `pins`, by take file, steer the path of a match but never change its score or rank.
    `guidance` filters and reorders the matches, and leaves their scores and paths as they were.
    """
    started, library = time.perf_counter(), index.library
    sides = describe_sides(index, query, mirror, progress)
    candidates = rank_sides(index, sides, library.takes, find_method(method), query.view is None, progress)
    if guidance:
        candidates = steered(index, query, sides, candidates, method, guidance, progress)
    if not candidates:
        return Results([], False, time.perf_counter() - started)
    closest = min(candidates, key=lambda found: found.score)
    if top:
        best_copies: dict[str, Candidate] = {}
        for found in candidates:
            best_copies.setdefault(found.take.copy_of or found.take.file, found)
            if len(best_copies) == top:
                break
        candidates = list(best_copies.values())
    matches = []
    for done, found in enumerate(candidates):
        progress(done, len(candidates))
        chosen = (pins or {}).get(found.take.file, ())
        inspection = align_take(
            index, query, sides[int(found.mirrored)], found.take, found.index_view, method, chosen
        )
        matches.append(_match(index, query, found, inspection))
    far = mean_distance(index, query, sides, closest, method) > index.feature.close_distance
    nothing_close = far and not (guidance and any(mark.right for mark in guidance.judgements))
    return Results(matches, nothing_close, time.perf_counter() - started)


def load_kernels(index: Index, method: str = DEFAULT_METHOD) -> None:
    """Align a take with itself. That compiles for seconds after installing, which is no part of a search."""
    take = index.library.takes[0]
    features = index.features(take, 0)[:_TRIAL_SAMPLES]
    rank_sides(index, features[None], [take], find_method(method), False, no_progress)
    align(features, features, find_method(method), ())


def mean_distance(index: Index, query: Query, sides: Floats, found: Candidate, method: str) -> float:
    """Unlike a score, this counts each frame in which the person was seen once, whatever the method."""
    features = sides[int(found.mirrored)]
    inspection = align_take(index, query, features, found.take, found.index_view, method, ())
    rows = inspection.cells[:, 0]
    by_row = np.bincount(rows, inspection.costs) / np.bincount(rows)
    return float(by_row[features.any(axis=1)].mean())


def with_path(match: Match, index: Index, inspection: Inspection) -> Match:
    """The match with the path of an inspection, as after pinning."""
    start, stop = _take_range(inspection, index.library.take(match.file).frame_count)
    return replace(match, path=inspection.path, start=start, stop=stop, pins=inspection.pins)


def _match(index: Index, query: Query, found: Candidate, inspection: Inspection) -> Match:
    take, (rows, columns) = found.take, inspection.cells.T
    body = index.library.body(take)[columns]
    start, stop = _take_range(inspection, take.frame_count)
    return Match(
        take=take.name,
        file=take.file,
        description=take.description,
        score=found.score,
        mirrored=found.mirrored,
        view=best_view(mirrored(body) if found.mirrored else body, query.keypoints[rows]),
        index_view=found.index_view,
        path=inspection.path,
        start=start,
        stop=stop,
        copies=index.library.copies(take),
        pins=inspection.pins,
    )


def _take_range(inspection: Inspection, frame_count: int) -> tuple[int, int]:
    """The last sample stands for the source frames up to the next one."""
    bounds = np.append(inspection.take_frames, frame_count)
    first, last = inspection.cells[[0, -1], 1]
    return int(bounds[first]), int(max(bounds[last + 1], bounds[last] + 1))
