"""The full camera from a homography, for square pixels and a central principal point."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import least_squares
from scipy.spatial.transform import Rotation

from ..arrays import Floats
from .camera import Camera, FrameCalibration, facing, homogeneous, intrinsics, picture_centre, transform
from .distortion import Distortion

MOST_FOCAL_DOUBT = 0.15
"""The focal length counts as known if a pixel of noise on each point moves it by less than this share."""
MOST_MISFIT = 0.008
"""A camera must reproduce the points to this share of the picture's diagonal."""

_FOCALS_PER_DIAGONAL = np.geomspace(0.12, 40, 48)


@dataclass(frozen=True)
class Recovery:
    nearest: Camera
    """The camera that comes closest, whether or not it can be trusted."""
    misfit_px: float
    focal_doubt: float
    fits: bool

    @property
    def camera(self) -> Camera | None:
        return self.nearest if self.fits and self.focal_doubt <= MOST_FOCAL_DOUBT else None


def camera_from_homography(
    homography: Floats,
    size: tuple[int, int],
    positions: Floats | None = None,
    distortion: Distortion | None = None,
) -> Camera | None:
    """None where no camera fits, or many do: straight from above, or so far away that nothing converges.

    `positions` are the court points at which the homography is trusted; by default, the floor in view.
    """
    if positions is None:
        grid = np.stack(np.meshgrid(*(np.linspace(0, side - 1, 5) for side in size)), axis=-1).reshape(-1, 2)
        nearness = homogeneous(grid) @ np.linalg.inv(facing(homography))[2]
        positions = FrameCalibration(homography).to_court(grid[nearness > abs(nearness.max()) / 5])
    return recover_camera(homography, size, positions, distortion).camera if len(positions) >= 4 else None


def recover_camera(
    homography: Floats, size: tuple[int, int], positions: Floats, distortion: Distortion | None = None
) -> Recovery:
    """Try focal lengths across their whole range, then refine the best with the pose."""
    diagonal = float(np.hypot(*size))
    middle = positions.mean(axis=0)
    floor = np.column_stack([positions - middle, np.zeros(len(positions))])
    wanted = transform(homography, positions) - picture_centre(size)
    local = (
        np.linalg.inv(intrinsics(1, size)) @ homography @ [[1, 0, middle[0]], [0, 1, middle[1]], [0, 0, 1]]
    )
    local = local / local[2, 2]

    focals = _FOCALS_PER_DIAGONAL * diagonal
    columns = local / np.column_stack([focals, focals, np.ones_like(focals)])[:, :, None]
    left, lengths, right = np.linalg.svd(columns[:, :, :2], full_matrices=False)
    axes, origins = left @ right, columns[:, :, 2] / lengths.mean(axis=1, keepdims=True)
    seen = floor[:, :2] @ axes.transpose(0, 2, 1) + origins[:, None]
    best = np.argmin(((focals[:, None, None] * seen[..., :2] / seen[..., 2:] - wanted) ** 2).sum(axis=(1, 2)))
    turned = np.column_stack([axes[best], np.cross(*axes[best].T)])

    def pose(values: Floats) -> tuple[float, Floats, Floats]:
        # Depth grows with the focal length, so that zooming alone keeps the picture's scale.
        zoom, depth = np.exp(np.clip([values[0], values[0] + values[6]], -12, 12))
        origin = origins[best] * (1, 1, depth) + (values[4], values[5], 0)
        return focals[best] * zoom, Rotation.from_rotvec(values[1:4]).as_matrix() @ turned, origin

    def residuals(values: Floats) -> Floats:
        focal, rotation, origin = pose(values)
        points = floor @ rotation.T + origin
        return np.asarray(focal * points[:, :2] / points[:, 2:] - wanted).ravel()

    solved = least_squares(residuals, np.zeros(7), method="lm", max_nfev=60, ftol=1e-6)
    focal, rotation, origin = pose(solved.x)
    lens = distortion.coefficients(focal) if distortion else (0.0, 0.0)
    nearest = Camera(intrinsics(focal, size), rotation, origin - rotation[:, :2] @ middle, *lens)
    slopes = np.asarray(solved.jac)
    zooming, others = slopes[:, 0], slopes[:, 1:]
    unexplained = np.linalg.norm(zooming - others @ np.linalg.lstsq(others, zooming)[0])
    misfit = float(np.sqrt(2 * solved.cost / len(positions)))
    return Recovery(nearest, misfit, 1 / max(float(unexplained), 1e-9), misfit <= MOST_MISFIT * diagonal)
