import cv2
import numpy as np
import pytest

from motrellis.core.court.propagation import flow
from motrellis.core.court.propagation.tracking import split_into_segments


def texture(seed, size=(400, 240)):
    noise = np.random.default_rng(seed).integers(0, 256, size[::-1], np.uint8)
    return cv2.normalize(cv2.GaussianBlur(noise, (0, 0), 2), None, 0, 255, cv2.NORM_MINMAX)


def with_graphics(picture):
    """A ticker and a scoreboard that cover a quarter of the picture."""
    covered = picture.copy()
    covered[-40:], covered[:50, :160] = texture(8)[-40:], texture(9)[:50, :160]
    return flow.flatten_lighting(covered)


@pytest.mark.parametrize("shift", [1, 3, 14])
def test_graphics_do_not_hold_back_a_pan(shift):
    before, after = with_graphics(texture(0)), with_graphics(np.roll(texture(0), shift, axis=1))
    found = flow.align(before, flow.pick_points(before), after, np.eye(3))

    assert found.homography @ [200, 120, 1] == pytest.approx([200 + shift, 120, 1], rel=2e-3)


def test_graphics_alone_do_not_join_two_shots():
    before, after = with_graphics(texture(0)), with_graphics(texture(1))

    assert flow.align(before, flow.pick_points(before), after, np.eye(3)) is None


def test_graphics_are_found_once_the_camera_moves():
    mask = flow.find_graphics(with_graphics(texture(0)), with_graphics(np.roll(texture(0), 30, axis=1)))

    assert mask[-25:].mean() > 0.8
    assert mask[80:170].mean() < 0.05


@pytest.mark.parametrize("size", [(32, 32), (32, 400), (400, 32)])
def test_every_frame_of_noise_ends_up_in_a_segment(size):
    pictures = [np.dstack([texture(seed, size)] * 3) for seed in range(9)]

    assert {frame for each in split_into_segments(pictures, size, 30) for frame in each.frames} == set(
        range(9)
    )
