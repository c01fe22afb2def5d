import shutil
import subprocess
import sys
from collections import Counter

import pytest
from PySide6.QtGui import QKeySequence

from motrellis.core.cache import data_folder
from motrellis.gui import dialogs
from motrellis.gui.app import run_window
from motrellis.gui.project_view import WORKSPACES
from motrellis.gui.settings import recent_projects
from support.driving import drop, open_paths, press, settle


def test_a_first_run_opens_the_demo(window, demo):
    shutil.copytree(demo.parent, data_folder() / "demo")
    window.opener.start([])
    settle(window)
    assert window.view.bench.project.path.parent == data_folder() / "demo"


@pytest.mark.parametrize("name", WORKSPACES)
def test_each_workspace_fits_a_small_screen_and_has_no_clashing_keys(window, demo, name):
    open_paths(window, demo)
    press(window, f"Ctrl+{list(WORKSPACES).index(name) + 1}")
    settle(window)
    assert window.view.workspace.name == name
    assert window.minimumSizeHint().width() <= 1366
    assert window.minimumSizeHint().height() <= 700
    records = [record for table in window.tables() for record in table.records]
    keys = Counter(QKeySequence(key).toString() for record in records for key in record.keys)
    assert [key for key, count in keys.items() if count > 1 or not key] == []


def test_each_workspace_returns_to_its_own_video(window, demo):
    open_paths(window, demo)
    for key, video in (("Ctrl+3", "court.mp4"), ("Ctrl+1", "query.mp4")):
        press(window, key)
        settle(window)
        assert window.view.bench.video.path.name == video


def test_the_theme_and_the_layout_are_remembered(make_window, window, demo):
    open_paths(window, demo)
    dark = not window.theme.dark
    window.commands["dark"].trigger()
    window.view.workspace.docks[0].close()
    window.close()
    again = make_window()
    open_paths(again, demo)
    assert again.theme.dark == dark
    assert again.view.workspace.docks[0].isHidden()
    again.view.commands["reset_layout"].trigger()
    assert again.view.workspace.docks[0].isVisible()


def test_a_video_dropped_on_the_demo_gets_a_project_that_it_finds_again(make_window, window, demo, tmp_path):
    clip = shutil.copy(demo.parent / "court.mp4", tmp_path / "my clip.mp4")
    with clip.open("ab") as file:
        file.write(bytes(8))
    open_paths(window, demo)
    drop(window, clip)
    project = window.view.bench.project
    assert (project.untitled, project.video, project.library) == (True, clip, demo.parent / "library")
    window.view.bench.playhead.set_marks((2, 9))
    window.close()
    again = make_window()
    again.opener.start([clip])
    settle(again)
    assert again.view.bench.playhead.marks == (2, 9)


def test_save_as_moves_the_project_and_keeps_undo(window, demo, tmp_path, monkeypatch):
    drop(window, demo.parent / "query.mp4")
    untitled, named = window.view.bench.project.path, tmp_path / "named.motrellis"
    window.view.bench.playhead.set_marks((2, 9))
    monkeypatch.setattr(dialogs, "ask_output", lambda *_: (named, ""))
    press(window, "Ctrl+S", "Ctrl+Z")
    assert (recent_projects(), untitled.exists()) == ([named], False)
    assert window.view.bench.playhead.marks is None


@pytest.mark.parametrize("name", ["clip.mp4", "notes.txt", "work.motrellis", "take.bvh"])
def test_a_bad_file_is_named_and_the_open_project_stays(window, demo, tmp_path, name):
    open_paths(window, demo)
    (tmp_path / name).write_text("not what its name says\n" * 50)
    drop(window, tmp_path / name)
    assert name in window.problems.text
    assert "Unexpected" not in window.problems.text
    assert window.view.bench.project.path == demo


def test_moved_media_are_reported_and_found_in_one_go(window, demo, tmp_path, monkeypatch):
    moved = tmp_path / "elsewhere"
    moved.mkdir()
    for name in ("library", "query.mp4", "query.npz"):
        shutil.move(demo.parent / name, moved)
    open_paths(window, demo)
    assert "Cannot find" in window.problems.text
    monkeypatch.setattr(dialogs, "ask_folder", lambda *_: moved)
    window.problems.button.click()
    settle(window)
    assert window.problems.text == ""
    assert window.view.bench.library.folder == moved / "library"
    assert window.view.workspace.subject.marks is not None


def test_a_label_file_dropped_on_any_workspace_goes_to_the_label_workspace(window, demo):
    drop(window, demo.parent / "library")
    drop(window, demo.parent / "labels.csv")
    assert window.view.workspace.name == "Label"
    assert "kick" in {interval.action for interval in window.view.bench.project.labels.label_set().intervals}


def test_a_second_window_cannot_take_an_open_project(make_window, window, demo):
    open_paths(window, demo)
    second = make_window()
    open_paths(second, demo)
    assert second.view is None
    assert demo.name in second.problems.text


def test_the_window_shows_before_any_heavy_library_loads():
    code = "import sys, motrellis.gui.app; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"numba", "scipy", "sklearn", "cv2", "av", "vispy", "pyqtgraph", "typer"} & set(loaded.split())


def test_other_files_in_a_dropped_selection_are_passed_over(window, demo, tmp_path):
    (tmp_path / "Thumbs.db").touch()
    drop(window, tmp_path / "Thumbs.db", demo.parent / "query.mp4", demo.parent / "query.npz")
    assert window.view.bench.project.media.videos() == [demo.parent / "query.mp4"]


@pytest.mark.parametrize(("paths", "cause"), [(["serch"], "serch: there is no such"), ([], "no display")])
def test_a_mistyped_command_or_no_display_gets_one_line(paths, cause, monkeypatch, capsys):
    monkeypatch.setattr(sys, "platform", "linux")
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    assert run_window(paths) == 1
    assert cause in capsys.readouterr().err
