"""The scan: score a query against every view of every take."""

import os
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

from ..alignment.methods import Method
from ..alignment.scoring import score_lanes
from ..arrays import Floats
from ..errors import Cancelled
from ..progress import Progress, no_progress
from .index import Index
from .library import LibraryTake
from .query import NobodySeen, Query

_LANES = 144
_MOST_THREADS = 8
_PROGRESS_SECONDS = 0.05


@dataclass(frozen=True)
class Candidate:
    """A take's best score, and where it came from."""

    take: LibraryTake
    score: float
    mirrored: bool
    index_view: int


def describe_query(index: Index, query: Query, mirror: bool, progress: Progress = no_progress) -> Floats:
    """(samples, dimensions) of unit length, or zero where the person was not seen."""
    rows = index.feature.describe_clip(query.clip(mirror), progress)[query.samples]
    lengths = np.linalg.norm(rows, axis=-1, keepdims=True)
    if not lengths.any():
        raise NobodySeen(
            query.source,
            "too little of the person or their movement can be seen; choose more frames, or redraw the box",
        )
    return np.asarray(rows / np.maximum(lengths, 1e-20), np.float32)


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
    queries = np.stack([describe_query(index, query, side, progress) for side in (False, True)[: 1 + mirror]])
    lengths = {take.motion: len(index.stored[take.motion]) for take in takes}

    abandoned = threading.Event()

    def score_group(motions: list[str]) -> Floats:
        read, lane_lengths = index.side_by_side(motions)

        def read_unless_abandoned(start: int, stop: int) -> Floats:
            if abandoned.is_set():
                raise Cancelled
            return read(start, stop)

        scores = score_lanes(queries, read_unless_abandoned, lane_lengths, method)
        return scores.reshape(len(queries), len(motions), -1).swapaxes(0, 1)

    best: dict[str, tuple[float, bool, int]] = {}
    done, total = 0, sum(lengths.values())
    groups = list(_groups(lengths, max(1, _LANES // index.feature.shape[0])))
    threads = threads or min(os.cpu_count() or 1, _MOST_THREADS)
    # Each thread multiplies matrices that fit its own cache; threads within BLAS would only get in the way.
    with _blas().limit(limits=1), ThreadPoolExecutor(threads) as pool:
        try:
            for motions, future in [(motions, pool.submit(score_group, motions)) for motions in groups]:
                progress(done, total)
                while not wait([future], _PROGRESS_SECONDS).done:
                    progress(done, total)
                for motion, scores in zip(motions, future.result(), strict=True):
                    side, view = divmod(int(scores.argmin()), scores.shape[1])
                    best[motion] = (float(scores[side, view]), bool(side), view)
                    done += lengths[motion]
        finally:
            abandoned.set()
            pool.shutdown(cancel_futures=True)
    return sorted((Candidate(take, *best[take.motion]) for take in takes), key=lambda found: found.score)


def _groups(lengths: dict[str, int], size: int) -> Iterator[list[str]]:
    """Motions of like length, since a group costs as much as if all were as long as its longest."""
    group: list[str] = []
    for motion in sorted(lengths, key=lengths.__getitem__, reverse=True):
        if len(group) == size or (group and 2 * lengths[motion] < lengths[group[0]]):
            yield group
            group = []
        group.append(motion)
    if group:
        yield group


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
