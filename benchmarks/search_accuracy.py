"""V3DR mAP on the real video queries. Name methods as arguments, or none for the default.

The first run tracks the videos, which needs the pose model; the tracks and the index are then cached.
"""

import sys

import numpy as np

from motrellis.core.alignment.methods import DEFAULT_METHOD
from motrellis.core.evaluation.v3dr import V3dr, means_by_action, read_query_list
from motrellis.core.features.choices import load_feature
from motrellis.core.retrieval.index import open_index
from motrellis.core.retrieval.library import Library
from motrellis.core.retrieval.query import NobodySeen
from motrellis.core.retrieval.sources import open_query
from support import real_data, report


def query_or_none(listed):
    try:
        return open_query(listed.source, listed.frames)
    except NobodySeen:
        return None


def mean_average_precision(precisions):
    return np.mean(list(means_by_action(precisions).values()))


def bootstrap_interval(precisions, rng):
    """95%, resampling the queries within each action."""
    by_action = [[value for name, value in precisions if name == action] for action in dict(precisions)]
    means = np.mean([rng.choice(values, (2000, len(values))).mean(axis=1) for values in by_action], axis=0)
    return np.quantile(means, [0.025, 0.975])


def main():
    library = Library.open(real_data() / "mocap/cmu")
    index, v3dr = (
        open_index(library, feature=load_feature("pose")),
        V3dr.read(real_data() / "mocap/v3dr", library),
    )
    listed = read_query_list(real_data() / "video/queries/queries.csv")
    queries = [(entry.action, query_or_none(entry)) for entry in listed]
    nobody = sum(query is None for _, query in queries)
    report("takes; queries; those with nobody found", f"{len(v3dr.takes)}; {len(queries)}; {nobody}")
    report("chance", f"{mean_average_precision((action, v3dr.chance(action)) for action, _ in queries):.3f}")
    for method in sys.argv[1:] or [DEFAULT_METHOD]:
        precisions = v3dr.evaluate(index, queries, method)
        low, high = bootstrap_interval(precisions, np.random.default_rng(0))
        value = f"{mean_average_precision(precisions):.3f} (95%: {low:.3f} to {high:.3f})"
        report(f"mAP, {method}", value, "0.157, as a first trial reached")
        for action, mean in means_by_action(precisions).items():
            report(f"  {action}", f"{mean:.3f} (chance {v3dr.chance(action):.3f})")


if __name__ == "__main__":
    main()
