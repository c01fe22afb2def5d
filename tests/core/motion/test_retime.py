import numpy as np
import pytest

from motrellis.core.errors import MotrellisError
from motrellis.core.geometry.body import LEFT_WRIST, mirrored
from motrellis.core.motion.loading import load_take, save_take
from motrellis.core.motion.retime import at_rate, cut, mirror, resample
from support.motion_files import NAMES, bvh_text, true_positions, wobbling, written


@pytest.fixture
def take(tmp_path):
    angles = wobbling(13)
    angles[0] = 0
    return load_take(written(tmp_path / "take.bvh", bvh_text(angles, root=(30, 91, 10))))


def test_a_cut_keeps_its_frames_and_the_t_pose_only_if_it_holds_it(take):
    np.testing.assert_array_equal(cut(take, 2, 5).body(), take.body()[2:5])
    assert (cut(take, 0, 5).first_frame, cut(take, 2, 5).first_frame) == (1, 0)
    with pytest.raises(MotrellisError, match="0:13"):
        cut(take, 5, 14)


def test_resampling_turns_joints_the_short_way_and_keeps_bone_lengths(tmp_path):
    angles = wobbling(1).repeat(3, axis=0)
    angles[:, NAMES.index("LeftArm"), 0] = (140, -140, 160)
    take = load_take(written(tmp_path / "take.bvh", bvh_text(angles[:2])))
    wrist = resample(take, np.array([0.25]), 24).body()[0, LEFT_WRIST]
    np.testing.assert_allclose(wrist, true_positions(angles)["LeftHand"][2], atol=1e-5)


def test_resampling_holds_the_ends_and_never_blends_in_the_t_pose(take):
    warped = resample(take, np.array([0, 0.5, 4, 4, 99]), 25)
    np.testing.assert_allclose(warped.body(), take.body()[[1, 1, 4, 4, 12]], atol=1e-5)
    assert (warped.fps, warped.first_frame) == (25, 0)


def test_another_rate_keeps_the_speed(take):
    np.testing.assert_allclose(at_rate(take, 10).body(), take.body()[1::3], atol=1e-5)


def test_a_mirrored_take_is_the_mirrored_body_even_once_written(take, tmp_path):
    save_take(mirror(take), tmp_path / "mirrored.bvh")
    np.testing.assert_allclose(load_take(tmp_path / "mirrored.bvh").body(), mirrored(take.body()), atol=2e-5)
