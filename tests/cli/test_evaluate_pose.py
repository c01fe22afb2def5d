import json

import numpy as np
import pytest

from motrellis.core.comparison.posture import turned
from motrellis.core.court.camera import Camera
from motrellis.core.demo.game import game_bodies
from motrellis.core.geometry.body import LEFT_WRIST
from motrellis.core.geometry.timing import interpolate
from motrellis.core.motion.loading import load_take, save_take
from support.libraries import performance, write_library
from support.performances import performed, write_scene


@pytest.fixture
def humaneva(tmp_path):
    """HumanEva's files, from a generated take: 60 fps, its joint order, and a chunk of two frames."""
    person = performed("kick", 1)
    body = interpolate(person.body, person.rows_at(np.arange(90) / 60))[:, [2, 1, *range(3, 15), 0]]
    camera = Camera.looking_at(body[45, 0] + (4.0, 3, 0.5), body[45, 0], 700, (640, 480))
    chunks = {
        "Validate|S1|Kick 1 chunk0": body,
        "Validate|S1|Kick 1 chunk2": body[:2],
        "Train|S1|Kick": body[:9],
    }
    np.savez(tmp_path / "humaneva_3d.npz", **chunks)
    np.savez(
        tmp_path / "humaneva_2d_gt.npz", **{name: camera.project(each)[None] for name, each in chunks.items()}
    )
    return tmp_path


@pytest.fixture
def truth(tmp_path):
    save_take(performance("kick").take, tmp_path / "truth.bvh")
    return tmp_path / "truth.bvh"


def test_every_usual_method_is_scored_on_every_frame(cli, humaneva, tmp_path):
    library = write_library(tmp_path / "library", ["kick"])
    outcome = cli("evaluate", "pose", humaneva, "--library", library, "--json")
    printed = json.loads(outcome.out)
    methods = printed["methods"]
    assert printed["remarks"] == []
    assert {"published:top", "published:true-2d", "lifter", "refined", "kde-perceptual"} < set(methods)
    for name, method in methods.items():
        assert (method["frames"], method["lost_frames"]) == (92, 0), name
        assert method["pa_mpjpe_mm"] < 120, name
    assert methods["refined"]["mpjpe_mm"] < 80
    assert methods["lifter"]["foot_slide_mm_s"] is None
    assert methods["refined"]["foot_slide_mm_s"] >= 0
    assert (
        json.loads(cli("evaluate", "pose", humaneva, "--split", "train", "--json").out)["set"]
        == "humaneva-train"
    )


def test_an_estimate_in_its_own_world_rate_and_clock(cli, truth, tmp_path):
    take = load_take(truth)
    rows = np.arange(take.fps, take.frame_count - 0.9, 0.5)
    body = turned(interpolate(take.body(), rows), 120.0) + 3
    body[:, LEFT_WRIST, 2] += 0.06
    estimate = write_scene(tmp_path / "_$mine$.npz", [body], 2 * take.fps)
    arguments = "evaluate", "pose", truth, "--estimate", estimate, "--offset", 1
    assert "turned by -120°" in cli(*arguments, "-o", tmp_path / "out").out
    method = json.loads((tmp_path / "out/pose-truth.json").read_text())["methods"][estimate.name]
    assert method["lost_frames"] == pytest.approx(take.fps, abs=1)
    assert method["pcp"]["space"]["right_knee"][1] == pytest.approx(1 - take.fps / take.frame_count, abs=0.03)
    assert method["pcp"]["space"]["left_wrist"][5] < 0.1 < 0.7 < method["pcp"]["space"]["left_wrist"][7]
    assert {path.name for path in (tmp_path / "out").glob("*.png")} == {
        "pose-truth-joints.png",
        "pose-truth-pcp-space.png",
    }
    unturned = json.loads(cli(*arguments, "--no-turn", "--json").out)["methods"][estimate.name]
    assert unturned["mpjpe_mm"] > 3 * method["mpjpe_mm"]
    assert "check the offset" in cli(*arguments[:-1], 500).err


def test_methods_run_on_a_video_of_the_truth(cli, pristine_demo, tmp_path):
    truth = write_scene(tmp_path / "truth.npz", game_bodies()[:1], 30)
    video = pristine_demo.with_name("game.mp4")
    outcome = cli("evaluate", "pose", truth, "--video", video, "--method", "lifter", "--json")
    assert json.loads(outcome.out)["methods"]["lifter"]["mpjpe_mm"] < 120


def test_mistakes_get_one_line(cli, humaneva, truth, tmp_path):
    (tmp_path / "empty/folder").mkdir(parents=True)
    for arguments, message in [
        ([humaneva, "--method", "best"], "there is no method 'best'"),
        ([humaneva, "--method", "refined"], "needs a library"),
        ([truth], "--estimate or --video"),
        ([tmp_path / "empty"], "holds no HumanEva"),
    ]:
        outcome = cli("evaluate", "pose", *arguments)
        assert (outcome.status, outcome.out) == (1, "")
        assert message in outcome.err
    (humaneva / "humaneva_2d_gt.npz").write_bytes(b"PK\x03\x04")
    assert "damaged or incomplete" in cli("evaluate", "pose", humaneva).err


@pytest.mark.parametrize(("option", "message"), [("--offset", "no time"), ("-o", "this is a file")])
def test_an_offset_or_a_folder_that_is_none_is_named(cli, tmp_path, option, message):
    (take := tmp_path / "take.bvh").touch()
    outcome = cli("evaluate", "pose", take, "--estimate", take, option, take if option == "-o" else "nan")
    assert outcome.status == 1 and message in outcome.err
