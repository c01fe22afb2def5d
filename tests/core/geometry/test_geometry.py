import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from motrellis.core.geometry import body as joint
from motrellis.core.geometry.figure import PARTS, build_figure, floor_height
from motrellis.core.geometry.lens import Lens
from motrellis.core.geometry.timing import interpolate, nearest_samples, sample_frames, sample_frames_at
from motrellis.core.geometry.view import View, fit_to_keypoints, heading, project
from support.motion_files import standing_pose

POSE = standing_pose()
views = st.builds(View, st.floats(-360, 360), st.floats(0, 180))


def test_from_the_front_the_left_side_is_on_the_right_and_the_head_on_top():
    assert heading(POSE) == pytest.approx(-90)
    seen = project(POSE, View(-90))
    assert seen[joint.LEFT_WRIST, 0] > seen[joint.RIGHT_WRIST, 0]
    assert seen[:, 1].argmin() == joint.HEAD
    assert (POSE @ View(0).axes()[2]).argmin() == joint.LEFT_WRIST
    assert (POSE @ View(0, 0).axes()[2]).argmin() == joint.HEAD


@given(views)
def test_mirroring_body_and_view_mirrors_the_picture(view):
    pose = np.random.default_rng(0).normal(size=(15, 3))
    np.testing.assert_allclose(
        project(joint.mirrored(pose), view.mirrored()), joint.mirrored(project(pose, view)), atol=1e-9
    )


def test_a_figure_is_fitted_to_the_keypoints_that_were_seen():
    figure = np.stack([project(POSE, View(20))] * 2)
    truth = figure * 130 + (400, 300)
    keypoints = np.concatenate([truth, np.ones((2, 15, 1))], axis=-1)
    keypoints[0, 3], keypoints[0, 4], keypoints[1, 1:] = np.nan, (9999, 9999, 0), np.nan
    fitted = fit_to_keypoints(figure, keypoints)
    np.testing.assert_allclose(fitted[0], truth[0], atol=1e-6)
    assert np.isnan(fitted[1]).all()


@pytest.mark.parametrize(
    ("count", "fps", "first", "frames"),
    [
        (4, 24, 0, [0, 1, 2, 3]),
        (12, 120, 1, [1, 6, 11]),
        (11, 60, 0, [0, 2, 5, 7, 10]),
        (3, 12, 0, [0, 0, 1, 1, 2]),
        (1, 30, 0, [0]),
        (1, 30, 1, []),
    ],
)
def test_samples_are_the_nearest_source_frames(count, fps, first, frames):
    assert sample_frames(count, fps, first).tolist() == frames


def test_samples_follow_uneven_timestamps():
    assert sample_frames_at(5 + np.array([0, 1, 4, 4.2, 5]) / 24).tolist() == [0, 1, 1, 2, 2, 4]


def test_frames_map_back_to_their_nearest_sample():
    assert nearest_samples(np.array([1, 6, 11]), np.array([0, 3, 4, 50])).tolist() == [0, 0, 1, 2]


def test_a_whole_frame_beside_a_gap_is_not_lost_in_it():
    values = np.array([0.0, 10, np.nan])
    np.testing.assert_array_equal(interpolate(values, np.array([-1, 0.25, 1, 1.5])), [0, 2.5, 10, np.nan])


@given(views)
def test_a_distant_lens_agrees_with_the_orthographic_view(view):
    seen = Lens(np.zeros(3), view, 1e5, 100, (200, 100)).project(POSE)
    np.testing.assert_allclose(seen[:, :2], project(POSE, view) * 100 + (100, 50), atol=0.01)


def test_lines_are_cut_where_they_pass_behind_the_lens():
    lens = Lens(np.zeros(3), View(0), 5, 100, (0, 0))
    segments = np.array([[(0, 1, 0), (9, 1, 0)], [(6, 1, 0), (9, 1, 0)]], float)
    cut, behind = lens.project_segments(segments)
    np.testing.assert_allclose(cut, [(100, 0), (2500, 0)], atol=1e-9)
    assert np.isnan(behind).all()


def test_the_figure_faces_forwards_with_its_feet_on_the_floor():
    figure = build_figure(POSE)
    heel, toe = figure.centres[PARTS.index("foot")]
    assert toe[1] < heel[1] - 0.1
    assert 0 < toe[2] < 0.04
    assert figure.centres[PARTS.index("visor"), 0, 1] < POSE[joint.HEAD, 1] - 0.05


@pytest.mark.parametrize("pose", [np.zeros((15, 3)), np.arange(45.0).reshape(15, 3)], ids=["point", "line"])
def test_a_degenerate_pose_still_has_a_finite_outline(pose):
    outlines, _ = build_figure(pose).outlines(Lens(np.zeros(3), View(0), 200, 100, (9, 9)).project)
    assert np.isfinite(outlines).all()


@pytest.mark.parametrize(("raised", "floor"), [(0, 0), (0.6, 0), (-0.91, -0.91), (20, 20)])
def test_the_floor_is_at_zero_unless_the_take_is_plainly_elsewhere(raised, floor):
    assert floor_height(POSE + np.array([0, 0, raised])) == pytest.approx(floor, abs=1e-6)
