"""The scan: score descriptions of a query against every view of many motions."""

import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np

from ..alignment.methods import Method
from ..alignment.scoring import score_lanes
from ..arrays import Floats, Ints
from ..errors import Cancelled
from ..progress import Progress, no_progress
from ..threads import cores, one_library_thread
from .index import Index

_LANES = 144
_MOST_THREADS = 8
_PROGRESS_SECONDS = 0.05


def scan(
    index: Index,
    queries: Floats,
    spans: Ints,
    method: Method,
    step: int = 1,
    progress: Progress = no_progress,
    threads: int | None = None,
) -> Floats:
    """(motions, queries, views) scores for (queries, samples, dimensions) and the motions' `Index.spans`.

    Only every `step`th sample of each is compared. By default every core is used, up to eight.
    """
    queries = np.ascontiguousarray(queries[:, (queries.shape[1] - 1) % step // 2 :: step])
    lengths, views = spans[:, 1] - spans[:, 0], index.feature.shape[0]
    abandoned = threading.Event()

    def score_group(group: Ints) -> Floats:
        read, lane_lengths = index.side_by_side(spans[group], step)

        def read_unless_abandoned(start: int, stop: int) -> Floats:
            if abandoned.is_set():
                raise Cancelled
            return read(start, stop)

        scores = score_lanes(queries, read_unless_abandoned, lane_lengths, method)
        index.stored.release()
        return scores.reshape(len(queries), len(group), views).swapaxes(0, 1)

    scores = np.empty((len(spans), len(queries), views), np.float32)
    done, total = 0, int(lengths.sum())
    groups = _groups(lengths, max(1, _LANES // views))
    threads = threads or min(cores(), _MOST_THREADS)
    # Each thread multiplies matrices that fit its own cache; threads within BLAS would only get in the way.
    with one_library_thread(), ThreadPoolExecutor(threads) as pool:
        try:
            for group, future in [(group, pool.submit(score_group, group)) for group in groups]:
                progress(done, total)
                while not wait([future], _PROGRESS_SECONDS).done:
                    progress(done, total)
                scores[group] = future.result()
                done += int(lengths[group].sum())
        finally:
            abandoned.set()
            pool.shutdown(cancel_futures=True)
    return scores


def _groups(lengths: Ints, size: int) -> Iterator[Ints]:
    """Motions of like length, since a group costs as much as if all were as long as its longest."""
    left = np.argsort(-lengths, kind="stable")
    while left.size:
        count = np.count_nonzero(2 * lengths[left[:size]] >= lengths[left[0]])
        yield left[:count]
        left = left[count:]
