from itertools import combinations

import numpy as np
import pytest

from motrellis.core.features.choices import load_feature
from motrellis.core.features.feature import THESIS_VIEWS
from motrellis.core.features.relations import ANGLES, DISTANCES, ORIENTATIONS, relation_weights, relations
from motrellis.core.geometry.body import LEFT_ANKLE
from motrellis.core.geometry.view import project
from support.libraries import performance

BODY = performance("kick").take.body()[40:100]


@pytest.fixture(scope="module")
def feature():
    return load_feature("pose")


def keypoints_from(view):
    return np.insert(project(BODY, view), 2, 1.0, axis=-1)


def test_relations_are_every_distance_orientation_and_inner_angle():
    pose = np.random.default_rng(0).normal(size=(15, 2))
    values = relations(pose[None])[:, 0]
    sides = np.array([pose[b] - pose[a] for a, b in combinations(range(15), 2)])
    lengths = np.linalg.norm(sides, axis=1)

    def angle(corner, *others):
        first, second = (side / np.linalg.norm(side) for side in pose[list(others)] - pose[corner])
        return np.arccos(first @ second)

    angles = [(angle(a, b, c), angle(b, a, c), angle(c, a, b)) for a, b, c in combinations(range(15), 3)]
    assert (len(values[DISTANCES]), len(values[ANGLES])) == (105, 1365)
    np.testing.assert_allclose(values[DISTANCES], lengths, atol=1e-5)
    np.testing.assert_allclose(values[ORIENTATIONS], (sides.T / lengths).ravel(), atol=1e-5)
    np.testing.assert_allclose(values[ANGLES], np.ravel(angles), atol=1e-4)


def test_a_joints_weight_reaches_exactly_the_relations_that_it_moves():
    poses = np.random.default_rng(0).normal(size=(15, 2)) + np.zeros((2, 1, 1))
    poses[1, LEFT_ANKLE] += 0.7
    moved = np.ptp(relations(poses), axis=1) > 0
    weights = relation_weights((np.arange(15) != LEFT_ANKLE)[None].astype(float))[:, 0]
    assert (weights == 0).tolist() == moved.tolist()


def test_video_and_mocap_get_the_same_description_at_any_place_and_size(feature):
    described = feature.describe_body(BODY)
    assert described.shape == (len(BODY), *feature.shape)
    zoom = np.linspace(50, 400, len(BODY))[:, None, None]
    for number, view in enumerate(THESIS_VIEWS):
        keypoints = keypoints_from(view)
        keypoints[..., :2] = keypoints[..., :2] * zoom + 640
        np.testing.assert_allclose(feature.describe_keypoints(keypoints), described[:, number], atol=0.02)


def test_where_an_unseen_joint_is_put_makes_no_difference(feature):
    missing, misplaced = keypoints_from(THESIS_VIEWS[7]), keypoints_from(THESIS_VIEWS[7])
    missing[20:, LEFT_ANKLE] = np.nan
    misplaced[20:, LEFT_ANKLE] = (50, -70, 0)
    np.testing.assert_allclose(
        feature.describe_keypoints(missing), feature.describe_keypoints(misplaced), atol=1e-4
    )


def test_a_gap_says_nothing_and_no_movement_is_measured_across_it(feature):
    keypoints = keypoints_from(THESIS_VIEWS[7])
    keypoints[20:22] = np.nan
    described = feature.describe_keypoints(keypoints)
    assert not described[20:22].any()
    np.testing.assert_allclose(described[:20], feature.describe_keypoints(keypoints[:20]), atol=1e-4)
    np.testing.assert_allclose(described[22:], feature.describe_keypoints(keypoints[22:]), atol=1e-4)


def test_joints_that_all_coincide_are_no_pose(feature):
    assert not feature.describe_keypoints(np.ones((5, 15, 3))).any()
    assert np.isfinite(feature.describe_body(np.zeros((5, 15, 3), np.float32))).all()
