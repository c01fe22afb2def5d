from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from motrellis.core.court.clicks import Click
from motrellis.core.errors import MotrellisError
from motrellis.core.geometry.body import LEFT_WRIST
from motrellis.core.people.correcting import before_corrections
from motrellis.core.people.files import read_tracks, write_tracks
from motrellis.core.people.tracks import Box
from motrellis.core.trellis.choices import Choices, Pick, Weights
from motrellis.gui import dialogs
from motrellis.gui.images import to_picture
from support.driving import choose, click, drag, drop, press, settle, wait_until
from support.scene_window import advice, go_to, in_picture, middle_of


def same(first, second):
    return np.array_equal(first, second, equal_nan=True)


def test_tracks_are_swapped_split_merged_named_fixed_and_deleted_and_all_is_undone(window, open_scene):
    space = open_scene()
    people, first = space.state.people, space.state.people.tracks

    def after(*keys):
        press(window, *keys)
        settle(window)
        return people.tracks

    go_to(window, 50)
    click(space.picture, middle_of(space, 2))
    press(window, "W")
    assert "changed places with Gold 2" in advice(space)
    click(space.picture, middle_of(space, 3))
    assert same(after().boxes[1], np.vstack([first.boxes[1, :50], first.boxes[2, 50:]]))

    go_to(window, 80)
    split = after("S")
    assert split.present(2).sum() == 80 and split.present(7).sum() == 40
    press(window, "M")
    click(space.people.table, space.people.table.visualItemRect(space.people.table.topLevelItem(6)).center())
    assert after().people == first.people and people.tracks.present(2).all()

    press(window, "F2")
    QTest.keyClicks(QApplication.focusWidget(), "<b>Swb\r")
    wait_until(lambda: people.label(2) != "Gold 2")
    assert after().label(2) == "<b>Swb"

    space.picture.view_box.scaleBy((0.3, 0.3), center=people.body(2, 80)[LEFT_WRIST, :2].tolist())
    wrist = people.body(2, 80)[LEFT_WRIST, :2]
    drag(space.picture, in_picture(space, wrist), in_picture(space, wrist + np.array([20, -10])))
    assert after().body(2)[80, LEFT_WRIST] == pytest.approx([*(wrist + np.array([20, -10])), 1], abs=1)

    space.bench.playhead.set_marks((10, 20))
    assert after("Del").present(2).sum() == 110
    space.bench.playhead.set_marks(None)
    assert 2 not in after("Del").people and 2 not in people.numbers

    last = people.tracks
    undone = after(*["Ctrl+Z"] * 7)
    assert same(undone.keypoints, first.keypoints) and undone.labels == first.labels
    assert same(after(*["Ctrl+Y"] * 7).keypoints, last.keypoints)


def test_imported_tracks_stay_with_the_project_and_their_doubts_can_be_visited(
    window, open_scene, tmp_path, monkeypatch
):
    space = open_scene()
    people, first = space.state.people, space.state.people.tracks
    boxes, keypoints = first.boxes[:2].copy(), first.keypoints[:2].copy()
    boxes[1, 30:45] = keypoints[1, 30:45] = np.nan
    other = replace(first, people=(8, 9), boxes=boxes, keypoints=keypoints, labels={}, certainty=None)
    write_tracks(other, file := tmp_path / "other.npz")
    drop(window, file)
    assert people.numbers == [8, 9]

    press(window, "Ctrl+Right")
    wait_until(lambda: space.state.frame == 30)
    assert space.state.selected == 9 and "Person 9 is lost" in advice(space)

    monkeypatch.setattr(dialogs, "ask_output", lambda *_: (file, ""))
    space.commands["export_tracks"].trigger()
    settle(window)
    assert "also an input" in window.problems.text
    file.unlink()
    space.state.open_video(space.state.video)
    settle(window)
    space.commands["export_tracks"].trigger()
    settle(window)
    assert same(read_tracks(file).keypoints, keypoints)

    press(window, "Ctrl+Z")
    settle(window)
    assert people.numbers == list(first.people)


