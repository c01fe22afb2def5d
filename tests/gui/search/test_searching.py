import shutil

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt

from motrellis.core.motion.loading import load_take
from motrellis.core.video.reader import open_video
from motrellis.gui import dialogs
from support.driving import choose, click, drag, drop, press, settle, wait_until


def export(window, monkeypatch, action, path):
    monkeypatch.setattr(dialogs, "ask_output", lambda *_: (path, ""))
    window.view.workspace.commands[action].trigger()
    settle(window)
    assert window.problems.text == ""
    return path


def test_the_demo_opens_on_its_results_and_says_that_it_is_generated(window, search):
    assert "generated" in window.note.text
    assert "kick" in search.finder.current.match.description
    assert [panel.hint for panel in (search.query_panel, search.match_panel, search.alignment)] == [""] * 3


def test_every_empty_panel_says_what_to_do(window):
    window.opener.new_project()
    search = window.view.workspace
    assert "Drop a video" in search.query_panel.hint
    assert "Drop a folder" in search.results.holder.hint
    assert "After a search" in search.match_panel.hint
    assert "After a search" in search.alignment.hint


def test_the_three_panels_move_together(window, search):
    first = search.finder.found.query.start
    search.bench.playhead.seek(first)
    before = list(search.draw_panels(first))
    press(window, "Shift+Right", "Right")
    wait_until(lambda: search.query_panel.video.shown_frame == first + 11)
    take_frame = search.finder.current.take_frame(first + 11)
    assert f"frame {take_frame:.0f}" in search.match_panel.caption.text()
    assert all(old != new for old, new in zip(before, search.draw_panels(first + 11), strict=True))


def test_keys_cards_and_the_grid_step_through_the_results(window, search):
    press(window, "PgDown", "PgDown", "PgUp")
    assert search.finder.rank == search.results.cards.currentIndex().row() == 1
    cards = search.results.cards
    click(cards, cards.visualRect(cards.model().index(3)).center())
    settle(window)
    assert search.finder.detail.match.file == search.finder.found.results.matches[3].file
    press(window, "G")
    assert len(search.grid.cells()) == 6
    click(search.grid, search.grid.cells()[5].center())
    assert cards.currentIndex().row() == 5


def test_a_range_marked_by_keys_is_searched_and_can_be_undone(window, search):
    stored = search.subject.marks
    press(window, "Home", "Right", "I", "Shift+Right", "Shift+Right", "O", "Return")
    settle(window)
    assert (search.finder.found.query.start, search.finder.found.query.stop) == (1, 22)
    press(window, "Ctrl+Z", "Ctrl+Z")
    assert search.bench.playhead.marks == stored
    press(window, "Ctrl+Y", "Ctrl+Shift+Z")
    assert search.bench.playhead.marks == (1, 22)


def test_dragging_a_mark_is_one_undo_step(window, search):
    (start, stop), axis = search.subject.marks, search.timeline.axis
    drag(search.timeline, QPointF(axis.x_of(start), 8), QPointF(axis.x_of(start - 9), 8))
    assert search.subject.marks == (start - 9, stop)
    assert search.bench.history.stack.count() == 1


def test_dragging_on_the_warp_panel_scrubs(search):
    warp, aligned, first = search.alignment.warp, search.finder.current, search.finder.found.query.start
    drag(warp, *(warp.position_of(frame, aligned.take_frame(frame)) for frame in (first + 2, first + 15)))
    assert search.bench.playhead.frame == first + 15


