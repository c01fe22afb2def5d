from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from motrellis.core.court.camera import Camera, FrameCalibration, intrinsics
from motrellis.core.court.camera_recovery import camera_from_homography
from motrellis.core.court.fitting import fit_clicks
from motrellis.core.court.ground_paths import ground_path
from motrellis.core.court.template import load_court
from motrellis.core.court.top_down import rectify, top_down_area
from support.court_views import (
    ACTION,
    BROADCAST,
    NBA,
    SIZE,
    SPREAD,
    court_error_px,
    landmark_clicks,
    line_clicks,
    pixels_of,
)

OVERHEAD = Camera(intrinsics(700, SIZE), np.diag([1.0, -1, -1]), np.array([0.0, 0, 18]))
SOCCER = load_court("soccer")


@given(azimuth=st.floats(0, 360), elevation=st.floats(10, 60), distance=st.floats(22, 50))
def test_four_exact_clicks_give_the_camera_from_any_side(azimuth, elevation, distance):
    turn, rise = np.radians([azimuth, elevation])
    target = np.array([-10.0, 0, 0])
    position = target + distance * np.array([np.cos(turn), np.sin(turn), np.tan(rise)]) * np.cos(rise)
    true = Camera.looking_at(position, target, 32 * distance, SIZE)
    camera = fit_clicks(landmark_clicks(true, SPREAD[:4]), NBA, SIZE).camera
    assert camera.focal == pytest.approx(true.focal, rel=1e-4)
    assert camera.position == pytest.approx(position, abs=0.01)


def test_noisy_clicks_place_a_raised_point_and_find_no_distortion():
    hand = np.array([-9.0, 3, 2.5])
    for seed in range(20):
        fit = fit_clicks(landmark_clicks(BROADCAST, noise=1, seed=seed), NBA, SIZE)
        assert fit.distortion is None
        assert fit.camera.to_ground(BROADCAST.project(hand), height=2.5) == pytest.approx(hand[:2], abs=0.1)


def test_projection_is_opencvs_and_the_ground_is_its_inverse():
    points = np.random.default_rng(0).uniform((-14, -6, 0), (0, 7, 0), (50, 3))
    lens = np.array([ACTION.k1, ACTION.k2, 0, 0])
    expected = cv2.projectPoints(points, cv2.Rodrigues(ACTION.R)[0], ACTION.t, ACTION.K, lens)[0][:, 0]
    assert ACTION.project(points) == pytest.approx(expected)
    assert ACTION.to_ground(expected) == pytest.approx(points[:, :2], abs=1e-6)


@pytest.mark.parametrize("scale", [1, -3.5])
def test_nothing_behind_the_camera_or_above_the_horizon_has_a_place(scale):
    calibration = FrameCalibration(scale * BROADCAST.homography)
    assert np.isnan(calibration.to_pixels(np.array([0.0, -60]))).all()
    assert np.isnan(calibration.to_court(np.array([640.0, -2000]))).all()
    assert calibration.to_court(np.array([639.5, 359.5])) == pytest.approx((-8, 0), abs=1e-6)
    assert camera_from_homography(calibration.homography, SIZE).focal == pytest.approx(2000)


def test_clicks_along_four_lines_are_enough():
    lines = ["far sideline", "left baseline", "near left lane line", "left free-throw line"]
    clicks = [click for line in lines for click in line_clicks(BROADCAST, line, 2)]
    assert court_error_px(fit_clicks(clicks, NBA, SIZE), BROADCAST) < 0.01


@pytest.mark.parametrize("side", [-1, 1])
def test_a_midfield_view_is_fitted_from_its_circle_and_two_lines(side):
    true = Camera.looking_at(np.array([6.0, 70 * side, 20]), np.array([3.0, 0, 0]), 2400, SIZE)
    counts = {"centre circle": 7, "halfway line": 2, "far touchline" if side < 0 else "near touchline": 3}
    clicks = [
        click for line, count in counts.items() for click in line_clicks(true, line, count, SOCCER, 0.3)
    ]
    assert court_error_px(fit_clicks(clicks, SOCCER, SIZE), true, SOCCER) < 3


def test_landmarks_and_an_arc_together_are_enough():
    clicks = landmark_clicks(BROADCAST, [SPREAD[0], SPREAD[1]]) + line_clicks(
        BROADCAST, "left three-point arc", 6
    )
    assert court_error_px(fit_clicks(clicks, NBA, SIZE), BROADCAST) < 0.3


def test_an_action_cameras_distortion_is_estimated():
    fit = fit_clicks(landmark_clicks(ACTION, noise=0.5), NBA, SIZE)
    assert court_error_px(fit, ACTION) < 1
    assert fit.camera.k1 == pytest.approx(ACTION.k1, abs=0.03)
    assert fit.camera.position == pytest.approx(ACTION.position, abs=0.15)


def test_bent_lines_reveal_the_distortion():
    lines = ["near sideline", "far sideline", "left baseline", "halfway line"]
    clicks = [click for line in lines for click in line_clicks(ACTION, line, 4, noise=0.3)]
    assert court_error_px(fit_clicks(clicks, NBA, SIZE), ACTION) < 2


@pytest.mark.parametrize("index", range(len(SPREAD)))
def test_one_bad_click_is_not_mistaken_for_distortion(index):
    clicks = landmark_clicks(BROADCAST, SPREAD, noise=0.5)
    clicks[index] = replace(clicks[index], x=clicks[index].x + 15)
    assert fit_clicks(clicks, NBA, SIZE).distortion is None


@pytest.mark.parametrize(
    "true",
    [
        OVERHEAD,
        replace(OVERHEAD, k1=-0.2, k2=0.03),
        Camera.looking_at(np.array([0.0, -4000, 2000]), np.zeros(3), 170000, SIZE),
    ],
    ids=["overhead", "overhead and wide", "very far"],
)
def test_a_view_that_hides_the_focal_length_still_gives_the_floor(true):
    fit = fit_clicks(landmark_clicks(true, noise=0.5), NBA, SIZE)
    assert fit.camera is None
    assert court_error_px(fit, true) < 1


def test_a_ground_path_follows_the_feet_and_has_gaps():
    x, y = pixels_of(BROADCAST, (-5, 2))
    box = (x - 20, y - 95, 40, 100)
    known = FrameCalibration.of_camera(BROADCAST)
    path = ground_path([known, None, known], np.array([box, box, [np.nan] * 4]))
    assert path[0] == pytest.approx((-5, 2))
    assert np.isnan(path[1:]).all()


def test_the_top_down_view_puts_a_spot_at_its_court_position():
    picture = np.zeros((720, 1280, 3), np.uint8)
    cv2.circle(picture, pixels_of(ACTION, (-12, -4)).round().astype(int).tolist(), 6, (255, 255, 255), -1)
    above = rectify(picture, FrameCalibration.of_camera(ACTION), NBA, 600)[..., 0]
    row, column = np.argwhere(above > 128).mean(axis=0) + 0.5
    (left, bottom), (right, top) = top_down_area(NBA)
    found = left + column / 600 * (right - left), top - row / len(above) * (top - bottom)
    assert found == pytest.approx((-12, -4), abs=0.04)
