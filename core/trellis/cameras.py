"""A camera for every frame that a calibration knows."""

import numpy as np

from ..court.camera import Camera, FrameCalibration, facing, intrinsics
from ..court.propagation.calibration import Calibration
from .refinement.standpoint import usual_camera


def cameras_of(calibration: Calibration) -> tuple[Camera | None, ...]:
    """Where the view does not reveal the focal length, that of the other frames or a usual one is assumed."""
    focals = [frame.camera.focal for frame in calibration.frames if frame and frame.camera]
    focal = float(np.median(focals)) if focals else usual_camera(calibration.size).focal
    return tuple(
        (frame.camera or _assumed(frame, focal, calibration.size)) if frame else None
        for frame in calibration.frames
    )


def _assumed(frame: FrameCalibration, focal: float, size: tuple[int, int]) -> Camera:
    lens = intrinsics(focal, size)
    columns = np.linalg.inv(lens) @ facing(frame.homography)
    left, lengths, right = np.linalg.svd(columns[:, :2], full_matrices=False)
    floor = left @ right
    rotation = np.column_stack([floor, np.cross(*floor.T)])
    # A rotation cannot give this homography everywhere, so it is made right where the picture shows floor.
    spot = np.nan_to_num(frame.to_court(np.array([size[0] / 2, 0.7 * size[1]])))
    shift = columns @ np.append(spot, 1) / lengths.mean() - floor @ spot
    return Camera(lens, rotation, shift, *(frame.distortion.coefficients(focal) if frame.distortion else ()))
