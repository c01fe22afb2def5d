import json

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from motrellis.core.labels.intervals import Interval
from motrellis.core.labels.labelset import LabelSet
from motrellis.core.motion.loading import load_take
from motrellis.core.project.search_request import SearchRequest
from motrellis.core.retrieval import sources
from motrellis.gui.search import finder
from support.driving import choose, click, drag, press, settle, wait_until


def files(search):
    return [each.match.file for each in search.finder.found.aligned]


def test_marks_rank_again_at_once_move_on_and_can_be_undone(window, search):
    before = files(search)
    press(window, "N")
    settle(window)
    assert files(search)[-1] == before[0]
    press(window, "PgDown", "PgDown")
    liked = search.finder.current.match.file
    press(window, "Y")
    settle(window)
    assert (files(search)[0], search.finder.rank) == (liked, 1)
    press(window, "Ctrl+Z", "Ctrl+Z")
    settle(window)
    assert files(search) == before


def test_the_command_line_ranks_a_project_as_the_window_does(window, search, cli, demo, tmp_path):
    press(window, "N")
    settle(window)
    outcome = cli("search", "--project", demo, "--json", "--export", tmp_path / "best.bvh", "--warp")
    assert [match["file"] for match in json.loads(outcome.out)["matches"]] == files(search)[:20]
    start, stop = search.subject.marks
    assert load_take(tmp_path / "best.bvh").frame_count == stop - start


def test_words_narrow_the_results_and_do_not_act_as_keys(window, search):
    search.results.words.setFocus()
    QTest.keyClicks(search.results.words, "punch")
    settle(window)
    assert {"punch" in each.match.description for each in search.finder.found.aligned} == {True}
    assert search.bench.history.stack.count() == 0
    QTest.keyClicks(search.results.words, " zebra")
    settle(window)
    assert (files(search), search.results.verdict.text()) == ([], "No take has all of these words.")


def test_results_follow_a_range_that_is_dragged(window, search):
    axis = search.timeline.axis
    drag(
        search.timeline,
        QPointF(axis.x_of(5), 40),
        QPointF(axis.x_of(45), 40),
        Qt.KeyboardModifier.ShiftModifier,
    )
    settle(window)
    assert (search.finder.found.query.start, search.finder.found.query.stop) == (5, 45)
    assert "walk" in search.finder.current.match.description


def test_results_follow_a_corrected_track(window, search, pose_model):
    before, frame = search.finder.found.query.keypoints, search.bench.playhead.frame
    video, (x, y, width, height) = search.query_panel.video, search.subject.tracks.boxes[0, frame].tolist()
    wait_until(lambda: video.shown_frame == frame)
    press(window, "B")
    drag(video, video.position_of(QPointF(x, y)), video.position_of(QPointF(x + width, y + height)))
    settle(window)
    query = search.finder.found.query
    assert not np.array_equal(query.keypoints, before)
    np.testing.assert_array_equal(query.keypoints, search.subject.keypoints[query.frames])


def test_the_library_panel_finds_takes_by_their_labels(search):
    take = search.bench.library.takes[-1].file
    labels = LabelSet(intervals=[Interval(take, "zebra", 1, 9)])
    search.bench.edit("Label", lambda: search.bench.project.labels.add(labels))
    search.activate()
    search.library_panel.filter.setText("zebra")
    assert [row[0] for row in search.library_panel.list.model().rows] == [take]


def test_trajectories_can_be_shown_and_searched_with(window, search):
    press(window, "Shift+Right", "Shift+Right")
    settle(window)
    figure = search.match_panel.figure.picture()
    press(window, "T")
    choose(search.controls.feature, "trajectories")
    settle(window)
    assert search.finder.found.index.feature.name == "trajectories"
    assert len(search.query_panel.video.trails.trails) > 10
    assert search.match_panel.figure.picture() != figure
    press(window, "T")
    assert len(search.query_panel.video.trails.trails) == 0


@pytest.mark.parametrize("leave", ["Return", "Esc", "click"])
def test_keys_are_commands_again_after_typing_words(window, search, leave):
    click(search.results.words)
    QTest.keyClicks(search.results.words, "kick")
    settle(window)
    if leave == "click":
        click(search.results.cards, QPointF(90, 30))
    else:
        press(window, leave)
    press(window, "Y")
    settle(window)
    assert search.results.words.text() == "kick"
    assert [mark.right for mark in search.finder.found.guidance.judgements] == [True]


def test_a_wrong_result_that_left_the_list_can_be_listed_and_unmarked(window, search, monkeypatch):
    monkeypatch.setattr(finder, "RESULTS_SHOWN", 5)
    wrong = files(search)[0]
    press(window, "N")
    settle(window)
    assert wrong not in files(search)
    assert search.results.marked.text() == "0 right, 1 wrong: list them"
    click(search.results.marked)
    settle(window)
    assert files(search) == [wrong]
    press(window, "N")
    settle(window)
    assert (files(search)[0], len(files(search))) == (wrong, 5)
    assert search.results.marked.isHidden()


def test_the_command_line_follows_the_same_frames_as_the_window(search, monkeypatch):
    asked = []

    def track_video(path, boxes, frames, *_, **__):
        asked.append(frames)
        return search.subject.tracks

    monkeypatch.setattr("motrellis.core.people.tracking.track_video", track_video)
    request = SearchRequest(frames=(20, 60))
    query = request.open(search.subject.source, None)
    np.testing.assert_array_equal(query.surroundings, search.subject.query((20, 60)).surroundings)
    monkeypatch.setattr(sources, "TRACKED_WHOLE_SECONDS", 1)
    request.open(search.subject.source, None)
    assert asked == [None, (20, 60)]
