import os

import cv2
import numpy as np
import pytest

from motrellis.core.court.camera import Camera, FrameCalibration
from motrellis.core.court.propagation.calibration import Calibration
from motrellis.core.court.template import load_court
from motrellis.core.errors import MotrellisError
from motrellis.core.people import detection
from motrellis.core.people.boxes import read_boxes
from motrellis.core.people.detection import detector_installed, find_people
from motrellis.core.people.tracks import Box, intersection_over_union

SIZE = (1280, 720)
CAMERA = Camera.looking_at(np.array([0, -24, 9]), np.zeros(3), 1500, SIZE)
COURT = load_court("nba")


def box_at(x, y, metres=1.9):
    (across, bottom), (_, top) = CAMERA.project(np.array([[x, y, 0], [x, y, metres]])).round().tolist()
    return [across - 15, top, 30, bottom - top]


PLAYERS = [box_at(-7, 4), box_at(0, 0), box_at(5, -5)]
OTHERS = [box_at(3, 10), box_at(-3, -4, 0.6)]


def blobs(picture):
    """A detector of white shapes."""
    stats = cv2.connectedComponentsWithStats((picture[..., 0] > 128).astype(np.uint8))[2][1:]
    return np.column_stack([stats[:, :4], np.full(len(stats), 0.9)])


@pytest.fixture
def still(tmp_path):
    picture = np.zeros((*SIZE[::-1], 3), np.uint8)
    for x, y, width, height in np.array(PLAYERS + OTHERS, int):
        picture[y : y + height, x : x + width] = 255
    cv2.imwrite(str(tmp_path / "still.png"), picture)
    return tmp_path / "still.png"


def calibration(view):
    return Calibration([view], [], SIZE, 30, np.zeros(1))


def test_those_who_stand_on_the_court_are_found_once_and_the_marked_are_left_out(still):
    court = {"calibration": calibration(FrameCalibration.of_camera(CAMERA)), "court": COURT}
    assert find_people(still, 0, detector=blobs, **court) == [
        Box(0, row + 1, *PLAYERS[row]) for row in range(3)
    ]
    found = find_people(still, 0, [Box(0, 7, *PLAYERS[1])], detector=blobs, **court)
    assert found == [Box(0, 8, *PLAYERS[0]), Box(0, 9, *PLAYERS[2])]
    assert find_people(still, 0, detector=lambda picture: np.empty((0, 5)), **court) == []


def test_with_no_court_only_the_small_are_left_out(still):
    assert len(find_people(still, 0, detector=blobs)) == 4


def test_an_uncalibrated_frame_and_a_missing_extra_name_their_remedy(still, monkeypatch, cli, tmp_path):
    with pytest.raises(MotrellisError, match="calibrated frame"):
        find_people(still, 0, calibration=calibration(None), court=COURT, detector=blobs)
    monkeypatch.setattr(detection, "detector_installed", lambda: False)
    outcome = cli("track", still, "--detect", "0", "-o", tmp_path / "out.npz")
    assert outcome.status == 1 and "motrellis[detector]" in outcome.err


@pytest.mark.skipif(
    not (detector_installed() and os.environ.get("MOTRELLIS_DETECTOR")),
    reason="needs the detector extra, and a model named in MOTRELLIS_DETECTOR",
)
def test_the_real_detector_finds_most_players(real_data, tmp_path):
    video = real_data / "court/clips/nba_nyk_bos.mp4"
    found, marked = (
        np.array([[box.x, box.y, box.width, box.height] for box in boxes])
        for boxes in (find_people(video, 200), read_boxes(video.with_suffix(".boxes.csv")))
    )
    assert (intersection_over_union(marked[:, None], found).max(axis=1) > 0.4).sum() >= 7
    with pytest.raises(MotrellisError, match="could not be loaded"):
        find_people(video, 200, detector=str(tmp_path))
