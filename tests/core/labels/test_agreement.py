import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import cohen_kappa_score

from motrellis.core.errors import MotrellisError
from motrellis.core.labels.agreement import Kind, compare
from motrellis.core.labels.catalogue import Catalogue
from motrellis.core.labels.clock import MILLISECONDS, Clock
from motrellis.core.labels.intervals import Interval, covered, from_mask, overlap
from motrellis.core.labels.labelset import LabelSet, Status, TakeRecord

TAKES = Catalogue({name: Clock(24, 100) for name in "abc"})
masks = st.lists(st.booleans(), min_size=25, max_size=25).map(lambda flags: np.repeat(flags, 4))


def labels(*intervals, done="", clock=None):
    records = {take: TakeRecord(Status.DONE, clock=clock) for take in done}
    return LabelSet([], [Interval(*interval) for interval in intervals], records)


def of_mask(mask):
    return labels(*(("a", "walk", *span) for span in from_mask(mask)), done="ab")


@given(masks.filter(np.any), masks, st.sampled_from([0.1, 0.25, 0.5, 1.0]))
def test_kappa_and_f1_equal_their_textbook_computations(first, second, iou):
    (row,) = compare(of_mask(first), of_mask(second), TAKES, iou).actions
    assert row.kappa == pytest.approx(cohen_kappa_score(np.pad(first, (0, 100)), np.pad(second, (0, 100))))
    ones, others = from_mask(first), from_mask(second)
    close = np.array([[overlap(a, b) >= iou * covered([a, b]) for b in others] for a in ones], dtype=float)
    matched = close[linear_sum_assignment(close, maximize=True)].sum()
    assert row.f1 == pytest.approx(2 * matched / (len(ones) + len(others)))


def test_a_take_that_one_has_not_looked_at_is_no_disagreement():
    first = labels(("a", "walk", 0, 50), ("b", "walk", 0, 50))
    unseen = compare(first, labels(("a", "walk", 0, 50)), TAKES)
    assert (unseen.overall.kappa, unseen.disagreements, unseen.only_first) == (1, [], ["b"])
    empty = compare(first, labels(("a", "walk", 0, 50), done="b"), TAKES)
    assert empty.overall.kappa == pytest.approx(0.5)
    assert [(item.take, item.kind) for item in empty.disagreements] == [("b", Kind.ONLY_FIRST)]


def test_disagreements_come_in_order_with_both_versions():
    first = labels(("b", "walk", 0, 9), ("a", "walk", 40, 80), ("a", "Hop", 5, 9), ("a", "turn", 90, 95))
    second = labels(
        ("a", "walk", 40, 55),
        ("a", "walk", 60, 85),
        ("a", "hop", 5, 10),
        ("a", "run", 20, 30),
        ("a", "turn", 90, 95),
        done="b",
    )
    found = compare(first, second, TAKES).disagreements
    assert [(item.take, item.action, item.start, item.stop, item.kind) for item in found] == [
        ("a", "Hop", 5, 10, Kind.EDGES),
        ("a", "run", 20, 30, Kind.ONLY_SECOND),
        ("a", "walk", 40, 85, Kind.EDGES),
        ("b", "walk", 0, 9, Kind.ONLY_FIRST),
    ]
    assert (found[2].first, found[2].second) == (((40, 80),), ((40, 55), (60, 85)))
    assert compare(first, second, TAKES, tolerance_s=1 / 24).disagreements == found[1:]


def test_nothing_to_compare_has_no_score():
    assert compare(labels(("a", "walk", 0, 9)), labels(done="b"), TAKES).overall.kappa is None
    (row,) = compare(LabelSet(["walk"], [], labels(done="a").takes), labels(done="a"), TAKES).actions
    assert (row.kappa, row.f1) == (None, None)


def test_absent_takes_are_compared_across_names_and_rates():
    first = labels(("x/t.amc", "walk", 4, 49), done=["x/t.amc"], clock=Clock(120, 500, 0))
    result = compare(first, labels(("t", "walk", 1, 10), done="t", clock=Clock(24)))
    assert (result.takes, result.overall.kappa, result.disagreements) == (["x/t.amc"], 1, [])


def test_seconds_are_not_compared_with_frames_of_unknown_rate():
    with pytest.raises(MotrellisError, match="unknown rate"):
        compare(labels(done="t", clock=MILLISECONDS), labels(done="t"))
