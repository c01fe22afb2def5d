import json
import shutil
from itertools import permutations, product

import numpy as np
import pytest

from motrellis.core.downloads.pose_model import ModelMissing
from motrellis.core.errors import Cancelled, MotrellisError
from motrellis.core.evaluation import v3dr_run
from motrellis.core.evaluation.v3dr import V3dr, average_precision, shuffled_precision
from motrellis.core.evaluation.v3dr_protocols import PROTOCOLS
from motrellis.core.evaluation.v3dr_run import evaluate_list
from motrellis.core.evaluation.v3dr_statistics import bootstrap_interval
from motrellis.core.features.choices import load_feature
from motrellis.core.labels.intervals import Interval
from motrellis.core.people.tracks import save_tracks
from motrellis.core.retrieval.index import open_index
from motrellis.core.retrieval.library import Library
from motrellis.core.retrieval.search import search
from motrellis.core.retrieval.sources import open_query
from support.libraries import SEQUENCES, filmed, performance, span, write_library
from support.motion_files import written

THROW = "throw overhead"


@pytest.fixture
def library(tmp_path):
    return Library.open(write_library(tmp_path / "takes"))


@pytest.fixture
def frames(tmp_path):
    """Where another person throws in throw.npz."""
    other = performance("throw", seed=1)
    save_tracks(filmed(other.take), tmp_path / "throw.npz")
    return span(other, THROW)


@pytest.fixture
def evaluate(tmp_path, library):
    true = [Interval(f"{name}.bvh", *each) for name in SEQUENCES for each in performance(name).spans]

    def run(*rows, intervals=true, library=library, **options):
        lines = ["file,action,start,stop", *(",".join(map(str, row)) for row in rows)]
        path = written(tmp_path / "queries.csv", "\n".join(lines))
        return evaluate_list(path, library, V3dr(library.takes, intervals), **options)

    return run


def test_localisation_also_wants_the_middle_of_the_match_in_the_action(evaluate, frames):
    (right,) = evaluate(("throw.npz", THROW, *frames)).outcomes
    assert [right.scores[protocol].average_precision for protocol in PROTOCOLS] == [1, 1]

    elsewhere = [Interval("throw.bvh", THROW, *span(performance("throw"), "walk"))]
    (wrong,) = evaluate(("throw.npz", THROW, *frames), intervals=elsewhere).outcomes
    assert [wrong.scores[protocol].recall.tolist() for protocol in PROTOCOLS] == [[1] * 5, [0] * 5]


@pytest.mark.parametrize(("feature", "method"), [("encoder", "sln-dtw"), ("p", "cc")])
def test_curves_and_confusion_follow_the_order_of_a_search(
    evaluate, library, frames, tmp_path, feature, method
):
    report = evaluate(("throw.npz", "turn", *frames), feature=feature, method=method)
    index = open_index(library, feature=load_feature(feature))
    matches = search(index, open_query(tmp_path / "throw.npz", frames), method, top=0).matches
    held = {action: [action in SEQUENCES[match.take] for match in matches] for action in report.v3dr.actions}
    scores = report.outcomes[0].scores["detection"]
    assert scores.recall.tolist() == (np.cumsum(held["turn"]) / 2).tolist()
    assert scores.confusion.tolist() == [sum(hits[:2]) / sum(hits) for hits in held.values()]


def test_queries_that_cannot_be_searched_with_count_at_chance(evaluate, frames, tmp_path):
    nobody = filmed(performance("kick").take)
    nobody.keypoints[:] = nobody.boxes[:] = np.nan
    save_tracks(nobody, tmp_path / "nobody.npz")
    written(tmp_path / "damaged.bvh", "HIERARCHY")
    failing = [(name, THROW) for name in ("nobody.npz", "damaged.bvh", "absent.bvh", "absent.avi")]
    report = evaluate(("throw.npz", THROW, *frames), *failing)
    record = json.loads(json.dumps(report.record(), allow_nan=False))
    assert record["detection"]["map"] == pytest.approx((1 + 4 * report.v3dr.chance(THROW)) / 5)
    assert ["error" in query for query in record["queries"]] == [False, True, True, True, True]
    assert report.outcomes[1].scores["detection"].recall == pytest.approx([0.2, 0.4, 0.6, 0.8, 1])


def test_a_missing_pose_model_stops_the_run(evaluate, monkeypatch):
    def open_video_query(*arguments, **options):
        raise ModelMissing("download it")

    monkeypatch.setattr(v3dr_run, "open_query", open_video_query)
    with pytest.raises(ModelMissing):
        evaluate(("clip.mp4", "walk"))


def test_a_take_never_finds_itself_or_its_copy(evaluate, library, tmp_path):
    shutil.copy(library.folder / "kick.bvh", library.folder / "again.bvh")
    shutil.copy(library.folder / "kick.bvh", tmp_path / "outside.bvh")
    walk = span(performance("kick"), "walk")
    report = evaluate(("outside.bvh", "walk", *walk), library=Library.open(library.folder))
    assert report.outcomes[0].best == "throw.bvh"
    assert report.outcomes[0].scores["detection"].recall.tolist() == [1] * 6
    with pytest.raises(MotrellisError, match="no other take holds “kick”"):
        evaluate(("takes/kick.bvh", "kick"))


def test_cancelling_is_not_taken_for_a_failed_query(evaluate, frames):
    calls = []

    def cancel_within_the_second(done, total):
        calls.append((done, total))
        if calls.count((1, 2)) == 2:
            raise Cancelled

    with pytest.raises(Cancelled):
        evaluate(*[("throw.npz", THROW, *frames)] * 2, progress=cancel_within_the_second)


def test_chance_in_localisation_is_the_mean_over_every_order_and_frame():
    odds, expected = np.array([0.5, 0.2, 0, 1]), 0
    for hits in map(np.array, product([False, True], repeat=4)):
        precisions = [average_precision(np.array(order), 3) for order in permutations(hits)]
        expected += np.where(hits, odds, 1 - odds).prod() * np.mean(precisions)
    assert shuffled_precision(odds, 3) == pytest.approx(expected)


def test_the_interval_is_that_of_a_mean_of_means_and_a_ratio_is_paired():
    values = np.random.default_rng(0).uniform(0.1, 0.5, 100)
    precisions = [*(("walk", value) for value in values), ("kick", 0.1), ("kick", 0.1)]
    low, high = bootstrap_interval(precisions)
    assert (low + high) / 2 == pytest.approx((values.mean() + 0.1) / 2, abs=0.002)
    assert high - low == pytest.approx(1.96 * values.std() / 10, rel=0.1)
    doubled = [(action, 2 * value) for action, value in precisions]
    assert bootstrap_interval(doubled, precisions) == pytest.approx((2, 2))
    assert bootstrap_interval(precisions[:-1]) is None
