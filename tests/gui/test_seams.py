"""What happens between workspaces, and between projects."""

import threading

import pytest

from motrellis.core.people.tracks import load_tracks, save_tracks
from support.driving import drop, open_paths, press, settle


@pytest.fixture
def view(window, demo):
    open_paths(window, demo)
    return window.view


def visit(window, *keys):
    for key in keys:
        press(window, key)
        settle(window)
    return window.view.workspace


def test_results_and_cameras_survive_a_visit_to_another_video(window, view):
    search = view.workspace
    found = search.finder.found
    court = visit(window, "Ctrl+3")
    cameras = court.state.following.result
    assert None not in (found, cameras)
    assert visit(window, "Ctrl+1").finder.found is found
    assert visit(window, "Ctrl+3").state.following.result is cameras


def test_find_more_like_this_keeps_its_take_when_the_video_changes_back(window, view):
    label = visit(window, "Ctrl+3", "Ctrl+2")
    label.desk.select(item := label.desk.items()[0])
    query = visit(window, "Ctrl+Shift+F").finder.found.query
    assert query.source.name == label.desk.entry.name
    assert view.bench.playhead.marks == item.span


def test_the_first_video_replaces_a_take_as_the_query(window, demo):
    drop(window, min((demo.parent / "library").glob("*.bvh")))
    assert window.view.workspace.subject.take
    drop(window, demo.parent / "query.mp4")
    assert window.view.workspace.subject.source.name == "query.mp4"


def test_tracks_that_arrive_behind_another_workspace_fit_their_own_video(window, view, demo, tmp_path):
    visit(window, "Ctrl+3", "Ctrl+1")
    view.bench.project.state["video of Search"], view.bench.project.state["video of Court"] = (
        view.bench.project.state[f"video of {name}"] for name in ("Court", "Search")
    )
    tracks = load_tracks(demo.parent / "query.npz")
    save_tracks(tracks, tmp_path / "tracks.npz")
    court = visit(window, "Ctrl+3")
    court.players.load(tmp_path / "tracks.npz")
    view.show_workspace("Search")
    settle(window)
    assert (court.players.boxes.shape, window.problems.text) == (tracks.boxes.shape, "")


def test_undo_goes_to_where_the_edit_was_made_and_says_what_it_undid(window, view):
    court = visit(window, "Ctrl+3")
    clicks = court.state.all_clicks
    visit(window, "PgDown", "Del", "Ctrl+1")
    assert visit(window, "Ctrl+Z") is court
    assert court.state.all_clicks == clicks
    assert window.statusBar().currentMessage() == "Undone: Remove click"


@pytest.mark.parametrize("leave", ["Esc", "Ctrl+N", "Ctrl+Q"])
def test_an_export_is_finished_whatever_the_user_does_next(window, tmp_path, leave):
    window.opener.new_project()
    path, go_on = tmp_path / "out.txt", threading.Event()

    def work(progress):
        go_on.wait(0.3)
        progress(1, 1)
        path.write_text("whole")

    window.view.bench.write(path, work)
    press(window, leave)
    go_on.set()
    settle(window)
    assert path.read_text() == "whole"


def test_workspaces_still_switch_when_the_project_cannot_be_written(window, view, demo):
    visit(window, "Ctrl+3", "Ctrl+1")
    demo.unlink()
    court = visit(window, "Ctrl+3")
    assert (court.name, court.active, court.state.video.path.name) == ("Court", True, "court.mp4")
    assert demo.name in window.problems.text


def test_every_workspace_carries_on_after_the_cache_is_cleared(window, demo, tmp_path, monkeypatch):
    monkeypatch.setenv("MOTRELLIS_CACHE_DIR", str(tmp_path / "cache"))
    open_paths(window, demo)
    visit(window, "Ctrl+3", "Ctrl+2")
    window.commands["clear_cache"].trigger()
    settle(window)
    assert window.statusBar().currentMessage().startswith("Freed")
    assert visit(window, "Ctrl+3", "PgDown", "Del").state.following.current
    assert visit(window, "Ctrl+1", "Return").finder.current
    assert window.problems.text == ""
