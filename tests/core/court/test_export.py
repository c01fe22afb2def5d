import csv
import json

import cv2
import numpy as np
import pytest

from motrellis.core.court.camera import FrameCalibration, transform
from motrellis.core.court.export import export_calibration, export_paths
from motrellis.core.court.plain_homography import court_in_view
from motrellis.core.court.propagation.calibration import Calibration, Shot
from motrellis.core.errors import FileError
from support.court_views import ACTION, BROADCAST, NBA, SIZE, pixels_of

POSITIONS = np.mgrid[-13:0:3, -5:6:3].reshape(2, -1).T.astype(float)
FRAMES = [
    FrameCalibration.of_camera(BROADCAST, 0.5),
    None,
    FrameCalibration.of_camera(ACTION, 1.5),
    FrameCalibration(-3 * BROADCAST.homography),
]
CALIBRATION = Calibration(FRAMES, [Shot(0, 4, "fixed")], SIZE, 25.0, np.arange(4) / 25)


@pytest.fixture
def frames(tmp_path):
    export_calibration(CALIBRATION, NBA, tmp_path / "out.json")
    return json.loads((tmp_path / "out.json").read_text())["frames"]


@pytest.mark.parametrize(("number", "camera"), [(0, BROADCAST), (2, ACTION)])
def test_opencv_projects_with_the_exported_camera(frames, number, camera):
    K, R, t, distortion = (np.array(frames[number][key]) for key in ("K", "R", "t", "distortion"))
    points = np.pad(POSITIONS, ((0, 0), (0, 1)), constant_values=1.8)

    assert cv2.projectPoints(points, cv2.Rodrigues(R)[0], t, K, distortion)[0][:, 0] == pytest.approx(
        camera.project(points)
    )


def test_what_is_unknown_is_null(frames):
    assert [frame["frame"] for frame in frames] == [0, 1, 2, 3]
    assert [frames[1][key] for key in ("homography", "K", "R", "t", "error_px")] == [None] * 5
    assert frames[3]["K"] is None
    assert np.array(frames[3]["homography"]) == pytest.approx(
        BROADCAST.homography / BROADCAST.homography[2, 2]
    )


def test_the_homography_goes_to_the_pictures_own_pixels_even_through_a_lens(frames):
    def miss(key):
        positions, pixels = court_in_view(FRAMES[2], NBA, SIZE)
        return np.linalg.norm(transform(np.array(frames[2][key]), positions) - pixels, axis=1).mean()

    assert miss("homography") < 0.7 * miss("undistorted_homography")
    assert transform(np.array(frames[2]["undistorted_homography"]), POSITIONS) == pytest.approx(
        transform(ACTION.homography, POSITIONS)
    )


def test_csv_and_npz_hold_the_same_numbers_as_json(tmp_path, frames):
    export_calibration(CALIBRATION, NBA, tmp_path / "out.csv")
    export_calibration(CALIBRATION, NBA, tmp_path / "OUT.NPZ")
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))

    with np.load(tmp_path / "OUT.NPZ") as arrays:
        assert arrays["R"][2].tolist() == frames[2]["R"]
        assert np.isnan(arrays["homography"][1]).all()
    assert float(rows[2]["homography_12"]) == frames[2]["homography"][1][2]
    assert (rows[1]["frame"], rows[1]["homography_00"], rows[0]["error_px"]) == ("1", "", "0.5")


def test_paths_are_in_metres_where_person_and_court_are_known(tmp_path):
    x, y = pixels_of(BROADCAST, (-6, 2))
    boxes = np.full((2, 4, 4), np.nan)
    boxes[1, :2] = x - 20, y - 95, 40, 100
    export_paths(CALIBRATION, (3, 7), boxes, tmp_path / "paths.csv")
    (row,) = csv.DictReader((tmp_path / "paths.csv").read_text().splitlines())

    assert [float(row[key]) for key in ("frame", "person", "x_m", "y_m")] == [0, 7, -6, 2]
    assert float(row["elevation_deg"]) == pytest.approx(
        np.degrees(np.arctan2(12, np.hypot(6.5, 32))), abs=0.1
    )


def test_an_unknown_suffix_is_refused(tmp_path):
    with pytest.raises(FileError, match=r"\.json or \.csv or \.npz"):
        export_calibration(CALIBRATION, NBA, tmp_path / "out.txt")
