"""How good one frame's clicks are: each one's error when it is left out, and what is wrong with them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..progress import Progress, no_progress
from .adjustment import adjust, spread_px
from .camera import FrameCalibration
from .camera_recovery import recover_camera
from .clicks import Click
from .constraints import UNKNOWNS, Constraints
from .diagnosis import Problem, agree, diagnose
from .fitting import UnusableClicks, fit_clicks
from .paint import stations_in_view
from .template import Court

_LOOSEST = 0.015
"""Of the picture's diagonal: how far a pixel of noise on the clicks may typically move the lines in view."""
_BARELY_REACHED_PX, _NOISE_PX = 10, 5


@dataclass(frozen=True)
class Review:
    calibration: FrameCalibration | None
    problem: Problem | None
    errors_px: Floats
    """For each click, how far the others put it. NaN where the others do not fix the court."""
    errors_m: Floats
    exact: bool = False
    """The clicks are only just enough, so they fit perfectly whether they are right or not."""


def review_clicks(
    clicks: Sequence[Click], court: Court, size: tuple[int, int], progress: Progress = no_progress
) -> Review:
    """Never raises for bad clicks. A calibration with a `blocking` problem is fit only to be looked at."""
    try:
        calibration = fit_clicks(clicks, court, size)
    except UnusableClicks as error:
        unknown = np.full(len(clicks), np.nan)
        return Review(None, diagnose(error, clicks, court, size, progress), unknown, unknown)
    constraints = Constraints(clicks, court)
    errors = np.empty((len(clicks), 2))
    for index in range(len(clicks)):
        progress(index, len(clicks))
        errors[index] = _left_out(index, clicks, court, size, calibration)
    if agree(constraints, calibration, size):
        problem = _doubt(constraints, calibration, court, size)
    else:
        mismatch = UnusableClicks("mismatched", "The clicks are mismatched: no view fits them all.")
        problem = diagnose(mismatch, clicks, court, size, progress)
    return Review(calibration, problem, errors[:, 0], errors[:, 1], bool(np.isnan(errors).all()))


def click_error(click: Click, court: Court, calibration: FrameCalibration) -> tuple[float, float]:
    """Pixels and metres between a click and where a calibration puts what it names."""
    pixels = np.linalg.norm(
        Constraints([click], court).misses(calibration.homography, calibration.distortion)
    )
    ground = calibration.to_court(click.pixel)
    return float(pixels), float(np.linalg.norm(ground - click.nearest_on_court(court, ground)))


def _left_out(
    index: int, clicks: Sequence[Click], court: Court, size: tuple[int, int], whole: FrameCalibration
) -> tuple[float, float]:
    rest = Constraints([*clicks[:index], *clicks[index + 1 :]], court)
    if rest.rank() < UNKNOWNS:
        return np.nan, np.nan
    lens_terms = int(whole.distortion is not None and rest.equations > UNKNOWNS + 1)
    fit = adjust(rest.misses, whole.homography, whole.distortion, rest.pixels, size, lens_terms)
    errors = click_error(clicks[index], court, FrameCalibration(fit.homography, None, fit.distortion))
    pixels = np.array([click.pixel for click in clicks])
    spread = spread_px(rest.misses, whole.homography, whole.distortion, pixels)[index]
    # Where the rest barely reach, their own noise would be shown as this click's fault.
    return (np.nan, np.nan) if spread > _BARELY_REACHED_PX and errors[0] < _NOISE_PX * spread else errors


def _doubt(
    constraints: Constraints, calibration: FrameCalibration, court: Court, size: tuple[int, int]
) -> Problem | None:
    """Clicks that agree with each other may still be too few to trust."""
    homography, distortion = calibration.homography, calibration.distortion
    if not recover_camera(homography, size, calibration.to_court(constraints.pixels), distortion).fits:
        return Problem(
            "no camera",
            "No ordinary camera gives this view. A click may name the wrong landmark, the court may have "
            "another size, or the picture may be cropped or stretched.",
        )
    in_view = stations_in_view(calibration, court, size, 40).pixels
    if len(in_view) > 1:
        spread = np.median(spread_px(constraints.misses, homography, distortion, in_view))
        if spread > _LOOSEST * np.hypot(*size):
            return Problem(
                "weak",
                "The clicks are close together or nearly collinear: a slip of one pixel moves the lines by "
                f"about {spread:.0f}. Add one far from the others.",
            )
    return None
