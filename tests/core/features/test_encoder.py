import numpy as np
import pytest

from motrellis.core.arrays import unit
from motrellis.core.features.encoder import EncoderFeature
from motrellis.core.features.encoder_model import WEIGHTS_FILE
from motrellis.core.features.encoder_motion import HIPS, LEGS, TRAIT_REACH
from motrellis.core.features.lifting import lift
from motrellis.core.geometry.body import LEFT_SHOULDER, NECK, PELVIS, mirrored
from motrellis.core.geometry.timing import sample_frames
from motrellis.core.geometry.view import View, project
from support.libraries import performance

VIEW = View(40, 80)


@pytest.fixture(scope="module")
def feature():
    return EncoderFeature()


def body_of(name):
    take = performance(name).take
    return take.body(sample_frames(take.frame_count, take.fps)).astype(np.float32)


def keypoints_of(body, view=VIEW):
    return np.insert(200 * project(body, view) + 400, 2, 1.0, axis=-1)


def likeness(rows, others):
    return float((unit(rows[:, :-1]) * unit(others[:, :-1])).sum(axis=1).mean())


def test_the_weights_are_under_ten_megabytes():
    assert WEIGHTS_FILE.stat().st_size < 10**7


def test_a_body_is_described_alike_wherever_it_stands_faces_and_however_tall_it_is(feature):
    body = body_of("kick")
    turn = np.float32([[0.6, 0.8, 0], [-0.8, 0.6, 0], [0, 0, 1]])
    moved = 1.3 * body @ turn + np.float32([5, -3, 1])
    np.testing.assert_allclose(feature.describe_body(moved), feature.describe_body(body), atol=2e-3)


def test_a_description_depends_only_on_its_context(feature):
    body = body_of("sit")
    part = feature.describe_body(body[40 - TRAIT_REACH : 41 + TRAIT_REACH])
    np.testing.assert_allclose(part[TRAIT_REACH], feature.describe_body(body)[40], atol=1e-3)


@pytest.mark.parametrize("view", [View(0, 90), View(100, 60), View(200, 85), View(290, 75)])
@pytest.mark.parametrize("name", ["kick", "pick", "sit"])
def test_video_from_any_side_is_described_like_the_body(feature, name, view):
    body = body_of(name)
    estimate = feature.describe_keypoints(keypoints_of(body, view))
    assert likeness(estimate, feature.describe_body(body)[:, 0]) > 0.75


def test_sitting_is_told_without_hips_or_legs(feature):
    body = body_of("sit")
    keypoints = keypoints_of(body)
    keypoints[:, [PELVIS, *HIPS, *LEGS], 2] = 0
    assert likeness(feature.describe_keypoints(keypoints), feature.describe_body(body)[:, 0]) > 0.55


def test_the_pictures_origin_and_size_and_the_detectors_modesty_change_nothing(feature):
    keypoints = keypoints_of(body_of("throw"))
    changed = keypoints * (0.001, 0.001, 0.2) + (3, -1, 0)
    expected = feature.describe_keypoints(keypoints)
    np.testing.assert_allclose(feature.describe_keypoints(changed), expected, atol=5e-3)


def test_a_lost_shoulder_costs_little_and_a_lost_person_gives_zeros(feature):
    keypoints = keypoints_of(body_of("pick"))
    whole = feature.describe_keypoints(keypoints)
    keypoints[:, [LEFT_SHOULDER, NECK]] = keypoints[10:14] = np.nan
    rows = feature.describe_keypoints(keypoints)
    assert np.flatnonzero(~rows.any(axis=1)).tolist() == [10, 11, 12, 13]
    assert likeness(rows[14:], whole[14:]) > 0.7


@pytest.mark.parametrize("count", [1, 2, 13, 14])
def test_short_and_degenerate_input_gives_finite_rows(feature, count):
    body = body_of("kick")[:count]
    for flat in (body, np.zeros_like(body)):
        assert np.isfinite(feature.describe_body(flat)).all()
        rows = feature.describe_keypoints(keypoints_of(flat))
        assert rows.shape == (count, feature.shape[1])
        assert np.isfinite(rows).all()


def test_the_mirror_image_of_a_description_describes_the_mirrored_body(feature):
    body = body_of("throw")
    image = feature.mirror_image(feature.describe_body(body)[:, 0])
    assert likeness(image, feature.describe_body(mirrored(body))[:, 0]) > 0.99


@pytest.mark.parametrize("name", ["kick", "pick", "throw"])
def test_lifting_gives_the_pose_and_the_vertical_in_the_cameras_axes(name):
    body = body_of(name)
    keypoints = keypoints_of(body)
    keypoints[5] = np.nan
    lifted = lift(keypoints)
    errors = np.linalg.norm(lifted.poses - (body - body[:, PELVIS, None]) @ VIEW.axes().T, axis=-1)
    assert np.flatnonzero(~lifted.seen).tolist() == [5]
    assert np.mean(errors) < 0.08
    assert np.mean(lifted.up @ VIEW.axes()[:, 2]) > np.cos(np.radians(8))
