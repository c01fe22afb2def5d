import csv
import json

import numpy as np
import pytest

from motrellis.core.demo.game import game_bodies
from motrellis.core.motion.loading import load_take, save_take
from motrellis.core.people.tracks import save_tracks
from support.libraries import filmed, performance
from support.performances import performed, write_scene


@pytest.fixture
def takes(tmp_path):
    for seed in (0, 1):
        save_take(performance("kick", seed).take, tmp_path / f"{seed}.bvh")
    return tmp_path / "0.bvh", tmp_path / "1.bvh"


def rows(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def test_the_text_the_json_and_the_tables_agree(cli, takes, tmp_path):
    printed = json.loads(cli("compare", *takes, "--json").out)
    assert 0 < printed["pa_mpjpe_mm"] < printed["mpjpe_mm"] < 80
    text = cli("compare", *takes, "-o", tmp_path / "joints.csv").out
    assert f"{printed['mpjpe_mm']:.1f}" in next(line for line in text.splitlines() if line.startswith("all"))
    assert float(rows(tmp_path / "joints.csv")[-1]["perceptual_distance"]) == printed["perceptual_distance"]
    cli("compare", *takes, "--by", "frames", "-o", tmp_path / "frames.csv")
    by_frame = [float(row["mpjpe_mm"]) for row in rows(tmp_path / "frames.csv")]
    assert np.mean(by_frame) == pytest.approx(printed["mpjpe_mm"], abs=0.01)
    assert max(by_frame) == printed["moments"][0]["mpjpe_mm"]
    cli("compare", *takes, "-o", tmp_path / "all.json")
    assert len(json.loads((tmp_path / "all.json").read_text())["frames"]) == printed["scored_frames"]


def test_a_person_of_a_scene_keeps_their_frames_and_gaps(cli, takes, tmp_path):
    body = load_take(takes[0]).body()
    body[60:70] = np.nan
    scene = write_scene(tmp_path / "scene.npz", [body[::-1], body], performed().fps, (4, 7))
    arguments = "--person-b", 7, "--frames-a", "20:100", "--frames-b", "20:100", "-o", tmp_path / "all.json"
    cli("compare", takes[0], scene, *arguments)
    written = json.loads((tmp_path / "all.json").read_text())
    assert (written["attempt"]["start"], written["attempt"]["stop"], written["scored_frames"]) == (
        20,
        100,
        70,
    )
    assert written["mpjpe_mm"] < 2
    assert written["frames"][45]["mpjpe_mm"] is None
    assert "choose one of 4, 7" in cli("compare", takes[0], scene, "--person-b", 1).err


def test_keypoints_are_reconstructed_without_a_library(cli, takes, tmp_path):
    save_tracks(filmed(load_take(takes[0])), tmp_path / "filmed.npz")
    assert json.loads(cli("compare", takes[0], tmp_path / "filmed.npz", "--json").out)["pa_mpjpe_mm"] < 60


def test_a_video_is_reconstructed_on_its_projects_court(cli, demo, tmp_path):
    truth = write_scene(tmp_path / "truth.npz", game_bodies()[:1], 30)
    outcome = cli("compare", truth, demo.with_name("game.mp4"), "--project", demo, "--json")
    printed = json.loads(outcome.out)
    assert printed["pa_mpjpe_mm"] < 60
    assert abs(printed["turn_deg"]) < 10


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--frames-b", "9000:"], "choose one within 0:"),
        (["--frames-a", "ten"], "--frames-a ten is not a range"),
        (["--size", "large"], "choose from bones, height, none"),
        (["--by", "limbs"], "choose from joints, frames, moments"),
        (["-o", "table.xls"], ".csv or .json"),
        (["--actors", "bd"], "--repetitions"),
        (["--person-a", "3"], "there is no person 3"),
    ],
)
def test_a_mistake_gets_one_line(cli, takes, arguments, message):
    outcome = cli("compare", *takes, *arguments)
    assert (outcome.status, outcome.out) == (1, "")
    assert message in outcome.err


def test_a_damaged_scene_is_named(cli, takes, tmp_path):
    np.savez(tmp_path / "odd.npz", positions=np.zeros((1, 5, 15, 3)))
    assert "odd.npz: it is damaged" in cli("compare", takes[0], tmp_path / "odd.npz").err
    assert "no such file" in cli("compare", takes[0], tmp_path / "gone.mp4").err
