import numpy as np
import pytest

from motrellis.core.court.camera import FrameCalibration
from motrellis.core.court.export_video import export_video
from motrellis.core.court.propagation.calibration import Calibration
from motrellis.core.errors import FileError
from motrellis.core.video.reader import open_video
from support.court_shots import FPS, SIZE, arena, film, pan
from support.court_views import NBA, pixels_of

CAMERAS = pan(-6, -2, 3)
FRAMES = [FrameCalibration.of_camera(CAMERAS[0]), None, FrameCalibration.of_camera(CAMERAS[2])]
CALIBRATION = Calibration(FRAMES, [], SIZE, FPS, np.arange(3) / FPS)


@pytest.fixture
def source(tmp_path):
    return film(tmp_path / "in.mp4", [arena().picture(camera, 0) for camera in CAMERAS])


def exported(source, style):
    export_video(source, CALIBRATION, NBA, source.with_name("out.mp4"), style)
    with open_video(source.with_name("out.mp4")) as video:
        return np.array(list(video.frames()), float)


@pytest.mark.parametrize("style", ["stabilised", "top-down"])
def test_the_floor_stands_still_and_unknown_frames_are_black(source, style):
    first, unknown, last = exported(source, style)
    shared = (first.sum(axis=2) > 60) & (last.sum(axis=2) > 60)

    assert shared.mean() > 0.25
    assert np.corrcoef(first[shared][:, 0], last[shared][:, 0])[0, 1] > 0.9
    assert unknown.max() < 8


def test_the_overlay_marks_the_lines_of_known_frames_only(source):
    pictures = exported(source, "overlay")
    with open_video(source) as video:
        changes = np.abs(pictures - list(video.frames())).sum(axis=3)
    x, y = np.rint(pixels_of(CAMERAS[0], NBA.lines["left free-throw line"].sampled(0.3))).astype(int).T

    assert changes[0, y, x].mean() > 40 > 3 * changes[0].mean() / 2
    assert np.percentile(changes[1], 99.5) < 40


def test_the_source_is_never_overwritten(source):
    with pytest.raises(FileError, match="also an input"):
        export_video(source, CALIBRATION, NBA, source, "overlay")