def test_a_pin_bends_the_path_until_it_is_removed(window, search):
    warp, free_path = search.alignment.warp, search.finder.current.match.path
    frame, take_frame = free_path[len(free_path) // 2].tolist()
    pin = frame, take_frame + 5
    drag(warp, warp.position_of(frame, take_frame), warp.position_of(*pin), Qt.KeyboardModifier.ShiftModifier)
    settle(window)
    assert search.finder.pins() == [pin]
    assert list(pin) in search.finder.current.match.path.tolist()
    click(warp, warp.position_of(*pin), Qt.MouseButton.RightButton)
    settle(window)
    assert np.array_equal(search.finder.current.match.path, free_path)


def test_a_pin_that_crosses_another_replaces_it(window, search):
    path = search.finder.current.match.path
    frame, take_frame = path[len(path) // 2].tolist()
    search.finder.add_pin(frame, take_frame)
    search.finder.add_pin(frame + 4, take_frame - 4)
    settle(window)
    assert search.finder.pins() == [(frame + 4, take_frame - 4)]
    assert window.problems.text == ""


def test_reopening_brings_back_the_frame_the_results_and_pins_made_by_keys(make_window, window, search):
    press(window, "Shift+Right", "Shift+Up", "Shift+Up", "P")
    settle(window)
    (pin,), frame = search.finder.pins(), search.bench.playhead.frame
    window.close()
    again = make_window()
    again.opener.start([])
    settle(again)
    assert again.view.bench.playhead.frame == frame
    assert list(pin) in again.view.workspace.finder.current.match.path.tolist()


def test_the_second_method_and_the_main_method_can_be_changed(window, search):
    choose(search.alignment.compared, "dtw")
    settle(window)
    detail = search.finder.detail
    assert detail.other_path[[0, -1], 1].tolist() == detail.inspection.take_frames[[0, -1]].tolist()
    choose(search.controls.method, "cc")
    settle(window)
    assert (np.diff(search.finder.detail.inspection.cells, axis=0) == 1).all()


def test_a_match_is_exported_in_its_own_timing_and_in_the_video_s(window, search, monkeypatch, tmp_path):
    aligned, query = search.finder.current, search.finder.found.query
    own = load_take(export(window, monkeypatch, "export_match", tmp_path / "own.bvh"))
    assert own.frame_count == aligned.match.stop - aligned.match.start
    np.testing.assert_allclose(own.body()[0], aligned.pose(aligned.match.start), atol=2e-3)
    warped = load_take(export(window, monkeypatch, "export_warped", tmp_path / "warped.bvh"))
    assert warped.fps == pytest.approx(search.subject.fps, rel=1e-3)
    assert warped.frame_count == pytest.approx(query.stop - query.start, abs=1)
    np.testing.assert_allclose(warped.body()[9], aligned.pose(aligned.take_frame(query.start + 9)), atol=0.02)


@pytest.mark.parametrize("suffix", [".mp4", ".gif"])
def test_the_panels_are_exported_as_a_film(window, search, monkeypatch, tmp_path, suffix):
    start = search.subject.marks[0]
    search.bench.playhead.set_marks((start, start + 8))
    press(window, "Return")
    settle(window)
    with open_video(export(window, monkeypatch, "export_panels", tmp_path / f"panels{suffix}")) as film:
        assert film.frame_count == 8
        assert film.size[0] > 1.8 * film.size[1]
        assert not np.array_equal(film.frame(0), film.frame(7))


def test_an_export_replaces_no_take_of_the_library(window, search, monkeypatch):
    take = search.bench.library.folder / search.finder.found.aligned[5].match.file
    before = take.read_bytes()
    monkeypatch.setattr(dialogs, "ask_output", lambda *_: (take, ""))
    press(window, "Ctrl+E")
    settle(window)
    assert "also an input" in window.problems.text
    assert take.read_bytes() == before


def test_a_match_becomes_the_query_and_finds_itself(window, search):
    match = search.finder.current.match
    press(window, "Ctrl+Shift+F")
    settle(window)
    assert search.subject.source.name == match.file
    assert (search.finder.current.match.file, search.finder.current.match.start) == (match.file, match.start)
    search.commands["use_video"].trigger()
    settle(window)
    assert search.subject.source.name == "query.mp4"
    assert search.finder.found is None


def test_a_bad_file_is_listed_and_an_override_is_applied_and_undone(window, demo, tmp_path):
    folder = tmp_path / "takes"
    folder.mkdir()
    good = shutil.copy(next((demo.parent / "library").glob("*.bvh")), folder / "good.bvh")
    (folder / "<b>bad.bvh").write_text(good.read_text().replace("OFFSET", "OFFSET x", 1))
    drop(window, folder)
    panel = window.view.workspace.library_panel
    assert "1 could not be read" in panel.summary.text()
    assert panel.list.model().index(0).data().startswith("<b>bad.bvh   line ")

    panel.list.setCurrentIndex(panel.list.model().index(1))
    rate = window.view.bench.library.takes[0].fps
    panel.form.fps.setValue(50)
    panel.form.fps.editingFinished.emit()
    settle(window)
    assert "50 fps" in panel.reading.text()
    press(window, "Ctrl+Z")
    settle(window)
    assert window.view.bench.library.takes[0].fps == rate


def test_without_the_pose_model_the_panel_offers_to_fetch_it(window, demo, monkeypatch):
    monkeypatch.delenv("MOTRELLIS_POSE_MODEL", raising=False)
    drop(window, demo.parent / "court.mp4")
    panel = window.view.workspace.query_panel
    assert "pose model" in panel.status.text()
    assert panel.fetch_model.isVisible()


def test_the_whole_job_on_real_data(window, real_data, pose_model, tmp_path):
    library = tmp_path / "cmu"
    library.mkdir()
    walks, others = ["07_01", "07_02", "08_01"], ["02_05", "02_06", "05_02", "09_01", "13_11"]
    for take in (real_data / "mocap/cmu").rglob("*.bvh"):
        if take.stem in walks + others:
            shutil.copy(take, library)
    drop(window, real_data / "video/queries/walk_04.avi", library)
    search = window.view.workspace
    video = search.query_panel.video
    seen = np.flatnonzero(search.subject.tracks.present())
    frame = int(seen[len(seen) // 2])
    x, y, width, height = search.subject.tracks.boxes[0, frame].tolist()

    click(search.timeline, QPointF(search.timeline.axis.x_of(frame + 0.5), 40))
    wait_until(lambda: video.shown_frame == frame)
    press(window, "B")
    drag(video, video.position_of(QPointF(x, y)), video.position_of(QPointF(x + width, y + height)))
    (box,) = search.subject.boxes
    assert (box.frame, box.x) == (frame, pytest.approx(x, abs=1))
    press(window, "Shift+Left", "I", "Shift+Right", "Shift+Right", "O")
    click(search.controls.search)
    settle(window)
    assert search.finder.current.match.take in walks

    press(window, "Space")
    shown = set()
    wait_until(lambda: shown.add(video.shown_frame) or len(shown) > 5)
    press(window, "Space", "Ctrl+Right", "Ctrl+Right", "Ctrl+Right", "Ctrl+Left")
    assert search.bench.playhead.frame == frame
    press(window, "Delete")
    assert search.subject.boxes == []


def test_a_match_is_offered_as_gltf_first_which_keeps_its_speed_in_blender(window, search, monkeypatch):
    offered = []
    monkeypatch.setattr(dialogs, "ask_output", lambda *asked: offered.extend(asked[-1].values()))
    press(window, "Ctrl+E")
    assert offered[:2] == [[".glb"], [".bvh"]]


def test_the_results_name_their_library_and_a_search_that_waits(window, search):
    assert search.results.library.text() == "36 takes in library"
    search.finder.clear()
    search.subject.use_take(search.bench.library.path(search.bench.library.takes[0]))
    search.search()
    assert "starts as soon as" in search.results.holder.hint
    settle(window)
    assert search.finder.found.query.source == search.subject.take.path
