"""Least squares over a homography and, where asked, the lens's distortion."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import least_squares

from ..arrays import Floats
from .camera import picture_centre, transform
from .constraints import UNKNOWNS, normaliser
from .distortion import Distortion

Misses = Callable[[Floats, Distortion | None], Floats]
"""Pixel residuals of any shape, given a homography and a distortion."""

# With one term to fit, k2 follows k1 as it does in a fisheye lens. A lone negative k1 would fold back
# before it reached the corners of an action camera's picture.
_K2_PER_K1_SQUARED = 0.7
_LOST_PX = 1e4
_NUDGE = 1e-6


@dataclass(frozen=True)
class Adjustment:
    homography: Floats
    distortion: Distortion | None
    squares: float
    """The sum of the squared residuals."""


def adjust(
    misses: Misses,
    homography: Floats,
    distortion: Distortion | None,
    pixels: Floats,
    size: tuple[int, int],
    lens_terms: int = 0,
) -> Adjustment:
    """Refine from a start. `pixels` are where the evidence lies; with no `lens_terms`, the lens is kept."""
    steps = np.stack([warped(homography, unit, pixels) - homography for unit in np.eye(UNKNOWNS)], axis=-1)
    lens = distortion or Distortion(picture_centre(size), float(np.hypot(*size)) / 2, 0.0)

    def model(values: Floats) -> tuple[Floats, Distortion | None]:
        stepped = homography + steps @ values[:UNKNOWNS]
        if not lens_terms:
            return stepped, distortion
        k1 = lens.k1 + float(values[UNKNOWNS])
        k2 = _K2_PER_K1_SQUARED * k1**2 if lens_terms == 1 else lens.k2 + float(values[-1])
        return stepped, Distortion(lens.centre, lens.radius, k1, k2)

    def residuals(values: Floats) -> Floats:
        found = misses(*model(values)).ravel()
        return np.where(np.isfinite(found), found, _LOST_PX)

    with np.errstate(all="ignore"):
        solved = least_squares(
            residuals, np.zeros(UNKNOWNS + lens_terms), method="lm", max_nfev=60, ftol=1e-6
        )
    return Adjustment(*model(solved.x), 2 * float(solved.cost))


def warped(homography: Floats, warp: Floats, about: Floats) -> Floats:
    """Follow a homography by a small warp (8,) of the picture, scaled to the spread of the pixels `about`."""
    centring = normaliser(about)
    return np.asarray(
        np.linalg.solve(centring, (np.eye(3) + np.append(warp, 0).reshape(3, 3)) @ centring @ homography)
    )


def warp_slopes(pixels: Floats, about: Floats) -> Floats:
    """(N, 2, 8): how each number of such a warp moves each pixel."""
    moved = [transform(warped(np.eye(3), _NUDGE * unit, about), pixels) for unit in np.eye(UNKNOWNS)]
    return (np.stack(moved, axis=-1) - pixels[..., None]) / _NUDGE


def spread_px(misses: Misses, homography: Floats, distortion: Distortion | None, pixels: Floats) -> Floats:
    """How far the court would wander at each pixel if every residual had one pixel of noise."""
    covariance = _sensitivity(misses, homography, distortion, pixels)[1]
    moves = warp_slopes(pixels, pixels)
    return np.asarray(np.sqrt(np.abs(np.einsum("nxa,ab,nxb->n", moves, covariance, moves))))


def studentised_px(
    misses: Misses, homography: Floats, distortion: Distortion | None, pixels: Floats
) -> Floats:
    """The size of each (N, 2) residual, enlarged by as much as it has pulled the fit towards itself."""
    slopes, covariance = _sensitivity(misses, homography, distortion, pixels)
    free = np.eye(2) - slopes @ covariance @ slopes.transpose(0, 2, 1)
    found = misses(homography, distortion)
    return np.asarray(
        np.sqrt(np.einsum("nx,nxy,ny->n", found, np.linalg.inv(free + 0.01 * np.eye(2)), found))
    )


def _sensitivity(
    misses: Misses, homography: Floats, distortion: Distortion | None, pixels: Floats
) -> tuple[Floats, Floats]:
    """The slopes (N, 2, 8) of the residuals against a warp, and the warp's covariance."""
    nudged = [misses(warped(homography, _NUDGE * unit, pixels), distortion) for unit in np.eye(UNKNOWNS)]
    slopes = np.nan_to_num(np.stack(nudged, axis=-1) - misses(homography, distortion)[..., None]) / _NUDGE
    return slopes, np.linalg.pinv(np.einsum("nxa,nxb->ab", slopes, slopes), rcond=1e-14)
