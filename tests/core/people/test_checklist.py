from dataclasses import replace

import numpy as np
import pytest

from motrellis.core.court.camera import FrameCalibration
from motrellis.core.court.propagation.calibration import Calibration
from motrellis.core.people.checklist import checklist
from motrellis.core.people.tracks import Box, Tracks
from support.court_views import BROADCAST, NBA, SIZE

TIMES = np.arange(90) / 30
CALIBRATION = Calibration([FrameCalibration.of_camera(BROADCAST)] * len(TIMES), [], SIZE, 30, TIMES)
SIDELINE = NBA.size[1] / 2


def walking(*paths):
    """People 1, 2... each go steadily from one place on the court to another."""
    places = np.array([np.linspace(start, end, len(TIMES)) for start, end in paths])
    feet = CALIBRATION.frames[0].to_pixels(places)
    boxes = np.concatenate([feet - (20, 95), np.full_like(feet, (40, 100))], axis=-1)
    keypoints = np.ones((*boxes.shape[:2], 1, 3))
    return Tracks(tuple(range(1, len(paths) + 1)), boxes, keypoints, ("nose",), TIMES, "")


def listed(tracks, boxes=()):
    return [(doubt.kind, doubt.people) for doubt in checklist(tracks, SIZE, boxes, CALIBRATION, NBA)]


def test_a_track_that_leaves_the_court_comes_first_until_a_box_says_that_it_is_right():
    tracks = walking(((-9, 0), (-3, 0)), ((-3, 0), (-9, 0)), ((0, SIDELINE - 1), (0, SIDELINE + 2)))
    assert listed(tracks) == [("outside", (3,)), ("crossing", (1, 2))]
    assert checklist(tracks, SIZE, (), CALIBRATION, NBA)[0].frame == pytest.approx(54, abs=2)
    assert listed(tracks, [Box(70, 3, *tracks.boxes[2, 70])]) == [("crossing", (1, 2))]


def test_a_game_that_is_played_from_behind_the_lines_raises_no_doubt():
    assert listed(walking(*[((x, SIDELINE + 2), (x, SIDELINE + 2.2)) for x in (-8, 0)])) == []


def test_a_crossing_and_the_unsure_identities_in_it_are_one_grave_entry():
    certainty = np.ones((2, len(TIMES)))
    certainty[:, 44:46] = 0
    certainty[0, [76, 88]] = 0.4, 0.3
    tracks = replace(walking(((-9, 0), (-3, 0)), ((-3, 0), (-9, 0))), certainty=certainty)
    assert listed(tracks) == [("crossing", (1, 2)), ("identity", (1,))]


@pytest.mark.parametrize(("left", "wanted"), [(2, []), (400, [("lost", (1,))])])
def test_a_brief_loss_is_listed_unless_it_is_at_the_edge_of_the_picture(left, wanted):
    tracks = walking(((0, 0), (0, 0)))
    tracks.boxes[..., 0] = left
    tracks.boxes[0, 20:50] = tracks.keypoints[0, 20:50] = np.nan
    assert [(doubt.kind, doubt.people) for doubt in checklist(tracks, SIZE)] == wanted
