import numpy as np
import pytest

from motrellis.core.errors import MotrellisError
from motrellis.core.geometry.body import HEAD, stature
from motrellis.core.motion.conventions import TO_Z_UP
from motrellis.core.motion.loading import load_take
from motrellis.core.motion.take import UNITS, UP_AXES, Overrides
from support.motion_files import NAMES, bvh_text, wobbling, written


@pytest.fixture
def load(tmp_path):
    def load(overrides=None, **file):
        return load_take(written(tmp_path / "take.bvh", bvh_text(**file)), overrides or Overrides())

    return load


@pytest.mark.parametrize("unit", UNITS)
def test_each_known_unit_is_recognised(load, unit):
    take = load(scale=0.01 / UNITS[unit])
    assert take.reading.unit_name == unit
    np.testing.assert_allclose(take.body(), load().body(), atol=1e-4)


def test_a_child_in_centimetres_stays_a_child(load):
    assert stature(load(scale=0.6).body()) == pytest.approx(1.03, abs=0.02)


def test_an_unknown_unit_is_scaled_to_a_person_and_says_so(load):
    take = load(scale=3)
    assert stature(take.body()) == pytest.approx(1.72, abs=0.01)
    assert "no known unit fits" in take.reading.summary()


@pytest.mark.parametrize("axis", UP_AXES)
def test_each_up_axis_is_stood_upright(load, axis):
    take = load(basis=TO_Z_UP[axis].T @ TO_Z_UP["Y"])
    assert take.reading.up_axis == axis
    assert take.body()[:, HEAD, 2] == pytest.approx(1.58, abs=0.06)


def test_a_y_up_rig_that_is_animated_z_up_follows_its_motion(load):
    angles = wobbling()
    angles[:, 0] = (0, 90, 0)
    assert load(angles=angles, root=(0, 0, 91)).reading.up_axis == "Z"


@pytest.mark.parametrize("root", [(0, 12, 91), (0, 12, 0), (0, 80, 300)], ids=["floor", "origin", "bench"])
def test_someone_lying_down_is_not_stood_up(load, root):
    angles = wobbling() / 5
    angles[:, 0] = (0, 90, 0)
    assert load(angles=angles, root=root).reading.up_axis == "Y"


def test_a_leading_rest_pose_is_masked_but_keeps_its_row(load):
    angles = wobbling()
    assert load(angles=angles).first_frame == 0
    angles[0] = 0
    take = load(angles=angles)
    assert (take.first_frame, take.frame_count) == (1, 6)
    assert "T-pose" in take.reading.summary()


def test_a_t_pose_that_needs_rotations_is_found_by_its_shape(load):
    angles = wobbling()
    angles[0] = 2
    angles[1:, [NAMES.index("LeftArm"), NAMES.index("RightArm")], 0] = (-70, 70)
    assert load(angles=angles).first_frame == 1


def test_a_person_who_starts_in_a_t_pose_and_leaves_it_is_not_masked(load):
    angles = wobbling(1) * np.arange(30)[:, None, None] / 20
    assert load(angles=angles).first_frame == 0


def test_the_only_row_is_never_masked(load):
    assert load(Overrides(leading_t_pose=True), angles=wobbling(1) * 0).first_frame == 0


def test_overrides_replace_what_was_worked_out(load):
    take = load(Overrides(unit_m=0.02, up_axis="-Y", leading_t_pose=True, fps=60))
    np.testing.assert_allclose(take.body()[..., 2], -2 * load().body()[..., 2], atol=1e-5)
    assert (take.first_frame, take.fps, take.reading.file_fps) == (1, 60, 30)
    assert load(Overrides(fps=60), frame_time=0).fps == 60


@pytest.mark.parametrize("wrong", [{"unit_m": 0}, {"unit_m": np.nan}, {"up_axis": "W"}, {"fps": -1}])
def test_an_unusable_override_is_refused(wrong):
    with pytest.raises(MotrellisError):
        Overrides(**wrong)
