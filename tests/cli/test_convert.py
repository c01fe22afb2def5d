import numpy as np
import pytest

from motrellis.core.motion.loading import load_take
from support.motion_files import amc_text, asf_text, bvh_text, true_positions, wobbling, written
from support.rig_files import trc_text, walking_markers


@pytest.fixture
def bvh(tmp_path):
    return written(tmp_path / "in.bvh", bvh_text())


def test_npz_holds_named_positions_in_metres(cli, bvh, tmp_path):
    outcome = cli("convert", bvh, tmp_path / "out.NPZ")
    assert (outcome.status, outcome.out) == (0, "")
    assert "centimetres, Y up, 30 fps" in outcome.err
    with np.load(tmp_path / "out.NPZ") as arrays:
        wrist = arrays["positions"][:, list(arrays["names"]).index("left_wrist")]
        np.testing.assert_allclose(wrist, true_positions(wobbling())["LeftHand"], atol=1e-5)
        assert arrays["fps"] == 30
        assert arrays["rig_positions"].shape[1] == len(arrays["rig_names"])


def test_amc_becomes_bvh_with_the_same_motion(cli, tmp_path):
    written(tmp_path / "60.asf", asf_text())
    amc = written(tmp_path / "60_01.amc", amc_text(lradius="40", rfemur="10 20 30"))
    assert cli("convert", amc, tmp_path / "out.bvh").status == 0
    converted = load_take(tmp_path / "out.bvh")
    np.testing.assert_allclose(converted.body(), load_take(amc).body(), atol=1e-5)
    assert converted.fps == 60


def test_overrides_and_a_new_rate_are_applied(cli, bvh, tmp_path):
    options = ["--unit", 0.011, "--up", "y", "--t-pose", "--source-fps", 60, "--fps", 30, "--mirror"]
    assert cli("convert", bvh, tmp_path / "out.npz", *options).status == 0
    with np.load(tmp_path / "out.npz") as arrays:
        wrist = arrays["positions"][:, list(arrays["names"]).index("right_wrist")]
    np.testing.assert_allclose(
        wrist, true_positions(wobbling())["LeftHand"][1::2] * (-1.1, 1.1, 1.1), atol=1e-5
    )


@pytest.mark.parametrize(
    ("output", "options", "reason"),
    [
        ("in.bvh", [], "also an input"),
        ("out.fbx", [], "written as .bvh, .glb"),
        ("nowhere/out.bvh", [], "does not exist"),
        ("out.bvh", ["--fps", "0"], "0 fps is not usable"),
        ("out.bvh", ["--up", "sideways"], "not an up axis"),
    ],
)
def test_a_bad_request_writes_nothing(cli, bvh, tmp_path, output, options, reason):
    outcome = cli("convert", bvh, tmp_path / output, *options)
    assert outcome.status == 1
    assert reason in outcome.err
    assert list(tmp_path.iterdir()) == [bvh]
    assert bvh.read_text() == bvh_text()


def test_a_folder_is_converted_past_a_bad_file_and_then_resumed(cli, tmp_path):
    takes, out = tmp_path / "takes", tmp_path / "out"
    written(takes / "a.bvh", bvh_text())
    written(takes / "lab" / "b.trc", trc_text(walking_markers()))
    written(takes / "c.fbx", "; FBX")
    written(takes / "a.fbx", "; FBX")
    np.savez(takes / "tracks.npz", keypoints=np.ones((1, 9, 17, 3)), boxes=np.ones((1, 9, 4)))
    first = cli("convert", takes, out, "--to", "glb", "--workers", 1)
    assert first.status == 1
    assert "2 done, 1 failed" in first.err
    assert "c.fbx: FBX is" in first.err
    np.testing.assert_allclose(
        load_take(out / "lab" / "b.glb").body(), load_take(takes / "lab" / "b.trc").body(), atol=1e-5
    )
    assert "2 done earlier" in cli("convert", takes, out, "--to", "glb", "--workers", 1).err
