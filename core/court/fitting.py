"""The homography, lens distortion and camera of one frame, from its clicks."""

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np
from scipy.special import fdtri

from ..arrays import Bools, Floats
from ..errors import MotrellisError
from .adjustment import Adjustment, adjust
from .camera import Camera, FrameCalibration, homogeneous, transform
from .camera_recovery import recover_camera
from .clicks import Click
from .constraints import UNKNOWNS, Constraints
from .template import Court

MOST_CLICKS_A_FRAME = 200

Fault = Literal["too few", "too many", "outside", "collinear", "mirrored", "mismatched"]

_CLICK_NOISE_PX = 0.5
_SIGNIFICANCE = 0.005
_WIDE_ANGLE_MISS = 0.007


class UnusableClicks(MotrellisError):
    """No view of the court gives these clicks. `review_clicks` goes on to name the culprit."""

    def __init__(self, fault: Fault, message: str) -> None:
        super().__init__(fault, message)
        self.fault = fault

    def __str__(self) -> str:
        return str(self.args[1])


def fit_clicks(
    clicks: Sequence[Click], court: Court, size: tuple[int, int], guess: FrameCalibration | None = None
) -> FrameCalibration:
    """Fit the clicks of one frame, whose picture is `size` (width, height). A `guess` only saves time."""
    constraints = Constraints(clicks, court)
    fit = fit_homography(constraints, size, guess)
    lensed = _with_lens(fit, clicks, court, size)
    fit = _as_action_camera(fit, constraints, size) if lensed is fit else lensed
    positions = FrameCalibration(fit.homography, None, fit.distortion).to_court(constraints.pixels)
    camera = recover_camera(fit.homography, size, positions, fit.distortion).camera
    return FrameCalibration(fit.homography, camera, fit.distortion, float(np.sqrt(fit.squares / len(clicks))))


def fit_homography(
    constraints: Constraints, size: tuple[int, int], guess: FrameCalibration | None = None
) -> Adjustment:
    """The best homography for an undistorted picture, taken from above the floor."""
    _check_layout(constraints, size)
    if constraints.rank(arcs=False) == UNKNOWNS:
        fit = adjust(constraints.misses, constraints.linear_solution(), None, constraints.pixels, size)
    else:
        fit = _search(constraints, size, guess)
    fault = _view_fault(fit.homography, constraints)
    if fault == "mirrored":
        raise UnusableClicks(
            fault,
            "The clicks are mirrored: they show the court from below. Near and far, or left and right, "
            "are swapped.",
        )
    if fault:
        raise UnusableClicks(fault, "The clicks are mismatched: no view puts them in this order.")
    return fit


def _check_layout(constraints: Constraints, size: tuple[int, int]) -> None:
    pixels = constraints.pixels
    if len(pixels) > MOST_CLICKS_A_FRAME:
        raise UnusableClicks("too many", f"A frame may have at most {MOST_CLICKS_A_FRAME} clicks.")
    if strays(pixels, size).any():
        raise UnusableClicks(
            "outside",
            "A click is far outside the {} × {} picture. Was it made at another size?".format(*size),
        )
    rank = constraints.rank()
    if rank < UNKNOWNS and (len(constraints.points) < 4 or constraints.lines):
        more = (UNKNOWNS - rank + 1) // 2
        raise UnusableClicks(
            "too few",
            f"{more} more landmark{'s are' if more > 1 else ' is'} needed. "
            "Two clicks along another line count as one landmark.",
        )
    if rank < UNKNOWNS:
        raise UnusableClicks(
            "collinear", "The points are collinear: all, or all but one, lie on one line of the court."
        )
    if np.linalg.svd(pixels - pixels.mean(axis=0), compute_uv=False)[1] < 1.5 * np.sqrt(len(pixels)):
        raise UnusableClicks(
            "collinear", "The clicks are collinear in the picture. Spread them out, and give them in pixels."
        )


def strays(pixels: Floats, size: tuple[int, int]) -> Bools:
    """Which pixels lie further outside the picture than a corner that is just out of view would."""
    return np.asarray((np.abs(pixels / size - 0.5) > 0.75).any(axis=1))


def _view_fault(homography: Floats, constraints: Constraints) -> Fault | None:
    """A real view has all its clicks on one side of the horizon, and is not a reflection."""
    determinant = np.linalg.det(homography)
    sides = np.r_[
        homogeneous(constraints.positions) @ homography[2],
        homogeneous(constraints.pixels) @ np.linalg.pinv(homography)[2],
    ]
    stretch = np.linalg.svd(homography @ np.diag([*np.ptp(constraints.features(), axis=0), 1]))[1]
    if stretch[2] < 1e-10 * stretch[0]:
        return "mismatched"
    if (sides * determinant < 0).all():
        return None
    return "mirrored" if (sides * determinant > 0).all() else "mismatched"


