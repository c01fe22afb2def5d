"""A camera as one row of numbers, so that many can be adjusted at once. Leading axes are free."""

import numpy as np
from scipy.spatial.transform import Rotation

from ...arrays import Floats, Ints
from ..camera import Camera, FrameCalibration, facing, intrinsics

ROTATION, ZOOM, POSITION = slice(0, 3), slice(3, 4), slice(4, 7)
LENS, PIXELS = slice(7, 10), slice(10, 13)
"""A rotation vector, log focal length, position; k1, k2, pincushion; log aspect ratio, principal point.

A zoom lens goes from barrel to pincushion distortion. OpenCV's k1 fades from the picture as the focal
length grows; the pincushion term, a share of the half diagonal, stays.
"""
FLOOR = slice(13, 15)
"""The floor's log stretch and shear. Zero, unless no camera could see the court as it was clicked."""
SIZE = 15

FIXED_SLOTS = slice(0, 4)
"""What changes from frame to frame in a camera that stays in one place."""
MOVING_SLOTS = slice(0, 7)


def state_of(camera: Camera) -> Floats:
    K = camera.K
    rotation = Rotation.from_matrix(camera.R).as_rotvec()
    pixels = np.log(K[1, 1] / K[0, 0]), K[0, 2], K[1, 2]
    return np.hstack([rotation, np.log(camera.focal), camera.position, camera.k1, camera.k2, 0, pixels, 0, 0])


def stretched_state(fit: FrameCalibration, size: tuple[int, int]) -> Floats:
    """Any homography, exactly: as a camera of an ordinary focal length that sees a stretched floor."""
    K = intrinsics(float(np.hypot(*size)), size)
    columns = np.linalg.solve(K, facing(fit.homography))
    floor = np.linalg.cholesky(columns[:, :2].T @ columns[:, :2]).T
    axes, scale = columns[:, :2] @ np.linalg.inv(floor), np.sqrt(np.linalg.det(floor))
    lens = fit.distortion.coefficients(K[0, 0]) if fit.distortion else (0.0, 0.0)
    result = state_of(Camera(K, np.column_stack([axes, np.cross(*axes.T)]), columns[:, 2] / scale, *lens))
    result[FLOOR] = np.log(floor[0, 0] / scale), floor[0, 1] / scale
    return result


def calibrations_of(states: Floats) -> list[FrameCalibration]:
    calibrations = []
    parts = intrinsic_matrices(states), rotations(states), floor_maps(states), _lens(states)[1].ravel()
    for K, R, homography, k1, state in zip(*parts, states, strict=True):
        camera = Camera(K, R, -R @ state[POSITION], float(k1), float(state[8]))
        true_floor = not state[FLOOR].any()
        calibrations.append(FrameCalibration(homography, camera if true_floor else None, camera.distortion))
    return calibrations


def rotations(states: Floats) -> Floats:
    matrices = Rotation.from_rotvec(states[..., ROTATION].reshape(-1, 3)).as_matrix()
    return matrices.reshape(*states.shape[:-1], 3, 3)


def intrinsic_matrices(states: Floats) -> Floats:
    K = np.zeros((*states.shape[:-1], 3, 3))
    K[..., 0, 0] = np.exp(states[..., 3])
    K[..., 1, 1] = np.exp(states[..., 3] + states[..., 10])
    K[..., :2, 2] = states[..., 11:13]
    K[..., 2, 2] = 1
    return K


def direction_maps(states: Floats) -> Floats:
    """K R: directions on the court to ideal pixels."""
    return intrinsic_matrices(states) @ rotations(states)


def floor_maps(states: Floats) -> Floats:
    """K [r1 r2 t]: court metres to ideal pixels."""
    maps = direction_maps(states)
    maps[..., 2:] = -maps @ states[..., POSITION, None]
    if states[..., FLOOR].any():
        stretch, shear = np.exp(states[..., 13:14]), states[..., 14:15]
        maps[..., 1] = maps[..., 1] / stretch + maps[..., 0] * shear
        maps[..., 0] *= stretch
    return maps


def to_picture(states: Floats, maps: Floats, points: Floats) -> Floats:
    """Points (..., 2, M) through `maps` and then the lens of `states`, to pixels (..., 2, M)."""
    mapped = maps[..., :2] @ points + maps[..., 2:]
    centre, k1, k2, focal_squared = _lens(states)
    # Points behind the camera stay finite, and far enough off to count as outliers.
    spokes = mapped[..., :2, :] / np.maximum(mapped[..., 2:, :], 1e-6) - centre
    squared = np.minimum(_squared_length(spokes) / focal_squared, 16)
    return np.asarray(centre + spokes * (1 + squared * (k1 + squared * k2)))


def to_ideal(states: Floats, pixels: Floats) -> Floats:
    """Pixels (..., 2, M) without the lens. Unlike `Distortion.remove`, finite for any trial lens."""
    centre, k1, k2, focal_squared = _lens(states)
    spokes = pixels - centre
    seen = _squared_length(spokes) / focal_squared
    stretch = np.ones_like(seen)
    for _ in range(5 if np.abs(k1 * seen).max(initial=0) > 0.04 else 2):
        squared = seen * stretch * stretch
        slope = np.maximum(1 + squared * (3 * k1 + 5 * k2 * squared), 0.2)
        stretch = np.clip(stretch - (stretch * (1 + squared * (k1 + squared * k2)) - 1) / slope, 0.3, 3)
    return np.asarray(centre + spokes * stretch)


def bent(states: Floats, frames: Ints, knots: Ints, targets: Floats) -> Floats:
    """The `states` of `frames`, changed gradually so as to equal `targets` at the frames `knots`."""
    at = states[np.searchsorted(frames, knots)]
    changes = targets - at
    changes[:, ROTATION] = (_turns(targets) * _turns(at).inv()).as_rotvec()
    spread = np.column_stack([np.interp(frames, knots, column) for column in changes.T])
    result = states + spread
    result[:, ROTATION] = (_turns(spread) * _turns(states)).as_rotvec()
    return np.asarray(result)


def _turns(states: Floats) -> Rotation:
    return Rotation.from_rotvec(states[:, ROTATION])


def _squared_length(spokes: Floats) -> Floats:
    return spokes[..., :1, :] ** 2 + spokes[..., 1:, :] ** 2


def _lens(states: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    column = states[..., None]
    centre, focal_squared = column[..., 11:13, :], np.exp(2 * column[..., 3:4, :])
    k1 = column[..., 7:8, :] + column[..., 9:10, :] * focal_squared / _squared_length(centre)
    return centre, k1, column[..., 8:9, :], focal_squared
