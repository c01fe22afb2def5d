import json

import numpy as np
import pytest

from motrellis.core.court.camera import FrameCalibration
from motrellis.core.court.clicks import write_clicks
from motrellis.core.people.tracks import Tracks, save_tracks
from motrellis.core.project.project import Project
from motrellis.core.video.images import write_image
from motrellis.core.video.reader import open_video
from support.court_shots import SIZE, clicks_on, film, pan, pictures_from
from support.court_views import NBA, court_error_px

CAMERAS = pan(-9, -5, 6)
CLICKS = clicks_on(CAMERAS, 0)


@pytest.fixture(scope="module")
def pictures():
    return pictures_from(CAMERAS)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch, pictures):
    monkeypatch.chdir(tmp_path)
    film(tmp_path / "game.mp4", pictures)
    write_clicks(tmp_path / "clicks.csv", CLICKS)


@pytest.fixture
def calibrate(cli):
    return lambda *more, video="game.mp4": cli(
        "calibrate", video, "--court", "nba", "--clicks", "clicks.csv", *more
    )


def worst_px(text):
    frames = [FrameCalibration(np.array(frame["homography"])) for frame in json.loads(text)["frames"]]
    return max(
        court_error_px(frame, camera, size=SIZE) for frame, camera in zip(frames, CAMERAS, strict=False)
    )


def test_every_frame_gets_the_documented_fields(calibrate, tmp_path):
    outcome = calibrate("-o", "out.json")
    text = (tmp_path / "out.json").read_text()

    assert (outcome.status, outcome.out) == (0, "")
    assert "6 of 6 frames" in outcome.err
    assert worst_px(text) < 0.5
    for number, frame in enumerate(json.loads(text)["frames"]):
        K, R, t = (np.array(frame[key]) for key in "KRt")
        assert (frame["frame"], frame["error_px"] < 1) == (number, True)
        assert court_error_px(FrameCalibration(K @ np.c_[R[:, :2], t]), CAMERAS[number], size=SIZE) < 0.5


def test_clicks_may_be_court_positions(calibrate, tmp_path):
    rows = ["0,{},{},{},{}".format(*click.pixel, *click.on_court(NBA)) for click in CLICKS]
    (tmp_path / "clicks.csv").write_text("\n".join(["frame,x_px,y_px,court_x_m,court_y_m", *rows]))

    assert worst_px(calibrate().out) < 0.5


def test_a_still_is_snapped_to_its_paint_unless_asked_not_to(calibrate, tmp_path, pictures):
    write_image(tmp_path / "still.png", pictures[0])
    write_clicks(tmp_path / "clicks.csv", clicks_on(CAMERAS, 0, noise=2, count=4))

    assert (
        worst_px(calibrate(video="still.png").out)
        < 0.5
        < 1
        < worst_px(calibrate("--no-paint", video="still.png").out)
    )


def test_a_project_supplies_the_video_court_and_clicks(cli, tmp_path, pictures):
    video = tmp_path / "game.mp4"
    with Project.create(tmp_path / "game.motrellis") as project:
        project.video = video
        assert (
            "no clicks on game.mp4" in cli("calibrate", "--project", "game.motrellis", "--court", "nba").err
        )
        with project.edit("Click"):
            project.court.set_template(video, NBA)
            project.court.set_clicks(video, CLICKS)
        project.video = film(tmp_path / "other.mp4", pictures[:2])

        assert worst_px(cli("calibrate", "--project", "game.motrellis").out) < 0.5
        assert worst_px(cli("calibrate", "game.mp4", "--project", "game.motrellis").out) < 0.5


def test_paths_and_videos_are_written_too(calibrate, tmp_path):
    boxes = np.tile([200.0, 120, 20, 50], (1, 6, 1))
    save_tracks(
        Tracks((4,), boxes, np.ones((1, 6, 1, 3)), ("nose",), np.arange(6) / 10), tmp_path / "tracks.npz"
    )
    videos = ("--overlay", "a.mp4", "--stabilised", "b.mp4", "--top-down", "c.mp4")

    assert calibrate("--paths", "paths.csv", "--tracks", "tracks.npz", *videos).status == 0
    assert len((tmp_path / "paths.csv").read_text().splitlines()) == 7
    for name in videos[1::2]:
        with open_video(tmp_path / name) as video:
            assert video.frame_count == 6


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("-o", "clicks.csv"), "also an input"),
        (("--overlay", "game.mp4"), "also an input"),
        (("-o", "a.csv", "--paths", "a.csv"), "another output"),
        (("-o", "out.txt"), "ends in .json"),
        (("-o", "missing/out.json"), "no folder"),
        (("--size", "large"), "length and width"),
        (("--court", "quidditch"), "no court 'quidditch'"),
    ],
)
def test_bad_arguments_get_one_line_and_change_nothing(calibrate, tmp_path, arguments, message):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    outcome = calibrate(*arguments)

    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (1, "", 1)
    assert message in outcome.err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_what_is_missing_is_named(cli):
    assert "Give --court" in cli("calibrate", "game.mp4", "--clicks", "clicks.csv").err
    assert "Give --clicks" in cli("calibrate", "game.mp4", "--court", "nba").err
    assert "Give the video" in cli("calibrate", "--court", "nba").err
