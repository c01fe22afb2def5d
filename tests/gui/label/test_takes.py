import shutil

import numpy as np
from PySide6.QtCore import Qt

from motrellis.core.geometry.body import JOINTS
from motrellis.core.motion.loading import load_take, save_take
from motrellis.core.motion.retime import cut
from motrellis.core.project.project import Project
from motrellis.core.video.writer import write_video
from motrellis.gui.label.curves import edge_curves
from support.driving import click, drop, press, settle, wait_until
from support.labelling import choose, give, on_disk, open_label_workspace, stored, type_text
from support.libraries import performance
from support.projects import relink


def listed(workspace):
    return [entry.title for entry in workspace.takes.shown]


def clip(path):
    write_video(path, (np.full((48, 64, 3), 5 * frame, np.uint8) for frame in range(40)), 10)
    return path


def test_a_take_with_no_action_differs_from_one_not_looked_at(window, workspace):
    press(window, "7", "7", "Return", "Return", "6", "6", "PgDown", "F")
    takes = workspace.takes
    for status, action, expected in [
        ("Not yet looked at", "Any action", ["throw"]),
        ("Done, without the action", "Any action", ["pick"]),
        ("Done, without the action", "turn", ["kick", "pick"]),
        ("To do", "Any action", ["punch", "throw"]),
        ("Flagged", "Any action", ["sit"]),
        ("Any status", "walk", ["kick"]),
    ]:
        choose(takes.status, status)
        choose(takes.action, action)
        assert listed(workspace) == expected
    assert takes.progress.text() == "1 of 1 done · 2 of 5 in all"
    click(takes.view, takes.view.visualRect(takes.view.model().index(0)).center())
    press(window, "PgDown")
    assert (workspace.desk.entry.title, workspace.details.status.text()) == ("kick", "Done")


def test_search_finds_descriptions_and_shows_them_as_plain_text(window, workspace):
    press(window, "Ctrl+F")
    type_text(window, "CHAIR rest")
    press(window, "Return")
    assert (listed(workspace), workspace.desk.entry.title, on_disk(workspace).takes) == (["sit"], "sit", {})
    description = workspace.details.description
    assert (description.text(), description.textFormat()) == (
        "<b>rest</b> on a chair",
        Qt.TextFormat.PlainText,
    )
    workspace.takes.search.setText("nothing like it")
    click(workspace.takes.placeholder.button)
    assert len(listed(workspace)) == 5


def test_reopening_returns_to_the_same_take_and_frame(window, workspace, make_window):
    press(window, "PgDown", "PgDown", "Shift+Right", "Right")
    path = workspace.bench.project.path
    wait_until(lambda: workspace.bench.project.state.get("label position") == ["punch.bvh", 11], 20)
    press(window, "Right")
    window.close()
    again = open_label_workspace(make_window(), Project.open(path))
    assert (again.desk.entry.name, again.bench.playhead.frame) == ("punch.bvh", 12)
    assert again.lanes.timeline.hasFocus()
    assert again.stage.figure_placeholder.hint == ""


def test_labels_can_be_edited_while_their_library_is_missing(window, library, tmp_path):
    project = Project.create(tmp_path / "work.motrellis")
    project.library = shutil.copytree(library, tmp_path / "takes")
    give(open_label_workspace(window, project), ("walk", 10, 30))
    window.opener.new_project()
    (tmp_path / "takes").rename(tmp_path / "moved")
    workspace = open_label_workspace(window, Project.open(project.path))
    assert "not at hand" in workspace.stage.figure_placeholder.hint
    press(window, "Ctrl+Right", "V")
    assert (stored(workspace), workspace.bench.playhead.length) == ([("walk", 10, 31)], 120)
    drop(window, tmp_path / "moved")
    assert (workspace.stage.figure_placeholder.hint, workspace.desk.lanes) == ("", {"walk": [(10, 31)]})


def test_a_dropped_take_or_video_is_labelled_on_the_same_timeline(window, workspace, library, tmp_path):
    drop(window, clip(tmp_path / "clip.mp4"))
    playhead = workspace.bench.playhead
    assert (playhead.length, playhead.fps, workspace.lanes.poses) == (40, 10, None)
    press(window, "8", "Shift+Right", "8", "Ctrl+Z", "Ctrl+Y")
    assert (workspace.desk.entry.name, stored(workspace), playhead.frame) == (
        "clip.mp4",
        [("wave", 0, 11)],
        10,
    )
    drop(window, library / "sit.bvh")
    assert (workspace.desk.entry.name, playhead.length, workspace.lanes.filmstrip) == ("sit.bvh", 120, None)


