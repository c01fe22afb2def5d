"""Average precision for `turn`, which has no real video: the queries are projected takes.

They are V3DR's turns in CMU's test takes, filmed with a detector's errors, and searched with their own
subject group left out. P+T is given the true figure's trajectories, free of noise, which flatters it.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from shared_scan import rankings, with_interval

from motrellis.core.alignment.methods import DEFAULT_METHOD
from motrellis.core.evaluation.v3dr import V3dr
from motrellis.core.evaluation.v3dr_statistics import mean_average_precision
from motrellis.core.features.choices import load_feature
from motrellis.core.features.feature import Projection
from motrellis.core.geometry.view import View
from motrellis.core.retrieval.index import open_index
from motrellis.core.retrieval.query import Query
from support import report

sys.path.insert(0, str(Path(__file__).parents[1] / "training"))
from cmu_splits import Cmu
from filming import excerpt, film

QUERIES = 32


def turns(cmu, v3dr, rng):
    """(subject group, query, its figure), from as many groups as there are."""
    test, by_group = {take.file: take for take in cmu.takes("test")}, {}
    for file, action, start, stop in v3dr.intervals:
        if action == "turn" and file in test and stop - start > 10:
            by_group.setdefault(cmu.group(test[file]), []).append((test[file], start, stop))
    shuffled = [
        (turn, group, spans[choice])
        for group, spans in by_group.items()
        for turn, choice in enumerate(rng.permutation(len(spans)))
    ]
    for _, group, (take, start, stop) in sorted(shuffled, key=lambda entry: entry[0])[:QUERIES]:
        first, last = np.searchsorted(take.sample_frames(), [start, stop])
        body = excerpt(cmu.library.body(take)[first:last], rng)
        view = View(rng.uniform(0, 360), rng.uniform(65, 95))
        query = Query(Path(take.file), 0, len(body), np.arange(len(body)), film(body, rng, view=view))
        yield group, query, Projection(body, view)


def main():
    cmu = Cmu()
    v3dr = V3dr.read(cmu.mocap / "v3dr", cmu.library)
    groups, queries, figures = zip(*turns(cmu, v3dr, np.random.default_rng(0)), strict=True)
    others = [replace(v3dr, takes=[t for t in v3dr.takes if cmu.group(t) != group]) for group in groups]
    report("projected queries; subject groups", f"{len(queries)}; {len(set(groups))}")
    report("chance", f"{np.mean([each.chance('turn') for each in others]):.3f}")

    baselines = []
    with_figures = [replace(query, origin=figure) for query, figure in zip(queries, figures, strict=True)]
    for letters, asked in ("P", queries), ("P+T", with_figures):
        index = open_index(cmu.library, feature=load_feature(letters), only=v3dr.takes)
        precisions = []
        for group, ranked in zip(groups, rankings(index, asked, v3dr.takes), strict=True):
            takes = [found.take for found in ranked["sln-dtw"] if cmu.group(found.take) != group]
            precisions.append(("turn", v3dr.average_precision("turn", takes)))
        report(f"AP (95%), {letters} with SLN-DTW", with_interval(precisions))
        baselines.append(precisions)

    index = open_index(cmu.library)
    precisions = [
        each.evaluate(index, [("turn", query)], DEFAULT_METHOD)[0]
        for each, query in zip(others, queries, strict=True)
    ]
    report("AP (95%), default", with_interval(precisions))
    better = max(baselines, key=mean_average_precision)
    report("default / the better of those, paired 95% interval", with_interval(precisions, better))


if __name__ == "__main__":
    main()
