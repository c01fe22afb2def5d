import numpy as np
import pytest

from motrellis.core.geometry.view import View
from motrellis.core.retrieval.results import Match


def match_along(path, pins=()):
    return Match("a", "a.bvh", "", 0.0, False, View(0, 90), 0, np.array(path), 0, 1, pins=pins)


def test_a_staircase_plays_at_a_steady_speed():
    frames = np.arange(100, 160)
    speeds = np.diff(match_along([(frame, frame // 3 * 5) for frame in frames]).take_frames(frames))
    assert speeds[8:-8] == pytest.approx(5 / 3, rel=0.02)


@pytest.mark.parametrize("seed", range(20))
def test_the_timing_never_goes_back_and_keeps_its_pins(seed):
    random = np.random.default_rng(seed)
    steps = np.array([(1, 0), (0, 1), (1, 1)])[random.integers(3, size=seed * 3 + 1)]
    path = steps.cumsum(axis=0) * (random.integers(1, 4), 5)
    pins = dict(path[random.integers(len(path), size=3)].tolist())
    match = match_along(path, tuple(sorted(pins.items())))
    timing = match.take_frames(np.arange(path[-1, 0] + 3))
    assert np.diff(timing).min() > -1e-9
    assert path[0, 1] - 1e-9 <= timing[0] <= timing[-1] <= path[-1, 1] + 1e-9
    assert match.take_frames(np.array([*pins])) == pytest.approx([*pins.values()])
