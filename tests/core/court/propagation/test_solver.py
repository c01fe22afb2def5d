from dataclasses import replace

import numpy as np
import pytest

from motrellis.core.court.propagation import factors, state
from motrellis.core.court.propagation.solver import plausible_changes, solve, unknowns
from support.court_shots import aimed, pan
from support.court_views import ACTION, pixels_of

POSITIONS = np.mgrid[-9:-2, -3:4].reshape(2, -1).T.astype(float)


def seen_by(cameras, noise=0.0):
    pixels = np.array([pixels_of(camera, POSITIONS).T for camera in cameras])
    pixels += np.random.default_rng(0).normal(0, noise, pixels.shape)
    return factors.pose_factor(np.arange(len(cameras)), np.tile(POSITIONS.T, (len(cameras), 1, 1)), pixels)


def test_a_state_projects_as_its_camera_does_and_back():
    row = state.state_of(ACTION)
    pixels = state.to_picture(row, state.floor_maps(row), POSITIONS.T)

    assert pytest.approx(pixels_of(ACTION, POSITIONS)) == pixels.T
    assert pytest.approx(ACTION.distortion.remove(pixels.T), abs=1e-3) == state.to_ideal(row, pixels).T
    assert state.calibrations_of(row[None])[0].homography == pytest.approx(ACTION.homography)


@pytest.mark.parametrize("count", [3, 80], ids=["dense", "sparse"])
def test_cameras_and_their_shared_position_are_recovered(count):
    cameras = pan(-9, -2, count)
    start = np.tile(state.state_of(aimed(-5, (1, -22, 8), 600)), (count, 1))
    solved = solve(
        start, unknowns(count, range(count), state.FIXED_SLOTS, [state.POSITION]), [seen_by(cameras)], 60
    )

    for found, true in zip(state.calibrations_of(solved), cameras, strict=True):
        assert found.to_pixels(POSITIONS) == pytest.approx(pixels_of(true, POSITIONS), abs=0.05)
    assert np.ptp(solved[:, state.POSITION], axis=0).max() == 0


def test_outliers_do_not_pull_the_camera():
    camera, factor = aimed(-6), seen_by([aimed(-6)])
    factor.data[1][0, :, :12] += 25
    solved = solve(
        state.state_of(aimed(-6.05))[None],
        unknowns(1, [0], state.FIXED_SLOTS),
        [replace(factor, outlier=1)],
        8,
    )

    assert state.calibrations_of(solved)[0].to_pixels(POSITIONS) == pytest.approx(
        pixels_of(camera, POSITIONS), abs=0.1
    )


def test_plausible_changes_match_the_scatter_of_noisy_solves():
    count = 150
    cameras = [aimed(-6)] * count
    start, columns = (
        np.tile(state.state_of(cameras[0]), (count, 1)),
        unknowns(count, range(count), state.FIXED_SLOTS),
    )
    scatter = solve(start, columns, [seen_by(cameras, noise=1)], 8)[:, :4].std(axis=0)
    predicted = plausible_changes(start, columns, [seen_by(cameras)], 4)[..., :4].std(axis=(0, 1))

    assert predicted == pytest.approx(scatter, rel=0.25)