def test_an_attached_video_follows_the_take_at_its_offset(window, workspace, answer, tmp_path):
    shown = []
    workspace.stage.video_panel.frame_shown.connect(shown.append)
    answer(clip(tmp_path / "clip.mp4"))
    workspace.commands["attach_video"].trigger()
    settle(window)
    workspace.stage.offset.setValue(1.5)
    workspace.bench.playhead.seek(24)
    wait_until(lambda: shown[-1:] == [25], 20)
    press(window, "PgDown")
    assert not workspace.stage.video_panel.isVisible()
    press(window, "PgUp")
    wait_until(lambda: shown[-1] == 15, 20)
    press(window, "Ctrl+Z", "Ctrl+Z")
    assert not workspace.stage.video_panel.isVisible()


def test_find_more_like_this_searches_with_the_interval(window, workspace, library):
    give(workspace, ("kick", 60, 110))
    asked = []
    workspace.bench.similar_wanted.connect(lambda *query: asked.append(query))
    press(window, "Ctrl+Right", "Ctrl+Shift+F")
    settle(window)
    assert asked == [(library / "kick.bvh", 60, 110)]
    assert (window.view.workspace.name, workspace.bench.playhead.marks) == ("Search", (60, 110))


def test_the_curves_give_height_speed_and_turning_in_their_units():
    pose = performance("kick").take.body()[0]
    seconds = np.arange(120) / 24
    pose[:, :2] -= pose[JOINTS.index("pelvis"), :2]
    turned = (pose[:, 0] + 1j * pose[:, 1]) * np.exp(1j * np.radians(90 * seconds))[:, None] + 1.5 * seconds[
        :, None
    ]
    body = np.stack([turned.real, turned.imag, np.broadcast_to(pose[:, 2], turned.shape)], axis=-1)
    height, speed, turning = (curve.values for curve in edge_curves(body))
    assert np.allclose([height, speed, turning], [[pose[JOINTS.index("pelvis"), 2]], [1.5], [90]], atol=1e-2)
    assert [curve.values.shape for curve in edge_curves(body[:1])] == [(1,)] * 3


def test_a_labelled_take_that_was_cut_since_is_named_and_one_that_was_renamed_is_followed(
    window, library, tmp_path
):
    own = shutil.copytree(library, tmp_path / "own")
    project = Project.create(tmp_path / "work.motrellis")
    project.library = own
    workspace = open_label_workspace(window, project)
    press(window, "7", "Shift+Right", "7", "PgDown", "7", "Shift+Right", "7")
    save_take(cut(load_take(own / "kick.bvh"), 30, 120), own / "kick.bvh")
    (own / "pick.bvh").rename(own / "z.bvh")
    relink(project, own)
    drop(window, own)
    assert workspace.notice.text.endswith("length has changed since: kick.bvh.")
    assert workspace.desk.entry.name == "z.bvh"


def test_files_that_are_left_off_the_list_are_mentioned(window, library, tmp_path):
    project = Project.create(tmp_path / "work.motrellis")
    project.library = shutil.copytree(library, tmp_path / "own")
    (project.library / "broken.bvh").write_text("HIERARCHY")
    open_label_workspace(window, project)
    assert window.statusBar().currentMessage().startswith("1 of the files could not be read")


def test_the_filtered_list_and_the_place_in_it_come_back(window, workspace):
    workspace.takes.search.setText("p")
    choose(workspace.takes.status, "To do")
    press(window, "PgDown", "PgDown")
    assert workspace.desk.entry.title == "punch"
    workspace.desk.go(workspace.desk.roster.by_name["throw.bvh"])
    path = workspace.bench.project.path
    window.show_project(Project.create(path.with_name("other.motrellis")))
    workspace = open_label_workspace(window, Project.open(path))
    assert (listed(workspace), workspace.takes.status.currentText()) == (["pick", "punch"], "To do")
    assert workspace.desk.entry.title == "throw"
    press(window, "PgDown")
    assert workspace.desk.entry.title == "punch"