def _search(constraints: Constraints, size: tuple[int, int], guess: FrameCalibration | None) -> Adjustment:
    """Arcs have no linear solution and may allow several views: take the one most like a camera's."""
    best, least = None, np.inf
    for start in _starts(constraints, size, guess):
        fit = adjust(constraints.misses, start, None, constraints.pixels, size)
        cost = 1e12
        if _view_fault(fit.homography, constraints) is None:
            positions = transform(np.linalg.inv(fit.homography), constraints.pixels)
            cost = (
                np.sqrt(fit.squares / len(positions))
                + recover_camera(fit.homography, size, positions).misfit_px
            )
        # Earlier starts are the likelier ones, so a later one must be clearly better.
        if cost < least - _CLICK_NOISE_PX:
            best, least = fit, cost
        if least < 4 * _CLICK_NOISE_PX:
            break
    assert best is not None
    return best


def _starts(
    constraints: Constraints, size: tuple[int, int], guess: FrameCalibration | None
) -> Iterator[Floats]:
    if guess is not None:
        yield guess.homography
    arcs = np.vstack([line.points for line in constraints.lines if line.centre is not None])
    clicked = [i for line, indices in constraints.lines.items() if line.centre is not None for i in indices]
    target = np.append(arcs.mean(axis=0), 0)
    distance = 2 * np.ptp(constraints.features(), axis=0).max()
    seen = constraints.pixels[clicked]
    spread = max(np.ptp(seen, axis=0).max(), size[0] / 10)
    for elevation in np.radians([20, 50]):
        for azimuth in np.radians([-90, -55, -125, 180, 0, 90, 135, 45]):
            towards = np.array([np.cos(azimuth), np.sin(azimuth), np.tan(elevation)]) * np.cos(elevation)
            focal = spread * distance / np.ptp(arcs, axis=0).max()
            view = Camera.looking_at(target + distance * towards, target, focal, size).homography
            shift = seen.mean(axis=0) - transform(view, target[:2])
            yield np.array([[1, 0, shift[0]], [0, 1, shift[1]], [0, 0, 1]]) @ view


def _with_lens(plain: Adjustment, clicks: Sequence[Click], court: Court, size: tuple[int, int]) -> Adjustment:
    """Add k1, and then k2, each only if it explains more than chance or one bad click would."""
    constraints = Constraints(clicks, court)
    best = plain
    for terms in (1, 2):
        spare = constraints.equations - UNKNOWNS - terms
        if spare < 3:
            break
        fit = adjust(constraints.misses, best.homography, best.distortion, constraints.pixels, size, terms)
        variance = max(fit.squares / spare, _CLICK_NOISE_PX**2)
        if best.squares - fit.squares < variance * fdtri(1, spare, 1 - _SIGNIFICANCE):
            break
        assert fit.distortion is not None
        if not -0.8 < fit.distortion.k1 < 0.3 or np.isnan(fit.distortion.remove(constraints.pixels)).any():
            break
        best = fit
    if best is not plain:
        for index in range(len(clicks)):
            rest = Constraints([*clicks[:index], *clicks[index + 1 :]], court)
            if rest.rank() == UNKNOWNS:
                squares = adjust(rest.misses, plain.homography, None, rest.pixels, size).squares
                if squares < best.squares:
                    return plain
    return best


def _as_action_camera(plain: Adjustment, constraints: Constraints, size: tuple[int, int]) -> Adjustment:
    """Five or six clicks cannot prove distortion alone. It is believed if they fit badly without it, and
    with it come out as a wide-angle camera's, which a wrong click would hardly arrange.
    """
    spare = constraints.equations - UNKNOWNS
    if spare < 2:
        return plain

    def miss(fit: Adjustment) -> tuple[float, Camera]:
        """What neither the fit nor the nearest camera explains, as a share of the picture's diagonal."""
        positions = FrameCalibration(fit.homography, None, fit.distortion).to_court(constraints.pixels)
        recovery = recover_camera(fit.homography, size, positions, fit.distortion)
        squares = fit.squares + len(positions) * recovery.misfit_px**2
        return float(np.sqrt(squares / (spare + 1)) / np.hypot(*size)), recovery.nearest

    without = miss(plain)[0]
    if without < _WIDE_ANGLE_MISS * 0.5:
        return plain
    fit = adjust(constraints.misses, plain.homography, None, constraints.pixels, size, 1)
    if np.isnan(FrameCalibration(fit.homography, None, fit.distortion).to_court(constraints.pixels)).any():
        return plain
    with_lens, camera = miss(fit)
    barrel = camera.focal < 0.7 * max(size) and -0.45 < camera.k1 < 0
    return fit if barrel and with_lens < min(_WIDE_ANGLE_MISS, 0.7 * without) else plain
