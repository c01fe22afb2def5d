"""Choose the encoder's settings on hard, simulated videos of validation motion, never on the real queries.

    python training/encoder_validate.py [METHOD…]

Clips last about a second and are often cropped. Each is searched for in V3DR without its own subject group.
V3DR's actions are few in the validation split, so ten other kinds of motion are judged by CMU's descriptions.
"""

import re
import sys
from pathlib import Path

import numpy as np
from cmu_splits import Cmu
from encoder_filming import film
from validate_search import examples

from motrellis.core.alignment.methods import DEFAULT_METHOD, METHODS
from motrellis.core.evaluation.v3dr import ACTIONS, V3dr, average_precision, means_by_action
from motrellis.core.features.encoder_motion import bone_directions, smoothed
from motrellis.core.geometry.timing import interpolate
from motrellis.core.retrieval.index import open_index
from motrellis.core.retrieval.library import Library
from motrellis.core.retrieval.query import NobodySeen, Query
from motrellis.core.retrieval.ranking import describe_sides, rank_sides
from motrellis.core.retrieval.search import mean_distance

QUERIES_AN_ACTION, QUERIES_ANOTHER_KIND = 28, 6
CROPPED_SHARES = {
    "sit down": 0.65,
    "get up": 0.65,
    "walk": 0.4,
    "turn": 0.4,
    "throw overhead": 0.4,
    "kick": 0,
}
OTHER_KINDS = {
    "jump|hop": "HDM_(bd|mm)_hop",
    "run|jog": "HDM_(bd|mm)_jog|111_23|128_02|77_11",
    "lay|lie|lying": "HDM_(bd|mm)_lie",
    "squat": "HDM_(bd|mm)_squat",
    "crawl": "111_03",
    "cartwheel|flip": "88_0[157]",
    "wave|waving": "111_37",
    "stair": "111_27",
    "backward": "111_01",
    "sideway": "111_26",
}
"""What a right take's description holds, and the names of the takes that are filmed."""


def hard_query(body, cropped_share, rng):
    """A short stretch, most likely where the body moves most."""
    speed = np.exp(rng.normal(0.1, 0.2))
    span = min(rng.integers(20, 38) * speed, len(body) - 1)
    chances = smoothed((np.gradient(body, axis=0) ** 2).sum(axis=(1, 2)), 4) ** 2 * np.hanning(len(body))
    start = np.clip(rng.choice(len(body), p=chances / chances.sum()) - span / 2, 0, len(body) - 1 - span)
    directions, path = bone_directions(interpolate(body, np.arange(start, start + span, speed)))
    keypoints = film(directions[:, None], path[:, None], rng, cropped_share, clean_share=0.05).keypoints[:, 0]
    return Query(Path("simulated"), 0, len(keypoints), np.arange(len(keypoints)), keypoints)


def hard_queries(cmu, v3dr, rng):
    hdm05 = Library.open(cmu.mocap / "hdm05")
    named = [(take.name, cmu.library.body(take), cmu.group(take)) for take in cmu.takes("validation")]
    named += [(take.name, hdm05.body(take), None) for take in hdm05.takes]
    sources = [
        (action, source, QUERIES_AN_ACTION // len(found))
        for action in ACTIONS
        for found in [examples(cmu, v3dr, hdm05, action)]
        for source in found
    ] + [
        (kind, [(body, group) for name, body, group in named if re.match(names, name)], QUERIES_ANOTHER_KIND)
        for kind, names in OTHER_KINDS.items()
    ]
    for kind, source, count in sources:
        for choice in np.resize(rng.permutation(len(source)), count):
            body, group = source[choice]
            yield kind, group, hard_query(body, CROPPED_SHARES.get(kind, 0.15), rng)


def measure(cmu, v3dr, index, queries, method, expand):
    precisions, distances = [], []
    for kind, group, query in queries:
        takes = [take for take in v3dr.takes if cmu.group(take) != group]
        try:
            sides = describe_sides(index, query, mirror=True)
        except NobodySeen:
            precisions.append((kind, 0))
            continue
        ranked = rank_sides(index, sides, takes, METHODS[method], estimated=expand)
        takes = [found.take for found in ranked]
        described = np.array([bool(re.search(kind, take.description.lower())) for take in takes])
        hits = v3dr.holding(kind, takes) if kind in ACTIONS else described
        precisions.append((kind, average_precision(hits, int(hits.sum()))))
        distances.append(mean_distance(index, query, sides, ranked[0], method))
    means = means_by_action(precisions)
    own, others = (np.mean([means[kind] for kind in kinds]) for kinds in (ACTIONS, OTHER_KINDS))
    print(f"{method}, {'' if expand else 'not '}expanded: mAP {own:.3f}; the other kinds {others:.3f}")
    print("  " + ", ".join(f"{action} {means[action]:.2f}" for action in ACTIONS))
    print(f"  95% of the best matches are within {np.quantile(distances, 0.95):.3f}", flush=True)


def main():
    cmu = Cmu()
    index, v3dr = open_index(cmu.library), V3dr.read(cmu.mocap / "v3dr", cmu.library)
    queries = list(hard_queries(cmu, v3dr, np.random.default_rng(0)))
    for method in sys.argv[1:] or [DEFAULT_METHOD]:
        for expand in (False, True):
            measure(cmu, v3dr, index, queries, method, expand)


if __name__ == "__main__":
    main()
