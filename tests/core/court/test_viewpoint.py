import json

import numpy as np
import pytest
import scipy.io
from scipy.spatial.transform import Rotation

from motrellis.core.court.camera import Camera, FrameCalibration, intrinsics
from motrellis.core.court.camera_recovery import camera_from_homography
from motrellis.core.court.viewpoint import viewpoint_at
from support.court_views import ACTION, BROADCAST, SIZE, in_view, pixels_of

FLOOR = np.stack(np.meshgrid(np.linspace(-14, 14, 15), np.linspace(-7, 7, 8)), axis=-1).reshape(-1, 2)


def errors_deg(true, size=SIZE, recover=True):
    """Elevation and azimuth errors at the spots in view, starting from the homography alone."""
    spots = FLOOR[in_view(pixels_of(true, FLOOR), size)]
    camera = camera_from_homography(true.homography, size) if recover else None
    found = viewpoint_at(FrameCalibration(true.homography, camera), spots)
    x, y = (true.position[:2] - spots).T
    elevation = np.degrees(np.arctan2(true.position[2], np.hypot(x, y)))
    turn = (found.azimuth_deg - np.degrees(np.arctan2(y, x)) + 180) % 360 - 180
    return np.abs(np.column_stack([found.elevation_deg - elevation, turn]))


@pytest.mark.parametrize("camera", [BROADCAST, ACTION])
def test_the_viewpoint_is_the_line_of_sight(camera):
    assert errors_deg(camera).max() < 0.1


def test_without_a_focal_length_the_plain_affine_map_is_close():
    assert errors_deg(BROADCAST, recover=False).max() < 1.5


def test_a_spot_behind_the_camera_has_no_viewpoint():
    found = viewpoint_at(FrameCalibration.of_camera(BROADCAST), np.array([(0, -60), (np.nan, 0)]))
    assert np.isnan(found).all()


def test_a_real_pan_tilt_zoom_cameras_viewpoints(real_data):
    truth = scipy.io.loadmat(real_data / "court/cameras/ubc_ptz/basketball_ground_truth.mat")
    base = Rotation.from_rotvec([1.5804, -0.1186, 0.1249])
    position = np.array([13.0099 - 14.3256, -14.8109 - 7.62, 6.179])
    for pan, tilt, focal in np.vstack([truth["pan"], truth["tilt"], truth["f"]]).T[::90]:
        rotation = (Rotation.from_euler("XY", [-tilt, -pan], degrees=True) * base).as_matrix()
        assert errors_deg(Camera(intrinsics(focal, SIZE), rotation, -rotation @ position)).max() < 0.05


def test_real_fiba_cameras_viewpoints_despite_their_off_centre_principal_points(real_data):
    _, *cameras = json.loads((real_data / "court/cameras/deepsportradar/ground_truth_test.json").read_text())
    errors = []
    for each in cameras:
        rotation = np.reshape(each["R"], (3, 3))
        shift = np.array(each["T"]) / 100 + rotation @ (14, 7.5, 0)
        true = Camera(np.reshape(each["K"], (3, 3)), rotation * (1, -1, -1), shift)
        errors.append(errors_deg(true, (960, 540)))
    assert (np.vstack(errors).mean(axis=0) < 1).all()
