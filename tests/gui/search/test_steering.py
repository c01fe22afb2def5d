import json

from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from motrellis.core.motion.loading import load_take
from support.driving import choose, drag, press, settle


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
