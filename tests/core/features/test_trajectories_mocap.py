import numpy as np
import pytest

from motrellis.core.features.surface import POINT_COUNT, Surface
from motrellis.core.features.trajectories import LENGTH, STEPS
from motrellis.core.features.trajectories_mocap import body_polylines, surface_trajectories
from motrellis.core.geometry.body import LEFT_ELBOW, LEFT_SHOULDER, LEFT_WRIST, PELVIS
from motrellis.core.geometry.view import View, heading, project
from support.libraries import performance


@pytest.fixture
def standing():
    return np.repeat(performance("punch").take.body()[1:2], 20, axis=0)


def test_a_body_hides_its_back_and_whatever_is_behind_it(standing):
    surface, front = Surface.of(standing), float(heading(standing[0]))
    ahead, behind = (surface.seen_from(View(front + turn))[1][0] for turn in (0, 180))
    assert 0.3 < ahead.mean() < 0.5
    assert not (ahead & behind).any()

    seen, visible = surface.seen_from(View(front + 90))
    pelvis = View(front + 90).axes() @ standing[0, PELVIS]
    far_side = seen[0, 2] > pelvis[2] + 0.02
    facing = View(front + 90).axes()[2] @ surface.normals[0] < 0
    assert visible[0, far_side].sum() < 0.35 * facing[far_side].sum()


def test_points_do_not_spin_round_an_arm_that_is_raised_through_the_side(standing):
    body = np.repeat(standing[:1], 60, axis=0)
    leftward = -View(float(heading(body[0])) + 90).axes()[2]
    angles = np.linspace(0, np.pi, len(body))[:, None]
    directions = np.sin(angles) * leftward - np.cos(angles) * [0, 0, 1]
    for joint, reach in (LEFT_ELBOW, 0.28), (LEFT_WRIST, 0.52):
        body[:, joint] = body[:, LEFT_SHOULDER] + reach * directions
    assert np.linalg.norm(np.diff(Surface.of(body).normals, axis=0), axis=1).max() < 0.15


def test_a_gliding_body_leaves_straight_trajectories_and_a_still_one_none(standing):
    view, velocity = View(30, 70), np.array([0.01, 0.03, 0])
    assert not len(surface_trajectories(Surface.of(standing), view)[0].ends)
    found, points = surface_trajectories(Surface.of(standing + np.arange(20)[:, None, None] * velocity), view)
    assert set(found.ends) == set(range(STEPS, 20))
    assert 100 < len(set(points)) < POINT_COUNT / 2
    step = project(velocity, view) / np.linalg.norm(project(velocity, view)) / STEPS
    np.testing.assert_allclose(found.descriptors() - np.tile(step, STEPS), 0, atol=1e-4)


def test_polylines_are_the_trajectories_that_end_on_the_sample():
    body, view = performance("kick").take.body()[1:60], View(40, 80)
    found = surface_trajectories(Surface.of(body), view)[0]
    lines = body_polylines(body, 30, view)
    assert len(lines) > 30
    np.testing.assert_allclose(
        np.diff(project(lines, view), axis=1), found.steps[found.ends == 30], atol=1e-4
    )
    assert body_polylines(body, STEPS - 1, view).shape == (0, LENGTH, 3)
