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
    from_picture = normaliser(pixels)
    to_picture = np.linalg.inv(from_picture)
    start = from_picture @ homography
    lens = distortion or Distortion(picture_centre(size), float(np.hypot(*size)) / 2, 0.0)

    def model(values: Floats) -> tuple[Floats, Distortion | None]:
        # The step is a small warp of the picture, which is well scaled whatever the court's units.
        stepped = to_picture @ (np.eye(3) + np.append(values[:UNKNOWNS], 0).reshape(3, 3)) @ start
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


def spread_px(misses: Misses, fit: Adjustment, positions: Floats) -> Floats:
    """How far each court position's pixel would wander if every residual had one pixel of noise."""
    from_picture = normaliser(transform(fit.homography, positions))
    step = 1e-6
    warps = np.linalg.inv(from_picture) @ (np.eye(3) + step * np.eye(9)[:UNKNOWNS].reshape(-1, 3, 3))
    stepped = warps @ from_picture @ fit.homography
    evidence = np.array([misses(each, fit.distortion).ravel() for each in stepped])
    evidence = np.nan_to_num(evidence - misses(fit.homography, fit.distortion).ravel())
    moves = np.array([transform(each, positions) for each in stepped]) - transform(fit.homography, positions)
    covariance = np.linalg.pinv(evidence @ evidence.T, rcond=1e-14)
    return np.asarray(np.sqrt(np.abs(np.einsum("anx,ab,bnx->n", moves, covariance, moves))))
