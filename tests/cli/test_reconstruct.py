import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

from motrellis.core.court.export import export_calibration
from motrellis.core.court.template import load_court
from motrellis.core.geometry.body import JOINTS, PELVIS
from motrellis.core.motion.loading import load_take
from motrellis.core.people.tracks import load_tracks, save_tracks
from motrellis.core.project.project import Project
from motrellis.core.recognition.clips import read_clip
from motrellis.core.recognition.examples import Source
from motrellis.core.retrieval.sources import open_query
from motrellis.core.trellis.choices import Choices, Pick
from motrellis.core.video.reader import open_video
from support.games import filmed_game, pose_error, true_bodies

TRUTH = true_bodies()


@pytest.fixture(autouse=True)
def folder(demo, monkeypatch):
    monkeypatch.chdir(demo.parent)
    export_calibration(filmed_game(TRUTH)[1], load_court("nba"), demo.parent / "cameras.json")
    tracks = load_tracks(demo.parent / "game.npz")
    two = replace(tracks, people=(1, 2), boxes=tracks.boxes[:2], keypoints=tracks.keypoints[:2])
    save_tracks(two, demo.parent / "two.npz")
    return demo.parent


@pytest.fixture
def two(cli):
    given = "game.mp4 --library library --tracks two.npz --cameras cameras.json"
    return lambda rest: cli("reconstruct", *given.split(), *rest.split())


def test_the_demo_s_project_gives_its_game_with_the_stored_pin(cli, demo):
    pin = Pick(3, 52, "01_walk_kick.bvh", 40)
    with Project.open(demo) as project, project.edit("Pin"):
        project.scene.set_choices(demo.parent / "game.mp4", Choices(pins=(pin,)))
    outcome = cli("reconstruct", "--project", demo, "-o", "scene.npz")
    assert outcome.status == 0 and "Violet 3: 120 of 120 frames" in outcome.err
    with np.load("scene.npz") as scene:
        assert scene["positions"].shape == (6, 120, 15, 3) and scene["fps"] == pytest.approx(30)
        assert tuple(scene["names"]) == JOINTS and pose_error(scene["positions"], TRUTH) < 0.045
        assert np.linalg.norm((scene["positions"] - TRUTH)[:, :, PELVIS], axis=-1).mean() < 0.15
        assert scene["source_files"][scene["source_takes"][2, 52]] == pin.file


def test_a_range_is_exported_with_rotations_at_a_chosen_rate(two, folder):
    assert (
        two("-o out.bvh --fps 60 --frames 0:90 --method published --weight path=0,5 --paths way.csv").status
        == 0
    )
    take = load_take(folder / "out-Gold_2.bvh")
    assert take.fps == pytest.approx(60, rel=1e-4) and pose_error(take.body()[:180:2], TRUTH[1, :90]) < 0.09
    assert len((folder / "way.csv").read_text().splitlines()) == 1 + 2 * 90


def test_a_rendered_video(two, folder):
    assert two("-o out.mp4 --frames 10:16 --style overlay").status == 0
    with open_video(folder / "out.mp4") as video:
        assert video.frame_count == 6


def test_a_video_shows_the_court_that_the_cameras_are_for(two, folder, monkeypatch):
    courts = []
    monkeypatch.setattr("motrellis.cli.reconstructing.save_movie", lambda *given: courts.append(given[3]))
    assert two("-o out.mp4 --frames 10:16").status == 0
    export_calibration(filmed_game(TRUTH)[1], load_court("soccer", (101, 66)), folder / "cameras.json")
    assert two("-o out.mp4 --frames 10:16").status == 0
    assert [court.name for court in courts] == ["nba", "soccer"]
    assert courts[1].size == pytest.approx((101, 66))


def test_a_person_of_an_exported_scene_is_chosen_by_number(two, cli, folder):
    assert two("-o out.npz --frames 0:20").status == 0
    path, positions = folder / "out.npz", np.load("out.npz")["positions"]
    for row, person in enumerate((1, 2)):
        bodies = (
            open_query(path, person=person).origin.body,
            read_clip(Source(path, person=person), True, False).body,
        )
        for body in bodies:
            assert body[0] == pytest.approx(positions[row, 0], abs=1e-3)
    outcome = cli("search", path, "--library", "library", "--person", 3)
    assert outcome.status == 1 and "no person '3'" in outcome.err


def test_many_videos_with_no_court(cli, folder):
    (folder / "clips").mkdir()
    for name in ("a", "b"):
        for suffix in (".mp4", ".npz"):
            shutil.copy(folder / f"query{suffix}", folder / "clips" / f"{name}{suffix}")
    command = [
        "reconstruct",
        "clips",
        "--library",
        "library",
        "-o",
        "out",
        "--to",
        "glb",
        "--workers",
        "1",
        "--frames",
        "0:40",
    ]
    assert cli(*command).status == 0
    first, second = (load_take(folder / "out" / name).body() for name in ("a.glb", "b.glb"))
    assert first == pytest.approx(second) and 0.75 < first[0, PELVIS, 2] < 1.1
    assert "2 done earlier" in cli(*command).err


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        ("-o game.npz", "also an input"),
        ("-o two.npz", "also an input"),
        ("-o game.mp4", "also an input"),
        ("-o library/01_walk_kick.bvh", "also an input"),
        ("-o out.fbx", ".npz or .bvh"),
        ("-o nowhere/out.npz", "no folder"),
        ("-o out.npz --method best", "no method 'best'"),
        ("-o out.npz --weight speed=1", "matching, pose, path, transition"),
        ("-o out.npz --refine feet=-1", "feet weight"),
        ("-o out.npz --fps 0", "not usable"),
        ("-o out.npz --frames 500:600", "120"),
        ("-o out.npz --tracks query.npz", "frames but game.mp4 has 120"),
        ("-o out.npz --cameras short.json", "ends at frame 9"),
    ],
)
def test_bad_requests_are_named_and_change_nothing(two, folder, rest, message):
    whole = json.loads((folder / "cameras.json").read_text())
    (folder / "short.json").write_text(json.dumps({"frames": whole["frames"][:10]}))
    before = {path: path.stat().st_mtime_ns for path in folder.rglob("*")}
    outcome = two(rest)
    assert outcome.status == 1 and message in outcome.err
    assert {path: path.stat().st_mtime_ns for path in folder.rglob("*")} == before
