import json

import numpy as np
import pytest

from motrellis.core.geometry import body as joint
from motrellis.core.geometry.body import chain_length, mirrored, stature
from motrellis.core.motion.loading import find_takes, load_take, save_take
from motrellis.core.motion.retime import mirror


@pytest.fixture(scope="module")
def takes(real_data):
    mocap = real_data / "mocap"
    paths = [
        *find_takes(mocap / "dialects"),
        *find_takes(mocap / "originals"),
        *find_takes(mocap / "hdm05")[::60],
    ]
    paths += [mocap / "cmu" / name for name in ("02/02_01.bvh", "06/06_02.bvh", "102/102_01.bvh")]
    assert len(paths) > 25
    return {path.relative_to(mocap).as_posix(): load_take(path) for path in paths}


def test_every_dialect_stands_on_the_floor_at_human_size(takes):
    for name, take in takes.items():
        body = take.body()[take.first_frame :]
        assert 1.4 < stature(body) < 2.0, name
        assert 1.3 < body[:, joint.HEAD, 2].max() < 2.3, name
        # One walks down stairs, to below the laboratory's origin.
        assert -0.12 < body[:, [joint.LEFT_ANKLE, joint.RIGHT_ANKLE], 2].min() < 0.2, name
        assert 0.15 < chain_length(body, joint.NECK, joint.HEAD) < 0.32, name


def test_knees_bend_forwards_so_left_and_right_are_not_swapped(takes):
    for name, take in takes.items():
        hips, knees, ankles = take.body()[:, joint.LEFT_HIP :].reshape(-1, 2, 3, 3).transpose(2, 0, 1, 3)
        hinges = np.cross(knees - hips, ankles - knees).sum(axis=1)
        assert (hinges * (hips[:, 0] - hips[:, 1])).sum() > 0 or not hinges.any(), name


def test_every_dialect_survives_mirroring_and_writing(takes, tmp_path):
    for name, take in takes.items():
        save_take(mirror(take), tmp_path / "out.bvh")
        back = load_take(tmp_path / "out.bvh")
        np.testing.assert_allclose(back.body(), mirrored(take.body()), atol=1e-4, err_msg=name)
        assert (back.fps, back.first_frame) == (pytest.approx(take.fps), take.first_frame), name


@pytest.mark.parametrize("suffix", [".glb", ".trc", ".c3d", ".npz"])
def test_every_dialect_is_exported_and_read_back_unaided(takes, tmp_path, suffix):
    for name, take in takes.items():
        save_take(take, tmp_path / f"out{suffix}")
        back = load_take(tmp_path / f"out{suffix}")
        np.testing.assert_allclose(back.body(), take.body(), atol=1e-4, err_msg=name)
        assert (back.fps, back.first_frame) == (pytest.approx(take.fps), take.first_frame), name


def test_amc_agrees_with_the_independent_conversions_of_it(takes):
    amc = takes["originals/cmu_amc/02/02_01.amc"].body()
    at_120, at_24 = takes["originals/cmu_bvh/02_01.bvh"], takes["cmu/02/02_01.bvh"]
    assert (at_120.first_frame, at_24.first_frame) == (1, 1)
    legs = slice(joint.LEFT_HIP, None)
    np.testing.assert_allclose(at_120.body()[1:, legs], amc[:, legs], atol=1e-3)
    np.testing.assert_allclose(at_24.body()[1:], amc[4::5], atol=6e-3)


@pytest.mark.parametrize("name", ["104_21", "16_28", "20_10", "79_83", "125_01", "114_11", "49_21"])
def test_awkward_cmu_takes_are_read_like_the_rest(real_data, name):
    reading = load_take(real_data / "mocap" / "cmu" / name.split("_")[0] / f"{name}.bvh").reading
    assert (reading.up_axis, reading.leading_t_pose) == ("Y", True)


def test_one_walk_in_four_formats_finds_itself(cli, real_data, tmp_path):
    mocap = real_data / "mocap"
    for folder in ("dialects", "originals"):
        (tmp_path / folder).symlink_to(mocap / folder)
    outcome = cli("search", mocap / "dialects/c3d_cmu/02_01.c3d", "--library", tmp_path, "--top", 0, "--json")
    matches = json.loads(outcome.out)["matches"]
    assert len(matches) == len(find_takes(tmp_path)) == 28
    assert [match["take"] for match in matches[:4]] == ["02_01"] * 4
    assert not any(match["mirrored"] for match in matches[:4])
