"""A full scan of V3DR with a 2 s query, beside librosa's subsequence DTW on the same features."""

import time

import librosa
import numpy as np
from threadpoolctl import threadpool_limits

from motrellis.core.alignment.methods import DEFAULT_METHOD, METHODS
from motrellis.core.evaluation.v3dr import V3dr
from motrellis.core.features.choices import load_feature
from motrellis.core.retrieval.index import open_index
from motrellis.core.retrieval.inspection import inspect
from motrellis.core.retrieval.library import Library
from motrellis.core.retrieval.query import Query
from motrellis.core.retrieval.ranking import describe_query, rank
from motrellis.core.retrieval.search import search
from support import median_seconds, real_data, report, seconds


def librosa_scan(index, query, takes):
    """Its scores, and the seconds spent on distances and DTW. Unpacking the index is not held against it."""
    rows, scores, spent = describe_query(index, query, mirror=False), {}, 0.0
    librosa.sequence.dtw(C=np.ones((2, 2), np.float32), subseq=True, backtrack=False)
    for take in {take.motion: take for take in takes}.values():
        views = [index.features(take, view) for view in range(index.feature.shape[0])]
        started = time.perf_counter()
        totals = [
            librosa.sequence.dtw(C=1 - rows @ view.T, subseq=True, backtrack=False)[-1] for view in views
        ]
        scores[take.motion] = np.min(totals) / len(rows)
        spent += time.perf_counter() - started
    return scores, spent


def main():
    library = Library.open(real_data() / "mocap/cmu")
    index, takes = (
        open_index(library, feature=load_feature("pose")),
        V3dr.read(real_data() / "mocap/v3dr", library).takes,
    )
    source = library.take("13/13_17.bvh")
    query = Query.from_take(library.path(source), library.load(source), (100, 148))
    report("takes; samples in the query; views × dimensions", f"{len(takes)}; 48; {index.feature.shape}")

    def scan(method, **options):
        return rank(index, query, takes, METHODS[method], mirror=False, **options)

    with threadpool_limits(1):
        peer_scores, peer = librosa_scan(index, query, takes)
    difference = max(abs(found.score - peer_scores[found.take.motion]) for found in scan("ss-dtw"))
    report("librosa, one core, each distinct motion once", f"{peer:.2f} s")
    report("greatest difference from librosa's scores", f"{difference:.1e}")
    for cores, threads in ("one core", 1), ("every core", None):
        ours = median_seconds(lambda threads=threads: scan("ss-dtw", threads=threads))
        report(f"ss-dtw, {cores}", f"{ours:.3f} s, {peer / ours:.1f}× librosa", "4×")
    for method in METHODS:
        report(f"{method}, every core", f"{seconds(lambda method=method: scan(method)):.2f} s")

    whole = median_seconds(lambda: search(index, query), repeats=3)
    report(f"all {len(library.takes)} takes, mirrored too, 20 paths ({DEFAULT_METHOD})", f"{whole:.2f} s")
    match = search(index, query).matches[0]
    pinned = median_seconds(lambda: inspect(index, query, match, pins=[(120, match.start + 25)]))
    report("solving again through a pin", f"{1000 * pinned:.1f} ms")


if __name__ == "__main__":
    main()
