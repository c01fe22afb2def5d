from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from motrellis.core.court.clicks import Click, read_clicks
from motrellis.core.court.review import review_clicks
from motrellis.core.court.symmetry import reflected
from motrellis.core.court.template import load_court
from support.court_views import ACTION, BROADCAST, NBA, SIZE, SPREAD, landmark_clicks, line_clicks

CLICKS = landmark_clicks(BROADCAST, SPREAD, noise=0.7)


def review(clicks, court=NBA):
    return review_clicks(clicks, court, SIZE)


def test_four_points_fit_exactly_and_have_no_errors():
    found = review(CLICKS[:4])
    assert (found.exact, found.problem) == (True, None)
    assert np.isnan(found.errors_px).all()


def test_leaving_a_click_out_shows_its_whole_error():
    clicks = landmark_clicks(BROADCAST, SPREAD)
    clicks[4] = replace(clicks[4], x=clicks[4].x + 3, y=clicks[4].y - 4)
    found = review(clicks)
    on_floor = np.linalg.norm(BROADCAST.to_ground(clicks[4].pixel) - NBA.landmarks[SPREAD[4]])
    assert (found.errors_px[4], found.errors_m[4]) == pytest.approx((5, on_floor), rel=1e-3)
    assert (found.exact, found.problem) == (False, None)


def test_a_click_on_a_line_errs_only_across_it():
    on_line = line_clicks(BROADCAST, "far sideline", 2)
    along = (on_line[1].pixel - on_line[0].pixel) / np.linalg.norm(on_line[1].pixel - on_line[0].pixel)
    moved = on_line[0].moved_to(on_line[0].pixel + 40 * along + 2 * along[::-1] * (1, -1))
    assert review([*landmark_clicks(BROADCAST, SPREAD), moved]).errors_px[-1] == pytest.approx(2, abs=0.02)


@pytest.mark.parametrize("camera", [BROADCAST, ACTION])
@pytest.mark.parametrize("seed", range(3))
def test_hasty_but_right_clicks_raise_no_alarm(camera, seed):
    assert review(landmark_clicks(camera, noise=2.5, seed=seed)).problem is None


@pytest.mark.parametrize(("count", "said"), [(0, "4 more"), (3, "1 more landmark is")])
def test_too_few_clicks_say_how_many_more(count, said):
    problem = review(CLICKS[:count]).problem
    assert problem.fault == "too few"
    assert said in problem.message


def test_more_clicks_along_one_line_add_nothing():
    assert review(CLICKS[:2] + line_clicks(BROADCAST, "left baseline", 6)).problem.fault == "too few"


def test_three_of_four_in_a_line_are_named():
    problem = review([CLICKS[0], CLICKS[4], CLICKS[1], CLICKS[5]]).problem
    assert (problem.fault, problem.culprits) == ("collinear", (0, 2, 3))


def test_one_landmark_clicked_twice_is_named():
    problem = review([*CLICKS[:3], replace(CLICKS[3], landmark=SPREAD[1])]).problem
    assert problem.culprits == (1, 3)
    assert "same spot" in problem.message


@pytest.mark.parametrize(("axis", "words"), [(0, "left and right"), (1, "near and far")])
@pytest.mark.parametrize("count", [4, 7])
def test_mirrored_clicks_are_named_and_put_right(axis, words, count):
    clicks = CLICKS[:count] + (line_clicks(BROADCAST, "far left lane line", 1) if count > 4 else [])
    found = review(reflected(clicks, NBA, axis))
    assert (found.calibration, found.problem.fault) == (None, "mirrored")
    assert words in found.problem.message
    assert list(found.problem.corrected) == clicks


@pytest.mark.parametrize(
    ("count", "pair"), [(4, (0, 1)), (5, (1, 4)), (7, (2, 5)), (7, (4, 6)), (16, (3, 9))]
)
def test_two_swapped_clicks_are_named(count, pair):
    clicks = CLICKS[:count] if count <= 7 else landmark_clicks(BROADCAST, noise=0.7)[:count]
    swapped = list(clicks)
    for one, other in (pair, pair[::-1]):
        swapped[one] = replace(clicks[one], landmark=clicks[other].landmark)
    problem = review(swapped).problem
    assert (problem.fault, problem.culprits) == ("mismatched", pair)
    assert list(problem.corrected) == clicks


@pytest.mark.parametrize(
    ("count", "wrong"), [(5, "near left lane corner"), (7, "far left free-throw circle")]
)
def test_a_click_with_its_neighbours_name_is_renamed(count, wrong):
    clicks = CLICKS[:count]
    problem = review([*clicks[:4], replace(clicks[4], landmark=wrong), *clicks[5:]]).problem
    assert problem.culprits == (4,)
    assert "looks like the far left lane corner" in problem.message
    assert list(problem.corrected) == clicks


def test_two_stray_clicks_among_many_are_both_named():
    clicks = landmark_clicks(BROADCAST, noise=0.7)[:12]
    for index in (2, 7):
        clicks[index] = clicks[index].moved_to(clicks[index].pixel + np.array([35, 31]))
    problem = review(clicks).problem
    assert (problem.blocking, problem.culprits, len(problem.corrected)) == (True, (2, 7), 10)


def test_clicks_made_on_a_larger_picture_are_refused():
    problem = review([click.moved_to(click.pixel * 3) for click in CLICKS]).problem
    assert problem.fault == "outside"


def test_a_rectangle_of_the_wrong_shape_is_doubted():
    corners = ["far left corner", "far right corner", "near left corner", "near right corner"]
    clicks = landmark_clicks(
        ACTION.looking_at(np.array([0.0, -16, 5]), np.zeros(3), 1000, SIZE), corners, load_court("rectangle")
    )
    assert review(clicks, load_court("rectangle")).problem is None
    found = review(clicks, load_court("rectangle", (10, 1)))
    assert (found.problem.fault, found.problem.blocking, found.calibration.camera) == (
        "no camera",
        False,
        None,
    )


def test_a_huddle_of_clicks_is_called_weak():
    spots = [(-8, 0), (-7, 0), (-7, 1), (-8, 1)]
    clicks = [Click(0, *BROADCAST.project(np.array([*spot, 0.0])), position=spot) for spot in spots]
    assert review(clicks).problem.fault == "weak"


def test_the_broadcast_clips_clicks_give_a_camera_in_the_stands(real_data):
    found = review(read_clicks(real_data / "court/clips/nba_nyk_bos.clicks.csv", NBA))
    assert found.problem is None
    assert found.calibration.camera.position == pytest.approx((0, -34, 13), abs=1.5)


@pytest.mark.parametrize("count", [5, 6, 7])
def test_a_few_right_clicks_from_an_action_camera_are_not_called_mismatched(count):
    in_view = landmark_clicks(ACTION, noise=0.7)
    random = np.random.default_rng(0)
    for _ in range(8):
        problem = review([in_view[index] for index in random.permutation(len(in_view))[:count]]).problem
        assert problem is None or problem.fault != "mismatched"


def test_a_right_click_that_the_rest_barely_reach_is_not_blamed_for_their_noise():
    clicks = read_clicks(Path(__file__).parents[3] / "benchmarks/court_labels/nba_ind_nyk.clicks.csv", NBA)
    errors = review_clicks(clicks, NBA, (1280, 720)).errors_px
    assert np.flatnonzero(np.isnan(errors)).tolist() == [3] and np.nanmax(errors) < 15
