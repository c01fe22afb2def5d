import shutil
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from motrellis.core.errors import Cancelled, MotrellisError
from motrellis.core.geometry.body import mirrored
from motrellis.core.labels.catalogue import Catalogue
from motrellis.core.labels.files import read_labels
from motrellis.core.labels.intervals import Interval, covered, overlap
from motrellis.core.labels.labelset import LabelSet, Status, TakeRecord
from motrellis.core.motion.loading import save_take
from motrellis.core.motion.retime import cut, resample
from motrellis.core.recognition.suggester import Suggester
from motrellis.core.recognition.suggestions import Order
from motrellis.core.retrieval.library import Library
from motrellis.core.retrieval.windows import describe
from support.libraries import performance, span


@pytest.fixture(scope="module")
def library(pristine_demo):
    return Library.open(pristine_demo.parent / "library")


@pytest.fixture(scope="module")
def suggester(library):
    return Suggester(library)


@pytest.fixture(scope="module")
def truth(library):
    return read_labels(library.folder.parent / "labels.csv", Catalogue.of(library.takes)).intervals


def first_two(truth, action):
    """The labels of an action in its first two takes, and those that are left to find."""
    own = [item for item in truth if item.action == action]
    takes = list(dict.fromkeys(item.take for item in own))[:2]
    return LabelSet([], [item for item in own if item.take in takes]), [
        item for item in own if item.take not in takes
    ]


def takes_of(suggestions):
    return list(dict.fromkeys(item.interval.take for item in suggestions))


@pytest.mark.parametrize("action", ["sit down", "get up", "kick", "pick up", "throw overhead"])
def test_two_takes_are_enough_to_find_the_others_and_their_frames(suggester, truth, action):
    labels, hidden = first_two(truth, action)
    suggestions = suggester.suggest(labels, top=len(hidden))
    assert set(takes_of(suggestions)) == {item.take for item in hidden}
    for item in hidden:
        (found,) = [each.interval.span for each in suggestions if each.interval.take == item.take]
        assert overlap(found, item.span) >= 0.5 * covered([found, item.span])


def test_answers_and_finished_takes_are_not_suggested_again(suggester, truth):
    labels, _ = first_two(truth, "kick")
    accepted, rejected, finished = (item.interval for item in suggester.suggest(labels, top=3))
    labels = LabelSet([], [*labels.intervals, accepted], {finished.take: TakeRecord(Status.DONE)})
    again = [item.interval for item in suggester.suggest(labels, [rejected])]
    assert finished.take not in {item.take for item in again}
    for answer in (*labels.intervals, rejected):
        assert not any(item.take == answer.take and overlap(item.span, answer.span) for item in again)


@pytest.mark.parametrize("answer", ["accept", "reject", "finish"])
def test_each_answer_teaches_it_about_other_takes(suggester, truth, answer):
    labels, _ = first_two(truth, "sit down")
    *taught, other = [item for item in truth if item.action == "get up"]

    def score(labels, rejected=()):
        found = [item for item in suggester.suggest(labels, rejected) if item.interval.take == other.take]
        return max((item.confidence for item in found if overlap(item.interval.span, other.span)), default=0)

    wrong = [item._replace(action="sit down") for item in taught]
    misled = replace(labels, intervals=labels.intervals + wrong[:1])
    if answer == "accept":
        assert score(misled) > 3 * score(labels)
    elif answer == "reject":
        assert score(misled, wrong[1:]) < 0.85 * score(misled)
    else:
        done = {item.take: TakeRecord(Status.DONE) for item in wrong[1:]}
        assert score(replace(misled, takes=done)) < 0.95 * score(misled)


def test_the_most_informative_are_the_least_certain(suggester, truth):
    labels, _ = first_two(truth, "kick")
    confident, informative = (suggester.suggest(labels, order=order) for order in Order)
    assert set(confident) == set(informative)
    best = {
        take: max(item.confidence for item in confident if item.interval.take == take)
        for take in takes_of(confident)
    }
    assert list(best.values()) == sorted(best.values(), reverse=True)
    assert takes_of(informative) == sorted(best, key=lambda take: abs(best[take] - 0.5))


def test_labels_that_are_not_on_the_library_teach_nothing(suggester, truth):
    labels = LabelSet(["kick"], [Interval("elsewhere", "kick", 0, 9)])
    assert suggester.suggest(labels) == []
    with pytest.raises(MotrellisError, match="no label is on a take"):
        suggester.learnable(labels)
    with pytest.raises(MotrellisError, match="choose from kick"):
        suggester.learnable(first_two(truth, "kick")[0], ["hop"])


def test_learning_can_be_cancelled(suggester, truth):
    def cancel(done, total):
        raise Cancelled

    with pytest.raises(Cancelled):
        suggester.suggest(LabelSet([], truth), progress=cancel)


def test_suggestions_are_in_each_takes_own_rows_however_small_the_library(tmp_path):
    kick = performance("kick")
    take, (start, stop) = kick.take, span(kick, "kick")
    save_take(take, tmp_path / "labelled.bvh")
    save_take(resample(take, np.arange(0, take.frame_count - 1, 0.25), 4 * take.fps), tmp_path / "fast.bvh")
    save_take(cut(take, 0, 2), tmp_path / "stub.bvh")
    shutil.copy(tmp_path / "labelled.bvh", tmp_path / "copy.bvh")
    suggestions = Suggester(Library.open(tmp_path)).suggest(
        LabelSet([], [Interval("labelled.bvh", "kick", start, stop)])
    )
    found = {item.interval.take: item.interval.span for item in suggestions}
    for file, rate in (("copy.bvh", 1), ("fast.bvh", 4)):
        assert found[file] == pytest.approx((rate * start, rate * stop), abs=rate * 0.5 * take.fps)


def test_one_still_take_with_a_one_frame_label_is_no_trouble(tmp_path):
    save_take(cut(performance("kick").take, 0, 3), tmp_path / "stub.bvh")
    assert Suggester(Library.open(tmp_path)).suggest(LabelSet([], [Interval("stub.bvh", "kick", 0, 1)])) == []


def test_place_heading_size_and_side_do_not_change_a_description():
    body = performance("throw").take.body()
    moved = 0.6 * mirrored(body) @ Rotation.from_euler("z", 2).as_matrix() + [5, -3, 1]
    np.testing.assert_allclose(describe(moved), describe(body), atol=0.02)
