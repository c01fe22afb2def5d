import json
from dataclasses import replace

import numpy as np
import pytest

from motrellis.core.court.calibration_file import read_calibration
from motrellis.core.court.camera import FrameCalibration
from motrellis.core.court.export import calibration_json, export_calibration
from motrellis.core.court.propagation.calibration import Calibration
from motrellis.core.demo.court_shot import SIZE, shot_camera
from motrellis.core.errors import FileError
from support.court_views import NBA

TIMES = np.arange(4) / 25
CAMERAS = [shot_camera(0), replace(shot_camera(9), k1=-0.1), None, shot_camera(30)]
FRAMES = [
    *(camera and FrameCalibration.of_camera(camera, 0.5) for camera in CAMERAS[:3]),
    FrameCalibration(CAMERAS[3].homography),
]
CALIBRATION = Calibration(FRAMES, [], SIZE, 25, TIMES)
POINTS = np.array([[-9.0, 2, 1.8], [-4, -3, 0]])


@pytest.mark.parametrize("suffix", [".json", ".csv", ".npz"])
def test_what_was_exported_comes_back(tmp_path, suffix):
    export_calibration(CALIBRATION, NBA, path := tmp_path / f"cameras{suffix}")
    frames = read_calibration(path, TIMES, SIZE).frames
    assert frames[2] is None and frames[0].error_px == 0.5
    for number in (0, 1, 3):
        assert frames[number].camera.project(POINTS) == pytest.approx(
            CAMERAS[number].project(POINTS), abs=0.05
        )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda whole: whole.update(width=640), "640 × 450"),
        (lambda whole: whole.pop("frames"), "not a calibration"),
        (lambda whole: whole["frames"].pop(), "ends at frame 2"),
        (lambda whole: whole["frames"][1].update(frame=0), "twice"),
        (lambda whole: whole["frames"][1].update(frame=7), "frame 7"),
        (lambda whole: whole["frames"][1].update(R=[[1, 0], [0, 1]]), "frame 1 is not a view"),
        (lambda whole: whole["frames"][0].update(t=[0, None, 1]), "frame 0 is not a view"),
        (lambda whole: whole["frames"][3].update(homography=[[0] * 3] * 3), "frame 3 is not a view"),
        (lambda whole: whole.update(frames=[{"frame": 3}]), "no frame has"),
    ],
)
def test_a_wrong_file_is_refused_with_the_cause(tmp_path, change, message):
    change(whole := json.loads(calibration_json(CALIBRATION, NBA)))
    (path := tmp_path / "cameras.json").write_text(json.dumps(whole))
    with pytest.raises(FileError, match=message):
        read_calibration(path, TIMES, SIZE)