def test_marking_follows_everybody_once_and_keeps_those_who_had_no_box(window, open_scene, monkeypatch):
    space = open_scene()
    people, first, asked = space.state.people, space.state.people.tracks, []

    def track(path, boxes, frames, progress, corrections, calibration, given):
        asked.append((before_corrections(boxes, corrections), given))
        return first

    monkeypatch.setattr("motrellis.core.people.tracking.track_video", track)
    press(window, "B")
    for frame, left in ((3, 20), (60, 120)):
        go_to(window, frame)
        drag(space.picture, in_picture(space, (left, 20)), in_picture(space, (left + 40, 120)))
    settle(window)
    assert not asked and people.numbers[-2:] == [7, 8]
    press(window, "Esc")
    settle(window)
    ((boxes, given),) = asked
    assert [(box.person, box.frame) for box in boxes] == [(7, 3), (8, 60)] and given.people == first.people

    drag(space.picture, in_picture(space, (160, 120)), in_picture(space, (180, 150)))
    settle(window)
    fixed = people.marked[8][60]
    assert (fixed.x, fixed.width, fixed.height) == pytest.approx((120, 60, 130), abs=3)

    # A box stays on its body through a swap, so the tracker is asked for nothing new.
    before = set(asked[-1][0])
    space.bench.playhead.set_marks((0, 100))
    pins = (
        Pick(8, 17, space.bench.library.takes[0].file, 20),
        Pick(8, 110, space.bench.library.takes[0].file, 20),
    )
    space.editor.set_choices("Pin", Choices(pins=pins))
    space.editor.swap(7, 8)
    settle(window)
    assert list(people.marked[7]) == [60] and set(asked[-1][0]) == before
    assert [pin.person for pin in space.state.choices.pins] == [7, 8]


def test_found_people_are_one_undo_step_and_a_missing_model_can_be_downloaded(
    window, open_scene, monkeypatch
):
    monkeypatch.delenv("MOTRELLIS_POSE_MODEL", raising=False)
    space = open_scene()
    found = [Box(0, 1, 10, 10, 30, 90), Box(0, 2, 70, 10, 30, 90)]
    monkeypatch.setattr("motrellis.gui.scene.transfers.find_people", lambda *_, **__: found)
    press(window, "F")
    settle(window)
    assert list(space.state.people.marked) == [7, 8]
    assert space.guide.button.text() == "Download it"
    press(window, "Ctrl+Z")
    settle(window)
    assert space.state.people.numbers == [1, 2, 3, 4, 5, 6] and "Press Solve" in advice(space)


def test_a_long_video_waits_for_a_range_and_a_failed_court_is_not_passed_over(
    window, open_scene, monkeypatch
):
    monkeypatch.setattr("motrellis.gui.scene.state.LONG_VIDEO_S", 2)
    space = open_scene()
    assert "long video" in advice(space) and not space.state.people.tracks
    space.bench.playhead.set_marks((10, 40))
    click(space.guide.button)
    settle(window)
    assert space.state.people.inputs.frames == (10, 40) and space.state.people.current

    def fail(*_, **__):
        raise MotrellisError("These clicks fit no court.")

    monkeypatch.setattr("motrellis.core.court.propagation.survey.survey_video", fail)
    clicks = [Click(0, corner, 0, position=(corner, 0)) for corner in range(4)]
    space.bench.edit("Click", lambda: space.bench.project.court.set_clicks(space.state.video.path, clicks))
    press(window, "Ctrl+Return")
    settle(window)
    assert "fit no court" in advice(space) and not space.state.solver.scene


def test_a_player_marked_in_court_joins_those_of_the_track_file_beside_the_video(
    window, open_scene, monkeypatch
):
    space, asked = open_scene(), []
    first = space.state.people.tracks
    space.go_to_court()
    settle(window)
    players = window.view.workspace.players
    assert players.people == list(first.people)

    def track(path, boxes, *_, given, **__):
        asked.append(([box.person for box in boxes], given.people))
        return first

    monkeypatch.setattr("motrellis.core.people.tracking.track_video", track)
    players.mark(QRectF(20, 20, 40, 100))
    settle(window)
    assert asked == [([7], first.people)]


def test_the_timeline_shows_pictures_of_whoever_is_selected(window, open_scene):
    space = open_scene()
    timeline, row, strips = space.trellis.timeline, space.trellis.portraits, []
    rect = timeline.rects()[row]
    wait_until(lambda: len(row._pictures) == len(row.frames_shown(rect, timeline.axis)))
    for _ in range(2):
        strips.append(to_picture(timeline.grab(rect).toImage()).astype(float))
        press(window, "PgDown")
    assert strips[0].std() > 20 and np.abs(strips[0] - strips[1]).mean() > 5


def test_the_method_waits_for_a_video_and_weights_do_not_outlive_their_features(window, open_scene):
    space = open_scene()
    space.editor.set_choices("Weigh", Choices(weights=Weights(pose=7)))
    choose(space.weights.method, "published")
    assert space.state.choices == Choices("published")
    space.state.open_video(None)
    assert not space.weights.isEnabled()
