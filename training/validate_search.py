"""Choose the search's settings on projected validation motion, never on the real queries.

The queries are V3DR's intervals in CMU's validation takes, searched with their own subject group left out,
and, for the actions that have few of those, the cuts of HDM05's actors bd and mm. About a minute a method.
"""

import argparse
from pathlib import Path

import numpy as np
from cmu_splits import Cmu
from filming import excerpt, film

from motrellis.core.alignment.methods import DEFAULT_METHOD, METHODS
from motrellis.core.evaluation.v3dr import ACTIONS, V3dr, means_by_action
from motrellis.core.features.pose import WEIGHTS_FILE, PoseFeature
from motrellis.core.retrieval.index import open_index
from motrellis.core.retrieval.library import Library
from motrellis.core.retrieval.query import Query
from motrellis.core.retrieval.ranking import describe_sides, rank_sides
from motrellis.core.retrieval.search import mean_distance

QUERIES_PER_ACTION = 12
HDM05_CLASSES = {"pick up": "depositFloor", "kick": "kickLFront", "throw overhead": "throwBasketball"}


def examples(cmu, v3dr, hdm05, action):
    """One or two lists of (body, subject group)."""
    validation = {take.file: take for take in cmu.takes("validation")}
    own = []
    for interval in v3dr.intervals:
        if interval.action == action and interval.take in validation and interval.stop - interval.start > 10:
            take = validation[interval.take]
            first, last = np.searchsorted(take.sample_frames(), [interval.start, interval.stop])
            own.append((cmu.library.body(take)[first:last], cmu.group(take)))
    names = tuple(f"HDM_{actor}_{HDM05_CLASSES.get(action)}" for actor in ("bd", "mm"))
    others = [(hdm05.body(take), None) for take in hdm05.takes if take.name.startswith(names)]
    return [own, others] if others else [own]


def validation_queries(cmu, v3dr, rng):
    hdm05 = Library.open(cmu.mocap / "hdm05")
    for action in ACTIONS:
        sources = examples(cmu, v3dr, hdm05, action)
        for source in sources:
            for choice in np.resize(rng.permutation(len(source)), QUERIES_PER_ACTION // len(sources)):
                body, group = source[choice]
                keypoints = film(excerpt(body, rng), rng, crop_legs=rng.random() < 0.25)
                yield (
                    action,
                    group,
                    Query(Path(action), 0, len(keypoints), np.arange(len(keypoints)), keypoints),
                )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("methods", nargs="*", default=[DEFAULT_METHOD])
    parser.add_argument("--weights", type=Path, default=WEIGHTS_FILE)
    arguments = parser.parse_args()

    cmu, feature = Cmu(), PoseFeature.load(arguments.weights)
    index, v3dr = open_index(cmu.library, feature=feature), V3dr.read(cmu.mocap / "v3dr", cmu.library)
    queries = list(validation_queries(cmu, v3dr, np.random.default_rng(0)))
    plain_walks = {take.file for take in v3dr.takes if take.description.lower() == "walk"}
    for method in arguments.methods:
        precisions, when_held, among_walks = [], [], []
        for action, group, query in queries:
            takes = [take for take in v3dr.takes if cmu.group(take) != group]
            sides = describe_sides(index, query, mirror=True)
            ranked = rank_sides(index, sides, takes, METHODS[method], estimated=True)
            precisions.append((action, v3dr.average_precision(action, [found.take for found in ranked])))
            when_held.append(mean_distance(index, query, sides, ranked[0], method))
            if action not in ("walk", "turn"):
                best_walk = next(found for found in ranked if found.take.file in plain_walks)
                among_walks.append(mean_distance(index, query, sides, best_walk, method))
        means = means_by_action(precisions)
        by_action = ", ".join(f"{action} {mean:.2f}" for action, mean in means.items())
        print(f"{method}: mAP {np.mean(list(means.values())):.3f} ({by_action})")
        print(f"  95% of the best matches in V3DR are within {np.quantile(when_held, 0.95):.3f}")
        for name, distances in ("V3DR", when_held), ("plain walks, for the other actions", among_walks):
            share = np.mean(np.array(distances) > feature.close_distance)
            print(f"  nothing within {feature.close_distance} in {name}: {share:.0%} of {len(distances)}")


if __name__ == "__main__":
    main()
