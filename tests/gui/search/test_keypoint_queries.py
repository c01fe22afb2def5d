import json
import shutil

import pytest

from motrellis.core.people.files import read_tracks, write_tracks
from motrellis.gui import dialogs
from support.driving import drop, open_paths, press, settle, wait_until


@pytest.fixture
def keypoints(demo, tmp_path):
    write_tracks(read_tracks(demo.with_name("query.npz")), tmp_path / "clip.json")
    return tmp_path / "clip.json"


def searched(window, path):
    drop(window, path)
    search = window.view.workspace
    search.bench.playhead.set_marks((107, 155))
    press(window, "Return")
    settle(window)
    assert window.problems.text == ""
    assert search.finder.found.query.source == path
    assert "kick" in search.finder.current.match.description
    return search


def test_keypoints_alone_are_drawn_searched_and_reopened(window, search, demo, keypoints, monkeypatch, cli):
    search = searched(window, keypoints)
    assert next(search.draw_panels(110)) != next(search.draw_panels(130))
    assert not search.commands["box"].isEnabled()
    search.query_panel.rate.setValue(60)
    search.query_panel.rate.editingFinished.emit()
    settle(window)
    project = search.bench.project.path
    window.opener.new_project()
    open_paths(window, project)
    search = window.view.workspace
    assert (search.subject.source, search.bench.playhead.marks) == (keypoints, (107, 155))
    assert search.bench.playhead.fps == pytest.approx(60)
    for given in (("--project", project), ("--fps", 60)):
        ranges = "--frames-a", "107:155", "--frames-b", "107:155"
        printed = cli("compare", demo.with_name("query.npz"), keypoints, *ranges, *given, "--json").out
        assert json.loads(printed)["speed_ratio"] == pytest.approx(2, abs=0.25)

    monkeypatch.setattr(dialogs, "ask_file", lambda *_: demo.with_name("query.mp4"))
    search.commands["choose_footage"].trigger()
    settle(window)
    wait_until(lambda: search.query_panel.video.shown_frame is not None)
    assert not search.query_panel.rate.isVisible()


def test_keypoints_are_shown_on_the_video_beside_them(window, search, demo, keypoints):
    shutil.copy(demo.with_name("query.mp4"), keypoints.with_suffix(".mp4"))
    search = searched(window, keypoints)
    wait_until(lambda: search.query_panel.video.shown_frame == search.bench.playhead.frame)
    assert search.query_panel.video.video.path == keypoints.with_suffix(".mp4")
