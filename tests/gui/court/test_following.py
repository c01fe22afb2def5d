import csv
import json

import numpy as np
import pytest

from motrellis.core.court.clicks import read_clicks, write_clicks
from motrellis.core.court.template import load_court
from motrellis.core.video.reader import open_video
from motrellis.gui import dialogs
from support.court_shots import SIZE, clicks_on
from support.court_views import NBA, court_error_px, pixels_of
from support.court_window import SHIFT, CourtUser
from support.driving import open_paths, press


@pytest.fixture
def user(window, shot, tmp_path):
    """With the clicks of frame 3 imported, and the shot followed."""
    user = CourtUser(window, shot[0])
    write_clicks(tmp_path / "clicks.csv", clicks_on(shot[1], 3))
    open_paths(window, tmp_path / "clicks.csv")
    user.wait()
    assert user.state.frame == 3
    press(window, "F")
    user.wait()
    return user


def test_the_shot_is_followed_and_one_click_on_the_worst_frame_solves_it_again(user, shot):
    following, clicked = user.state.following, user.stored
    assert "10 of 10 frames" in user.advice
    assert clicked == clicks_on(shot[1], 3)
    assert np.array_equal(user.space.quality.values, following.result.quality)

    press(user.window, "W")
    user.wait()
    frame, first = user.state.frame, following.result
    assert frame == np.argmax(first.quality) != 3
    assert court_error_px(user.state.calibration, shot[1][frame], size=SIZE) < 1
    predicted = user.space.editor.predictions()["left three-point top"]
    user.drag(user.in_picture(predicted), user.in_picture(predicted + np.array([1.5, 0])), SHIFT)
    assert following.current
    assert following.result is not first
    assert user.space.quality.ticks == sorted([3, frame])
    assert "as followed" in user.space.table.note.text()

    press(user.window, "Ctrl+Right")
    user.wait()
    assert user.state.frame == 3
    press(user.window, "Ctrl+Z")
    user.wait()
    assert (user.state.frame, user.stored) == (frame, clicked)


def test_stale_results_cannot_be_exported_and_cancelling_stops_following(user):
    press(user.window, "PgDown", "Alt+Left")
    assert not user.space.commands["export_cameras"].isEnabled()
    press(user.window, "Esc", "Esc")
    user.wait()
    assert not user.state.following.current
    assert "follow the shot" in user.advice


def test_every_export_is_written(user, shot, tmp_path, monkeypatch):
    feet = [pixels_of(camera, (-7 + 0.1 * frame, 1)) for frame, camera in enumerate(shot[1])]
    rows = [f"{frame},4,{x - 8},{y - 38},16,40" for frame, (x, y) in enumerate(feet)]
    (tmp_path / "boxes.csv").write_text("\n".join(["frame,person,x,y,width,height", *rows]))
    open_paths(user.window, tmp_path / "boxes.csv")
    assert user.space.players.paths[0, 9] == pytest.approx((-6.1, 1), abs=0.1)

    def export(name, suffix):
        path = tmp_path / f"out {name}{suffix}"
        monkeypatch.setattr(dialogs, "ask_output", lambda *_: (path, ""))
        user.space.commands[f"export_{name}"].trigger()
        user.wait()
        return path

    assert len(json.loads(export("cameras", ".json").read_text())["frames"]) == 10
    last = list(csv.DictReader(export("paths", ".csv").read_text().splitlines()))[-1]
    assert (last["person"], float(last["x_m"])) == ("4", pytest.approx(-6.1, abs=0.1))
    assert read_clicks(export("clicks", ".csv"), NBA) == user.stored
    assert load_court(export("template", ".json")) == NBA
    for style in ("overlay", "stabilised", "top-down"):
        with open_video(export(style, ".mp4")) as video:
            assert video.frame_count == 10


def test_a_reopened_project_is_followed_again_on_the_same_frame(user, make_window):
    press(user.window, "End")
    path = user.space.bench.project.path
    user.window.close()
    window = make_window()
    open_paths(window, path)
    space = window.view.workspace
    assert (space.name, space.bench.playhead.frame) == ("Court", 9)
    assert space.state.following.result.known_count == 10


def test_a_marked_player_stands_on_the_court_even_without_the_pose_model(user, shot, monkeypatch):
    monkeypatch.delenv("MOTRELLIS_POSE_MODEL", raising=False)
    x, y = pixels_of(shot[1][3], (-6, -2))
    press(user.window, "B")
    user.drag(user.in_picture((x - 8, y - 38)), user.in_picture((x + 8, y + 2)))
    assert user.space.players.paths[0, 3] == pytest.approx((-6, -2), abs=0.15)
    assert user.space.picture.guide.button.text() == "Download it"
    user.space.commands["remove_players"].trigger()
    assert user.space.players.people == []
