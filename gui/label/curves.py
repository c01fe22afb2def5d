"""Curves that help to find the edges of actions."""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats
from ...core.geometry.body import PELVIS
from ...core.geometry.timing import MATCH_FPS
from ...core.geometry.view import heading

TITLES = ("Hip height", "Speed", "Turning")

# A curve's scale is never finer than this, so that the sway of someone standing does not look like an event.
_LEAST_HEIGHT_RANGE_M = 0.3
_LEAST_SPEED_M_S = 1.0
_LEAST_TURNING_DEG_S = 120.0
_REACH_SAMPLES = 3


class Curve(NamedTuple):
    values: Floats
    limits: tuple[float, float]


def edge_curves(body: Floats) -> list[Curve]:
    """For (samples, 15, 3) at 24 fps, in the order of `TITLES`."""
    height = body[:, PELVIS, 2]
    speed = np.linalg.norm(_rate(body[:, PELVIS, :2]), axis=1)
    turning = np.abs(_rate(np.unwrap(heading(body), period=360)[:, None]))[:, 0]
    spare = max(_LEAST_HEIGHT_RANGE_M - float(np.ptp(height)), 0) / 2
    return [
        Curve(height, (float(height.min()) - spare, float(height.max()) + spare)),
        Curve(speed, (0.0, max(_peak(speed), _LEAST_SPEED_M_S))),
        Curve(turning, (0.0, max(_peak(turning), _LEAST_TURNING_DEG_S))),
    ]


def _rate(values: Floats) -> Floats:
    """Change a second of (samples, N), over a quarter of a second so that single steps even out."""
    samples = np.arange(len(values))
    before, after = (
        np.clip(samples + reach, 0, len(values) - 1) for reach in (-_REACH_SAMPLES, _REACH_SAMPLES)
    )
    return np.asarray((values[after] - values[before]) * MATCH_FPS / np.maximum(after - before, 1)[:, None])


def _peak(values: Floats) -> float:
    """Short of the very top, since one glitch in a capture would flatten the rest."""
    return float(np.percentile(values, 98))
