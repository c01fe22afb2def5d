"""Alignment error, in frames at 24 fps, on CMU test takes warped in time by a known path.

The warped take is filmed from a random view with a detector's errors, and aligned with the original. Its
speed drifts between half and twice the take's. A path that slips by a stride of a walk counts in full.
"""

import sys
from pathlib import Path

import numpy as np
from scipy.interpolate import PchipInterpolator

from motrellis.core.alignment.methods import METHODS
from motrellis.core.features.choices import DEFAULT_FEATURE, load_feature
from motrellis.core.geometry.timing import interpolate
from motrellis.core.retrieval.index import open_index
from motrellis.core.retrieval.inspection import align_take
from motrellis.core.retrieval.query import Query
from motrellis.core.retrieval.ranking import describe_query, rank
from motrellis.core.retrieval.results import follow
from support import report

sys.path.insert(0, str(Path(__file__).parents[1] / "training"))
from cmu_splits import Cmu
from filming import film

TAKES, TAKE_SAMPLES = 100, range(120, 241)
CASES = {"2 s from a take of 5 to 10 s": 48, "the whole take": None}


def known_path(length, samples, rng):
    """The fractional take sample of each query sample. A new speed is drawn for every second."""
    steps = np.arange(samples or 2 * length)
    knots = np.arange(0, len(steps) + 24, 24)
    speeds = 2 ** PchipInterpolator(knots, rng.uniform(-1, 1, len(knots)))(steps)
    path = np.cumsum(speeds) - speeds[0]
    return path + rng.uniform(0, length - 1 - path[-1]) if samples else path[path <= length - 1]


def error(index, take, query, truth, method):
    (found,) = rank(index, query, [take], METHODS[method], mirror=False, threads=1)
    features = describe_query(index, query, False)
    cells = align_take(index, query, features, take, found.index_view, method, ()).cells
    return np.abs(follow(cells, query.frames) - truth).mean()


def summary(errors):
    close = np.mean(np.array(errors) <= 2)
    return f"mean {np.mean(errors):5.1f}, median {np.median(errors):5.1f}, within 2 frames {close:4.0%}"


def main():
    cmu, rng = Cmu(), np.random.default_rng(0)
    suitable = [take for take in cmu.takes("test") if len(take.sample_frames()) in TAKE_SAMPLES]
    takes = [suitable[choice] for choice in rng.permutation(len(suitable))[:TAKES]]
    for title, samples in CASES.items():
        trials = []
        for take in takes:
            truth = known_path(len(take.sample_frames()), samples, rng)
            keypoints = film(interpolate(cmu.library.body(take), truth), rng)
            trials.append(
                (take, Query(Path(take.file), 0, len(truth), np.arange(len(truth)), keypoints), truth)
            )
        print(f"{title}: each query's mean error, over {len(trials)} queries")
        straight = [np.abs(np.linspace(path[0], path[-1], len(path)) - path).mean() for *_, path in trials]
        report("  a straight line between the true ends", summary(straight))
        for feature in DEFAULT_FEATURE, "pose":
            index = open_index(cmu.library, feature=load_feature(feature), only=takes)
            for method in METHODS:
                report(f"  {feature}, {method}", summary([error(index, *trial, method) for trial in trials]))


if __name__ == "__main__":
    main()
