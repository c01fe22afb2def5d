from functools import cache

import numpy as np
import pytest

from motrellis.core.court.camera import Camera, FrameCalibration
from motrellis.core.court.click_snapping import snap_click
from motrellis.core.court.fitting import fit_clicks
from motrellis.core.court.paint import find_paint
from motrellis.core.court.snapping import share_on_paint, snap_clicks
from motrellis.core.court.template import load_court
from motrellis.core.errors import MotrellisError
from support.court_views import (
    BROADCAST,
    NBA,
    SIZE,
    SPREAD,
    court_error_px,
    court_picture,
    landmark_clicks,
    line_clicks,
    pixels_of,
)

TRUE = FrameCalibration.of_camera(BROADCAST)
BARE_FLOOR = np.full((720, 1280, 3), 150, np.uint8)


@cache
def arena(paint=(245, 245, 245), players=0):
    return court_picture(BROADCAST, paint=paint, players=players)


@pytest.mark.parametrize("grey", [False, True])
def test_paint_is_found_to_a_fraction_of_a_pixel(grey):
    shifted = FrameCalibration(np.array([[1, 0, 2.3], [0, 1, -1.6], [0, 0, 1]]) @ TRUE.homography)
    paint = find_paint(arena()[..., 2].copy() if grey else arena(), shifted, NBA)
    assert len(paint.pixels) > 0.9 * paint.searched
    assert np.median(np.abs(paint.misses(TRUE.to_pixels(paint.positions)))) < 0.15


@pytest.mark.parametrize("paint", [(245, 245, 245), (20, 30, 90)], ids=["white", "dark"])
def test_snapping_puts_rough_clicks_on_the_paint_despite_players(paint):
    picture = arena(paint, players=14)
    rough = landmark_clicks(BROADCAST, SPREAD[:4], noise=3) + line_clicks(
        BROADCAST, "left three-point arc", 1, noise=3
    )
    snapped = fit_clicks(snap_clicks(picture, rough, NBA), NBA, SIZE)
    assert court_error_px(snapped, BROADCAST) < 0.25
    assert (
        share_on_paint(picture, snapped, NBA)
        > 0.8
        > share_on_paint(picture, fit_clicks(rough, NBA, SIZE), NBA)
    )


def test_double_lines_do_not_trap_the_snap():
    court = load_court("badminton")
    camera = Camera.looking_at(np.array([-22.0, 0, 7]), np.zeros(3), 2000, SIZE)
    picture = court_picture(camera, court, floor=(60, 150, 110))
    corners = [f"{end} {side} corner" for end in ("near", "far") for side in ("left", "right")]
    for seed in range(4):
        snapped = snap_clicks(picture, landmark_clicks(camera, corners, court, 5, seed), court)
        assert court_error_px(fit_clicks(snapped, court, SIZE), camera, court) < 0.25


def test_a_bare_floor_is_refused_and_moves_nothing():
    clicks = landmark_clicks(BROADCAST, SPREAD[:4])
    with pytest.raises(MotrellisError, match="Too little paint"):
        snap_clicks(BARE_FLOOR, clicks, NBA)
    assert snap_click(BARE_FLOOR, clicks[0], NBA, 5).pixel == pytest.approx(clicks[0].pixel, abs=1e-3)


@pytest.mark.parametrize("name", ["far left corner", "near left lane at baseline", "near left lane corner"])
def test_one_click_snaps_to_the_crossing(name):
    [true] = landmark_clicks(BROADCAST, [name])
    snapped = snap_click(arena(), true.moved_to(true.pixel + np.array([2.5, -2])), NBA, 5)
    assert np.linalg.norm(snapped.pixel - true.pixel) < 0.6


def test_a_click_on_an_arc_snaps_across_it():
    [true] = line_clicks(BROADCAST, "left three-point arc", 1)
    snapped = snap_click(arena(), true.moved_to(true.pixel + np.array([0, 3])), NBA, 5)
    arc = pixels_of(BROADCAST, NBA.lines["left three-point arc"].sampled(0.002))
    assert np.linalg.norm(arc - snapped.pixel, axis=1).min() < 0.5
