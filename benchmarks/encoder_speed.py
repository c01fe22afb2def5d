"""The default search over V3DR: building its index from the files, a 2 s query, and a tenfold library."""

import shutil
import time
import tracemalloc
from dataclasses import replace

import librosa
import numpy as np

from motrellis.core.evaluation.v3dr import listed_takes
from motrellis.core.motion.loading import find_takes
from motrellis.core.retrieval.index import Index, open_index
from motrellis.core.retrieval.library import Library
from motrellis.core.retrieval.query import Query
from motrellis.core.retrieval.search import search
from motrellis.core.retrieval.store import Stored
from support import empty_user_folders, median_seconds, real_data, report

THESIS_SHAPE = (18, 256)
QUERY_SAMPLES = 48


def build(folder):
    names = listed_takes(real_data() / "mocap/v3dr")
    folder.mkdir()
    for path in find_takes(real_data() / "mocap/cmu"):
        if path.stem in names:
            shutil.copy(path, folder)
    started = time.perf_counter()
    library = Library.open(folder)
    read = time.perf_counter()
    index = open_index(library)
    done = time.perf_counter()
    times = f"{done - started:.1f} s ({read - started:.1f} reading, {done - read:.1f} describing)"
    report(f"building the index of {len(library.takes)} takes from the files", times, "30 s")
    report("size of the index", f"{index.size_bytes / 1e6:.0f} MB", "100 MB")
    return index


def librosa_seconds(index):
    """Random features take it as long as real ones. It is spared the mirror image."""
    lengths = [len(index.stored[take.motion]) for take in index.library.takes]
    rng, (views, dimensions) = np.random.default_rng(0), THESIS_SHAPE
    query = rng.random((QUERY_SAMPLES, dimensions), np.float32) / dimensions
    features = rng.random((views, max(lengths), dimensions), np.float32)
    librosa.sequence.dtw(C=np.ones((2, 2), np.float32), subseq=True, backtrack=False)
    started = time.perf_counter()
    for length in lengths:
        for view in features:
            librosa.sequence.dtw(C=1 - query @ view[:length].T, subseq=True, backtrack=False)
    return time.perf_counter() - started


def repeated(index, times):
    """Every take as several, each with rows of its own, which the search cannot know to be copies."""
    library, count = index.library, len(index.stored.rows)
    takes, spans, bodies = [], {}, {}
    for repeat in range(times):
        for take in library.takes:
            motion, (start, stop) = f"{repeat}{take.motion}", index.stored.spans[take.motion]
            spans[motion], bodies[motion] = (
                (start + repeat * count, stop + repeat * count),
                library.body(take),
            )
            takes.append(replace(take, file=f"{repeat}/{take.file}", motion=motion, copy_of=None))
    stored = Stored(np.tile(index.stored.rows, (times, 1, 1)), spans)
    return Index(Library(library.folder, takes, [], bodies, {}), index.feature, stored)


def cost(index, query):
    """Median seconds, and the bytes of the index and of the search's own peak."""
    search(index, query)
    tracemalloc.start()
    search(index, query)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return median_seconds(lambda: search(index, query), repeats=15), index.size_bytes + peak


def main(scratch):
    index = build(scratch / "v3dr")
    source = index.library.take("13_18.bvh")
    from_take = Query.from_take(
        index.library.path(source), index.library.load(source), (100, 100 + QUERY_SAMPLES)
    )
    # Without its 3D origin it goes through the network and the expansion, as video does.
    query = replace(from_take, origin=None)
    peer, (ours, memory) = librosa_seconds(index), cost(index, query)
    report("librosa's DTW over 18 × 256 features", f"{peer:.2f} s")
    report(
        "2 s of keypoints, mirrored too, with 20 paths",
        f"{1000 * ours:.0f} ms, {peer / ours:.0f}× librosa",
        "100×",
    )
    report("2 s of a take", f"{1000 * cost(index, from_take)[0]:.0f} ms")
    tenfold, tenfold_memory = cost(repeated(index, 10), query)
    report("ten times the library: time", f"{1000 * tenfold:.0f} ms, {tenfold / ours:.1f}×", "at most 10×")
    report(
        "ten times the library: memory",
        f"{tenfold_memory / 1e6:.0f} MB, {tenfold_memory / memory:.1f}×",
        "at most 10×",
    )


if __name__ == "__main__":
    with empty_user_folders() as folder:
        main(folder)
