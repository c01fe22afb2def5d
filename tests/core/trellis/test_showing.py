import csv

import numpy as np
import pytest

from motrellis.core.court.camera import Camera
from motrellis.core.court.template import load_court
from motrellis.core.demo.game import game_bodies
from motrellis.core.errors import FileError
from motrellis.core.geometry.body import PELVIS
from motrellis.core.geometry.lens import usual_lens
from motrellis.core.trellis.movie import save_movie
from motrellis.core.trellis.scene import Scene
from motrellis.core.trellis.staging import Staging, lens_of
from motrellis.core.trellis.travel import Travel, save_paths
from motrellis.core.video.reader import open_video
from motrellis.core.video.writer import write_video

SIZE = (320, 180)
CAMERA = Camera.looking_at(np.array([0.0, -12, 4]), np.array([0.0, 0, 1]), 400, SIZE)


@pytest.fixture(scope="module")
def scene():
    """One glides at 2 m/s and is unseen for a third of a second. The other stands and trembles."""
    pose, times = game_bodies()[0, 0], np.arange(60) / 30
    positions = np.tile(pose - pose[PELVIS] * (1, 1, 0), (2, 60, 1, 1))
    positions[0, ..., 0] += 2 * times[:, None] - 2
    positions[0, 20:30] = np.nan
    positions[1, ..., 1] += 3 + 0.01 * (-1) ** np.arange(60)[:, None]
    rows = np.where(np.isfinite(positions[..., 0, 0]), 0, -1)
    names = ("=Zoë 歩", "Person 2")
    return Scene(
        (1, 2), names, positions, times, 30, SIZE, (CAMERA,) * 60, True, ("a.bvh",), rows, rows + 7, rows < 0
    )


def test_distance_counts_neither_jitter_nor_unseen_ground(scene):
    travel = Travel.of(scene)
    assert travel.speeds[0, scene.present(1)] == pytest.approx(2, abs=1e-3)
    assert travel.distances[0, -1] == pytest.approx(2 * (19 + 29) / 30, abs=1e-3)
    assert travel.distances[1, -1] < 0.1


def test_paths_have_a_row_for_each_person_seen(scene, tmp_path):
    save_paths(scene, tmp_path / "paths.csv")
    with (tmp_path / "paths.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 110
    assert [rows[0][key] for key in ("name", "x_m", "source_take", "source_frame")] == [
        "'=Zoë 歩",
        "-2.0",
        "a.bvh",
        "7",
    ]


@pytest.mark.parametrize("size", [(900, 300), (300, 900)])
def test_everybody_is_in_the_picture(scene, size):
    staging = Staging.of(scene)
    for frame in range(0, 60, 5):
        lens = usual_lens(staging.focus[frame], staging.view, staging.distances(size)[frame], size)
        assert np.nanmax(np.abs(2 * lens.project(scene.positions[:, frame])[..., :2] / size - 1)) < 1


def test_the_cameras_own_view_shows_people_where_the_video_does(scene):
    lens = lens_of(CAMERA, SIZE, SIZE, np.zeros(3))
    assert lens.project(scene.positions[:, 0])[..., :2] - 0.5 == pytest.approx(
        CAMERA.project(scene.positions[:, 0]), abs=0.01
    )


def test_skeletons_are_drawn_on_their_own_frames_at_any_rate(scene, tmp_path):
    source, out = tmp_path / "source.mp4", tmp_path / "out.mp4"
    write_video(source, (np.full((180, 320, 3), 4 * frame, np.uint8) for frame in range(60)), 30)
    for fps, frames in ((10, np.arange(0, 60, 3)), (60, np.arange(119) / 2)):
        save_movie(scene, out, source, fps=fps, style="overlay")
        with open_video(out) as video:
            pictures = np.array(list(video.frames()), int)
        assert pictures[:, 0, 0, 0] == pytest.approx(4 * frames, abs=5)
        knee = CAMERA.project(scene.positions[0, 0, 10]).round().astype(int)
        assert pictures[0, knee[1], knee[0], 2] > 100
    with pytest.raises(FileError, match="also an input"):
        save_movie(scene, source, source)
    with pytest.raises(FileError, match="another video"):
        save_movie(scene, tmp_path / "again.mp4", out)


def test_with_no_video_it_is_3d_alone(scene, tmp_path):
    save_movie(scene, tmp_path / "out.mp4", court=load_court("nba"), fps=1.5)
    with open_video(tmp_path / "out.mp4") as video:
        assert (video.frame_count, video.size) == (3, (1280, 720))
        assert np.abs(video.frame(0).astype(int) - video.frame(2)).max() > 100
