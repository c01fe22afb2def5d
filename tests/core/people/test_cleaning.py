import numpy as np
import pytest

from motrellis.core.people.blazepose import NAMES, joints
from motrellis.core.people.cleaning import clean_track

FPS = 30
LEFT_ANKLE, RIGHT_ANKLE = joints("ankle")
OTHER_SIDE = [
    NAMES.index(n.replace("left", "@").replace("right", "left").replace("@", "right")) for n in NAMES
]


def walker(count=90, width=15):
    """200 px tall, going right, with legs that cross once a half second. A width of 0 is a side view."""
    times = np.arange(count) / FPS
    heights = {"shoulder": 35, "elbow": 65, "wrist": 95, "hip": 100, "knee": 150, "ankle": 200}
    keypoints = np.ones((count, len(NAMES), 3), np.float32)
    for index, name in enumerate(NAMES):
        side, _, part = name.partition("_")
        sign = {"left": 1, "right": -1}.get(side, 0)
        swing = {"knee": 20, "ankle": 40, "wrist": -25}.get(part, 0) * np.sin(2 * np.pi * times + 0.3)
        keypoints[:, index, 0] = 100 * times + sign * (width + swing)
        keypoints[:, index, 1] = heights.get(part, 0)
    return keypoints


def cleaned(keypoints):
    return clean_track(keypoints, np.full(len(keypoints), 0.6), np.arange(len(keypoints)) / FPS)


@pytest.mark.parametrize("width", [0, 15])
def test_a_clean_walk_is_kept_without_lag_even_where_the_legs_cross(width):
    assert cleaned(walker(width=width)) == pytest.approx(walker(width=width), abs=0.7)


def test_jitter_is_reduced():
    noisy = walker()
    noisy[..., :2] += np.random.default_rng(0).normal(0, 3, noisy[..., :2].shape)
    assert np.std(cleaned(noisy) - walker()) < 0.65 * np.std(noisy - walker())


def test_a_joint_that_leaps_for_one_frame_is_put_back():
    leaping = walker()
    leaping[40, LEFT_ANKLE, 1] -= 90
    assert cleaned(leaping) == pytest.approx(walker(), abs=2)


@pytest.mark.parametrize("part", [range(len(NAMES)), joints("knee", "ankle", "heel", "foot_index")])
def test_sides_that_flip_for_a_moment_are_put_back(part):
    flipped = walker()
    flipped[35:39, part] = flipped[35:39, OTHER_SIDE][:, part]
    assert cleaned(flipped) == pytest.approx(walker(), abs=0.7)


def test_a_short_loss_is_bridged_with_low_confidence_and_a_long_one_is_a_gap():
    lost = walker()
    lost[:2] = lost[10:25] = lost[50:66] = np.nan
    result = cleaned(lost)
    assert np.flatnonzero(np.isnan(result[:, 0, 0])).tolist() == [0, 1, *range(50, 66)]
    assert result[10:25, 0, :2] == pytest.approx(walker()[10:25, 0, :2], abs=0.5)
    assert (result[10:25, :, 2] == 0.25).all() and (result[25:50, :, 2] == 1).all()


def test_a_change_of_body_is_not_smeared():
    corrected = walker()
    corrected[40:, :, 0] += 300
    assert cleaned(corrected) == pytest.approx(corrected, abs=0.7)


@pytest.mark.parametrize("count", [1, 2, 5])
def test_the_shortest_tracks_survive(count):
    assert cleaned(walker(count)) == pytest.approx(walker(count), abs=0.7)
    assert np.isnan(cleaned(walker(count) * np.nan)).all()
